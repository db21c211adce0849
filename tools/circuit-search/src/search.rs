//! The stages that lead from one seed to a circuit.

use fastrand::Rng;

use crate::construct::{doubled, plain_solution, repaid};
use crate::netlist::Netlist;
use crate::problem::{Gift, HALF_INPUTS, INNER_INPUTS, Task};
use crate::walk::Walk;

/// More gifts would slow each move more than they help.
const MAX_GIFTS: usize = 31;

/// A weight for unshared gates at which a walk never adds one.
const PROHIBITIVE: usize = 100;

/// A solution of the whole form.
///
/// A walk over all gates at once seldom finds the shared signals that make the unshared part short. So
/// each of the `rounds` first shortens that part with shared signals for free, then the gates behind them.
pub fn search(task: Task, seed: u64, rounds: u64) -> Netlist {
    let mut walk = Walk { rng: Rng::with_seed(seed), ternary: task.ternary };
    let patience = if task.ternary { 2_000 } else { 6_000 };
    let mut gifts = Gift::all_for(task.target);
    walk.rng.shuffle(&mut gifts);
    gifts.truncate(MAX_GIFTS);
    let (half, with_gifts, whole) = (task.half(&[]), task.half(&gifts), task.whole());

    let mut best =
        walk.run(&half, plain_solution(task, &[]), 10 * patience, |found| (half_cost(found, 2), 0));
    let mut given = plain_solution(task, &gifts);
    for _ in 0..rounds {
        given = walk.run(&with_gifts, given, patience, |found| (found.gates.len(), 0));
        let start = repaid(task, &given, &gifts);
        let found = walk.run(&half, start, patience, |found| (half_cost(found, PROHIBITIVE), 0));
        if half_cost(&found, 2) <= half_cost(&best, 2) {
            best = found;
        }
    }
    best = walk.run(&half, best, 5 * patience, |found| (half_cost(found, PROHIBITIVE), 0));
    best = walk.run(&half, best, 5 * patience, |found| (half_cost(found, 2), found.depth()));

    // Two equal halves read better, so they give way only to a shorter circuit.
    let mirrored = doubled(&best);
    let free = walk.run(&whole, mirrored.clone(), patience, rank);
    let found = if free.gates.len() < mirrored.gates.len() { free } else { mirrored };
    assert!(whole.is_solved_by(&found), "every move keeps the circuit correct");
    found
}

/// Fewest gates first, then least depth.
pub fn rank(netlist: &Netlist) -> (usize, usize) {
    (netlist.gates.len(), netlist.depth())
}

/// The cost of a solution of the half form, if a shared gate costs 1 and each other one `weight`.
fn half_cost(netlist: &Netlist, weight: usize) -> usize {
    let unshared = netlist.reached_from(|signal| (INNER_INPUTS..HALF_INPUTS).contains(&signal));
    unshared[HALF_INPUTS..].iter().map(|&unshared| if unshared { weight } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Target;

    fn task(target: &str, ternary: bool) -> Task {
        Task { target: target.parse().unwrap(), ternary }
    }

    #[test]
    fn a_search_shortens_the_plain_solution_and_keeps_it_correct() {
        for task in [task("B3/S23", false), task("B36/S23", true), task("total", false)] {
            let plain = doubled(&plain_solution(task, &[]));
            let found = search(task, 1, 1);
            assert!(task.whole().is_solved_by(&plain) && task.whole().is_solved_by(&found));
            assert!(found.gates.len() < plain.gates.len());
            assert_eq!(found.to_rust(&crate::INPUT_NAMES).contains("ternary"), task.ternary);
        }
    }

    #[test]
    fn a_seed_fixes_the_circuit_and_a_circuit_serves_one_rule() {
        let found = search(task("B3/S23", false), 7, 1);
        assert_eq!(found, search(task("B3/S23", false), 7, 1));
        assert!(!task("B38/S23", false).whole().is_solved_by(&found));
    }

    #[test]
    fn rules_without_a_circuit_are_refused() {
        for text in ["B03/S23", "B/S", "B9/S", "23/3"] {
            assert!(text.parse::<Target>().is_err(), "{text}");
        }
    }
}
