//! Shortens a circuit by a random walk among correct ones. A move rebuilds one gate from other signals, for the
//! neighbourhoods in which its value reaches the result.

use fastrand::Rng;

use super::network::{Gate, INPUTS, Network, Signals, bit};
use super::search::Search;
use super::truth::{Goal, Truth};

/// A short circuit gains nothing from more.
const MAX_MOVES_PER_GATE: usize = 16;

/// A move costs a unit of `effort` for each gate, or about 0.3 µs.
pub(super) fn walk(network: &mut Network, effort: usize, rng: &mut Rng) {
    let (mut flipped, gates) = (network.values.clone(), network.order.len());
    for _ in 0..(effort / gates).min(MAX_MOVES_PER_GATE * gates) {
        rebuild(network, rng.usize(..network.order.len()), &mut flipped, rng);
    }
}

/// For the gate at this place in the order. `flipped` is scratch space.
fn rebuild(network: &mut Network, place: usize, flipped: &mut [Truth], rng: &mut Rng) {
    let (signal, result) = (network.order[place], network.order[network.order.len() - 1]);
    let mut affected = vec![signal];
    flipped[signal] = !network.values[signal];
    for &later in &network.order[place + 1..] {
        let Gate { operands, table } = network.gates[later];
        if operands.iter().any(|operand| affected.contains(operand)) {
            let value = |operand| {
                if affected.contains(&operand) { &flipped[operand] } else { &network.values[operand] }
            };
            flipped[later] = Truth::of_gate(table, operands.map(value));
            affected.push(later);
        }
    }
    let goal = Goal::of(network.values[signal]).within(flipped[result] ^ network.values[result]);
    let set_of = |signals: &[usize]| signals.iter().fold(0, |all: Signals, &signal| all | bit(signal));
    let allowed = (set_of(&network.order) | (bit(INPUTS) - 1)) & !set_of(&affected);
    let old = network.gates[signal];
    if goal.is_mixed() {
        let search = Search::new(network, goal, allowed, rng);
        if let Some((other, is_inverted)) = search.signal().filter(|_| signal != result) {
            for &user in &affected[1..] {
                for place in 0..3 {
                    let gate = &mut network.gates[user];
                    if gate.operands[place] == signal {
                        *gate = if is_inverted { gate.with_inverted(place) } else { *gate };
                        gate.operands[place] = other;
                    }
                }
            }
        } else {
            // Doing without an operand that nothing else uses saves its gate.
            let uses = |operand| {
                network.order.iter().filter(|&&user| network.gates[user].operands.contains(&operand)).count()
            };
            let own: Vec<_> =
                old.operands.into_iter().filter(|&operand| operand >= INPUTS && uses(operand) == 1).collect();
            let shorter = own.iter().find_map(|&operand| search.gate(bit(operand), rng));
            let gate = shorter.or_else(|| search.gate(0, rng));
            network.gates[signal] = gate.unwrap_or(old);
        }
    } else {
        network.gates[signal] =
            Gate { operands: [0; 3], table: if goal.on.is_empty() { 0 } else { u8::MAX } };
    }
    affected.into_iter().for_each(|signal| network.evaluate(signal));
    network.keep_needed(result);
}
