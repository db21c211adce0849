//! Netpbm's bitmaps: P1, a digit a cell, and P4, a bit a cell. Black (1) is alive.

use std::io::{self, Read, Write};

use super::limits::MOST_PICTURE_BYTES;
use crate::memory::size_text;
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::{Error, ErrorKind, Options, Result, Universe};

/// Swaps between our order, with the leftmost cell in the lowest bit of a little-endian word, and
/// P4's, with it in the highest bit of the first byte.
#[inline]
fn mirror_bytes(word: u64) -> u64 {
    word.reverse_bits().swap_bytes()
}

/// Why a picture of this size is not written.
pub(super) fn obstacle(rows: u128, cols: u128) -> Option<String> {
    let most = size_text(MOST_PICTURE_BYTES);
    (rows.saturating_mul(cols.div_ceil(8)) > MOST_PICTURE_BYTES)
        .then(|| format!("cannot hold {rows}x{cols} cells in its limit of {most}"))
}

/// Writes the grid, or the bounding box on the infinite plane.
pub(super) fn write(universe: &Universe, out: &mut impl Write, options: &Options) -> Result<()> {
    let pattern = &*universe.pattern;
    let frame = universe.grid.rect().or_else(|| pattern.bounds()).unwrap_or(Rect::at(0, 0, 1, 1));
    if let Some(obstacle) = obstacle(frame.rows() as u128, frame.cols() as u128) {
        return Err(
            Error::new(ErrorKind::Limit, format!("the pbm format {obstacle}")).with_hint("use --to mc")
        );
    }
    let row_bytes = (frame.cols() as u64).div_ceil(8);
    let memory = options.ledger();
    let _row =
        memory.claim("a row of the picture", if frame.is_empty() { 0 } else { 2 * u128::from(row_bytes) })?;
    writeln!(out, "P4\n{} {}", frame.cols(), frame.rows())?;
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

/// Visits at least the rows of `frame` that hold life, counted from its corner. It holds every live cell.
fn for_each_row(
    pattern: &Pattern,
    frame: Rect,
    mut visit: impl FnMut(u64, &mut [u64]) -> Result<()>,
) -> Result<()> {
    let mut words = vec![0; (frame.cols() as usize).div_ceil(64)];
    let aligned =
        |rect: Rect| rect.left == frame.left && rect.top >= frame.top && rect.bottom <= frame.bottom;
    if let Some(rows) =
        pattern.as_rows().filter(|rows| aligned(rows.rect()) && rows.words_per_row() == words.len())
    {
        return (0..rows.height()).try_for_each(|index| {
            rows.read_row(index, &mut words);
            visit((rows.rect().top - frame.top) as u64 + index as u64, &mut words)
        });
    }
    let mut strips = pattern.strips().peekable();
    while let Some(row) = strips.peek().map(|strip| strip.row) {
        words.fill(0);
        while let Some(strip) = strips.next_if(|strip| strip.row == row) {
            // A strip's dead cells may start left of the frame.
            let dead = strip.bits.trailing_zeros();
            let col = (i128::from(strip.col) + i128::from(dead) - frame.left) as usize;
            let spread = u128::from(strip.bits >> dead) << (col % 64);
            words[col / 64] |= spread as u64;
            if let Some(next) = words.get_mut(col / 64 + 1) {
                *next |= (spread >> 64) as u64;
            }
        }
        visit((i128::from(row) - frame.top) as u64, &mut words)?;
    }
    Ok(())
}
