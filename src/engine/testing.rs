//! What the engines' own tests share. The conformance suite in `tests/` uses the public API alone.

use fastrand::Rng;

use super::count::Count;
use super::naive::Naive;
use super::{Budget, Context, Stepper};
use crate::pattern::{Collector, Pattern};
use crate::simd::{Logic, Platform};
use crate::sys::{Memory, Workers};
use crate::{Grid, Rule};

pub(crate) type CellList = Vec<(i64, i64)>;

/// Owns what a [`Context`] borrows.
pub(crate) struct Bench {
    grid: Grid,
    logic: Logic,
    workers: Workers,
    pub memory: Memory,
}

impl Bench {
    pub fn new(grid: Grid, rule: Rule, platform: Platform, threads: usize) -> Self {
        let (logic, workers) = (platform.with_rule(rule), Workers::exactly(threads));
        Self { grid, logic, workers, memory: Memory::new(Some(1 << 30)) }
    }

    /// A random back end and thread count. One rule in four is not Life.
    pub fn random(rng: &mut Rng, grid: Grid) -> Self {
        let rule = match rng.u8(..12) {
            0 => Rule::HIGHLIFE,
            1 => Rule::DAY_AND_NIGHT,
            2 if !grid.is_plane() => {
                let (birth, survival) = (rng.u16(..), rng.u16(..));
                Rule::new((1..9).filter(|n| birth >> n & 1 == 1), (0..9).filter(|n| survival >> n & 1 == 1))
                    .unwrap()
            }
            _ => Rule::LIFE,
        };
        Self::new(grid, rule, rng.choice(Platform::all()).unwrap(), rng.usize(1..=5))
    }

    pub fn context(&self) -> Context<'_> {
        let Self { grid, logic, workers, memory } = self;
        Context { grid: *grid, logic, workers, memory }
    }

    /// What the plain reference engines make of `cells`.
    pub fn expected(&self, cells: &[(i64, i64)], steps: u128) -> CellList {
        let context = Context { memory: &Memory::default(), ..self.context() };
        let mut reference: Box<dyn Stepper> = match self.grid.rect() {
            Some(rect) if rect.area() < 100_000 => Box::new(Naive::new(&pattern_of(cells), context).unwrap()),
            _ => Box::new(Count::new(&pattern_of(cells), context).unwrap()),
        };
        after(&mut *reference, steps)
    }
}

pub(crate) fn pattern_of(cells: &[(i64, i64)]) -> Pattern {
    let memory = Memory::default();
    let mut collector = Collector::new(&memory).unwrap();
    cells.iter().for_each(|&(row, col)| collector.add_cell(row, col).unwrap());
    collector.finish(&Workers::exactly(1)).unwrap()
}

pub(crate) fn after(stepper: &mut dyn Stepper, steps: u128) -> CellList {
    assert_eq!(stepper.advance(steps, Budget::UNLIMITED).unwrap(), steps);
    stepper.pattern().unwrap().cells().collect()
}

/// Three cells in eight of a rectangle.
pub(crate) fn soup(rng: &mut Rng, (top, left): (i64, i64), (rows, cols): (u64, u64)) -> CellList {
    let places = (0..rows as i64).flat_map(|row| (0..cols as i64).map(move |col| (top + row, left + col)));
    places.filter(|_| rng.u8(..8) < 3).collect()
}

/// A walled grid or a torus.
pub(crate) fn finite_grid(rng: &mut Rng, (rows, cols): (u64, u64)) -> Grid {
    if rng.bool() { Grid::walled(rows, cols) } else { Grid::torus(rows, cols) }.unwrap()
}
