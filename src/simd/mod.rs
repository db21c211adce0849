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

mod prefetch;
mod program;
#[cfg(any(test, not(target_feature = "simd128")))]
mod scalar;
pub(crate) mod shifts;
#[cfg(target_feature = "simd128")]
mod simd128;
pub(crate) mod strips;
pub(crate) mod sweep;
mod synthesis;
mod tally;
pub(crate) mod transpose;
#[cfg(target_arch = "x86_64")]
mod vbmi;
mod vector;
pub(crate) mod window;

pub(crate) use bits::{Bits, each};
#[cfg(feature = "gpu")]
pub(crate) use circuit::netlist::{Netlist, Signal};
pub(crate) use dispatch::{Logic, Platform};
pub(crate) use kernel::{Circuit, Kernel};
pub use level::Simd;
pub(crate) use prefetch::prefetch;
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
