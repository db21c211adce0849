//! Looks at and changes a part of a universe, without listing the rest.

use std::sync::Arc;

use crate::geometry::Rect;
use crate::pattern::Edit;
use crate::{Error, Options, Result, Universe};

impl Universe {
    /// Whether this cell is alive. One outside the grid is not.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let universe = Universe::new(Grid::INFINITE, [(2, -7)])?;
    /// assert!(universe.is_alive(2, -7) && !universe.is_alive(-7, 2));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    pub fn is_alive(&self, row: i64, col: i64) -> bool {
        let mut count = [0.0];
        self.state.pattern.count_squares(Rect::at(row.into(), col.into(), 1, 1), 0, &mut count);
        count[0] > 0.0
    }

    /// The share of live cells in each of `rows` × `cols` squares, row by row. The first square has its
    /// top-left cell at `corner`, and `side`, a power of two, is the width of each in cells.
    ///
    /// A share is 0 only for an empty square. The cost follows the number of squares and the memory that
    /// the cells under them take, so a vast repetitive pattern is as quick as a small one. A
    /// [soup](Universe::soup) that has taken no step is not stored: a square of it that should hold
    /// 1,024 cells or more gets the expected share. All other shares are counted.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let universe = Universe::new(Grid::INFINITE, [(0, 0), (1, 1), (0, 5)])?;
    /// assert_eq!(universe.densities((0, 0), (1, 3), 2)?, [0.5, 0.0, 0.25]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `side` is not a power of two, or the result needs more than half of the available memory.
    pub fn densities(&self, corner: (i64, i64), (rows, cols): (u64, u64), side: u64) -> Result<Vec<f64>> {
        if !side.is_power_of_two() {
            return Err(Error::input(format!("the side of a square is a power of two, found {side}")));
        }
        let squares = u128::from(rows) * u128::from(cols);
        Options::new()
            .ledger()
            .check("a map of densities", squares.saturating_mul(size_of::<f64>() as u128))?;
        let mut shares = vec![0.0; squares as usize];
        if squares > 0 {
            let [height, width] = [rows, cols].map(|count| i128::from(count) * i128::from(side));
            let window = Rect::at(corner.0.into(), corner.1.into(), height, width);
            self.state.pattern.count_squares(window, side.ilog2(), &mut shares);
            let per_cell = (side as f64).powi(-2);
            shares.iter_mut().filter(|count| **count > 0.0).for_each(|count| *count *= per_cell);
        }
        Ok(shares)
    }

    /// Makes these cells all alive or all dead. The generation stays as it is.
    ///
    /// Each call copies the universe as it is stored, so give it many cells at once where you can.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let mut universe = Universe::new(Grid::INFINITE, [(0, 0), (0, 1)])?;
    /// universe.set_cells([(0, 2), (0, 3)], true)?;
    /// universe.set_cells([(0, 0)], false)?;
    /// assert!(universe.cells().eq([(0, 1), (0, 2), (0, 3)]));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell lies outside the grid, or the copy needs more than half of the available memory. The
    /// universe is then unchanged.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = (i64, i64)>, alive: bool) -> Result<()> {
        let chosen = Self::new(self.state.grid, cells)?.state.pattern;
        let Some(bounds) = chosen.bounds() else { return Ok(()) };
        let options = Options::new();
        let (memory, workers) = (&options.ledger(), &*options.workers);
        let cells = &*chosen.to_blocks(memory, workers)?;
        self.state.pattern =
            Arc::new(Edit { cells, bounds, alive, memory, workers }.apply(&self.state.pattern)?);
        Ok(())
    }
}
