//! What a policy is told.

use super::estimate::Size;

/// What a policy knows of a race, beside its lanes. Times are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Situation {
    pub spent: f64,
    /// The furthest generation whose cells are to be had.
    pub front: u128,
    /// The generation at which the run is expected to end.
    pub end: u128,
    /// The steps from the last goal to this one. No lane can take more at once.
    pub stretch: u128,
    /// Whether this stretch is a good part of the run so far, so that later ones will be longer.
    pub stretches_grow: bool,
    /// Whether the caller takes the cells out at its goals.
    pub is_looked_at: bool,
    pub threads: usize,
    pub size: Size,
    pub claimed_bytes: f64,
    /// From 0 to 1: how well HashLife has done in other jobs of the same run.
    pub hashlife_record: f64,
}

impl Situation {
    pub fn left(&self) -> u128 {
        self.end - self.front
    }

    /// The steps between goals for most of the rest of the run.
    pub fn usual_stretch(&self) -> u128 {
        if self.stretches_grow { u128::MAX } else { self.stretch }
    }
}
