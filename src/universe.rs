//! The state of a simulation, as users see it.

use std::fmt;
use std::sync::Arc;

use crate::kept::Kept;
use crate::pattern::{Cells, Collector, Pattern, Rows, Soup};
use crate::planner::brief;
use crate::rect::Rect;
use crate::{BoundingBox, Error, ErrorKind, Grid, Options, Result, Rule, Run};

/// A grid, a rule, and the cells alive at one generation. A cell is `(row, column)`.
///
/// Cloning is cheap: clones share their cells until one of them advances.
#[derive(Clone)]
pub struct Universe {
    pub(crate) grid: Grid,
    pub(crate) rule: Rule,
    pub(crate) generation: u128,
    /// Lies within the grid, and within `i64`.
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) kept: Kept,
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
                return Err(Error::new(
                    ErrorKind::Input,
                    format!("the cell ({row}, {col}) is outside the grid"),
                ));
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
        if grid.rect().is_some_and(|grid| !soup.rect().is_empty() && !grid.contains(soup.rect())) {
            return Err(Error::new(ErrorKind::Input, format!("a {rows}x{cols} soup does not fit the grid")));
        }
        Self::from_pattern(grid, Pattern::Soup(soup))
    }

    /// Life at generation 0. Fails if a cell is outside the grid.
    pub(crate) fn from_pattern(grid: Grid, pattern: Pattern) -> Result<Self> {
        check_fit(&pattern, grid)?;
        Ok(Self::of(grid, Rule::LIFE, 0, Arc::new(pattern)))
    }

    /// The pattern must lie within the grid, and within `i64`.
    pub(crate) fn of(grid: Grid, rule: Rule, generation: u128, pattern: Arc<Pattern>) -> Self {
        Self { grid, rule, generation, pattern, kept: Kept::default() }
    }

    /// The same cells under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same cells, at the same rows and columns, on another grid.
    ///
    /// # Errors
    /// If a live cell lies outside that grid.
    pub fn with_grid(self, grid: Grid) -> Result<Self> {
        check_fit(&self.pattern, grid)?;
        Ok(Self { grid, ..self })
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of steps since generation 0.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.pattern.population()
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<BoundingBox> {
        self.pattern.bounds().map(Rect::to_bounding_box)
    }

    /// The live cells, sorted by row, then column. They are produced as they are asked for.
    pub fn cells(&self) -> Cells<'_> {
        self.pattern.cells()
    }

    /// Takes `steps` steps with the default [`Options`].
    ///
    /// # Errors
    /// As [`Universe::advance_with`].
    pub fn advance(&mut self, steps: u128) -> Result<()> {
        self.advance_with(steps, &Options::new())
    }

    /// Takes `steps` steps. To look at a run on its way, or to stop it, use a [`Run`].
    ///
    /// The universe [keeps its engines](Run::suspend), so many calls cost little more than one.
    ///
    /// # Errors
    /// If the memory limit is passed, the chosen engine or instruction set cannot do the job, the
    /// generation would exceed 2¹²⁸−1, or a live cell would end beyond `i64`. The universe is then
    /// unchanged.
    pub fn advance_with(&mut self, steps: u128, options: &Options) -> Result<()> {
        let generation = self.generation.checked_add(steps).ok_or_else(Error::beyond_generations)?;
        if let Some(pattern) = brief::run(self, steps, options)? {
            *self = Self::of(self.grid, self.rule, generation, Arc::new(pattern));
            return Ok(());
        }
        let mut run = Run::new(self.clone(), options)?;
        run.advance_to(generation)?;
        *self = run.suspend()?;
        Ok(())
    }
}

pub(crate) fn check_fit(pattern: &Pattern, grid: Grid) -> Result<()> {
    match grid.rect() {
        Some(rect) if !pattern.is_within(rect) => {
            let message = format!("live cells lie outside the {}x{} grid", rect.rows(), rect.cols());
            Err(Error::new(ErrorKind::Input, message))
        }
        None if !pattern.is_within(Rect::ADDRESSABLE) => Err(Error::beyond_coordinates()),
        _ => Ok(()),
    }
}

/// Universes are equal if their grids, rules, generations and live cells are. The test is exact, and
/// does not expand a vast pattern.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.rule, self.generation) == (other.grid, other.rule, other.generation)
            && (Arc::ptr_eq(&self.pattern, &other.pattern) || self.pattern.has_same_cells(&other.pattern))
    }
}

impl Eq for Universe {}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("grid", &self.grid)
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}
