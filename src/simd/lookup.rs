//! A rule's table, for a processor that can look up 64 cells in it at once.

use crate::rule::Table;

/// It takes about as long as so many interpreted gates.
pub(super) const GATES: usize = 9;

/// For each state of the first seven cells, the four next states in both halves of a byte.
#[repr(align(64))]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) struct Lookup(pub(super) [u8; 128]);

impl Lookup {
    /// `None` if the processor lacks the instructions.
    pub(super) fn new(table: Table) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        let is_available = is_x86_feature_detected!("avx512vbmi");
        #[cfg(not(target_arch = "x86_64"))]
        let is_available = false;
        let entry = |first: usize| {
            (0..4).map(|last| u8::from(table.contains(first as u16 | last << 7)) << last).sum::<u8>()
        };
        is_available.then(|| Self(std::array::from_fn(|first| 0x11 * entry(first))))
    }
}
