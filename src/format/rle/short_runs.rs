//! Reads a word of cells at a time. A soup's runs are so short and so irregular that a branch on each would take most
//! of the time.

use std::array::from_fn;

/// The bytes that are looked at together. A line of RLE has at most 70.
const CHUNK: usize = 80;
/// No run is longer, with one digit.
const MAX_RUN: u32 = 9;
/// In place of the length of what is no short run.
const OTHER: u8 = 64;

/// Takes the runs of `b` and `o` with at most one digit that start a text, or a chunk of them, and returns their bytes.
/// `add` is given their cells in pieces: the first cell in the lowest bit, and how many there are.
#[inline]
pub(super) fn take<E>(text: &[u8], mut add: impl FnMut(u64, u32) -> Result<(), E>) -> Result<usize, E> {
    // Most lines of a sparse pattern would not repay the look.
    if !matches!(text, [b'b' | b'o', b'b' | b'o' | b'2'..=b'9', ..] | [b'2'..=b'9', b'b' | b'o', ..]) {
        return Ok(0);
    }
    let (mut bytes, len) = ([0; CHUNK + 1], text.len().min(CHUNK));
    bytes[1..=len].copy_from_slice(&text[..len]);
    let is_digit = |byte: u8| byte.wrapping_sub(b'1') < MAX_RUN as u8;
    let lengths: [u8; CHUNK] = from_fn(|at| match (is_digit(bytes[at]), bytes[at + 1]) {
        (true, b'b' | b'o') => bytes[at] - b'0',
        (false, b'b' | b'o') => 1,
        (false, byte) if is_digit(byte) => 0,
        _ => OTHER,
    });
    let live: [u8; CHUNK] = from_fn(|at| if bytes[at + 1] == b'o' { lengths[at] } else { 0 });
    let end = memchr::memchr(OTHER, &lengths).unwrap_or(CHUNK);
    let end = end - usize::from(is_digit(bytes[end]));
    let (mut bits, mut cells) = (0, 0);
    for (&length, &live) in lengths[..end].iter().zip(&live) {
        bits |= ((1 << live) - 1) << cells;
        cells += u32::from(length);
        if cells > 64 - MAX_RUN {
            add(std::mem::take(&mut bits), std::mem::take(&mut cells))?;
        }
    }
    add(bits, cells).map(|()| end)
}

/// The most cells that one call takes.
pub(super) const MAX_CELLS: i128 = CHUNK as i128 * MAX_RUN as i128;
