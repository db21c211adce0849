//! Netpbm's bitmaps: P1, a digit a cell, and P4, a bit a cell. Black (1) is alive.

use std::io::{self, Read, Write};

use super::frame::{for_each_row, frame};
use super::limits::{MAX_PICTURE_BYTES, too_large};
use super::lines::Lines;
use super::source::{Content, Origin, Source};
use crate::geometry::Rect;
use crate::pattern::{Collector, Pattern, State};
use crate::text::{described_count, quoted, size_text};
use crate::{Error, ErrorKind, Grid, Options, Result};

/// Longer than any side that is in range.
const MAX_WORD: usize = 64;

/// Swaps between our order, with the leftmost cell in the lowest bit of a little-endian word, and
/// P4's, with it in the highest bit of the first byte.
#[inline]
fn mirror_bytes(word: u64) -> u64 {
    word.reverse_bits().swap_bytes()
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let collector = source.collectors();
    let mut text = Text { lines: &mut source.lines, line: 1 };
    let binary = match &text.word()?[..] {
        b"P1" => false,
        b"P4" => true,
        other => return Err(Error::input(format!("expected P1 or P4, found {}", quoted(other))).at_line(1)),
    };
    let (cols, rows) = (text.side("width")?, text.side("height")?);
    let grid = Grid::walled(rows, cols)?;
    let mut cells = collector(grid)?;
    if binary {
        // One space ends the header. The next byte is cells, even if it looks like another.
        text.next()?;
        for row in (0..rows as i64).take_while(|_| cols > 0) {
            read_binary_row(text.lines, row, cols, &mut cells)?;
        }
    } else {
        for row in (0..rows as i64).take_while(|_| cols > 0) {
            text.read_row(row, cols, &mut cells)?;
        }
    }
    // A binary file that has been through a text conversion is longer, and its rows are shifted.
    if text.skip_spaces()?.is_some() {
        source.warnings.push(format!("ignored what follows the picture's {cols} columns and {rows} rows"));
    }
    let origin = Origin::Box { rows: rows.into(), cols: cols.into() };
    Ok(Content { grid: Some(grid), ..Content::new(cells.finish(source.workers)?, origin) })
}

fn cut_short(row: i64) -> Error {
    Error::input(format!("the picture ends early, after {row} whole rows"))
}

fn read_binary_row(lines: &mut Lines, row: i64, cols: u64, cells: &mut Collector) -> Result<()> {
    let (whole_words, last_cols) = ((cols / 64) as i64, cols % 64);
    let mut index = 0;
    while index < whole_words {
        let words = lines.bytes(8)?.as_chunks().0;
        let count = (index..whole_words).zip(words).try_fold(0, |count, (index, word)| {
            cells.add_word(row, index, mirror_bytes(u64::from_le_bytes(*word))).map(|()| count + 1)
        })?;
        if count == 0 {
            return Err(cut_short(row));
        }
        lines.skip(8 * count, 0);
        index += count as i64;
    }
    let (mut last, length) = ([0; 8], last_cols.div_ceil(8) as usize);
    last[..length].copy_from_slice(lines.bytes(length)?.get(..length).ok_or_else(|| cut_short(row))?);
    lines.skip(length, 0);
    cells.add_word(row, index, mirror_bytes(u64::from_le_bytes(last)) & !(u64::MAX << last_cols))
}

/// The parts of a file that are text, in which line breaks mean no more than spaces.
struct Text<'a, 'b> {
    lines: &'a mut Lines<'b>,
    line: u64,
}

impl Text<'_, '_> {
    /// Takes a byte. A comment counts as the line break that ends it.
    fn next(&mut self) -> Result<Option<u8>> {
        let mut in_comment = false;
        while let Some(&byte) = self.lines.bytes(1)?.first() {
            self.lines.skip(1, 0);
            self.line += u64::from(byte == b'\n');
            in_comment = byte == b'#' || in_comment && !matches!(byte, b'\n' | b'\r');
            if !in_comment {
                return Ok(Some(byte));
            }
        }
        Ok(None)
    }

    /// The next byte that is not a space, which is not taken.
    fn skip_spaces(&mut self) -> Result<Option<u8>> {
        loop {
            match self.lines.bytes(1)?.first() {
                Some(&byte) if is_space(byte) => self.next()?,
                other => return Ok(other.copied()),
            };
        }
    }

    fn word(&mut self) -> Result<Vec<u8>> {
        self.skip_spaces()?;
        let bytes = self.lines.bytes(MAX_WORD)?.iter().take(MAX_WORD);
        let word: Vec<u8> = bytes.copied().take_while(|&byte| !is_space(byte)).collect();
        self.lines.skip(word.len(), 0);
        Ok(word)
    }

    fn side(&mut self, what: &str) -> Result<u64> {
        let side = described_count(&self.word()?, what).and_then(|side| {
            u64::try_from(side).map_err(|_| Error::new(ErrorKind::Limit, "a side is at most 2^63-1"))
        });
        side.map_err(|error| error.at_line(self.line))
    }

    fn read_row(&mut self, row: i64, cols: u64, cells: &mut Collector) -> Result<()> {
        for first in (0..cols).step_by(64) {
            let (mut bits, mut done, wanted) = (0, 0, (cols - first).min(64));
            while done < wanted {
                match self.skip_spaces()? {
                    Some(b'0' | b'1') => {}
                    Some(other) => {
                        let error = Error::input(format!("expected 0 or 1, found {}", quoted([other])));
                        return Err(error.at_line(self.line));
                    }
                    None => return Err(cut_short(row).at_line(self.line)),
                }
                let mut taken = 0;
                for &byte in self.lines.bytes(1)? {
                    match byte {
                        b'0' | b'1' if done < wanted => {
                            (bits, done) = (bits | u64::from(byte & 1) << done, done + 1)
                        }
                        b' ' => {}
                        _ => break,
                    }
                    taken += 1;
                }
                self.lines.skip(taken, 0);
            }
            cells.add_word(row, (first / 64) as i64, bits)?;
        }
        Ok(())
    }
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'#' | 0x0b | 0x1a)
}

/// Why a picture of this size is not written by so many processes.
pub(super) fn obstacle(rows: u128, cols: u128, writers: usize) -> Option<String> {
    let most_bytes = MAX_PICTURE_BYTES * writers as u128;
    let most = size_text(most_bytes);
    (rows.saturating_mul(cols.div_ceil(8)) > most_bytes)
        .then(|| format!("cannot hold {rows}x{cols} cells in its limit of {most}"))
}

pub(crate) fn check(frame: Rect, writers: usize) -> Result<()> {
    let Some(obstacle) = obstacle(frame.rows() as u128, frame.cols() as u128, writers) else { return Ok(()) };
    Err(too_large(format!("the pbm format {obstacle}")))
}

pub(super) fn write(state: &State, out: &mut dyn Write, options: &Options) -> Result<()> {
    let frame = frame(state.grid, || state.pattern.bounds());
    check(frame, 1)?;
    write_rows(&state.pattern, frame, &header(frame), out, options)
}

pub(crate) fn header(frame: Rect) -> String {
    format!("P4\n{} {}\n", frame.cols(), frame.rows())
}

/// `frame` holds every live cell. If it fails for lack of memory, not even `header` is written.
pub(crate) fn write_rows(
    pattern: &Pattern,
    frame: Rect,
    header: &str,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let row_bytes = (frame.cols() as u64).div_ceil(8);
    let memory = options.ledger();
    let _row =
        memory.claim("a row of the picture", if frame.is_empty() { 0 } else { 2 * u128::from(row_bytes) })?;
    out.write_all(header.as_bytes())?;
    if frame.is_empty() {
        return Ok(());
    }
    let mut written = 0;
    let mut blank_rows_to = |row: u64, out: &mut dyn Write| {
        let blank = row - std::mem::replace(&mut written, row + 1);
        io::copy(&mut io::repeat(0).take(blank * row_bytes), out)
    };
    for_each_row(pattern, frame, |row, words| {
        blank_rows_to(row, out)?;
        words.iter_mut().for_each(|word| *word = mirror_bytes(*word).to_le());
        Ok(out.write_all(&bytemuck::cast_slice(words)[..row_bytes as usize])?)
    })?;
    blank_rows_to(frame.rows() as u64, out)?;
    Ok(())
}
