//! The arithmetic of a point that moves evenly through a box, on the plane or around a torus.

use std::ops::Range;

use num_integer::Integer;

use crate::geometry::point::by_axis;
use crate::geometry::{Point, Torus};

/// Laps on which a point only grazes the box between two whole times, before one is taken for a hit.
const MAX_GRAZES: usize = 64;

/// The times *t* at which `speed` × *t* lies from `low` to `high`. All three count in 1/`scale` of a cell.
pub(super) struct Approach {
    pub speed: Point,
    pub scale: i128,
    pub low: Point,
    pub high: Point,
}

/// The quotient, rounded down, by a positive divisor. Most are of small numbers, which divide far faster.
#[inline]
pub(super) fn floor(dividend: i128, divisor: i128) -> i128 {
    match (i64::try_from(dividend), i64::try_from(divisor)) {
        (_, Ok(small)) if small & (small - 1) == 0 => dividend >> small.trailing_zeros(),
        (Ok(dividend), Ok(divisor)) => dividend.div_euclid(divisor).into(),
        _ => dividend.div_euclid(divisor),
    }
}

#[inline]
pub(super) fn ceiling(dividend: i128, divisor: i128) -> i128 {
    floor(dividend - 1, divisor) + 1
}

/// The least `i` ≥ 0 such that (`first` + `i` × `step`) mod `ring` is at most `width`, by Euclid's algorithm.
/// If the numbers overflow, the answer is too low.
pub(super) fn first_landing(first: i128, step: i128, ring: i128, width: i128) -> Option<i128> {
    /// The least multiplier that takes `step` to between `low` and `high`, which lie within the ring.
    fn multiplier(step: i128, ring: i128, low: i128, high: i128) -> Option<i128> {
        if step == 0 {
            return None;
        }
        let direct = ceiling(low, step);
        if direct * step <= high {
            return Some(direct);
        }
        let laps = multiplier(ring % step, step, direct * step - high, direct * step - low)?;
        // Dividing first keeps most products in range.
        let rest = ceiling((ring % step).saturating_mul(laps).saturating_add(low), step);
        Some((ring / step).saturating_mul(laps).saturating_add(rest))
    }
    let first = first.rem_euclid(ring);
    if first <= width { Some(0) } else { multiplier(step % ring, ring, ring - first, ring - first + width) }
}

/// One axis of a torus, on which a point moves forwards and is in the box from 0 to `width`.
#[derive(Clone, Copy)]
struct Ring {
    length: i128,
    speed: i128,
    place: i128,
    width: i128,
}

impl Ring {
    /// The first time from `from` on at which the point may be in the box.
    fn next(self, from: i128) -> Option<i128> {
        let place = (self.place + self.speed * (from % self.length)) % self.length;
        if place <= self.width {
            return Some(from);
        }
        (self.speed > 0).then(|| from.saturating_add(ceiling(self.length - place, self.speed)))
    }

    fn is_constant(self) -> bool {
        self.speed == 0 || self.width + 1 >= self.length
    }
}

impl Approach {
    #[inline]
    pub fn times(&self) -> Range<i128> {
        let mut times = i128::MIN..i128::MAX;
        for axis in 0..2 {
            let (speed, low, high) = (self.speed[axis], self.low[axis], self.high[axis]);
            let (first, last) = match speed {
                0 if low <= 0 && 0 <= high => continue,
                0 => return 0..0,
                1.. => (low, high),
                _ => (-high, -low),
            };
            times = times.start.max(ceiling(first, speed.abs()))..times.end.min(floor(last, speed.abs()) + 1);
        }
        times
    }

    /// The first time from `from` on, with a copy of the box on every lap of `torus`. It may be early.
    pub fn first_around(&self, torus: Torus, from: i128) -> Option<i128> {
        let [a, b] = by_axis(|axis| {
            let (speed, length) = (self.speed[axis], torus.sides[axis] * self.scale);
            let place =
                if speed < 0 { self.high[axis] - speed * from } else { speed * from - self.low[axis] };
            let width = self.high[axis] - self.low[axis];
            Ring { length, speed: speed.abs(), place: place.rem_euclid(length), width }
        });
        let wait = match (a.is_constant(), b.is_constant()) {
            (true, _) => a.next(0).and(b.next(0)),
            (_, true) => b.next(0).and(a.next(0)),
            _ => first_on_both(a, b),
        };
        wait.map(|wait| from.saturating_add(wait).min(i128::MAX - 1))
    }
}

/// Each lap of `a` has one stay in the box. It overlaps a stay of `b` if a number that grows evenly with the
/// laps falls in a range, modulo the other ring.
fn first_on_both(a: Ring, b: Ring) -> Option<i128> {
    let (step, ring) = (b.speed * a.length, a.speed * b.length);
    let first = a.speed * b.place - b.speed * a.place + b.speed * a.width;
    let width = b.speed * a.width + a.speed * b.width;
    let unit = step.gcd(&ring);
    let (step, ring, width) = (step / unit, ring / unit, floor(width - first.rem_euclid(unit), unit));
    if width < 0 {
        return None;
    }
    let (first, mut lap) = (floor(first, unit), i128::from(a.place > a.width));
    let entry = |lap: i128| ceiling(lap.saturating_mul(a.length) - a.place, a.speed).max(0);
    for _ in 0..MAX_GRAZES {
        let Some(place) = (lap % ring).checked_mul(step).and_then(|moved| moved.checked_add(first)) else {
            break;
        };
        lap = lap.saturating_add(first_landing(place, step, ring, width)?);
        let Some(end) = lap.checked_mul(a.length).and_then(|start| start.checked_add(a.width)) else { break };
        let time = b.next(entry(lap))?;
        if time <= floor(end - a.place, a.speed) {
            return Some(time);
        }
        lap += 1;
        // By now the laps have begun in every way that they can.
        if lap > ring.saturating_mul(a.speed) {
            return None;
        }
    }
    Some(entry(lap))
}
