//! The reference that every other engine is tested against: a byte for each cell of the grid, and
//! eight look-ups for each at every step.

use super::{Budget, Context, Stepper};
use crate::memory::Claim;
use crate::pattern::{Collector, Pattern};
use crate::{Error, ErrorKind, Result, Topology};

pub(crate) struct Naive<'a> {
    context: Context<'a>,
    rows: i64,
    cols: i64,
    alive: Vec<bool>,
    _claim: Claim<'a>,
}

impl<'a> Naive<'a> {
    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let Some(grid) = context.grid.rect() else {
            let message =
                "the naive engine needs a finite grid; count, tiles and hashlife take the infinite plane";
            return Err(Error::new(ErrorKind::Unsupported, message));
        };
        let claim = context.memory.claim("the naive engine", 2 * grid.area());
        let _claim = claim
            .map_err(|error| error.with_hint("the tiles engine needs memory only where there is life"))?;
        let (rows, cols) = (grid.rows() as i64, grid.cols() as i64);
        let mut alive = vec![false; grid.area() as usize];
        pattern.cells().for_each(|(row, col)| alive[(row * cols + col) as usize] = true);
        Ok(Self { context, rows, cols, alive, _claim })
    }

    fn is_alive(&self, mut row: i64, mut col: i64) -> bool {
        if !self.context.grid.contains(row, col) {
            if self.context.grid.topology() != Topology::Torus {
                return false;
            }
            (row, col) = (row.rem_euclid(self.rows), col.rem_euclid(self.cols));
        }
        self.alive[(row * self.cols + col) as usize]
    }

    fn places(&self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col)))
    }

    fn step(&mut self) {
        let next = |(row, col)| {
            let neighbours =
                super::NEIGHBOURS.iter().filter(|(down, right)| self.is_alive(row + down, col + right));
            self.context.rule.next(self.is_alive(row, col), neighbours.count() as u32)
        };
        self.alive = self.places().map(next).collect();
    }
}

impl Stepper for Naive<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        for taken in 0..steps {
            if budget.is_spent() {
                return Ok(taken);
            }
            self.step();
        }
        Ok(steps)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let mut collector = Collector::new(self.context.memory)?;
        for (row, col) in self.places().filter(|&(row, col)| self.is_alive(row, col)) {
            collector.add_cell(row, col)?;
        }
        collector.finish(self.context.workers)
    }
}
