//! Steps a whole grid as plain rows of bits. It needs no setting up, which suits small grids and few steps.
//!
//! An array is a spare word, the row above the grid, the grid's rows and the row below it. Each row ends
//! in at least two bits of padding: the first is the cell right of it, and the last is the cell left of
//! the next row. These borders are mended before every step.

use super::Context;
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern, Rows, clear_padding};
use crate::rule::Family;
use crate::simd::{Circuit, Kernel, Vector, shifts};
use crate::{Grid, Result, Rule, Topology};

pub(crate) fn holds(grid: Grid, rule: &Rule) -> bool {
    match (grid.topology(), rule.family()) {
        (Topology::Walled | Topology::Torus, Family::LifeLike(_)) => true,
        (Topology::Infinite, _) => false,
    }
}

/// The pattern `steps` later, on a grid that it [`holds`] and of this `area`, which is not empty.
pub(crate) fn advance(pattern: &Pattern, area: Rect, steps: u64, context: Context<'_>) -> Result<Pattern> {
    let (rows, cols) = (area.rows() as usize, area.cols() as usize);
    let shape = Shape { rows, cols, stride: stride(cols as u64) as usize, wraps: context.grid.has_seams() };
    let len = 1 + (rows + 2) * shape.stride + shifts::OVERHANG;
    let _claim = context.memory.claim("stepping the grid", 2 * 8 * len as u128)?;
    let mut bitmap = Bitmap::empty(area, context.memory)?;
    let mut arrays = vec![0; 2 * len];
    let (cells, spare) = arrays.split_at_mut(len);

    let row_words = bitmap.words_per_row();
    if row_words == shape.stride {
        pattern.read_window(area, shape.grid_of(cells));
    } else {
        pattern.read_window(area, bitmap.words_mut());
        copy_rows(bitmap.words(), row_words, shape.grid_of(cells), shape.stride);
    }
    let end = context.logic.run(Steps { shape, cells, spare, steps });
    copy_rows(shape.grid_of(end), shape.stride, bitmap.words_mut(), row_words);
    clear_padding(bitmap.words_mut(), cols);
    Ok(Pattern::Bitmap(bitmap))
}

/// The words that a row takes, with its padding.
pub(crate) fn stride(cols: u64) -> u64 {
    (cols + 2).div_ceil(64)
}

fn copy_rows(source: &[u64], source_stride: usize, target: &mut [u64], target_stride: usize) {
    if source_stride == target_stride {
        return target.copy_from_slice(source);
    }
    let words = source_stride.min(target_stride);
    for (from, to) in source.chunks_exact(source_stride).zip(target.chunks_exact_mut(target_stride)) {
        to[..words].copy_from_slice(&from[..words]);
    }
}

#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    cols: usize,
    stride: usize,
    wraps: bool,
}

impl Shape {
    fn grid_of(self, array: &mut [u64]) -> &mut [u64] {
        &mut array[1 + self.stride..][..self.rows * self.stride]
    }

    /// Kept out of line, so that it is compiled once and not for every circuit.
    #[inline(never)]
    fn mend(self, array: &mut [u64]) {
        let Self { rows, cols, stride, wraps } = self;
        let (end_word, end_bit) = (cols / 64, cols % 64);
        let (before, array) = array.split_at_mut(1);
        let array = &mut array[..(rows + 2) * stride];
        if wraps {
            array.copy_within(rows * stride..(rows + 1) * stride, 0);
            array.copy_within(stride..2 * stride, (rows + 1) * stride);
        } else {
            array[(rows + 1) * stride..].fill(0);
        }
        let mut last_word = &mut before[0];
        *last_word = 0;
        for row in array.chunks_exact_mut(stride) {
            let mut end = row[end_word] & ((1 << end_bit) - 1);
            if wraps {
                end |= (row[0] & 1) << end_bit;
                *last_word |= row[(cols - 1) / 64] >> ((cols - 1) % 64) << 63;
            }
            row[stride - 1] = 0;
            row[end_word] = end;
            last_word = &mut row[stride - 1];
        }
    }
}

struct Steps<'a> {
    shape: Shape,
    cells: &'a mut [u64],
    spare: &'a mut [u64],
    steps: u64,
}

impl<'a> Kernel for Steps<'a> {
    /// The array that holds the last generation.
    type Output = &'a mut [u64];

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) -> Self::Output {
        let Self { shape, mut cells, mut spare, steps } = self;
        for _ in 0..steps {
            shape.mend(cells);
            let target = &mut spare[1 + shape.stride..];
            shifts::step::<V, C>(circuit, cells, target, shape.stride, shape.rows * shape.stride);
            (cells, spare) = (spare, cells);
        }
        cells
    }
}
