//! B3/S23.

use super::{Half, Line};
use crate::simd::Bits;

#[derive(Clone, Copy)]
pub(crate) struct Life;

impl Half for Life {
    #[inline(always)]
    fn next_centre<B: Bits>(&self, a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
        if B::TERNARY { three_input(a, b, outer, centre) } else { two_input(a, b, outer, centre) }
    }
}

/// 9 shared, and 8 for each centre.
#[inline(always)]
fn two_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let s1 = b.odd.xor(a.odd);
    let s2 = b.mixed.or(a.mixed);
    let s3 = s2.and_not(s1);
    let s4 = s3.or(a.odd);
    let s5 = b.odd.xor(b.mixed);
    let s6 = s5.xor(a.mixed);
    let s7 = s4.xor(s6);
    let s8 = s5.or(s3);
    let s9 = s8.and_not(s7);

    let g1 = s3.and(outer.mixed);
    let g2 = outer.odd.xor(outer.mixed);
    let g3 = g2.and_not(s9);
    let g4 = g1.or(g3);
    let g5 = s7.xor(g4);
    let g6 = s1.xor(outer.odd);
    let g7 = g6.or(centre);
    g5.and(g7)
}

/// 3 shared, and 4 for each centre.
#[inline(always)]
fn three_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let s1 = B::ternary::<0x8e>(a.odd, b.mixed, a.mixed);
    let s2 = B::ternary::<0x24>(b.odd, s1, a.odd);
    let s3 = B::ternary::<0xe8>(a.odd, b.mixed, a.mixed);

    let g1 = B::ternary::<0x96>(b.odd, a.odd, outer.odd);
    let g2 = B::ternary::<0xca>(s2, g1, s1);
    let g3 = B::ternary::<0x16>(outer.mixed, g2, s3);
    B::ternary::<0xa8>(centre, g1, g3)
}
