//! The main job: a grid size, a count, that many cells and a step count, each on its own line.

use std::io::Write;

use super::fields::{exactly, fields, is_blank};
use super::lines::{Line, Lines};
use super::pair_lines::{self, Order};
use super::source::{Content, Origin, Source};
use crate::error::Remedy;
use crate::pattern::State;
use crate::text::{described_count, is_number, quoted};
use crate::{Error, ErrorKind, Grid, Options, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let grid = next_entry(&mut source.lines, "the numbers of rows and columns", read_size)?;
    let (count, count_line) = next_entry(&mut source.lines, "the number of live cells", |line| {
        let [count] = exactly(line.text)
            .ok_or_else(|| line.expected("the number of live cells").with_remedy(Remedy::ReadAsPairs))?;
        Ok((line.locate(described_count(count, "cell count"))?, line.number))
    })?;
    let declared = format!("line {count_line} gives the number of cells as {count}");

    let most = u64::try_from(count).unwrap_or(u64::MAX);
    let (pattern, found) = pair_lines::read(source, source.grid(Some(grid))?, Order::RowFirst, most)?;
    if found < most {
        let expected = format!("the row and column of cell {}", found + 1);
        let refuse = |line: Line| Err(pair_lines::refusal(line, Order::RowFirst, &expected));
        return next_entry(&mut source.lines, &expected, refuse).map_err(|error| error.with_hint(&declared));
    }
    let steps = read_steps(source, &declared)?;
    Ok(Content { grid: Some(grid), steps: Some(steps), ..Content::new(pattern, Origin::Grid) })
}

/// Parses the next line that is not blank or a comment.
fn next_entry<T>(lines: &mut Lines, what: &str, parse: impl FnOnce(Line) -> Result<T>) -> Result<T> {
    while let Some(line) = lines.next()? {
        if !is_blank(line.text) {
            return parse(line);
        }
    }
    Err(Error::input(format!("expected {what}, found the end of the input")).at_line(lines.number() + 1))
}

fn read_size(line: Line) -> Result<Grid> {
    let [rows, cols] =
        exactly(line.text).ok_or_else(|| line.expected("two numbers, the rows and columns"))?;
    let side = |text, what| {
        let too_long = || format!("the {what} {} is too large: a side is at most 2^63-1", quoted(text));
        let side = i64::try_from(described_count(text, what)?);
        side.map(i64::unsigned_abs).map_err(|_| Error::new(ErrorKind::Limit, too_long()))
    };
    Grid::walled(line.locate(side(rows, "row count"))?, line.locate(side(cols, "column count"))?)
}

/// Reads the step count and all that follows it.
fn read_steps(source: &mut Source, declared: &str) -> Result<u128> {
    let mut first_words = None;
    let mut check_rest = |line: Line, skip: usize| {
        let rest = || fields(line.text).skip(skip);
        if rest().any(is_number) {
            let error = line.expected("no more numbers after the step count");
            return Err(error.with_hint(&format!("{declared}: that is wrong, or a second job follows")));
        }
        if first_words.is_none() && rest().next().is_some() {
            first_words = Some((line.number, quoted(line.text)));
        }
        Ok(())
    };
    let steps = next_entry(&mut source.lines, "the step count", |line| {
        if exactly::<2>(line.text).is_some_and(|pair| pair.into_iter().all(is_number)) {
            let message = format!("expected the step count, found a pair, {}", quoted(line.text));
            return Err(line.error(message).with_hint(declared));
        }
        let steps = line.locate(described_count(fields(line.text).next().unwrap_or(b""), "step count"))?;
        check_rest(line, 1).map(|()| steps)
    })?;
    while let Some(line) = source.lines.next()? {
        check_rest(line, 0)?;
    }
    if let Some((line, words)) = first_words {
        source.warn(line, format!("ignored the words after the step count: {words}"));
    }
    Ok(steps)
}

pub(super) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    let (rows, cols) = state.grid.size().unwrap_or_default();
    writeln!(out, "{rows} {cols}\n{}", state.pattern.population())?;
    pair_lines::write(&state.pattern, Order::RowFirst, (0, 0), out, &options.workers)?;
    Ok(writeln!(out, "0")?)
}
