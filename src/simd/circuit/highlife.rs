//! B36/S23.

use super::{Half, Line};
use crate::simd::Bits;

#[derive(Clone, Copy)]
pub(crate) struct HighLife;

impl Half for HighLife {
    #[inline(always)]
    fn next_centre<B: Bits>(&self, a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
        if B::TERNARY { three_input(a, b, outer, centre) } else { two_input(a, b, outer, centre) }
    }
}

/// 8 shared, and 10 for each centre.
#[inline(always)]
fn two_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let s1 = a.odd.xor(b.odd);
    let s2 = b.mixed.xor(a.mixed);
    let s3 = a.odd.and(b.odd);
    let s4 = s2.xor(s3);
    let s5 = s1.xor(b.mixed);
    let s6 = a.mixed.and(s5);
    let s7 = a.odd.xor(s6);
    let s8 = s1.and_not(s2);

    let g1 = s1.xor(outer.odd);
    let g2 = centre.xor(outer.odd);
    let g3 = g1.or(g2);
    let g4 = g3.xor(outer.mixed);
    let g5 = g4.xor(s4);
    let g6 = s4.and(centre);
    let g7 = g1.or(g6);
    let g8 = s7.xor(g7);
    let g9 = g8.or(s8);
    g5.and(g9)
}

/// 3 shared, and 5 for each centre.
#[inline(always)]
fn three_input<B: Bits>(a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B {
    let s1 = B::ternary::<0x56>(a.odd, b.odd, b.mixed);
    let s2 = a.odd.xor(b.odd);
    let s3 = B::ternary::<0xf6>(s1, a.mixed, b.mixed);

    let g1 = B::ternary::<0x96>(s1, outer.mixed, a.mixed);
    let g2 = B::ternary::<0xd4>(centre, s2, outer.odd);
    let g3 = B::ternary::<0xb4>(s3, outer.odd, s2);
    let g4 = B::ternary::<0x64>(g1, outer.mixed, g3);
    B::ternary::<0x14>(g1, g2, g4)
}
