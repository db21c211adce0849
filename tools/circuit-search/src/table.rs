//! Truth tables.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A signal's value in each of `64 * WORDS` cases.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Table<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Table<WORDS> {
    pub const ZERO: Self = Self([0; WORDS]);
    pub const FIRST_CASE: Self = {
        let mut words = [0; WORDS];
        words[0] = 1;
        Self(words)
    };

    /// `cases` repeats to fill the table, so that no bit needs masking.
    pub fn of<Case>(cases: &[Case], value: impl Fn(&Case) -> bool) -> Self {
        assert!(cases.len() <= 64 * WORDS);
        let mut words = [0; WORDS];
        for (index, case) in cases.iter().cycle().take(64 * WORDS).enumerate() {
            words[index / 64] |= u64::from(value(case)) << (index % 64);
        }
        Self(words)
    }

    pub fn splat(value: bool) -> Self {
        Self([u64::from(value).wrapping_neg(); WORDS])
    }

    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    /// `one` where `self` is set, `zero` elsewhere.
    pub fn select(self, one: Self, zero: Self) -> Self {
        zero ^ (self & (zero ^ one))
    }
}

macro_rules! wordwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for Table<WORDS> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    )*};
}

wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for Table<WORDS> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::splat(true)
    }
}
