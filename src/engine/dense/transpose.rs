//! Moves cells between plain rows and the array.
//!
//! One row of the array holds one row of every piece. Laid end to end, those rows form a *string* of
//! bits: a matrix with a row for each piece, whose transpose is the array's row.

use std::ops::Range;

use super::layout::Layout;
use crate::geometry::Rect;
use crate::pattern::Rows;
use crate::simd::{Circuit, Kernel, MAX_QUADS, Platform, Vector};

/// 64 bits from any bit on. The slice must have a word to spare.
#[inline(always)]
fn bits_at(words: &[u64], bit: usize) -> u64 {
    let pair = &words[bit / 64..][..2];
    ((u128::from(pair[0]) | u128::from(pair[1]) << 64) >> (bit % 64)) as u64
}

/// Sets bits from any bit on. The slice must have a word to spare.
#[inline(always)]
fn add_bits_at(words: &mut [u64], bit: usize, bits: u64) {
    let (pair, shifted) = (&mut words[bit / 64..][..2], u128::from(bits) << (bit % 64));
    pair[0] |= shifted as u64;
    pair[1] |= (shifted >> 64) as u64;
}

fn keep_first(words: &mut [u64], count: usize) {
    if let Some(last) = words.last_mut() {
        *last &= u64::MAX >> (count.wrapping_neg() % 64);
    }
}

/// Fills `target` with `count` bits of `source`, from bit `from` on.
fn read_bits(target: &mut [u64], source: &[u64], from: usize, count: usize) {
    let (source, shift) = (&source[from / 64..][..target.len() + 1], from % 64);
    for (word, pair) in target.iter_mut().zip(source.windows(2)) {
        *word = pair[0] >> shift | pair[1] << 1 << (63 - shift);
    }
    keep_first(target, count);
}

/// Sets the bits of `source` in `target`, from bit `to` on.
fn add_bits(target: &mut [u64], to: usize, source: &[u64]) {
    let (target, shift) = (&mut target[to / 64..][..source.len() + 1], to % 64);
    target.iter_mut().zip(source).for_each(|(word, bits)| *word |= bits << shift);
    if shift > 0 {
        target[1..].iter_mut().zip(source).for_each(|(word, bits)| *word |= bits >> (64 - shift));
    }
}

fn empty_string(layout: &Layout) -> Vec<u64> {
    vec![0; layout.across.span * layout.words + 2]
}

/// Fills `band`, the array's `rows`, with the cells of `source` that lie in `area`.
pub(super) fn import(
    platform: Platform,
    layout: &Layout,
    area: Rect,
    source: &dyn Rows,
    rows: Range<usize>,
    band: &mut [u64],
) {
    let common = source.rect().intersection(area);
    if common.is_empty() {
        return;
    }
    let (skipped, count) = ((common.left - source.rect().left) as usize, common.cols() as usize);
    let mut string = empty_string(layout);
    let (mut whole, mut part) = (vec![0; source.words_per_row() + 1], vec![0; count.div_ceil(64)]);
    for (row, vectors) in rows.zip(band.chunks_exact_mut(layout.stride())) {
        string.fill(0);
        for piece in 0..layout.down.pieces {
            let grid_row = area.top + (piece * layout.down.span + row) as i128;
            if (common.top..common.bottom).contains(&grid_row) {
                source
                    .read_row((grid_row - source.rect().top) as usize, &mut whole[..source.words_per_row()]);
                read_bits(&mut part, &whole, skipped, count);
                let start = piece * layout.across.pieces * layout.across.span;
                add_bits(&mut string, start + (common.left - area.left) as usize, &part);
            }
        }
        let vectors = &mut vectors[layout.first_column()..][..layout.across.span * layout.words];
        platform.run_without_rule(ToVectors { string: &string, vectors });
    }
}

/// Writes the array's `rows` as plain rows: `targets[p]` gets those of the `p`-th row of pieces.
pub(super) fn export(
    platform: Platform,
    layout: &Layout,
    array: &[u64],
    rows: Range<usize>,
    targets: &mut [&mut [u64]],
) {
    let (mut string, row_words) = (empty_string(layout), layout.across.cells.div_ceil(64));
    for (index, row) in rows.enumerate() {
        let first = (row + layout.depth) * layout.stride() + layout.first_column();
        string.fill(0);
        let vectors = &array[first..][..layout.across.span * layout.words];
        platform.run_without_rule(ToString { vectors, string: &mut string });
        for (piece, target) in targets.iter_mut().enumerate() {
            if let Some(target) = target.get_mut(index * row_words..(index + 1) * row_words) {
                read_bits(
                    target,
                    &string,
                    piece * layout.across.pieces * layout.across.span,
                    layout.across.cells,
                );
            }
        }
    }
}

/// 64 vectors: a 64×64 matrix of bits in each word position.
type Squares = [[u64; 2 * MAX_QUADS]; 64];

#[inline(always)]
fn transpose<V: Vector>(squares: &mut Squares) {
    // Three of the six exchanges at a time, so that eight vectors stay in registers.
    for step in [8, 1] {
        for group in 0..8 {
            let first = group * (9 - step);
            let mut rows = [V::splat(0); 8];
            for (i, row) in rows.iter_mut().enumerate() {
                *row = V::load(&squares[first + i * step]);
            }
            for (span, pairs) in [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])] {
                let shift = (span * step) as u32;
                let low = V::splat(u64::MAX / ((1 << shift) + 1));
                for i in pairs {
                    let swapped = rows[i].shr64(shift).xor(rows[i + span]).and(low);
                    (rows[i], rows[i + span]) =
                        (rows[i].xor(swapped.shl64(shift)), rows[i + span].xor(swapped));
                }
            }
            for (i, row) in rows.iter().enumerate() {
                row.store(&mut squares[first + i * step]);
            }
        }
    }
}

struct ToVectors<'a> {
    string: &'a [u64],
    vectors: &'a mut [u64],
}

impl Kernel for ToVectors<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let width = self.vectors.len() / V::WORDS;
        let mut squares: Squares = [Default::default(); 64];
        for (chunk, vectors) in self.vectors.chunks_mut(64 * V::WORDS).enumerate() {
            for (bit, row) in squares.iter_mut().enumerate() {
                for (word, bits) in row[..V::WORDS].iter_mut().enumerate() {
                    *bits = bits_at(self.string, (64 * word + bit) * width + 64 * chunk);
                }
            }
            transpose::<V>(&mut squares);
            for (vector, row) in vectors.chunks_exact_mut(V::WORDS).zip(&squares) {
                V::load(row).store(vector);
            }
        }
    }
}

struct ToString<'a> {
    vectors: &'a [u64],
    string: &'a mut [u64],
}

impl Kernel for ToString<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let width = self.vectors.len() / V::WORDS;
        let mut squares: Squares = [Default::default(); 64];
        for (chunk, vectors) in self.vectors.chunks(64 * V::WORDS).enumerate() {
            squares[vectors.len() / V::WORDS..].fill(Default::default());
            for (vector, row) in vectors.chunks_exact(V::WORDS).zip(&mut squares) {
                V::load(vector).store(row);
            }
            transpose::<V>(&mut squares);
            for (bit, row) in squares.iter().enumerate() {
                for (word, &bits) in row[..V::WORDS].iter().enumerate() {
                    add_bits_at(self.string, (64 * word + bit) * width + 64 * chunk, bits);
                }
            }
        }
    }
}
