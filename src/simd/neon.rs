//! 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::vector::intrinsics;
use super::{Bits, Circuit, Kernel, MAX_QUADS, Quad, Vector};

#[target_feature(enable = "neon")]
pub(super) fn run<K: Kernel, C: Circuit>(kernel: K, circuit: &C) -> K::Output {
    kernel.run::<Neon, C>(circuit)
}

#[derive(Clone, Copy)]
struct Neon(uint64x2_t);

impl Bits for Neon {
    intrinsics! {
        fn splat(word: u64) -> Self { Self(vdupq_n_u64(word)) }
        fn and(self, other: Self) -> Self { Self(vandq_u64(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u64(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(veorq_u64(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(vbicq_u64(self.0, other.0)) }
    }
}

impl Vector for Neon {
    const QUADS: usize = 1;

    #[inline(always)]
    fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] {
        vectors
    }

    intrinsics! {
        fn load(words: &[u64]) -> Self { Self(vld1q_u64(words[..2].as_ptr())) }
        fn store(self, words: &mut [u64]) { vst1q_u64(words[..2].as_mut_ptr(), self.0) }
        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self { Self(vld1q_u64(quads[0].as_ptr())) }
        fn quad(self, _index: usize) -> Quad { transmute::<uint64x2_t, Quad>(self.0) }
        fn nonzero_lanes(self) -> u32 {
            let lanes = vreinterpretq_u32_u64(self.0);
            vaddvq_u32(vandq_u32(vtstq_u32(lanes, lanes), vld1q_u32([1, 2, 4, 8].as_ptr())))
        }
        fn shl32(self, count: u32) -> Self {
            Self(vreinterpretq_u64_u32(vshlq_u32(vreinterpretq_u32_u64(self.0), vdupq_n_s32(count as i32))))
        }
        fn shr32(self, count: u32) -> Self {
            Self(vreinterpretq_u64_u32(vshlq_u32(vreinterpretq_u32_u64(self.0), vdupq_n_s32(-(count as i32)))))
        }
        fn sign32(self) -> Self { Self(vreinterpretq_u64_s32(vshrq_n_s32::<31>(vreinterpretq_s32_u64(self.0)))) }
        fn shl64(self, count: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(count.into()))) }
        fn shr64(self, count: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(count)))) }
        fn lanes_up(self, count: u32) -> Self {
            let (zero, lanes) = (vdupq_n_u32(0), vreinterpretq_u32_u64(self.0));
            Self(vreinterpretq_u64_u32(match count {
                1 => vextq_u32::<3>(zero, lanes),
                2 => vextq_u32::<2>(zero, lanes),
                _ => vextq_u32::<1>(zero, lanes),
            }))
        }
        fn lanes_down(self, count: u32) -> Self {
            let (zero, lanes) = (vdupq_n_u32(0), vreinterpretq_u32_u64(self.0));
            Self(vreinterpretq_u64_u32(match count {
                1 => vextq_u32::<1>(lanes, zero),
                2 => vextq_u32::<2>(lanes, zero),
                _ => vextq_u32::<3>(lanes, zero),
            }))
        }
        fn low_words(self, other: Self) -> Self { Self(vzip1q_u64(self.0, other.0)) }
        fn high_words(self, other: Self) -> Self { Self(vzip2q_u64(self.0, other.0)) }
    }
}
