//! Makes universes from others: moved, turned, cut and combined. A vast pattern is never unfolded into cells.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::check_fit;
use crate::geometry::point::{ORIGIN, negated};
use crate::geometry::{Image, Move, Rect};
use crate::pattern::{Gate, Pattern, State};
use crate::{Axis, BoundingBox, Error, Format, Grid, Options, Result, Universe};

impl Universe {
    /// The cells `rows` further down and `cols` further right. Those that cross a seam come back beyond it.
    ///
    /// Like every method that makes a universe from this one, it keeps the rule and the generation.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let on_torus = Universe::new(Grid::torus(4, 4)?, [(0, 3)])?;
    /// assert!(on_torus.shifted(1, 2)?.cells().eq([(1, 1)]));
    /// assert!(on_torus.with_grid(Grid::walled(4, 4)?)?.shifted(1, 2).is_err());
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would pass a wall, leave `i64`, or land on another, as it can on a sphere or a cross-surface. If
    /// the result needs more than half of the available memory.
    pub fn shifted(&self, rows: i64, cols: i64) -> Result<Self> {
        self.after(Move::Shift(rows, cols))
    }

    /// The cells shifted so that their bounding box starts at this row and column.
    ///
    /// # Errors
    /// As [`Universe::shifted`].
    pub fn moved_to(&self, row: i64, col: i64) -> Result<Self> {
        self.after(Move::To(row, col))
    }

    /// The cells after so many quarter turns anticlockwise. A finite grid turns with them, and the plane turns about the cell (0, 0).
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let turned = Universe::new(Grid::walled(2, 5)?, [(0, 4)])?.rotated(1)?;
    /// assert_eq!(turned, Universe::new(Grid::walled(5, 2)?, [(0, 0)])?);
    /// assert!(Universe::new(Grid::INFINITE, [(0, 4)])?.rotated(1)?.cells().eq([(-4, 0)]));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave `i64`, or the result needs more than half of the available memory.
    pub fn rotated(&self, turns: i64) -> Result<Self> {
        self.after(Move::Rotate(turns))
    }

    /// The cells with the order of the rows reversed, or that of the columns. Along an infinite side, each changes its sign.
    ///
    /// # Errors
    /// As [`Universe::rotated`].
    pub fn flipped(&self, axis: Axis) -> Result<Self> {
        self.after(Move::Flip(axis))
    }

    /// The cells and the grid with rows and columns swapped.
    ///
    /// # Errors
    /// As [`Universe::rotated`].
    pub fn transposed(&self) -> Result<Self> {
        self.after(Move::Transpose)
    }

    /// Only the cells in `window`, where they are and on the same grid.
    ///
    /// # Errors
    /// If they need more than half of the available memory.
    pub fn cropped(&self, window: BoundingBox) -> Result<Self> {
        cropped(self, window, &Options::new())
    }

    /// The cells that are alive in either universe.
    ///
    /// ```
    /// use lifewarp::Universe;
    ///
    /// let block = Universe::named("block")?;
    /// assert_eq!(block.union(&block.shifted(0, 1)?)?.population(), 6);
    /// assert_eq!(block.difference(&block.shifted(0, 1)?)?.population(), 2);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If their grids or rules differ, or the result needs more than half of the available memory.
    pub fn union(&self, other: &Self) -> Result<Self> {
        combined(self, other, Gate::Or, &Options::new())
    }

    /// The cells that are alive in both.
    ///
    /// # Errors
    /// As [`Universe::union`].
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        combined(self, other, Gate::And, &Options::new())
    }

    /// The cells that are alive in this one, and not in `other`.
    ///
    /// # Errors
    /// As [`Universe::union`].
    pub fn difference(&self, other: &Self) -> Result<Self> {
        combined(self, other, Gate::AndNot, &Options::new())
    }

    /// The cells that are alive in just one of the two.
    ///
    /// # Errors
    /// As [`Universe::union`].
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        combined(self, other, Gate::Xor, &Options::new())
    }

    /// The separate objects, each where it is, in the order of their first cells. Cells belong together if they have a neighbour in common.
    ///
    /// # Errors
    /// If they need more than half of the available memory.
    pub fn components(&self) -> Result<Vec<Self>> {
        self.components_within(2)
    }

    /// As [`Universe::components`], where cells belong together if they are at most `distance` rows and columns apart.
    ///
    /// # Errors
    /// As [`Universe::components`], or if `distance` is not from 1 to 8.
    pub fn components_within(&self, distance: u64) -> Result<Vec<Self>> {
        components(self, distance, &Options::new())
    }

    /// Every [shift](Universe::shifted) that lays the cells of `other` on live ones, with no other live cell touching them. The shifts
    /// are the live cells of a universe on the plane, so there may be any number.
    ///
    /// ```
    /// use lifewarp::Universe;
    ///
    /// let (block, glider) = (Universe::named("block")?, Universe::named("glider")?);
    /// let scene = glider.union(&block.shifted(10, -20)?)?;
    /// assert!(scene.find(&block)?.cells().eq([(10, -20)]));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `other` has no live cell, a shift is beyond `i64`, or the search needs more than half of the available memory.
    pub fn find(&self, other: &Self) -> Result<Self> {
        find(self, other, &AtomicBool::new(false), &Options::new())
    }

    fn after(&self, step: Move) -> Result<Self> {
        moved(self, &[step], false, &Options::new())
    }

    fn with_pattern(&self, pattern: Pattern) -> Self {
        Self::of(State { pattern: Arc::new(pattern), ..self.state })
    }
}

/// After all the moves. Only the last place must be within the walls. With `keeps_grid` the cells turn, but their grid does not.
///
/// # Errors
/// As [`Universe::shifted`].
pub fn moved(universe: &Universe, moves: &[Move], keeps_grid: bool, options: &Options) -> Result<Universe> {
    let State { mut grid, ref pattern, .. } = universe.state;
    let needs_bounds = moves.iter().any(|step| matches!(step, Move::To(..)));
    let bounds = needs_bounds.then(|| pattern.bounds()).flatten().unwrap_or(Rect::of_cell(ORIGIN));
    let mut image = Image::shift(ORIGIN);
    for step in moves {
        let next;
        (next, grid) = step.on(grid, keeps_grid, image.place_of_rect(bounds));
        image = image.then(next);
    }
    if image == Image::shift(ORIGIN) && grid == universe.grid() && pattern.is_within(grid.span()) {
        return Ok(universe.clone());
    }
    let end = pattern.folded(image, grid, &options.beside(pattern.bytes()).ledger(), &options.workers)?;
    if let Some(cells) = (!end.is_within(grid.span())).then(|| end.bounds()).flatten() {
        let ([top, left], [bottom, right]) = (cells.corner(), cells.last());
        let place = format!("rows {top} to {bottom} and columns {left} to {right}");
        return Err(Error::input(format!(
            "the cells would span {place}, beyond the {} grid",
            grid.size_text()
        )));
    }
    check_fit(&end, grid)?;
    // Only a seam that turns what crosses it can bring two cells together.
    if grid.has_turning_seam() && end.population() != pattern.population() {
        return Err(Error::input(format!(
            "live cells would land on each other across a seam of the {}",
            grid.topology()
        )));
    }
    Ok(Universe::of(State { grid, pattern: Arc::new(end), ..universe.state }))
}

/// # Errors
/// As [`Universe::cropped`].
pub fn cropped(universe: &Universe, window: BoundingBox, options: &Options) -> Result<Universe> {
    let (pattern, window) = (&universe.state.pattern, Rect::from(window));
    if pattern.extent().is_none_or(|extent| window.contains(extent)) {
        return Ok(universe.clone());
    }
    Ok(universe.with_pattern(pattern.cropped(window, &options.ledger())?))
}

/// # Errors
/// As [`Universe::union`].
pub fn combined(first: &Universe, second: &Universe, gate: Gate, options: &Options) -> Result<Universe> {
    if (first.grid(), first.rule()) != (second.grid(), second.rule()) {
        let [own, theirs] = [first, second].map(|own| own.rule().to_string_with_grid(own.grid()));
        let error = Error::input(format!(
            "universes that are combined need one rule and grid, found {own} and {theirs}"
        ));
        return Err(error.with_hint("change one with with_rule or with_grid"));
    }
    let (own, theirs) = (&first.state.pattern, &second.state.pattern);
    let memory = options.beside(own.bytes() + theirs.bytes()).ledger();
    Ok(first.with_pattern(own.combined(theirs, gate, &memory, &options.workers)?))
}

/// # Errors
/// As [`Universe::components_within`].
pub fn components(universe: &Universe, distance: u64, options: &Options) -> Result<Vec<Universe>> {
    let memory = options.ledger();
    let pieces = universe.state.pattern.components(universe.grid(), distance, &memory, &options.workers)?;
    memory.check(
        "the components",
        (pieces.len() * 2 * (size_of::<Universe>() + size_of::<Pattern>())) as u128,
    )?;
    Ok(pieces.into_iter().map(|piece| universe.with_pattern(Pattern::Blocks(piece))).collect())
}

/// # Errors
/// As [`Universe::find`], or once `stop` is set: its time can grow with the product of the two patterns.
pub fn find(universe: &Universe, other: &Universe, stop: &AtomicBool, options: &Options) -> Result<Universe> {
    let shape = (&*other.state.pattern, other.grid());
    let shifts =
        universe.state.pattern.find(universe.grid(), shape, stop, &options.ledger(), &options.workers)?;
    Universe::from_pattern(Grid::INFINITE, shifts)
}

/// What is written of a window in this format. One that pictures a whole grid gets a walled one of the window's size.
///
/// # Errors
/// As [`Universe::cropped`], or if no grid is that large.
pub fn excerpt(
    universe: &Universe,
    window: BoundingBox,
    format: Format,
    options: &Options,
) -> Result<Universe> {
    let (cells, window) = (cropped(universe, window, options)?, Rect::from(window));
    if !matches!(format, Format::Board | Format::Csv | Format::Pbm) {
        return Ok(cells);
    }
    let [rows, cols] = window.size().map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    let (grid, home) = (Grid::walled(rows, cols)?, Image::shift(negated(window.corner())));
    let pattern = Arc::new(cells.state.pattern.placed(home, &options.ledger(), &options.workers)?);
    Ok(Universe::of(State { grid, pattern, ..cells.state }))
}
