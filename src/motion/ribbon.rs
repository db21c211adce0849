//! What a moving source leaves behind, and whether that can ever meet other things on the plane.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::inequalities::Inequalities;
use super::{MIN_GAP, NEVER, Track, Velocity};
use crate::geometry::Rect;

/// A box on a track, with a copy for every delay in a range. A copy does what the box does so much later, moved as far as the
/// source goes in that time. It exists from time 0 or from its delay on, whichever is later.
///
/// Unlike a [`Stream`](super::Stream) it has no gaps, so it may be said to meet what could slip through them.
#[derive(Clone)]
pub(crate) struct Ribbon {
    /// Holds the box at time 0.
    frame: Rect,
    pub velocity: Velocity,
    source: Velocity,
    delays: RangeInclusive<i128>,
}

impl Ribbon {
    pub fn single(track: Track) -> Self {
        Self { frame: track.at(0).grown(1), velocity: track.velocity, source: track.velocity, delays: 0..=0 }
    }

    /// With the copies from a delay of `first` on, for ever.
    pub fn endless(track: Track, source: Velocity, first: i128) -> Self {
        Self { source, delays: first..=NEVER, ..Self::single(track) }
    }

    /// Whether the two have one velocity and one source.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.velocity, self.source) == (other.velocity, other.source)
    }

    /// Holds all of them, which are alike.
    fn around(ribbons: &[Self]) -> Option<Self> {
        ribbons.iter().cloned().reduce(|all, own| Self {
            frame: all.frame.union(own.frame),
            delays: *all.delays.start().min(own.delays.start())..=*all.delays.end().max(own.delays.end()),
            ..all
        })
    }

    /// The unknowns are the time and the two delays.
    fn may_meet(&self, other: &Self) -> bool {
        let velocities = [self.velocity, self.source, other.velocity, other.source];
        let scale = velocities.iter().fold(1, |scale, velocity| scale.lcm(&velocity.time));
        let (mut system, near) = (Inequalities::default(), other.frame.grown(MIN_GAP));
        for axis in 0..2 {
            let [own, own_source, theirs, their_source] =
                velocities.map(|own| own.shift[axis] * (scale / own.time));
            let (low, high) = (
                near.corner()[axis] - self.frame.last()[axis],
                near.last()[axis] - self.frame.corner()[axis],
            );
            system.require(
                [own - theirs, own_source - own, theirs - their_source],
                low * scale,
                high * scale,
            );
        }
        system.require([1, 0, 0], 0, NEVER);
        for (ribbon, [first, second]) in [(self, [1, 0]), (other, [0, 1])] {
            system.require([0, first, second], *ribbon.delays.start(), *ribbon.delays.end());
            system.require([1, -first, -second], 0, NEVER);
        }
        system.range(0).is_some()
    }

    /// Whether one of these may ever be near one of those. Within each list, all are [alike](Self::is_like).
    pub fn any_meet(these: &[Self], those: &[Self]) -> bool {
        let (long, short) = if these.len() < those.len() { (those, these) } else { (these, those) };
        let (first, second) = long.split_at(long.len() / 2);
        Self::around(long).zip(Self::around(short)).is_some_and(|(a, b)| a.may_meet(&b))
            && (long.len() == 1 || Self::any_meet(first, short) || Self::any_meet(second, short))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::point::by_axis;
    use crate::motion::Cycle;

    const PERIOD: i128 = 12;

    #[test]
    fn ribbons_meet_if_any_members_do_and_seldom_otherwise() {
        let (mut meetings, mut alarms) = (0, 0);
        for seed in 0..400 {
            let rng = &mut Rng::with_seed(seed);
            let [(a, a_members), (b, b_members)] = [(); 2].map(|()| {
                let [own, source] = [(); 2].map(|()| by_axis(|_| 3 * rng.i128(-2..=2)));
                let [velocity, speed] =
                    [own, source].map(|shift| Velocity::of(Cycle { period: PERIOD as u128, shift }));
                let frame = Rect::at(rng.i128(-40..40), rng.i128(-40..40), rng.i128(1..6), rng.i128(1..6));
                let (track, first) = (Track { frame, velocity, start: rng.i128(0..4) }, rng.i128(-3..=0));
                let member = |k: i128| Track {
                    start: track.start + k * PERIOD,
                    ..track.shifted(source.map(|shift| shift * k))
                };
                (
                    Ribbon::endless(track, speed, first * PERIOD),
                    Vec::from_iter((first..60).map(|k| (k * PERIOD, member(k)))),
                )
            });
            let meet = |(a_delay, a): &(i128, Track), (b_delay, b): &(i128, Track)| {
                a.meeting(b, crate::Grid::INFINITE, *a_delay.max(b_delay).max(&0)).is_some()
            };
            let do_meet = a_members.iter().any(|a| b_members.iter().any(|b| meet(a, b)));
            let may_meet = Ribbon::any_meet(&[a], &[b]);
            assert!(may_meet || !do_meet, "seed {seed}");
            (meetings, alarms) = (meetings + usize::from(do_meet), alarms + usize::from(may_meet));
        }
        assert!(meetings > 50 && alarms < meetings * 3 / 2, "{meetings} meetings, {alarms} alarms");
    }
}
