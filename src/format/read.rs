//! Turns a stream of bytes into cells, in any format.

use super::decode::{Bytes, decoded};
use super::detect::{self, Found};
use super::limits::{MAX_TITLE_LINES, SAMPLE_BYTES};
use super::lines::Lines;
use super::pasted::rule_in;
use super::placement::Placement;
use super::source::{Content, Request, Source};
use super::{
    Format, Overrides, apgcode, b0, board, checkpoint, job, life105, life106, macrocell, pairs, pbm,
    plaintext, rle,
};
use crate::error::Remedy;
use crate::pattern::{Deal, Pattern, State};
use crate::{Error, ErrorKind, Options, Result, Rule};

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

/// `deal` is as for [`Source`].
pub(crate) fn read(
    bytes: Bytes,
    request: &Request,
    overrides: Overrides,
    options: &Options,
    deal: Option<Deal<'_>>,
) -> Result<Parsed> {
    let (memory, workers) = (&options.ledger(), &*options.workers);
    let mut lines = Lines::new(decoded(bytes)?, memory)?;
    let (Found { format, title_end }, doubt) = find_format(&mut lines, request)?;
    let titled_rule = lines.peek(|lines| rule_in_title(lines, format, title_end))?;
    // RLE's own comments may stand among the prose.
    while format != Format::Rle && lines.number() < title_end && lines.next()?.is_some() {}
    let mut source =
        Source { lines, memory, workers, overrides, request, title_end, warnings: Vec::new(), deal };
    if let Some(line) = doubt {
        source
            .warn(line, "read as a list of cells in the format pairs, though it could be a board of 0 and 1");
    }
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
        Format::Board | Format::Csv => board::read(&mut source),
        Format::Population => Err(Error::unsupported("population is written but not read")),
    }?;
    // A gzip stream's checksum comes last.
    while let rest @ 1.. = source.lines.bytes(1)?.len() {
        source.lines.skip(rest, 0);
    }
    let format = content.format.unwrap_or(format);
    let Content { pattern: mut cells, origin, grid: own_grid, rule, generation, steps, lists_dead, .. } =
        content;
    let grid = source.grid(own_grid)?;
    if let Some((line, titled)) = titled_rule.filter(|titled| overrides.rule.is_none() && titled.1 != rule) {
        source.warn(line, format!("the rule is {rule}; {titled} is read only as part of a title"));
    }
    let state = State { rule: overrides.rule.unwrap_or(rule), generation, ..State::empty(grid) };
    let placement =
        Placement::new(origin, overrides.sides_for(own_grid), grid, request.keeps_outside && !lists_dead);
    // A checkpoint gives back whatever was saved.
    if format != Format::Checkpoint {
        state.rule.check_grid(grid)?;
    }
    if lists_dead {
        placement.check(cells.bounds())?;
        cells = cells.complement(placement.frame(), memory, workers)?;
    }
    if matches!(format, Format::Rle | Format::Macrocell) && own_grid == Some(grid) {
        source.warnings.extend(b0::warning(&state.rule, grid).map(String::from));
    }
    Ok(Parsed { cells, placement, state, format, steps, warnings: source.warnings })
}

/// With its line. A board's title is left to its reader, and is near the top.
fn rule_in_title(lines: &mut Lines, format: Format, title_end: u64) -> Result<Option<(u64, Rule)>> {
    let is_board = format == Format::Board;
    while lines.number() < if is_board { MAX_TITLE_LINES } else { title_end }
        && let Some(line) = lines.next()?.filter(|line| line.text.len() < SAMPLE_BYTES)
    {
        if let Some(rule) = rule_in(line).filter(|_| is_board || !line.is_comment()) {
            return Ok(Some((line.number, rule)));
        }
    }
    Ok(None)
}

/// As [`detect::or_pairs`], with the line of any doubt.
fn find_format(lines: &mut Lines, request: &Request) -> Result<(Found, Option<u64>)> {
    let mut detected = || detect::format(lines, request.alive.as_deref());
    let found = match request.format {
        None if request.allows_pairs && request.alive.is_none() => {
            return detect::or_pairs(detected(), lines);
        }
        None => detected()?,
        // These may have a title, which only detection finds.
        Some(format @ (Format::Job | Format::Rle | Format::Plaintext)) => match detected() {
            Ok(found) if found.format == format => found,
            Ok(found) if (format, found.format) == (Format::Plaintext, Format::Board) => {
                let message =
                    "expected plaintext, in '.' and 'O' with nothing between the cells, found a board";
                return Err(Error::input(message).with_remedy(Remedy::ReadAsBoard));
            }
            Err(error) if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Unsupported) => {
                return Err(error);
            }
            _ => format.into(),
        },
        Some(format) => format.into(),
    };
    if request.alive.is_some() && !matches!(found.format, Format::Board | Format::Csv) {
        return Err(Error::input(format!(
            "a live symbol is given, but the format is {}, not a board",
            found.format
        )));
    }
    Ok((found, None))
}
