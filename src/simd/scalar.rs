//! Vectors made of plain integers: the fallback, and the oracle for the other back ends.

use super::vector::inlined;
use super::{Bits, MAX_QUADS, Quad, Vector};

/// One quad.
#[derive(Clone, Copy)]
pub(super) struct Scalar(u64, u64);

const EACH_LANE: u64 = 1 << 32 | 1;

impl Scalar {
    inlined! {
        fn whole(self) -> u128 { u128::from(self.0) | u128::from(self.1) << 64 }
        fn of_whole(quad: u128) -> Self { Self(quad as u64, (quad >> 64) as u64) }
    }
}

impl Bits for Scalar {
    inlined! {
        fn splat(word: u64) -> Self { Self(word, word) }
        fn and(self, other: Self) -> Self { Self(self.0 & other.0, self.1 & other.1) }
        fn or(self, other: Self) -> Self { Self(self.0 | other.0, self.1 | other.1) }
        fn xor(self, other: Self) -> Self { Self(self.0 ^ other.0, self.1 ^ other.1) }
        fn and_not(self, other: Self) -> Self { Self(self.0 & !other.0, self.1 & !other.1) }
    }
}

impl Vector for Scalar {
    const QUADS: usize = 1;

    inlined! {
        fn load(words: &[u64]) -> Self { Self(words[0], words[1]) }
        fn store(self, words: &mut [u64]) { (words[0], words[1]) = (self.0, self.1) }
        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self { Self(quads[0][0], quads[0][1]) }
        fn quad(self, _index: usize) -> Quad { [self.0, self.1] }
        fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] { vectors }
        fn nonzero_lanes(self) -> u32 {
            let pair = |word: u64| u32::from(word as u32 != 0) | u32::from(word >> 32 != 0) << 1;
            pair(self.0) | pair(self.1) << 2
        }
        fn shl32(self, count: u32) -> Self {
            self.shl64(count).and(Self::splat(u64::from(u32::MAX << count) * EACH_LANE))
        }
        fn shr32(self, count: u32) -> Self {
            self.shr64(count).and(Self::splat(u64::from(u32::MAX >> count) * EACH_LANE))
        }
        fn sign32(self) -> Self {
            let filled = |word: u64| (word >> 31 & EACH_LANE) * u64::from(u32::MAX);
            Self(filled(self.0), filled(self.1))
        }
        fn shl64(self, count: u32) -> Self { Self(self.0 << count, self.1 << count) }
        fn shr64(self, count: u32) -> Self { Self(self.0 >> count, self.1 >> count) }
        fn lanes_up(self, count: u32) -> Self { Self::of_whole(self.whole() << (32 * count)) }
        fn lanes_down(self, count: u32) -> Self { Self::of_whole(self.whole() >> (32 * count)) }
        fn low_words(self, other: Self) -> Self { Self(self.0, other.0) }
        fn high_words(self, other: Self) -> Self { Self(self.1, other.1) }
    }
}

#[cfg(test)]
pub(super) use wide::Wide;

#[cfg(test)]
mod wide {
    use std::array::from_fn;

    use super::*;

    /// Four quads and three-input circuits: the shape of AVX-512, to test on any processor.
    /// Nothing is inlined, which keeps it quick to compile.
    #[derive(Clone, Copy)]
    pub(in crate::simd) struct Wide([Scalar; MAX_QUADS]);

    macro_rules! by_quad {
        ($($name:ident($($other:ident)?; $($count:ident)?))*) => {$(
            #[inline(never)]
            fn $name(self $(, $other: Self)? $(, $count: u32)?) -> Self {
                Self(from_fn(|i| self.0[i].$name($($other.0[i])? $($count)?)))
            }
        )*};
    }

    impl Bits for Wide {
        const TERNARY: bool = true;

        by_quad! { and(other;) or(other;) xor(other;) and_not(other;) }

        fn splat(word: u64) -> Self {
            Self([Scalar::splat(word); MAX_QUADS])
        }

        #[inline(never)]
        fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
            Self(from_fn(|i| Scalar::ternary::<TABLE>(a.0[i], b.0[i], c.0[i])))
        }
    }

    impl Vector for Wide {
        const QUADS: usize = MAX_QUADS;

        by_quad! {
            shl32(; count) shr32(; count) sign32(;) shl64(; count) shr64(; count)
            lanes_up(; count) lanes_down(; count) low_words(other;) high_words(other;)
        }

        fn load(words: &[u64]) -> Self {
            Self(from_fn(|i| Scalar::load(&words[2 * i..])))
        }

        fn store(self, words: &mut [u64]) {
            (0..MAX_QUADS).for_each(|i| self.0[i].store(&mut words[2 * i..]));
        }

        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self {
            Self(quads.map(|quad| Scalar::load(quad)))
        }

        fn quad(self, index: usize) -> Quad {
            self.0[index].quad(0)
        }

        fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] {
            from_fn(|i| Self(from_fn(|j| vectors[j].0[i])))
        }

        fn nonzero_lanes(self) -> u32 {
            self.0.into_iter().rfold(0, |lanes, quad| lanes << 4 | quad.nonzero_lanes())
        }
    }
}
