//! `settle`, `events`, `identify` and `Search`, against published figures and brute force.

mod bounds;
#[path = "../conformance/draws.rs"]
mod draws;
mod events;
mod finite;
mod identity;
mod named;
mod objects;
mod oracle;
mod plane;
mod soups;
mod sparse;
mod surfaces;

use std::collections::BTreeMap;

use lifewarp::{Grid, Options, Reader, Settled, Universe};

type Cells = Vec<(i64, i64)>;

const R_PENTOMINO: &str = "b2o$2o$bo!";
const BLOCK: &str = "2o$2o!";
const BLINKER: &str = "3o!";
/// Flies down and to the right.
const GLIDER: &str = "bo$2bo$3o!";
/// Fires down and to the right.
const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
                   11bo3bo$12b2o!";

/// The cells of an RLE or an apgcode, with its corner here.
fn at(row: i64, col: i64, text: &str) -> Cells {
    let universe = Reader::new().read(text.as_bytes()).unwrap().universe;
    universe.cells().map(|cell| (cell.0 + row, cell.1 + col)).collect()
}

fn on(grid: Grid, pieces: &[Cells]) -> Universe {
    Universe::new(grid, pieces.concat()).unwrap()
}

fn open(text: &str) -> Universe {
    on(Grid::INFINITE, &[at(0, 0, text)])
}

fn settle_within(universe: &Universe, most_steps: u128) -> Option<Settled> {
    universe.settle_with(most_steps, &Options::new().threads(1)).unwrap()
}

#[track_caller]
fn settle(universe: &Universe) -> Settled {
    settle_within(universe, 1_000_000).expect("it settles")
}

/// Such as `2 xp2_7, 1 xs4_33`.
fn listed(census: &BTreeMap<String, u64>) -> String {
    census.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}
