//! 256-bit vectors on x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::interpreter::{Code, interpret};
use super::lookup::{Lookup, Prices};
use super::vector::intrinsics;
use super::{Bits, Circuit, Kernel, MAX_QUADS, Quad, Vector, each};

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<K: Kernel, C: Circuit>(kernel: K, circuit: &C) -> K::Output {
    kernel.run::<Avx2, C>(circuit)
}

/// Byte `n` has bit `n`.
const SINGLE_BITS: i64 = 0x8040_2010_0804_0201_u64 as i64;

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// As an intrinsic, the compiler would take this apart and rebuild the circuits with more operations.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque_and_not(kept: __m256i, dropped: __m256i) -> __m256i {
    let result;
    // SAFETY: one AVX2 instruction on registers alone.
    unsafe {
        std::arch::asm!(
            "vpandn {}, {}, {}",
            lateout(ymm_reg) result, in(ymm_reg) dropped, in(ymm_reg) kept,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}

impl Bits for Avx2 {
    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(opaque_and_not(self.0, other.0)) }
    }
}

impl Vector for Avx2 {
    const QUADS: usize = 2;

    #[inline(never)]
    #[target_feature(enable = "avx2")]
    unsafe fn interpret(code: &Code, slots: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { interpret(code, slots) }
    }

    #[inline(always)]
    fn lookup_prices() -> Prices {
        Prices { window: 20, ..Prices::NONE }
    }

    /// A cell's neighbours are the next bits of three rows, so a shift brings them to the start of a byte, for one cell
    /// in each. A shuffle takes four of them to a quarter of the table, two more choose the quarter, and the lowest
    /// row picks a bit.
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    unsafe fn look_up_window(table: &Lookup, cells: &mut [Self; 8]) {
        // SAFETY: the table is four aligned halves of a vector.
        let quarters = each!(i => _mm256_broadcastsi128_si256(unsafe { table.by_six.as_ptr().cast::<__m128i>().add(i).read() }); 0 1 2 3);
        let [single_bits, three, fourth] =
            [_mm256_set1_epi64x(SINGLE_BITS), _mm256_set1_epi8(7), _mm256_set1_epi8(8)].map(Self);
        let rows =
            each!(j => if j < 8 { cells[j % 8] } else { cells[j % 8].lanes_down(1) }; 0 1 2 3 4 5 6 7 8 9);
        for (next, around) in cells.iter_mut().zip(rows.windows(3)) {
            let mut bits = _mm256_setzero_si256();
            each!(bit => {
                // The middle row, with its cell `from` at bit `to` of each byte.
                let middle = |from: usize, to: usize| match bit + from {
                    from if from < to => around[1].shl32((to - from) as u32),
                    from => around[1].shr32((from - to) as u32),
                };
                let index = around[0].shr32(bit as u32).and(three).or(middle(0, 3).and(fourth)).0;
                let [a, b, c, d] = each!(i => _mm256_shuffle_epi8(quarters[i], index); 0 1 2 3);
                let (centre, east) = (middle(1, 7).0, middle(2, 7).0);
                let states = _mm256_blendv_epi8(_mm256_blendv_epi8(a, b, centre), _mm256_blendv_epi8(c, d, centre), east);
                let chosen = _mm256_shuffle_epi8(single_bits.0, around[2].shr32(bit as u32).and(three).0);
                // The average shifts the bits so far down, and brings this one in at the top.
                bits = _mm256_avg_epu8(bits, _mm256_cmpeq_epi8(_mm256_and_si256(states, chosen), chosen));
            });
            *next = Self(bits);
        }
    }

    intrinsics! {
        fn load(words: &[u64]) -> Self { Self(_mm256_loadu_si256(words[..4].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
        fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self {
            Self(_mm256_loadu2_m128i(quads[1].as_ptr().cast(), quads[0].as_ptr().cast()))
        }
        fn quad(self, index: usize) -> Quad {
            let quad = if index == 0 { _mm256_castsi256_si128(self.0) } else { _mm256_extracti128_si256::<1>(self.0) };
            transmute::<__m128i, Quad>(quad)
        }
        fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS] {
            let [Self(a), Self(b), c, d] = vectors;
            [Self(_mm256_permute2x128_si256::<0x20>(a, b)), Self(_mm256_permute2x128_si256::<0x31>(a, b)), c, d]
        }
        fn nonzero_lanes(self) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) as u32 ^ 0xff
        }
        fn shl32(self, count: u32) -> Self { Self(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr32(self, count: u32) -> Self { Self(_mm256_srl_epi32(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn sign32(self) -> Self { Self(_mm256_srai_epi32::<31>(self.0)) }
        fn shl64(self, count: u32) -> Self { Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn shr64(self, count: u32) -> Self { Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(count as i32))) }
        fn lanes_up(self, count: u32) -> Self {
            Self(match count {
                1 => _mm256_bslli_epi128::<4>(self.0),
                2 => _mm256_bslli_epi128::<8>(self.0),
                _ => _mm256_bslli_epi128::<12>(self.0),
            })
        }
        fn lanes_down(self, count: u32) -> Self {
            Self(match count {
                1 => _mm256_bsrli_epi128::<4>(self.0),
                2 => _mm256_bsrli_epi128::<8>(self.0),
                _ => _mm256_bsrli_epi128::<12>(self.0),
            })
        }
        fn low_words(self, other: Self) -> Self { Self(_mm256_unpacklo_epi64(self.0, other.0)) }
        fn high_words(self, other: Self) -> Self { Self(_mm256_unpackhi_epi64(self.0, other.0)) }
    }
}
