//! The state of a simulation, as users see it.

mod access;
pub(crate) mod algebra;
mod bitmap;
mod checkpoint;
mod common_names;
mod engines;
mod kept;
mod named;
mod objects;
mod reader;
mod run;
mod stack;

use std::fmt;
use std::sync::Arc;

pub use checkpoint::{Checkpoint, CheckpointLock};
pub use common_names::common_name;
use kept::Kept;
pub use named::read_named;
pub use objects::object_after;
pub use reader::{Input, Reader};
pub use run::{Progress, Run, Summary, after_brief_steps};
pub use stack::Stack;

use crate::geometry::Rect;
use crate::pattern::{Blocks, Cells, Collector, Pattern, Rows, Soup, SoupSymmetry, State};
use crate::sys::Workers;
use crate::{BoundingBox, Error, Grid, Options, Result, Rule};

/// A grid, a rule, and the cells alive at one generation. A cell is `(row, column)`.
///
/// Cloning is cheap: clones share their cells until one of them advances.
#[derive(Clone)]
pub struct Universe {
    pub(crate) state: State,
    kept: Kept,
}

impl Universe {
    /// Conway's Life at generation 0 with these cells alive. They may repeat and come in any order.
    ///
    /// # Errors
    /// If a cell lies outside the grid, or the cells need more than half of the available memory.
    pub fn new(grid: Grid, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let options = Options::new();
        let memory = options.ledger();
        let mut collector = Collector::new(&memory)?;
        for (row, col) in cells {
            if !grid.contains(row, col) {
                return Err(Error::input(format!("the cell ({row}, {col}) is outside the grid")));
            }
            collector.add_cell(row, col)?;
        }
        Self::from_pattern(grid, collector.finish(&options.workers)?)
    }

    /// Conway's Life at generation 0, with each cell of the first `rows` rows and `cols` columns
    /// alive with probability `density`.
    ///
    /// A cell depends only on `seed`, `density` and its position, in every release.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let patch = Universe::soup(Grid::INFINITE, (16, 16), 0.5, 7)?;
    /// assert!(patch.cells().all(|(row, col)| row < 16 && col < 16));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `density` is not from 0 to 1, or the patch exceeds the grid or 2⁴⁸ cells.
    pub fn soup(grid: Grid, (rows, cols): (u64, u64), density: f64, seed: u64) -> Result<Self> {
        let soup = Soup::new(rows, cols, density, seed)?;
        if !soup.rect().is_empty() && !grid.span().contains(soup.rect()) {
            return Err(Error::input(format!("a {rows}x{cols} soup does not fit the grid")));
        }
        Self::from_pattern(grid, Pattern::Soup(soup))
    }

    /// The soup that [Catagolue](https://catagolue.hatsya.com) makes from a seed: Conway's Life on the infinite plane, from row
    /// and column 0 on.
    ///
    /// ```
    /// use lifewarp::{SoupSymmetry, Universe};
    ///
    /// assert_eq!(Universe::catagolue_soup("benchseed0", SoupSymmetry::default()).population(), 133);
    /// ```
    pub fn catagolue_soup(seed: &str, symmetry: SoupSymmetry) -> Self {
        let mut cells = Vec::new();
        symmetry.lay_out([seed, ""], |left, rows| {
            for (row, word) in (0..).zip(rows) {
                cells.extend(
                    (0..32).filter(|col| word >> col & 1 == 1).map(|col| [row, (left + col) as i128]),
                );
            }
        });
        let pattern = Arc::new(Pattern::Blocks(Blocks::from_cells(&cells, &Workers::default())));
        Self::of(State { pattern, ..State::empty(Grid::INFINITE) })
    }

    /// Life at generation 0. Fails if a cell is outside the grid.
    pub(crate) fn from_pattern(grid: Grid, pattern: Pattern) -> Result<Self> {
        check_fit(&pattern, grid)?;
        Ok(Self::of(State { pattern: Arc::new(pattern), ..State::empty(grid) }))
    }

    pub(crate) fn of(state: State) -> Self {
        Self { state, kept: Kept::default() }
    }

    /// The same cells under another rule. One with B0 cannot be run unless the grid is finite.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { state: State { rule, ..self.state }, ..self }
    }

    /// The same cells, at the same rows and columns, on another grid.
    ///
    /// # Errors
    /// If a live cell lies outside that grid.
    pub fn with_grid(self, grid: Grid) -> Result<Self> {
        check_fit(&self.state.pattern, grid)?;
        Ok(Self { state: State { grid, ..self.state }, ..self })
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.state.grid
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.state.rule
    }

    /// The number of steps since generation 0.
    pub fn generation(&self) -> u128 {
        self.state.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.state.pattern.population()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<BoundingBox> {
        self.state.pattern.bounds().map(Rect::to_bounding_box)
    }

    /// The live cells, sorted by row, then column. They are produced as they are asked for.
    pub fn cells(&self) -> Cells<'_> {
        self.state.pattern.cells()
    }
}

fn check_fit(pattern: &Pattern, grid: Grid) -> Result<()> {
    if pattern.is_within(grid.addressable()) {
        Ok(())
    } else if pattern.is_within(grid.span()) {
        Err(Error::beyond_coordinates())
    } else {
        Err(Error::input(format!("live cells lie outside the {} grid", grid.size_text())))
    }
}

/// Universes are equal if their grids, rules, generations and live cells are. The test is exact, and
/// does not expand a vast pattern.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.state, &other.state);
        (own.grid, own.rule, own.generation) == (other.grid, other.rule, other.generation)
            && (Arc::ptr_eq(&own.pattern, &other.pattern) || own.pattern.has_same_cells(&other.pattern))
    }
}

impl Eq for Universe {}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("grid", &self.state.grid)
            .field("rule", &self.state.rule)
            .field("generation", &self.state.generation)
            .finish_non_exhaustive()
    }
}
