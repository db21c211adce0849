//! Boxes that move at constant velocity, and when two of them are near.
//!
//! Cells are *near* if they have a neighbour in common. Parts that are not take their next step independently.

use std::ops::Range;

use num_integer::Integer;

use super::Cycle;
use crate::geometry::point::{ORIGIN, by_axis, minus, negated, plus};
use crate::geometry::{Point, Rect, Torus};

/// Boxes with this many empty rows or columns between them are not near.
pub(super) const MIN_GAP: i128 = 2;

/// `shift` cells every `time` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Velocity {
    pub shift: Point,
    pub time: i128,
}

impl Velocity {
    pub const STILL: Self = Self { shift: ORIGIN, time: 1 };

    /// In lowest terms, so that equal velocities compare equal.
    pub fn of(Cycle { period, shift }: Cycle) -> Self {
        if shift == ORIGIN {
            return Self::STILL;
        }
        let divisor = shift[0].gcd(&shift[1]).gcd(&(period as i128));
        Self { shift: shift.map(|shift| shift / divisor), time: period as i128 / divisor }
    }

    /// Not in lowest terms.
    pub(super) fn relative_to(self, other: Self) -> Self {
        let shift = by_axis(|axis| self.shift[axis] * other.time - other.shift[axis] * self.time);
        Self { shift, time: self.time * other.time }
    }

    /// The distance covered by `time`, rounded down and rounded up. Anything that moves meets an edge long
    /// before the product could overflow.
    pub(super) fn offsets(self, time: i128) -> [Point; 2] {
        if self == Self::STILL {
            return [ORIGIN; 2];
        }
        let exact = self.shift.map(|shift| (shift * time).div_mod_floor(&self.time));
        [exact.map(|(whole, _)| whole), exact.map(|(whole, rest)| whole + rest.signum())]
    }

    /// The times at which the distance covered lies from `low` to `high`.
    fn times_within(self, [low, high]: [Point; 2]) -> Range<i128> {
        let [down, across] = by_axis(|axis| {
            let speed = self.shift[axis];
            let [low, high] = [low, high].map(|end| end[axis].saturating_mul(self.time));
            let (first, last) = match speed {
                0 => return if low <= 0 && 0 <= high { i128::MIN..i128::MAX } else { 0..0 },
                1.. => (low, high),
                _ => (high.saturating_neg(), low.saturating_neg()),
            };
            Integer::div_ceil(&first, &speed.abs())..last.div_euclid(speed.abs()).saturating_add(1)
        });
        down.start.max(across.start)..down.end.min(across.end)
    }
}

/// The rectangle with its first cell moved by one offset, and its last cell by another.
fn stretched(rect: Rect, [top, left]: Point, [bottom, right]: Point) -> Rect {
    Rect {
        top: rect.top + top,
        left: rect.left + left,
        bottom: rect.bottom + bottom,
        right: rect.right + right,
    }
}

/// At time *t* a part lies within `frame` moved by *t* times the velocity, unrounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    pub frame: Rect,
    pub velocity: Velocity,
}

impl Track {
    /// For a hull that stands here at time `start`.
    pub fn new(hull: Rect, velocity: Velocity, start: i128) -> Self {
        let [down, up] = velocity.offsets(start);
        Self { frame: stretched(hull, negated(up), negated(down)), velocity }
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { frame: self.frame.shifted(offset), ..self }
    }

    /// The whole cells that it covers at `time`.
    pub fn at(&self, time: i128) -> Rect {
        let [down, up] = self.velocity.offsets(time);
        stretched(self.frame, up, down)
    }

    /// The least and the greatest moves that bring its frame near to the other's.
    fn moves_near(&self, other: &Self) -> [Point; 2] {
        let near = other.frame.grown(MIN_GAP);
        [minus(near.corner(), self.frame.last()), minus(near.last(), self.frame.corner())]
    }

    /// The times at which the two may be near, on the plane.
    pub fn times_near(&self, other: &Self) -> Range<i128> {
        self.velocity.relative_to(other.velocity).times_within(self.moves_near(other))
    }

    /// The first of those times from `from` on.
    pub fn meeting(&self, other: &Self, from: i128) -> Option<i128> {
        let times = self.times_near(other);
        Some(from.max(times.start)).filter(|first| times.contains(first))
    }

    /// The first time from `from` on at which a step may take it out of `area`. `None` if it stands still.
    pub fn exit(&self, area: Rect, from: i128) -> Option<i128> {
        let moves = [minus(area.corner(), self.frame.corner()), minus(area.last(), self.frame.last())];
        let times = (self.velocity != Velocity::STILL).then(|| self.velocity.times_within(moves))?;
        Some(if times.contains(&from) { times.end - 1 } else { from })
    }

    /// On a torus: calls `found` with each `k` such that the two may be near in the `k`th span of `span`
    /// generations, and have not stood so in an earlier span. Each must cover a whole number of cells in a span.
    pub(super) fn spans_near(&self, other: &Self, torus: Torus, span: i128, found: impl FnMut(i128)) {
        let velocity = self.velocity.relative_to(other.velocity);
        let drift = velocity.shift.map(|shift| shift * span / velocity.time);
        let [low, high] = self.moves_near(other);
        let ends =
            [plus(low, drift.map(|drift| -drift.max(0))), plus(high, drift.map(|drift| -drift.min(0)))];
        torus.multiples_within(drift, Rect::of_cell(ends[0]).union(Rect::of_cell(ends[1])), found);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;

    const SPAN: i128 = 12;

    fn random_track(rng: &mut Rng, periods: &[u128], max_side: i128) -> Track {
        let period = periods[rng.usize(..periods.len())];
        let velocity = Velocity::of(Cycle { period, shift: by_axis(|_| rng.i128(-2..=2)) });
        let hull =
            Rect::at(rng.i128(-40..40), rng.i128(-40..40), rng.i128(1..=max_side), rng.i128(1..=max_side));
        Track::new(hull, velocity, rng.i128(0..30))
    }

    #[test]
    fn no_meeting_or_exit_comes_before_its_forecast() {
        let (mut meetings, area) = (0, Rect::at(-100, -100, 200, 200));
        for seed in 0..5000 {
            let rng = &mut Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_track(rng, &[2, 3, 4, 5, 6, 7], 20));
            let first = (30..2000).find(|&time| a.at(time).gap(b.at(time)) < MIN_GAP);
            let forecast = a.meeting(&b, 30);
            assert!(first.is_none_or(|first| forecast.is_some_and(|time| time <= first)), "seed {seed}");
            assert!(forecast.is_none_or(|time| a.at(time).gap(b.at(time)) <= MIN_GAP + 1), "seed {seed}");
            meetings += usize::from(first.is_some());
            let exit =
                (31..2000).find(|&time| !area.contains(a.at(time))).filter(|_| a.velocity != Velocity::STILL);
            assert!(exit.is_none_or(|exit| a.exit(area, 30).is_some_and(|time| time < exit)), "seed {seed}");
        }
        assert!(meetings > 100);
    }

    #[test]
    fn every_approach_on_a_torus_is_like_one_that_was_forecast() {
        let mut approaches = 0;
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_track(rng, &[2, 3, 4, 6], 5));
            let torus = Torus { sides: by_axis(|_| rng.i128(5..40)) };
            let stand =
                |span: i128| torus.wrap(minus(a.at(span * SPAN).corner(), b.at(span * SPAN).corner()));
            let (mut forecast, mut stands) = (BTreeSet::new(), BTreeSet::new());
            a.spans_near(&b, torus, SPAN, |span| forecast.extend([span]));
            for span in (0..).take_while(|&span| stands.insert(stand(span))) {
                let is_near = (span * SPAN..(span + 1) * SPAN)
                    .any(|time| torus.laps_onto(a.at(time), b.at(time).grown(MIN_GAP)).next().is_some());
                assert!(!is_near || forecast.contains(&span), "seed {seed}, span {span}");
                approaches += usize::from(is_near);
            }
        }
        assert!(approaches > 1000);
    }
}
