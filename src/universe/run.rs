//! A run that can pause, be looked at, and go on.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::check_fit;
use super::engines::Engines;
use super::kept::Kept;
use crate::engine::Budget;
use crate::geometry::Rect;
use crate::pattern::State;
use crate::planner::brief;
use crate::sys::{Instant, Memory};
use crate::{BoundingBox, Engine, Error, ErrorKind, Options, Result, Universe};

/// Counting for [`Run::progress`] gets at most one part in this many of the time.
const TIME_PER_COUNT: u32 = 200;

impl Universe {
    /// Takes `steps` steps with the default [`Options`].
    ///
    /// # Errors
    /// As [`Universe::advance_with`].
    pub fn advance(&mut self, steps: u128) -> Result<()> {
        self.advance_with(steps, &Options::new())
    }

    /// Takes `steps` steps. To look at a run on its way, or to stop it, use a [`Run`].
    ///
    /// The universe [keeps its engines](Run::suspend), so many calls cost little more than one.
    ///
    /// # Errors
    /// If the memory limit is passed, the chosen engine or instruction set cannot do the job, the
    /// generation would exceed 2¹²⁸−1, or a live cell would end beyond `i64`. The universe is then
    /// unchanged.
    pub fn advance_with(&mut self, steps: u128, options: &Options) -> Result<()> {
        let generation = self.generation().checked_add(steps).ok_or_else(Error::beyond_generations)?;
        let mut reached = after_brief_steps(self.clone(), steps, options)?;
        if steps == 0 || reached.generation() < generation {
            let mut run = Run::new(reached, options)?;
            run.advance_to(generation)?;
            reached = run.suspend()?;
        }
        *self = reached;
        Ok(())
    }
}

/// The universe after as many of the steps as are over before a [`Run`] would have started.
///
/// # Errors
/// As [`Universe::advance_with`].
pub fn after_brief_steps(universe: Universe, steps: u128, options: &Options) -> Result<Universe> {
    universe.generation().checked_add(steps).ok_or_else(Error::beyond_generations)?;
    let Some((pattern, taken)) = brief::run(&universe.state, steps, universe.kept.is_some(), options)? else {
        return Ok(universe);
    };
    let generation = universe.generation() + u128::from(taken);
    Ok(Universe::of(State { generation, pattern: Arc::new(pattern), ..universe.state }))
}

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
    /// If the processor lacks the instruction set that `options` ask for, or the rule has B0 and the grid is
    /// not finite.
    pub fn new(universe: Universe, options: &Options) -> Result<Self> {
        let Universe { state, kept } = universe;
        state.rule.check_grid(state.grid)?;
        let engines = match kept.take(&state.pattern).filter(|kept| kept.0.can_resume(&state, options)) {
            Some((engines, true)) => engines,
            Some((mut engines, false)) => {
                engines.plan(|plan| plan.replace(state.pattern));
                engines
            }
            None => Engines::start(state, options)?,
        };
        Ok(Self { engines, stop: None, expected_end: 0, lag: None, failure: None, population: None })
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
        self.engines.generation()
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
        let goal = generation - self.engines.borrow_owner().first_generation;
        let outcome = self.engines.plan(|plan| plan.advance(goal, budget));
        let is_cancelled = budget.is_cancelled();
        match self.remember(outcome)? {
            false if is_cancelled => Err(Error::stopped()),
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
        let outline = self.engines.plan(|plan| plan.outline());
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
        if self.engines.plan(|plan| plan.suspend(&universe.state.pattern)) {
            let share = self.engines.borrow_owner().memory.claimed_share();
            universe.kept = Kept::new(self.engines, &universe.state.pattern, share);
        }
        Ok(universe)
    }

    /// How the run is doing. It is cheap enough to ask many times a second.
    pub fn progress(&mut self) -> Progress {
        let start = Instant::now();
        if self.failure.is_none() && self.population.is_none_or(|(_, due)| start >= due) {
            let count = self.engines.plan(|plan| plan.population()).ok();
            self.population = Some((count, start + start.elapsed() * TIME_PER_COUNT));
        }
        let (generation, engine) = self.engines.plan(|plan| plan.front());
        Progress {
            generation: self.engines.borrow_owner().first_generation + generation,
            population: self.population.and_then(|(count, _)| count),
            engine,
            memory: self.engines.borrow_owner().memory.claimed(),
        }
    }

    pub(crate) fn ledger(&self) -> &Memory {
        &self.engines.borrow_owner().memory
    }

    fn snapshot(&mut self, last: bool) -> Result<Universe> {
        self.check()?;
        let pattern = self.engines.plan(|plan| plan.pattern(last));
        let state = self.remember(pattern).map(|pattern| self.engines.state(pattern))?;
        if state.grid.size().is_none() && state.generation > self.engines.borrow_owner().first_generation {
            check_fit(&state.pattern, state.grid)?;
        }
        Ok(Universe::of(state))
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
        let State { grid, rule, generation, .. } = self.engines.state(Arc::default());
        let mut fields = f.debug_struct("Run");
        fields
            .field("grid", &grid)
            .field("rule", &rule)
            .field("generation", &generation)
            .finish_non_exhaustive()
    }
}
