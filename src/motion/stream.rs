//! Equal ships that follow each other at equal intervals, and when they meet other things on the plane.

use std::ops::{Range, RangeInclusive};

use super::approach::{Approach, ceiling, first_landing, floor};
use super::inequalities::Inequalities;
use super::{MIN_GAP, Part, Track, Velocity};
use crate::geometry::point::{minus, plus};
use crate::geometry::{Point, Rect};

/// The end of a range that has none.
pub(crate) const NEVER: i128 = i128::MAX;

/// The unknowns of a meeting: its time, the delay of one stream's member, and how much longer the other's is.
const TIME: usize = 0;
const DELAY: usize = 1;
const LAG: usize = 2;

/// *Member k* is `first`, delayed by *k* periods. Its *age* is the time less that delay, so all members are in
/// one place at one age.
#[derive(Clone)]
pub(crate) struct Stream {
    pub first: Part,
    pub period: i128,
    /// Without end while a gun adds to them.
    pub members: Range<i128>,
    /// Those at which a member exists. They end if something absorbs it.
    pub ages: Range<i128>,
}

pub(crate) fn overlap(a: Range<i128>, b: &Range<i128>) -> Range<i128> {
    a.start.max(b.start)..a.end.min(b.end)
}

impl Stream {
    pub fn member(&self, index: i128) -> Part {
        self.first.clone().delayed(index * self.period)
    }

    pub fn shifted(&self, offset: Point) -> Self {
        Self { first: self.first.clone().shifted(offset), ..self.clone() }
    }

    /// The same stream, counted from another member.
    pub fn counted_from(&self, index: i128) -> Self {
        let moved = |range: &Range<i128>, by: i128| {
            range.start + by..if range.end == NEVER { NEVER } else { range.end + by }
        };
        let (members, ages) = (moved(&self.members, -index), moved(&self.ages, index * self.period));
        Self { first: self.member(index), members, ages, period: self.period }
    }

    /// The members, whether or not there are such, that have one of these ages at `time`.
    pub fn indices_aged(&self, ages: &Range<i128>, time: i128) -> Range<i128> {
        let first = if ages.end == NEVER { i128::MIN } else { ceiling(time - ages.end + 1, self.period) };
        first..floor(time - ages.start, self.period) + 1
    }

    /// The members that exist at `time`.
    pub fn alive(&self, time: i128) -> Range<i128> {
        overlap(self.indices_aged(&self.ages, time), &self.members)
    }

    /// The ages that its members have from one time to another.
    pub fn ages_between(&self, from: i128, until: i128) -> Range<i128> {
        let youngest = from.saturating_sub((self.members.end - 1).saturating_mul(self.period));
        let oldest = until.saturating_sub(self.members.start * self.period);
        self.ages.start.max(youngest)..self.ages.end.min(oldest.saturating_add(1))
    }

    /// Holds all that its members cover at these ages.
    pub fn sweep(&self, ages: &Range<i128>) -> Rect {
        self.first.track().sweep(ages.start, ages.end)
    }

    /// Whether a member may be near `track` at some time from `from` on. This is far cheaper than a forecast.
    pub fn may_meet(&self, track: &Track, from: i128) -> bool {
        let own = self.first.track();
        if self.members.is_empty() || own.velocity != track.velocity {
            return !self.members.is_empty() && self.may_cross(track, from);
        }
        // They keep their distance. Along one axis, a member is behind the first by its delay times its speed.
        let Velocity { shift, time } = own.velocity;
        let axis = usize::from(shift[0] == 0);
        let behind = (own.frame.corner()[axis] - track.frame.corner()[axis]) * time * shift[axis].signum();
        let delay = behind + (track.start - own.start) * shift[axis].abs();
        let slack = (own.frame.size()[axis] + track.frame.size()[axis] + MIN_GAP) * time;
        let step = self.period * shift[axis].abs();
        delay + slack >= self.members.start * step
            && (self.members.end == NEVER || delay - slack <= (self.members.end - 1) * step)
            && self.may_cross(track, track.start)
    }

    /// Whether `track` may be on its lane at some time from `from` on.
    fn may_cross(&self, track: &Track, from: i128) -> bool {
        // A ship's lane has small numbers, and multiplying by one is quick.
        let [down, right] = self.first.orbit.velocity.shift.map(|shift| i128::from(shift as i32));
        let lane = |[row, col]: Point| right * row - down * col;
        let (own, theirs) = (self.first.hull().grown(MIN_GAP + 1), track.at(from));
        let spread = right.abs() * (own.rows() + theirs.rows()) + down.abs() * (own.cols() + theirs.cols());
        let apart = lane(minus(plus(theirs.corner(), theirs.last()), plus(own.corner(), own.last())));
        apart.abs() <= spread || apart.signum() * lane(track.velocity.shift).signum() < 0
    }

    /// Requires that a member, whose delay is these unknowns' sum, exists.
    fn require_member(&self, system: &mut Inequalities, [_, delay, lag]: [i128; 3]) {
        let last = (self.members.end - 1).saturating_mul(self.period);
        system.require([0, delay, lag], self.members.start * self.period, last);
        system.require([1, -delay, -lag], self.ages.start, self.ages.end - 1);
    }

    /// That a member is near `track` at some of these times. The track is delayed too if `delay` is 1.
    fn nearness(&self, track: &Track, delay: i128, times: &RangeInclusive<i128>) -> Inequalities {
        let (own, mut system) = (self.first.track(), Inequalities::default());
        let Approach { speed, low, high, .. } = track.approach(&own);
        for axis in 0..2 {
            let own_speed = own.velocity.shift[axis] * track.velocity.time;
            system.require([speed[axis], -speed[axis] * delay, own_speed], low[axis], high[axis]);
        }
        system.require([1, 0, 0], *times.start(), *times.end());
        self.require_member(&mut system, [0, delay, 1]);
        system
    }

    /// The members with these delays. `None` if there are none.
    fn delayed_by(&self, delays: RangeInclusive<i128>) -> Option<Range<i128>> {
        let end = if *delays.end() == NEVER { NEVER } else { floor(*delays.end(), self.period) + 1 };
        let first = ceiling((*delays.start()).max(self.members.start * self.period), self.period);
        Some(first..end).filter(|members| !members.is_empty())
    }

    /// Holds the members that are near `track` at some of these times.
    pub fn members_near(&self, track: &Track, times: RangeInclusive<i128>) -> Option<Range<i128>> {
        if !track.velocity.is_still() {
            let system = self.may_meet(track, *times.start()).then(|| self.nearness(track, 0, &times))?;
            return self.delayed_by(system.range(LAG)?);
        }
        let ages = Some(overlap(self.first.track().times_near(track), &self.ages))
            .filter(|ages| !ages.is_empty())?;
        let end = if *times.end() == NEVER { NEVER } else { self.indices_aged(&ages, *times.end()).end };
        Some(overlap(self.indices_aged(&ages, *times.start()).start..end, &self.members))
            .filter(|near| !near.is_empty())
    }

    /// No member is near `track` at any of these times before this one.
    pub fn meeting(&self, track: &Track, times: RangeInclusive<i128>) -> Option<i128> {
        let members = self.members_near(track, times.clone())?;
        Some(*Self { members, ..self.clone() }.nearness(track, 0, &times).range(TIME)?.start())
    }

    /// Holds the members that are near one of `other` at some of these times.
    pub fn members_crossing(&self, other: &Self, times: RangeInclusive<i128>) -> Option<Range<i128>> {
        let system = self.crossing_system(other, &times)?;
        let mut members = self.delayed_by(system.range(DELAY)?)?;
        // Two streams can pass through each other's gaps for ever.
        let (low, high) = system.range(LAG)?.into_inner();
        if high.saturating_sub(low) < other.period {
            let first = members.start * self.period + high;
            members.start += first_landing(first, self.period, other.period, high - low)?;
        }
        Some(members).filter(|members| !members.is_empty())
    }

    /// No member is near one of `other` at any of these times before this one.
    pub fn crossing(&self, other: &Self, times: RangeInclusive<i128>) -> Option<i128> {
        let own = Self { members: self.members_crossing(other, times.clone())?, ..self.clone() };
        let other = Self { members: other.members_crossing(&own, times.clone())?, ..other.clone() };
        Some(*own.crossing_system(&other, &times)?.range(TIME)?.start())
    }

    fn crossing_system(&self, other: &Self, times: &RangeInclusive<i128>) -> Option<Inequalities> {
        let may_cross = |a: &Self, b: &Self| {
            let ages = b.ages_between(*times.start(), *times.end());
            !b.members.is_empty() && !ages.is_empty() && a.may_cross(&b.first.track(), ages.start)
        };
        (may_cross(self, other) && may_cross(other, self)).then(|| {
            let mut system = other.nearness(&self.first.track(), 1, times);
            self.require_member(&mut system, [0, 1, 0]);
            system
        })
    }
}
