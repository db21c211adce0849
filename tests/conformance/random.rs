//! Seeded soups, at sizes and step counts either side of each word, tile, leaf and pass.

use fastrand::Rng;
use lifewarp::{Engine, Grid, Rule, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::support::{Cells, Job, finite_grids, random_rule, soup};

const SIDES: [u64; 30] = [
    1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 19, 20, 21, 23, 24, 25, 27, 28, 29, 31, 32, 33, 47, 48, 49, 63, 64, 65,
    128, 129,
];
const STEPS: [u128; 20] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 23, 24, 25, 33, 67];

fn check_soup(seed: u64, rng: &mut Rng, size: (u64, u64), rule: Rule) {
    let percent = rng.choice([5, 35, 50, 90]).unwrap();
    let (cells, steps) = (soup(rng, (0, 0), size, percent), rng.choice(STEPS).unwrap());
    for grid in finite_grids(size.0, size.1) {
        Job::new(grid, cells.clone(), steps).under(rule).seeded(seed).check();
    }
}

#[test]
fn soups_at_every_boundary_size() {
    for (seed, side) in (0..).zip(SIDES.repeat(4)) {
        let rng = &mut Rng::with_seed(seed);
        let other = rng.choice(SIDES).unwrap();
        check_soup(seed, rng, if seed % 60 < 30 { (side, other) } else { (other, side) }, Rule::LIFE);
    }
}

#[test]
fn thin_grids() {
    for (seed, long) in (0..).zip([255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 4097].repeat(2)) {
        let rng = &mut Rng::with_seed(seed);
        let short = if seed < 10 { 1 } else { rng.u64(2..=4) };
        let rule = if rng.bool() { Rule::LIFE } else { random_rule(rng) };
        check_soup(seed, rng, (short, long), rule);
        check_soup(seed, rng, (long, short), rule);
    }
}

#[test]
fn other_rules() {
    let with_own_circuits =
        [Rule::new([3, 6], [2, 3]).unwrap(), Rule::new([3, 6, 7, 8], [3, 4, 6, 7, 8]).unwrap()];
    for seed in 0..20 + crate::RANDOM_RULES {
        let rng = &mut Rng::with_seed(seed);
        let rule = if seed < 20 { with_own_circuits[seed as usize % 2] } else { random_rule(rng) };
        let sides = if seed % 3 == 0 { &[1, 2, 4, 8, 16, 32, 64][..] } else { &SIDES };
        let size = (*rng.choice(sides).unwrap(), *rng.choice(sides).unwrap());
        check_soup(seed, rng, size, rule);
        if crate::VAST_GRIDS {
            let cells = soup(rng, (-9, -20), (20, 30), 30);
            Job::new(Grid::INFINITE, cells, rng.u128(1..20)).under(rule).seeded(seed).check();
        }
    }
}

#[test]
fn life_along_every_wall_and_corner() {
    let sides = [100, 256, 1000, (1 << 32) - 1, 1 << 32, 1_000_000_007, 1 << 62, i64::MAX as u64];
    let sides = if crate::VAST_GRIDS { &sides[..] } else { &sides[..3] };
    for (seed, rows) in (0..).zip(sides.repeat(2)) {
        let rng = &mut Rng::with_seed(seed);
        let cols = if rows.is_power_of_two() { rows / 2 } else { *rng.choice(sides).unwrap() };
        let places = |side: u64| [0, side as i64 / 2, side as i64 - 12];
        let corners = places(rows).into_iter().flat_map(|top| places(cols).map(|left| (top, left)));
        let cells: Cells = corners.flat_map(|corner| soup(rng, corner, (12, 12), 45)).collect();
        for grid in finite_grids(rows, cols) {
            Job::new(grid, cells.clone(), rng.u128(20..90) | 1).seeded(seed).check();
        }
    }
}

#[test]
fn grids_large_enough_for_threads() {
    for (seed, (rows, cols)) in (0..).zip([(1024, 1024), (1100, 1537)]) {
        for grid in finite_grids(rows, cols) {
            let start = Universe::soup(grid, (rows, cols), 0.4, seed).unwrap();
            Job { start, steps: 13 + 12 * u128::from(seed), seed }.check();
        }
    }
}

#[test]
fn the_two_references_agree() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(1..20), rng.u64(1..20));
        let (cells, rule) =
            (soup(rng, (0, 0), size, 40), if seed % 2 == 0 { Rule::LIFE } else { random_rule(rng) });
        for grid in finite_grids(size.0, size.1) {
            let job = Job::new(grid, cells.clone(), rng.u128(1..30)).under(rule).seeded(seed);
            job.expect(&[Engine::Count], &job.cells_by(Engine::Naive));
        }
    }
}
