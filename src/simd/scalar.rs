//! Vectors made of plain integers: the fallback, and the oracle for the other back ends.

use std::array::from_fn;

use super::{Bits, MOST_QUADS, Quad, Vector};

/// One quad. Tests also use four, with three-input circuits: the shape of AVX-512 on any processor.
#[derive(Clone, Copy)]
pub(super) struct Scalar<const QUADS: usize>([Quad; QUADS]);

const EACH_LANE: u64 = 1 << 32 | 1;

impl<const QUADS: usize> Scalar<QUADS> {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        Self(from_fn(|i| [f(self.0[i][0], other.0[i][0]), f(self.0[i][1], other.0[i][1])]))
    }

    #[inline(always)]
    fn map_quads(self, f: impl Fn(u128) -> u128) -> Self {
        Self(from_fn(|i| {
            let quad = f(u128::from(self.0[i][0]) | u128::from(self.0[i][1]) << 64);
            [quad as u64, (quad >> 64) as u64]
        }))
    }
}

macro_rules! inlined {
    ($($method:item)*) => {$(#[inline(always)] $method)*};
}

impl<const QUADS: usize> Bits for Scalar<QUADS> {
    const TERNARY: bool = QUADS == MOST_QUADS;

    inlined! {
        fn splat(word: u64) -> Self { Self([[word; 2]; QUADS]) }
        fn and(self, other: Self) -> Self { self.zip(other, |a, b| a & b) }
        fn or(self, other: Self) -> Self { self.zip(other, |a, b| a | b) }
        fn xor(self, other: Self) -> Self { self.zip(other, |a, b| a ^ b) }
        fn and_not(self, other: Self) -> Self { self.zip(other, |a, b| a & !b) }
    }
}

impl<const QUADS: usize> Vector for Scalar<QUADS> {
    const QUADS: usize = QUADS;

    inlined! {
        fn load(words: &[u64]) -> Self { Self(from_fn(|i| [words[2 * i], words[2 * i + 1]])) }
        fn store(self, words: &mut [u64]) { words[..Self::WORDS].copy_from_slice(self.0.as_flattened()) }
        fn from_quads(quads: [&Quad; MOST_QUADS]) -> Self { Self(from_fn(|i| *quads[i])) }
        fn quad(self, index: usize) -> Quad { self.0[index] }
        fn is_zero(self) -> bool { self.0 == [[0; 2]; QUADS] }
        fn shl32(self, count: u32) -> Self { self.shl64(count).and(Self::splat(u64::from(u32::MAX << count) * EACH_LANE)) }
        fn shr32(self, count: u32) -> Self { self.shr64(count).and(Self::splat(u64::from(u32::MAX >> count) * EACH_LANE)) }
        fn shl64(self, count: u32) -> Self { self.zip(self, |word, _| word << count) }
        fn shr64(self, count: u32) -> Self { self.zip(self, |word, _| word >> count) }
        fn lanes_up(self, count: u32) -> Self { self.map_quads(|quad| quad << (32 * count)) }
        fn lanes_down(self, count: u32) -> Self { self.map_quads(|quad| quad >> (32 * count)) }
        fn low_words(self, other: Self) -> Self { Self(from_fn(|i| [self.0[i][0], other.0[i][0]])) }
        fn high_words(self, other: Self) -> Self { Self(from_fn(|i| [self.0[i][1], other.0[i][1]])) }
    }
}
