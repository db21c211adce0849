//! Turns a stream of bytes into a universe.

use std::io::Read;
use std::sync::Arc;

use super::decode::{Bytes, decoded};
use super::lines::Lines;
use super::placement::Placement;
use super::source::{Content, Overrides, Source};
use super::{
    Format, apgcode, checkpoint, detect, job, life105, life106, macrocell, pairs, pbm, plaintext, rle,
};
use crate::pattern::{Deal, Pattern};
use crate::text::printable;
use crate::{Error, ErrorKind, Options, Result, Rule, Topology, Universe};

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
    format: Option<Format>,
    overrides: Overrides,
    options: Options,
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
        Self { format: Some(format), ..self }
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
    /// If reading fails, or the input is malformed, has an unsupported rule or topology, does not
    /// fit its grid, or passes a limit. The message gives the line where there is one.
    pub fn read(&self, bytes: impl Read + Send) -> Result<Input> {
        let (pattern, input, placement) = self.read_unplaced(Box::new(bytes), None)?;
        let pattern = self.named(placement.apply(pattern, &self.options))?.into();
        Ok(Input { universe: Universe { pattern, ..input.universe }, ..input })
    }

    /// Gives all cells to `deal`, not yet moved to their place, and none to the universe.
    #[cfg(feature = "mpi")]
    pub(crate) fn read_dealing(&self, bytes: impl Read + Send, deal: Deal<'_>) -> Result<(Input, Placement)> {
        let (rest, input, placement) = self.read_unplaced(Box::new(bytes), Some(deal))?;
        self.named(deal(rest)).map(|()| (input, placement))
    }

    pub(crate) fn named<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.name.iter().fold(error, Error::at))
    }

    /// The cells, and apart from them all else.
    fn read_unplaced(&self, bytes: Bytes, deal: Option<Deal<'_>>) -> Result<(Pattern, Input, Placement)> {
        let (pattern, mut input, placement) = self.named(self.read_unnamed(bytes, deal))?;
        if let Some(name) = &self.name {
            input.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
        }
        Ok((pattern, input, placement))
    }

    fn read_unnamed(&self, bytes: Bytes, deal: Option<Deal<'_>>) -> Result<(Pattern, Input, Placement)> {
        let (memory, workers) = (&self.options.ledger(), &*self.options.workers);
        let mut lines = Lines::new(decoded(bytes)?, memory)?;
        let format = self.format.map_or_else(|| detect::format(&mut lines), Ok)?;
        let mut source =
            Source { lines, memory, workers, overrides: self.overrides, warnings: Vec::new(), deal };
        let content = match format {
            Format::Job => job::read(&mut source),
            Format::Pairs => pairs::read(&mut source),
            Format::Rle => rle::read(&mut source),
            Format::Macrocell => macrocell::read(&mut source),
            Format::Plaintext => plaintext::read(&mut source),
            Format::Life105 => life105::read(&mut source),
            Format::Life106 => life106::read(&mut source),
            Format::Apgcode => apgcode::read(&mut source),
            Format::Pbm => pbm::read(&mut source),
            Format::Checkpoint => checkpoint::read(&mut source),
            Format::Population => {
                Err(Error::new(ErrorKind::Unsupported, "population is written but not read"))
            }
        }?;
        // A gzip stream's checksum comes last.
        while let rest @ 1.. = source.lines.bytes(1)?.len() {
            source.lines.skip(rest, 0);
        }
        let Content { pattern, origin, grid: own_grid, rule, generation, steps } = content;
        let (grid, rule) = (source.grid(own_grid)?, self.overrides.rule.unwrap_or(rule));
        let universe = Universe::of(grid, rule, generation, Arc::default());
        let placement = Placement::new(origin, self.overrides.size(own_grid), grid);
        Ok((pattern, Input { universe, format, steps, warnings: source.warnings }, placement))
    }
}
