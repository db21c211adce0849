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
use network::Network;
pub(super) use network::{CELLS, Gate, INPUTS};
use truth::Truth;

use super::tally::NEIGHBOURS;
use crate::rule::Table;

/// The most gates in a formula: 63 that choose by one of six cells, and 64 functions of the other three.
pub(super) const MAX_GATES: usize = 127;
/// For each candidate, and then for the best.
const TRIAL_EFFORT: usize = 1000;
const FINAL_EFFORT: usize = 7000;

/// Gates in an order in which they can be evaluated. Signals are the [`INPUTS`], and then the
/// gates. Every gate gives 0 for three zeros, and 1 for something else.
pub(super) struct Formula {
    /// The last gives the result.
    pub gates: Vec<Gate>,
    /// Whether the next state is the opposite of the result, as under B0.
    pub is_inverted: bool,
    /// Which of the [`NEIGHBOURS`] are in the counts: those that the rule looks at.
    pub counted: [bool; 8],
}

impl Formula {
    /// The same table always gives the same formula.
    pub fn of(table: Table) -> Self {
        let (target, rng) = (Truth(table.words()), &mut Rng::with_seed(0));
        let counted = NEIGHBOURS.map(|cell| {
            (0..Table::LEN).any(|cells| table.contains(cells) != table.contains(cells ^ 1 << cell))
        });
        let mut candidates = build::candidates(&Network::new(counted), target, rng);
        candidates.iter_mut().for_each(|network| shorten::walk(network, TRIAL_EFFORT, rng));
        let mut best =
            candidates.into_iter().min_by_key(|network| network.order.len()).expect("there are candidates");
        shorten::walk(&mut best, FINAL_EFFORT, rng);
        Self { gates: best.normal_gates(), is_inverted: table.contains(0), counted }
    }

    pub fn uses_counts(&self) -> bool {
        self.gates.iter().flat_map(|gate| gate.operands).any(|operand| (CELLS..INPUTS).contains(&operand))
    }
}
