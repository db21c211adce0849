//! The policy against made-up engines on a made-up clock.

use super::*;

/// How long each method takes, by generation.
struct World {
    steps: u128,
    size: Size,
    dense_cells: f64,
    awake_tiles: fn(u128) -> f64,
    /// The generation that HashLife reaches from a generation in so many seconds.
    leap: fn(u128, f64) -> u128,
}

/// The methods started, and the time taken.
fn play(world: &World) -> (Vec<Method>, f64) {
    let World { steps, size, dense_cells, .. } = *world;
    let mut now = Situation {
        spent: 0.0,
        steps,
        threads: 1,
        spare_thread: false,
        size,
        dense_cells,
        steady: None,
        leaper: None,
        usable: [true; 4],
    };
    let (mut policy, mut started, mut leaper_start) = (ByCost::default(), Vec::new(), 0);
    while now.left() > 0 {
        assert!(now.spent < 1e4, "no end in sight after {started:?}");
        match policy.decide(&now) {
            Action::Start(method, _) => {
                let lane = Lane { generation: steps - now.left(), ..Lane::default() };
                started.push(method);
                if method == Method::HashLife {
                    (now.leaper, leaper_start) = (Some(lane), lane.generation);
                } else {
                    now.steady = Some((method, lane));
                }
            }
            Action::DropSteady => now.steady = None,
            Action::DropLeaper => now.leaper = None,
            Action::Run { steady, leaper } => {
                if let Some((method, lane)) = now.steady.as_mut().filter(|_| steady > 0.0) {
                    lane.awake_tiles = (world.awake_tiles)(lane.generation);
                    lane.seconds_per_step = if *method == Method::Dense {
                        dense_cells * DENSE_CELL
                    } else {
                        tiles_step(lane.awake_tiles)
                    };
                    let taken = ((steady / lane.seconds_per_step) as u128).clamp(1, steps - lane.generation);
                    let seconds = taken as f64 * lane.seconds_per_step;
                    (lane.generation, lane.seconds, now.spent) =
                        (lane.generation + taken, lane.seconds + seconds, now.spent + seconds);
                }
                if let Some(lane) = now.leaper.as_mut().filter(|_| leaper > 0.0) {
                    (lane.seconds, now.spent) = (lane.seconds + leaper, now.spent + leaper);
                    lane.generation = (world.leap)(leaper_start, lane.seconds).min(steps);
                    lane.seconds_per_step = lane.seconds / (lane.generation - leaper_start).max(1) as f64;
                }
            }
        }
    }
    (started, now.spent)
}

fn soup(steps: u128, awake_tiles: fn(u128) -> f64) -> World {
    let size = Size { blocks: 262_144.0, nodes: None };
    World {
        steps,
        size,
        dense_cells: 4096.0 * 4096.0,
        awake_tiles,
        leap: |from, seconds| from + (seconds * 100.0) as u128,
    }
}

fn small(steps: u128, leap: fn(u128, f64) -> u128) -> World {
    World { steps, size: Size { blocks: 50.0, nodes: None }, dense_cells: 1e18, awake_tiles: |_| 100.0, leap }
}

#[test]
fn a_short_crowded_run_stays_dense() {
    assert_eq!(play(&soup(200, |_| 29_000.0)).0, [Method::Dense]);
}

#[test]
fn a_soup_moves_to_tiles_once_it_calms() {
    let (started, seconds) =
        play(&soup(100_000, |generation| if generation < 3000 { 29_000.0 } else { 300.0 }));
    assert_eq!(
        started.into_iter().filter(|&method| method != Method::HashLife).collect::<Vec<_>>(),
        [Method::Dense, Method::Parts]
    );
    assert!(seconds < 1.5 * (3000.0 * 4096.0 * 4096.0 * DENSE_CELL + 97_000.0 * tiles_step(300.0)));
}

#[test]
fn a_pattern_that_fills_its_grid_moves_to_dense() {
    let world = World {
        size: Size { blocks: 10.0, nodes: None },
        ..soup(5000, |generation| (generation * generation + 9).min(29_000) as f64)
    };
    let (started, _) = play(&world);
    assert_eq!(
        started.into_iter().filter(|&method| method != Method::HashLife).collect::<Vec<_>>(),
        [Method::Parts, Method::Dense]
    );
}

#[test]
fn a_hopeless_trial_of_hashlife_costs_a_bounded_share() {
    for steps in [10_000, 1_000_000, 100_000_000] {
        let (_, seconds) = play(&small(steps, |from, _| from));
        assert!(seconds < 1.2 * steps as f64 * tiles_step(100.0), "{steps} steps took {seconds}");
    }
}

#[test]
fn hashlife_takes_over_soon_after_it_could_have_finished_alone() {
    let (started, seconds) =
        play(&small(1 << 60, |from, seconds| if seconds > 0.05 { u128::MAX } else { from }));
    assert_eq!(started.last(), Some(&Method::HashLife));
    assert!(seconds < 0.25, "{seconds}");
}

#[test]
fn hashlife_is_left_when_it_stalls() {
    let size = Size { blocks: 5000.0, nodes: Some(50.0) };
    let (started, seconds) = play(&World { size, ..small(1_000_000, |from, _| from.max(1000)) });
    assert_eq!(started[..2], [Method::HashLife, Method::Parts]);
    assert!(seconds < 1.3 * 1e6 * tiles_step(100.0), "{seconds}");
}
