//! Writes the whole grid as a board of `.` and `#`, or as CSV of 0 and 1.

use std::io::Write;

use crate::format::Format;
use crate::format::frame::{for_each_row, frame};
use crate::format::limits::{MAX_LINE_BYTES, MAX_PICTURE_BYTES, too_large};
use crate::pattern::State;
use crate::text::size_text;
use crate::{Options, Result};

/// A dead cell and a live one, each with what follows it.
fn spellings(format: Format) -> [&'static [u8]; 2] {
    if format == Format::Csv { [b"0,", b"1,"] } else { [b".", b"#"] }
}

/// Why a board of this size is not written.
pub(crate) fn obstacle(format: Format, rows: u128, cols: u128) -> Option<String> {
    let line = cols.saturating_mul(spellings(format)[0].len() as u128).saturating_add(2);
    let [most_line, most] = [MAX_LINE_BYTES as u128, MAX_PICTURE_BYTES];
    (line > most_line || rows.saturating_mul(line) > most).then(|| {
        format!(
            "cannot hold {rows}x{cols} cells in {}, with lines of {}",
            size_text(most),
            size_text(most_line)
        )
    })
}

pub(crate) fn write(state: &State, format: Format, out: &mut dyn Write, options: &Options) -> Result<()> {
    let frame = frame(state.grid, || state.pattern.bounds());
    if let Some(obstacle) = obstacle(format, frame.rows() as u128, frame.cols() as u128) {
        return Err(too_large(format!("the {format} format {obstacle}")));
    }
    if frame.is_empty() {
        return Ok(());
    }
    let (cols, [dead, alive]) = (frame.cols() as usize, spellings(format));
    let memory = options.ledger();
    let _row = memory.claim("a row of the board", (cols * dead.len() + cols / 8) as u128)?;
    let mut line = dead.repeat(cols);
    line.truncate((cols - 1) * dead.len() + 1);
    line.push(b'\n');
    let mut written = 0;
    for_each_row(&state.pattern, frame, |row, words| {
        (std::mem::replace(&mut written, row + 1)..row).try_for_each(|_| out.write_all(&line))?;
        mark(&mut line, words, alive);
        out.write_all(&line)?;
        mark(&mut line, words, dead);
        Ok(())
    })?;
    Ok((written..frame.rows() as u64).try_for_each(|_| out.write_all(&line))?)
}

/// Gives the live cells this spelling.
fn mark(line: &mut [u8], words: &[u64], spelling: &[u8]) {
    for (index, mut word) in words.iter().copied().enumerate() {
        while word != 0 {
            line[(64 * index + word.trailing_zeros() as usize) * spelling.len()] = spelling[0];
            word &= word - 1;
        }
    }
}
