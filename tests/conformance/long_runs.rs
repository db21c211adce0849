//! Runs too long for the references. The tiles engine, which the other tests check against them,
//! takes every step that the others skip.

use fastrand::Rng;
use lifewarp::{Engine, Grid, Options, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::shapes::*;
use crate::support::{Cells, FAST_ENGINES, Job, finite_grids, sorted, soup};

const SKIPPING: [Engine; 2] = [Engine::HashLife, Engine::Auto];

#[test]
fn soups_run_until_they_settle() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let size = if seed % 2 == 0 { (64, 128) } else { (rng.u64(50..200), rng.u64(50..200)) };
        for grid in finite_grids(size.0, size.1) {
            let job = Job::new(grid, soup(rng, (0, 0), size, 35), rng.u128(9000..12_000)).seeded(seed);
            job.expect(&FAST_ENGINES, &job.cells_by(Engine::Dense));
        }
    }
}

/// These are large enough for bands of tiles on several threads, and for `auto` to leave `dense` on the way.
#[test]
fn large_soups_fall_asleep_tile_by_tile() {
    for (seed, size) in (0..).zip([(431, 457), (480, 384), (25, 7001), (6001, 47)]) {
        for grid in finite_grids(size.0, size.1) {
            let start = Universe::soup(grid, size, 0.4, seed).unwrap();
            let job = Job { start, steps: 5000 + u128::from(seed), seed };
            job.expect(&[Engine::Tiles, Engine::Auto], &job.cells_by(Engine::Dense));
        }
    }
}

#[test]
fn gliders_from_soups_reach_walls_and_each_other() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let size = if seed % 2 == 0 { (4096, 8192) } else { (rng.u64(3000..20_000), rng.u64(3000..20_000)) };
        let patch = |_| {
            let corner = (rng.i64(0..size.0 as i64 - 16), rng.i64(0..size.1 as i64 - 16));
            soup(rng, corner, (16, 16), 40)
        };
        let cells: Cells = (0..10).flat_map(patch).collect();
        for grid in finite_grids(size.0, size.1) {
            let job = Job::new(grid, cells.clone(), rng.u128(30_000..60_000)).seeded(seed);
            job.expect(&SKIPPING, &job.cells_by(Engine::Tiles));
        }
    }
}

#[test]
fn a_gun_fires_into_walls_and_corners() {
    for (seed, cols) in (0..).zip((300..330).step_by(3)) {
        let job = Job::new(Grid::walled(301, cols).unwrap(), at(GOSPER_GUN, 3, 3), 20_011).seeded(seed);
        job.expect(&SKIPPING, &job.cells_by(Engine::Tiles));
    }
}

#[test]
fn a_repeating_state_is_taken_to_any_generation() {
    let cells = [at(PENTADECATHLON, 20, 20), at(BLINKER, 50, 3)].concat();
    let [walled, torus] = finite_grids(64, 64);
    for grid in
        [walled, torus, Grid::torus(61, 70).unwrap(), Grid::walled(1 << 62, 99).unwrap(), Grid::INFINITE]
    {
        for steps in [10u128.pow(18) + 7, u128::MAX - 1] {
            let expected = Job::new(grid, cells.clone(), steps % 30).cells_by(Engine::Count);
            Job::new(grid, cells.clone(), steps).expect(&SKIPPING, &expected);
        }
    }
}

#[test]
fn ships_cross_the_widest_grids() {
    let laps = 1 << 61;
    let start = [at(GLIDER, 0, 0), at(LIGHTWEIGHT_SHIP, -100, -laps)].concat();
    let end = sorted([at(GLIDER, laps, laps), at(LIGHTWEIGHT_SHIP, -100, laps)].concat());
    Job::new(Grid::INFINITE, start, 4 * laps as u128).expect(&SKIPPING, &end);
}

#[test]
fn a_far_wall_does_to_a_glider_what_a_near_one_does() {
    for offset in -4..=4 {
        let near = Job::new(Grid::walled(40, (40 + offset) as u64).unwrap(), at(GLIDER, 0, 0), 400);
        let far = 999_999_999_999_960;
        let expected: Cells =
            near.cells_by(Engine::Naive).iter().map(|cell| (cell.0 + far, cell.1 + far)).collect();
        let grid = Grid::walled((40 + far) as u64, (40 + offset + far) as u64).unwrap();
        Job::new(grid, at(GLIDER, 0, 0), 10u128.pow(18)).expect(&SKIPPING, &expected);
    }
}

#[test]
fn a_torus_repeats_though_its_ships_graze_things() {
    for (side, distance) in [(2000, 9), (2000, 100), (1_000_000_007, 9), (1_000_000_007, 100)] {
        let cells = [at(GLIDER, 10, 10), at(BLINKER, 500, 500 + distance)].concat();
        let (grid, lap) = (Grid::torus(side, side).unwrap(), 4 * u128::from(side));
        let expected = Job::new(grid, cells.clone(), 7).cells_by(Engine::Count);
        Job::new(grid, cells, 10u128.pow(30) / lap * lap + 7).expect(&[Engine::Auto], &expected);
    }
}

#[test]
fn far_apart_guns_stay_a_tree() {
    let cells = [at(GOSPER_GUN, 0, 0), at(GOSPER_GUN, 0, 1 << 42)].concat();
    let end = Job::new(Grid::INFINITE, cells, 30 << 30).run(&Options::new());
    assert_eq!(end.population(), 2 * (36 + (5 << 30)));
}

#[test]
fn a_soup_that_fits_dense_alone_is_finished_whatever_else_is_tried() {
    let grid = Grid::walled(2048, 2048).unwrap();
    let job = Job { start: Universe::soup(grid, (2048, 2048), 0.5, 0).unwrap(), steps: 6000, seed: 0 };
    let end = job.run(&Options::new().memory(1500 << 10));
    assert!(end.cells().eq(job.cells_by(Engine::Dense)));
}
