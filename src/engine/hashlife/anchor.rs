//! Keeps the jumps of many calls on one lattice of times.
//!
//! A result serves only at times that differ by a multiple of its node's full step. So after a call of 10⁶
//! steps, the next would find hardly any. It jumps from an earlier state instead, whose results are all known.

use super::convert::Root;

/// Calls that come back to the same lattice within this many have soon filled the store for each that they
/// meet. They do better without an anchor, since they also repeat their short steps.
const MAX_LATTICES: u128 = 64;
/// The same goes for a pattern that has needed so few nodes, as a gun does: it has few phases to meet.
pub(super) const NODES_BEFORE_ANCHOR: usize = 1 << 15;

/// A state `lag` steps before the present. A collection drops it, since it may drop the results between.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub root: Root,
    pub lag: u128,
}

impl Anchor {
    pub fn at(root: Root) -> Self {
        Self { root, lag: 0 }
    }

    /// Whether a call of `steps` should jump from here, if no jump can exceed `longest`.
    pub fn serves(self, steps: u128, longest: u128) -> bool {
        steps >> steps.trailing_zeros() > MAX_LATTICES && self.lag < longest
    }
}
