//! Opposite edges that are joined, and the arithmetic of going round.

use num_integer::Integer;

use super::point::{by_axis, minus};
use super::{Point, Rect};

/// A torus is the plane with a copy of every cell a *lap*, or one side, further down and further across.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Torus {
    pub sides: Point,
}

impl Torus {
    pub fn rect(self) -> Rect {
        Rect::at(0, 0, self.sides[0], self.sides[1])
    }

    pub fn shorter_side(self) -> i128 {
        self.sides[0].min(self.sides[1])
    }

    /// The same place within the grid.
    pub fn wrap(self, place: Point) -> Point {
        by_axis(|axis| place[axis].rem_euclid(self.sides[axis]))
    }

    /// The moves by whole laps that make `rect` overlap `area`.
    pub fn laps_onto(self, rect: Rect, area: Rect) -> impl Iterator<Item = Point> {
        let (first, last) = (minus(area.corner(), rect.last()), minus(area.last(), rect.corner()));
        let [down, across] = by_axis(|axis| {
            let side = self.sides[axis];
            (Integer::div_ceil(&first[axis], &side)..=last[axis].div_euclid(side)).map(move |lap| lap * side)
        });
        down.flat_map(move |down| across.clone().map(move |right| [down, right]))
    }

    /// Unrolls sorted cells onto the plane, by cutting each axis at their widest gap.
    pub fn lift(self, cells: &mut [Point]) {
        for (axis, side) in self.sides.into_iter().enumerate() {
            let mut places: Vec<i128> = cells.iter().map(|cell| cell[axis]).collect();
            places.sort_unstable();
            places.extend(places.first().map(|first| first + side));
            let Some(widest) = places.windows(2).max_by_key(|pair| pair[1] - pair[0]) else { return };
            cells.iter_mut().filter(|cell| cell[axis] > widest[0]).for_each(|cell| cell[axis] -= side);
        }
        cells.sort_unstable();
    }

    /// Calls `found` once for each place in `area` that a multiple of `step` reaches, with the least such
    /// multiple.
    pub fn multiples_within(self, step: Point, area: Rect, mut found: impl FnMut(i128)) {
        let low = area.corner();
        let high = by_axis(|axis| area.last()[axis].min(low[axis] + self.sides[axis] - 1));
        // First the multiples that reach the rows, then those of them that reach the columns.
        let down = Stride::new(step[0], self.sides[0]);
        let across = Stride::new(down.cycle * step[1], self.sides[1]);
        for first in down.counts_within(low[0], high[0]) {
            let col = first * step[1];
            across
                .counts_within(low[1] - col, high[1] - col)
                .for_each(|more| found(first + more * down.cycle));
        }
    }
}

/// The multiples of one step, around a ring.
struct Stride {
    /// The distance between the places that are reached.
    spacing: i128,
    /// The number of steps that go back to the start.
    cycle: i128,
    /// The number of steps that go on by `spacing`.
    inverse: i128,
}

impl Stride {
    fn new(step: i128, ring: i128) -> Self {
        let bezout = step.rem_euclid(ring).extended_gcd(&ring);
        let cycle = ring / bezout.gcd;
        Self { spacing: bezout.gcd, cycle, inverse: bezout.x.rem_euclid(cycle) }
    }

    /// The least number of steps to each place from `low` to `high` that is reached.
    fn counts_within(&self, low: i128, high: i128) -> impl Iterator<Item = i128> {
        let places = Integer::div_ceil(&low, &self.spacing)..=high.div_euclid(self.spacing);
        places.map(|place| place.rem_euclid(self.cycle) * self.inverse % self.cycle)
    }
}
