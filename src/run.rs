//! A run that can pause, be looked at, and go on.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use self_cell::self_cell;

use crate::engine::{Budget, Context};
use crate::kept::Kept;
use crate::memory::Memory;
use crate::planner::{Knowledge, Plan};
use crate::rect::Rect;
use crate::simd::{Logic, Platform};
use crate::universe::check_fit;
use crate::{BoundingBox, Engine, Error, ErrorKind, Grid, Options, Result, Rule, Universe};

/// Counting for [`Run::progress`] gets at most one part in this many of the time.
const TIME_PER_COUNT: u32 = 200;

/// What the engines borrow.
struct Resources {
    logic: Logic,
    options: Options,
    memory: Memory,
    knowledge: Knowledge,
}

self_cell!(
    struct Engines {
        owner: Resources,
        #[not_covariant]
        dependent: Plan,
    }
);

/// A universe that is being stepped. Between calls it keeps its engines and all that they have learnt, and it
/// takes the cells out of them only when asked to.
///
/// ```
/// use std::time::Duration;
/// use lifewarp::{Grid, Options, Run, Universe};
///
/// let r_pentomino = Universe::new(Grid::INFINITE, [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)])?;
/// let mut run = Run::new(r_pentomino, &Options::new())?;
/// run.advance_to(1103)?;
/// assert_eq!(run.universe()?.population(), 116);
///
/// while !run.advance_towards(1 << 40, Duration::from_millis(100))? {
///     println!("generation {}", run.progress().generation);
/// }
/// assert_eq!(run.into_universe()?.generation(), 1 << 40);
/// # Ok::<(), lifewarp::Error>(())
/// ```
pub struct Run {
    grid: Grid,
    rule: Rule,
    first_generation: u128,
    engines: Engines,
    stop: Option<Arc<AtomicBool>>,
    expected_end: u128,
    lag: Option<Duration>,
    /// What ended the run, if something has.
    failure: Option<(ErrorKind, String)>,
    /// The last count, and when the next is due.
    population: Option<(Option<u128>, Instant)>,
}

/// How a [`Run`] is doing, for display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How far the work has got. Where far-apart clusters run at separate times this is their mean,
    /// and is ahead of [`Run::generation`].
    pub generation: u128,
    /// The number of live cells lately, perhaps estimated. `None` if there was no memory to count them.
    pub population: Option<u128>,
    /// The engine in the lead; [`Engine::Auto`] before one is chosen.
    pub engine: Engine,
    /// The bytes that count towards the memory limit.
    pub memory: u64,
}

/// The exact size of a [`Run`]'s universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// As [`Universe::population`].
    pub population: u128,
    /// As [`Universe::bounding_box`].
    pub bounding_box: Option<BoundingBox>,
}

impl Run {
    /// Starts from `universe`. Its memory is freed once an engine has it, unless a clone lives on. The run takes
    /// over any engines that the universe has [kept](Run::suspend).
    ///
    /// # Errors
    /// If the processor lacks the instruction set that `options` ask for.
    pub fn new(universe: Universe, options: &Options) -> Result<Self> {
        let Universe { grid, rule, generation, pattern, kept } = universe;
        let serves = |(run, _): &(Self, bool)| {
            (run.grid, run.rule, run.generation()) == (grid, rule, generation)
                && run.engines.borrow_owner().options.is_like(options)
        };
        if let Some((mut run, has_same_cells)) = kept.take(&pattern).filter(serves) {
            if !has_same_cells {
                run.engines.with_dependent_mut(|_, plan| plan.replace(pattern));
            }
            return Ok(run);
        }
        let resources = Resources {
            logic: Platform::new(options.simd)?.with_rule(rule),
            options: options.clone(),
            memory: options.ledger(),
            knowledge: Knowledge::default(),
        };
        let engines = Engines::new(resources, |Resources { logic, options, memory, knowledge }| {
            let context = Context { grid, rule, logic, workers: &options.workers, memory };
            Plan::new(pattern, options.engine, context, knowledge)
        });
        Ok(Self::of(grid, rule, generation, engines))
    }

    fn of(grid: Grid, rule: Rule, first_generation: u128, engines: Engines) -> Self {
        Self {
            grid,
            rule,
            first_generation,
            engines,
            stop: None,
            expected_end: 0,
            lag: None,
            failure: None,
            population: None,
        }
    }

    /// Makes advancing end with [`ErrorKind::Stopped`] while `flag` is set, as by another thread or a signal handler.
    #[must_use]
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Tells a run that is advanced in stages where it will probably end. It then tries the engines that
    /// pay only in the long run.
    #[must_use]
    pub fn expecting(self, generation: u128) -> Self {
        Self { expected_end: generation, ..self }
    }

    /// Keeps [`Run::universe`] within about `lag` of the work that has been done.
    ///
    /// Far-apart clusters are quickest run one after another to the goal, and until all are there the last
    /// whole state is the one they started from. With a lag they wait for each other on the way.
    #[must_use]
    pub fn max_lag(self, lag: Duration) -> Self {
        Self { lag: Some(lag), ..self }
    }

    /// The generation of [`Run::universe`]. It can fall back in a call that does not reach its goal, if an
    /// engine ran out of memory, or a card failed, and another took over from an earlier state.
    pub fn generation(&self) -> u128 {
        self.first_generation + self.engines.with_dependent(|_, plan| plan.generation())
    }

    /// Steps to `generation`.
    ///
    /// # Errors
    /// If `generation` is in the past or the run is [stopped](Run::stop_on), neither of which does harm. If
    /// the memory limit is passed or the chosen engine cannot do the job, which ends the run: later calls
    /// fail alike.
    pub fn advance_to(&mut self, generation: u128) -> Result<()> {
        while !self.advance_towards(generation, Duration::MAX)? {}
        Ok(())
    }

    /// As [`Run::advance_to`] for about `time`, and returns whether it got there. Work that cannot pause,
    /// such as loading a large pattern into an engine, may take longer. With no time it does only that.
    ///
    /// # Errors
    /// As [`Run::advance_to`].
    pub fn advance_towards(&mut self, generation: u128, time: Duration) -> Result<bool> {
        self.check()?;
        let now = self.generation();
        if generation < now {
            return Err(Error::input(format!("generation {generation} is past: the run is at {now}")));
        }
        let mut budget = Budget::UNLIMITED.lasting(time);
        (budget.further_steps, budget.lag) = (self.expected_end.saturating_sub(generation), self.lag);
        let budget = self.stop.as_deref().map_or(budget, |flag| budget.unless(flag));
        let goal = generation - self.first_generation;
        let outcome = self.engines.with_dependent_mut(|_, plan| plan.advance(goal, budget));
        let is_cancelled = budget.is_cancelled();
        match self.remember(outcome)? {
            false if is_cancelled => Err(Error::new(ErrorKind::Stopped, "the run was stopped")),
            arrived => Ok(arrived),
        }
    }

    /// The universe at [`Run::generation`]. The run can go on.
    ///
    /// # Errors
    /// If a live cell is beyond `i64`. If the run has failed, or does so now for lack of memory.
    pub fn universe(&mut self) -> Result<Universe> {
        self.snapshot(false)
    }

    /// The population and bounding box of [`Run::universe`]. They are often quicker to find than its cells.
    ///
    /// # Errors
    /// As [`Run::universe`].
    pub fn summary(&mut self) -> Result<Summary> {
        self.check()?;
        let outline = self.engines.with_dependent_mut(|_, plan| plan.outline());
        match outline.filter(|(_, bounds)| bounds.is_none_or(|bounds| Rect::ADDRESSABLE.contains(bounds))) {
            Some((population, bounds)) => {
                Ok(Summary { population, bounding_box: bounds.map(Rect::to_bounding_box) })
            }
            None => self
                .universe()
                .map(|all| Summary { population: all.population(), bounding_box: all.bounding_box() }),
        }
    }

    /// As [`Run::universe`], with less memory.
    ///
    /// # Errors
    /// As [`Run::universe`].
    pub fn into_universe(mut self) -> Result<Universe> {
        self.snapshot(true)
    }

    /// As [`Run::universe`], but the universe keeps the engines. Its next [`Universe::advance`] or [`Run::new`]
    /// with the same options goes on with all that they have learnt, even after cells have been edited.
    ///
    /// What is kept stays within the memory limit, and is freed with the universe and its clones. Only the 16
    /// universes that were advanced last keep anything, and one that holds over a quarter of its limit lets
    /// go when another run starts.
    ///
    /// # Errors
    /// As [`Run::universe`].
    pub fn suspend(mut self) -> Result<Universe> {
        let mut universe = self.snapshot(false)?;
        if self.engines.with_dependent_mut(|_, plan| plan.suspend(&universe.pattern)) {
            let share = self.engines.borrow_owner().memory.claimed_share();
            let run = Self::of(self.grid, self.rule, self.first_generation, self.engines);
            universe.kept = Kept::new(run, &universe.pattern, share);
        }
        Ok(universe)
    }

    /// How the run is doing. It is cheap enough to ask many times a second.
    pub fn progress(&mut self) -> Progress {
        let start = Instant::now();
        if self.failure.is_none() && self.population.is_none_or(|(_, due)| start >= due) {
            let count = self.engines.with_dependent_mut(|_, plan| plan.population()).ok();
            self.population = Some((count, start + start.elapsed() * TIME_PER_COUNT));
        }
        let (generation, engine) = self.engines.with_dependent_mut(|_, plan| plan.front());
        Progress {
            generation: self.first_generation + generation,
            population: self.population.and_then(|(count, _)| count),
            engine,
            memory: self.engines.borrow_owner().memory.claimed(),
        }
    }

    fn snapshot(&mut self, last: bool) -> Result<Universe> {
        self.check()?;
        let generation = self.generation();
        let pattern = self.engines.with_dependent_mut(|_, plan| plan.pattern(last));
        let pattern = self.remember(pattern)?;
        if self.grid == Grid::INFINITE && generation > self.first_generation {
            check_fit(&pattern, self.grid)?;
        }
        Ok(Universe::of(self.grid, self.rule, generation, pattern))
    }

    fn check(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |(kind, message)| Err(Error::new(*kind, message)))
    }

    fn remember<T>(&mut self, outcome: Result<T>) -> Result<T> {
        outcome.inspect_err(|error| self.failure = Some((error.kind(), error.to_string())))
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("grid", &self.grid)
            .field("rule", &self.rule)
            .field("generation", &self.generation())
            .finish_non_exhaustive()
    }
}
