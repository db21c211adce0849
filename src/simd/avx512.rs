//! 512-bit vectors on x86-64, with three-input logic.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::bits::BATCH;
use super::interpreter::{Code, interpret};
use super::lookup::{Lookup, Prices};
use super::vector::intrinsics;
use super::{Bits, Circuit, Kernel, MAX_QUADS, Quad, Vector, vbmi};

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<K: Kernel, C: Circuit>(kernel: K, circuit: &C) -> K::Output {
    kernel.run::<Avx512, C>(circuit)
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

/// With intrinsics, the compiler would overwrite other operands, and move all eight results back after each gate.
#[inline]
#[target_feature(enable = "avx512f")]
fn ternaries_in_place<const TABLE: i32>(
    mut a: [Avx512; BATCH],
    b: &[Avx512; BATCH],
    c: &[Avx512; BATCH],
) -> [Avx512; BATCH] {
    macro_rules! gates {
        ($($i:literal)*) => {
            std::arch::asm!(
                $(concat!("vmovdqa64 {t}, [{b} + 64 * ", $i, "]\nvpternlogq {", $i, "}, {t}, [{c} + 64 * ", $i, "], {table}"),)*
                $(inout(zmm_reg) a[$i].0,)*
                t = out(zmm_reg) _, b = in(reg) b, c = in(reg) c, table = const TABLE,
                options(pure, readonly, nostack, preserves_flags),
            )
        };
    }
    // SAFETY: the instructions are AVX-512F's, and read only the two batches, which are aligned.
    unsafe { gates!(0 1 2 3 4 5 6 7) };
    a
}

impl Bits for Avx512 {
    const TERNARY: bool = true;

    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
        }
        fn ternaries<const TABLE: i32>(a: [Self; BATCH], b: &[Self; BATCH], c: &[Self; BATCH]) -> [Self; BATCH] {
            ternaries_in_place::<TABLE>(a, b, c)
        }
    }
}

impl Vector for Avx512 {
    const QUADS: usize = 4;

    #[inline(never)]
    #[target_feature(enable = "avx512f")]
    unsafe fn interpret(code: &Code, slots: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { interpret(code, slots) }
    }

    #[inline(always)]
    fn lookup_prices() -> Prices {
        let can_look_up = is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("gfni");
        if can_look_up { Prices { run: 3, window: 3 } } else { Prices::NONE }
    }

    #[inline(always)]
    unsafe fn look_up_run(
        table: &Lookup,
        cells: [*const Self; 9],
        result: *mut Self,
        stride: isize,
        count: usize,
    ) {
        // SAFETY: the caller's promise.
        unsafe { vbmi::look_up_run(table, cells.map(<*const Self>::cast), result.cast(), stride, count) }
    }

    #[inline(always)]
    unsafe fn look_up_window(table: &Lookup, cells: &mut [Self; 8]) {
        // SAFETY: the caller's promise. The type only wraps a register.
        unsafe { vbmi::look_up_window(table, &mut *std::ptr::from_mut(cells).cast()) }
    }

    intrinsics! {
        fn load(words: &[u64]) -> Self { Self(_mm512_loadu_si512(words[..8].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0) }
        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self {
            let low = _mm256_loadu2_m128i(quads[1].as_ptr().cast(), quads[0].as_ptr().cast());
            let high = _mm256_loadu2_m128i(quads[3].as_ptr().cast(), quads[2].as_ptr().cast());
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
        fn quad(self, index: usize) -> Quad {
            transmute::<__m128i, Quad>(match index {
                0 => _mm512_castsi512_si128(self.0),
                1 => _mm512_extracti32x4_epi32::<1>(self.0),
                2 => _mm512_extracti32x4_epi32::<2>(self.0),
                _ => _mm512_extracti32x4_epi32::<3>(self.0),
            })
        }
        fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] {
            let [Self(a), Self(b), Self(c), Self(d)] = vectors;
            let (ab_low, ab_high) = (_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xee>(a, b));
            let (cd_low, cd_high) = (_mm512_shuffle_i64x2::<0x44>(c, d), _mm512_shuffle_i64x2::<0xee>(c, d));
            [
                Self(_mm512_shuffle_i64x2::<0x88>(ab_low, cd_low)),
                Self(_mm512_shuffle_i64x2::<0xdd>(ab_low, cd_low)),
                Self(_mm512_shuffle_i64x2::<0x88>(ab_high, cd_high)),
                Self(_mm512_shuffle_i64x2::<0xdd>(ab_high, cd_high)),
            ]
        }
        fn nonzero_lanes(self) -> u32 { _mm512_test_epi32_mask(self.0, self.0).into() }
        fn shl32(self, count: u32) -> Self { Self(_mm512_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr32(self, count: u32) -> Self { Self(_mm512_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn sign32(self) -> Self { Self(_mm512_srai_epi32::<31>(self.0)) }
        fn shl64(self, count: u32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr64(self, count: u32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn lanes_up(self, count: u32) -> Self {
            Self(match count {
                1 => _mm512_bslli_epi128::<4>(self.0),
                2 => _mm512_bslli_epi128::<8>(self.0),
                _ => _mm512_bslli_epi128::<12>(self.0),
            })
        }
        fn lanes_down(self, count: u32) -> Self {
            Self(match count {
                1 => _mm512_bsrli_epi128::<4>(self.0),
                2 => _mm512_bsrli_epi128::<8>(self.0),
                _ => _mm512_bsrli_epi128::<12>(self.0),
            })
        }
        fn low_words(self, other: Self) -> Self { Self(_mm512_unpacklo_epi64(self.0, other.0)) }
        fn high_words(self, other: Self) -> Self { Self(_mm512_unpackhi_epi64(self.0, other.0)) }
    }
}
