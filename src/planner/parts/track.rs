//! Boxes that move at constant velocity, and when two of them first come close.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::rect::Rect;

/// Parts with this many empty rows or columns between them take their next step independently.
pub(super) const LEAST_GAP: i128 = 2;

/// `rows` and `cols` cells every `time` generations, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Velocity {
    pub rows: i128,
    pub cols: i128,
    pub time: i128,
}

impl Velocity {
    pub const STILL: Self = Self { rows: 0, cols: 0, time: 1 };

    pub fn new((rows, cols): (i128, i128), period: u128) -> Self {
        let divisor = rows.gcd(&cols).gcd(&(period as i128));
        Self { rows: rows / divisor, cols: cols / divisor, time: period as i128 / divisor }
    }

    /// Relative to `other`.
    pub fn minus(self, other: Self) -> Self {
        let [rows, cols] =
            [(self.rows, other.rows), (self.cols, other.cols)].map(|(a, b)| a * other.time - b * self.time);
        Self { rows, cols, time: self.time * other.time }
    }

    /// The distance covered by `time`, rounded down. Anything that moves meets an edge long before
    /// the product could overflow.
    pub fn offset(self, time: u128) -> (i128, i128) {
        if self == Self::STILL {
            return (0, 0);
        }
        ((self.rows * time as i128).div_euclid(self.time), (self.cols * time as i128).div_euclid(self.time))
    }

    /// The times at which the exact distance covered lies within both ranges.
    fn times_within(self, rows: RangeInclusive<i128>, cols: RangeInclusive<i128>) -> RangeInclusive<i128> {
        let axis = |speed: i128, range: RangeInclusive<i128>| {
            let (low, high) =
                (range.start().saturating_mul(self.time), range.end().saturating_mul(self.time));
            match speed {
                0 if range.contains(&0) => (i128::MIN, i128::MAX),
                0 => (i128::MAX, i128::MIN),
                1.. => (Integer::div_ceil(&low, &speed), Integer::div_floor(&high, &speed)),
                _ => (Integer::div_ceil(&high, &speed), Integer::div_floor(&low, &speed)),
            }
        };
        let (down, across) = (axis(self.rows, rows), axis(self.cols, cols));
        down.0.max(across.0)..=down.1.min(across.1)
    }
}

/// From time `since` on, a part lies within `frame` moved by the velocity's offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub frame: Rect,
    pub velocity: Velocity,
    pub since: u128,
}

impl Track {
    /// Offsets that are rounded from different starting times, and the difference of two rounded
    /// offsets, are each off by less than one cell.
    pub const ROUNDING: i128 = 1;

    /// For a hull that stands here at time `start`.
    pub fn new(hull: Rect, velocity: Velocity, start: u128, since: u128) -> Self {
        let (down, right) = velocity.offset(start);
        let margin = if velocity == Velocity::STILL { 0 } else { Self::ROUNDING };
        Self { frame: hull.moved(-down, -right).grown(margin), velocity, since }
    }

    pub fn at(&self, time: u128) -> Rect {
        let (down, right) = self.velocity.offset(time);
        self.frame.moved(down, right)
    }

    /// The first time from `from` at which the two may be nearer than [`LEAST_GAP`].
    pub fn meeting(&self, other: &Self, from: u128) -> Option<u128> {
        let from = from.max(self.since).max(other.since);
        let (own, near) = (self.frame, other.frame.grown(LEAST_GAP + Self::ROUNDING));
        if self.velocity == other.velocity {
            return own.overlaps(near).then_some(from);
        }
        let rows = near.top - own.bottom + 1..=near.bottom - own.top - 1;
        let cols = near.left - own.right + 1..=near.right - own.left - 1;
        let times = self.velocity.minus(other.velocity).times_within(rows, cols);
        let first = (from as i128).max(*times.start());
        times.contains(&first).then_some(first as u128)
    }

    /// The first time from `from` at which it may reach out of `area`. `None` if it stands still.
    pub fn exit(&self, area: Rect, from: u128) -> Option<u128> {
        let own = self.frame;
        let times = (self.velocity != Velocity::STILL).then(|| {
            self.velocity.times_within(
                area.top - own.top..=area.bottom - own.bottom,
                area.left - own.left..=area.right - own.right,
            )
        })?;
        Some(if times.contains(&(from as i128)) { *times.end() as u128 + 1 } else { from })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_track(rng: &mut Rng) -> Track {
        let period = rng.i128(1..8);
        let velocity =
            Velocity::new((rng.i128(-period..=period), rng.i128(-period..=period)), period as u128);
        let hull = Rect::at(rng.i128(-60..60), rng.i128(-60..60), rng.i128(1..20), rng.i128(1..20));
        let start = rng.u128(0..30);
        Track::new(hull, velocity, start, start)
    }

    #[test]
    fn no_meeting_or_exit_comes_before_its_forecast() {
        let (mut meetings, area) = (0, Rect::at(-100, -100, 200, 200));
        for seed in 0..5000 {
            let rng = &mut Rng::with_seed(seed);
            let (a, b) = (random_track(rng), random_track(rng));
            let first = (30..2000).find(|&time| a.at(time).gap(b.at(time)) < LEAST_GAP);
            let forecast = a.meeting(&b, 30);
            assert!(
                first.is_none_or(|first| forecast.is_some_and(|forecast| forecast <= first)),
                "seed {seed}"
            );
            assert!(forecast.is_none_or(|time| a.at(time).gap(b.at(time)) <= LEAST_GAP + 1), "seed {seed}");
            meetings += usize::from(first.is_some());
            let exit =
                (30..2000).find(|&time| !area.contains(a.at(time))).filter(|_| a.velocity != Velocity::STILL);
            assert!(exit.is_none_or(|exit| a.exit(area, 30).is_some_and(|time| time <= exit)), "seed {seed}");
        }
        assert!(meetings > 100);
    }
}
