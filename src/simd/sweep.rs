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
    // One row at a time keeps everything in registers, and two turns a loop need no moves between them.
    for (rows, target) in [([a, b, c], targets[0]), ([b, c, d], targets[1])] {
        // SAFETY: reads stay below `width + 2` and writes below `width`, which the assertion allows.
        unsafe {
            let (mut behind, mut x) = ([line::<V>(rows, 0), line(rows, 1)], 0);
            while x + 4 <= width {
                behind = step_two(circuit, rows, target, x, behind);
                behind = step_two(circuit, rows, target, x + 2, behind);
                x += 4;
            }
            if x < width {
                step_two(circuit, rows, target, x, behind);
            }
        }
    }
}

/// Writes vectors `x` and `x + 1`, given the lines at those places, and returns the next two lines.
///
/// # Safety
/// Each source must hold `x + 4` vectors, and the target `x + 2`.
#[inline(always)]
unsafe fn step_two<V: Vector, C: Circuit>(
    circuit: &C,
    rows: [Source<'_>; 3],
    target: &[Cell<u64>],
    x: usize,
    behind: [Line<V>; 2],
) -> [Line<V>; 2] {
    // SAFETY: the caller's promise.
    unsafe {
        let ahead = [line(rows, x + 2), line(rows, x + 3)];
        let centres = [rows[1].get_unchecked(x + 1), rows[1].get_unchecked(x + 2)];
        let next = circuit.next([behind[0], behind[1], ahead[0], ahead[1]], centres);
        set_unchecked(target, x, next[0]);
        set_unchecked(target, x + 1, next[1]);
        ahead
    }
}

/// # Safety
/// Each row must hold more than `x` vectors.
#[inline(always)]
unsafe fn line<V: Vector>([above, middle, below]: [Source<'_>; 3], x: usize) -> Line<V> {
    // SAFETY: the caller's promise.
    unsafe { Line::of(above.get_unchecked(x), middle.get_unchecked(x), below.get_unchecked(x)) }
}
