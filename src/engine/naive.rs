//! The reference that every other engine is tested against: a byte for each cell of the grid, and
//! nine look-ups for each at every step. It holds every finite grid and every rule, since it only asks them.

use super::{Budget, Context, Stepper};
use crate::pattern::{Collector, Pattern};
use crate::rule::neighbourhood;
use crate::sys::Claim;
use crate::{Error, Result};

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
            return Err(Error::unsupported(message));
        };
        let claim = context.memory.claim("the naive engine", 2 * grid.area());
        let _claim = claim
            .map_err(|error| error.with_hint("the tiles engine needs memory only where there is life"))?;
        let (rows, cols) = (grid.rows() as i64, grid.cols() as i64);
        let mut alive = vec![false; grid.area() as usize];
        pattern.cells().for_each(|(row, col)| alive[(row * cols + col) as usize] = true);
        Ok(Self { context, rows, cols, alive, _claim })
    }

    fn is_alive(&self, row: i64, col: i64) -> bool {
        let grid = self.context.grid;
        let at = |row: i64, col: i64| self.alive[(row * self.cols + col) as usize];
        if grid.contains(row, col) {
            return at(row, col);
        }
        grid.cell_at([row.into(), col.into()]).is_some_and(|[row, col]| at(row as i64, col as i64))
    }

    fn places(&self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col)))
    }

    fn step(&mut self) {
        let next = |(row, col)| {
            let around = neighbourhood(|[down, right]| self.is_alive(row + down as i64, col + right as i64));
            self.context.rule().next(around)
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
