//! Separate fates for separate parts.
//!
//! The pattern is a set of parts, each *active* (stepped on tiles) or *resting* (known to repeat,
//! perhaps dispart, and so a formula). Events are handled in order of time:
//!
//! - An active part takes a slice of steps so short that nothing could reach it even at the speed of
//!   light. Whatever is too near for that is first merged into it. Between slices it sheds ships that
//!   have left it, splits, or comes to rest.
//! - A resting part is woken when its track comes close to another's, or to a wall.
//!
//! `docs/architecture.md` has the argument that this is exact.

mod active;
mod body;
mod resting;
mod stepping;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use body::{Body, signed};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;

use crate::engine::tiles::{Field, MIN_SHARED_VISITS, TileSimulator, Tiles, VISIT_WORK};
use crate::engine::{Activity, Budget, Context, Stepper, Work};
use crate::geometry::point::ORIGIN;
use crate::geometry::{Rect, Torus};
use crate::motion::{self, Catalogue, OrbitFinder, Part, ROUND, Track, TrackIndex};
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::sys::Claim;
use crate::{Error, Grid, Result, Rule};

const WHAT: &str = "keeping track of the pattern's parts";
/// A part in the map, an index and the queue, with a small orbit or field of its own.
const BYTES_PER_PART: u128 = 1024;
/// Clusters nearer than this start as one part.
const CLUSTER_DISTANCE: u128 = 128;
/// On a torus a part spans at most this fraction of a side, which leaves only the eight nearest
/// copies of each part to be considered.
const TORUS_PARTS_PER_SIDE: i128 = 4;
/// A ship is brought home with an eighth of a side to spare, which must last it more than a round.
const MIN_TORUS_SIDE: i128 = 128;
/// An event's own cost: a search of the indexes, and moving a part in one.
const EVENT_WORK: Work = 1500;
/// A stop waits for all parts to catch up with the furthest, which may take one part in this many of a budget.
const BUDGET_PER_STOP: Work = 4;
/// In a shorter slice a small part costs more to schedule than to step.
pub(super) const MIN_LEAD: u128 = 4 * ROUND;
/// Tile visits between looks for ships, for a small part: about 30 µs, several times a look's cost.
pub(super) const USUAL_PATIENCE: u64 = 768;
/// A cluster of more blocks than this is not taken for a ship at first sight.
const MAX_SHIP_BLOCKS: usize = 8;
/// A loose hull only wakes a part early, so orbits are traced for no more than about a millisecond.
const MAX_TRACED_SIZE: u128 = 1 << 15;

type PartId = u64;

struct Tracked<'a> {
    track: Track,
    /// No other part can have touched it before this time.
    since: u128,
    body: Body<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// A resting part comes close to this one, if that is still there.
    Meet(PartId),
    /// A ship reaches a wall, or is due to be moved back onto its torus.
    Edge,
    Step,
}

pub(super) struct Parts<'a> {
    context: Context<'a>,
    torus: Option<Torus>,
    /// In a list, roughly by row, so that taking all their cells is quick and leaves little to sort.
    parts: IndexMap<PartId, Tracked<'a>, DefaultHashBuilder>,
    /// Ids are never used twice, so an event of a part that is gone does nothing.
    next_id: PartId,
    resting: TrackIndex,
    active: TrackIndex,
    events: BinaryHeap<Reverse<(u128, Event, PartId)>>,
    /// The time of the whole pattern between calls.
    now: u128,
    /// The furthest time that any part has been stepped to.
    frontier: u128,
    /// The awake tiles of the active parts in `parts`.
    busy_tiles: usize,
    patience: u64,
    finder: OrbitFinder<'a>,
    simulator: TileSimulator<'a>,
    idle_fields: Vec<Field<'a>>,
    claim: Claim<'a>,
}

impl<'a> Parts<'a> {
    pub fn holds(grid: Grid, rule: &Rule) -> bool {
        let has_room = grid.as_torus().is_none_or(|torus| torus.shorter_side() >= MIN_TORUS_SIDE);
        motion::holds(grid, rule) && Tiles::holds(grid, rule) && has_room
    }

    /// Fails with [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported), now or later, if a part grows too large for its torus.
    pub fn new(
        pattern: &Pattern,
        context: Context<'a>,
        catalogue: &'a Catalogue,
        patience: u64,
    ) -> Result<Self> {
        let mut parts = Self {
            context,
            torus: context.grid.as_torus(),
            parts: IndexMap::default(),
            next_id: 0,
            resting: TrackIndex::default(),
            active: TrackIndex::default(),
            events: BinaryHeap::new(),
            now: 0,
            frontier: 0,
            busy_tiles: 0,
            patience,
            finder: OrbitFinder { catalogue, max_traced: MAX_TRACED_SIZE },
            simulator: TileSimulator::new(context)?,
            idle_fields: Vec::new(),
            claim: context.memory.claim(WHAT, 0)?,
        };
        let blocks = pattern.to_blocks(context.memory, context.workers)?.into_owned().into_vec();
        // A large cluster is left for its first review, when there is work to weigh the search against.
        parts
            .add_clusters(blocks, 0, 0, Budget::UNLIMITED, |blocks| u128::from(blocks <= MAX_SHIP_BLOCKS))?;
        Ok(parts)
    }

    /// Each cluster rests if it repeats within the rounds allowed for its number of blocks.
    fn add_clusters(
        &mut self,
        blocks: Vec<Block>,
        time: u128,
        reviews: u32,
        budget: Budget<'_>,
        rounds: impl Fn(usize) -> u128,
    ) -> Result<()> {
        let Context { memory, workers, .. } = self.context;
        let _claim = memory.claim(WHAT, blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let clusters = Clusters::new(blocks, CLUSTER_DISTANCE, workers);
        // Clusters that rest apart would wake each other at once if their boxes overlap.
        if reviews > 0 && clusters.len() > 1 {
            let whole = Blocks::new(clusters.iter().flatten().copied().collect(), workers);
            if let Some(part) = self.identify(&whole, rounds(whole.len()), budget)? {
                return self.add_resting(part, time, time);
            }
        }
        for cluster in clusters.iter() {
            let part = match rounds(cluster.len()) {
                0 => None,
                rounds => self.identify(&Blocks::new(cluster.to_vec(), workers), rounds, budget)?,
            };
            match part {
                Some(part) => self.add_resting(part, time, time)?,
                None => self.activate(cluster, reviews).and_then(|active| self.add_active(active, time))?,
            }
        }
        Ok(())
    }

    /// The part that `cells` are on their own, if they repeat within so many rounds.
    fn identify(&mut self, cells: &Blocks, rounds: u128, budget: Budget<'_>) -> Result<Option<Part>> {
        let is_cancelled = || budget.is_cancelled();
        let part =
            self.finder.identify(&mut self.simulator, (cells, self.context.grid), rounds, &is_cancelled);
        budget.charge(self.simulator.take_work());
        part
    }

    fn insert(&mut self, track: Track, since: u128, body: Body<'a>) -> Result<PartId> {
        self.check_fit(track.frame)?;
        let id = self.next_id;
        self.next_id += 1;
        if id.is_multiple_of(64) {
            self.claim.resize(self.parts.len() as u128 * BYTES_PER_PART)?;
        }
        if matches!(body, Body::Active(_)) { &mut self.active } else { &mut self.resting }.insert(id, &track);
        self.busy_tiles += body.busy_tiles();
        self.parts.insert(id, Tracked { track, since, body });
        Ok(id)
    }

    fn take(&mut self, id: PartId) -> Option<Tracked<'a>> {
        let part = self.parts.swap_remove(&id)?;
        if matches!(part.body, Body::Active(_)) { &mut self.active } else { &mut self.resting }
            .remove(id, &part.track);
        self.busy_tiles -= part.body.busy_tiles();
        Some(part)
    }

    fn check_fit(&self, rect: Rect) -> Result<()> {
        let too_large =
            |torus: Torus| (0..2).any(|axis| rect.size()[axis] * TORUS_PARTS_PER_SIDE > torus.sides[axis]);
        if self.torus.is_some_and(too_large) {
            return Err(Error::unsupported("a part spans too much of the torus"));
        }
        Ok(())
    }

    /// How far a part may step ahead of the earliest, with `room` for work before the budget is spent.
    fn lead(&self, room: Work) -> u128 {
        let round = 2 * VISIT_WORK * self.busy_tiles.max(1) as Work;
        (u128::from(room / BUDGET_PER_STOP / round) * ROUND).max(MIN_LEAD)
    }

    /// Handles the events of up to `steps` steps, and returns how many steps that came to.
    fn run(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let (start, mut end, mut stopping) = (self.now, self.now + steps, false);
        let room = budget.room();
        while self.next_event().is_some_and(|time| time < end) && !self.drifts_as_one() {
            let Some(Reverse((time, event, id))) = self.events.pop() else { break };
            match event {
                Event::Step => {
                    let furthest = time.saturating_add(self.lead(room)) / ROUND * ROUND;
                    self.step(id, time, end.min(furthest), room, budget)?
                }
                Event::Meet(other) if !self.parts.contains_key(&other) => self.forecast(id, time),
                Event::Edge if self.torus.is_some() => self.bring_home(id, time)?,
                Event::Edge if self.context.grid.is_plane() => return Err(Error::beyond_coordinates()),
                Event::Meet(_) | Event::Edge => self.wake(id, time)?,
            }
            budget.charge(EVENT_WORK);
            if !stopping && budget.is_spent() {
                // Parts cannot go back, so the others catch up with the one that is furthest ahead.
                (stopping, end) = (true, end.min(self.frontier.max(time).next_multiple_of(ROUND)));
            }
        }
        // Parts that are all formulas still cost the call.
        budget.charge(VISIT_WORK);
        self.now = end;
        Ok(end - start)
    }

    fn rough_population(&self) -> u128 {
        self.parts.values().map(|part| part.body.rough_population()).sum()
    }

    fn uses_threads(&self) -> bool {
        self.busy_tiles >= MIN_SHARED_VISITS
            && self.parts.values().any(|part| part.body.busy_tiles() >= MIN_SHARED_VISITS)
    }

    /// The time of the next event of a part that still exists.
    fn next_event(&mut self) -> Option<u128> {
        while let Some(&Reverse((time, _, id))) = self.events.peek() {
            if self.parts.contains_key(&id) {
                return Some(time);
            }
            self.events.pop();
        }
        None
    }
}

impl Stepper for Parts<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        self.context.workers.enter(self.uses_threads(), || self.run(steps, budget))
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let Context { grid, memory, workers, .. } = self.context;
        let (mut list, mut claim) = (Vec::with_capacity(2 * self.parts.len()), memory.claim(WHAT, 0)?);
        // All threads share the ledger, so it is not written to for every small part.
        let mut claimed = 256;
        for part in self.parts.values() {
            part.body.push_cells(&mut self.simulator, self.now, (grid, ORIGIN), &mut list)?;
            if list.len() > claimed {
                claimed = list.len() + list.len() / 8;
                claim.resize(list.len() as u128 * Blocks::BYTES_TO_SORT)?;
            }
        }
        self.simulator.take_work();
        Blocks::new(list, workers).wrapped(grid, workers).map(Pattern::Blocks)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.rough_population())
    }

    fn activity(&self) -> Activity {
        let extent = || self.parts.values().map(|part| part.track.at(signed(self.now))).reduce(Rect::union);
        Activity {
            awake_tiles: self.busy_tiles as f64,
            parts: self.parts.len(),
            resting_tiles: self.parts.values().map(|part| part.body.resting_tiles()).sum::<usize>() as f64,
            population: Some(self.rough_population() as f64),
            extent: if self.busy_tiles > 0 { extent() } else { None },
            uses_threads: self.uses_threads(),
            ..Activity::default()
        }
    }
}

#[cfg(test)]
mod tests;
