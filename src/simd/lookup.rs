//! A rule's table, laid out for the instruction sets that can look up many cells in it at once with byte shuffles.
//! That takes the same time under every rule.

use std::array::from_fn;

use crate::rule::Table;

#[repr(C, align(64))]
pub(crate) struct Lookup {
    /// For each state of the first seven cells, the four next states that the last two lead to, in both halves of a byte.
    pub(super) by_seven: [u8; 128],
    /// For each state of the two upper rows, the eight next states that the lowest row leads to.
    pub(super) by_six: [u8; 64],
}

impl Lookup {
    pub(super) fn new(table: Table) -> Self {
        let states = |first: usize, known: u32| -> u8 {
            (0..Table::LEN >> known)
                .map(|rest| u8::from(table.contains(first as u16 | rest << known)) << rest)
                .sum()
        };
        Self { by_seven: from_fn(|first| 0x11 * states(first, 7)), by_six: from_fn(|first| states(first, 6)) }
    }
}

/// As many interpreted gates as would take as long as a look-up, or `usize::MAX` if it cannot be made.
#[derive(Clone, Copy)]
pub(crate) struct Prices {
    pub run: usize,
    pub window: usize,
}

impl Prices {
    pub(super) const NONE: Self = Self { run: usize::MAX, window: usize::MAX };
}
