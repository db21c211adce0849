//! The kernel for strips: one generation of groups of eight rows, each a word wide.
//!
//! A vector holds the same row of as many groups as it has words. The outermost columns see nothing beyond them.

use super::circuit::{Counting, Line};
use super::program::{Inputs, Program, STRAND, Slots};
use super::{MAX_QUADS, Vector, each};

pub(crate) trait Step {
    /// The next generation of the middle eight rows.
    fn stepped_group<V: Vector>(&self, rows: [V; 10]) -> [V; 8];
}

impl Step for Program {
    #[inline(always)]
    fn stepped_group<V: Vector>(&self, rows: [V; 10]) -> [V; 8] {
        let mut slots = Slots::NEW;
        each!(j => {
            slots.set(j, rows[j].shl64(1));
            slots.set(STRAND + j, rows[j]);
            slots.set(2 * STRAND + j, rows[j].shr64(1));
        }; 0 1 2 3 4 5 6 7 8 9);
        // SAFETY: all three strands are set.
        unsafe { self.next(Inputs::Columns, &mut slots) }
    }
}

impl<C: Counting> Step for C {
    #[inline(always)]
    fn stepped_group<V: Vector>(&self, rows: [V; 10]) -> [V; 8] {
        let [l0, l1, l2, l3] = each!(j => line(rows[j]); 0 1 2 3);
        let [n0, n1] = self.next([l0, l1, l2, l3], [rows[1], rows[2]]);
        let [l4, l5] = each!(j => line(rows[j]); 4 5);
        let [n2, n3] = self.next([l2, l3, l4, l5], [rows[3], rows[4]]);
        let [l6, l7] = each!(j => line(rows[j]); 6 7);
        let [n4, n5] = self.next([l4, l5, l6, l7], [rows[5], rows[6]]);
        let [l8, l9] = each!(j => line(rows[j]); 8 9);
        let [n6, n7] = self.next([l6, l7, l8, l9], [rows[7], rows[8]]);
        [n0, n1, n2, n3, n4, n5, n6, n7]
    }
}

#[inline(always)]
fn line<V: Vector>(row: V) -> Line<V> {
    Line::of(row.shl64(1), row, row.shr64(1))
}

/// For the first [`Vector::WORDS`] of `vectors`, swaps word `i` of vector `j` with word `j` of vector `i`.
#[inline(always)]
pub(crate) fn transposed_words<V: Vector>(vectors: [V; 2 * MAX_QUADS]) -> [V; 2 * MAX_QUADS] {
    let even = V::transposed(each!(i => vectors[2 * i].low_words(vectors[2 * i + 1]); 0 1 2 3));
    let odd = V::transposed(each!(i => vectors[2 * i].high_words(vectors[2 * i + 1]); 0 1 2 3));
    each!(j => [even, odd][j % 2][j / 2])
}
