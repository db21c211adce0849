//! LifeWiki's plaintext (`.cells`): a picture in `.` and `O`, with `!` comments.

use std::io::{self, Read, Write};

use super::board;
use super::headers::{by_header, refuse_include};
use super::limits::{GOLLY_LINE, MAX_LINE_BYTES, MAX_PICTURE_BYTES, too_large};
use super::lines::{Line, trim_start};
use super::runs::for_each_run;
use super::source::{Content, Source};
use crate::pattern::{Collector, State};
use crate::text::{quoted, size_text};
use crate::{Error, Grid, Result};

const LIVE: &[u8] = b"OoXx*";

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut cells = source.collectors()(Grid::INFINITE)?;
    let (mut row, mut rows, mut cols) = (0, 0, 0);
    let (mut letters, mut second_pattern) = (Letters::default(), None);
    // A rectangle of dots is as much a board, and its first live cell tells which.
    let mut may_be_board = source.request.format.is_none();
    // Among nothing but dots, a line of `#` is a row of the wrong length and no comment.
    let mut ragged = None;
    while let Some(line) = source.lines.upcoming()? {
        let is_dots = may_be_board && line.text.iter().all(|&byte| byte == b'.');
        let is_as_wide = row == rows && line.text.len() as i64 == cols;
        if may_be_board && rows > 0 && is_as_wide && !is_row(line.text) && may_be_row(line.text) {
            return board::read_after_dots(source, rows as u64, cols as usize);
        }
        match line.text {
            [b'!' | b'#', ..] => {
                refuse_hash_row(line, rows > 0).and_then(|()| refuse_include(line))?;
                let is_header = line.text.starts_with(b"!Name") || by_header(line.text).is_some();
                second_pattern = second_pattern.or((rows > 0 && is_header).then_some((line.number, rows)));
                may_be_board &= line.text[0] == b'#';
                if rows > 0 && line.text.iter().all(|&byte| byte == b'#') {
                    ragged.get_or_insert_with(|| line.expected(format_args!("a row of {cols} cells")));
                }
            }
            [] => row += i64::from(row > 0),
            _ => {
                may_be_board &= is_dots && (rows == 0 || is_as_wide);
                cols = read_row(line, (row, 0), &mut cells)?.max(cols);
                letters.note(line);
                row += 1;
                rows = row;
            }
        }
        source.lines.next()?;
    }
    if may_be_board && rows * cols > 1 {
        return ragged.map_or_else(|| board::read_after_dots(source, rows as u64, cols as usize), Err);
    }
    letters.check()?;
    if let Some(&(_, line)) =
        letters.live.first().filter(|_| !letters.is_irregular && source.request.format.is_none())
    {
        source.warn(
            line,
            "read the spaces as dead cells; if they only separate the cells, use the format board",
        );
    }
    if let Some((line, _)) = second_pattern.filter(|second| second.1 < rows) {
        source.warn_of_second_pattern(line, "put below the first");
    }
    source.picture(cells.finish(source.workers)?, rows as u64, cols as u64)
}

/// The live letters of a picture, for as long as it has no dead cell.
#[derive(Default)]
struct Letters {
    has_dead: bool,
    /// Each with its first line.
    live: Vec<(u8, u64)>,
    /// Whether any line is not letters at equal gaps.
    is_irregular: bool,
}

impl Letters {
    fn note(&mut self, line: Line) {
        let is_spaced = |text: &[u8]| {
            let pitch = 1 + text.iter().skip(1).take_while(|&&byte| byte == b' ').count();
            let is_in_place = |(at, byte)| if at % pitch == 0 { LIVE.contains(byte) } else { *byte == b' ' };
            pitch > 1 && text.len() > 2 * pitch && text.iter().enumerate().all(is_in_place)
        };
        self.is_irregular = self.is_irregular || !is_spaced(line.indented);
        for &byte in line.indented {
            self.has_dead |= !LIVE.contains(&byte);
            if self.has_dead {
                return;
            }
            if self.live.iter().all(|known| known.0 != byte) {
                self.live.push((byte, line.number));
            }
        }
    }

    /// With no dead cell, one of two letters must be meant as dead.
    fn check(&self) -> Result<()> {
        match self.live[..] {
            [(first, _), (second, line), ..] if !self.has_dead => {
                Err(board::unclear(&[&[first], &[second]]).at_line(line))
            }
            _ => Ok(()),
        }
    }
}

/// Whether it has nothing but what plaintext has in a row.
pub(super) fn is_row(text: &[u8]) -> bool {
    let is_cell = |byte: &u8| LIVE.contains(byte) || b". ".contains(byte);
    text.iter().all(is_cell)
        || String::from_utf8_lossy(text).replace('…', "").bytes().all(|byte| is_cell(&byte))
}

/// Whether it has so few symbols, and no words, that it may be a row of some picture even if it starts with `#`.
pub(super) fn may_be_row(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(|byte| LIVE.contains(byte) || b"#.-_01 \t,;".contains(byte))
}

/// Whether it is a row that starts with `#`, and not a comment.
fn is_hash_row(text: &[u8]) -> bool {
    text.starts_with(b"#")
        && text.contains(&b'.')
        && text.iter().all(|byte| b"#.".contains(byte) || LIVE.contains(byte))
}

/// Above the cells, a line of dots may be a ruler.
pub(super) fn refuse_hash_row(line: Line, is_after_cells: bool) -> Result<()> {
    if is_hash_row(line.text) && (is_after_cells || line.text.iter().any(|byte| LIVE.contains(byte))) {
        return Err(line
            .expected("a comment or a row of '.' and 'O'")
            .with_hint("'#' is a live cell only on a board"));
    }
    Ok(())
}

/// Whether a text that starts with this line is best refused by this reader, if by any.
pub(super) fn is_clear_start(text: &[u8]) -> bool {
    text.starts_with(b"!")
        || is_row(text) && text.iter().any(|byte| LIVE.contains(byte)) && text.contains(&b'.')
}

fn rows_of<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a [u8]> + Clone {
    lines.iter().map(|line| line.text).filter(|text| !matches!(text, [] | [b'!' | b'#', ..]))
}

/// Whether the first lines of a text are plaintext.
pub(super) fn is_likely(lines: &[Line]) -> bool {
    let has_any = lines.iter().any(|line| !line.is_comment());
    has_any && rows_of(lines).all(is_row) && !is_board(lines)
}

/// Whether these lines are a picture that this reader would get wrong: one in `#`, or with spaces or tabs between
/// its cells.
pub(super) fn is_board(lines: &[Line]) -> bool {
    let rows = rows_of(lines);
    let is_spaced = |row: &[u8]| row.split(|&byte| byte == b' ').all(|cell| cell.len() <= 1);
    let has_two_kinds =
        |row: &[u8]| row.iter().any(|byte| *byte != b' ' && !byte.eq_ignore_ascii_case(&row[0]));
    let has_spaced_dead = |row: &[u8]| row.len() > 1 && (row.contains(&b'.') || has_two_kinds(row));
    let has_letters = rows.clone().flatten().any(|byte| LIVE.contains(byte));
    let is_live_row = |text: &[u8]| {
        let is_full =
            text.iter().all(|&byte| byte == b'#') && rows.clone().any(|row| row.len() == text.len());
        is_full || text.contains(&b'.') && text.iter().all(|byte| b"#. ".contains(byte))
    };
    let has_hashes =
        !has_letters && lines.iter().any(|line| line.text.starts_with(b"#") && is_live_row(line.text));
    let is_sheet = lines.iter().any(|line| line.indented.starts_with(b"\t"))
        && rows.clone().all(|row| matches!(row, [letter] if LIVE.contains(letter)));
    rows.clone().all(is_row)
        && (has_hashes || is_sheet || rows.clone().all(is_spaced) && rows.clone().any(has_spaced_dead))
}

/// Adds a line of a picture whose first cell is at `start`, and returns its width. A space is a dead cell.
pub(super) fn read_row(line: Line, start: (i64, i64), cells: &mut Collector) -> Result<i64> {
    let (mut text, mut width) = (line.indented, 0);
    while let [byte, rest @ ..] = text {
        match byte {
            b'O' | b'o' | b'*' | b'X' | b'x' => {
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
        return Err(too_large(message));
    }
    if bounds.cols() > GOLLY_LINE {
        log::warn!(
            "Golly splits plaintext lines of more than {GOLLY_LINE} characters; it can open the format rle"
        );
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
