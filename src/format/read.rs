//! Turns a stream of bytes into cells, in any format.

use super::decode::{Bytes, decoded};
use super::lines::Lines;
use super::placement::Placement;
use super::source::{Content, Source};
use super::{
    Format, Overrides, apgcode, checkpoint, detect, job, life105, life106, macrocell, pairs, pbm, plaintext,
    rle,
};
use crate::pattern::{Deal, Pattern, State};
use crate::{Error, Options, Result};

/// What an input holds.
pub(crate) struct Parsed {
    /// Not yet moved to their place.
    pub cells: Pattern,
    pub placement: Placement,
    /// With no live cell.
    pub state: State,
    pub format: Format,
    pub steps: Option<u128>,
    pub warnings: Vec<String>,
}

/// Without a `format`, the content tells it. `deal` is as for [`Source`].
pub(crate) fn read(
    bytes: Bytes,
    format: Option<Format>,
    overrides: Overrides,
    options: &Options,
    deal: Option<Deal<'_>>,
) -> Result<Parsed> {
    let (memory, workers) = (&options.ledger(), &*options.workers);
    let mut lines = Lines::new(decoded(bytes)?, memory)?;
    let format = format.map_or_else(|| detect::format(&mut lines), Ok)?;
    let mut source = Source { lines, memory, workers, overrides, warnings: Vec::new(), deal };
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
        Format::Population => Err(Error::unsupported("population is written but not read")),
    }?;
    // A gzip stream's checksum comes last.
    while let rest @ 1.. = source.lines.bytes(1)?.len() {
        source.lines.skip(rest, 0);
    }
    let Content { pattern: cells, origin, grid: own_grid, rule, generation, steps } = content;
    let grid = source.grid(own_grid)?;
    let state = State { rule: overrides.rule.unwrap_or(rule), generation, ..State::empty(grid) };
    let placement = Placement::new(origin, overrides.size_for(own_grid), grid);
    Ok(Parsed { cells, placement, state, format, steps, warnings: source.warnings })
}
