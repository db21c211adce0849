//! Drawing, and pieces that are cut out of a universe and laid on it again.

use lifewarp::{Axis, Grid, Rule, Run};
use wasm_bindgen::prelude::*;

use crate::{Result, Universe, box_of, options};

#[wasm_bindgen]
impl Universe {
    /// `cells` are rows and columns by turns. Those beyond the grid are left out.
    pub fn painted(&self, cells: &[i64], alive: bool) -> Result<Self> {
        let (mut universe, grid) = (self.0.clone(), self.0.grid());
        let cells = cells.as_chunks().0.iter().map(|&[row, col]| (row, col));
        universe.set_cells(cells.filter(|&(row, col)| grid.contains(row, col)), alive)?;
        Ok(Self(universe))
    }

    /// The cells in a box, where they are but on the plane, and at generation 0. A rule that the plane cannot
    /// run becomes Life, since Golly's formats would otherwise hold the complement.
    pub fn piece(&self, edges: &[i64]) -> Result<Self> {
        let plane = lifewarp::Universe::new(Grid::INFINITE, [])?;
        let runs = Run::new(plane.clone().with_rule(self.0.rule()), &options()).is_ok();
        let rule = if runs { self.0.rule() } else { Rule::LIFE };
        let cells = self.0.cropped(box_of(edges))?.with_grid(Grid::INFINITE)?.with_rule(rule);
        Ok(Self(plane.with_rule(rule).union(&cells)?))
    }

    pub fn without(&self, edges: &[i64]) -> Result<Self> {
        Ok(Self(self.0.difference(&self.0.cropped(box_of(edges))?)?))
    }

    /// With the cells of a piece too, so many rows and columns from where it has them.
    pub fn with(&self, piece: &Self, rows: i64, cols: i64) -> Result<Self> {
        let cells = piece.0.shifted(rows, cols)?.with_grid(self.0.grid())?;
        Ok(Self(self.0.union(&cells.with_rule(self.0.rule()))?))
    }

    pub fn shifted(&self, rows: i64, cols: i64) -> Result<Self> {
        Ok(Self(self.0.shifted(rows, cols)?))
    }

    pub fn transposed(&self) -> Result<Self> {
        Ok(Self(self.0.transposed()?))
    }

    pub fn flipped(&self, rows: bool) -> Result<Self> {
        Ok(Self(self.0.flipped(if rows { Axis::Rows } else { Axis::Cols })?))
    }
}
