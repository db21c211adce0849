//! The fastest path, for the sorted lines of a crowded row.
//!
//! Such a line differs from the one before only in the column's last four digits. Taking it to be as
//! long, and checking that against a template, means that no step waits for the line before. Each cell
//! is one byte stored, with no branch on where a word ends; the bytes are packed into bits afterwards.

use super::plain::{EACH_BYTE, PlainLine, ZEROS, word_at};
use crate::Result;
use crate::pattern::Collector;

/// Bounds the marks that are packed for each line.
const MAX_GAP: usize = 128;
/// With wider gaps on average, it would stop after a few lines.
const MAX_USUAL_GAP: usize = 40;
/// The values of four digits, in whole words wherever they start.
const MARKS: usize = 10_000 + 2 * 64;

pub(super) struct Similar {
    /// All 0 between calls.
    marks: [u8; MARKS],
    usual_gap: usize,
}

impl Similar {
    pub fn new() -> Self {
        Self { marks: [0; MARKS], usual_gap: 0 }
    }

    /// Notes the columns of two lines of one row. Returns whether `col` is a little past `before`, which is not
    /// negative, and the gaps have lately been small enough for many such lines to follow.
    #[inline]
    pub fn is_likely(&mut self, before: i64, col: i64) -> bool {
        let gap = (col.wrapping_sub(before) as u64).min(4 * MAX_GAP as u64) as usize;
        self.usual_gap = (7 * self.usual_gap + gap) / 8;
        self.usual_gap <= MAX_USUAL_GAP && before >= 0 && before < col && gap <= MAX_GAP
    }

    /// `text` starts with `line`, whose column is from 1 to `last_col`. Adds the cells of the lines after
    /// it while they are similar, near and within `last_col`, and returns how many there were.
    #[inline(never)]
    pub fn add(
        &mut self,
        line: PlainLine,
        text: &[u8],
        last_col: i64,
        cells: &mut Collector,
    ) -> Result<usize> {
        let PlainLine { pair: (row, col), length, .. } = line;
        if !(8..=24).contains(&length) || text.len() < 2 * length {
            return Ok(0);
        }
        let template = Template::new(line, text);
        let base = col - col % 10i64.pow(line.digits.min(4) as u32);
        let (offset, first) = ((base & 63) as usize, (col - base) as usize);
        let allowed = &mut self.marks[offset..][..=(last_col - base).min(9999) as usize];
        let (count, last) = match length {
            ..=16 => template.mark::<false>(&text[length..], first, allowed),
            _ => template.mark::<true>(&text[length..], first, allowed),
        };
        let words = &mut self.marks.as_chunks_mut().0[..=(offset + last) / 64];
        for (index, marks) in words.iter_mut().enumerate().skip((offset + first) / 64) {
            let marks = std::mem::replace(marks, [0; 64]);
            let byte = |i: usize| (word_at(&marks, 8 * i).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            cells.add_word(row, (base >> 6) + index as i64, u64::from_le_bytes(std::array::from_fn(byte)))?;
        }
        Ok(count)
    }
}

/// A line as up to three words: its first eight bytes, its next eight and its last eight.
struct Template {
    length: usize,
    head: u64,
    middle: u64,
    /// The bytes of `head` and `middle` that come before the last eight.
    head_mask: u64,
    middle_mask: u64,
    /// With `0` for each digit that may vary.
    tail: u64,
    /// Added to a line's difference from `tail`, this carries into the top bit of any wrong byte.
    headroom: u64,
    /// Shifts the varying digits to the end of the low four bytes.
    shift: u32,
}

impl Template {
    fn new(line: PlainLine, text: &[u8]) -> Self {
        let (varying, tail_at) = (line.digits.min(4), line.length - 8);
        let low_bytes = |count: usize| !u64::MAX.unbounded_shl(8 * count as u32);
        let digit_mask = low_bytes(varying) << (8 * (line.digits_end - varying - tail_at));
        Self {
            length: line.length,
            head: word_at(text, 0),
            middle: word_at(text, 8),
            head_mask: low_bytes(tail_at),
            middle_mask: low_bytes(tail_at.saturating_sub(8)),
            tail: word_at(text, tail_at) & !digit_mask | ZEROS & digit_mask,
            headroom: (0x7f * EACH_BYTE) & !digit_mask | (0x76 * EACH_BYTE) & digit_mask,
            shift: 8 * (line.digits_end - tail_at - 4) as u32,
        }
    }

    /// Marks the value of each line's varying digits while they rise from `last` within `marks`.
    /// Returns the number of lines and the last value.
    #[inline(never)]
    fn mark<const LONG: bool>(&self, text: &[u8], mut last: usize, marks: &mut [u8]) -> (usize, usize) {
        assert!(self.length >= if LONG { 16 } else { 8 });
        let mut rest = text;
        while let Some((line, after)) = rest.split_at_checked(self.length) {
            let digits = word_at(line, self.length - 8) ^ self.tail;
            let wrong = (digits.wrapping_add(self.headroom) | digits) & (0x80 * EACH_BYTE)
                | (word_at(line, 0) ^ self.head) & self.head_mask
                | if LONG { (word_at(line, 8) ^ self.middle) & self.middle_mask } else { 0 };
            let twos = ((digits >> self.shift) as u32).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
            let value = (twos.wrapping_mul(100 << 16 | 1) >> 16) as usize;
            if wrong != 0 || value.wrapping_sub(last) > MAX_GAP || value >= marks.len() {
                break;
            }
            marks[value] = 1;
            (last, rest) = (value, after);
        }
        ((text.len() - rest.len()) / self.length, last)
    }
}
