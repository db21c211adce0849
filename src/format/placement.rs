//! Puts a file's cells on their grid.

use super::source::Origin;
use crate::error::Remedy;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::{Error, Grid, Options, Result};

pub(crate) struct Placement {
    /// The row and column of the file's (0, 0).
    pub offset: (i64, i64),
    grid: Grid,
    /// The readers of rows and columns drop the cells outside the grid themselves.
    is_cropped: bool,
}

impl Placement {
    /// Cells that `may_overhang` the grid are yet to be moved onto it.
    pub(super) fn new(origin: Origin, sides: [Option<u64>; 2], grid: Grid, may_overhang: bool) -> Self {
        if let (Origin::Box { rows: 0, .. } | Origin::Box { cols: 0, .. }, [Some(_), Some(_)]) =
            (origin, sides)
        {
            log::info!("the pattern has no size or position, so it lands in the grid's top left corner");
        }
        let grid = if may_overhang { Grid::INFINITE } else { grid };
        Self { offset: origin.within(sides, may_overhang), grid, is_cropped: matches!(origin, Origin::Grid) }
    }

    /// Of the grid, before the move.
    pub(super) fn frame(&self) -> Rect {
        self.grid.addressable().moved(-i128::from(self.offset.0), -i128::from(self.offset.1))
    }

    /// Fails unless cells with these bounds, once moved, fit the grid.
    pub fn check(&self, bounds: Option<Rect>) -> Result<()> {
        let Some(cells) = bounds.filter(|&bounds| !self.frame().contains(bounds)) else { return Ok(()) };
        let cells = cells.moved(self.offset.0.into(), self.offset.1.into());
        if self.grid.span().contains(cells) {
            return Err(Error::beyond_coordinates());
        }
        let placed =
            format!("{}x{} pattern at row {}, column {}", cells.rows(), cells.cols(), cells.top, cells.left);
        let error = Error::input(format!("the {placed} does not fit the {} grid", self.grid.size_text()));
        Err(error.with_remedy(Remedy::LargerGrid))
    }

    pub fn apply(&self, pattern: Pattern, options: &Options) -> Result<Pattern> {
        if !self.is_cropped && !pattern.is_within(self.frame()) {
            self.check(pattern.bounds())?;
        }
        let memory = options.ledger();
        let _unmoved = memory.claim("the pattern", pattern.bytes())?;
        pattern.moved(self.offset.0.into(), self.offset.1.into(), &memory, &options.workers)
    }
}
