//! What is needed of an engine to step a part on its own.

use crate::pattern::Blocks;
use crate::sys::Workers;
use crate::{Grid, Result};

/// A simulator takes this many steps about as quickly as it takes one.
pub(crate) const ROUND: u128 = 8;

pub(crate) trait Simulator {
    /// Starts from `cells`, on the infinite plane or on the job's own grid.
    fn load(&mut self, cells: &Blocks, grid: Grid) -> Result<()>;

    fn advance(&mut self, steps: u128) -> Result<()>;

    fn cells(&mut self) -> Result<Blocks>;

    fn population(&mut self) -> Result<u128>;

    /// Whether every further round is known to change nothing.
    fn is_asleep(&self) -> bool;

    fn workers(&self) -> &Workers;

    /// Notes other work, on about so many cells. It fails if the caller wants to stop.
    fn account(&mut self, _cells: usize) -> Result<()> {
        Ok(())
    }

    fn later(&mut self, cells: &Blocks, grid: Grid, steps: u128) -> Result<Blocks> {
        self.load(cells, grid)?;
        self.advance(steps)?;
        self.cells()
    }
}
