//! Makes a first circuit for a function, by splitting its neighbourhoods until one gate serves each part.

use fastrand::Rng;

use super::network::{CELLS, INPUTS, Network, Signals};
use super::search::{Search, fit};
use super::truth::{Goal, Truth};
use crate::simd::tally::NEIGHBOURS;

const CENTRE: usize = 4;

/// Circuits that split by the count of all neighbours first, by those of the sides and the corners, and by none.
pub(super) fn candidates(inputs: &Network, target: Truth, rng: &mut Rng) -> Vec<Network> {
    let candidate = |first: &[usize]| {
        let (mut network, goal) = (inputs.clone(), Goal::of(target));
        let selectors: Vec<usize> = [first, &[CENTRE], &NEIGHBOURS].concat();
        let mut result = separate(&mut network, goal, &selectors, rng);
        if result < INPUTS {
            result = network.add(fit(&network, goal, [result; 3], 0).expect("it is the function"));
        }
        network.keep_needed(result);
        network
    };
    let [s4, s2, s1, c4, c2, c1, n8, n4, n2, n1] = std::array::from_fn(|count| CELLS + count);
    [&[n4, n2, n1, s2, s1, s4, c4, n8][..], &[s4, s2, s1, c4, c2, c1], &[]].map(candidate).into()
}

/// A signal that meets the goal, or its opposite. The selectors tell all neighbourhoods apart.
fn separate(network: &mut Network, goal: Goal, selectors: &[usize], rng: &mut Rng) -> usize {
    let Some((&selector, later)) = selectors.split_first().filter(|_| goal.is_mixed()) else { return CENTRE };
    let value = network.values[selector];
    let [mut first, mut second] = [value, !value];
    let size = |part: Truth| ((goal.on | goal.off) & part).count();
    if size(first) == 0 || size(second) == 0 {
        return separate(network, goal, later, rng);
    }
    let search = Search::new(network, goal, Signals::MAX, rng);
    if let Some((signal, _)) = search.signal() {
        return signal;
    } else if let Some(gate) = search.gate(0, rng) {
        return network.add(gate);
    }
    // The harder part comes second, when there are more signals to build it from.
    if size(first) > size(second) {
        (first, second) = (second, first);
    }
    let known = separate(network, goal.within(first), later, rng);
    let is_open = |part: &Truth| goal.within(*part).is_mixed();
    let open =
        [network.values[known], !network.values[known]].map(|part| part & second).into_iter().filter(is_open);
    let rest =
        separate(network, goal.within(open.fold(Truth::default(), |all, part| all | part)), later, rng);
    let gate = fit(network, goal, [selector, known, rest], rng.u8(..));
    network.add(gate.expect("each part has a signal"))
}
