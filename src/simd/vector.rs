//! The few operations that the kernels need from an instruction set.

use super::Bits;
use super::interpreter::{Code, interpret};
use super::lookup::{Lookup, Prices};

/// 128 bits: two words, or four 32-bit lanes with lane 0 in the low half of word 0.
pub(crate) type Quad = [u64; 2];

/// The most quads in any vector.
pub(crate) const MAX_QUADS: usize = 4;

/// A vector register of one or more [`Quad`]s.
///
/// The types are private to this module and reach other code only through
/// [`Kernel::run`](super::Kernel::run), so a value proves that the processor has its instructions.
/// Code that uses one must be `#[inline(always)]` and free of closures around vector operations:
/// a function compiled on its own lacks the instructions, and would call each one.
pub(crate) trait Vector: Bits {
    const QUADS: usize;
    const WORDS: usize = 2 * Self::QUADS;

    /// The first [`Self::WORDS`] of `words`.
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    /// From a bit of the first word on. It reads one word more.
    #[inline(always)]
    fn load_from_bit(words: &[u64], bit: u32) -> Self {
        let words = &words[..=Self::WORDS];
        Self::load(words).shr64(bit).or(Self::load(&words[1..]).shl64(1).shl64(63 - bit))
    }
    /// The first [`Self::QUADS`] of `quads`.
    fn from_quads(quads: [&Quad; MAX_QUADS]) -> Self;
    fn quad(self, index: usize) -> Quad;
    /// For the first [`Self::QUADS`] of `vectors`, swaps quad `i` of vector `j` with quad `j` of vector `i`.
    fn transposed(vectors: [Self; MAX_QUADS]) -> [Self; MAX_QUADS];
    /// A bit for each 32-bit lane, set unless the lane is zero.
    fn nonzero_lanes(self) -> u32;

    /// Shifts each 32-bit lane by less than 32.
    fn shl32(self, count: u32) -> Self;
    fn shr32(self, count: u32) -> Self;
    /// Fills each 32-bit lane with its top bit.
    fn sign32(self) -> Self;
    /// Shifts each word by less than 64.
    fn shl64(self, count: u32) -> Self;
    fn shr64(self, count: u32) -> Self;
    /// Within each quad, moves lane `i` to lane `i + count` and fills with zeros. `count` is 1 to 3.
    fn lanes_up(self, count: u32) -> Self;
    fn lanes_down(self, count: u32) -> Self;
    /// Within each quad, word 0 of `self`, then word 0 of `other`.
    fn low_words(self, other: Self) -> Self;
    /// Within each quad, word 1 of `self`, then word 1 of `other`.
    fn high_words(self, other: Self) -> Self;

    /// It is large, so each instruction set has one copy, which all kernels call.
    ///
    /// # Safety
    /// As for [`interpret`].
    #[inline(never)]
    unsafe fn interpret(code: &Code, slots: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { interpret(code, slots) }
    }

    #[inline(always)]
    fn lookup_prices() -> Prices {
        Prices::NONE
    }

    /// Steps `count` vectors in turn. The nine cells of each, and its result, are `stride` vectors beyond the last one's.
    ///
    /// # Safety
    /// It must have a price. All the cells must be readable, and all the results writable.
    unsafe fn look_up_run(
        _table: &Lookup,
        _cells: [*const Self; 9],
        _result: *mut Self,
        _stride: isize,
        _count: usize,
    ) {
        unreachable!("it has no price")
    }

    /// Takes a generation of the [window kernel](super::window).
    ///
    /// # Safety
    /// It must have a price.
    unsafe fn look_up_window(_table: &Lookup, _cells: &mut [Self; 8]) {
        unreachable!("it has no price")
    }
}

macro_rules! inlined {
    ($($method:item)*) => {$(#[inline(always)] $method)*};
}
pub(super) use inlined;

/// Writes methods that are inlined and whose bodies are intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! intrinsics {
    ($(fn $name:ident$(<const $table:ident: i32>)?($($args:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name$(<const $table: i32>)?($($args)*) $(-> $result)? {
            // SAFETY: the type is used only behind its entry point, which is called only on a
            // processor that has the instructions. Every pointer comes from a slice that was just
            // cut to the length read or written, and no access needs alignment.
            unsafe { $body }
        }
    )*};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
pub(super) use intrinsics;
