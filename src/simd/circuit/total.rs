//! The sum of three lines.

use super::Line;
use crate::simd::Bits;

/// 0 to 9, lowest bit first.
#[inline(always)]
pub(in crate::simd) fn total<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>) -> [B; 4] {
    if B::TERNARY { three_input(a, b, outer) } else { two_input(a, b, outer) }
}

/// 6 shared, and 10 for each centre.
#[inline(always)]
fn two_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>) -> [B; 4] {
    let s1 = a.odd.xor(b.odd);
    let s2 = b.mixed.xor(a.mixed);
    let s3 = s1.xor(s2);
    let s4 = a.mixed.xor(a.odd);
    let s5 = s3.or(s4);
    let s6 = s5.and_not(s3);

    let g1 = outer.odd.xor(b.odd);
    let g2 = a.odd.xor(g1);
    let g3 = g1.and_not(s1);
    let g4 = g3.xor(outer.mixed);
    let g5 = s3.xor(g4);
    let g6 = outer.odd.xor(outer.mixed);
    let g7 = s3.xor(g6);
    let g8 = g7.and_not(g4);
    let g9 = g8.xor(s5);
    let g10 = g8.and(s6);
    [g2, g5, g9, g10]
}

/// 1 shared, and 6 for each centre.
#[inline(always)]
fn three_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>) -> [B; 4] {
    let s1 = a.mixed.xor(b.mixed);

    let g1 = B::ternary::<0x96>(outer.odd, b.odd, a.odd);
    let g2 = B::ternary::<0xe8>(outer.odd, a.odd, b.odd);
    let g3 = B::ternary::<0x96>(s1, g2, outer.mixed);
    let g4 = B::ternary::<0x42>(g2, outer.mixed, s1);
    let g5 = B::ternary::<0x56>(s1, b.mixed, g4);
    let g6 = B::ternary::<0x80>(outer.mixed, g4, b.mixed);
    [g1, g3, g5, g6]
}
