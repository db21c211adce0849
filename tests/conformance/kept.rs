//! A universe that keeps its engines between calls gives the cells of one that does not.

use fastrand::Rng;
use lifewarp::{Engine, Grid, Options, Rule, Run, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::shapes::{GLIDER, GOSPER_GUN, at};
use crate::support::{Cells, FAST_ENGINES, holders, soup};

/// Steps a copy that has nothing kept.
fn afresh(universe: &Universe, steps: u128) -> Cells {
    let mut copy = Universe::new(universe.grid(), universe.cells()).unwrap().with_rule(universe.rule());
    copy.advance_with(steps, &Options::new().engine(Engine::Tiles)).unwrap();
    copy.cells().collect()
}

/// The memory that a run has before its first step.
fn kept_bytes(universe: &Universe, options: &Options) -> u64 {
    Run::new(universe.clone(), options).unwrap().progress().memory
}

fn advanced_gun(options: &Options) -> Universe {
    let mut gun = Universe::new(Grid::INFINITE, at(GOSPER_GUN, 0, 0)).unwrap();
    gun.advance_with(30 << 20, options).unwrap();
    gun
}

#[test]
fn edits_clones_and_changes_between_calls_are_all_seen() {
    for seed in 0..25 {
        let rng = &mut Rng::with_seed(seed);
        let grids = [
            Grid::walled(200, 300),
            Grid::torus(256, 128),
            Grid::torus(2000, 2100),
            Grid::walled(1 << 40, 1 << 40),
        ];
        let grid = grids.into_iter().nth(seed as usize % 5).map_or(Grid::INFINITE, Result::unwrap);
        let mut cells = [at(GOSPER_GUN, 2, 2), soup(rng, (80, 20), (20, 20), 40)].concat();
        cells.extend(
            soup(rng, (1 << 30, 1 << 31), (16, 16), 40)
                .into_iter()
                .filter(|cell| grid.contains(cell.0, cell.1)),
        );
        for engine in holders(&FAST_ENGINES, &Universe::new(grid, []).unwrap()) {
            let options = Options::new().engine(engine).threads(rng.usize(1..=2));
            let mut universe = Universe::new(grid, cells.clone()).unwrap();
            for _ in 0..8 {
                match rng.u8(..8) {
                    0 | 1 => {
                        universe.set_cells(at(GLIDER, rng.i64(0..100), rng.i64(0..100)), rng.bool()).unwrap()
                    }
                    2 => universe.clone().advance_with(rng.u128(0..50), &options).unwrap(),
                    3 => {
                        universe =
                            universe.with_rule(rng.choice([Rule::LIFE, "B3/S238".parse().unwrap()]).unwrap())
                    }
                    _ => {}
                }
                let steps = rng.choice([0, 1, 13, 700, 3000]).unwrap();
                let (expected, generation) = (afresh(&universe, steps), universe.generation() + steps);
                universe.advance_with(steps, &options).unwrap();
                assert!(
                    universe.cells().eq(expected) && universe.generation() == generation,
                    "seed {seed}, {engine}"
                );
            }
        }
    }
}

/// Other tests advance universes too, and may push any one off the list of those that keep engines.
fn is_ever(holds: impl Fn() -> bool) -> bool {
    (0..100).any(|_| holds())
}

#[test]
fn engines_are_kept_for_the_same_options_and_within_the_limit() {
    let options = Options::new().memory(64 << 20);
    assert!(is_ever(|| (1..=64 << 20).contains(&kept_bytes(&advanced_gun(&options), &options))));
    assert_eq!(kept_bytes(&advanced_gun(&options), &options.clone().memory(1 << 20)), 0);
    assert!(is_ever(|| {
        let mut gun = advanced_gun(&options);
        gun.set_cells([(-50, -50)], true).unwrap();
        kept_bytes(&gun, &options) > 100 << 10
    }));
    let run = Run::new(advanced_gun(&options), &options).unwrap();
    assert_eq!(kept_bytes(&run.into_universe().unwrap(), &options), 0);
}

#[test]
fn few_of_many_universes_keep_their_engines() {
    let options = Options::new();
    let guns: Vec<_> = (0..40).map(|_| advanced_gun(&options)).collect();
    assert!(guns.iter().filter(|gun| kept_bytes(gun, &options) > 0).count() <= 16);
}
