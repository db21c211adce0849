//! Separate fates for separate parts.
//!
//! The pattern is a set of parts, each *active* (stepped on tiles) or *resting* (known to repeat,
//! perhaps displaced, and so a formula). Events are handled in order of time:
//!
//! - An active part takes a slice of steps so short that nothing could reach it even at the speed of
//!   light. Whatever is too near for that is first merged into it. Between slices it sheds ships that
//!   have left it, splits, or comes to rest.
//! - A resting part is woken when its track comes close to another's, or to a wall.
//!
//! `docs/architecture.md` has the argument that this is exact.

mod active;
mod atlas;
mod orbit;
mod resting;
mod track;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::identity;

use active::Active;
use atlas::{Atlas, PartId};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;
use num_integer::Integer;
pub(super) use orbit::Catalogue;
use orbit::{Placed, Scout};
use track::Track;

use crate::engine::tiles::{Field, GENERATIONS_PER_ROUND as ROUND, LEAST_SHARED_VISITS, VISIT_WORK};
use crate::engine::{Activity, Budget, Context, Stepper, Work};
use crate::memory::Claim;
use crate::pattern::{Block, Blocks, Clusters, Pattern};
use crate::rect::Rect;
use crate::{Error, ErrorKind, Grid, Result, Topology};

const WHAT: &str = "keeping track of the pattern's parts";
/// A part in the map, an index and the queue, with a small orbit or field of its own.
const BYTES_PER_PART: u128 = 1024;
/// Clusters nearer than this start as one part.
const CLUSTER_DISTANCE: u128 = 128;
/// On a torus a part spans at most this fraction of a side, which leaves only the eight nearest
/// copies of each part to be considered.
const TORUS_PARTS_PER_SIDE: i128 = 4;
/// A ship is brought home with an eighth of a side to spare, which must last it more than a round.
const LEAST_TORUS_SIDE: u64 = 128;
/// An event's own cost: a search of the indexes, and moving a part in one.
const EVENT_WORK: Work = 1500;
/// A stop waits for all parts to catch up with the furthest, which may take one part in this many of a budget.
const BUDGET_PER_STOP: Work = 4;
/// In a shorter slice a small part costs more to schedule than to step.
pub(super) const MIN_LEAD: u128 = 4 * ROUND;
/// Tile visits between looks for ships, for a small part: about 30 µs, several times a look's cost.
pub(super) const USUAL_PATIENCE: u64 = 768;

type Offset = (i128, i128);

enum Body<'a> {
    Active(Box<Active<'a>>),
    /// Its orbit's first phase is that of time `start`.
    Resting {
        placed: Placed,
        start: u128,
    },
}

impl Body<'_> {
    fn busy_tiles(&self) -> usize {
        match self {
            Self::Active(active) => active.busy(),
            Self::Resting { .. } => 0,
        }
    }

    /// Adds the cells that it has at `time`. They are moved by `offset`, and a resting part's
    /// position is reduced by `wrap`.
    fn push_cells(
        &self,
        scout: &mut Scout<'_>,
        time: u128,
        offset: Offset,
        wrap: impl Fn(Offset) -> Offset,
        list: &mut Vec<Block>,
    ) -> Result<()> {
        match self {
            Self::Active(active) => active.push_cells(offset, list),
            Self::Resting { placed, start } => {
                let (periods, phase) = (time - start).div_rem(&placed.orbit.period);
                let fly = |at: Offset, periods: u128| {
                    let (down, right) = placed.orbit.shift;
                    wrap((at.0 + down * periods as i128, at.1 + right * periods as i128))
                };
                // A ship may circle a torus further than `i128` reaches, so it flies a quarter at a time.
                let quarters = if periods >> 64 == 0 { 0 } else { 3 };
                let rest = fly(placed.origin, periods - quarters * (periods / 4));
                let corner = (0..quarters).fold(rest, |at, _| fly(at, periods / 4));
                let corner = (corner.0 + offset.0, corner.1 + offset.1);
                scout.push_phase(&placed.orbit, phase, corner, list)
            }
        }
    }
}

/// The same point of a torus, within its grid.
fn onto(torus: Rect, (row, col): Offset) -> Offset {
    (row.rem_euclid(torus.rows()), col.rem_euclid(torus.cols()))
}

struct Part<'a> {
    /// No other part can have touched it before `track.since`.
    track: Track,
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
    torus: Option<Rect>,
    /// In a list, roughly by row, so that taking all their cells is quick and leaves little to sort.
    parts: IndexMap<PartId, Part<'a>, DefaultHashBuilder>,
    /// Ids are never used twice, so an event of a part that is gone does nothing.
    next_id: PartId,
    resting: Atlas,
    active: Atlas,
    events: BinaryHeap<Reverse<(u128, Event, PartId)>>,
    /// The time of the whole pattern between calls.
    now: u128,
    /// The furthest time that any part has been stepped to.
    frontier: u128,
    /// The awake tiles of the active parts in `parts`.
    busy_tiles: usize,
    patience: u64,
    scout: Scout<'a>,
    idle_fields: Vec<Field<'a>>,
    claim: Claim<'a>,
}

impl<'a> Parts<'a> {
    pub fn holds(grid: Grid) -> bool {
        grid.topology() != Topology::Torus
            || grid.size().is_some_and(|(rows, cols)| rows.min(cols) >= LEAST_TORUS_SIDE)
    }

    /// Fails with [`ErrorKind::Unsupported`], now or later, if a part grows too large for its torus.
    pub fn new(
        pattern: &Pattern,
        context: Context<'a>,
        catalogue: &'a Catalogue,
        patience: u64,
    ) -> Result<Self> {
        let mut parts = Self {
            context,
            torus: context.grid.torus_rect(),
            parts: IndexMap::default(),
            next_id: 0,
            resting: Atlas::default(),
            active: Atlas::default(),
            events: BinaryHeap::new(),
            now: 0,
            frontier: 0,
            busy_tiles: 0,
            patience,
            scout: Scout::new(context, catalogue)?,
            idle_fields: Vec::new(),
            claim: context.memory.claim(WHAT, 0)?,
        };
        let blocks = pattern.to_blocks(context.memory, context.workers)?.into_owned().into_vec();
        // A large cluster is left for its first review, when there is work to weigh the search against.
        parts.add_clusters(blocks, 0, 0, Budget::UNLIMITED, |blocks| {
            u64::from(blocks <= active::MOST_SHIP_BLOCKS)
        })?;
        Ok(parts)
    }

    /// Each cluster rests if it repeats within the rounds allowed for its number of blocks.
    fn add_clusters(
        &mut self,
        blocks: Vec<Block>,
        time: u128,
        reviews: u32,
        budget: Budget<'_>,
        rounds: impl Fn(usize) -> u64,
    ) -> Result<()> {
        let Context { memory, workers, .. } = self.context;
        let _claim = memory.claim(WHAT, blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let clusters = Clusters::new(blocks, CLUSTER_DISTANCE, workers);
        // Clusters that rest apart would wake each other at once if their boxes overlap.
        if reviews > 0 && clusters.len() > 1 {
            let whole = Blocks::new(clusters.iter().flatten().copied().collect(), workers);
            if let Some(placed) = self.scout.identify(&whole, rounds(whole.len()), budget)? {
                return self.add_resting(placed, time, time);
            }
        }
        for cluster in clusters.iter() {
            let placed = match rounds(cluster.len()) {
                0 => None,
                rounds => self.scout.identify(&Blocks::new(cluster.to_vec(), workers), rounds, budget)?,
            };
            match placed {
                Some(placed) => self.add_resting(placed, time, time)?,
                None => self.activate(cluster, reviews).and_then(|active| self.add_active(active, time))?,
            }
        }
        Ok(())
    }

    fn insert(&mut self, track: Track, body: Body<'a>) -> Result<PartId> {
        self.check_fit(track.frame)?;
        let id = self.next_id;
        self.next_id += 1;
        if id.is_multiple_of(64) {
            self.claim.resize(self.parts.len() as u128 * BYTES_PER_PART)?;
        }
        if matches!(body, Body::Active(_)) { &mut self.active } else { &mut self.resting }.insert(id, &track);
        self.busy_tiles += body.busy_tiles();
        self.parts.insert(id, Part { track, body });
        Ok(id)
    }

    fn take(&mut self, id: PartId) -> Option<Part<'a>> {
        let part = self.parts.swap_remove(&id)?;
        if matches!(part.body, Body::Active(_)) { &mut self.active } else { &mut self.resting }
            .remove(id, &part.track);
        self.busy_tiles -= part.body.busy_tiles();
        Some(part)
    }

    fn check_fit(&self, rect: Rect) -> Result<()> {
        let too_large = |torus: Rect| {
            rect.rows() * TORUS_PARTS_PER_SIDE > torus.rows()
                || rect.cols() * TORUS_PARTS_PER_SIDE > torus.cols()
        };
        if self.torus.is_some_and(too_large) {
            return Err(Error::new(ErrorKind::Unsupported, "a part spans too much of the torus"));
        }
        Ok(())
    }

    /// The offset that brings a rectangle's corner onto the torus.
    fn homeward(&self, rect: Rect) -> Offset {
        let (top, left) =
            self.torus.map_or((rect.top, rect.left), |torus| onto(torus, (rect.top, rect.left)));
        (top - rect.top, left - rect.left)
    }

    /// The offsets at which a part may meet others.
    fn copies(&self) -> impl Iterator<Item = Offset> + use<> {
        let (laps, rows, cols) = self.torus.map_or((0, 0, 0), |torus| (1, torus.rows(), torus.cols()));
        (-laps..=laps).flat_map(move |down| (-laps..=laps).map(move |right| (down * rows, right * cols)))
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
                Event::Edge if self.context.grid == Grid::INFINITE => return Err(Error::beyond_coordinates()),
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

    /// Counts each resting part in its first phase.
    fn rough_population(&self) -> u128 {
        let count = |part: &Part<'_>| match &part.body {
            Body::Active(active) => active.population(),
            Body::Resting { placed, .. } => placed.orbit.population(),
        };
        self.parts.values().map(count).sum()
    }

    fn uses_threads(&self) -> bool {
        self.busy_tiles >= LEAST_SHARED_VISITS
            && self.parts.values().any(|part| part.body.busy_tiles() >= LEAST_SHARED_VISITS)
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
        let Context { memory, workers, .. } = self.context;
        let (mut list, mut claim) = (Vec::with_capacity(2 * self.parts.len()), memory.claim(WHAT, 0)?);
        // All threads share the ledger, so it is not written to for every small part.
        let mut claimed = 256;
        for part in self.parts.values() {
            if let Some(torus) = self.torus {
                let mut cells = Vec::new();
                part.body.push_cells(
                    &mut self.scout,
                    self.now,
                    (0, 0),
                    |flight| onto(torus, flight),
                    &mut cells,
                )?;
                Blocks::new(cells.clone(), workers).push_wrapped(&mut list, torus, 0)?;
                list.append(&mut cells);
            } else {
                part.body.push_cells(&mut self.scout, self.now, (0, 0), identity, &mut list)?;
            }
            if list.len() > claimed {
                claimed = list.len() + list.len() / 8;
                claim.resize(list.len() as u128 * Blocks::BYTES_TO_SORT)?;
            }
        }
        let blocks = Blocks::new(list, workers);
        Ok(Pattern::Blocks(self.torus.map(|torus| blocks.cropped(torus)).unwrap_or(blocks)))
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.rough_population())
    }

    fn activity(&self) -> Activity {
        let extent = || self.parts.values().map(|part| part.track.at(self.now)).reduce(Rect::union);
        let resting = |part: &Part<'_>| match &part.body {
            Body::Active(_) => 0,
            Body::Resting { placed, .. } => placed.orbit.awake_tiles(),
        };
        Activity {
            awake_tiles: self.busy_tiles as f64,
            parts: self.parts.len(),
            resting_tiles: self.parts.values().map(resting).sum::<usize>() as f64,
            population: Some(self.rough_population() as f64),
            extent: if self.busy_tiles > 0 { extent() } else { None },
            uses_threads: self.uses_threads(),
            ..Activity::default()
        }
    }
}

#[cfg(test)]
mod tests;
