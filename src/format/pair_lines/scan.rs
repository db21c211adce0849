//! Parses lines of pairs at three speeds.
//!
//! Any line can go through the general field splitter. A line of two plain numbers is parsed eight
//! digits at a time. And in sorted input most lines differ from the one before only in their last
//! four digits: those go to [`similar`](super::similar).

use super::Order;
use super::similar::Similar;
use crate::format::fields::{exactly, is_blank};
use crate::format::lines::first_line;
use crate::number::coordinate;
use crate::pattern::Collector;
use crate::{Grid, Result};

pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
pub(super) const ZEROS: u64 = b'0' as u64 * EACH_BYTE;
/// The fast paths look this far ahead without further checks.
const WINDOW: usize = 64;

/// What a stretch of text held.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub bytes: usize,
    pub lines: u64,
    pub pairs: u64,
    pub outside: u64,
    /// The line, from 1, of the first cell outside the grid.
    pub first_outside: Option<u64>,
}

impl Tally {
    /// Adds the stretch that follows.
    pub fn add(&mut self, next: Self) {
        self.first_outside = self.first_outside.or(next.first_outside.map(|line| self.lines + line));
        self.bytes += next.bytes;
        self.lines += next.lines;
        self.pairs += next.pairs;
        self.outside += next.outside;
    }
}

/// Adds up to `most` pairs to `cells`, and stops before any line that is not a pair, a comment or blank.
pub(super) fn scan(text: &[u8], grid: Grid, order: Order, most: u64, cells: &mut Collector) -> Result<Tally> {
    let mut tally = Tally::default();
    let (mut last, mut similar) = ((-1, -1), Similar::new());
    while tally.bytes < text.len() {
        let rest = &text[tally.bytes..];
        let plain = rest.first_chunk().and_then(PlainLine::parse);
        let (pair, length) = match plain {
            Some(line) => (line.pair, line.length),
            None => {
                let (line, length) = first_line(rest);
                match general_pair(line) {
                    Some(pair) => (pair, length),
                    None if is_blank(line) => {
                        (tally.bytes, tally.lines) = (tally.bytes + length, tally.lines + 1);
                        continue;
                    }
                    None => break,
                }
            }
        };
        if tally.pairs == most {
            break;
        }
        let (row, col) = if order == Order::RowFirst { pair } else { (pair.1, pair.0) };
        let mut count = 1;
        if grid.contains(row, col) {
            cells.add_cell(row, col)?;
            let follows = row == last.0 && Similar::is_near(last.1, col) && order == Order::RowFirst;
            if let Some(line) = plain.filter(|_| follows) {
                let last_col = grid.size().map_or(i64::MAX, |size| size.1 as i64 - 1);
                let allowed = ((most - tally.pairs).min(rest.len() as u64) as usize).saturating_mul(length);
                count += similar.add(line, &rest[..rest.len().min(allowed)], last_col, cells)?;
            }
        } else {
            tally.outside += 1;
            tally.first_outside.get_or_insert(tally.lines + 1);
        }
        last = (row, col);
        tally.bytes += count * length;
        tally.lines += count as u64;
        tally.pairs += count as u64;
    }
    Ok(tally)
}

#[inline(never)]
fn general_pair(line: &[u8]) -> Option<(i64, i64)> {
    let [first, second] = exactly(line)?;
    Some((coordinate(first).ok()?, coordinate(second).ok()?))
}

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| bytes[at..at + 8][i]))
}

/// The top bit of the lowest byte above 9, and perhaps of later bytes.
#[inline(always)]
fn above_nine(bytes: u64) -> u64 {
    (bytes.wrapping_add(0x76 * EACH_BYTE) | bytes) & (0x80 * EACH_BYTE)
}

/// The number whose eight digits are these bytes, the lowest byte first.
#[inline(always)]
fn value_of(digits: u64) -> u64 {
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value and length of the digits, if any, that start the eight bytes from `at`.
#[inline(always)]
fn eight_at(window: &[u8; WINDOW], at: usize) -> (u64, usize) {
    let digits = word_at(window, at) ^ ZEROS;
    let count = above_nine(digits).trailing_zeros() / 8;
    (value_of(digits.unbounded_shl(64 - 8 * count)), count as usize)
}

/// An optional minus sign and 1 to 16 digits from `at`: their value, the digits' count and their end.
#[inline(always)]
fn number_at(window: &[u8; WINDOW], at: usize) -> Option<(i64, usize, usize)> {
    const TENS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let (sign, at) = match window[at] {
        b'-' => negative(at),
        _ => (1, at),
    };
    let (size, count) = match eight_at(window, at) {
        (_, 0) => return None,
        (high, 8) => {
            let (low, count) = eight_at(window, at + 8);
            (high * TENS[count] + low, 8 + count)
        }
        short => short,
    };
    Some((sign * size as i64, count, at + count))
}

/// Being cold keeps the sign a branch, which the next load need not wait for.
#[cold]
fn negative(at: usize) -> (i64, usize) {
    (-1, at + 1)
}

/// Two numbers with a space, a tab or a comma between them, and nothing else.
#[derive(Clone, Copy)]
pub(super) struct PlainLine {
    pub pair: (i64, i64),
    /// With the line ending.
    pub length: usize,
    /// Where the second number's digits are.
    pub digits_end: usize,
    pub digits: usize,
}

impl PlainLine {
    #[inline(always)]
    fn parse(window: &[u8; WINDOW]) -> Option<Self> {
        let (first, _, end) = number_at(window, 0)?;
        let (second, digits, digits_end) = match window[end..] {
            [b' ' | b'\t', ..] => number_at(window, end + 1)?,
            [b',', next, ..] => number_at(window, end + 1 + usize::from(next == b' '))?,
            _ => return None,
        };
        let length = match window[digits_end..] {
            [b'\n', ..] => digits_end + 1,
            [b'\r', b'\n', ..] => digits_end + 2,
            _ => return None,
        };
        Some(Self { pair: (first, second), length, digits_end, digits })
    }
}
