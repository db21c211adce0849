//! Makes a first circuit for a function, by splitting its neighbourhoods until one gate serves each part.

use fastrand::Rng;

use super::network::{Gate, INPUTS, Network, Signals};
use super::search::{Search, fit};
use super::truth::{Goal, Truth};

const CENTRE: usize = 4;
const SIDES: [usize; 4] = [1, 7, 3, 5];
const CORNERS: [usize; 4] = [0, 8, 2, 6];
const PARITY: u8 = 0x96;
const MAJORITY: u8 = 0xe8;
/// Of the last two operands.
const EXCLUSIVE_OR: u8 = 0x66;
const AND: u8 = 0x88;

/// Circuits that start by looking at different things. Most rules that people study nearly count neighbours.
pub(super) fn candidates(target: Truth, rng: &mut Rng) -> Vec<Network> {
    let matters =
        |&cell: &usize| (0..512).any(|cells| target.contains(cells) != target.contains(cells ^ 1 << cell));
    let [sides, corners] =
        [SIDES, CORNERS].map(|cells| cells.into_iter().filter(matters).collect::<Vec<_>>());
    let (empty, all) = (Network::new(), [&sides[..], &corners].concat());
    let candidate = |counted: &[&[usize]]| {
        let mut network = empty.clone();
        let mut selectors: Vec<usize> =
            counted.iter().flat_map(|cells| count(&mut network, cells.to_vec())).collect();
        selectors.extend([CENTRE].iter().chain(&SIDES).chain(&CORNERS));
        let mut result = separate(&mut network, Goal::of(target), &selectors, rng);
        if result < INPUTS || !Goal::of(target).is_mixed() {
            result =
                network.add(fit(&network, Goal::of(target), [result; 3], 0).expect("it is the function"));
        }
        network.keep_needed(result);
        network
    };
    [&[][..], &[&all[..]], &[&sides[..], &corners[..]]].map(candidate).into()
}

/// Adds the gates that count these signals, and returns the bits of the count, the highest first.
fn count(network: &mut Network, mut column: Vec<usize>) -> Vec<usize> {
    let mut bits = Vec::new();
    while !column.is_empty() {
        let mut carries = Vec::new();
        while column.len() > 1 {
            let (operands, tables) = match column[..] {
                [a, b, c, ..] => ([a, b, c], [PARITY, MAJORITY]),
                _ => ([column[0], column[0], column[1]], [EXCLUSIVE_OR, AND]),
            };
            column.retain(|signal| !operands.contains(signal));
            let [sum, carry] = tables.map(|table| network.add(Gate { operands, table }));
            column.push(sum);
            carries.push(carry);
        }
        bits.insert(0, column[0]);
        column = carries;
    }
    bits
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
