//! The kernel for dense grids: one generation of a rectangle of vectors, in place.
//!
//! Each bit position of a vector is a separate piece of the grid, so a cell's neighbours are the same
//! bit of the neighbouring vectors and the loop needs no shifts. As in the window kernel, results
//! drift: new vector (r, c) is the successor of old vector (r + 1, c + 1). That lets a row be
//! overwritten while it is read.

use std::hint::black_box;
use std::ops::Range;

use super::bits::BATCH;
use super::circuit::{AnyRule, Counting, Fixed, Line, total};
use super::program::{Inputs, Program, STRAND, Slots};
use super::{Vector, each, prefetch};

/// A rectangle of vectors in an array. With `BACK`, rows and columns count from its last vector, so results
/// drift the other way.
pub(crate) struct Sheet<'a, const BACK: bool> {
    words: &'a mut [u64],
    /// The words from one row to the next.
    stride: usize,
    rows: usize,
    columns: usize,
}

impl<'a, const BACK: bool> Sheet<'a, BACK> {
    /// It starts with the first of `words`.
    #[inline(always)]
    pub fn new<V: Vector>(words: &'a mut [u64], stride: usize, rows: usize, columns: usize) -> Self {
        assert!(columns * V::WORDS <= stride);
        Self { words: &mut words[..(rows - 1) * stride + columns * V::WORDS], stride, rows, columns }
    }

    /// The first word of a vector.
    #[inline(always)]
    fn index<V: Vector>(&self, row: usize, column: usize) -> usize {
        let offset = row * self.stride + column * V::WORDS;
        if BACK { self.words.len() - V::WORDS - offset } else { offset }
    }

    /// Keeps only the bits of `mask` in some vectors.
    #[inline(always)]
    pub fn keep<V: Vector>(&mut self, mask: V, rows: Range<usize>, columns: Range<usize>) {
        for row in rows {
            for column in columns.clone() {
                let index = self.index::<V>(row, column);
                V::load(&self.words[index..]).and(mask).store(&mut self.words[index..]);
            }
        }
    }

    /// Writes an even number of columns of some rows. It also reads the two rows and columns after them.
    #[inline(always)]
    pub fn step<V: Vector, C: Step>(&mut self, circuit: &C, rows: Range<usize>, columns: Range<usize>) {
        let width = columns.len();
        assert!(
            width.is_multiple_of(2) && rows.end + 2 <= self.rows && columns.start + width + 2 <= self.columns
        );
        assert!(self.words.len() == (self.rows - 1) * self.stride + self.columns * V::WORDS);
        let down = if BACK { -(self.stride as isize) } else { self.stride as isize };
        for row in rows {
            let first = self.index::<V>(row, columns.start);
            // The next generation starts two columns back, which the processor cannot foresee.
            for back in (8..=2 * V::WORDS.max(4)).step_by(8) {
                prefetch(self.words, if BACK { first + back } else { first.wrapping_sub(back) });
            }
            // SAFETY: each row is read below column `width + 2` from here, and the first is written below
            // `width`. The assertions keep all that within the words, which are borrowed mutably.
            unsafe {
                let start = self.words.as_mut_ptr().add(first);
                circuit.step_row::<V, BACK>(Rows([start, start.offset(down), start.offset(2 * down)]), width);
            }
        }
    }
}

pub(crate) trait Step {
    /// Writes an even number of columns of the first row.
    ///
    /// # Safety
    /// The rows must hold two more columns than that, and nothing else may use them.
    unsafe fn step_row<V: Vector, const BACK: bool>(&self, rows: Rows<BACK>, width: usize);
}

/// Going back turns each neighbourhood by 180°, which no count notices.
impl<C: Fixed> Step for C {
    #[inline(always)]
    unsafe fn step_row<V: Vector, const BACK: bool>(&self, mut at: Rows<BACK>, width: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            let mut behind = [at.line::<V>(0), at.line(1)];
            // Two turns need no moves between registers.
            for _ in 0..width / 8 {
                at.0 = [opaque(at.0[0]), opaque(at.0[1]), opaque(at.0[2])];
                // WebAssembly's offsets cannot be negative, so they must count from the far end.
                if BACK && cfg!(target_family = "wasm") {
                    at.0 = each!(row => black_box(at.at::<V>(row, 9)).add(9 * V::WORDS); 0 1 2);
                }
                behind = at.step_two(self, behind);
                behind = at.step_two(self, behind);
                behind = at.step_two(self, behind);
                behind = at.step_two(self, behind);
            }
            for _ in 0..width % 8 / 2 {
                behind = at.step_two(self, behind);
            }
        }
    }
}

impl Step for AnyRule {
    #[inline(always)]
    unsafe fn step_row<V: Vector, const BACK: bool>(&self, mut at: Rows<BACK>, width: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            let ([mut a, mut b], mut left) = ([at.line::<V>(0), at.line(1)], width);
            // With 32 registers there is room for four cells.
            while V::TERNARY && left >= 4 {
                let [c, d, e, f] = each!(i => at.line(2 + i); 0 1 2 3);
                let totals = [total(b, c, a), total(b, c, d), total(d, e, c), total(d, e, f)];
                let next = self.next_by_jumps(totals, each!(i => at.get(1, 1 + i); 0 1 2 3));
                each!(i => at.put(i, next[i]); 0 1 2 3);
                (at.0, a, b, left) = (each!(row => at.at::<V>(row, 4); 0 1 2), e, f, left - 4);
            }
            if V::TERNARY && left > 0 {
                at.step_two(self, [a, b]);
            }
            while !V::TERNARY && left > 0 {
                let [c, d] = [at.line(2), at.line(3)];
                let next = self.next_by_jumps([total(b, c, a), total(b, c, d)], [at.get(1, 1), at.get(1, 2)]);
                each!(i => at.put(i, next[i]); 0 1);
                (at.0, a, b, left) = (each!(row => at.at::<V>(row, 2); 0 1 2), c, d, left - 2);
            }
        }
    }
}

/// A program is shown each neighbourhood the right way up, whichever way the pass goes.
impl Step for Program {
    #[inline(always)]
    unsafe fn step_row<V: Vector, const BACK: bool>(&self, at: Rows<BACK>, width: usize) {
        let upright = |index: usize, count: usize| if BACK { count - 1 - index } else { index };
        if self.looks_up(V::lookup_prices().run) {
            // SAFETY: the caller's promise. A result overwrites only a cell that no later one needs.
            return unsafe {
                let cells = each!(cell => at.at::<V>(upright(cell / 3, 3), upright(cell % 3, 3)).cast_const().cast(); 0 1 2 3 4 5 6 7 8);
                V::look_up_run(&self.lookup, cells, at.0[0].cast(), if BACK { -1 } else { 1 }, width);
            };
        }
        let mut slots = Slots::<V>::NEW;
        for first in (0..width).step_by(BATCH) {
            // SAFETY: no column beyond `width + 1` is read, and none beyond `width - 1` written. All three strands are set.
            unsafe {
                for index in 0..STRAND {
                    let column = (first + index).min(width + 1);
                    for row in 0..3 {
                        slots.set(upright(row * STRAND + index, 3 * STRAND), at.get(row, column));
                    }
                }
                let next = self.next(Inputs::Rows, &mut slots);
                for index in 0..BATCH {
                    if first + index < width {
                        at.put(first + index, next[upright(index, BATCH)]);
                    }
                }
            }
        }
    }
}

/// Keeps a pointer in a register of its own. The compiler would give all three rows one index, which is slower.
#[inline(always)]
fn opaque(pointer: *mut u64) -> *mut u64 {
    #[cfg(target_arch = "x86_64")]
    {
        let mut address = pointer.addr();
        // SAFETY: it has no instructions.
        unsafe {
            std::arch::asm!("/* {} */", inout(reg) address, options(pure, nomem, nostack, preserves_flags))
        };
        pointer.with_addr(address)
    }
    #[cfg(not(target_arch = "x86_64"))]
    pointer
}

/// A place in three rows that follow each other.
pub(crate) struct Rows<const BACK: bool>([*mut u64; 3]);

impl<const BACK: bool> Rows<BACK> {
    /// # Safety
    /// The rows must hold this column.
    #[inline(always)]
    unsafe fn at<V: Vector>(&self, row: usize, column: usize) -> *mut u64 {
        // SAFETY: the caller's promise.
        unsafe { if BACK { self.0[row].sub(column * V::WORDS) } else { self.0[row].add(column * V::WORDS) } }
    }

    /// # Safety
    /// As [`Self::at`].
    #[inline(always)]
    unsafe fn get<V: Vector>(&self, row: usize, column: usize) -> V {
        // SAFETY: the words are in bounds, and nothing writes them while this short borrow lasts.
        V::load(unsafe { std::slice::from_raw_parts(self.at::<V>(row, column), V::WORDS) })
    }

    /// Writes to the first row.
    ///
    /// # Safety
    /// As [`Self::at`].
    #[inline(always)]
    unsafe fn put<V: Vector>(&self, column: usize, cells: V) {
        // SAFETY: the words are in bounds, and nothing else uses them while this short borrow lasts.
        cells.store(unsafe { std::slice::from_raw_parts_mut(self.at::<V>(0, column), V::WORDS) });
    }

    /// # Safety
    /// As [`Self::at`].
    #[inline(always)]
    unsafe fn line<V: Vector>(&self, column: usize) -> Line<V> {
        // SAFETY: the caller's promise.
        unsafe { Line::of(self.get(0, column), self.get(1, column), self.get(2, column)) }
    }

    /// Writes two vectors of the first row, given the lines there, moves past them and returns the next two lines.
    ///
    /// # Safety
    /// The rows must hold four more columns.
    #[inline(always)]
    unsafe fn step_two<V: Vector, C: Counting>(&mut self, circuit: &C, behind: [Line<V>; 2]) -> [Line<V>; 2] {
        // SAFETY: the caller's promise. No other borrow of the words exists while the short ones last.
        unsafe {
            let ahead = [self.line(2), self.line(3)];
            let next =
                circuit.next([behind[0], behind[1], ahead[0], ahead[1]], [self.get(1, 1), self.get(1, 2)]);
            self.put(0, next[0]);
            self.put(1, next[1]);
            self.0 = [self.at::<V>(0, 2), self.at::<V>(1, 2), self.at::<V>(2, 2)];
            ahead
        }
    }
}
