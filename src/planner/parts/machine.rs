//! A region that repeats while streams of ships come and go: a gun, an eater, or the place where streams cross.

use std::ops::Range;

use super::queue::Id;
use crate::Result;
use crate::engine::Budget;
use crate::engine::tiles::Field;
use crate::geometry::{Point, Rect};
use crate::motion::{Part, Stream};
use crate::pattern::{Block, Blocks};

/// Nothing irregular may have happened for so many steps before a region's cells are noted.
const QUIET_STEPS: i128 = 128;
const FIRST_LIFETIME: i128 = 512;
/// The longest period that is found.
const MAX_LIFETIME: i128 = 1 << 22;

/// A resting part whose cells a region or a machine has too.
pub(super) struct Guest {
    pub id: Id,
    /// On a torus, the copy that is near the host.
    pub part: Part,
}

/// What a region's field has held since some time: its cells then, and those of the guests that came and went.
pub(super) struct History {
    pub start: i128,
    first: Blocks,
    edits: Vec<(i128, Vec<Block>)>,
    /// The ships that left the core, and when.
    pub released: Vec<(Part, i128)>,
    pub feeds: Vec<Feed>,
}

/// A stream that has given a region some ships.
pub(super) struct Feed {
    pub stream: Id,
    /// From the stream to the region, on a torus.
    pub laps: Point,
    pub count: i128,
}

impl History {
    /// Puts into `field` the cells so many steps from the start.
    fn replay(&self, steps: i128, field: &mut Field<'_>) -> Result<()> {
        field.clear();
        field.add(&self.first)?;
        let (mut time, end) = (self.start, self.start + steps);
        for (next, cells) in self.edits.iter().take_while(|edit| edit.0 <= end) {
            field.advance((next - time) as u128, Budget::UNLIMITED)?;
            field.toggle(cells)?;
            time = *next;
        }
        field.advance((end - time) as u128, Budget::UNLIMITED).map(drop)
    }

    pub fn population(&self) -> u128 {
        self.first.population()
    }
}

/// Looks for a repeat of a region, by Brent's method, for as long as its area stays and only streams come to it.
#[derive(Default)]
pub(super) struct Watch {
    pub history: Option<Box<History>>,
    population: u128,
    lifetime: i128,
    /// When something irregular last happened, and the area since then.
    quiet_since: Option<(i128, Rect)>,
}

impl Watch {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn note_edit(&mut self, time: i128, cells: &[Block]) {
        if let Some(history) = self.history.as_mut().filter(|_| !cells.is_empty()) {
            history.edits.push((time, cells.to_vec()));
        }
    }

    pub fn note_feed(&mut self, feed: Feed) {
        let Some(history) = &mut self.history else { return };
        match history.feeds.iter_mut().find(|own| (own.stream, own.laps) == (feed.stream, feed.laps)) {
            Some(own) => own.count += feed.count,
            None => history.feeds.push(feed),
        }
    }

    /// At the start of a stride, with its guests in the field. Returns whether that has the history's first cells.
    pub fn observe(&mut self, now: i128, area: Rect, field: &Field<'_>) -> Result<bool> {
        if self.quiet_since.is_none_or(|(_, before)| before != area) {
            *self = Self { quiet_since: Some((now, area)), lifetime: FIRST_LIFETIME / 2, ..Self::default() };
        }
        let is_stale = match &self.history {
            Some(history) if field.population() == self.population && field.to_blocks()? == history.first => {
                return Ok(true);
            }
            Some(history) => now - history.start >= self.lifetime,
            None => self.quiet_since.is_some_and(|(since, _)| now - since >= QUIET_STEPS),
        };
        if is_stale {
            let (first, (edits, released, feeds)) = (field.to_blocks()?, Default::default());
            (self.population, self.lifetime) = (first.population(), MAX_LIFETIME.min(2 * self.lifetime));
            self.history = Some(Box::new(History { start: now, first, edits, released, feeds }));
        }
        Ok(false)
    }
}

pub(super) struct Machine {
    pub core: Rect,
    pub area: Rect,
    /// One period of it.
    pub history: Box<History>,
    pub period: i128,
    /// The guests that stand still.
    pub companions: Vec<Guest>,
    pub reviews: u32,
}

impl Machine {
    /// Adds the cells within its area at `time` to a list. `field` is spare.
    pub fn push_cells(&self, time: i128, field: &mut Field<'_>, list: &mut Vec<Block>) -> Result<()> {
        self.history.replay((time - self.history.start) % self.period, field)?;
        list.extend_from_slice(&field.to_blocks()?.cropped(self.area));
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Sink,
    /// The ships cross its area and fly on.
    Passer,
}

/// A machine that counts on a stream.
#[derive(Clone)]
pub(super) struct User {
    pub machine: Id,
    pub role: Role,
    /// The ages at which a member touches the machine's area.
    pub ages: Range<i128>,
    /// From the stream to the machine, on a torus.
    pub laps: Point,
}

/// A stream, and the machines along it.
pub(super) struct Flow {
    pub stream: Stream,
    pub users: Vec<User>,
}

impl Flow {
    /// The number of members at `time`.
    pub fn count(&self, time: i128) -> u128 {
        let alive = self.stream.alive(time);
        (alive.end - alive.start).max(0) as u128
    }

    /// When a user is first short of a member, if it ever is.
    pub fn shortage(&self, user: &User) -> Option<i128> {
        let Stream { members, period, .. } = &self.stream;
        Some(members.end.checked_mul(*period)? + user.ages.start)
    }

    /// A machine that has one of these members in its area at some time from `from` to `until`, or has yet to make it.
    pub fn user_of(&self, members: &Range<i128>, from: i128, until: i128) -> Option<Id> {
        let period = self.stream.period;
        let (youngest, oldest) = (from - (members.end - 1) * period, until - members.start * period);
        let has = |user: &&User| {
            youngest < user.ages.end && (oldest >= user.ages.start || user.role == Role::Source)
        };
        self.users.iter().find(has).map(|user| user.machine)
    }

    /// The members in a user's area at `time`.
    pub fn members_at(&self, user: &User, time: i128) -> Range<i128> {
        let (aged, all) = (self.stream.indices_aged(&user.ages, time), &self.stream.members);
        let first = aged.start.clamp(all.start, all.end);
        first..aged.end.clamp(first, all.end)
    }
}

/// Kills the cells within `area`.
pub(super) fn clear(blocks: &mut [Block], area: Rect) {
    blocks.iter_mut().for_each(|block| block.bits ^= block.bits_within(area));
}
