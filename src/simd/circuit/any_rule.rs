//! One circuit for every Life-like rule, which it takes as data.
//!
//! The next state is a polynomial over GF(2) in the four bits of the 3 × 3 total, and each coefficient
//! is one of the four functions of the centre. Those four are put in a small array and picked by index,
//! which takes loads in place of logic operations: computing them from masks would double the cost.

use super::total::total;
use super::{Half, Line};
use crate::rule::Counts;
use crate::simd::Bits;
use crate::simd::bits::for_any_table;

/// A function of the centre.
#[derive(Clone, Copy)]
enum Coefficient {
    Never,
    IfDead,
    IfAlive,
    Always,
}

#[derive(Clone, Copy)]
pub(crate) struct AnyRule {
    /// Entry `n` multiplies those bits of the total that are set in `n`.
    coefficients: [Coefficient; 9],
    /// The terms without the total's two highest bits, and what its 4 multiplies, as gates on the centre, its 2 and its 1.
    gates: [u8; 2],
    /// What its 8 multiplies, for a dead centre and for a live one.
    eights: [bool; 2],
}

impl AnyRule {
    pub fn new(rule: Counts) -> Self {
        let [dead, alive] = [false, true].map(|alive| polynomial(rule, alive));
        let coefficients = std::array::from_fn(|n| match (dead[n], alive[n]) {
            (false, false) => Coefficient::Never,
            (true, false) => Coefficient::IfDead,
            (false, true) => Coefficient::IfAlive,
            (true, true) => Coefficient::Always,
        });
        let gate = |terms: std::ops::Range<usize>| {
            let value = |case: usize| {
                let active = terms.clone().filter(|term| term & 3 & !case == 0);
                active.fold(false, |sum, term| sum ^ if case & 4 == 0 { dead[term] } else { alive[term] })
            };
            (0..8).map(|case| u8::from(value(case)) << case).sum()
        };
        Self { coefficients, gates: [gate(0..4), gate(4..8)], eights: [dead[8], alive[8]] }
    }

    /// As [`Counting::next`](super::Counting::next) for `N` cells, but it jumps to the rule's own gates. The jumps are
    /// always the same, so they cost little, but the code is too large to be in every kernel.
    #[inline(always)]
    pub fn next_by_jumps<B: Bits, const N: usize>(&self, totals: [[B; 4]; N], centres: [B; N]) -> [B; N] {
        let mut sums = [B::splat(0); N];
        for_any_table!(self.gates[1], TABLE => add_gate::<B, N, TABLE, false>(&mut sums, &totals, &centres));
        for_any_table!(self.gates[0], TABLE => add_gate::<B, N, TABLE, true>(&mut sums, &totals, &centres));
        // Two branches cost less than a third jump.
        match self.eights {
            [false, false] => sums,
            [true, false] => with_eights::<B, N, 0xb4>(sums, totals, centres),
            [false, true] => with_eights::<B, N, 0x78>(sums, totals, centres),
            [true, true] => with_eights::<B, N, 0x3c>(sums, totals, centres),
        }
    }
}

/// The coefficients for one state of the centre.
fn polynomial(rule: Counts, alive: bool) -> [bool; 9] {
    // A live centre has a total of 1 to 9 and a dead one 0 to 8. Modulo 8, only no neighbours and
    // eight neighbours look alike, and the total's top bit tells those apart.
    let top = rule.next(alive, 8) ^ rule.next(alive, 0);
    let mut terms = [top; 9];
    for neighbours in 0..8 {
        let total = neighbours + u32::from(alive);
        terms[total as usize % 8] = rule.next(alive, neighbours) ^ (total == 8 && top);
    }
    for bit in [1, 2, 4] {
        for n in (0..8).filter(|n| n & bit != 0) {
            terms[n] ^= terms[n ^ bit];
        }
    }
    terms
}

impl Half for AnyRule {
    #[inline(always)]
    fn next_centre<B: Bits>(&self, a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
        let [ones, twos, fours, eights] = total(a, b, outer);
        let always = B::splat(u64::MAX);
        let values = [B::splat(0), centre.xor(always), centre, always];
        let k = &self.coefficients;
        let low = add_product(
            add_product(values[k[0] as usize], ones, values[k[1] as usize]),
            twos,
            add_product(values[k[2] as usize], ones, values[k[3] as usize]),
        );
        let high = add_product(
            add_product(values[k[4] as usize], ones, values[k[5] as usize]),
            twos,
            add_product(values[k[6] as usize], ones, values[k[7] as usize]),
        );
        add_product(add_product(low, fours, high), eights, values[k[8] as usize])
    }
}

#[inline(always)]
fn add_product<B: Bits>(sum: B, x: B, y: B) -> B {
    if B::TERNARY { B::ternary::<0x78>(sum, x, y) } else { sum.xor(x.and(y)) }
}

#[inline(always)]
fn with_eights<B: Bits, const N: usize, const TABLE: i32>(
    mut sums: [B; N],
    totals: [[B; 4]; N],
    centres: [B; N],
) -> [B; N] {
    for i in 0..N {
        sums[i] = B::ternary::<TABLE>(sums[i], totals[i][3], centres[i]);
    }
    sums
}

/// Sets each sum to a gate's value, or with `FOURS` to that plus the sum times the total's 4. Inlined without
/// optimisation, its hundreds of copies would take megabytes of stack.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_gate<B: Bits, const N: usize, const TABLE: i32, const FOURS: bool>(
    sums: &mut [B; N],
    totals: &[[B; 4]; N],
    centres: &[B; N],
) {
    for i in 0..N {
        let gate = B::ternary::<TABLE>(centres[i], totals[i][1], totals[i][0]);
        sums[i] = if FOURS { add_product(gate, totals[i][2], sums[i]) } else { gate };
    }
}
