//! What is written reads back the same, from each of a pattern's inner forms.

use fastrand::Rng;
use lifewarp::{Format, Grid, Reader, Rule, Topology, Universe};

use crate::{cells, glider_at, read, read_with, written};

const SEEDS: std::ops::Range<u64> = 0..300;

fn random_rule(rng: &mut Rng) -> Rule {
    let mut counts = |first| (first..=8).filter(|_| rng.bool()).collect::<Vec<u8>>();
    Rule::new(counts(1), counts(0)).unwrap()
}

/// Clusters of cells, some against the edges, on any kind of grid. Sides are at most `longest`.
fn random_universe(rng: &mut Rng, longest: u64) -> Universe {
    let (rows, cols) = (rng.u64(1..=longest), rng.u64(1..=longest));
    let grid =
        [Grid::walled(rows, cols).unwrap(), Grid::torus(rows, cols).unwrap(), Grid::INFINITE][rng.usize(..3)];
    if rng.u8(..4) == 0 {
        return Universe::soup(grid, (rows.min(70), cols.min(200)), rng.f64(), rng.u64(..)).unwrap();
    }
    let mut list = Vec::new();
    for _ in 0..rng.usize(..4) {
        let [top, left] = [rows, cols].map(|side| {
            let first = if grid == Grid::INFINITE { -(side as i64) } else { 0 };
            [first, side as i64 - 20, rng.i64(first..side as i64)][rng.usize(..3)]
        });
        list.extend((0..rng.usize(..600)).map(|_| (top + rng.i64(0..20), left + rng.i64(0..20))));
    }
    let universe =
        Universe::new(grid, list.into_iter().filter(|&(row, col)| grid.contains(row, col))).unwrap();
    if rng.bool() { read(written(&universe, Format::Macrocell)) } else { universe }
}

#[track_caller]
fn assert_same(copy: &Universe, original: &Universe, seed: u64) {
    let facts =
        |u: &Universe| (u.grid(), u.rule(), u.generation(), u.population(), u.bounding_box(), cells(u));
    assert_eq!(facts(copy), facts(original), "seed {seed}");
}

#[test]
fn rle_and_macrocell_keep_everything() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let universe =
            random_universe(rng, [1, 9, 130, 2_000_000_000][seed as usize % 4]).with_rule(random_rule(rng));
        for format in [Format::Rle, Format::Macrocell] {
            assert_same(&read(written(&universe, format)), &universe, seed);
        }
    }
}

#[test]
fn cells_at_the_ends_of_the_plane_are_kept() {
    let ends = [i64::MIN, -1, 0, i64::MAX];
    let universe =
        Universe::new(Grid::INFINITE, ends.iter().flat_map(|&row| ends.map(|col| (row, col)))).unwrap();
    for format in [Format::Rle, Format::Macrocell, Format::Life106] {
        assert_same(&read(written(&universe, format)), &universe, 0);
    }
}

#[test]
fn the_other_formats_keep_the_cells() {
    for seed in SEEDS {
        let universe = random_universe(&mut Rng::with_seed(seed), [1, 9, 64, 300][seed as usize % 4]);
        let grid = universe.grid();
        let reader = grid.size().map_or(Reader::new(), |(rows, cols)| Reader::new().size(rows, cols));
        let mut formats = vec![Format::Pairs, Format::Life106];
        formats.extend((grid != Grid::INFINITE).then_some(Format::Pbm));
        formats.extend((grid.topology() == Topology::Walled).then_some(Format::Job));
        for format in formats {
            let reader = reader.clone().topology(grid.topology()).format(format);
            assert_same(&read_with(&reader, written(&universe, format)).universe, &universe, seed);
        }
        let (top, left) = universe.bounding_box().map_or((0, 0), |corner| (corner.min_row, corner.min_col));
        let shape = universe.cells().map(|(row, col)| (row - top, col - left));
        assert!(read(written(&universe, Format::Plaintext)).cells().eq(shape), "seed {seed}");
    }
}

#[test]
fn a_large_bitmap_passes_through_pbm() {
    for cols in [1024, 1000] {
        let soup = Universe::soup(Grid::walled(700, cols).unwrap(), (700, cols), 0.5, 1).unwrap();
        let bytes = written(&soup, Format::Pbm);
        let copy = read(&bytes);
        assert!(copy.cells().eq(soup.cells()) && written(&copy, Format::Pbm) == bytes);
    }
}

#[test]
fn a_run_split_through_a_file_equals_the_unbroken_run() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut whole = random_universe(rng, 60);
        let (mut first_part, before, after) = (whole.clone(), rng.u128(1..30), rng.u128(1..30));
        whole.advance(before + after).unwrap();
        first_part.advance(before).unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let mut resumed = read(written(&first_part, format));
            resumed.advance(after).unwrap();
            assert_same(&resumed, &whole, seed);
        }
    }
}

/// Files that earlier releases wrote must stay readable, and the same universe must give the same bytes.
#[test]
fn each_format_matches_its_fixture() {
    let mut universe = Universe::new(
        Grid::walled(9, 12).unwrap(),
        glider_at(0, 0).into_iter().chain([(7, 10), (7, 11), (8, 10), (8, 11)]),
    )
    .unwrap();
    universe.advance(4).unwrap();
    for (format, bytes) in [
        (Format::Job, &include_bytes!("../written/glider-and-block.job")[..]),
        (Format::Pairs, include_bytes!("../written/glider-and-block.pairs")),
        (Format::Rle, include_bytes!("../written/glider-and-block.rle")),
        (Format::Macrocell, include_bytes!("../written/glider-and-block.mc")),
        (Format::Plaintext, include_bytes!("../written/glider-and-block.cells")),
        (Format::Life106, include_bytes!("../written/glider-and-block.lif")),
        (Format::Board, include_bytes!("../written/glider-and-block.board")),
        (Format::Csv, include_bytes!("../written/glider-and-block.csv")),
        (Format::Pbm, include_bytes!("../written/glider-and-block.pbm")),
    ] {
        assert_eq!(written(&universe, format), bytes, "{format}");
        let copy = read_with(&Reader::new().format(format).size(9, 12), bytes).universe;
        assert_eq!(written(&copy, Format::Plaintext), written(&universe, Format::Plaintext), "{format}");
    }
}
