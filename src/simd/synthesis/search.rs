//! Finds a signal, or one gate on three signals, that meets a goal.
//!
//! The operands must tell apart every pair of neighbourhoods of which one is on and one is off. A few dozen pairs
//! rule out nearly all choices, and the rest are tried in full.

use fastrand::Rng;

use super::network::{Gate, Network, Signals, bit};
use super::truth::{Goal, Truth};

const PAIRS: usize = 64;

pub(super) struct Search<'a> {
    network: &'a Network,
    goal: Goal,
    /// For some pairs, the signals that tell them apart. The smallest sets come first.
    pairs: [Signals; PAIRS],
}

impl<'a> Search<'a> {
    /// For a goal that [is mixed](Goal::is_mixed).
    pub fn new(network: &'a Network, goal: Goal, allowed: Signals, rng: &mut Rng) -> Self {
        let [(on, on_count), (off, off_count)] = [goal.on, goal.off].map(|set| {
            let (mut members, mut count) = ([0_u16; 512], 0);
            set.for_each(|cells| (members[count], count) = (cells as u16, count + 1));
            (members, count)
        });
        let mut pairs = [(); PAIRS].map(|()| {
            let (first, other) =
                (usize::from(on[rng.usize(..on_count)]), usize::from(off[rng.usize(..off_count)]));
            // Few signals tell apart neighbourhoods that differ in one cell.
            let near = Some(first ^ 1 << rng.u32(..9)).filter(|&near| goal.off.contains(near));
            let apart = (network.columns[first] ^ network.columns[near.unwrap_or(other)]) & allowed;
            (apart.count_ones(), apart)
        });
        pairs.sort_unstable_by_key(|pair| pair.0);
        Self { network, goal, pairs: pairs.map(|pair| pair.1) }
    }

    /// A signal that meets the goal, and whether it does so inverted.
    pub fn signal(&self) -> Option<(usize, bool)> {
        members(self.pairs.iter().fold(Signals::MAX, |all, pair| all & pair), 0).find_map(|signal| {
            let value = self.network.values[signal];
            [(value, false), (!value, true)]
                .into_iter()
                .find(|way| self.goal.is_met_by(way.0))
                .map(|way| (signal, way.1))
        })
    }

    /// A random one of the gates that meet the goal without these signals.
    pub fn gate(&self, mut barred: Signals, rng: &mut Rng) -> Option<Gate> {
        let mut left = [0; PAIRS];
        for a in members(self.pairs[0] & !barred, rng.u32(..)) {
            // Each set of three is tried once.
            barred |= bit(a);
            let mut count = 0;
            for &pair in &self.pairs {
                left[count % PAIRS] = pair;
                count += usize::from(pair & bit(a) == 0);
            }
            let (mut tried, left) = (barred, &left[..count]);
            for b in members(left.first().unwrap_or(&self.pairs[0]) & !barred, rng.u32(..)) {
                let mut thirds = !tried;
                for some in left.chunks(8) {
                    thirds = some
                        .iter()
                        .fold(thirds, |all, &pair| if pair & bit(b) == 0 { all & pair } else { all });
                    if thirds == 0 {
                        break;
                    }
                }
                tried |= bit(b);
                // If two seem to be enough, any third that is allowed may do.
                thirds &= self
                    .pairs
                    .iter()
                    .take(if thirds == 0 { 0 } else { PAIRS })
                    .fold(0, |all, pair| all | pair);
                let found = members(thirds, rng.u32(..))
                    .find_map(|c| fit(self.network, self.goal, [a, b, c], rng.u8(..)));
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }
}

/// From any one on, and round again.
fn members(set: Signals, first: u32) -> impl Iterator<Item = usize> {
    let mut rest = set.rotate_right(first);
    std::iter::from_fn(move || {
        let next = (rest != 0).then(|| (rest.trailing_zeros().wrapping_add(first) % Signals::BITS) as usize);
        rest &= rest.wrapping_sub(1);
        next
    })
}

/// The gate on these operands that meets the goal, if there is one. Where it is free, it has the bits of `filling`.
pub(super) fn fit(network: &Network, goal: Goal, operands: [usize; 3], filling: u8) -> Option<Gate> {
    let [a, b, c] = operands.map(|operand| network.values[operand]);
    let mut table = 0;
    for case in 0..8 {
        let side = |value: Truth, weight: u8| if case & weight == 0 { !value } else { value };
        let Goal { on, off } = goal.within(side(a, 4) & side(b, 2) & side(c, 1));
        table |= match (on.is_empty(), off.is_empty()) {
            (false, false) => return None,
            (true, true) => filling & 1 << case,
            (is_off, _) => u8::from(!is_off) << case,
        };
    }
    Some(Gate { operands, table })
}
