//! The events of streams. Each pair of a stream and another thing that will meet has an event of its own.

use std::ops::{Range, RangeInclusive};

use super::machine::{Feed, Flow, Guest, User};
use super::queue::{Id, Kind, MAX_TIME};
use super::resting::{PAIR_WORK, is_swallowed};
use super::store::Body;
use super::{Parts, too_wide};
use crate::engine::Work;
use crate::geometry::point::{ORIGIN, negated};
use crate::geometry::{Point, Rect};
use crate::motion::{MIN_GAP, NEVER, Part, Stream, Track};
use crate::{Error, Result};

/// On a torus a stream is searched lap by lap, so it may be no longer than this.
const MAX_LAPS: i128 = 1 << 10;
/// A stream that no machine uses and that has circled a torus is split into its ships, if they are this few.
const MAX_CIRCLING_MEMBERS: i128 = 1 << 12;
/// Of the members that may be near another stream's, so many are tried at a time.
const MAX_CANDIDATES: usize = 64;

/// Seeing that something is clear of a stream, and working out when it is not.
const GLANCE_WORK: Work = 20;
const CROSSING_WORK: Work = 1000;

/// Some members of a stream, and the move by whole laps that brings them to what they are near.
pub(super) struct Near {
    pub stream: Id,
    pub members: Range<i128>,
    pub laps: Point,
}

/// What a stream may meet.
#[derive(Clone, Copy)]
enum Target<'t> {
    Box(&'t Track),
    Stream(&'t Stream),
}

impl Parts<'_> {
    /// The time in which a ship at half the speed of light laps the torus, if this is one.
    fn lap_time(&self) -> Option<i128> {
        self.context.grid.as_torus().map(|torus| 2 * torus.shorter_side())
    }

    /// Rectangles, none much longer than a lap, that hold a target at these times.
    fn sweeps(&self, target: Target<'_>, times: &RangeInclusive<i128>, lap: i128) -> Result<Vec<Rect>> {
        let stream = match target {
            Target::Box(track) => return Ok(vec![track.sweep(*times.start(), *times.end())]),
            Target::Stream(stream) => stream,
        };
        let Range { start, end } = stream.ages_between(*times.start(), *times.end());
        let laps = if start < end { (end - start) / lap + 1 } else { 0 };
        let sweep = |index: i128| stream.sweep(&(start + index * lap..end.min(start + (index + 1) * lap)));
        if laps > MAX_LAPS { Err(too_wide()) } else { Ok((0..laps).map(sweep).collect()) }
    }

    /// The moves by whole laps that may bring a stream near a target at these times.
    fn copies(
        &self,
        stream: &Stream,
        target: Target<'_>,
        times: &RangeInclusive<i128>,
    ) -> Result<impl Iterator<Item = Point> + use<>> {
        let Some((torus, lap)) = self.context.grid.as_torus().zip(self.lap_time()) else {
            return Ok(Vec::new().into_iter().chain(Some(ORIGIN)));
        };
        let (own, mut theirs) =
            (self.sweeps(Target::Stream(stream), times, lap)?, self.sweeps(target, times, lap)?);
        // Every lap of a stream lies alike to those before it.
        let is_own = matches!(target, Target::Stream(other) if std::ptr::eq(stream, other));
        theirs.truncate(if is_own { 2 } else { usize::MAX });
        let pairs = own.iter().flat_map(|own| theirs.iter().map(move |theirs| (*own, theirs.grown(MIN_GAP))));
        let mut copies: Vec<Point> = pairs.flat_map(|(own, theirs)| torus.laps_onto(own, theirs)).collect();
        if is_own {
            copies = copies
                .into_iter()
                .filter(|&laps| laps != ORIGIN)
                .flat_map(|laps| [laps, negated(laps)])
                .collect();
        }
        copies.sort_unstable();
        copies.dedup();
        Ok(copies.into_iter().chain(None))
    }

    /// The members of all streams that may touch `area` from now to `until`.
    pub(super) fn streams_touching(&mut self, area: Rect, until: i128) -> Result<Vec<Near>> {
        let (track, times, mut found) = (Track::still(area), self.now..=until, Vec::new());
        for &id in &self.store.streams {
            let Some(Flow { stream, .. }) = self.store.things.flow(id) else { continue };
            for laps in self.copies(stream, Target::Box(&track), &times)? {
                let members = stream.members_near(&track.shifted(negated(laps)), times.clone());
                found.extend(members.map(|members| Near { stream: id, members, laps }));
            }
            self.work += PAIR_WORK;
        }
        Ok(found)
    }

    /// A stream's members are not near `other` from `from` until this time, or ever if there is none.
    fn crossing(&mut self, id: Id, other: Id, from: i128) -> Result<Option<i128>> {
        let Some((flow, body)) = self.store.things.flow(id).zip(self.store.things.get(other)) else {
            return Ok(None);
        };
        let (stream, track) = (&flow.stream, body.track());
        let (target, stays) = match (body, &track) {
            (Body::Stream(theirs), _) => (Target::Stream(&theirs.stream), theirs.stream.ages.end != NEVER),
            (_, Some(track)) => (Target::Box(track), track.velocity.is_still()),
            (_, None) => return Ok(None),
        };
        // What has ends needs only one search of a torus.
        let horizon = self.lap_time().filter(|_| !stays || stream.ages.end == NEVER).map(|lap| from + lap);
        let times = from..=body.due().into_iter().chain(horizon).min().unwrap_or(NEVER);
        let mut first = horizon.filter(|_| body.due().is_none_or(|due| Some(due) > horizon));
        for laps in self.copies(stream, target, &times)? {
            let is_expected = flow.users.iter().any(|user| (user.machine, user.laps) == (other, laps));
            let time = match target {
                _ if is_expected || (id, laps) == (other, ORIGIN) => None,
                Target::Box(track) => stream.meeting(&track.shifted(negated(laps)), times.clone()),
                Target::Stream(theirs) => stream.shifted(laps).crossing(theirs, times.clone()),
            };
            let ships = match body {
                Body::Resting(part) => Some((part, 0)),
                Body::Stream(theirs) => Some((&theirs.stream.first, theirs.stream.period)),
                _ => None,
            };
            let is_spared = match ships.filter(|_| time.is_some()) {
                Some(ships) => self.passes.spares(&mut self.simulator, &stream.shifted(laps), ships)?,
                None => false,
            };
            first = first.into_iter().chain(time.filter(|_| !is_spared)).min();
        }
        Ok(first)
    }

    fn queue_crossing(&mut self, id: Id, other: Id, from: i128) -> Result<()> {
        self.work += CROSSING_WORK;
        match (self.crossing(id, other, from)?, self.store.things.get(other)) {
            (Some(time), Some(Body::Region(_) | Body::Large(_))) => self.hasten(other, time),
            (Some(time), _) => self.queue.push(time, id, Kind::Meet(other)),
            (None, _) => {}
        }
        Ok(())
    }

    /// Queues the meetings of a new part or machine with all streams.
    pub(super) fn forecast_streams(&mut self, id: Id) -> Result<()> {
        let Some(track) =
            self.store.things.get(id).and_then(Body::track).filter(|_| !self.store.streams.is_empty())
        else {
            return Ok(());
        };
        let (now, has_seams) = (self.now, self.context.grid.has_seams());
        let may_meet = |&stream: &Id| {
            has_seams || self.store.things.flow(stream).is_some_and(|flow| flow.stream.may_meet(&track, now))
        };
        let streams: Vec<Id> = self.store.streams.iter().copied().filter(may_meet).collect();
        self.work += self.store.streams.len() as Work * GLANCE_WORK;
        streams.into_iter().try_for_each(|stream| self.queue_crossing(stream, id, now))
    }

    /// Adds a stream, and queues all that will happen to it. That takes a look at every other thing.
    pub(super) fn add_stream(&mut self, flow: Flow) -> Result<Option<Id>> {
        if flow.users.is_empty() && flow.stream.members.is_empty() {
            return Ok(None);
        }
        let has_seams = self.context.grid.has_seams();
        let may_meet = |body: &Body<'_>| {
            has_seams || body.track().is_none_or(|track| flow.stream.may_meet(&track, self.now))
        };
        let mut others: Vec<Id> =
            self.store.things.iter().filter(|thing| may_meet(thing.1)).map(|thing| thing.0).collect();
        self.work += self.store.len() as Work * GLANCE_WORK;
        let id = self.store.insert(Body::Stream(Box::new(flow)));
        others.extend(has_seams.then_some(id));
        others.into_iter().try_for_each(|other| self.queue_crossing(id, other, self.now))?;
        self.queue_shortages(id);
        self.edge_time(id).into_iter().for_each(|time| self.queue.push(time, id, Kind::Edge));
        Ok(Some(id))
    }

    fn queue_shortages(&mut self, id: Id) {
        let Some(flow) = self.store.things.flow(id) else { return };
        for user in flow.users.iter().filter(|_| flow.stream.members.end != NEVER) {
            self.queue.push(flow.shortage(user).unwrap_or(MAX_TIME).max(self.now), user.machine, Kind::Due);
        }
    }

    /// When the first member reaches a wall, or on a torus has flown a few laps more.
    fn edge_time(&self, id: Id) -> Option<i128> {
        let Flow { stream, .. } = self.store.things.flow(id)?;
        if stream.ages.end != NEVER || stream.members.is_empty() {
            return None;
        }
        let (track, delay) = (stream.first.track(), stream.members.start * stream.period);
        let exit = self.exit(&track, (self.now - delay).max(stream.ages.start)).map(|age| age + delay);
        exit.or(self.lap_time().map(|lap| self.now + 8 * lap))
    }

    pub(super) fn reach_edge(&mut self, id: Id) -> Result<()> {
        let Some((flow, time)) = self.store.things.flow(id).zip(self.edge_time(id)) else { return Ok(()) };
        let members = flow.stream.members.clone();
        if self.context.grid.has_seams()
            && flow.users.is_empty()
            && members.end - members.start <= MAX_CIRCLING_MEMBERS
        {
            let ships = self.cut(id, members)?.1;
            return ships.into_iter().try_for_each(|ship| self.add_resting(ship, None).map(drop));
        }
        if time <= self.now && self.context.grid.is_plane() {
            return Err(Error::beyond_coordinates());
        }
        if time <= self.now {
            self.strike(id, members.start)?;
        }
        self.edge_time(id).into_iter().for_each(|time| self.queue.push(time, id, Kind::Edge));
        Ok(())
    }

    /// A member of a stream may have come near `other`.
    pub(super) fn cross(&mut self, id: Id, other: Id) -> Result<()> {
        if !self.store.things.has(other) || is_swallowed(&self.store.things, other, self.now) {
            return Ok(());
        }
        // On a torus this may be just the end of a search.
        let is_due = self.crossing(id, other, self.now)? == Some(self.now);
        match self.member_near(id, other)?.filter(|_| is_due) {
            Some(member) => self.strike(id, member).and_then(|()| self.queue_crossing(id, other, self.now)),
            None => self.queue_crossing(id, other, self.now + 1),
        }
    }

    fn member_near(&self, id: Id, other: Id) -> Result<Option<i128>> {
        let Some((flow, body)) = self.store.things.flow(id).zip(self.store.things.get(other)) else {
            return Ok(None);
        };
        let (stream, track, times) = (&flow.stream, body.track(), self.now..=self.now);
        let target = match (body, &track) {
            (Body::Stream(theirs), _) => Target::Stream(&theirs.stream),
            (_, Some(track)) => Target::Box(track),
            (_, None) => return Ok(None),
        };
        let member = |laps: Point| match target {
            _ if flow.users.iter().any(|user| (user.machine, user.laps) == (other, laps)) => None,
            _ if (id, laps) == (other, ORIGIN) => None,
            Target::Box(track) => {
                Some(stream.members_near(&track.shifted(negated(laps)), times.clone())?.start)
            }
            Target::Stream(theirs) => {
                let own = stream.shifted(laps);
                let is_near =
                    |&index: &i128| theirs.members_near(&own.member(index).track(), times.clone()).is_some();
                let candidates = own.members_crossing(theirs, times.clone())?;
                candidates
                    .clone()
                    .take(MAX_CANDIDATES)
                    .find(is_near)
                    .or(candidates.clone().nth(MAX_CANDIDATES))
            }
        };
        Ok(self.copies(stream, target, &times)?.find_map(member))
    }

    /// Makes a region of one member, which may then find that it repeats with the next ones.
    fn strike(&mut self, id: Id, member: i128) -> Result<()> {
        let Some(flow) = self.store.things.flow(id) else { return Ok(()) };
        let (members, feed) = (member..member + 1, Some((flow.stream.period, self.now)));
        if let Some(machine) = flow.user_of(&members, self.now, self.now) {
            return self.rouse(machine);
        }
        for ship in self.cut(id, members)?.1 {
            if self.encounters.is_some() {
                self.add_resting(ship, None)?;
                continue;
            }
            let (laps, mut cells) =
                (self.context.grid.homeward(ship.track().at(self.now).corner()), Vec::new());
            ship.shifted(laps).push_at(&mut self.simulator, self.now, &mut cells)?;
            let region = self.add_region(&cells, 0)?.and_then(|region| self.store.things.region(region));
            region.into_iter().for_each(|region| region.feed = feed);
        }
        Ok(())
    }

    /// Makes some members guests of a region.
    pub(super) fn feed(&mut self, id: Id, near: &Near) -> Result<()> {
        let period = self.store.things.flow(near.stream).map_or(1, |flow| flow.stream.period);
        let (stream, ships) = self.cut(near.stream, near.members.clone())?;
        for ship in ships {
            let guest = self.add_resting(ship.clone(), Some(id))?;
            self.admit(id, Guest { id: guest, part: ship.shifted(near.laps) })?;
        }
        if let Some(region) = self.store.things.region(id) {
            region.feed = Some((period, self.now));
            match stream {
                Some(stream) => region.watch.note_feed(Feed {
                    stream,
                    laps: near.laps,
                    count: near.members.end - near.members.start,
                }),
                None => region.watch.reset(),
            }
        }
        Ok(())
    }

    /// Takes some members out of a stream. Returns the stream of those behind them, if any, and the ships.
    fn cut(&mut self, id: Id, members: Range<i128>) -> Result<(Option<Id>, Vec<Part>)> {
        let Some(Flow { stream, .. }) = self.store.things.flow(id) else { return Ok((None, Vec::new())) };
        let ships = members.clone().map(|index| stream.member(index)).collect();
        Ok((self.remove_members(id, members)?, ships))
    }

    /// Returns the stream of the members behind them, if there are any.
    pub(super) fn remove_members(&mut self, id: Id, members: Range<i128>) -> Result<Option<Id>> {
        let now = self.now;
        let Some(flow) = self.store.things.flow_mut(id) else { return Ok(None) };
        let stream = &mut flow.stream;
        let first = stream.alive(now).start.min(members.start);
        let older = Stream { members: first..members.start, ..stream.clone() };
        if members.end >= stream.members.end {
            flow.stream = older;
            if flow.users.is_empty() && flow.stream.members.is_empty() {
                self.store.remove(id);
            }
            self.queue_shortages(id);
            return Ok(None);
        }
        let needs_older = |user: &mut User| older.indices_aged(&user.ages, now).start < members.end;
        let users = flow.users.extract_if(.., needs_older).collect();
        stream.members.start = members.end;
        // With no sink ahead of them any more, the members go where no forecast has looked.
        let mut younger = Some(id);
        if stream.ages.end != NEVER
            && let Some(Body::Stream(mut flow)) = self.store.remove(id)
        {
            flow.stream.ages.end = NEVER;
            younger = self.add_stream(*flow)?;
        }
        self.add_stream(Flow { stream: older, users }).map(|_| younger)
    }
}
