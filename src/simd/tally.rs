//! Counts of neighbours, which derived circuits start from. Most rules that people study nearly count, and compiled
//! gates are several times as quick as interpreted ones.

use super::Bits;

/// The cells that are counted, by their places in reading order: the four beside the centre, then the corners.
pub(super) const NEIGHBOURS: [usize; 8] = [1, 7, 3, 5, 0, 8, 2, 6];
/// Three bits for the first four, three for the corners and four for all, each count with its highest bit first.
pub(super) const COUNTS: usize = 10;
/// It takes about as long as so many interpreted gates.
pub(super) const GATES: usize = 4;

#[inline(always)]
pub(super) fn tally<B: Bits>([a, b, c, d, e, f, g, h]: [B; 8]) -> [B; COUNTS] {
    let ([s4, s2, s1], [c4, c2, c1]) = (count_four(a, b, c, d), count_four(e, f, g, h));
    let (carry, twos) = (s1.and(c1), s2.xor(c2));
    let fours = s2.and(c2).or(carry.and(twos)).or(s4.xor(c4));
    [s4, s2, s1, c4, c2, c1, s4.and(c4), fours, twos.xor(carry), s1.xor(c1)]
}

#[inline(always)]
fn count_four<B: Bits>(a: B, b: B, c: B, d: B) -> [B; 3] {
    let ([first_odd, last_odd], [first_both, last_both]) = ([a.xor(b), c.xor(d)], [a.and(b), c.and(d)]);
    [
        first_both.and(last_both),
        first_both.xor(last_both).or(first_odd.and(last_odd)),
        first_odd.xor(last_odd),
    ]
}
