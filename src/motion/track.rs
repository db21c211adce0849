//! Boxes that move at constant velocity, and when two of them are near.
//!
//! Cells are *near* if they have a neighbour in common. Parts that are not take their next step independently.

use std::ops::Range;

use num_integer::Integer;

use super::Cycle;
use super::approach::{Approach, ceiling, floor};
use crate::Grid;
use crate::geometry::point::{ORIGIN, by_axis, minus, negated, plus};
use crate::geometry::{Point, Rect, Torus};

/// Boxes with this many empty rows or columns between them are not near.
pub(crate) const MIN_GAP: i128 = 2;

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

    pub fn is_still(self) -> bool {
        self.shift == ORIGIN
    }

    /// How far each goes in one time.
    #[inline]
    fn on_one_scale(self, other: Self) -> ([Point; 2], i128) {
        // No period comes near 2⁶³, and such products take one instruction.
        let times = |a: i128, b: i128| i128::from(a as i64) * i128::from(b as i64);
        let shifts = [
            by_axis(|axis| times(self.shift[axis], other.time)),
            by_axis(|axis| times(other.shift[axis], self.time)),
        ];
        (shifts, times(self.time, other.time))
    }

    /// Not in lowest terms.
    #[inline]
    pub(super) fn relative_to(self, other: Self) -> Self {
        let ([own, theirs], time) = self.on_one_scale(other);
        Self { shift: minus(own, theirs), time }
    }

    /// The distance covered by `time`, rounded down and rounded up. Anything that moves meets an edge long
    /// before the product could overflow.
    #[inline]
    pub(super) fn offsets(self, time: i128) -> [Point; 2] {
        if self.is_still() {
            return [ORIGIN; 2];
        }
        let exact = by_axis(|axis| self.shift[axis] * time);
        let down = by_axis(|axis| floor(exact[axis], self.time));
        [down, by_axis(|axis| down[axis] + i128::from(down[axis] * self.time != exact[axis]))]
    }

    /// The whole cells that hold, at time 0, a box that stands at `rect` at `time`.
    pub(super) fn rewound(self, rect: Rect, time: i128) -> Rect {
        let [down, up] = self.offsets(time);
        stretched(rect, negated(up), negated(down))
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

/// At time *t* a part lies within `frame` moved by *t* − `start` times the velocity, unrounded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    pub frame: Rect,
    pub velocity: Velocity,
    pub start: i128,
}

impl Track {
    pub fn still(frame: Rect) -> Self {
        Self { frame, velocity: Velocity::STILL, start: 0 }
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { frame: self.frame.shifted(offset), ..self }
    }

    /// The whole cells that it covers at `time`.
    pub fn at(&self, time: i128) -> Rect {
        let [down, up] = self.velocity.offsets(time - self.start);
        stretched(self.frame, up, down)
    }

    /// Holds every cell that it covers from one time to another.
    pub fn sweep(&self, from: i128, until: i128) -> Rect {
        self.at(from).union(self.at(until)).grown(1)
    }

    /// The times at which it has moved, relative to `other`, by between `low` and `high`.
    #[inline]
    fn moving_by(&self, other: &Self, [low, high]: [Point; 2]) -> Approach {
        let ([own, theirs], scale) = self.velocity.on_one_scale(other.velocity);
        let head_start = by_axis(|axis| own[axis] * self.start - theirs[axis] * other.start);
        let scaled = |end: Point| by_axis(|axis| end[axis] * scale + head_start[axis]);
        Approach { speed: minus(own, theirs), scale, low: scaled(low), high: scaled(high) }
    }

    /// The least and the greatest moves that bring its frame near to the other's.
    fn moves_near(&self, other: &Self) -> [Point; 2] {
        let near = other.frame.grown(MIN_GAP);
        [minus(near.corner(), self.frame.last()), minus(near.last(), self.frame.corner())]
    }

    /// The times at which the two may be near.
    pub(super) fn approach(&self, other: &Self) -> Approach {
        self.moving_by(other, self.moves_near(other))
    }

    /// The times at which the two may be near, on the plane.
    pub fn times_near(&self, other: &Self) -> Range<i128> {
        self.approach(other).times()
    }

    /// The two are not near on `grid` from time `from` until this one, or ever if there is none. It is nearly
    /// always the time at which they come near, but on a torus it can be early.
    #[inline]
    pub fn meeting(&self, other: &Self, grid: Grid, from: i128) -> Option<i128> {
        let approach = self.approach(other);
        if let Some(torus) = grid.as_torus() {
            return approach.first_around(torus, from);
        }
        let times = approach.times();
        Some(from.max(times.start)).filter(|first| times.contains(first))
    }

    /// The moves by whole laps of `grid` that make it come near `other` at a time from `from` to `until`.
    pub fn laps_near(&self, other: &Self, grid: Grid, from: i128, until: i128) -> Vec<Point> {
        let is_near = |&laps: &Point| {
            self.shifted(laps).meeting(other, Grid::INFINITE, from).is_some_and(|time| time <= until)
        };
        let Some(torus) = grid.as_torus() else { return Some(ORIGIN).filter(is_near).into_iter().collect() };
        let (own, theirs) = (self.sweep(from, until), other.sweep(from, until).grown(MIN_GAP));
        torus.laps_onto(own, theirs).filter(is_near).collect()
    }

    fn within(&self, area: Rect) -> Approach {
        let moves = [minus(area.corner(), self.frame.corner()), minus(area.last(), self.frame.last())];
        self.moving_by(&Self::still(area), moves)
    }

    /// The times at which it lies wholly in `area`.
    pub fn times_within(&self, area: Rect) -> Range<i128> {
        self.within(area).times()
    }

    /// The first time from `from` on at which a step may take it out through a side of `area` that it is not
    /// flying along. `None` if it stands still.
    pub fn exit(&self, area: Rect, from: i128) -> Option<i128> {
        if self.velocity.is_still() {
            return None;
        }
        let mut within = self.within(area);
        for axis in (0..2).filter(|&axis| within.speed[axis] == 0) {
            (within.low[axis], within.high[axis]) = (0, 0);
        }
        let times = within.times();
        Some(if times.contains(&from) { times.end - 1 } else { from })
    }

    /// On a torus: calls `found` with each `k` such that the two may be near in the `k`th span of `span`
    /// generations, and have not stood so in an earlier span. Each must cover a whole number of cells in a span.
    pub(super) fn spans_near(&self, other: &Self, torus: Torus, span: i128, found: impl FnMut(i128)) {
        let Approach { speed, scale, low, high } = self.approach(other);
        let drift = speed.map(|speed| speed * span / scale);
        let (low, high) = (low.map(|low| floor(low, scale)), high.map(|high| ceiling(high, scale)));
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
        let frame =
            Rect::at(rng.i128(-40..40), rng.i128(-40..40), rng.i128(1..=max_side), rng.i128(1..=max_side));
        Track { frame, velocity, start: rng.i128(0..30) }
    }

    #[test]
    fn no_meeting_or_exit_comes_before_its_forecast() {
        let (mut meetings, area) = (0, Rect::at(-100, -100, 200, 200));
        for seed in 0..5000 {
            let rng = &mut Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_track(rng, &[2, 3, 4, 5, 6, 7], 20));
            let first = (30..2000).find(|&time| a.at(time).gap(b.at(time)) < MIN_GAP);
            let forecast = a.meeting(&b, Grid::INFINITE, 30);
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

    #[test]
    fn a_meeting_on_a_torus_is_the_first_of_any_lap() {
        let (mut meetings, mut exact) = (0, 0);
        for seed in 0..1500 {
            let rng = &mut Rng::with_seed(seed);
            let [a, b] = [(); 2].map(|()| random_track(rng, &[2, 3, 4, 7], 5));
            let (grid, from) = (Grid::torus(rng.u64(5..150), rng.u64(5..150)).unwrap(), rng.i128(0..1000));
            let first = (from..from + 3000).find(|&time| !a.laps_near(&b, grid, time, time).is_empty());
            let forecast = a.meeting(&b, grid, from);
            assert!(first.is_none_or(|first| forecast.is_some_and(|time| time <= first)), "seed {seed}");
            meetings += usize::from(first.is_some());
            exact += usize::from(first.is_some() && forecast == first);
        }
        assert!(meetings > 500 && exact > meetings * 99 / 100, "{exact} of {meetings}");
    }
}
