//! Near misses, against the tiles engine, which takes every step. Little patience makes parts shed,
//! split and rest at nearly every round.

use std::sync::atomic::AtomicU64;

use fastrand::Rng;

use super::*;
use crate::engine::hashlife::HashLife;
use crate::engine::testing::{Bench, CellList, after, finite_grid, pattern_of, soup};
use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Stepper};
use crate::planner::Knowledge;
use crate::simd::Platform;
use crate::{Grid, Rule};

mod streams;

const GLIDER: &str = ".O./..O/OOO";
const LIGHTWEIGHT_SHIP: &str = "O..O./....O/O...O/.OOOO";
const BLINKER: &str = "OOO";
const PENTADECATHLON: &str = "..O....O../OO.OOOO.OO/..O....O..";

fn life(grid: Grid) -> Bench {
    Bench::new(grid, Rule::LIFE, Platform::best(), 1)
}

/// A shape `phase` generations on, with its rows and columns counted from a corner in given directions.
fn place(shape: &str, phase: u128, (top, left): (i64, i64), (down, right): (i64, i64)) -> CellList {
    let row = |(row, line): (i64, &str)| {
        (0..).zip(line.bytes()).filter(|c| c.1 == b'O').map(|c| (row, c.0)).collect::<Vec<_>>()
    };
    let cells: CellList = (0..).zip(shape.split('/')).flat_map(row).collect();
    let cells = life(Grid::INFINITE).expected(&cells, phase);
    cells.into_iter().map(|(row, col)| (top + row * down, left + col * right)).collect()
}

/// Returns the end, and the work that it took.
fn run(bench: &Bench, cells: &[(i64, i64)], stages: &[u128], patience: u64) -> (CellList, u64) {
    let (knowledge, meter) = (Knowledge::default(), AtomicU64::new(0));
    let setting = Setting { patience, ..Setting::new(bench.context(), &knowledge) };
    let mut parts = Parts::new(&pattern_of(cells), setting).unwrap();
    let stage = |&steps: &u128| {
        assert_eq!(parts.advance(steps, Budget::UNLIMITED.allowing(Work::MAX, &meter)).unwrap(), steps);
        after(&mut parts, 0)
    };
    (stages.iter().map(stage).collect::<Vec<_>>().pop().unwrap(), meter.into_inner())
}

fn check(bench: &Bench, cells: &[(i64, i64)], steps: u128, case: &str) {
    let expected = after(&mut Tiles::new(&pattern_of(cells), bench.context()).unwrap(), steps);
    assert_eq!(run(bench, cells, &[steps], USUAL_PATIENCE).0, expected, "{case}");
    assert_eq!(run(bench, cells, &[steps / 3, steps - steps / 3], 4).0, expected, "{case}");
}

#[test]
fn ships_pass_or_collide_at_every_small_distance_and_phase() {
    let bench = life(Grid::INFINITE);
    let others = [
        (GLIDER, (600, 600), (-1, -1)),
        (GLIDER, (0, 600), (1, -1)),
        (LIGHTWEIGHT_SHIP, (300, -300), (1, 1)),
        (LIGHTWEIGHT_SHIP, (300, 900), (1, -1)),
        (BLINKER, (300, 300), (1, 1)),
        (PENTADECATHLON, (300, 296), (1, 1)),
    ];
    for (shape, (top, left), heading) in others {
        for (offset, phase) in (-16..=16).flat_map(|offset| (0..4).map(move |phase| (offset, phase))) {
            let cells =
                [place(GLIDER, 0, (0, 0), (1, 1)), place(shape, phase, (top + offset, left), heading)]
                    .concat();
            check(
                &bench,
                &cells,
                2003,
                &format!("{shape} heading {heading:?}, offset {offset}, phase {phase}"),
            );
        }
    }
}

#[test]
fn ships_graze_walls_and_enter_corners() {
    for (distance, phase) in (1..14).flat_map(|distance| (0..4).map(move |phase| (distance, phase))) {
        let bench = life(Grid::walled(500, 493 + distance as u64).unwrap());
        for (shape, corner, heading) in [
            (GLIDER, (50, 50), (1, 1)),
            (GLIDER, (300, 293 + distance), (-1, -1)),
            (LIGHTWEIGHT_SHIP, (distance - 1, 50), (1, 1)),
            (LIGHTWEIGHT_SHIP, (500 - distance, 400), (-1, -1)),
            (PENTADECATHLON, (distance + 2, 200), (1, 1)),
        ] {
            check(
                &bench,
                &place(shape, phase, corner, heading),
                2501,
                &format!("{shape} at {corner:?}, phase {phase}"),
            );
        }
    }
}

#[test]
fn ships_collide_after_a_long_flight() {
    let far = 1 << 60;
    let bench = life(Grid::walled(3 * far as u64, 3 * far as u64).unwrap());
    for (offset, heading) in (-8..=8).flat_map(|offset| [(offset, (-1, -1)), (offset, (1, -1))]) {
        let other = (if heading.0 == 1 { 99 } else { 2 * far + 99 } + offset, 2 * far);
        let cells = [place(GLIDER, 0, (99, 0), (1, 1)), place(GLIDER, 0, other, heading)].concat();
        let expected = after(&mut HashLife::new(&pattern_of(&cells), bench.context()).unwrap(), 1 << 70 | 1);
        let (end, work) = run(&bench, &cells, &[1 << 70 | 1], USUAL_PATIENCE);
        assert_eq!(end, expected, "offset {offset}, heading {heading:?}");
        assert!(work < 20_000_000, "{work}");
    }
}

#[test]
fn ships_wrap_a_torus() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.i64(8000..8200), rng.i64(8000..8200));
        let bench = life(Grid::torus(size.0 as u64, size.1 as u64).unwrap());
        let ship = |_| {
            let heading = (rng.choice([-1, 1]).unwrap(), rng.choice([-1, 1]).unwrap());
            let corner = (rng.i64(-3..2) * rng.i64(0..2) * 300, rng.i64(0..size.1));
            place(rng.choice([GLIDER, LIGHTWEIGHT_SHIP, BLINKER]).unwrap(), rng.u128(0..4), corner, heading)
        };
        let cells: CellList =
            (0..4).flat_map(ship).map(|c| (c.0.rem_euclid(size.0), c.1.rem_euclid(size.1))).collect();
        check(&bench, &cells, 100_001, &format!("seed {seed}"));
    }
}

#[test]
fn a_lone_ship_circles_a_torus_by_arithmetic() {
    let (rows, cols) = (1_000_000_007, 998_244_353);
    let bench = life(Grid::torus(rows, cols).unwrap());
    let glider = place(GLIDER, 0, (5, 5), (1, 1));
    let lap = 4 * u128::from(rows) * u128::from(cols);
    let steps = u128::MAX / lap * lap - lap + 7;
    assert_eq!(run(&bench, &glider, &[steps], USUAL_PATIENCE).0, bench.expected(&glider, 7));
}

#[test]
fn an_oscillator_within_the_box_of_other_parts_comes_to_rest() {
    let bench = life(Grid::INFINITE);
    let blocks = (0..8).flat_map(|i| place("OO/OO", 0, (i * 100, i * 100), (1, 1)));
    let cells: CellList = blocks.chain(place(PENTADECATHLON, 0, (650, 50), (1, 1))).collect();
    assert_eq!(run(&bench, &cells, &[3 * 10u128.pow(18) + 7], USUAL_PATIENCE).0, bench.expected(&cells, 7));
}

#[test]
fn a_part_that_looks_periodic_for_a_while_is_not_taken_for_it() {
    // Nothing in a fuse changes but its burning end, and then it blows up.
    let bench = life(Grid::INFINITE);
    for length in [40, 97, 300] {
        let mut cells: CellList = (0..length).map(|i| (i, i)).collect();
        cells.extend([
            (length, length - 1),
            (length, length),
            (length + 1, length + 1),
            (length + 1, length + 2),
            (length + 2, length + 1),
        ]);
        check(&bench, &cells, 3001, &format!("a fuse of {length}"));
    }
    // A ship within a still cloud: the cloud's box is the same at every look, until it is hit.
    let blocks = (0..6).flat_map(|i| place("OO/OO", 0, (i * 50, 250 - i * 41), (1, 1)));
    for offset in 0..40 {
        let cells: CellList = blocks.clone().chain(place(GLIDER, 0, (0, offset - 40), (1, 1))).collect();
        check(&bench, &cells, 3001, &format!("offset {offset}"));
    }
}

#[test]
fn soups_shed_split_and_merge() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(300..1500), rng.u64(300..1500));
        let grid = if seed % 2 == 0 {
            Grid::walled(size.0, size.1).unwrap()
        } else {
            finite_grid(rng, (20_000, 30_011))
        };
        let rule = if seed % 8 == 0 { Rule::HIGHLIFE } else { Rule::LIFE };
        let bench = Bench::new(grid, rule, rng.choice(Platform::all()).unwrap(), 2);
        let patch = |_| {
            let corner = (rng.i64(0..size.0 as i64 - 16), rng.i64(0..size.1 as i64 - 16));
            soup(rng, corner, (16, 16))
        };
        let cells: CellList = (0..12).flat_map(patch).collect();
        check(&bench, &cells, rng.u128(2000..8000), &format!("seed {seed}"));
    }
}

#[test]
fn a_spent_budget_leaves_all_parts_at_one_time() {
    let rng = &mut Rng::with_seed(1);
    let bench = life(Grid::walled(3000, 3000).unwrap());
    let cells: CellList = (0..9).flat_map(|i| soup(rng, (i / 3 * 900, i % 3 * 900), (24, 24))).collect();
    let knowledge = Knowledge::default();
    let mut parts = Parts::new(&pattern_of(&cells), Setting::new(bench.context(), &knowledge)).unwrap();
    let mut tiles = Tiles::new(&pattern_of(&cells), bench.context()).unwrap();
    for _ in 0..20 {
        let taken = parts.advance(100_000, Budget::UNLIMITED.lasting(std::time::Duration::ZERO)).unwrap();
        assert!(taken < 100_000);
        assert_eq!(after(&mut parts, 0), after(&mut tiles, taken));
    }
}

fn random_heading(rng: &mut Rng) -> (i64, i64) {
    (rng.choice([-1, 1]).unwrap(), rng.choice([-1, 1]).unwrap())
}

/// Two gliders that meet at about `(row, col)` after about `4 * distance` steps.
fn collision((row, col): (i64, i64), distance: i64, (offset, phase): (i64, u128)) -> CellList {
    let first = place(GLIDER, 0, (row - distance, col - distance), (1, 1));
    [first, place(GLIDER, phase, (row - distance + offset, col + distance), (1, -1))].concat()
}

#[test]
fn a_third_part_enters_the_envelope_of_a_remembered_meeting() {
    let bench = life(Grid::INFINITE);
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let kind = (rng.i64(-5..=5), rng.u128(0..4));
        // The first meeting teaches the outcome. The third part is there already, or is sent by another meeting.
        let mut cells = [collision((-3000, 0), 30, kind), collision((0, 0), 200, kind)].concat();
        let (heading, distance, aim) = (random_heading(rng), rng.i64(190..260), rng.i64(-30..30));
        cells.extend(match seed % 3 {
            0 => place(BLINKER, 0, (rng.i64(8..40), aim), (1, 1)),
            1 => place(GLIDER, 0, (distance, aim - heading.1 * distance), (-1, heading.1)),
            _ => collision((rng.i64(30..90), 2 * aim), rng.i64(150..200), (rng.i64(-5..=5), rng.u128(0..4))),
        });
        check(&bench, &cells, rng.u128(820..2000), &format!("seed {seed}"));
    }
}

#[test]
fn meetings_in_one_generation_and_at_corners() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (kind, side) = ((rng.i64(-5..=5), rng.u128(0..4)), rng.i64(700..720));
        let bench = life(Grid::walled(side as u64, side as u64).unwrap());
        let mut cells = collision((300, 300), 100, kind);
        cells.extend(collision((300 + rng.i64(0..60), 312 + rng.i64(0..60)), 100, kind));
        cells.extend(collision((side - rng.i64(0..12), 500), 100, kind));
        // These two reach the corner together, or nearly.
        cells.extend(place(GLIDER, 0, (100, 100 + rng.i64(-3..=3)), (-1, -1)));
        cells.extend(place(LIGHTWEIGHT_SHIP, 0, (rng.i64(1..8), 200 + rng.i64(-9..9)), (1, -1)));
        check(&bench, &cells, rng.u128(400..1500), &format!("seed {seed}"));
    }
}

#[test]
fn a_crowd_of_ships_and_oscillators_agrees_on_every_grid() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(3000..5000), rng.u64(3000..5000));
        let bench = life(if seed % 3 == 0 { Grid::INFINITE } else { finite_grid(rng, size) });
        let part = |_| {
            let shape =
                rng.choice([GLIDER, GLIDER, GLIDER, LIGHTWEIGHT_SHIP, BLINKER, PENTADECATHLON]).unwrap();
            let corner = (rng.i64(20..size.0 as i64 - 20), rng.i64(20..size.1 as i64 - 20));
            place(shape, rng.u128(0..15), corner, random_heading(rng))
        };
        let cells: CellList = (0..150).flat_map(part).collect();
        check(&bench, &cells, rng.u128(5000..20_000), &format!("seed {seed}"));
    }
}

#[test]
fn a_meeting_on_an_oblong_torus_is_solved_and_not_flown_to() {
    for (rows, offset) in [2000, 101].into_iter().flat_map(|rows| (0..12).map(move |offset| (rows, offset))) {
        let (bench, laps) = (life(Grid::torus(rows, 1_000_000_007).unwrap()), 400_000);
        // Whole laps of the rows bring the glider to just before the block.
        let col = rows as i64 * laps;
        let (block, glider) =
            (place("OO/OO", 0, (40, col + 34 + offset), (1, 1)), |col| place(GLIDER, 0, (5, col), (1, 1)));
        let (end, work) =
            run(&bench, &[&block[..], &glider(5)].concat(), &[4 * col as u128 + 150], USUAL_PATIENCE);
        assert_eq!(
            end,
            bench.expected(&[block, glider(col + 5)].concat(), 150),
            "{rows} rows, offset {offset}"
        );
        assert!(work < 5_000_000, "{work}");
    }
}

#[test]
fn ships_that_pass_on_every_lap_are_not_followed_lap_by_lap() {
    let mut skips = 0;
    for offset in 0..24 {
        // They keep level, and so pass twice in every lap of the rows until one reaches the block.
        let (bench, laps) = (life(Grid::torus(256, 1 << 40).unwrap()), 1 << 30);
        let cells = |col| {
            [place(GLIDER, 0, (20, col), (1, 1)), place(GLIDER, 1, (120, col + offset - 12), (-1, 1))]
                .concat()
        };
        let (block, far) = (place("OO/OO", 0, (40, 256 * laps + 125), (1, 1)), 256 * laps + 100);
        if bench.expected(&cells(100), 1024) == bench.expected(&cells(356), 0) {
            let (end, work) = run(
                &bench,
                &[&block[..], &cells(100)].concat(),
                &[1024 * laps as u128 + 200],
                USUAL_PATIENCE,
            );
            assert_eq!(end, bench.expected(&[block, cells(far)].concat(), 200), "offset {offset}");
            assert!(work < 100_000_000, "{work}");
            skips += 1;
        }
    }
    assert!(skips > 8, "{skips}");
}

#[test]
fn a_ship_that_leans_on_a_wall_flies_along_it_by_formula() {
    let ship = |col| place("..O../O...O/.....O/O....O/.OOOOO", 0, (5, col), (-1, 1));
    let bench = life(Grid::walled(1 << 40, 1 << 40).unwrap());
    let (end, work) = run(&bench, &ship(10), &[(1 << 40) + 3], USUAL_PATIENCE);
    assert_eq!(end, bench.expected(&ship(10 + (1 << 39) - 20), 43));
    assert!(work < 5_000_000, "{work}");
}

#[test]
fn a_growing_region_has_its_own_race_among_resting_parts() {
    let switch_engine = "......O/....O.OO/....O.O/....O/..O/O.O";
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let bench = life(if seed % 2 == 0 { Grid::INFINITE } else { Grid::torus(1 << 22, 1 << 23).unwrap() });
        let mut cells = place(switch_engine, 0, (100, 100), random_heading(rng));
        cells.extend(soup(rng, (400_000, 400_000), (300, 300)));
        for _ in 0..100 {
            cells.extend(place(GLIDER, 0, (rng.i64(9..1 << 21), rng.i64(9..1 << 21)), random_heading(rng)));
        }
        let knowledge = Knowledge::default();
        let mut parts = Parts::new(&pattern_of(&cells), Setting::new(bench.context(), &knowledge)).unwrap();
        let (mut hashlife, mut races) = (HashLife::new(&pattern_of(&cells), bench.context()).unwrap(), 0);
        for steps in [1000, 300_001, 700_000] {
            assert_eq!(after(&mut parts, steps), after(&mut hashlife, steps), "seed {seed}");
            races += parts.store.things.iter().filter(|(_, body)| matches!(body, Body::Large(_))).count();
        }
        assert!(races > 0, "seed {seed}: {races}");
    }
}

#[test]
fn a_large_region_that_has_settled_comes_to_rest() {
    let (rng, bench) = (&mut Rng::with_seed(1), life(Grid::walled(1 << 17, 1 << 17).unwrap()));
    let mut cells = soup(rng, (60_000, 60_000), (400, 400));
    cells.extend((0..100).flat_map(|index| place("OO/OO", 0, (9, 1000 * index), (1, 1))));
    let (end, work) = run(&bench, &cells, &[1 << 80], USUAL_PATIENCE);
    assert_eq!(end, after(&mut HashLife::new(&pattern_of(&cells), bench.context()).unwrap(), 1 << 80));
    assert!(work < 5_000_000_000, "{work}");
}
