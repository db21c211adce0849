//! One circuit for every rule, which it takes as data.

use super::{Circuit, Line};
use crate::Rule;
use crate::simd::Bits;

#[derive(Clone, Copy)]
pub(crate) struct AnyRule(Rule);

impl AnyRule {
    pub fn new(rule: Rule) -> Self {
        Self(rule)
    }
}

impl Circuit for AnyRule {
    #[inline(always)]
    fn next<B: Bits>(&self, lines: [Line<B>; 4], centres: [B; 2]) -> [B; 2] {
        let mut next = [B::splat(0); 2];
        for i in 0..2 {
            let mut sum = [B::splat(0); 4];
            for line in &lines[i..i + 3] {
                for (mut carry, first) in [(line.odd, 0), (line.odd.xor(line.mixed), 1)] {
                    for bit in &mut sum[first..] {
                        (*bit, carry) = (bit.xor(carry), bit.and(carry));
                    }
                }
            }
            for (alive, count) in (0..18).map(|case| (case >= 9, case % 9)) {
                let mut term = B::splat(if self.0.next(alive, count) { u64::MAX } else { 0 });
                term = if alive { term.and(centres[i]) } else { term.and_not(centres[i]) };
                for (k, &bit) in sum.iter().enumerate() {
                    term = if (count + u32::from(alive)) >> k & 1 == 1 {
                        term.and(bit)
                    } else {
                        term.and_not(bit)
                    };
                }
                next[i] = next[i].or(term);
            }
        }
        next
    }
}
