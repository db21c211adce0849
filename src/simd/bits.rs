//! The logic operations that circuits are written in.

/// The vectors that an interpreted gate is applied to.
pub(crate) const BATCH: usize = 8;

/// Runs `$body` with `$i` bound to each index of a batch, or to each that is listed. A closure would lack the
/// instruction set, and a loop would be unrolled too late for its arrays to stay in registers.
macro_rules! each {
    ($i:ident => $body:expr) => { $crate::simd::each!($i => $body; 0 1 2 3 4 5 6 7) };
    ($i:ident => $body:expr; $($index:literal)*) => { [$({ let $i: usize = $index; $body }),*] };
}
pub(crate) use each;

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
        let (order, joint, f, g) = const { cheapest_form(TABLE) };
        let [x, y, z] = [[a, b, c], [b, c, a], [c, a, b]][order];
        let product = match g {
            0 => Self::splat(0),
            15 => x,
            _ if g & 1 == 0 => x.and(binary(g, y, z)),
            _ => x.and_not(binary(g ^ 15, y, z)),
        };
        let normal = if joint { binary(f, y, z).or(product) } else { binary(f, y, z).xor(product) };
        normal.xor(Self::splat(if TABLE & 1 == 1 { u64::MAX } else { 0 }))
    }

    /// The same for a batch. Inlined without optimisation, the interpreter's copies would take megabytes of stack.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ternaries<const TABLE: i32>(a: [Self; BATCH], b: &[Self; BATCH], c: &[Self; BATCH]) -> [Self; BATCH] {
        each!(i => Self::ternary::<TABLE>(a[i], b[i], c[i]))
    }
}

/// A table, inverted if it gives 1 for three zeros, is `f(y, z) ^ x & g(y, z)` in at most four gates, or at times the
/// same with `|`. Returns which operand is `x`, whether it is `|`, and the tables of `f` and `g`.
const fn cheapest_form(table: i32) -> (usize, bool, i32, i32) {
    const fn gates(table: i32) -> i32 {
        !matches!(table, 0 | 3 | 5 | 10 | 12 | 15) as i32
    }
    let (mut table, mut best, mut least, mut form) =
        (if table & 1 == 1 { !table } else { table }, (0, false, 0, 0), 5, 0);
    while form < 3 * 32 {
        let (low, high, is_or, g) = (table & 15, table >> 4 & 15, form & 16 != 0, form & 15);
        let cost = gates(low) + gates(g) + (g % 15 != 0) as i32 + (low != 0 && g != 0) as i32;
        if high == (if is_or { low | g } else { low ^ g }) && cost < least {
            (best, least) = ((form as usize / 32, is_or, low, g), cost);
        }
        form += 1;
        if form % 32 == 0 {
            // The operands move up by one place.
            let (old, mut case) = (table, 0);
            table = 0;
            while case < 8 {
                (table, case) = (table | (old >> (case >> 1 | (case & 1) << 2) & 1) << case, case + 1);
            }
        }
    }
    best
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

/// Jumps to a copy of `$body` in which the constant `$name` is the table `2 * $half`, for a `$half` from 1 to 127.
macro_rules! for_table {
    ($half:expr, $name:ident => $body:expr) => {
        for_table!($half, $name => $body;
            1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24
            25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48
            49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72
            73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96
            97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120
            121 122 123 124 125 126)
    };
    ($half:expr, $name:ident => $body:expr; $($case:literal)*) => {
        match $half & 127 {
            $($case => { const $name: i32 = 2 * $case; $body })*
            _ => { const $name: i32 = 254; $body }
        }
    };
}
pub(super) use for_table;

/// The same for any of the 256 tables.
macro_rules! for_any_table {
    ($table:expr, $name:ident => $body:expr) => {
        for_any_table!($table, $name => $body;
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
            24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47
            48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71
            72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95
            96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119
            120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143
            144 145 146 147 148 149 150 151 152 153 154 155 156 157 158 159 160 161 162 163 164 165 166 167
            168 169 170 171 172 173 174 175 176 177 178 179 180 181 182 183 184 185 186 187 188 189 190 191
            192 193 194 195 196 197 198 199 200 201 202 203 204 205 206 207 208 209 210 211 212 213 214 215
            216 217 218 219 220 221 222 223 224 225 226 227 228 229 230 231 232 233 234 235 236 237 238 239
            240 241 242 243 244 245 246 247 248 249 250 251 252 253 254 255)
    };
    ($table:expr, $name:ident => $body:expr; $($case:literal)*) => {
        match $table {
            $($case => { const $name: i32 = $case; $body })*
        }
    };
}
pub(super) use for_any_table;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_input_gates_give_every_table() {
        for table in 0..=u8::MAX {
            assert_eq!(for_any_table!(table, TABLE => u64::ternary::<TABLE>(0xf0, 0xcc, 0xaa)) as u8, table);
        }
    }
}
