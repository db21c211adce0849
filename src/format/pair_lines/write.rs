//! Prints cells as lines of pairs.

use std::io::Write;

use rayon::prelude::*;

use super::Order;
use crate::Result;
use crate::pattern::{Pattern, Strip};
use crate::workers::Workers;

/// A batch's text stays in cache until it is written.
const CELLS_PER_BATCH: usize = 8192;
const BATCHES_PER_THREAD: usize = 2;
/// One thread writes, and cannot keep up with more than this.
const MOST_THREADS: usize = 8;
/// Holds any `i64`, and the byte after it.
const NUMBER_BYTES: usize = 24;

#[derive(Default)]
struct Batch {
    strips: Vec<Strip>,
    text: Vec<u8>,
}

impl Batch {
    /// Returns whether more cells may follow.
    fn gather(&mut self, strips: &mut impl Iterator<Item = Strip>) -> bool {
        self.strips.clear();
        let mut cells = 0;
        for strip in strips {
            self.strips.push(strip);
            cells += strip.bits.count_ones() as usize;
            if cells >= CELLS_PER_BATCH {
                return true;
            }
        }
        false
    }

    fn print(&mut self, order: Order, origin: (i64, i64)) {
        self.text.clear();
        let [row_end, col_end] = if order == Order::RowFirst { *b" \n" } else { *b"\n " };
        let mut row = (0, Digits::new(-origin.0, row_end));
        for strip in &self.strips {
            if strip.row != row.0 {
                row = (strip.row, Digits::new(strip.row - origin.0, row_end));
            }
            let mut bits = strip.bits;
            while bits != 0 {
                let col = Digits::new(strip.col + i64::from(bits.trailing_zeros()) - origin.1, col_end);
                let (first, second) = if order == Order::RowFirst { (&row.1, &col) } else { (&col, &row.1) };
                first.append_to(&mut self.text);
                second.append_to(&mut self.text);
                bits &= bits - 1;
            }
        }
    }
}

/// A number in decimal and the byte that follows it, padded so that copying it takes no branch.
struct Digits {
    bytes: [u8; NUMBER_BYTES],
    length: usize,
}

impl Digits {
    #[inline(always)]
    fn new(number: i64, end: u8) -> Self {
        let mut buffer = itoa::Buffer::new();
        let text = buffer.format(number).as_bytes();
        let mut bytes = [end; NUMBER_BYTES];
        bytes[..text.len()].copy_from_slice(text);
        Self { bytes, length: text.len() + 1 }
    }

    #[inline(always)]
    fn append_to(&self, text: &mut Vec<u8>) {
        let end = text.len() + self.length;
        text.extend_from_slice(&self.bytes);
        text.truncate(end);
    }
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
            let count = BATCHES_PER_THREAD * workers.count().min(MOST_THREADS);
            return pool
                .install(|| write_shared(&mut strips, count, out, |batch| batch.print(order, origin)));
        }
        let more = batch.gather(&mut strips);
        batch.print(order, origin);
        out.write_all(&batch.text)?;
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
            out.write_all(&batch.text)?;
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
