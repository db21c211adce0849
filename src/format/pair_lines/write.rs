//! Prints cells as lines of pairs.

use std::io::Write;

use rayon::prelude::*;

use super::Order;
use super::plain::ZEROS;
use crate::Result;
use crate::pattern::{Pattern, Strip};
use crate::sys::Workers;

/// A batch's text stays in cache until it is written.
const CELLS_PER_BATCH: usize = 8192;
const BATCHES_PER_THREAD: usize = 2;
/// One thread writes, and cannot keep up with more than this.
const MAX_THREADS: usize = 8;
/// Holds any `i64` and the byte after it, in whole words.
const NUMBER_BYTES: usize = 32;

#[derive(Default)]
struct Batch {
    strips: Vec<Strip>,
    cells: usize,
    /// The text is the first `length` bytes.
    buffer: Vec<u8>,
    length: usize,
}

impl Batch {
    /// Returns whether more cells may follow.
    fn gather(&mut self, strips: &mut impl Iterator<Item = Strip>) -> bool {
        self.strips.clear();
        self.cells = 0;
        for strip in strips {
            self.strips.push(strip);
            self.cells += strip.bits.count_ones() as usize;
            if self.cells >= CELLS_PER_BATCH {
                return true;
            }
        }
        false
    }

    fn print(&mut self, order: Order, origin: (i64, i64)) {
        let room = (self.cells + 1) * 2 * NUMBER_BYTES;
        if self.buffer.len() < room {
            // Zeroed pages cost nothing until they are written.
            self.buffer = vec![0; room + 128 * NUMBER_BYTES];
        }
        let (text, mut at) = (&mut self.buffer[..], 0);
        let mut row_text = [0; NUMBER_BYTES];
        for strips in self.strips.chunk_by(|a, b| a.row == b.row) {
            let row = strips[0].row - origin.0;
            let row_length = put(&mut row_text, row, b' ');
            for strip in strips {
                let mut bits = strip.bits;
                while bits != 0 {
                    let col = strip.col + i64::from(bits.trailing_zeros()) - origin.1;
                    if order == Order::RowFirst {
                        text[at..][..NUMBER_BYTES].copy_from_slice(&row_text);
                        at += row_length;
                        at += put(&mut text[at..], col, b'\n');
                    } else {
                        at += put(&mut text[at..], col, b' ');
                        at += put(&mut text[at..], row, b'\n');
                    }
                    bits &= bits - 1;
                }
            }
        }
        self.length = at;
    }

    fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

/// The eight digits of a number below 10⁸ as bytes from 0 to 9, the first in the lowest byte.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

/// Writes `number` and `end`, and returns their length. It stores whole words, where `itoa` would
/// need a copy of varying length, so it may change any of the first [`NUMBER_BYTES`].
#[inline(always)]
fn put(text: &mut [u8], number: i64, end: u8) -> usize {
    const E8: u64 = 100_000_000;
    let text = &mut text[..NUMBER_BYTES];
    text[0] = b'-';
    let (size, mut at) = (number.unsigned_abs(), usize::from(number < 0));
    let mut store = |group: u64, is_first: bool| {
        let digits = eight_digits(group);
        let zeros = if is_first { (digits | 1 << 56).trailing_zeros() / 8 } else { 0 };
        text[at..][..8].copy_from_slice(&((digits | ZEROS) >> (8 * zeros)).to_le_bytes());
        at += 8 - zeros as usize;
    };
    if size < E8 {
        store(size, true);
    } else {
        let has_three = size >= E8 * E8;
        if has_three {
            store(size / (E8 * E8), true);
        }
        store(size / E8 % E8, !has_three);
        store(size % E8, false);
    }
    text[at] = end;
    at + 1
}

/// Prints each cell's offset from the cell `origin`, in reading order.
pub(in crate::format) fn write(
    pattern: &Pattern,
    order: Order,
    origin: (i64, i64),
    out: &mut (dyn Write + Send),
    workers: &Workers,
) -> Result<()> {
    let mut strips = pattern.strips().fuse();
    let mut batch = Batch::default();
    for done in 0.. {
        if let Some(pool) = workers.pool_if(done > BATCHES_PER_THREAD) {
            let count = BATCHES_PER_THREAD * workers.count().min(MAX_THREADS);
            return pool
                .install(|| write_shared(&mut strips, count, out, |batch| batch.print(order, origin)));
        }
        let more = batch.gather(&mut strips);
        batch.print(order, origin);
        out.write_all(batch.text())?;
        if !more {
            break;
        }
    }
    Ok(())
}

/// One set of batches is printed while the other is written and refilled.
fn write_shared(
    strips: &mut (impl Iterator<Item = Strip> + Send),
    count: usize,
    out: &mut (dyn Write + Send),
    print: impl Fn(&mut Batch) + Sync,
) -> Result<()> {
    let [mut printed, mut gathered] =
        [(); 2].map(|()| (0..count).map(|_| Batch::default()).collect::<Vec<_>>());
    loop {
        let refill = |batch: &mut Batch| {
            out.write_all(batch.text())?;
            batch.gather(strips);
            Ok::<_, std::io::Error>(())
        };
        let (written, ()) = rayon::join(
            || printed.iter_mut().try_for_each(refill),
            || gathered.par_iter_mut().for_each(&print),
        );
        written?;
        if printed[0].strips.is_empty() && gathered[0].strips.is_empty() {
            return Ok(());
        }
        std::mem::swap(&mut printed, &mut gathered);
    }
}
