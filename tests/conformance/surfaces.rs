//! Rules of every family, B0, and the grids that are unfolded.

use fastrand::Rng;
use lifewarp::{Engine, Grid, Rule, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::draws::{self, FAMILIES, SURFACES};
use crate::support::{FAST_ENGINES, Job, finite_grids, soup};

const SIDES: [u64; 18] = [1, 2, 3, 4, 7, 8, 9, 16, 23, 24, 25, 32, 33, 62, 63, 64, 65, 130];

fn size(rng: &mut Rng) -> (u64, u64) {
    (rng.choice(SIDES).unwrap(), rng.choice(SIDES).unwrap())
}

/// A soup all over the grid, or over 40 cells of an infinite side.
fn filled(rng: &mut Rng, rule_with_grid: &str, steps: u128) -> Job {
    let (rule, grid) = Rule::parse_with_grid(rule_with_grid).unwrap();
    let grid = grid.unwrap_or(Grid::INFINITE);
    let [(top, rows), (left, cols)] =
        [grid.rows(), grid.cols()].map(|side| side.map_or((-17, 40), |side| (0, side)));
    Job::new(grid, soup(rng, (top, left), (rows, cols), 40), steps).under(rule)
}

#[test]
fn other_rules_of_every_family() {
    for seed in 0..crate::RANDOM_RULES.max(FAMILIES) {
        let rng = &mut Rng::with_seed(seed);
        let (rule, (rows, cols)) = (draws::rule(rng, seed), size(rng));
        let plane = crate::VAST_GRIDS.then(String::new);
        for suffix in [format!(":P{cols},{rows}"), format!(":T{cols},{rows}")].into_iter().chain(plane) {
            let steps = rng.u128(1..36);
            filled(rng, &(rule.clone() + &suffix), steps).seeded(seed).check();
        }
    }
}

#[test]
fn other_rules_with_b0() {
    for seed in 0..crate::RANDOM_RULES {
        let rng = &mut Rng::with_seed(seed);
        let (rule, size) = (draws::rule_with_b0(rng, seed), size(rng));
        let surface = draws::surface(rng, seed % 8, size);
        for suffix in [format!(":P{},{}", size.1, size.0), format!(":T{},{}", size.1, size.0), surface] {
            let steps = rng.u128(1..60);
            let job = filled(rng, &(rule.clone() + &suffix), steps).seeded(seed);
            job.check();
            Job { start: Universe::new(job.start.grid(), []).unwrap().with_rule(job.start.rule()), ..job }
                .check();
        }
    }
}

#[test]
fn other_rules_on_every_surface() {
    for seed in 0..(3 * crate::RANDOM_RULES).next_multiple_of(SURFACES) {
        let rng = &mut Rng::with_seed(seed);
        let family = rng.u64(..FAMILIES);
        let rule = if seed / SURFACES % 3 == 1 { draws::rule(rng, family) } else { "B3/S23".into() };
        let (size, steps) = (size(rng), rng.u128(1..if rule == "B3/S23" { 300 } else { 30 }));
        let suffix = draws::surface(rng, seed, size);
        let job = filled(rng, &(rule + &suffix), steps).seeded(seed);
        job.check();
        if job.start.grid().size().is_some() {
            assert!(job.cells_by(Engine::Count) == job.cells_by(Engine::Naive), "seed {seed}");
        }
    }
}

#[test]
fn other_rules_on_grids_large_enough_for_threads_and_margins() {
    let large = [
        "B2-a/S12:T700,600",
        "B2/S34H:K1600*,1100",
        "B3/S23:S1030",
        "B36/S23:T1100+77,1024",
        "B017/S1:C1024,1040",
    ];
    for (seed, rule) in (0..).zip(large) {
        let steps = if rule.starts_with("B3") { 70 } else { 9 };
        filled(&mut Rng::with_seed(seed), rule, steps).seeded(seed).check();
    }
}

#[test]
fn life_at_every_seam_and_corner_of_vast_surfaces() {
    let sides: &[u64] =
        if crate::VAST_GRIDS { &[300, 1 << 32, 1_000_000_007, i64::MAX as u64] } else { &[300] };
    for (seed, &side) in (0..).zip(sides.iter().flat_map(|side| [side; SURFACES as usize])) {
        let rng = &mut Rng::with_seed(seed);
        let rule = if seed % 5 == 0 { "B2/S34H" } else { "B3/S23" };
        let (rule, grid) =
            Rule::parse_with_grid(&(rule.to_owned() + &draws::surface(rng, seed, (side, side - 6)))).unwrap();
        let grid = grid.unwrap();
        let places =
            |side: Option<u64>| side.map_or([-500, 0, 99], |side| [0, side as i64 / 2 - 6, side as i64 - 12]);
        let corners =
            places(grid.rows()).into_iter().flat_map(|top| places(grid.cols()).map(|left| (top, left)));
        let cells = corners.flat_map(|corner| soup(rng, corner, (12, 12), 45)).collect();
        let job = Job::new(grid, cells, rng.u128(20..90)).under(rule).seeded(seed);
        let sparse: Vec<_> =
            FAST_ENGINES.into_iter().filter(|&engine| side < 1000 || engine != Engine::Dense).collect();
        job.expect(&sparse, &job.cells_by(Engine::Count));
    }
}

#[test]
fn a_map_of_life_is_life() {
    let map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for grid in finite_grids(40, 50) {
        let job = Job::new(grid, soup(&mut Rng::with_seed(0), (0, 0), (40, 50), 40), 30);
        job.clone().under(map.parse().unwrap()).expect(&FAST_ENGINES, &job.cells_by(Engine::Naive));
    }
}
