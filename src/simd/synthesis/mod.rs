//! Derives a short circuit of three-input gates from any rule's table, in a few milliseconds.
//!
//! A few circuits are [built](build) by splitting the neighbourhoods until one gate can tell apart those that are
//! left. The shortest is then [shortened](shorten) by a random walk. See `docs/circuits.md`.

mod build;
mod network;
mod search;
mod shorten;
#[cfg(test)]
mod tests;
mod truth;

use fastrand::Rng;
pub(super) use network::{Gate, INPUTS};
use truth::Truth;

use crate::rule::Table;

/// The most gates in a formula: 63 that choose by one of six cells, and 64 functions of the other three.
pub(super) const MAX_GATES: usize = 127;
/// Moves of the walk for each gate: of every candidate, and then of the best.
const TRIAL_MOVES: usize = 2;
const FINAL_MOVES: usize = 12;

/// Gates in an order in which they can be evaluated. Signals count the nine cells in reading order, and then the
/// gates. Every gate gives 0 for three zeros.
pub(super) struct Formula {
    /// The last gives the result.
    pub gates: Vec<Gate>,
    /// Whether the next state is the opposite of the result, as under B0.
    pub is_inverted: bool,
}

impl Formula {
    /// The same table always gives the same formula.
    pub fn of(table: Table) -> Self {
        let (target, rng) = (Truth(table.words()), &mut Rng::with_seed(0));
        let mut candidates = build::candidates(target, rng);
        candidates.iter_mut().for_each(|network| shorten::walk(network, TRIAL_MOVES, rng));
        let mut best =
            candidates.into_iter().min_by_key(|network| network.order.len()).expect("there are candidates");
        shorten::walk(&mut best, FINAL_MOVES, rng);
        Self { gates: best.normal_gates(), is_inverted: table.contains(0) }
    }
}
