//! Run-length encoding, with Golly's `#CXRLE` line for the position and generation.

mod header;
mod short_runs;

use std::io::Write;

use header::Header;

use super::headers::by_header;
use super::limits::{GOLLY_SIDE, MAX_LIVE_RUN, SAMPLE_BYTES};
use super::lines::{Line, first_line, trim_end, trim_start};
use super::pasted::{rle_header_at, unwrapped};
use super::runs::for_each_run;
use super::source::{Content, Origin, Source};
use super::states::States;
use crate::geometry::Rect;
use crate::pattern::{Collector, State};
use crate::text::quoted;
use crate::{Error, ErrorKind, Grid, Result};

const LINE_LENGTH: usize = 70;

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut header = Header::default();
    let (mut body, collector) = (None, source.collectors());
    let mut second_pattern = None;
    while let Some(line) = source.lines.next()? {
        let line = Line { text: unwrapped(line.text), ..line };
        let text = match &body {
            _ if line.number <= source.title_end && !line.is_comment() => continue,
            None => header.take(line, source.overrides)?,
            Some(_) if line.is_comment() => header.take_comment(line, source.overrides).map(|()| &[][..])?,
            Some(_) => line.text,
        };
        if text.is_empty() {
            continue;
        }
        let body = match &mut body {
            Some(body) => body,
            None => {
                header.check()?;
                // Dead cells can be turned into live ones only once all are known.
                let is_kept = header.rule.lists_dead(header.generation);
                let cells = if is_kept { Collector::new(source.memory) } else { collector(Grid::INFINITE) };
                body.insert(Body::new(&header, cells?))
            }
        };
        if let Some(rest) = body.take(text, line.number)? {
            second_pattern = starts_pattern(rest).then_some(line.number);
            break;
        }
    }
    header.check()?;
    let (mut number, mut rest) = (source.lines.number(), source.lines.bytes(SAMPLE_BYTES)?);
    while second_pattern.is_none() && !rest.is_empty() {
        let (line, length) = first_line(rest);
        (number, rest) = (number + 1, &rest[length..]);
        second_pattern = starts_pattern(trim_end(line)).then_some(number);
    }
    if let Some(line) = second_pattern {
        source.warn_of_second_pattern(line, "ignored");
    }
    let body = match body {
        Some(body) => body,
        None => Body::new(&header, collector(Grid::INFINITE)?),
    };
    if body.count.is_some() {
        return Err(Error::input("the file ends after a run count; it is cut short").at_line(body.line));
    }
    if !body.ended {
        source.warn(source.lines.number(), "the pattern has no final '!'; the file may be cut short");
    }
    body.states.finish(source);
    let Header { rule, generation, position, rows, cols, .. } = header;
    let origin = if position.is_some() { Origin::Centre } else { Origin::Box { rows, cols } };
    Ok(Content::of_golly(body.cells.finish(source.workers)?, origin, rule, generation))
}

/// Whether a line could be cells with no header.
pub(super) fn is_body(text: &[u8]) -> bool {
    let before_end = text.split(|&byte| byte == b'!').next().unwrap_or(text);
    before_end.iter().all(|byte| b"0123456789bo.A$ \t".contains(byte))
        && text.iter().any(|byte| b"bo$!".contains(byte))
        && !text.starts_with(b"!")
}

/// Whether text after the final `!` is more than a comment.
fn starts_pattern(text: &[u8]) -> bool {
    let text = unwrapped(trim_start(text));
    let has = |letters: &[u8]| text.iter().any(|byte| letters.contains(byte));
    let is_header = by_header(text).is_some_and(|format| format != super::Format::Rle);
    let is_picture =
        text.len() > 2 && text.iter().all(|byte| b".O*".contains(byte)) && has(b".") && has(b"O*");
    is_header
        || is_picture
        || !text.starts_with(b"#") && rle_header_at(text).is_some()
        || is_body(text) && has(b"oA") && text.ends_with(b"!")
}

struct Body<'a> {
    cells: Collector<'a>,
    states: States,
    left: i128,
    /// Where the next run starts. It may pass `i64` as long as no live cell follows.
    row: i128,
    col: i128,
    /// Digits so far. A line break may fall inside a count.
    count: Option<u64>,
    line: u64,
    ended: bool,
}

impl<'a> Body<'a> {
    fn new(header: &Header, cells: Collector<'a>) -> Self {
        let (top, left) = header.position.map_or((0, 0), |(y, x)| (y.into(), x.into()));
        let states = States::new(header.rule);
        Self { cells, states, left, row: top, col: left, count: None, line: 0, ended: false }
    }

    /// Returns what follows the final `!`, if that is on this line.
    fn take<'b>(&mut self, mut text: &'b [u8], line: u64) -> Result<Option<&'b [u8]>> {
        self.line = line;
        while let [byte, rest @ ..] = self.take_short_runs(&mut text)? {
            let here = std::mem::replace(&mut text, rest);
            match byte {
                b'0'..=b'9' => {
                    let count = self.count.unwrap_or(0).checked_mul(10);
                    let count = count.and_then(|count| count.checked_add((byte - b'0').into()));
                    self.count =
                        Some(count.ok_or_else(|| self.past_limit("a run count is at most 2^64-1".into()))?);
                }
                b'b' | b'.' => self.run(false)?,
                // Hundreds of states take two letters.
                b'p'..=b'y' if matches!(rest, [b'A'..=b'X', ..]) => {
                    self.state_run(24 * u32::from(byte - b'o') + u32::from(rest[0] - b'@'))?;
                    text = &rest[1..];
                }
                b'o' | b'x' | b'y' | b'z' => self.run(true)?,
                b'A'..=b'X' => self.state_run((byte - b'@').into())?,
                b'$' => (self.row, self.col) = (self.row + i128::from(self.take_count()?), self.left),
                b'!' if self.count.is_none() => {
                    self.ended = true;
                    return Ok(Some(rest));
                }
                b'#' => break,
                b'[' | b'`' if unwrapped(here).is_empty() => break,
                _ if trim_start(here).len() < here.len() => text = trim_start(here),
                _ => {
                    let expected =
                        if self.count.is_some() { "b, o or $ after a run count" } else { "b, o, $ or !" };
                    return Err(
                        Error::input(format!("expected {expected}, found {}", quoted(here))).at_line(line)
                    );
                }
            }
        }
        Ok(None)
    }

    /// Takes some that start the text, and returns the rest.
    fn take_short_runs<'b>(&mut self, text: &mut &'b [u8]) -> Result<&'b [u8]> {
        let Self { cells, count, row, col, line, .. } = self;
        if let (None, Ok(row), Ok(_)) =
            (count, i64::try_from(*row), i64::try_from(*col + short_runs::MAX_CELLS))
        {
            let add = |bits: u64, length: u32| {
                let (index, bits) = (*col as i64 >> 6, u128::from(bits) << (*col & 63));
                *col += i128::from(length);
                cells.add_word(row, index, bits as u64)?;
                cells.add_word(row, index + 1, (bits >> 64) as u64)
            };
            *text = &text[short_runs::take(text, add).map_err(|error| error.at_line(*line))?..];
        }
        Ok(text)
    }

    fn past_limit(&self, message: String) -> Error {
        Error::new(ErrorKind::Limit, message)
            .with_hint("macrocell files hold larger patterns")
            .at_line(self.line)
    }

    #[inline]
    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            // Golly reads it as 1, and others as 0.
            Some(0) => Err(Error::input("expected a run count of 1 or more, found 0").at_line(self.line)),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn state_run(&mut self, state: u32) -> Result<()> {
        let alive = self.states.is_alive(state, self.line)?;
        self.run(alive)
    }

    #[inline]
    fn run(&mut self, alive: bool) -> Result<()> {
        let (first, count) = (self.col, self.take_count()?);
        self.col += i128::from(count);
        if !alive {
            return Ok(());
        }
        if count > MAX_LIVE_RUN {
            return Err(
                self.past_limit(format!("a run of live cells is at most {MAX_LIVE_RUN} long, found {count}"))
            );
        }
        let added = match (i64::try_from(self.row), i64::try_from(self.col - 1)) {
            (Ok(row), Ok(last)) => self.cells.add_run(row, first as i64, last),
            _ => Err(Error::beyond_coordinates()),
        };
        added.map_err(|error| error.at_line(self.line))
    }
}

pub(super) fn write(state: &State, out: &mut impl Write) -> Result<()> {
    let (down, right) = Origin::Centre.within(state.grid.sides(), false);
    let bounds = state.pattern.bounds();
    let placed = bounds.map_or(Rect::at(0, 0, 0, 0), |bounds| bounds.moved((-down).into(), (-right).into()));
    if !Rect::at(0, 0, 1, 1).grown((GOLLY_SIDE / 2).into()).contains(placed) {
        log::warn!(
            "Golly cannot open RLE with cells more than 10^9 from the origin; it can open the format mc"
        );
    }
    write!(out, "#CXRLE Pos={},{}", placed.left, placed.top)?;
    if state.generation > 0 {
        write!(out, " Gen={}", state.generation)?;
    }
    let rule = state.rule.to_string_with_grid(state.grid);
    writeln!(out, "\nx = {}, y = {}, rule = {rule}", placed.cols(), placed.rows())?;

    let mut column = 0;
    let mut put = |count: u64, letter: u8| {
        let mut buffer = itoa::Buffer::new();
        let digits = if count > 1 { buffer.format(count) } else { "" };
        if column + digits.len() >= LINE_LENGTH {
            out.write_all(b"\n")?;
            column = 0;
        }
        column += digits.len() + 1;
        digits.bytes().chain([letter]).try_for_each(|byte| out.write_all(&[byte]))
    };
    if let Some(bounds) = bounds {
        for_each_run(&state.pattern, bounds, |mut run| {
            for (count, letter) in [(run.rows_down, b'$'), (run.dead, b'b')] {
                if count > 0 {
                    put(count, letter)?;
                }
            }
            while run.alive > MAX_LIVE_RUN {
                put(MAX_LIVE_RUN, b'o')?;
                run.alive -= MAX_LIVE_RUN;
            }
            Ok(put(run.alive, b'o')?)
        })?;
    }
    put(1, b'!')?;
    Ok(writeln!(out)?)
}
