//! Universes made from bitmaps, whose brief jobs take a path of their own, and equality.

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Reader, Rule, Universe};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::support::{Job, finite_grids, random_rule};

#[test]
fn brief_jobs_on_bitmaps_agree_with_naive() {
    let mut rng = Rng::with_seed(1);
    for cols in [1, 2, 3, 31, 61, 62, 63, 64, 65, 126, 127, 128, 129, 600_u64] {
        for rows in [1, 2, 3, 8, 21] {
            for grid in finite_grids(rows, cols) {
                let words: Vec<u64> = (0..rows * cols.div_ceil(64)).map(|_| rng.u64(..)).collect();
                let start = Universe::from_bitmap(grid, (rows, cols), &words).unwrap();
                let named = ["B36/S23", "B3678/S34678"].map(|rule| rule.parse().unwrap());
                for rule in [Rule::LIFE, named[rng.usize(..2)], random_rule(&mut rng)] {
                    let job =
                        Job { start: start.clone(), steps: rng.u128(1..6), seed: rng.u64(..) }.under(rule);
                    job.expect(&[Engine::Auto], &job.cells_by(Engine::Naive));
                }
            }
        }
    }
}

#[test]
fn soups_that_nearly_die_out_at_once_agree_with_dense() {
    let mut rng = Rng::with_seed(2);
    for (rows, cols) in [(2049, 2048), (2300, 1921), (3, 1_400_000), (70_001, 63), (65, 65_000)] {
        let roomy = finite_grids(rows + 1, cols + 1).into_iter().chain(finite_grids(rows + 3, 2 * cols));
        for grid in finite_grids(rows, cols).into_iter().chain(roomy) {
            let density = [0.01, 0.03, 0.04, 0.9, 0.95][rng.usize(..5)];
            let start = Universe::soup(grid, (rows, cols), density, rng.u64(..)).unwrap();
            let job = Job { start, steps: rng.u128(2..5), seed: rng.u64(..) };
            job.expect(&[Engine::Auto], &job.cells_by(Engine::Dense));
        }
    }
    let start = Universe::soup(Grid::INFINITE, (2100, 2100), 0.9, 0).unwrap();
    let job = Job { start, steps: 20, seed: 0 };
    job.expect(&[Engine::Auto], &job.cells_by(Engine::Tiles));
}

#[test]
fn a_bitmap_is_checked_against_its_size_and_grid() {
    let grid = Grid::walled(2, 2).unwrap();
    let short = Universe::from_bitmap(grid, (2, 2), &[0]).unwrap_err();
    assert_eq!(short.to_string(), "a 2x2 bitmap has 2 words, found 1");
    assert_eq!(Universe::from_bitmap(grid, (1, 3), &[0b100]).unwrap_err().kind(), ErrorKind::Input);
    let padded = Universe::from_bitmap(grid, (1, 2), &[u64::MAX]).unwrap();
    assert!(padded.cells().eq([(0, 0), (0, 1)]));
    assert!(padded.copy_to_bitmap((0, 0), (u64::MAX, u64::MAX), &mut []).is_err());
    for size in [(0, u64::MAX), (u64::MAX, 0)] {
        assert_eq!(Universe::from_bitmap(grid, size, &[]).unwrap().population(), 0);
        padded.copy_to_bitmap((i64::MAX, i64::MAX), size, &mut []).unwrap();
    }
}

#[test]
fn equality_sees_grid_rule_and_generation() {
    let block = Universe::new(Grid::INFINITE, [(0, 0), (0, 1), (1, 0), (1, 1)]).unwrap();
    let mut later = block.clone();
    later.advance(1).unwrap();
    assert_eq!(block, Universe::from_bitmap(Grid::INFINITE, (2, 2), &[3, 3]).unwrap());
    assert_ne!(block, later);
    assert_ne!(block, block.clone().with_rule("B36/S23".parse().unwrap()));
    assert_ne!(block, block.clone().with_grid(Grid::walled(2, 2).unwrap()).unwrap());
}

#[test]
fn vast_patterns_are_compared_and_read_without_being_expanded() {
    let blocks_everywhere = |leaf: &str| {
        let branches = (1..=24).zip(4..).map(|(id, level)| format!("{level} {id} {id} {id} {id}\n"));
        let text = format!("[M2]\n{leaf}\n{}", branches.collect::<String>());
        let mut universe = Reader::new().read(text.as_bytes()).unwrap().universe;
        universe.advance_with(1, &Options::new().engine(Engine::HashLife)).unwrap();
        universe
    };
    let field = blocks_everywhere("$.**$.**$");
    assert_eq!(field.population(), 4 << 48);
    assert_eq!(field, blocks_everywhere("$.**$.*$"));
    assert_ne!(field, blocks_everywhere("$..**$..**$"));
    let mut words = [0; 8];
    field.copy_to_bitmap((0, 0), (8, 64), &mut words).unwrap();
    assert_eq!(words.iter().map(|word| word.count_ones()).sum::<u32>(), 32);

    let soup = |side, seed| Universe::soup(Grid::INFINITE, (side, side), 0.5, seed).unwrap();
    assert_eq!(soup(1 << 24, 1), soup(1 << 24, 1));
    assert_ne!(soup(1 << 24, 1), soup(1 << 24, 2));
    assert_ne!(soup(100, 1), soup(1 << 24, 1));
}
