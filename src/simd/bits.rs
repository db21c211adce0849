//! The logic operations that circuits are written in.

/// Many cells side by side, one bit each.
pub(crate) trait Bits: Copy {
    /// Whether [`Bits::ternary`] is one instruction. Circuits use it only then.
    const TERNARY: bool = false;

    /// `word` in every 64 bits.
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Any function of three inputs: bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::splat(0);
        for case in 0..8 {
            let mut term = Self::splat(if TABLE >> case & 1 == 1 { u64::MAX } else { 0 });
            for (input, weight) in [(a, 4), (b, 2), (c, 1)] {
                term = if case & weight == 0 { term.and_not(input) } else { term.and(input) };
            }
            result = result.or(term);
        }
        result
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & !other
    }
}
