//! The kernel for dense grids: one generation of two rows of vectors.
//!
//! Each bit position of a vector is a separate piece of the grid, so a cell's neighbours are the same
//! bit of the neighbouring vectors and the loop needs no shifts. As in the window kernel, results
//! drift: new vector (r, c) is the successor of old vector (r + 1, c + 1). That lets a row be
//! overwritten while it is read.

use std::cell::Cell;
use std::marker::PhantomData;

use super::circuit::Line;
use super::{Circuit, Vector};

/// A row to read, which may be one that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    start: *const u64,
    words: usize,
    row: PhantomData<&'a [Cell<u64>]>,
}

impl<'a> From<&'a [u64]> for Source<'a> {
    #[inline(always)]
    fn from(row: &'a [u64]) -> Self {
        Self { start: row.as_ptr(), words: row.len(), row: PhantomData }
    }
}

impl<'a> From<&'a [Cell<u64>]> for Source<'a> {
    #[inline(always)]
    fn from(row: &'a [Cell<u64>]) -> Self {
        Self { start: row.as_ptr().cast(), words: row.len(), row: PhantomData }
    }
}

impl Source<'_> {
    #[inline(always)]
    pub fn get<V: Vector>(self, index: usize) -> V {
        assert!(index < self.words / V::WORDS);
        // SAFETY: checked just above.
        unsafe { self.get_unchecked(index) }
    }

    /// # Safety
    /// The row must hold more than `index` vectors.
    #[inline(always)]
    unsafe fn get_unchecked<V: Vector>(self, index: usize) -> V {
        // SAFETY: the words are in bounds, and nothing writes them while this short borrow lasts:
        // a row of cells cannot be shared with another thread.
        V::load(unsafe { std::slice::from_raw_parts(self.start.add(index * V::WORDS), V::WORDS) })
    }
}

#[inline(always)]
pub(crate) fn set<V: Vector>(row: &[Cell<u64>], index: usize, value: V) {
    assert!(index < row.len() / V::WORDS);
    // SAFETY: checked just above.
    unsafe { set_unchecked(row, index, value) }
}

/// # Safety
/// The row must hold more than `index` vectors.
#[inline(always)]
unsafe fn set_unchecked<V: Vector>(row: &[Cell<u64>], index: usize, value: V) {
    // SAFETY: the words are in bounds, cells may be written through a shared reference, and no other
    // borrow of their contents exists while this short one lasts.
    let words =
        unsafe { std::slice::from_raw_parts_mut(row.as_ptr().add(index * V::WORDS) as *mut u64, V::WORDS) };
    value.store(words);
}

/// Writes `width` vectors, an even number, of two rows, from `width + 2` vectors of four rows.
/// The targets may be the first two sources.
#[inline(always)]
pub(crate) fn step_rows<V: Vector, C: Circuit>(
    circuit: &C,
    sources: [Source<'_>; 4],
    targets: [&[Cell<u64>]; 2],
    width: usize,
) {
    let [a, b, c, d] = sources;
    let readable = a.words.min(b.words).min(c.words).min(d.words) / V::WORDS;
    let writable = targets[0].len().min(targets[1].len()) / V::WORDS;
    assert!(width.is_multiple_of(2) && width <= writable && width + 2 <= readable);
    // SAFETY: reads stay below `width + 2` and writes below `width`, which the assertion allows.
    unsafe {
        let mut upper: [Line<V>; 2] = [line(a, b, c, 0), line(a, b, c, 1)];
        let mut lower: [Line<V>; 2] = [line(b, c, d, 0), line(b, c, d, 1)];
        let mut x = 0;
        while x < width {
            let ahead = [line(a, b, c, x + 2), line(a, b, c, x + 3)];
            let centres = [b.get_unchecked(x + 1), b.get_unchecked(x + 2)];
            let next = circuit.next([upper[0], upper[1], ahead[0], ahead[1]], centres);
            set_unchecked(targets[0], x, next[0]);
            set_unchecked(targets[0], x + 1, next[1]);
            upper = ahead;

            let ahead = [line(b, c, d, x + 2), line(b, c, d, x + 3)];
            let centres = [c.get_unchecked(x + 1), c.get_unchecked(x + 2)];
            let next = circuit.next([lower[0], lower[1], ahead[0], ahead[1]], centres);
            set_unchecked(targets[1], x, next[0]);
            set_unchecked(targets[1], x + 1, next[1]);
            lower = ahead;
            x += 2;
        }
    }
}

/// # Safety
/// Each row must hold more than `x` vectors.
#[inline(always)]
unsafe fn line<V: Vector>(above: Source<'_>, middle: Source<'_>, below: Source<'_>, x: usize) -> Line<V> {
    // SAFETY: the caller's promise.
    unsafe { Line::of(above.get_unchecked(x), middle.get_unchecked(x), below.get_unchecked(x)) }
}
