//! Life-like rules as logic circuits.
//!
//! A step has two stages. First each cell is summed with its two neighbours along one axis, which
//! gives a [`Line`]. Then a [`Counting`] circuit takes four lines in a row along the other axis and gives the
//! next state of the middle two cells, so that work on the two lines they share is done once.
//!
//! The gates come from `tools/circuit-search`, and most have no meaning of their own. Those named `s…`
//! are shared by the two cells, and those named `g…` are not. See `docs/circuits.md`.

mod any_rule;
mod choice;
mod day_and_night;
mod highlife;
mod life;
#[cfg(feature = "gpu")]
pub(super) mod netlist;
#[cfg(test)]
mod tests;
mod total;

pub(crate) use any_rule::AnyRule;
pub(crate) use choice::Choice;
pub(crate) use day_and_night::DayAndNight;
pub(crate) use highlife::HighLife;
pub(crate) use life::Life;
pub(super) use total::total;

use super::Bits;

/// How many of three cells in a line are alive: 0 to 3. Both planes are zero for none.
#[derive(Clone, Copy)]
pub(crate) struct Line<B> {
    pub odd: B,
    /// One or two: cheaper than a carry bit, as the differences of neighbouring cells are shared.
    /// With three-input logic the carry bit (two or three) costs the same and gives shorter circuits,
    /// so there this plane holds that.
    pub mixed: B,
}

impl<B: Bits> Line<B> {
    #[inline(always)]
    pub fn of(first: B, centre: B, last: B) -> Self {
        if B::TERNARY {
            // A gate overwrites an input. With the carry taken from `odd`, neither gate needs a copy of one.
            let odd = B::ternary::<0x96>(first, centre, last);
            Self { odd, mixed: B::ternary::<0xd4>(last, centre, odd) }
        } else {
            let step = first.xor(centre);
            Self { odd: step.xor(last), mixed: step.or(centre.xor(last)) }
        }
    }
}

pub(crate) trait Counting: Copy {
    /// The next state of `centres`, which are the middle cells of `lines[1]` and `lines[2]`.
    fn next<B: Bits>(&self, lines: [Line<B>; 4], centres: [B; 2]) -> [B; 2];
}

/// A circuit for one rule alone.
pub(crate) trait Fixed: Counting {}

impl Fixed for Life {}
impl Fixed for HighLife {}
impl Fixed for DayAndNight {}

/// A circuit written for one of its two cells. Once both copies are inlined, the compiler merges
/// the gates that read only `a` and `b`.
trait Half: Copy {
    /// The next state of `centre`, which is the middle cell of `a` or of `b`.
    fn next_centre<B: Bits>(&self, a: Line<B>, b: Line<B>, outer: Line<B>, centre: B) -> B;
}

impl<H: Half> Counting for H {
    #[inline(always)]
    fn next<B: Bits>(&self, [first, a, b, last]: [Line<B>; 4], centres: [B; 2]) -> [B; 2] {
        [self.next_centre(a, b, first, centres[0]), self.next_centre(a, b, last, centres[1])]
    }
}
