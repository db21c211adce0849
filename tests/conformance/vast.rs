//! Jobs that need the infinite plane, or a grid too large for a bit a cell. `tests/gpu.rs` leaves them out.

use fastrand::Rng;
use lifewarp::{Engine, Grid, Options};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::facts::assert_population;
use crate::shapes::{ACORN, BLINKER, GLIDER, at};
use crate::support::{FAST_ENGINES, Job, sorted, soup};

#[test]
fn the_acorn_has_633_cells_at_generation_5206() {
    assert_population(ACORN, 100_000, 5206, 633);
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

#[test]
fn scattered_soups_that_may_meet() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let reach = rng.choice([60, 300, 3000]).unwrap();
        let patch = |_| {
            let corner = (rng.i64(-reach..reach), rng.i64(-reach..reach));
            soup(rng, corner, (8, 8), 45)
        };
        let cells = (0..12).flat_map(patch).collect();
        Job::new(Grid::INFINITE, cells, rng.u128(1..200)).seeded(seed).check();
    }
}
