//! One method in a race: its engine, which can be suspended at any time, and what is known of its cost.
//!
//! Times are in seconds.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::method::Method;
use super::setting::Clock;
use crate::Result;
use crate::engine::{Activity, Budget, SECONDS_PER_WORK, Stepper, Work};
use crate::pattern::Pattern;

/// A steady method's first turn goes on warming up, so it is judged after its second.
pub(super) const TRIAL_TURNS: u32 = 2;

/// With this many tiles at rest for each that is awake, a method's cost is that of its meetings.
const RESTING_PER_AWAKE: f64 = 16.0;

pub(super) struct Lane<'a> {
    pub method: Method,
    state: State<'a>,
    /// All the time that it has had.
    pub seconds: f64,
    /// As measured, to turn the policy's seconds into budgets of work.
    pub seconds_per_work: f64,
    /// The time that taking its cells out has taken lately.
    pub export_seconds: Option<f64>,
    /// It ran out of memory beside another lane, so from then on it runs alone.
    pub needs_all_memory: bool,
    /// It failed at this generation, and is tried again only from a later one.
    pub failed_at: Option<u128>,
}

enum State<'a> {
    Idle,
    /// The engine's cells are out of date, but what it has learnt may serve again.
    Parked(Box<dyn Stepper + 'a>),
    Live(Box<dyn Stepper + 'a>, Box<Standing>),
}

/// How a live lane is doing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    pub generation: u128,
    pub first_generation: u128,
    /// These four are as of the end of its last turn.
    pub turns: u32,
    pub seconds_per_step: f64,
    pub activity: Activity,
    /// As [`Stepper::ahead`].
    pub ahead: f64,
    /// The paces of its last turns. Their median counts, since one turn is often slowed by something else.
    paces: [f64; 3],
    /// These two are since it was started.
    work: Work,
    seconds: f64,
    /// Since the last turn in which its generation changed, and how far it was ahead then.
    recent: Effort,
    ahead_before: f64,
    has_run: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Effort {
    seconds: f64,
    work: Work,
    steps: u128,
}

/// What one call of an engine came to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slice {
    pub seconds: f64,
    /// Whether it did all the work that it was given.
    pub is_complete: bool,
}

impl Standing {
    /// The steps from its work so far to `generation`.
    pub fn steps_to(&self, generation: u128) -> f64 {
        (generation.saturating_sub(self.generation) as f64 - self.ahead).max(0.0)
    }

    /// The generation that its work has reached on average.
    pub fn position(&self) -> u128 {
        self.generation.saturating_add(self.ahead as u128)
    }
}

impl<'a> Lane<'a> {
    pub fn new(method: Method) -> Self {
        Self {
            method,
            state: State::Idle,
            seconds: 0.0,
            seconds_per_work: SECONDS_PER_WORK,
            export_seconds: None,
            needs_all_memory: false,
            failed_at: None,
        }
    }

    /// `None` unless it is live.
    pub fn standing(&self) -> Option<&Standing> {
        match &self.state {
            State::Live(_, standing) => Some(standing),
            State::Idle | State::Parked(_) => None,
        }
    }

    /// `None` unless it is live.
    pub fn generation(&self) -> Option<u128> {
        self.standing().map(|standing| standing.generation)
    }

    /// `None` unless it is live.
    pub fn stepper(&mut self) -> Option<&mut (dyn Stepper + 'a)> {
        match &mut self.state {
            State::Live(stepper, _) => Some(&mut **stepper),
            State::Idle | State::Parked(_) => None,
        }
    }

    pub fn holds_memory(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    pub fn can_start_at(&self, generation: u128) -> bool {
        self.failed_at < Some(generation)
    }

    /// Frees its memory.
    pub fn stop(&mut self) {
        self.state = State::Idle;
    }

    /// Stops it, but keeps an engine that has something to remember.
    pub fn park(&mut self) {
        self.state = match std::mem::replace(&mut self.state, State::Idle) {
            State::Live(stepper, _) | State::Parked(stepper) if !self.method.is_steady() => {
                State::Parked(stepper)
            }
            _ => State::Idle,
        };
    }

    /// Goes live with `pattern`, in a parked engine or else in the one that `load` makes.
    pub fn start(
        &mut self,
        pattern: &Pattern,
        generation: u128,
        load: impl FnOnce() -> Result<Box<dyn Stepper + 'a>>,
    ) -> Result<()> {
        let reloaded = match std::mem::replace(&mut self.state, State::Idle) {
            State::Parked(mut stepper) => stepper.reload(pattern).unwrap_or(false).then_some(stepper),
            State::Idle | State::Live(..) => None,
        };
        let standing = Standing { generation, first_generation: generation, ..Standing::default() };
        self.state = State::Live(reloaded.map_or_else(load, Ok)?, Box::new(standing));
        self.failed_at = None;
        Ok(())
    }

    /// Gives the engine the work that should take `seconds`, and lets it go no further than `goal`.
    pub fn run(&mut self, goal: u128, seconds: f64, budget: Budget<'_>, clock: Clock<'_>) -> Result<Slice> {
        let State::Live(stepper, standing) = &mut self.state else { return Ok(Slice::default()) };
        let (allowance, meter) = (((seconds / self.seconds_per_work) as Work).max(1), AtomicU64::new(0));
        let start = clock();
        let outcome = stepper.advance(goal - standing.generation, budget.allowing(allowance, &meter));
        let work = meter.into_inner();
        budget.charge(work);
        // A coarse clock must not make a slice free.
        let seconds = (clock() - start).max(SECONDS_PER_WORK);
        self.seconds += seconds;
        let steps = outcome?;
        (standing.generation, standing.has_run) = (standing.generation + steps, true);
        (standing.work, standing.seconds) = (standing.work.saturating_add(work), standing.seconds + seconds);
        let recent = standing.recent;
        standing.recent = Effort {
            seconds: recent.seconds + seconds,
            work: recent.work.saturating_add(work),
            steps: recent.steps + steps,
        };
        Ok(Slice { seconds, is_complete: work >= allowance })
    }

    /// Brings its measurements up to date, and returns whether it has run since they last were. That may take
    /// a pass over the pattern, so it is not done for every slice.
    pub fn end_turn(&mut self) -> bool {
        let State::Live(stepper, standing) = &mut self.state else { return false };
        let Effort { seconds, work, steps } = standing.recent;
        if !std::mem::take(&mut standing.has_run) {
            return false;
        }
        (standing.activity, standing.ahead) = (stepper.activity(), stepper.ahead());
        if work > 0 {
            self.seconds_per_work = seconds / work as f64;
        }
        let progress = steps as f64 + standing.ahead - standing.ahead_before;
        // A turn without a step shows only that a step takes longer than that.
        let pace = if progress > 0.0 { seconds / progress } else { seconds.max(standing.seconds_per_step) };
        let [_, older, old] = standing.paces;
        standing.paces = if standing.turns < TRIAL_TURNS { [pace; 3] } else { [older, old, pace] };
        standing.turns = standing.turns.saturating_add(1);
        standing.seconds_per_step = match standing.paces {
            // Clusters run one after another, so the latest says no more of the rest than the first did.
            _ if standing.ahead > 0.0 => pace,
            [a, b, c] => c.clamp(a.min(b), a.max(b)),
        };
        // Meetings come in bursts, with long flights between them.
        if standing.activity.resting_tiles > RESTING_PER_AWAKE * standing.activity.awake_tiles {
            let mean = standing.seconds / (standing.generation - standing.first_generation) as f64;
            standing.seconds_per_step = standing.seconds_per_step.min(mean);
        }
        if steps > 0 {
            (standing.recent, standing.ahead_before) = (Effort::default(), standing.ahead);
        }
        true
    }
}

/// As [`Lane::run`] for `first`, while `second` runs on another thread of the present pool. Both stop as soon
/// as either is at the goal.
pub(super) fn side_by_side(
    first: &mut Lane<'_>,
    second: &mut Lane<'_>,
    goal: u128,
    seconds: f64,
    budget: Budget<'_>,
    clock: Clock<'_>,
) -> (Result<Slice>, Result<()>) {
    let (has_arrived, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
    let mut budget = budget.unless(&has_arrived);
    budget.busy_threads = 1;
    let run = |lane: &mut Lane<'_>, seconds: f64, budget: Budget<'_>| {
        let slice = lane.run(goal, seconds, budget, clock);
        has_arrived.fetch_or(lane.generation() == Some(goal), Relaxed);
        slice
    };
    let run_first = || {
        let slice = run(first, seconds, budget);
        is_over.store(true, Relaxed);
        slice
    };
    rayon::join(run_first, || run(second, f64::INFINITY, budget.until(&is_over)).map(drop))
}

/// Enough to follow the policy's decisions, and to make up an engine that costs the same.
impl fmt::Display for Lane<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = self.standing().copied().unwrap_or_default();
        write!(
            f,
            "{} is at step {} after {:.4} s and {} work",
            self.method,
            own.position(),
            self.seconds,
            own.work
        )?;
        if self.method.is_steady() {
            write!(f, ", with {:.0} tiles awake", own.activity.awake_tiles)
        } else {
            Ok(())
        }
    }
}
