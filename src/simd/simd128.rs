//! 128-bit vectors in WebAssembly. A module cannot ask whether it has them, so they are chosen when it is built.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::vector::{inlined, intrinsics};
use super::{Bits, MAX_QUADS, Quad, Vector};

#[derive(Clone, Copy)]
pub(super) struct Simd128(v128);

impl Bits for Simd128 {
    inlined! {
        fn splat(word: u64) -> Self { Self(u64x2_splat(word)) }
        fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(v128_or(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(v128_andnot(self.0, other.0)) }
    }
}

impl Vector for Simd128 {
    const QUADS: usize = 1;

    intrinsics! {
        fn load(words: &[u64]) -> Self { Self(v128_load(words[..2].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) { v128_store(words[..2].as_mut_ptr().cast(), self.0) }
        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self { Self(v128_load(quads[0].as_ptr().cast())) }
        fn quad(self, _index: usize) -> Quad { transmute::<v128, Quad>(self.0) }
    }

    inlined! {
        fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] { vectors }
        fn nonzero_lanes(self) -> u32 { u32::from(i32x4_bitmask(i32x4_eq(self.0, u32x4_splat(0)))) ^ 15 }
        fn shl32(self, count: u32) -> Self { Self(u32x4_shl(self.0, count)) }
        fn shr32(self, count: u32) -> Self { Self(u32x4_shr(self.0, count)) }
        fn sign32(self) -> Self { Self(i32x4_shr(self.0, 31)) }
        fn shl64(self, count: u32) -> Self { Self(u64x2_shl(self.0, count)) }
        fn shr64(self, count: u32) -> Self { Self(u64x2_shr(self.0, count)) }
        fn lanes_up(self, count: u32) -> Self {
            let zero = u32x4_splat(0);
            Self(match count {
                1 => u32x4_shuffle::<3, 4, 5, 6>(zero, self.0),
                2 => u32x4_shuffle::<2, 3, 4, 5>(zero, self.0),
                _ => u32x4_shuffle::<1, 2, 3, 4>(zero, self.0),
            })
        }
        fn lanes_down(self, count: u32) -> Self {
            let zero = u32x4_splat(0);
            Self(match count {
                1 => u32x4_shuffle::<1, 2, 3, 4>(self.0, zero),
                2 => u32x4_shuffle::<2, 3, 4, 5>(self.0, zero),
                _ => u32x4_shuffle::<3, 4, 5, 6>(self.0, zero),
            })
        }
        fn low_words(self, other: Self) -> Self { Self(u64x2_shuffle::<0, 2>(self.0, other.0)) }
        fn high_words(self, other: Self) -> Self { Self(u64x2_shuffle::<1, 3>(self.0, other.0)) }
    }
}
