//! Moves cells between arrays of numbers and universes.

use std::array::from_fn;

use bytemuck::Pod;
use lifewarp::{Grid, Universe};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use wide::u8x16;

use crate::errors::raise;
use crate::watch::Watch;

/// Arrays are converted in bands of about this many cells, whose bits stay in the nearest cache.
const BAND_CELLS: usize = 1 << 17;
/// Converting fewer bytes does not repay starting a thread.
const BYTES_PER_THREAD: usize = 1 << 20;

/// A type of number that stands for a cell.
pub trait Item: Pod + PartialEq + Send + Sync {
    /// The eight cells of each byte.
    const SPREAD: &[[Self; 8]; 256];

    fn is_nan(self) -> bool;
}

macro_rules! items {
    ($($type:ty: $is_nan:expr),*) => {$(
        impl Item for $type {
            const SPREAD: &[[Self; 8]; 256] = &{
                let (mut table, mut i) = ([[0 as Self; 8]; 256], 0);
                while i < 8 * 256 {
                    table[i / 8][i % 8] = ((i / 8) >> (i % 8) & 1) as Self;
                    i += 1;
                }
                table
            };

            #[inline(always)]
            fn is_nan(self) -> bool {
                $is_nan(self)
            }
        }
    )*};
}

fn never<T>(_: T) -> bool {
    false
}

items!(u8: never, u16: never, u32: never, u64: never, f32: f32::is_nan, f64: f64::is_nan);

/// The nonzero items among at most 64.
#[inline(always)]
fn word_of<T: Item>(items: &[T], has_nan: &mut bool) -> u64 {
    // `any` would stop early, and so take one item at a time.
    *has_nan |= items.iter().fold(false, |found, item| found | item.is_nan());
    let (groups, rest) = items.as_chunks::<16>();
    let mut word = rest.iter().rev().fold(0, |bits, &item| bits << 1 | u64::from(item != T::zeroed()));
    for group in groups.iter().rev() {
        let flags = u8x16::from_array(from_fn(|i| if group[i] == T::zeroed() { 0 } else { 0xff }));
        word = word << 16 | u64::from(flags.to_bitmask());
    }
    word
}

/// Packs rows of `cols` items, and tells whether any is NaN.
#[inline(always)]
fn pack_plainly<T: Item>(items: &[T], cols: usize, words: &mut [u64]) -> bool {
    let mut has_nan = false;
    for (row, words) in items.chunks(cols).zip(words.chunks_mut(cols.div_ceil(64))) {
        let (whole, rest) = row.as_chunks::<64>();
        for (word, items) in words.iter_mut().zip(whole) {
            *word = word_of(items, &mut has_nan);
        }
        if let Some(last) = words.get_mut(whole.len()) {
            *last = word_of(rest, &mut has_nan);
        }
    }
    has_nan
}

/// As [`pack_plainly`]. The instructions that every x86-64 has are slower than memory at 64-bit items.
#[allow(unsafe_code)]
fn pack_quickly<T: Item>(items: &[T], cols: usize, words: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T: Item>(items: &[T], cols: usize, words: &mut [u64]) -> bool {
            pack_plainly(items, cols, words)
        }
        // SAFETY: the processor has the instructions.
        return unsafe { with_avx2(items, cols, words) };
    }
    pack_plainly(items, cols, words)
}

/// Makes whole words of each row of `cols` items.
pub fn pack_rows<T: Item>(items: &[T], cols: usize, words: &mut [u64]) -> PyResult<()> {
    if pack_quickly(items, cols, words) {
        return Err(PyValueError::new_err("the array holds NaN, which is neither dead nor alive"));
    }
    Ok(())
}

pub fn unpack_rows<T: Item>(words: &[u64], cols: usize, items: &mut [T]) {
    words
        .chunks(cols.div_ceil(64))
        .zip(items.chunks_mut(cols))
        .for_each(|(words, row)| unpack_row(words, row));
}

fn unpack_row<T: Item>(words: &[u64], row: &mut [T]) {
    let (whole, rest) = row.as_chunks_mut::<64>();
    whole.iter_mut().zip(words).for_each(|(items, &word)| spread(word, items));
    if let Some(&last) = words.get(whole.len()) {
        spread(last, rest);
    }
}

/// Writes at most 64 items.
#[inline(always)]
fn spread<T: Item>(mut word: u64, items: &mut [T]) {
    let (groups, rest) = items.as_chunks_mut::<8>();
    for group in groups {
        (*group, word) = (T::SPREAD[usize::from(word as u8)], word >> 8);
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&T::SPREAD[usize::from(word as u8)][..rest.len()]);
    }
}

/// A column of one-byte cells takes eight times its own memory.
fn zeroed_words(len: usize) -> PyResult<Vec<u64>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| PyMemoryError::new_err("the system refused memory for the cells"))
}

/// The rows in a band, the words in a row, and the threads that are worth starting. `items` is not empty.
fn plan<T>(items: &[T], cols: usize, threads: usize) -> (usize, usize, usize) {
    (BAND_CELLS.div_ceil(cols), cols.div_ceil(64), (size_of_val(items) / BYTES_PER_THREAD).min(threads))
}

/// A universe whose first rows and columns are `items`, in rows of `cols`.
pub fn pack<T: Item>(
    items: &[T],
    cols: usize,
    grid: Grid,
    threads: usize,
    watch: &mut Watch,
) -> PyResult<Universe> {
    if items.is_empty() {
        return Universe::new(grid, []).map_err(raise);
    }
    let (rows, (height, stride, threads)) = (items.len() / cols, plan(items, cols, threads));
    let mut words = zeroed_words(rows * stride)?;
    let bands = items.chunks(height * cols).zip(words.chunks_mut(height * stride));
    watch.share(bands, threads, |(items, words), _| pack_rows(items, cols, words))?;
    Universe::from_bitmap(grid, (rows as u64, cols as u64), &words).map_err(raise)
}

/// Overwrites `items`, in rows of `cols`, with the cells from `corner` on. They must lie within `i64`.
pub fn unpack<T: Item>(
    universe: &Universe,
    (top, left): (i64, i64),
    items: &mut [T],
    cols: usize,
    threads: usize,
    watch: &mut Watch,
) -> PyResult<()> {
    if items.is_empty() {
        return Ok(());
    }
    let (height, stride, threads) = plan(items, cols, threads);
    watch.share(items.chunks_mut(height * cols).enumerate(), threads, |(index, items), _| {
        let (top, rows) = (top + (index * height) as i64, items.len() / cols);
        let mut words = zeroed_words(rows * stride)?;
        universe.copy_to_bitmap((top, left), (rows as u64, cols as u64), &mut words).map_err(raise)?;
        unpack_rows(&words, cols, items);
        Ok(())
    })
}
