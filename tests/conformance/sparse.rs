//! Many small soups near each other, which `tiles` steps in stripes.

use lifewarp::{Engine, Grid, Options, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[test]
fn thousands_of_soups_agree_with_the_dense_engine() {
    let (rng, (rows, cols)) = (&mut fastrand::Rng::with_seed(1), (6000, 700));
    let mut cells = Vec::new();
    for _ in 0..2500 {
        let (top, left) = (rng.i64(0..rows - 16), rng.i64(0..cols - 16));
        cells.extend((0..96).map(|_| (top + rng.i64(0..16), left + rng.i64(0..16))));
    }
    let start = Universe::new(Grid::walled(rows as u64, cols as u64).unwrap(), cells).unwrap();
    let end = |engine: Engine, threads: usize| {
        let mut universe = start.clone();
        for steps in [603, 9000] {
            universe.advance_with(steps, &Options::new().engine(engine).threads(threads)).unwrap();
        }
        universe
    };
    let expected = end(Engine::Dense, 2);
    for (engine, threads) in [(Engine::Tiles, 1), (Engine::Tiles, 3), (Engine::Auto, 2)] {
        assert!(end(engine, threads) == expected, "{engine} on {threads} threads");
    }
}
