//! Transposes matrices of bits.

use super::{Circuit, Kernel, MAX_QUADS, Vector};

/// 64 vectors: a 64×64 matrix of bits in each word position.
pub(crate) type Squares = [[u64; 2 * MAX_QUADS]; 64];

#[inline(always)]
pub(crate) fn transpose<V: Vector>(squares: &mut Squares) {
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
                    (rows[i], rows[i + span]) = exchanged(rows[i], rows[i + span], low, shift);
                }
            }
            for (i, row) in rows.iter().enumerate() {
                row.store(&mut squares[first + i * step]);
            }
        }
    }
}

/// Swaps the bits of `second` that are in `low` with those `shift` higher in `first`.
#[inline(always)]
fn exchanged<V: Vector>(first: V, second: V, low: V, shift: u32) -> (V, V) {
    if V::TERNARY {
        const CHOOSE: i32 = 0xca;
        (
            V::ternary::<CHOOSE>(low, first, second.shl64(shift)),
            V::ternary::<CHOOSE>(low, first.shr64(shift), second),
        )
    } else {
        let swapped = first.shr64(shift).xor(second).and(low);
        (first.xor(swapped.shl64(shift)), second.xor(swapped))
    }
}

/// Makes bit `c` of row `r` of `source` bit `r` of row `c` of `target`. Each is given with the words in one of its rows.
/// The source may have fewer rows than the target has room for, and the missing ones count as zero.
pub(crate) struct Transpose<'a> {
    pub source: (&'a [u64], usize),
    pub target: (&'a mut [u64], usize),
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let Self { source: (source, source_stride), target: (target, target_stride) } = self;
        let mut squares: Squares = [Default::default(); 64];
        // Bands that share a cache line of the target follow each other.
        for first_band in (0..target_stride).step_by(8) {
            for (first, target) in
                (0..).step_by(V::WORDS).zip(target.chunks_mut(64 * V::WORDS * target_stride))
            {
                for band in first_band..target_stride.min(first_band + 8) {
                    for (row, words) in (64 * band..).zip(&mut squares) {
                        // Words beyond the row's end land beyond the target's last row.
                        let rest = source.get(row * source_stride + first..).unwrap_or_default();
                        if rest.len() >= V::WORDS {
                            V::load(rest).store(words);
                        } else {
                            *words = Default::default();
                            words[..rest.len()].copy_from_slice(rest);
                        }
                    }
                    transpose::<V>(&mut squares);
                    for (word, rows) in target.chunks_mut(64 * target_stride).enumerate() {
                        for (row, words) in rows.chunks_exact_mut(target_stride).zip(&squares) {
                            row[band] = words[word];
                        }
                    }
                }
            }
        }
    }
}
