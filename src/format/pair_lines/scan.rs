//! Parses lines of pairs at three speeds.
//!
//! Any line can go through the general field splitter. A line of two plain numbers is parsed eight
//! digits at a time. And in sorted input most lines differ from the one before only in their last
//! four digits: those are checked against it as a template, so that no step waits for a line's length.

use super::Order;
use crate::format::fields::{exactly, is_blank};
use crate::format::lines::first_line;
use crate::number::coordinate;
use crate::pattern::Collector;
use crate::{Grid, Result};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const ZEROS: u64 = b'0' as u64 * EACH_BYTE;
/// The fast paths look this far ahead without further checks.
const WINDOW: usize = 64;
/// A template is its line's first 16 bytes and last 8.
const LONGEST_TEMPLATE: usize = 24;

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
    let mut last_row = None;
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
            if let Some(line) = plain.filter(|_| last_row == Some(row) && order == Order::RowFirst) {
                let last_col = grid.size().map_or(i64::MAX, |size| size.1 as i64 - 1);
                let allowed = (most - tally.pairs).min(rest.len() as u64) as usize * length;
                count += line.add_similar(&rest[..rest.len().min(allowed)], last_col, cells)?;
            }
        } else {
            tally.outside += 1;
            tally.first_outside.get_or_insert(tally.lines + 1);
        }
        last_row = Some(row);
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
fn word_at(bytes: &[u8], at: usize) -> u64 {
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

/// The value and length of the first 1 to 16 digits from `at`.
#[inline(always)]
fn digits_at(window: &[u8; WINDOW], at: usize) -> Option<(i64, usize)> {
    const TENS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let leading = |at: usize| {
        let digits = word_at(window, at) ^ ZEROS;
        let count = above_nine(digits).trailing_zeros() / 8;
        (value_of(digits.unbounded_shl(64 - 8 * count)), count as usize)
    };
    match leading(at) {
        (_, 0) => None,
        (high, 8) => {
            let (low, count) = leading(at + 8);
            Some(((high * TENS[count] + low) as i64, 8 + count))
        }
        (value, count) => Some((value as i64, count)),
    }
}

/// Two numbers with a space, a tab or a comma between them, and nothing else.
#[derive(Clone, Copy)]
struct PlainLine {
    pair: (i64, i64),
    /// With the line ending.
    length: usize,
    /// Where the second number's digits are.
    digits_end: usize,
    digits: usize,
}

impl PlainLine {
    #[inline(always)]
    fn parse(window: &[u8; WINDOW]) -> Option<Self> {
        let signed = |at: usize| {
            if window[at] == b'-' {
                digits_at(window, at + 1).map(|(size, digits)| (-size, digits, at + 1 + digits))
            } else {
                digits_at(window, at).map(|(size, digits)| (size, digits, at + digits))
            }
        };
        let (first, _, end) = signed(0)?;
        let (second, digits, digits_end) = match window[end..] {
            [b' ' | b'\t', ..] => signed(end + 1)?,
            [b',', next, ..] => signed(end + 1 + usize::from(next == b' '))?,
            _ => return None,
        };
        let length = match window[digits_end..] {
            [b'\n', ..] => digits_end + 1,
            [b'\r', b'\n', ..] => digits_end + 2,
            _ => return None,
        };
        Some(Self { pair: (first, second), length, digits_end, digits })
    }

    /// `text` starts with this line. Adds the cells of the lines after it that differ from it only in
    /// their last four digits and lie within `last_col`, and returns how many there were.
    #[inline(never)]
    fn add_similar(self, text: &[u8], last_col: i64, cells: &mut Collector) -> Result<usize> {
        let Self { pair: (row, col), length, .. } = self;
        // A zero may follow a minus sign.
        if col <= 0 || length > LONGEST_TEMPLATE || text.len() < length + WINDOW {
            return Ok(0);
        }
        let varying = self.digits.min(4);
        let (fixed, tail_at) = (self.digits_end - varying, length.saturating_sub(8));
        let low_bytes = |count: usize| !u64::MAX.unbounded_shl(8 * count as u32);
        let digit_mask = low_bytes(varying) << (8 * (fixed - tail_at));
        let (head_mask, middle_mask) = (low_bytes(fixed), low_bytes(fixed.saturating_sub(8)));
        let (head, middle) = (word_at(text, 0), word_at(text, 8));
        let tail = word_at(text, tail_at) & !digit_mask | ZEROS & digit_mask;
        // Added to a line's difference from `tail`, this carries into the top bit of any wrong byte.
        let headroom = (0x7f * EACH_BYTE) & !digit_mask | (0x76 * EACH_BYTE) & digit_mask;
        let top_bits = (0x80 * EACH_BYTE) & low_bytes(length);
        let to_top = 8 * (8 - (self.digits_end - tail_at)) as u32;
        let base = col - col % 10i64.pow(varying as u32);

        let (mut at, mut index, mut bits) = (length, col >> 6, 0);
        while let Some(line) = text.get(at..).and_then(<[u8]>::first_chunk::<WINDOW>) {
            let digits = word_at(line, tail_at & 31) ^ tail;
            let wrong = (word_at(line, 0) ^ head) & head_mask
                | (word_at(line, 8) ^ middle) & middle_mask
                | (digits.wrapping_add(headroom) | digits) & top_bits;
            let twos = ((digits << to_top >> 32) as u32).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
            let col = base + i64::from(twos.wrapping_mul(100 << 16 | 1) >> 16);
            if wrong != 0 || col > last_col {
                break;
            }
            if col >> 6 != index {
                cells.add_word(row, index, bits)?;
                (index, bits) = (col >> 6, 0);
            }
            bits |= 1 << (col & 63);
            at += length;
        }
        cells.add_word(row, index, bits)?;
        Ok(at / length - 1)
    }
}
