//! Run-length encoding, with Golly's `#CXRLE` line for the position and generation.

use std::io::Write;

use super::Overrides;
use super::limits::{GOLLY_SIDE, MAX_LIVE_RUN};
use super::lines::{Line, trim_start};
use super::runs::for_each_run;
use super::source::{Content, Origin, RuleLine, Source};
use super::states::States;
use crate::geometry::Rect;
use crate::pattern::{Collector, State};
use crate::rule::suffix;
use crate::text::{Flaw, count, described_coordinate, described_count, quoted};
use crate::{Error, ErrorKind, Grid, Result};

const LINE_LENGTH: usize = 70;

#[derive(Default)]
struct Header {
    rule: RuleLine,
    generation: u128,
    /// Golly's y and x of the first cell.
    position: Option<(i64, i64)>,
    /// Only ever used to centre the pattern.
    rows: u128,
    cols: u128,
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut header = Header::default();
    let (mut body, collector) = (None, source.collectors());
    while let Some(line) = source.lines.next()? {
        let text = if body.is_none() { line.locate(header.take(line, source.overrides))? } else { line.text };
        if text.is_empty() {
            continue;
        }
        let body = match &mut body {
            Some(body) => body,
            None => body.insert(Body::new(&header, collector(Grid::INFINITE)?)),
        };
        body.take(text, line.number)?;
        if body.ended {
            break;
        }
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
    let Header { rule, generation, position, rows, cols } = header;
    let origin = if position.is_some() { Origin::Centre } else { Origin::Box { rows, cols } };
    Ok(Content { generation, ..Content::new(body.cells.finish(source.workers)?, origin).with_rule(rule) })
}

impl Header {
    /// Takes in a line from before the cells, and returns any part of it that is cells.
    fn take<'a>(&mut self, line: Line<'a>, overrides: Overrides) -> Result<&'a [u8]> {
        // `#R` is more often an offset, which Golly ignores.
        let old_rule = line.tagged(b"#r").or(line.tagged(b"#R")).filter(|text| text.contains(&b'/'));
        if let Some(text) = line.tagged(b"#CXRLE") {
            self.take_extension(text)?;
        } else if let Some(text) = old_rule.filter(|text| !text.contains(&b' ')) {
            self.rule = RuleLine::parse(text, overrides)?;
        } else if !line.is_comment() {
            return self.take_settings(line.text, overrides);
        }
        Ok(&[])
    }

    /// Takes `Pos=-7,-20 Gen=5`.
    fn take_extension(&mut self, mut text: &[u8]) -> Result<()> {
        while let Some((key, rest)) = setting(text) {
            let (value, rest) = split_word(rest);
            text = trim_start(rest);
            if key.eq_ignore_ascii_case(b"pos") {
                let y;
                (y, text) = split_word(text.strip_prefix(b",").map_or(&[], trim_start));
                self.position =
                    Some((described_coordinate(y, "y of Pos")?, described_coordinate(value, "x of Pos")?));
            } else if key.eq_ignore_ascii_case(b"gen") {
                self.generation = described_count(value, "generation")?;
            }
        }
        match trim_start(text) {
            [] => Ok(()),
            rest => {
                Err(Error::input(format!("expected Pos=X,Y or Gen=N after #CXRLE, found {}", quoted(rest))))
            }
        }
    }

    /// Takes `x = 3, y = 3, rule = B3/S23`, and returns what follows: a paste can join the cells to it.
    fn take_settings<'a>(&mut self, mut text: &'a [u8], overrides: Overrides) -> Result<&'a [u8]> {
        while let Some((key, rest)) = setting(text) {
            if key.eq_ignore_ascii_case(b"rule") {
                let joined = rest.iter().any(|byte| b"$!".contains(byte));
                let end = rest.iter().position(|byte| *byte == b'#' || joined && byte.is_ascii_whitespace());
                let (rule, cells) = rest.split_at(end.unwrap_or(rest.len()));
                if !rule.is_empty() {
                    self.rule = RuleLine::parse(rule.strip_suffix(b",").unwrap_or(rule), overrides)?;
                }
                return Ok(if cells.starts_with(b"#") { &[] } else { cells });
            }
            let (value, rest) = split_word(rest);
            let side = match key {
                b"x" | b"X" => &mut self.cols,
                b"y" | b"Y" => &mut self.rows,
                _ => return Err(Error::input(format!("expected x, y or rule, found {}", quoted(key)))),
            };
            *side = match count(value) {
                Err(Flaw::Negative | Flaw::TooLarge) => 0,
                _ => described_count(value, "size")?,
            };
            text = trim_start(rest);
            text = text.strip_prefix(b",").map_or(text, trim_start);
        }
        Ok(if text.starts_with(b"#") { &[] } else { text })
    }
}

/// The key of a `key = value` that starts `text`, and all from its value on.
fn setting(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = trim_start(text);
    let (key, rest) = text.split_at(text.iter().position(|byte| !byte.is_ascii_alphabetic())?);
    Some((key, trim_start(trim_start(rest).strip_prefix(b"=")?)))
}

/// Splits before the first comma or space.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(
        text.iter().position(|&byte| byte == b',' || !byte.is_ascii_graphic()).unwrap_or(text.len()),
    )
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

    fn take(&mut self, mut text: &[u8], line: u64) -> Result<()> {
        self.line = line;
        while let [byte, rest @ ..] = text {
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
                    break;
                }
                b'#' => break,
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
        Ok(())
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
    let (down, right) = Origin::Centre.within(state.grid.size());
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
    let rule = suffix::spelled(state.rule, state.grid);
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
