//! The kernel for plain rows of bits, laid end to end: one generation.
//!
//! It pays for shifts and shares nothing between cells, but takes a bitmap as it is.

use super::bits::BATCH;
use super::circuit::{Counting, Line};
use super::program::{Inputs, Program, Slots};
use super::{MAX_QUADS, Vector, each};

/// The words beyond the last row that a [`Step`] may read or write.
pub(crate) const OVERHANG: usize = 2 * MAX_QUADS + 1;

pub(crate) trait Step {
    /// Steps the first `len` words of `target`. Its word `i` is the successor of word `i + stride + 1` of
    /// `source`, whose rows are `stride` words apart.
    fn step_rows<V: Vector>(&self, source: &[u64], target: &mut [u64], stride: usize, len: usize);
}

impl Step for Program {
    #[inline(always)]
    fn step_rows<V: Vector>(&self, source: &[u64], target: &mut [u64], stride: usize, len: usize) {
        let mut slots = Slots::NEW;
        for first in (0..len).step_by(BATCH * V::WORDS) {
            // The last batch is filled up with its last vector.
            let place = |index: usize| (first + index * V::WORDS).min((len - 1) / V::WORDS * V::WORDS);
            for index in 0..BATCH {
                for row in 0..3 {
                    let words = &source[place(index) + row * stride..][..V::WORDS + 2];
                    let [before, here, after] = [V::load(words), V::load(&words[1..]), V::load(&words[2..])];
                    slots.set(3 * row * BATCH + index, join(before, here, 63));
                    slots.set((3 * row + 1) * BATCH + index, here);
                    slots.set((3 * row + 2) * BATCH + index, join(here, after, 1));
                }
            }
            // SAFETY: all nine batches are set.
            let next = unsafe { self.next(Inputs::Apart, &mut slots) };
            for (index, cells) in next.into_iter().enumerate() {
                cells.store(&mut target[place(index)..]);
            }
        }
    }
}

impl<C: Counting> Step for C {
    #[inline(always)]
    fn step_rows<V: Vector>(&self, source: &[u64], target: &mut [u64], stride: usize, len: usize) {
        for at in (0..len).step_by(V::WORDS) {
            let rows = each!(row => &source[at + row * stride..][..V::WORDS + 2]; 0 1 2);
            let [before, here, after] = [column::<V>(rows, 0), column(rows, 1), column(rows, 2)];
            let west =
                Line { odd: join(before.odd, here.odd, 63), mixed: join(before.mixed, here.mixed, 63) };
            let east = Line { odd: join(here.odd, after.odd, 1), mixed: join(here.mixed, after.mixed, 1) };
            let centre = V::load(&rows[1][1..]);
            // The circuit's second cell is unused, and compiled away.
            self.next([west, here, east, east], [centre; 2])[0].store(&mut target[at..]);
        }
    }
}

#[inline(always)]
fn column<V: Vector>([above, middle, below]: [&[u64]; 3], at: usize) -> Line<V> {
    Line::of(V::load(&above[at..]), V::load(&middle[at..]), V::load(&below[at..]))
}

/// For each pair of words, the 64 bits from bit `from` of the first on.
#[inline(always)]
fn join<V: Vector>(first: V, second: V, from: u32) -> V {
    first.shr64(from).or(second.shl64(64 - from))
}
