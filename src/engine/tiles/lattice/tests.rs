//! Every way in which tiles meet a wall or a seam, and sleep and wake there, on each back end.

use fastrand::Rng;

use super::*;
use crate::Rule;
use crate::engine::testing::{Bench, CellList, finite_grid, pattern_of, soup};
use crate::engine::tiles::Field;
use crate::simd::Platform;

fn cells_after(lattice: &mut Lattice<'_>, steps: u128) -> CellList {
    let mut left = steps;
    while left > 0 {
        left -= lattice.advance(left, Budget::UNLIMITED);
    }
    Pattern::Bitmap(lattice.to_bitmap().unwrap()).cells().collect()
}

#[test]
fn every_remainder_of_a_side_agrees_with_naive() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let sides = [25 + seed % 50, rng.u64(25..100)];
        let size = if rng.bool() { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
        let (size, grid) = match seed / 50 {
            0 => ((size.0 - 24, size.1 - 24), Grid::walled(size.0 - 24, size.1 - 24).unwrap()),
            _ => (size, Grid::torus(size.0, size.1).unwrap()),
        };
        let (bench, mut cells) = (Bench::random(rng, grid), soup(rng, (0, 0), size));
        let mut lattice = Lattice::new(&pattern_of(&cells), bench.context()).unwrap();
        for steps in [0, rng.u128(1..20), rng.u128(100..400), rng.u128(1..40)] {
            cells = bench.expected(&cells, steps);
            assert_eq!(cells_after(&mut lattice, steps), cells, "seed {seed}: {grid:?}");
        }
    }
}

/// A glider takes 4 steps a cell, and so is back on a square torus after four times its side.
#[test]
fn gliders_wake_the_tiles_across_every_seam() {
    for (side, platform) in (25..=100).zip(Platform::all().into_iter().cycle()) {
        let bench = Bench::new(Grid::torus(side as u64, side as u64).unwrap(), Rule::LIFE, platform, 1);
        for (down, right, offset) in
            [(1, 1, 0), (1, -1, 5), (-1, 1, 11), (-1, -1, 17), (1, 1, 9), (-1, -1, 2)]
        {
            let glider = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
            let mut cells = glider.map(|(row, col)| (3 + down * row, 3 + offset + right * col));
            cells.sort_unstable();
            let mut lattice = Lattice::new(&pattern_of(&cells), bench.context()).unwrap();
            assert_eq!(cells_after(&mut lattice, 8 * side), cells, "{side}: {down}, {right}");
        }
    }
}

#[test]
fn bands_and_wedges_agree_with_the_dense_engine_until_soups_have_settled() {
    use crate::engine::Stepper;
    use crate::engine::dense::Dense;
    for (seed, platform) in (0..16).zip(Platform::all().into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        // The last back end is slow.
        let (stages, is_tall) = (
            if seed as usize % Platform::all().len() + 1 == Platform::all().len() { 1 } else { 4 },
            seed % 3 == 0,
        );
        let size = if is_tall {
            (rng.u64(3000..9000), rng.u64(25..90))
        } else {
            (rng.u64(290..1200), rng.u64(300..1000))
        };
        let grid = finite_grid(rng, size);
        let bench = Bench::new(grid, Rule::LIFE, platform, rng.usize(1..=5));
        let reference = Bench::new(grid, Rule::LIFE, Platform::best(), 1);
        let start = pattern_of(&soup(rng, (0, 0), size));
        let mut lattice = Lattice::new(&start, bench.context()).unwrap();
        let mut dense = Dense::new(&start, reference.context()).unwrap();
        for stage in 0..stages {
            let steps = rng.u128(70..90) << (2 * stage) | u128::from(rng.bool());
            dense.advance(steps, Budget::UNLIMITED).unwrap();
            let expected = dense.pattern().unwrap();
            assert!(
                expected.cells().eq(cells_after(&mut lattice, steps)),
                "seed {seed}: {grid:?}, stage {stage}"
            );
        }
        assert!(stages == 1 || lattice.awake() < lattice.len() / 4, "seed {seed}");
    }
}

#[test]
fn a_pulsar_keeps_only_its_own_tiles_awake_and_ash_none() {
    let arm = [2, 3, 4].into_iter().flat_map(|along| [(1, along), (6, along), (along, 1), (along, 6)]);
    let mirrored = |(row, col): (i64, i64)| [(row, col), (row, -col), (-row, col), (-row, -col)];
    let pulsar = arm.flat_map(mirrored).map(|(row, col)| (row + 130, col + 130));
    let blinkers = (0..400)
        .filter(|i| i % 20 != 8)
        .flat_map(|i| [0, 1, 2].map(|k| (i / 20 * 16 + 5, i % 20 * 16 + k + 2)));
    let ash: CellList = blinkers.collect();
    let bench = Bench::new(Grid::walled(320, 320).unwrap(), Rule::LIFE, Platform::best(), 1);
    for (cells, most) in [([ash.clone(), pulsar.collect()].concat(), 4), (ash, 0)] {
        let (start, context) = (pattern_of(&cells), bench.context());
        let (mut lattice, mut field) = (Lattice::new(&start, context).unwrap(), Field::new(context).unwrap());
        field.add(&start.to_blocks(context.memory, context.workers).unwrap()).unwrap();
        field.advance(240, Budget::UNLIMITED).unwrap();
        assert_eq!(cells_after(&mut lattice, 240), start.cells().collect::<CellList>());
        assert!(lattice.awake().max(field.awake()) <= most && (lattice.awake() > 0) == (most > 0));
    }
}
