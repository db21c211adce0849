//! The kernel for plain rows of bits, laid end to end: one generation.
//!
//! It pays for shifts and shares nothing between cells, but takes a bitmap as it is.

use super::circuit::Line;
use super::{Circuit, MAX_QUADS, Vector};

/// The words beyond the last row that [`step`] may read or write.
pub(crate) const OVERHANG: usize = 2 * MAX_QUADS + 1;

/// Steps the first `len` words of `target`. Its word `i` is the successor of word `i + stride + 1` of
/// `source`, whose rows are `stride` words apart.
#[inline(always)]
pub(crate) fn step<V: Vector, C: Circuit>(
    circuit: &C,
    source: &[u64],
    target: &mut [u64],
    stride: usize,
    len: usize,
) {
    for at in (0..len).step_by(V::WORDS) {
        let rows = [0, stride, 2 * stride].map(|offset| &source[at + offset..][..V::WORDS + 2]);
        let [before, here, after] = [column::<V>(rows, 0), column(rows, 1), column(rows, 2)];
        let west = Line { odd: join(before.odd, here.odd, 63), mixed: join(before.mixed, here.mixed, 63) };
        let east = Line { odd: join(here.odd, after.odd, 1), mixed: join(here.mixed, after.mixed, 1) };
        let centre = V::load(&rows[1][1..]);
        // The circuit's second cell is unused, and compiled away.
        circuit.next([west, here, east, east], [centre; 2])[0].store(&mut target[at..]);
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
