//! Steps a whole grid as plain rows of bits. It needs no setting up, which suits small grids and few steps.
//! It takes every finite grid, however its edges are joined.
//!
//! An array is a spare word, the row above the grid, the grid's rows and the row below it. Each row ends
//! in at least two bits of padding: the first is the cell right of it, and the last is the cell left of
//! the next row. These borders are mended before every step.

use super::{Budget, Context, Stepper, Work};
use crate::geometry::{Point, Rect};
use crate::pattern::{Bitmap, Pattern, Rows, clear_padding};
use crate::simd::{Circuit, Kernel, Vector, shifts};
use crate::{Engine, Result};

/// A word's step under Life takes about a unit of [`Work`]. So many repay sharing each generation among threads.
const MIN_SHARED_WORK: f64 = 30_000.0;
/// Fewer steps would not repay laying out the rows.
const MIN_STEPS: u128 = 64;

/// A whole finite grid that is not empty.
pub(crate) struct Plain<'a> {
    pub pattern: Pattern,
    pub context: Context<'a>,
}

impl Stepper for Plain<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let (area, memory) = (self.context.grid.span(), self.context.memory);
        let work = (area.rows() * stride(area.cols() as u64) as i128) as f64 * self.context.logic.cost();
        let steps = steps.min(MIN_STEPS.max((budget.room() as f64 / work) as u128)).min(u64::MAX.into());
        let _claim = memory.claim("the pattern", self.pattern.bytes())?;
        self.pattern = advance(&self.pattern, area, steps as u64, self.context)?;
        budget.charge((steps as f64 * work) as Work);
        Ok(steps)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.pattern.cropped(self.context.grid.span(), self.context.memory)
    }

    fn engine(&mut self) -> Option<Engine> {
        Some(Engine::Dense)
    }
}

/// The pattern `steps` later in this `area`, which is not empty. That is the whole grid, or else has walls.
pub(crate) fn advance(pattern: &Pattern, area: Rect, steps: u64, context: Context<'_>) -> Result<Pattern> {
    let (rows, cols) = (area.rows() as usize, area.cols() as usize);
    let shape =
        Shape { rows, cols, stride: stride(cols as u64) as usize, wraps: context.grid.as_torus().is_some() };
    let len = 1 + (rows + 2) * shape.stride + shifts::OVERHANG;
    let border = if context.grid.is_basic() { 0 } else { 2 * (rows + cols + 2) };
    let _claim = context.memory.claim("stepping the grid", 2 * 8 * (len + border) as u128)?;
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
    let end = if context.grid.is_basic() {
        context.logic.run(Steps { shape, cells, spare, steps })
    } else {
        step_with_seams(Steps { shape, cells, spare, steps }, context)
    };
    copy_rows(shape.grid_of(end), shape.stride, bitmap.words_mut(), row_words);
    clear_padding(bitmap.words_mut(), cols);
    Ok(Pattern::Bitmap(bitmap))
}

/// For seams that turn or shift what crosses them. Each cell of the border is copied on its own.
fn step_with_seams<'a>(
    Steps { shape, mut cells, mut spare, steps }: Steps<'a>,
    context: Context<'_>,
) -> &'a mut [u64] {
    let Context { grid, logic, workers, .. } = context;
    let bit = |[row, col]: Point| (64 * (1 + (row + 1) * shape.stride as i128) + col) as usize;
    let border = grid.span().border();
    let copies: Vec<_> = border.filter_map(|place| Some((bit(place), bit(grid.cell_at(place)?)))).collect();
    let (stride, len) = (shape.stride, shape.rows * shape.stride);
    let threads = if len as f64 * logic.cost() < MIN_SHARED_WORK { 1 } else { workers.count() };
    let share = len.div_ceil(threads).next_multiple_of(64);
    workers.enter(threads > 1, move || {
        for _ in 0..steps {
            shape.mend(cells);
            cells[1..=stride].fill(0);
            copies
                .iter()
                .for_each(|&(to, from)| cells[to / 64] |= (cells[from / 64] >> (from % 64) & 1) << (to % 64));
            let step = |(first, target): (usize, &mut [u64])| {
                let len = len.saturating_sub(first).min(share);
                logic.run(Step { source: &cells[first..], target, stride, len });
            };
            let target = &mut spare[1 + stride..];
            if threads > 1 {
                workers.map(true, (0..len).step_by(share).zip(target.chunks_mut(share)).collect(), step);
            } else {
                step((0, target));
            }
            (cells, spare) = (spare, cells);
        }
        cells
    })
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
        // Rows of one word need nothing from the row before, so this loop is made of vector instructions.
        if stride == 1 {
            let (wraps, last) = (u64::from(wraps), array.len() - 1);
            let ended = |row: u64| row & ((1 << end_bit) - 1) | (row & wraps) << end_bit;
            let left_of = |row: u64| (row >> (end_bit - 1) & wraps) << 63;
            *last_word = left_of(array[0]);
            (0..last).for_each(|row| array[row] = ended(array[row]) | left_of(array[row + 1]));
            array[last] = ended(array[last]);
            return;
        }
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
            circuit.step_rows::<V>(cells, target, shape.stride, shape.rows * shape.stride);
            (cells, spare) = (spare, cells);
        }
        cells
    }
}

/// As [`shifts::Step::step_rows`].
struct Step<'a> {
    source: &'a [u64],
    target: &'a mut [u64],
    stride: usize,
    len: usize,
}

impl Kernel for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        circuit.step_rows::<V>(self.source, self.target, self.stride, self.len);
    }
}
