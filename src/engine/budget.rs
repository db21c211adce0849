//! How much an engine may do in one call, and the count of what it did.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::sys::Instant;

/// A count of operations, each weighted by the nanoseconds that it takes on one core of a desktop
/// processor. Unlike time, it is the same in every run on one thread.
pub(crate) type Work = u64;

/// The nominal time of one unit of [`Work`].
pub(crate) const SECONDS_PER_WORK: f64 = 1e-9;

/// When an engine should stop short of the steps it was asked for, and what the caller will want next.
///
/// A *spent* budget asks for a stop soon, with no work lost. A *cancelled* one asks for a stop at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    deadline: Option<Instant>,
    /// Where work is counted, and the count at which the budget is spent.
    meter: Option<&'a AtomicU64>,
    allowance: Work,
    paused: Option<&'a AtomicBool>,
    /// The caller's flag, and the planner's own.
    cancelled: [Option<&'a AtomicBool>; 2],
    /// The steps that the caller expects to ask for after those of this call.
    pub further_steps: u128,
    /// How long the engine may go without a state in which all cells are of one generation.
    pub lag: Option<Duration>,
    /// The pool's threads that are at work on something else.
    pub busy_threads: usize,
}

impl<'a> Budget<'a> {
    pub const UNLIMITED: Self = Self {
        deadline: None,
        meter: None,
        allowance: Work::MAX,
        paused: None,
        cancelled: [None; 2],
        further_steps: 0,
        lag: None,
        busy_threads: 0,
    };

    /// Also spent after `time`.
    pub fn lasting(self, time: Duration) -> Self {
        let deadline = (time < Duration::MAX).then(|| Instant::now().checked_add(time)).flatten();
        Self { deadline: [self.deadline, deadline].into_iter().flatten().min(), ..self }
    }

    /// Counts work in `meter`, which starts at zero, and is spent after `work` or whatever is left of
    /// this budget. The caller passes the count on with [`Self::charge`].
    pub fn allowing(self, work: Work, meter: &'a AtomicU64) -> Self {
        Self { meter: Some(meter), allowance: work.min(self.work_left()), ..self }
    }

    /// Also spent once another thread sets `flag`. There is room for one.
    pub fn until(self, flag: &'a AtomicBool) -> Self {
        debug_assert!(self.paused.is_none());
        Self { paused: Some(flag), ..self }
    }

    /// Also cancelled once another thread sets `flag`. There is room for two.
    pub fn unless(self, flag: &'a AtomicBool) -> Self {
        debug_assert!(self.cancelled[1].is_none());
        Self { cancelled: [Some(flag), self.cancelled[0]], ..self }
    }

    /// Spent only if it is cancelled: for work that would be lost if it stopped halfway.
    pub fn unhurried(self) -> Self {
        Self { deadline: None, allowance: Work::MAX, paused: None, ..self }
    }

    pub fn charge(self, work: Work) {
        if let Some(meter) = self.meter {
            meter.fetch_add(work, Relaxed);
        }
    }

    fn work_left(self) -> Work {
        self.allowance.saturating_sub(self.meter.map_or(0, |meter| meter.load(Relaxed)))
    }

    /// About how much more work there is room for, with the time left at its nominal rate.
    pub fn room(self) -> Work {
        let time = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        self.work_left().min(time.map_or(Work::MAX, |time| (time.as_secs_f64() / SECONDS_PER_WORK) as Work))
    }

    pub fn is_cancelled(self) -> bool {
        self.cancelled.iter().flatten().any(|flag| flag.load(Relaxed))
    }

    pub fn is_spent(self) -> bool {
        self.is_cancelled()
            || self.work_left() == 0
            || self.paused.is_some_and(|flag| flag.load(Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
