//! Vector instructions: one trait, a thin file for each instruction set, the rule circuits, and the
//! kernels that every engine steps with.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod circuit;
mod dispatch;
mod interpreter;
mod kernel;
mod level;
mod lookup;
#[cfg(target_arch = "aarch64")]
mod neon;

mod program;
mod scalar;
pub(crate) mod shifts;
pub(crate) mod sweep;
mod synthesis;
mod tally;
mod vector;
pub(crate) mod window;

pub(crate) use bits::{Bits, each};
#[cfg(feature = "gpu")]
pub(crate) use circuit::netlist::{Netlist, Signal};
pub(crate) use dispatch::{Logic, Platform};
pub(crate) use kernel::{Circuit, Kernel};
pub use level::Simd;
pub(crate) use vector::{MAX_QUADS, Quad, Vector};

/// With the processor's own instruction, where it has one.
pub(crate) fn count_ones(words: &[u64]) -> u64 {
    struct CountOnes<'a>(&'a [u64]);

    impl Kernel for CountOnes<'_> {
        type Output = u64;

        #[inline(always)]
        fn run<V: Vector, C: Circuit>(self, _: &C) -> u64 {
            let mut total = 0;
            for word in self.0 {
                total += u64::from(word.count_ones());
            }
            total
        }
    }
    Platform::best().run_without_rule(CountOnes(words))
}

/// Starts to fetch the cache line of an item. A wrong index does no harm.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit Arm has the instruction, and it neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
