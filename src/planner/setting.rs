//! What a race is given, and what the races of one run learn together.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::method::Method;
use crate::Result;
use crate::engine::{Context, Stepper};
use crate::motion::{Catalogue, ShapeLibrary};
use crate::pattern::Pattern;

/// What the races of one run learn together.
#[derive(Default)]
pub(crate) struct Knowledge {
    pub(super) catalogue: Catalogue,
    pub(super) shapes: ShapeLibrary,
    pub(super) record: Record,
}

/// Seconds since any fixed time. The planner reads no other clock, so with one that counts work, and one
/// thread, a run makes the same decisions every time.
pub(super) type Clock<'a> = &'a (dyn Fn() -> f64 + Sync);

/// Makes a method's stepper, for a run of about so many steps.
pub(super) type Load<'a> =
    &'a (dyn for<'b> Fn(Method, &Pattern, Setting<'b>, u128) -> Result<Box<dyn Stepper + 'b>> + Sync);

/// What a race is given.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub context: Context<'a>,
    pub knowledge: &'a Knowledge,
    pub clock: Clock<'a>,
    pub load: Load<'a>,
    /// How long a region waits for its review.
    pub patience: u64,
    /// Whether the race has the whole pattern, and is not one job of a split.
    pub is_whole: bool,
    /// False for the race of one region, whose parts have been tracked already.
    pub tracks_parts: bool,
}

/// Of the time in a run's finished jobs, how much was in those that needed HashLife.
#[derive(Default)]
pub(super) struct Record {
    won_nanoseconds: AtomicU64,
    all_nanoseconds: AtomicU64,
}

impl Record {
    pub fn add(&self, needed_hashlife: bool, seconds: f64) {
        let nanoseconds = (seconds * 1e9) as u64;
        self.all_nanoseconds.fetch_add(nanoseconds, Relaxed);
        self.won_nanoseconds.fetch_add(if needed_hashlife { nanoseconds } else { 0 }, Relaxed);
    }

    pub fn favours_hashlife(&self) -> bool {
        2 * self.won_nanoseconds.load(Relaxed) > self.all_nanoseconds.load(Relaxed)
    }

    /// From 0 to 1. The `seconds` of the job that asks count as won: one that outlasts the others is unlike them.
    pub fn of_hashlife(&self, seconds: f64) -> f64 {
        let [won, all] =
            [&self.won_nanoseconds, &self.all_nanoseconds].map(|sum| sum.load(Relaxed) as f64 / 1e9);
        if all > 0.0 { ((won + seconds) / (all + seconds)).min(1.0) } else { 1.0 }
    }
}
