//! Vector instructions.

mod bits;
mod circuit;
mod platform;

pub(crate) use bits::Bits;
pub(crate) use platform::Platform;
pub use platform::Simd;

pub(crate) fn count_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}
