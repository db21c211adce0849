//! Parses lines of pairs at three speeds.
//!
//! Any line can go through the general field splitter. A line of two plain numbers is parsed eight
//! digits at a time. And in sorted input most lines differ from the one before only in their last
//! four digits: those go to [`similar`](super::similar).

use super::Order;
use super::plain::PlainLine;
use super::similar::Similar;
use crate::format::fields::{self, is_blank};
use crate::format::lines::first_line;
use crate::pattern::Collector;
use crate::{Grid, Result};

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

/// Adds up to `most` pairs to `cells`, and stops before any line that is not a pair, as
/// [`Pairs::read_lines`](super::Pairs::read_lines) does.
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
                match fields::pair(line) {
                    Some(pair) => (pair, length),
                    None if is_blank(line) && (order == Order::RowFirst || !line.contains(&b'#')) => {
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
            let follows = row == last.0 && order == Order::RowFirst && similar.is_likely(last.1, col);
            if let Some(line) = plain.filter(|_| follows) {
                let last_col = grid.cols().map_or(i64::MAX, |cols| cols as i64 - 1);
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
