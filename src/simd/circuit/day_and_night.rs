//! B3678/S34678.

use super::{Half, Line};
use crate::simd::Bits;

#[derive(Clone, Copy)]
pub(crate) struct DayAndNight;

impl Half for DayAndNight {
    #[inline(always)]
    fn next_centre<B: Bits>(&self, a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
        if B::TERNARY { three_input(a, b, outer, centre) } else { two_input(a, b, outer, centre) }
    }
}

/// 6 shared, and 10 for each centre.
#[inline(always)]
fn two_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let s1 = a.odd.xor(b.odd);
    let s2 = a.mixed.xor(b.mixed);
    let s3 = s1.xor(s2);
    let s4 = b.mixed.and_not(s3);
    let s5 = b.odd.xor(s4);
    let s6 = s4.or(s2);

    let g1 = centre.xor(outer.odd);
    let g2 = s5.xor(g1);
    let g3 = s6.xor(outer.mixed);
    let g4 = g3.or(s1);
    let g5 = s5.xor(outer.odd);
    let g6 = g5.xor(g3);
    let g7 = s6.and(g1);
    let g8 = g6.and_not(g7);
    let g9 = g4.and_not(g8);
    g2.xor(g9)
}

/// 0 shared, and 7 for each centre.
#[inline(always)]
fn three_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let g1 = B::ternary::<0xe8>(a.odd, b.odd, outer.odd);
    let g2 = B::ternary::<0x96>(g1, b.mixed, outer.mixed);
    let g3 = B::ternary::<0x96>(a.odd, b.odd, outer.odd);
    let g4 = B::ternary::<0xe8>(g2, a.mixed, g3);
    let g5 = B::ternary::<0x96>(a.mixed, g2, centre);
    let g6 = B::ternary::<0xe8>(outer.mixed, b.mixed, g1);
    B::ternary::<0xe8>(g4, g5, g6)
}
