//! A board: a full rectangle of two symbols, or a matrix of 0 and 1. It is a walled grid of its size.
//!
//! A [`survey`] of the first lines finds how the board is drawn. Then [`rows`] follows it line by line.

mod rows;
mod split;
mod survey;
mod symbols;
mod write;

use rows::Rows;
use split::{Layout, trimmed};
use survey::{Drawing, Sample, is_remark};
pub(super) use symbols::unclear;
pub(super) use write::{obstacle, write};

use super::Format;
use super::items::Items;
use super::lines::Lines;
use super::source::{Content, Source};
use crate::{Error, Grid, Result};

/// How much a text is like a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Unlike,
    /// Most of its lines are rows, but its reader will find fault.
    Flawed,
    /// It reads as one. If it has no size line, this is the line of its first row.
    Sound(Option<u64>),
}

/// Reads nothing away.
pub(super) fn likeness(lines: &mut Lines, alive: Option<&str>) -> Result<Likeness> {
    let Sample { items, is_whole } = Sample::of(lines)?;
    let Some(drawing) = Drawing::of(&items, alive) else { return Ok(Likeness::Unlike) };
    let mut rows = Rows::new(drawing.clone(), alive);
    let mut read = || {
        items.iter().try_for_each(|item| if rows.has_ended { Ok(()) } else { rows.take(item).map(drop) })?;
        if is_whole || rows.has_ended { rows.finish() } else { Ok(()) }
    };
    let is_sound = read().is_ok() && rows.count > 0;
    let is_usual = drawing.names.iter().all(|name| symbols::is_usual(name));
    let others =
        items.iter().filter(|item| !trimmed(&item.text).is_empty() && !is_remark(&item.text)).count();
    let is_numeric = drawing.is_numeric();
    // Lists of numbers have many short lines, and comments may be ruled off.
    let is_wide = drawing.width > 2 || !is_numeric && (drawing.width == 2 || is_usual);
    let is_most = is_wide
        && (drawing.rows > 1 || drawing.rows == 1 && is_usual && !is_numeric)
        && 2 * drawing.rows >= others;
    Ok(match () {
        () if is_sound && (is_whole || is_wide || is_usual) && !rows.has_ended
            || is_sound && (is_most || rows.has_size() && is_wide) =>
        {
            Likeness::Sound(
                (!rows.has_size() && drawing.layout == Layout::SideBySide).then_some(rows.first_line),
            )
        }
        () if is_most => Likeness::Flawed,
        () => Likeness::Unlike,
    })
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let items = Sample::of(&mut source.lines)?.items;
    let Some(drawing) = Drawing::of(&items, source.request.alive.as_deref()) else {
        let found = items.iter().find(|item| !trimmed(&item.text).is_empty());
        let refusal = |found: &str| format!("expected a board, whose rows have two symbols, found {found}");
        return Err(found.map_or_else(
            || Error::input(refusal("an empty input")),
            |item| item.error(refusal(&item.quoted())),
        ));
    };
    drop(items);
    read_rows(source, Rows::new(drawing, source.request.alive.as_deref()))
}

/// Reads the rest of a board whose first rows, all of `.`, have been read.
pub(super) fn read_after_dots(source: &mut Source, rows: u64, width: usize) -> Result<Content> {
    read_rows(source, Rows::after_dots(rows, width)?)
}

fn read_rows(source: &mut Source, mut rows: Rows) -> Result<Content> {
    let mut cells = source.collectors()(Grid::INFINITE)?;
    let mut items = Items::of_symbols(symbols::is_row);
    rows.may_be_pairs &= source.request.format.is_none();
    while !rows.has_ended
        && let Some(item) = items.next(&mut source.lines)?
    {
        if rows.take(item)? {
            let row = rows.count as i64 - 1;
            (0..).zip(&rows.words).try_for_each(|(index, &word)| cells.add_word(row, index, word))?;
        }
    }
    let end = |message: &str| Error::input(message).at_line(source.lines.number());
    if items.is_open() && !rows.has_ended {
        return Err(end("the file ends before the list is closed; it is cut short"));
    }
    if rows.count == 0 {
        return Err(end("expected a board's first row, found the end of the input"));
    }
    rows.finish()?;
    rows.warnings.iter().for_each(|(line, message)| source.warn(*line, message));
    let (height, width) = (rows.count, rows.width() as u64);
    let content = source.picture(cells.finish(source.workers)?, height, width)?;
    // Such as a picture within a fence, or with words below it.
    if rows.is_plaintext() && source.request.format.is_none() && source.request.alive.is_none() {
        return Ok(Content { format: Some(Format::Plaintext), ..content });
    }
    Ok(Content { grid: Some(Grid::walled(height, width)?), format: Some(Format::Board), ..content })
}
