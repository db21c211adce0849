//! A function of the nine cells, as its value in each of the 512 neighbourhoods.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::simd::Bits;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Truth(pub [u64; 8]);

macro_rules! by_word {
    ($($operator:ident $method:ident)*) => {$(
        impl $operator for Truth {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
by_word!(BitAnd bitand BitOr bitor BitXor bitxor);

impl Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl Bits for Truth {
    fn splat(word: u64) -> Self {
        Self([word; 8])
    }
    fn and(self, other: Self) -> Self {
        self & other
    }
    fn or(self, other: Self) -> Self {
        self | other
    }
    fn xor(self, other: Self) -> Self {
        self ^ other
    }
    fn and_not(self, other: Self) -> Self {
        self & !other
    }
}

impl Truth {
    /// Whether one of the nine cells is alive.
    pub fn of_cell(cell: usize) -> Self {
        Self(from_fn(|word| {
            (0..64).map(|bit| ((64 * word + bit) >> cell & 1) as u64).rfold(0, |all, bit| 2 * all + bit)
        }))
    }

    /// Bit `4a + 2b + c` of `table`.
    #[inline]
    pub fn of_gate(table: u8, [a, b, c]: [&Self; 3]) -> Self {
        let cases: [u64; 8] = from_fn(|case| u64::from(table >> case & 1).wrapping_neg());
        let pick = |selector: u64, low: u64, high: u64| low ^ (selector & (low ^ high));
        Self(from_fn(|word| {
            let pair = |first: usize| pick(c.0[word], cases[first], cases[first + 1]);
            pick(a.0[word], pick(b.0[word], pair(0), pair(2)), pick(b.0[word], pair(4), pair(6)))
        }))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, u64::bitor) == 0
    }

    pub fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    pub fn contains(self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// Calls `visit` with each neighbourhood in which it is true.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// What a signal must be: true in some neighbourhoods, and false in others. The rest do not matter.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub on: Truth,
    pub off: Truth,
}

impl Goal {
    pub fn of(value: Truth) -> Self {
        Self { on: value, off: !value }
    }

    #[inline]
    pub fn within(self, part: Truth) -> Self {
        Self { on: self.on & part, off: self.off & part }
    }

    /// Whether a constant would not do.
    #[inline]
    pub fn is_mixed(self) -> bool {
        !self.on.is_empty() && !self.off.is_empty()
    }

    #[inline]
    pub fn is_met_by(self, value: Truth) -> bool {
        (self.on & !value | self.off & value).is_empty()
    }
}
