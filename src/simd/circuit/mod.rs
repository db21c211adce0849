//! Rules as logic circuits.
//!
//! A step has two stages. First each cell is summed with its two neighbours along one axis, which
//! gives a [`Line`]. Then a [`Circuit`] takes four lines in a row along the other axis and gives the
//! next state of the middle two cells, so that work on the two lines they share is done once.

mod any_rule;

pub(crate) use any_rule::AnyRule;

use super::Bits;

pub(crate) type Life = AnyRule;
pub(crate) type HighLife = AnyRule;
pub(crate) type DayAndNight = AnyRule;

/// How many of three cells in a line are alive: 0 to 3.
#[derive(Clone, Copy)]
pub(crate) struct Line<B> {
    pub odd: B,
    /// One or two. Cheaper than a carry bit, as the differences of neighbouring cells are shared.
    pub mixed: B,
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    pub fn of(first: B, centre: B, last: B) -> Self {
        if B::TERNARY {
            Self {
                odd: B::ternary::<0x96>(first, centre, last),
                mixed: B::ternary::<0x7e>(first, centre, last),
            }
        } else {
            let step = first.xor(centre);
            Self { odd: step.xor(last), mixed: step.or(centre.xor(last)) }
        }
    }
}

pub(crate) trait Circuit: Copy {
    /// The next state of `centres`, which are the middle cells of `lines[1]` and `lines[2]`.
    fn next<B: Bits>(&self, lines: [Line<B>; 4], centres: [B; 2]) -> [B; 2];
}
