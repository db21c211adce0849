//! The sparse reference: each live cell adds one to its neighbours in a hash map.

use hashbrown::HashMap;

use super::{Budget, Context, NEIGHBOURS, Stepper};
use crate::memory::Claim;
use crate::pattern::{Collector, Pattern};
use crate::{Error, Result, Topology};

/// Nine entries of a map that may be half empty, and the cell in two lists.
const BYTES_PER_CELL: u128 = 1024;

pub(crate) struct Count<'a> {
    context: Context<'a>,
    /// Wider than `i64`, as a cell may step beyond that on its way.
    alive: Vec<(i128, i128)>,
    claim: Claim<'a>,
}

impl<'a> Count<'a> {
    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let claim =
            context.memory.claim("the count engine", pattern.population().saturating_mul(BYTES_PER_CELL))?;
        Ok(Self {
            context,
            alive: pattern.cells().map(|(row, col)| (row.into(), col.into())).collect(),
            claim,
        })
    }

    /// The cell of the grid at this place, if there is one.
    fn cell_at(&self, row: i128, col: i128) -> Option<(i128, i128)> {
        match self.context.grid.rect() {
            Some(grid) if !(0..grid.rows()).contains(&row) || !(0..grid.cols()).contains(&col) => {
                let wraps = self.context.grid.topology() == Topology::Torus;
                wraps.then(|| (row.rem_euclid(grid.rows()), col.rem_euclid(grid.cols())))
            }
            _ => Some((row, col)),
        }
    }

    fn step(&mut self) {
        let mut seen: HashMap<(i128, i128), (bool, u32)> = HashMap::new();
        for &(row, col) in &self.alive {
            seen.entry((row, col)).or_default().0 = true;
            for (down, right) in NEIGHBOURS {
                if let Some(cell) = self.cell_at(row + i128::from(down), col + i128::from(right)) {
                    seen.entry(cell).or_default().1 += 1;
                }
            }
        }
        let lives = |(cell, (alive, neighbours))| self.context.rule.next(alive, neighbours).then_some(cell);
        self.alive = seen.into_iter().filter_map(lives).collect();
    }
}

impl Stepper for Count<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        for taken in 0..steps {
            if self.alive.is_empty() {
                break;
            }
            if budget.is_spent() {
                return Ok(taken);
            }
            self.claim.resize(self.alive.len() as u128 * BYTES_PER_CELL)?;
            self.step();
        }
        Ok(steps)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let narrow = |coordinate: i128| i64::try_from(coordinate).map_err(|_| Error::beyond_coordinates());
        let mut collector = Collector::new(self.context.memory)?;
        for &(row, col) in &self.alive {
            collector.add_cell(narrow(row)?, narrow(col)?)?;
        }
        collector.finish(self.context.workers)
    }
}
