//! The sparse reference: each live cell enters itself in its neighbours' neighbourhoods, in a hash map.

use hashbrown::HashMap;

use super::{Budget, Context, Stepper};
use crate::geometry::Point;
use crate::geometry::point::plus;
use crate::pattern::{Collector, Pattern};
use crate::rule::{Neighbourhood, OFFSETS, neighbourhood};
use crate::sys::Claim;
use crate::{Error, Grid, Result, Rule};

/// Nine entries of a map that may be half empty, and the cell in two lists.
const BYTES_PER_CELL: u128 = 1024;

pub(crate) struct Count<'a> {
    context: Context<'a>,
    /// Wider than `i64`, as a cell may step beyond that on its way.
    alive: Vec<Point>,
    claim: Claim<'a>,
}

impl<'a> Count<'a> {
    /// It only asks the grid, so any will do.
    fn holds(_: Grid, rule: &Rule) -> bool {
        !rule.has_b0()
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        context.require(Self::holds, "the count engine cannot run a B0 rule; dense and hashlife can")?;
        let claim =
            context.memory.claim("the count engine", pattern.population().saturating_mul(BYTES_PER_CELL))?;
        Ok(Self {
            context,
            alive: pattern.cells().map(|(row, col)| [row.into(), col.into()]).collect(),
            claim,
        })
    }

    fn step(&mut self) {
        let (grid, rule) = (self.context.grid, self.context.rule());
        let mut seen: HashMap<Point, Neighbourhood> = HashMap::new();
        for &cell in &self.alive {
            for (bit, offset) in OFFSETS.into_iter().rev().enumerate() {
                let place = plus(cell, offset);
                match grid.cell_at(place) {
                    Some(centre) if centre == place => *seen.entry(centre).or_default() |= 1 << bit,
                    // A seam may turn the way back, so the cell beyond it looks for itself.
                    Some(centre) => {
                        let around = neighbourhood(|offset| grid.cell_at(plus(centre, offset)) == Some(cell));
                        *seen.entry(centre).or_default() |= around;
                    }
                    None => {}
                }
            }
        }
        self.alive =
            seen.into_iter().filter_map(|(cell, around)| rule.next(around).then_some(cell)).collect();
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
        for &[row, col] in &self.alive {
            collector.add_cell(narrow(row)?, narrow(col)?)?;
        }
        collector.finish(self.context.workers)
    }
}
