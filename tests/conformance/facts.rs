//! Published facts about well-known patterns.

use lifewarp::{Engine, Grid, Options};

use crate::shapes::*;
use crate::support::{FAST_ENGINES, Job, sorted};

fn assert_population(shape: &str, side: u64, generation: u128, population: usize) {
    let middle = side as i64 / 2;
    let job = Job::new(Grid::walled(side, side).unwrap(), at(shape, middle, middle), generation);
    let cells = job.cells_by(Engine::Count);
    assert_eq!(cells.len(), population);
    job.expect(&FAST_ENGINES, &cells);
    Job { start: job.start.with_grid(Grid::INFINITE).unwrap(), ..job }.expect(&FAST_ENGINES, &cells);
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    assert_population(R_PENTOMINO, 600, 1103, 116);
}

#[test]
fn the_acorn_has_633_cells_at_generation_5206() {
    assert_population(ACORN, 100_000, 5206, 633);
}

#[test]
fn diehard_vanishes_at_generation_130() {
    assert_population(DIEHARD, 100, 129, 2);
    assert_population(DIEHARD, 100, 130, 0);
}

#[test]
fn a_gun_adds_a_glider_every_30_generations() {
    assert_population(GOSPER_GUN, 1000, 30 * 40, 36 + 5 * 40);
}

#[test]
fn a_glider_laps_a_torus_in_four_generations_a_cell() {
    for (rows, cols, lap) in [(8, 8, 8), (16, 64, 64), (15, 21, 105)] {
        Job::new(Grid::torus(rows, cols).unwrap(), at(GLIDER, 1, 1), 4 * lap)
            .expect(&FAST_ENGINES, &at(GLIDER, 1, 1));
    }
}

#[test]
fn a_blinker_along_a_wall_dies_in_two_steps() {
    let far = i64::MAX - 1;
    let grid = Grid::walled(i64::MAX as u64, i64::MAX as u64).unwrap();
    Job::new(grid, at(BLINKER, far, 7), 1).expect(&FAST_ENGINES, &[(far - 1, 8), (far, 8)]);
    Job::new(grid, at(BLINKER, far, 7), 2).expect(&FAST_ENGINES, &[]);
}

#[test]
fn a_blinker_that_touches_the_far_corner_blinks_for_ever() {
    let far = i64::MAX - 1;
    let grid = Grid::walled(i64::MAX as u64, i64::MAX as u64).unwrap();
    let upright = [(far - 2, far - 1), (far - 1, far - 1), (far, far - 1)];
    Job::new(grid, at(BLINKER, far - 1, far - 2), u128::MAX).expect(&FAST_ENGINES, &upright);
}

#[test]
fn a_glider_flies_in_constant_memory() {
    let job = Job::new(Grid::walled(1 << 40, 1 << 40).unwrap(), at(GLIDER, 0, 0), 400_000);
    let end = job.run(&Options::new().engine(Engine::Tiles).memory(128 << 10));
    assert_eq!(end.cells().collect::<Vec<_>>(), sorted(at(GLIDER, 100_000, 100_000)));
}
