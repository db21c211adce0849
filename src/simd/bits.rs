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
        // It is f(b, c) ^ a & g(b, c), which takes four gates unless three zeros give 1.
        let table = const { if TABLE & 1 == 1 { !TABLE } else { TABLE } };
        let (f, g) = (table & 15, (table ^ table >> 4) & 15);
        let product = match g {
            0 => Self::splat(0),
            15 => a,
            _ if g & 1 == 0 => a.and(binary(g, b, c)),
            _ => a.and_not(binary(g ^ 15, b, c)),
        };
        binary(f, b, c).xor(product).xor(Self::splat(if TABLE & 1 == 1 { u64::MAX } else { 0 }))
    }
}

/// Bit `2b + c` of a table whose lowest bit is 0. It is known when this is compiled.
#[inline(always)]
fn binary<B: Bits>(table: i32, b: B, c: B) -> B {
    match table {
        2 => c.and_not(b),
        4 => b.and_not(c),
        6 => b.xor(c),
        8 => b.and(c),
        10 => c,
        12 => b,
        14 => b.or(c),
        _ => B::splat(0),
    }
}

/// Jumps to a copy of `$body` in which the constant `$name` is `$number`, which is below 128.
macro_rules! for_table {
    ($number:expr, $name:ident => $body:expr) => {
        for_table!($number, $name => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21
            22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43
            44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65
            66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87
            88 89 90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109
            110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126)
    };
    ($number:expr, $name:ident => $body:expr; $($case:literal)*) => {
        match $number {
            $($case => { const $name: i32 = $case; $body })*
            _ => { const $name: i32 = 127; $body }
        }
    };
}
pub(super) use for_table;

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
