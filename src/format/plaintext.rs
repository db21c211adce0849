//! LifeWiki's plaintext (`.cells`): a picture in `.` and `O`, with `!` comments.

use std::io::{self, Read, Write};

use super::limits::{MAX_LINE_BYTES, MAX_PICTURE_BYTES};
use super::lines::{Line, trim_start};
use super::runs::for_each_run;
use super::source::{Content, Origin, Source};
use crate::error::Remedy;
use crate::pattern::{Collector, State};
use crate::text::{quoted, size_text};
use crate::{Error, ErrorKind, Grid, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut cells = source.collectors()(Grid::INFINITE)?;
    let (mut row, mut rows, mut cols) = (0, 0, 0);
    while let Some(line) = source.lines.next()? {
        match line.text {
            [b'!' | b'#', ..] => {}
            [] => row += i64::from(row > 0),
            _ => {
                cols = read_row(line, (row, 0), &mut cells)?.max(cols);
                row += 1;
                rows = row;
            }
        }
    }
    let origin = Origin::Box { rows: rows as u128, cols: cols as u128 };
    Ok(Content::new(cells.finish(source.workers)?, origin))
}

/// Adds a line of a picture whose first cell is at `start`, and returns its width. A space is a dead cell.
pub(super) fn read_row(line: Line, start: (i64, i64), cells: &mut Collector) -> Result<i64> {
    let (mut text, mut width) = (line.indented, 0);
    while let [byte, rest @ ..] = text {
        match byte {
            b'O' | b'o' | b'*' | b'X' => {
                let col = start.1.checked_add(width).ok_or_else(Error::beyond_coordinates);
                line.locate(col.and_then(|col| cells.add_cell(start.0, col)))?;
            }
            b'.' | b' ' => {}
            // Word processors turn three dots into one character.
            0xe2 if text.starts_with("…".as_bytes()) => {
                (text, width) = (&text["…".len()..], width + 3);
                continue;
            }
            _ if width == 0 && trim_start(text).len() < text.len() => {
                text = trim_start(text);
                continue;
            }
            _ => {
                return Err(
                    line.error(format!("expected '.' or a live cell, 'O' or '*', found {}", quoted(text)))
                );
            }
        }
        (text, width) = (rest, width + 1);
    }
    Ok(width)
}

/// Writes the bounding box. No line is empty, because Golly would skip it.
pub(super) fn write(state: &State, out: &mut impl Write) -> Result<()> {
    let Some(bounds) = state.pattern.bounds() else { return Ok(writeln!(out, ".")?) };
    // The reader's buffer also holds a line ending and the byte after it.
    let too_wide = bounds.cols() > MAX_LINE_BYTES as i128 - 2;
    if too_wide || bounds.area() + bounds.rows() as u128 > MAX_PICTURE_BYTES {
        let [line, file] = [MAX_LINE_BYTES as u128, MAX_PICTURE_BYTES].map(size_text);
        let size = format!("{}x{}", bounds.rows(), bounds.cols());
        let message =
            format!("the plaintext format cannot hold {size} cells in {file}, with lines of {line}");
        return Err(Error::new(ErrorKind::Limit, message).with_remedy(Remedy::WriteAs(&[
            "rle",
            "mc",
            "population",
        ])));
    }
    for_each_run(&state.pattern, bounds, |run| {
        if run.rows_down > 0 {
            out.write_all(b"\n")?;
            (1..run.rows_down).try_for_each(|_| out.write_all(b".\n"))?;
        }
        repeat(b'.', run.dead, out)?;
        Ok(repeat(b'O', run.alive, out)?)
    })?;
    Ok(writeln!(out)?)
}

fn repeat(byte: u8, count: u64, out: &mut impl Write) -> io::Result<()> {
    match [byte; 64].get(..count as usize) {
        Some(few) => out.write_all(few),
        None => io::copy(&mut io::repeat(byte).take(count), out).map(drop),
    }
}
