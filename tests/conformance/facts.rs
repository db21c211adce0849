//! Published facts about well-known patterns.

use lifewarp::{Engine, Grid};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::shapes::*;
use crate::support::{FAST_ENGINES, Job};

pub fn assert_population(shape: &str, side: u64, generation: u128, population: usize) {
    let middle = side as i64 / 2;
    let job = Job::new(Grid::walled(side, side).unwrap(), at(shape, middle, middle), generation);
    let cells = job.cells_by(Engine::Count);
    assert_eq!(cells.len(), population);
    job.expect(&FAST_ENGINES, &cells);
    if crate::VAST_GRIDS {
        Job { start: job.start.with_grid(Grid::INFINITE).unwrap(), ..job }.expect(&FAST_ENGINES, &cells);
    }
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    assert_population(R_PENTOMINO, 600, 1103, 116);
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
    let side = if crate::VAST_GRIDS { i64::MAX } else { 100 };
    let (grid, far) = (Grid::walled(side as u64, side as u64).unwrap(), side - 1);
    Job::new(grid, at(BLINKER, far, 7), 1).expect(&FAST_ENGINES, &[(far - 1, 8), (far, 8)]);
    Job::new(grid, at(BLINKER, far, 7), 2).expect(&FAST_ENGINES, &[]);
}
