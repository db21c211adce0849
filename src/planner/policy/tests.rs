//! The bound, on made-up engines that defy the estimates and lie about their work.

use fastrand::Rng;

use super::*;
use crate::ErrorKind;
use crate::planner::shares::{MAJOR_FLOOR, MINOR_FLOOR};
use crate::planner::testing::{Costs, World};
use Method::{Dense, HashLife, Parts, Split, Tiles};

/// As the estimates expect of 100 awake tiles.
const TILES: Costs = Costs::of(|_, steps| steps * 1.25e-6);
const CHAOS: Costs = Costs::of(|_, steps| steps * 5e-6);
/// Slow until it has seen 4,096 steps, and then a fixed cost for each doubling.
const MACHINE: Costs =
    Costs::of(|_, steps| steps.min(4096.0) * 5e-6 + (steps / 4096.0).max(1.0).log2() * 1e-3);

fn regret(world: &World) -> f64 {
    world.play().unwrap().seconds / world.best()
}

#[test]
fn hashlife_finishes_a_machine_though_it_is_slower_at_first() {
    // At 2¹⁵ steps it would win narrowly, and gives no sign of that until it is nearly there.
    for (exponent, most) in [(15, 3.0), (16, 2.0), (20, 1.6), (40, 1.6), (100, 1.6)] {
        let world = World::new(1 << exponent, &[(Parts, TILES), (Tiles, TILES), (HashLife, MACHINE)]);
        assert!(regret(&world) < most, "2^{exponent} steps: {}", regret(&world));
    }
}

#[test]
fn a_hashlife_that_never_gains_costs_less_than_the_run_itself() {
    for exponent in 10..28 {
        let world = World::new(1 << exponent, &[(Parts, TILES), (Tiles, TILES), (HashLife, CHAOS)]);
        assert!(regret(&world) < 1.8, "2^{exponent} steps: {}", regret(&world));
    }
}

#[test]
fn a_tiny_job_meets_one_method() {
    let outcome = World::new(200, &[(Parts, TILES), (Tiles, TILES), (HashLife, MACHINE)]).play().unwrap();
    assert_eq!(outcome.starts.len(), 1);
}

#[test]
fn goals_at_every_step_leave_hashlife_its_floor() {
    let each_jump = Costs::of(|_, steps| steps * 5e-5);
    let world = World { stretch: 1, ..World::new(1 << 16, &[(Parts, TILES), (HashLife, each_jump)]) };
    assert!(regret(&world) < 1.15, "{}", regret(&world));
}

#[test]
fn hashlife_is_left_when_it_turns_slow() {
    let erupts = Costs::of(|from, steps| ((from + steps - 1e6).max(0.0) - (from - 1e6).max(0.0)) * 1e-3);
    let outcome = World::new(3_000_000, &[(Parts, TILES), (HashLife, erupts)]).play().unwrap();
    assert_eq!(outcome.winner, Some(Parts));
    assert!(outcome.seconds < 2.0 * 3e6 * 1.25e-6, "{}", outcome.seconds);
}

#[test]
fn hashlife_moves_up_past_a_chaotic_start() {
    let on_ash =
        Costs::of(|from, steps| (1e5 - from).clamp(0.0, steps) * 1e-2 + steps.max(1.0).log2() * 1e-4);
    let awake_tiles = |generation| if generation < 1e5 { 100.0 } else { 10.0 };
    let world = World { awake_tiles, ..World::new(1 << 60, &[(Parts, TILES), (HashLife, on_ash)]) };
    let outcome = world.play().unwrap();
    assert!(outcome.seconds < 10.0 * 1e5 * 1.25e-6, "{}", outcome.seconds);
}

#[test]
fn a_method_that_the_estimates_dismiss_is_found() {
    // `dense` should take 30 ms a step here, and the others a microsecond.
    let slow = Costs::of(|_, steps| steps * 1e-3);
    for best in [Split, Parts, Tiles, Dense] {
        let costs = |method| (method, if method == best { TILES } else { slow });
        let outcome = World::new(1 << 30, &[Split, Parts, Tiles, Dense, HashLife].map(costs)).play().unwrap();
        assert_eq!(outcome.winner, Some(best));
        assert!(outcome.seconds < 1.8 * 1.25e-6 * f64::from(1 << 30), "{best}: {}", outcome.seconds);
    }
}

/// Each looks hopeless, or promising, for as long as it can.
const DEFIANT: [fn(f64, f64) -> f64; 6] = [
    |_, steps| steps * 1e-5,
    |_, steps| steps * 1e-2,
    // Finishes all at once, but only after a long run without a restart.
    |_, steps| (steps * 1e-1).min(20.0),
    // Flies, and then crawls.
    |from, steps| (from + steps - 1e5).max(0.0) * 1e-1 - (from - 1e5).max(0.0) * 1e-1 + steps * 1e-9,
    // Is quick just after each start.
    |_, steps| steps * 1e-8 + (steps - 1e3).max(0.0) * 1e-2,
    |from, steps| ((from + steps).powi(2) - from.powi(2)) * 1e-9,
];

#[test]
fn the_loss_is_bounded_whatever_the_engines_do() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let costs = |method| {
            let [start, honesty] =
                [[1e-5, 1e-3, 0.1], [0.1, 1.0, 10.0]].map(|values| rng.choice(values).unwrap());
            (method, Costs { start, honesty, ..Costs::of(rng.choice(DEFIANT).unwrap()) })
        };
        let methods = [Split, Parts, Tiles, HashLife].map(costs);
        let world = World::new(1 << rng.u32(12..23), &methods);
        let outcome = world.play().unwrap();
        // As `docs/planner.md` derives it. One start of each method is a cost that cannot be foreseen.
        let bound = |(method, costs): &(Method, Costs)| {
            let floor = if method.is_steady() { MINOR_FLOOR } else { MAJOR_FLOOR };
            16.0 / floor * World::new(world.steps, &[(*method, *costs)]).best().max(MIN_PRICE)
        };
        let bound = methods.iter().map(bound).fold(f64::INFINITY, f64::min);
        let bound = bound + methods.iter().map(|(_, costs)| costs.start).sum::<f64>();
        assert!(outcome.seconds < bound, "seed {seed}: {} s, over {bound}", outcome.seconds);
        let most_starts = methods.len() as f64 * (2.0 + (outcome.seconds / MIN_PRICE).max(1.0).log2());
        assert!(outcome.starts.len() as f64 <= most_starts, "seed {seed}: {:?}", outcome.starts);
    }
}

#[test]
fn methods_that_do_not_fit_together_take_turns() {
    let large = |costs| Costs { bytes: 700 << 10, ..costs };
    for (steps, hashlife, winner) in [(1 << 40, MACHINE, HashLife), (1 << 24, CHAOS, Parts)] {
        let world = World {
            memory: 1 << 20,
            ..World::new(steps, &[(Parts, large(TILES)), (HashLife, large(hashlife))])
        };
        let outcome = world.play().unwrap();
        assert!(outcome.starts.iter().any(|start| start.0 == HashLife));
        assert!(winner == Parts || outcome.winner == Some(winner));
        assert!(
            outcome.seconds < 6.0 * world.best(),
            "{steps} steps: {} times",
            outcome.seconds / world.best()
        );
    }
}

#[test]
fn a_job_that_no_method_can_hold_ends_with_the_memory_error() {
    let huge = Costs { bytes: 1 << 21, ..TILES };
    let world = World { memory: 1 << 20, ..World::new(1 << 20, &[(Parts, huge), (HashLife, huge)]) };
    assert_eq!(world.play().err().map(|error| error.kind()), Some(ErrorKind::Memory));
}
