//! Turns a stream of bytes into a universe.

use std::io::Read;

use super::algebra::moved;
use crate::error::Remedy;
#[cfg(feature = "mpi")]
use crate::format::Placement;
use crate::format::{self, Overrides, Parsed, Request};
use crate::geometry::point::by_axis;
use crate::geometry::{Move, Rect};
use crate::pattern::{Deal, SoupSymmetry, State};
use crate::text::printable;
use crate::{Error, Format, Grid, Options, Result, Rule, Topology, Universe};

/// Reads any [`Format`], gzipped or not, and tells them apart by their content.
///
/// ```
/// use lifewarp::{Format, Reader};
///
/// let mut input = Reader::new().read("4 4\n3\n0 2\n1 1\n2 2\n1\n".as_bytes())?;
/// assert_eq!((input.format, input.steps), (Format::Job, Some(1)));
/// input.universe.advance(1)?;
/// assert_eq!(input.universe.population(), 2);
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    name: Option<String>,
    request: Request,
    overrides: Overrides,
    options: Options,
    /// What is done to the cells once they are read.
    moves: Vec<Move>,
}

/// What a [`Reader`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The cells, on their grid and at their generation.
    pub universe: Universe,
    /// The format it was in.
    pub format: Format,
    /// The steps that a job asks for. Other formats ask for none.
    pub steps: Option<u128>,
    /// What was ignored or is in doubt, fit to show to a user.
    pub warnings: Vec<String>,
}

impl Reader {
    /// A reader that takes the format, grid and rule from the input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that errors and warnings start with, such as the file's.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(printable(name)), ..self }
    }

    /// Sets the format. [`Format::Pairs`] is read only when it is set here.
    pub fn format(self, format: Format) -> Self {
        Self { request: Request { format: Some(format), ..self.request }, ..self }
    }

    /// Reads the input as a [board](Format::Board) whose live cells are this symbol, in either letter case.
    ///
    /// ```
    /// let input = lifewarp::Reader::new().alive("O").read("XOX\nXXO\n".as_bytes())?;
    /// assert_eq!(input.universe.cells().collect::<Vec<_>>(), [(0, 1), (1, 2)]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    pub fn alive(self, symbol: &str) -> Self {
        Self { request: Request { alive: Some(symbol.into()), ..self.request }, ..self }
    }

    /// Sets whether a job may end before its step count. By default it may not, as it could be cut short.
    pub fn steps_optional(self, optional: bool) -> Self {
        Self { request: Request { steps_optional: optional, ..self.request }, ..self }
    }

    /// Overrides the grid's size. The cells of a job or of pairs keep their coordinates, and those
    /// outside are ignored with a warning. A pattern file is placed as Golly places it, and must fit.
    pub fn size(self, rows: u64, cols: u64) -> Self {
        Self { overrides: Overrides { size: Some((rows, cols)), ..self.overrides }, ..self }
    }

    /// Overrides the topology, which moves no cell. Where the input names none, it is walled if
    /// there is a size, and else infinite.
    pub fn topology(self, topology: Topology) -> Self {
        Self { overrides: Overrides { topology: Some(topology), ..self.overrides }, ..self }
    }

    /// Overrides the whole grid, as [`Reader::size`] and [`Reader::topology`] do together. It may have a shift or
    /// an infinite side.
    pub fn grid(self, grid: Grid) -> Self {
        Self { overrides: self.overrides.with_grid(grid), ..self }
    }

    /// Overrides the rule, and keeps the input's grid.
    pub fn rule(self, rule: Rule) -> Self {
        Self { overrides: Overrides { rule: Some(rule), ..self.overrides }, ..self }
    }

    /// Sets the threads and the memory limit for reading.
    pub fn options(self, options: &Options) -> Self {
        Self { options: options.clone(), ..self }
    }

    /// Reads `bytes` to their end. They need no buffering, so pass `stdin()` and not its lock.
    ///
    /// # Errors
    /// If reading fails, or the input is malformed, has an unsupported rule, does not
    /// fit its grid, or passes a limit. The message gives the line where there is one.
    pub fn read(&self, bytes: impl Read + Send) -> Result<Input> {
        let Parsed { cells, placement, state, format, steps, warnings } =
            self.parse(Box::new(bytes), None)?;
        let pattern = self.named(placement.apply(cells, &self.options))?.into();
        let mut universe = Universe::of(State { pattern, ..state });
        if !self.moves.is_empty() {
            universe =
                self.named(moved(&universe, &self.moves, self.request.keeps_outside, &self.options))?;
        }
        Ok(Input { universe, format, steps, warnings })
    }

    /// Gives all cells to `deal`, not yet moved to their place, and none to the universe.
    #[cfg(feature = "mpi")]
    pub(crate) fn read_dealing(&self, bytes: impl Read + Send, deal: Deal<'_>) -> Result<(Input, Placement)> {
        let Parsed { cells, placement, state, format, steps, warnings } =
            self.parse(Box::new(bytes), Some(deal))?;
        self.named(deal(cells))?;
        Ok((Input { universe: Universe::of(state), format, steps, warnings }, placement))
    }

    /// A grid that the reader sets stays as it is, and the cells need fit it only after the moves. The input's own grid turns with them.
    pub(crate) fn moving(self, moves: &[Move]) -> Self {
        let keeps_outside = !moves.is_empty() && self.overrides.sets_size();
        Self { request: Request { keeps_outside, ..self.request }, moves: moves.into(), ..self }
    }

    pub(crate) fn allowing_pairs(self) -> Self {
        Self { request: Request { allows_pairs: true, ..self.request }, ..self }
    }

    pub(crate) fn named<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.name.iter().fold(error, Error::at))
    }

    fn parse(&self, bytes: Box<dyn Read + Send + '_>, deal: Option<Deal<'_>>) -> Result<Parsed> {
        let mut parsed =
            self.named(format::read(bytes, &self.request, self.overrides, &self.options, deal))?;
        if let Some(name) = &self.name {
            parsed.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
        }
        Ok(parsed)
    }
}

impl Overrides {
    /// A reader that applies them.
    pub fn reader(self) -> Reader {
        Reader { overrides: self, ..Reader::new() }
    }

    /// As [`Universe::soup`], all over the size.
    ///
    /// # Errors
    /// As [`Overrides::grid`] and [`Universe::soup`].
    pub fn soup(&self, density: f64, seed: u64) -> Result<Universe> {
        let soup = Universe::soup(self.grid()?, self.size.unwrap_or_default(), density, seed)?;
        Ok(soup.with_rule(self.rule.unwrap_or_default()))
    }

    /// As [`Universe::catagolue_soup`], in the middle of each finite side.
    ///
    /// # Errors
    /// As [`Overrides::grid`], or if the soup does not fit.
    pub fn catagolue_soup(&self, seed: &str, symmetry: SoupSymmetry) -> Result<Universe> {
        let (grid, size, options) = (self.grid()?, symmetry.size().map(|side| side as i128), Options::new());
        let [down, right] =
            by_axis(|axis| grid.sides()[axis].map_or(0, |side| (i128::from(side) - size[axis]) / 2));
        if !grid.span().contains(Rect::at(down, right, size[0], size[1])) {
            let message =
                format!("a {}x{} soup does not fit the {} grid", size[0], size[1], grid.size_text());
            return Err(Error::input(message).with_remedy(Remedy::LargerGrid));
        }
        let cells = Universe::catagolue_soup(seed, symmetry)
            .state
            .pattern
            .duplicate(&options.ledger(), &options.workers)?;
        let soup =
            Universe::from_pattern(grid, cells.moved(down, right, &options.ledger(), &options.workers)?)?;
        Ok(soup.with_rule(self.rule.unwrap_or_default()))
    }
}
