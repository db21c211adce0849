//! All that the pattern consists of, with an index of where it is.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use super::large::Large;
use super::machine::{Flow, Machine};
use super::queue::Id;
use super::reaction::Reaction;
use super::region::Region;
use crate::Grid;
use crate::geometry::Rect;
use crate::motion::{Lookout, Part, ROUND, Track, TrackIndex};

const NO_HOST: u32 = u32::MAX;

pub(super) enum Body<'a> {
    Resting(Part),
    Reaction(Box<Reaction>),
    Region(Box<Region<'a>>),
    Large(Box<Large<'a>>),
    Machine(Box<Machine>),
    Stream(Box<Flow>),
}

/// Live cells, and the tiles that would be awake if they were stepped. Both are rough.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub population: u128,
    pub tiles: u128,
}

impl Body<'_> {
    /// A stream is too long for a box.
    pub fn track(&self) -> Option<Track> {
        Some(match self {
            Self::Resting(part) => part.track(),
            Self::Reaction(reaction) => Track::still(reaction.envelope()),
            Self::Region(region) => Track::still(region.area),
            Self::Large(large) => Track::still(large.area),
            Self::Machine(machine) => Track::still(machine.area),
            Self::Stream(_) => return None,
        })
    }

    /// What it adds to the pattern, if that is constant.
    fn load(&self) -> Load {
        let (population, is_awake) = match self {
            Self::Resting(part) => (
                part.orbit.population,
                part.orbit.is_ship() || !ROUND.is_multiple_of(part.orbit.cycle.period),
            ),
            Self::Reaction(reaction) => (reaction.outcome.population(), true),
            Self::Machine(machine) => (machine.history.population(), true),
            Self::Region(_) | Self::Large(_) | Self::Stream(_) => (0, false),
        };
        Load { population, tiles: if is_awake { 2 + population / 16 } else { 0 } }
    }

    /// The time at which its box runs out, if it does.
    pub fn due(&self) -> Option<i128> {
        match self {
            Self::Reaction(reaction) => Some(reaction.end()),
            Self::Region(region) => Some(region.due),
            Self::Large(large) => Some(large.due),
            Self::Resting(_) | Self::Machine(_) | Self::Stream(_) => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Mark {
    stamp: NonZeroU32,
    /// The slot of the region or machine whose guest it is.
    host: u32,
}

/// The things themselves, by slot. They can be read during a search of the index.
#[derive(Default)]
pub(super) struct Things<'a> {
    bodies: Vec<Option<Body<'a>>>,
    marks: Vec<Mark>,
}

impl<'a> Things<'a> {
    fn id(&self, slot: u32) -> Id {
        Id { slot, stamp: self.marks[slot as usize].stamp }
    }

    pub fn has(&self, id: Id) -> bool {
        self.id(id.slot) == id
    }

    pub fn get(&self, id: Id) -> Option<&Body<'a>> {
        if self.has(id) { self.bodies[id.slot as usize].as_ref() } else { None }
    }

    /// Its box must not be changed through this.
    pub fn get_mut(&mut self, id: Id) -> Option<&mut Body<'a>> {
        if self.has(id) { self.bodies[id.slot as usize].as_mut() } else { None }
    }

    pub fn region(&mut self, id: Id) -> Option<&mut Region<'a>> {
        if let Body::Region(region) = self.get_mut(id)? { Some(region) } else { None }
    }

    pub fn flow(&self, id: Id) -> Option<&Flow> {
        if let Body::Stream(flow) = self.get(id)? { Some(flow) } else { None }
    }

    pub fn flow_mut(&mut self, id: Id) -> Option<&mut Flow> {
        if let Body::Stream(flow) = self.get_mut(id)? { Some(flow) } else { None }
    }

    pub fn part(&self, id: Id) -> Option<&Part> {
        if let Body::Resting(part) = self.get(id)? { Some(part) } else { None }
    }

    pub fn host(&self, id: Id) -> Option<Id> {
        let host = self.marks[id.slot as usize].host;
        (host != NO_HOST && self.has(id)).then(|| self.id(host))
    }

    pub fn set_host(&mut self, id: Id, host: Option<Id>) {
        debug_assert!(self.has(id));
        self.marks[id.slot as usize].host = host.map_or(NO_HOST, |host| host.slot);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, &Body<'a>)> {
        (0..).zip(&self.bodies).filter_map(|(slot, body)| Some((self.id(slot), body.as_ref()?)))
    }

    /// About so many, evenly spread, or all.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = &Body<'a>> {
        self.bodies.iter().step_by(self.bodies.len() / count + 1).flatten()
    }

    /// The regions among these, whose slots must be in order.
    pub fn regions(&mut self, ids: &[Id]) -> Vec<&mut Region<'a>> {
        let (mut slots, mut next) = (self.bodies.iter_mut(), 0);
        let region = |id: &Id| {
            let slot = slots.nth(id.slot.checked_sub(next)? as usize)?;
            next = id.slot + 1;
            if let Body::Region(region) = slot.as_mut()? { Some(&mut **region) } else { None }
        };
        ids.iter().filter_map(region).collect()
    }
}

pub(super) struct Store<'a> {
    pub things: Things<'a>,
    pub streams: Vec<Id>,
    /// Of all things but regions and streams.
    pub load: Load,
    /// The number of resting parts, and of those that move.
    pub resting: usize,
    pub ships: usize,
    /// The regions of both kinds.
    active: BTreeSet<Id>,
    index: TrackIndex,
    free: Vec<u32>,
    len: usize,
}

impl<'a> Store<'a> {
    pub fn new(grid: Grid) -> Self {
        let (things, streams, load, active, free) = Default::default();
        Self {
            things,
            streams,
            load,
            active,
            index: TrackIndex::new(grid),
            free,
            resting: 0,
            ships: 0,
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The regions of both kinds, in order.
    pub fn active(&self) -> impl Iterator<Item = Id> {
        self.active.iter().copied()
    }

    /// Apart from what regions and orbits take.
    pub fn bytes(&self) -> u128 {
        self.things.marks.len() as u128 * (size_of::<(Body<'_>, Mark)>() as u128 + TrackIndex::BYTES_PER_BOX)
    }

    fn count(&mut self, body: &Body<'_>, sign: isize) {
        let (Load { population, tiles }, all) = (body.load(), &mut self.load);
        all.population = all.population.wrapping_add_signed(population as i128 * sign as i128);
        all.tiles = all.tiles.wrapping_add_signed(tiles as i128 * sign as i128);
        self.len = self.len.wrapping_add_signed(sign);
        if let Body::Resting(part) = body {
            self.resting = self.resting.wrapping_add_signed(sign);
            self.ships = self.ships.wrapping_add_signed(sign * isize::from(part.orbit.is_ship()));
        }
    }

    pub fn insert(&mut self, body: Body<'a>) -> Id {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.things.bodies.push(None);
            self.things.marks.push(Mark { stamp: NonZeroU32::MIN, host: NO_HOST });
            self.things.marks.len() as u32 - 1
        });
        match body.track() {
            Some(track) => self.index.insert(slot, &track),
            None => self.streams.push(self.things.id(slot)),
        }
        self.active.extend(matches!(body, Body::Region(_) | Body::Large(_)).then(|| self.things.id(slot)));
        self.count(&body, 1);
        self.things.bodies[slot as usize] = Some(body);
        self.things.id(slot)
    }

    pub fn remove(&mut self, id: Id) -> Option<Body<'a>> {
        let mark = Some(&mut self.things.marks[id.slot as usize]).filter(|mark| mark.stamp == id.stamp)?;
        let body = self.things.bodies[id.slot as usize].take()?;
        *mark = Mark { stamp: mark.stamp.saturating_add(1), host: NO_HOST };
        // A slot whose stamps are used up is retired.
        self.free.extend((mark.stamp < NonZeroU32::MAX).then_some(id.slot));
        match body.track() {
            Some(track) => self.index.remove(id.slot, &track),
            None => self.streams.retain(|&stream| stream != id),
        }
        if let Body::Region(_) | Body::Large(_) = body {
            self.active.remove(&id);
        }
        self.count(&body, -1);
        Some(body)
    }

    /// Gives a region of either kind another box.
    pub fn set_area(&mut self, id: Id, new: Rect) {
        let area = match self.things.get_mut(id) {
            Some(Body::Region(region)) => &mut region.area,
            Some(Body::Large(large)) => &mut large.area,
            _ => return,
        };
        if *area != new {
            self.index.remove(id.slot, &Track::still(std::mem::replace(area, new)));
            self.index.insert(id.slot, &Track::still(new));
        }
    }

    /// As [`TrackIndex::search`].
    pub fn search(
        &mut self,
        track: &Track,
        lookout: Lookout,
        mut visit: impl FnMut(&Things<'a>, Id, &Body<'a>, &Track) -> i128,
    ) -> Option<i128> {
        let things = &self.things;
        let entry = |slot: u32| {
            let body = things.bodies[slot as usize].as_ref();
            body.and_then(|body| Some((body, body.track()?))).expect("the index has only things with a box")
        };
        self.index.search(track, lookout, &|slot| entry(slot).1, |slot| {
            let (body, track) = entry(slot);
            visit(things, things.id(slot), body, &track)
        })
    }
}
