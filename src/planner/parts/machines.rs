//! Makes a machine of a region that has repeated, and takes a machine apart when it is disturbed.

use super::Parts;
use super::machine::{Feed, Flow, Machine, Role, User, clear};
use super::queue::Id;
use super::region::Region;
use super::store::Body;
use crate::Result;
use crate::engine::Budget;
use crate::geometry::point::{ORIGIN, minus, negated};
use crate::geometry::{Point, Rect};
use crate::motion::{Effort, NEVER, Part, Stream, Track, overlap};

/// A machine with more streams than this is better stepped.
const MAX_STREAMS: usize = 256;
/// A machine that was found idle is remembered for so many of its periods.
const IDLE_MEMORY: i128 = 16;

/// A stream as it will be if the region becomes a machine.
struct Draft {
    stream: Stream,
    role: Role,
    laps: Point,
    /// The stream that it takes the place of.
    former: Option<Id>,
    /// The resting parts that become its first members.
    ships: Vec<Id>,
}

/// The delay after which `ship` is where `other` was, if they are alike and on one lane.
fn delay_between(ship: &Part, other: &Part) -> Option<i128> {
    let (own, theirs) = (ship.track(), other.track());
    let axis = usize::from(own.velocity.shift[0] == 0);
    let distance = minus(theirs.frame.corner(), own.frame.corner())[axis];
    let delay = own.start - theirs.start + distance * own.velocity.time / own.velocity.shift[axis];
    (other.clone().delayed(delay) == *ship).then_some(delay)
}

/// The streams that ships make if they are released in the same way in every `period`. Each ends with a member
/// that has been released.
fn streams_of(released: &[(Part, i128)], period: i128, region: &Region<'_>) -> Vec<Stream> {
    // For each lane: its first ship, and the delay of each from that one with its age when it was released.
    let mut lanes: Vec<(&Part, Vec<(i128, i128)>)> = Vec::new();
    for (ship, time) in released {
        match lanes.iter_mut().find_map(|(first, ships)| Some((delay_between(ship, first)?, ships))) {
            Some((delay, ships)) => ships.push((delay, time - delay)),
            None => lanes.push((ship, vec![(0, *time)])),
        }
    }
    let mut streams = Vec::new();
    for (first, mut ships) in lanes {
        ships.sort_unstable();
        // The shortest period at which the lane repeats, and at which each stride ends with the same ships.
        let with_count = |count: usize| {
            let (short, mut lists) = (period / (ships.len() / count) as i128, Vec::new());
            let divides = ships.len() % count == 0 && short * (ships.len() / count) as i128 == period;
            if !divides || ships.iter().zip(&ships[count..]).any(|(a, b)| b.0 - a.0 != short) {
                return None;
            }
            for index in 0..count {
                let ages = || ships[index..].iter().step_by(count).map(|ship| ship.1);
                let (birth, last) = (ages().min()?, ages().max()?);
                if last - birth >= region.stride || !region.area.contains(first.track().at(birth)) {
                    return None;
                }
                let (delay, newest) = (ships[index].0, (ships.len() / count) as i128);
                let (first, ages) = (first.clone().delayed(delay), birth + delay..NEVER);
                lists.push(Stream { first, period: short, members: newest..NEVER, ages });
            }
            Some(lists)
        };
        let Some(found) = (1..=ships.len().min(MAX_STREAMS)).find_map(with_count) else { return Vec::new() };
        streams.extend(found);
    }
    streams
}

impl Parts<'_> {
    /// The region's field is as it was at the start of its history.
    pub(super) fn try_machine(&mut self, id: Id) -> Result<()> {
        let Some(Body::Region(region)) = self.store.things.get(id) else { return Ok(()) };
        let Some(history) = &region.watch.history else { return Ok(()) };
        let (period, area, things) = (self.now - history.start, region.area, &self.store.things);
        let feeds: Option<Vec<_>> =
            history.feeds.iter().map(|feed| Some((feed, &things.flow(feed.stream)?.stream))).collect();
        let companions = region.guests.iter().filter(|guest| !guest.part.orbit.is_ship());
        let periods = feeds.iter().flatten().map(|feed| feed.1.period);
        if periods
            .chain(companions.map(|guest| guest.part.orbit.cycle.period as i128))
            .any(|own| period % own != 0)
        {
            return Ok(());
        }
        let outputs = streams_of(&history.released, period, region);
        // A stream that began within the period has not shown what all its members do.
        let is_full = |&(feed, stream): &(&Feed, &Stream)| feed.count * stream.period == period;
        let is_sound = feeds.as_ref().is_some_and(|feeds| feeds.iter().all(is_full))
            && outputs.is_empty() == history.released.is_empty()
            && outputs.len() <= MAX_STREAMS;
        let input = |(&Feed { stream: former, laps, .. }, stream): (&Feed, &Stream)| {
            let inside = stream.first.track().shifted(laps).times_within(region.core);
            let (role, end) =
                if inside.is_empty() { (Role::Passer, NEVER) } else { (Role::Sink, inside.start) };
            let stream = Stream { ages: stream.ages.start..end, ..stream.clone() };
            Draft { stream, role, laps, former: Some(former), ships: Vec::new() }
        };
        let output =
            |stream| Draft { stream, role: Role::Source, laps: ORIGIN, former: None, ships: Vec::new() };
        let mut drafts: Vec<Draft> =
            feeds.into_iter().flatten().map(input).chain(outputs.into_iter().map(output)).collect();
        if is_sound
            && drafts.iter_mut().all(|draft| self.extend(draft, id, area))
            && self.covers_guests(id, &drafts)
        {
            // A machine through which ships merely fly would only be in the way of others.
            // If one is back at the same place at once, it was needed after all.
            let is_back = self
                .idle_areas
                .iter()
                .any(|&(time, idle)| idle.overlaps(area) && self.now - time <= IDLE_MEMORY * period);
            if is_back || !self.is_idle(id, &drafts)? {
                return self.make_machine(id, period, drafts);
            }
            self.idle_areas.retain(|&(time, _)| self.now - time <= IDLE_MEMORY * period);
            self.idle_areas.push((self.now, area));
            return self.review(id, Budget::UNLIMITED);
        }
        self.store.things.region(id).into_iter().for_each(|region| region.watch.reset());
        Ok(())
    }

    /// Gives a draft the resting parts that fly where its earlier members would. Returns whether its members keep
    /// clear of each other, and it lacks none of those that should be in the area.
    fn extend(&mut self, draft: &mut Draft, host: Id, area: Rect) -> bool {
        let (now, grid, stream) = (self.now, self.context.grid, &mut draft.stream);
        let oldest = stream.indices_aged(&stream.ages, now).start;
        while stream.members.start > oldest {
            let member = stream.member(stream.members.start - 1).homed(grid);
            let found = self.touching(member.track().at(now), now);
            let things = &self.store.things;
            let is_member =
                |&id: &Id| things.part(id) == Some(&member) && things.host(id).is_none_or(|own| own == host);
            let Some(ship) =
                found.into_iter().find(is_member).filter(|ship| Some(ship) != draft.ships.first())
            else {
                break;
            };
            draft.ships.push(ship);
            stream.members.start -= 1;
        }
        let ages =
            overlap(stream.first.track().shifted(draft.laps).times_near(&Track::still(area)), &stream.ages);
        let is_spaced = stream.first.track().times_near(&stream.member(1).track()).is_empty();
        is_spaced && !ages.is_empty() && stream.members.start <= stream.indices_aged(&ages, now).start
    }

    /// Whether a region that streams feed has only parts that would meet nothing of it if they were let rest.
    fn is_idle(&mut self, id: Id, drafts: &[Draft]) -> Result<bool> {
        let (now, inputs) = (self.now, || drafts.iter().filter(|draft| draft.role != Role::Source));
        let Some(region) = self.store.things.region(id).filter(|_| inputs().count() == 1) else {
            return Ok(false);
        };
        let (cells, mut parts) = (region.field.to_blocks()?.into_vec(), Vec::new());
        let mut rest = self.shapes.separate(
            &mut self.simulator,
            (cells, now),
            Effort { piece: 1, group: 1 },
            &|| false,
            |part| {
                parts.push(part);
                Ok(())
            },
        )?;
        let parts = self.shapes.joined(&mut self.simulator, parts, now, &mut rest)?;
        let Some(stream) =
            inputs().next().map(|input| input.stream.shifted(input.laps)).filter(|_| rest.is_empty())
        else {
            return Ok(false);
        };
        let lane = stream.first.track();
        for part in parts.iter().filter(|part| part.orbit.velocity != lane.velocity) {
            let is_touched = !lane.times_near(&part.track()).is_empty();
            if part.orbit.is_ship()
                || is_touched && !self.passes.spares(&mut self.simulator, &stream, (part, 0))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether each ship among a region's guests is in just one draft.
    fn covers_guests(&self, id: Id, drafts: &[Draft]) -> bool {
        let Some(Body::Region(region)) = self.store.things.get(id) else { return false };
        let mut ships: Vec<Id> = drafts.iter().flat_map(|draft| &draft.ships).copied().collect();
        ships.sort_unstable();
        let mut guests = region.guests.iter().filter(|guest| guest.part.orbit.is_ship());
        ships.is_sorted_by(|a, b| a < b) && guests.all(|guest| ships.binary_search(&guest.id).is_ok())
    }

    fn make_machine(&mut self, id: Id, period: i128, drafts: Vec<Draft>) -> Result<()> {
        let Some(Body::Region(region)) = self.store.remove(id) else { return Ok(()) };
        let Region { field, core, area, mut guests, reviews, watch, .. } = *region;
        let Some(history) = watch.history else { return Ok(()) };
        self.retire(field);
        guests.retain(|guest| !guest.part.orbit.is_ship());
        let companions: Vec<Id> = guests.iter().map(|guest| guest.id).collect();
        let machine = Machine { core, area, history, period, companions: guests, reviews };
        let machine = self.store.insert(Body::Machine(Box::new(machine)));
        companions.into_iter().for_each(|guest| self.store.things.set_host(guest, Some(machine)));
        let mut flows = Vec::new();
        for Draft { stream, role, laps, former, ships } in drafts {
            ships.into_iter().for_each(|ship| drop(self.store.remove(ship)));
            let mut users = match former.and_then(|former| self.store.remove(former)) {
                Some(Body::Stream(flow)) => flow.users,
                _ => Vec::new(),
            };
            let ages =
                overlap(stream.first.track().shifted(laps).times_near(&Track::still(area)), &stream.ages);
            users.push(User { machine, role, ages, laps });
            flows.push(Flow { stream, users });
        }
        flows.iter_mut().for_each(|flow| self.join_ahead(flow));
        self.forecast(machine, 1)?;
        self.forecast_streams(machine)?;
        flows.into_iter().try_for_each(|flow| self.add_stream(flow).map(drop))
    }

    /// Takes in the stream that ends just ahead of this one, so that the machines on that one need not notice.
    fn join_ahead(&mut self, flow: &mut Flow) {
        let (grid, stream) = (self.context.grid, &mut flow.stream);
        let next = stream.member(stream.members.start);
        let is_ahead = |id: &Id| {
            self.store.things.flow(*id).is_some_and(|Flow { stream: ahead, .. }| {
                ahead.period == stream.period
                    && ahead.members.end != NEVER
                    && ahead.member(ahead.members.end).homed(grid) == next.clone().homed(grid)
            })
        };
        let ahead = self.store.streams.iter().copied().find(is_ahead).filter(|_| stream.ages.end == NEVER);
        let Some(Body::Stream(ahead)) = ahead.and_then(|id| self.store.remove(id)) else { return };
        let index = ahead.stream.members.end - stream.members.start;
        let (counted, delay) = (ahead.stream.counted_from(index), index * stream.period);
        let laps = minus(counted.first.origin, stream.first.origin);
        (stream.members.start, stream.ages.end) = (counted.members.start, counted.ages.end);
        flow.users.extend(ahead.users.into_iter().map(|user| User {
            ages: user.ages.start + delay..user.ages.end + delay,
            laps: minus(user.laps, negated(laps)),
            ..user
        }));
        self.join_ahead(flow);
    }

    /// Wakes a machine if one of its streams has no more for it.
    pub(super) fn check_supply(&mut self, id: Id) -> Result<()> {
        let is_short = |flow: &Flow| {
            let mut users =
                flow.users.iter().filter(|user| user.machine == id && flow.stream.members.end != NEVER);
            users.any(|user| flow.shortage(user).is_some_and(|time| time <= self.now))
        };
        let mut flows = self.store.streams.iter().filter_map(|&stream| self.store.things.flow(stream));
        if flows.any(is_short) { self.wake_machine(id) } else { Ok(()) }
    }

    /// Makes parts and regions of all that is in a machine's area.
    pub(super) fn wake_machine(&mut self, id: Id) -> Result<()> {
        let Some(Body::Machine(machine)) = self.store.remove(id) else { return Ok(()) };
        let (now, mut cells) = (self.now, Vec::new());
        for guest in &machine.companions {
            self.store.remove(guest.id);
            guest.part.push_at(&mut self.simulator, now, &mut cells)?;
        }
        while let Some((stream, index)) = self.store.streams.iter().find_map(|&stream| {
            Some((stream, self.store.things.flow(stream)?.users.iter().position(|user| user.machine == id)?))
        }) {
            let Some(flow) = self.store.things.flow_mut(stream) else { break };
            let user = flow.users.swap_remove(index);
            let mut members = flow.members_at(&user, now);
            for index in members.clone() {
                flow.stream.member(index).shifted(user.laps).push_at(&mut self.simulator, now, &mut cells)?;
            }
            members.end = if user.role == Role::Source { NEVER } else { members.end };
            if user.role != Role::Passer || !members.is_empty() || flow.stream.members.is_empty() {
                self.remove_members(stream, members)?;
            }
        }
        clear(&mut cells, machine.area);
        cells.retain(|block| block.bits != 0);
        let mut field = self.spare_field()?;
        machine.push_cells(now, &mut field, &mut cells)?;
        self.retire(field);
        self.sort_out(cells, machine.reviews, true, Budget::UNLIMITED)
    }
}
