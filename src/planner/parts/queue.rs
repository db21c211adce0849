//! What is due to happen, in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;

/// No event is later. Any time up to here can be multiplied by a relative speed.
pub(super) const MAX_TIME: i128 = 1 << 96;

/// A slot of the store, and which of its occupants is meant. An event of one that is gone does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    pub slot: u32,
    pub stamp: NonZeroU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A region's box runs out, a reaction ends, or a machine's stream runs dry.
    Due,
    /// It comes near this other thing.
    Meet(Id),
    /// A ship reaches a wall.
    Edge,
    /// Its last search of a torus ends, and the next is to cover so many laps.
    Lookout(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    pub time: i128,
    pub kind: Kind,
    pub owner: Id,
}

#[derive(Default)]
pub(super) struct Queue {
    events: BinaryHeap<Reverse<Packed>>,
    /// The number of events after the last purge.
    kept: usize,
}

/// An event in 32 bytes that compare as two numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Packed([u128; 2]);

impl From<Event> for Packed {
    fn from(Event { time, kind, owner }: Event) -> Self {
        let bits = |id: Id| u128::from(id.slot) << 32 | u128::from(id.stamp.get());
        let (rank, detail) = match kind {
            Kind::Due => (0, 0),
            Kind::Meet(other) => (1, bits(other)),
            Kind::Edge => (2, 0),
            Kind::Lookout(laps) => (3, laps.into()),
        };
        Self([(time as u128) << 2 | rank, bits(owner) << 64 | detail])
    }
}

impl From<Packed> for Event {
    fn from(Packed([when, who]): Packed) -> Self {
        let id = |bits: u64| Id {
            slot: (bits >> 32) as u32,
            stamp: NonZeroU32::new(bits as u32).unwrap_or(NonZeroU32::MIN),
        };
        let kind =
            [Kind::Due, Kind::Meet(id(who as u64)), Kind::Edge, Kind::Lookout(who as u32)][when as usize & 3];
        Self { time: (when >> 2) as i128, kind, owner: id((who >> 64) as u64) }
    }
}

impl Queue {
    pub fn push(&mut self, time: i128, owner: Id, kind: Kind) {
        self.events.push(Reverse(Event { time: time.min(MAX_TIME), kind, owner }.into()));
    }

    /// The first event whose owner `exists`. It stays in the queue.
    pub fn first(&mut self, exists: impl Fn(Id) -> bool) -> Option<Event> {
        if self.events.len() > 2 * self.kept + 1024 {
            self.events.retain(|event| exists(Event::from(event.0).owner));
            self.kept = self.events.len();
        }
        loop {
            let event = Event::from(self.events.peek()?.0);
            if exists(event.owner) {
                return Some(event);
            }
            self.events.pop();
        }
    }

    pub fn pop(&mut self) {
        self.events.pop();
    }

    pub fn bytes(&self) -> u128 {
        (self.events.len() * size_of::<Packed>()) as u128
    }
}
