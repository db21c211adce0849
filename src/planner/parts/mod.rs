//! Separate fates for separate parts: the cost is that of their meetings, and not of the steps between them.
//!
//! The pattern is a [`store`] of things, and a [`queue`] has what will happen to them.
//!
//! - A *resting* part follows its orbit, and a *stream* is many that follow each other.
//! - Parts that meet start a [`reaction`], whose outcome is remembered, if nothing else is in its way.
//! - Otherwise they are stepped as a [`region`], until a *review* finds them at rest again.
//! - A region that repeats while streams come and go is a [`machine`]. One that is [`large`] has its own race.
//!
//! Those files have the data. The others handle the events. `docs/architecture.md` argues that all this is exact.

mod encounter;
mod export;
mod fields;
mod laps;
mod large;
mod limits;
mod machine;
mod machines;
mod meetings;
mod passes;
mod queue;
mod races;
mod reaction;
mod region;
mod regions;
mod rest;
mod resting;
mod reviews;
mod run;
mod store;
mod streams;

use fields::take_fields;
pub(super) use limits::{MIN_STRIDE, holds};
use limits::{fit, fits, too_wide};
use passes::Passes;
use queue::{MAX_TIME, Queue};
use reaction::Outcomes;
use store::{Body, Store};

use super::setting::Setting;
use crate::Result;
use crate::engine::tiles::{Field, TileSimulator};
use crate::engine::{Context, Work};
use crate::geometry::{Point, Rect};
use crate::motion::{Effort, OrbitFinder, Part, ROUND, Shapes};
use crate::pattern::{Clusters, Pattern};
use crate::sys::Claim;

const WHAT: &str = "keeping track of the pattern's parts";
/// A small region is reviewed after a few times this many visits of a tile.
pub(super) const USUAL_PATIENCE: u64 = 768;
/// A loose hull only wakes a part early, so orbits are traced for no more than about a millisecond.
const MAX_TRACED_SIZE: u128 = 1 << 15;
/// Remembered outcomes and shapes take one part in this many of the memory limit, within these bounds.
const LIMIT_PER_LEARNT: u128 = 8;
const MIN_LEARNT_BYTES: u128 = 64 << 10;
const MAX_LEARNT_BYTES: u128 = 64 << 20;

/// What a pattern has become once nothing more can happen.
pub(crate) struct Rest {
    pub parts: Vec<Part>,
    pub installations: Vec<Installation>,
}

/// Machines that streams join, and those streams.
pub(crate) struct Installation {
    /// A multiple of its period. Saturates.
    pub period: i128,
    pub cells: Pattern,
    /// Whether some of its ships fly on for ever.
    pub is_open: bool,
    pub is_at_wall: bool,
}

/// Resting parts that have met: the first step at which the cells are not those that they would have had apart.
pub(crate) struct Encounter {
    /// Of the cells that differ.
    pub time: i128,
    /// The first such cell. On a torus it may be off the grid.
    pub place: Point,
    pub parts: Vec<Part>,
    pub is_at_wall: bool,
}

pub(super) struct Parts<'a> {
    setting: Setting<'a>,
    context: Context<'a>,
    store: Store<'a>,
    queue: Queue,
    /// All events before this time have been handled.
    now: i128,
    /// The steps taken beyond [`MAX_TIME`], if nothing was left to happen by then.
    overtime: u128,
    min_stride: i128,
    max_stride: i128,
    shapes: Shapes<'a>,
    outcomes: Outcomes,
    passes: Passes,
    simulator: TileSimulator<'a>,
    idle_fields: Vec<Field<'a>>,
    /// When and where machines have lately been found idle.
    idle_areas: Vec<(i128, Rect)>,
    /// Set for a caller who wants to know of each meeting.
    encounters: Option<Vec<Encounter>>,
    /// Whether the method has ceased to apply, at the present time.
    is_exhausted: bool,
    /// What has not been charged to a budget.
    work: Work,
    /// Since the last try to skip laps of a torus, and how many tries in a row have gained nothing.
    work_since_skip: Work,
    vain_skips: u32,
    claim: Claim<'a>,
    claimed: u128,
}

impl<'a> Parts<'a> {
    /// Fails with [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported), now or later, if something reaches
    /// around a torus.
    pub(super) fn new(pattern: &Pattern, setting: Setting<'a>) -> Result<Self> {
        // Shapes are searched when they come up again. The others wait until there is work to weigh that against.
        Self::with_effort(pattern, setting, Effort { piece: 0, group: 0 })
    }

    pub(super) fn with_effort(pattern: &Pattern, setting: Setting<'a>, effort: Effort) -> Result<Self> {
        let context @ Context { grid, memory, workers, .. } = setting.context;
        let finder = OrbitFinder { catalogue: &setting.knowledge.catalogue, max_traced: MAX_TRACED_SIZE };
        let room =
            grid.as_torus().map_or(MIN_STRIDE, |torus| 1 << (torus.shorter_side() / 16).max(1).ilog2());
        let min_stride = room.clamp(ROUND as i128, MIN_STRIDE);
        let mut parts = Self {
            setting,
            context,
            store: Store::new(grid),
            queue: Queue::default(),
            now: 0,
            overtime: 0,
            min_stride,
            max_stride: min_stride,
            shapes: Shapes::new(finder, &setting.knowledge.shapes, grid),
            outcomes: Outcomes::new(grid),
            passes: Passes::default(),
            simulator: TileSimulator::new(context)?,
            idle_fields: Vec::new(),
            idle_areas: Vec::new(),
            encounters: None,
            is_exhausted: false,
            work: 0,
            work_since_skip: 0,
            vain_skips: 0,
            claim: memory.claim(WHAT, 0)?,
            claimed: 0,
        };
        let mut blocks = pattern.to_blocks(memory, workers)?.into_owned().into_vec();
        let _claim = memory.claim(WHAT, blocks.len() as u128 * Clusters::BYTES_PER_BLOCK)?;
        let fields = if pattern.as_rows().is_some() && effort.group == 0 {
            take_fields(&mut blocks, workers)
        } else {
            Vec::new()
        };
        let Self { store, shapes, simulator, claim, .. } = &mut parts;
        let mut rest = shapes.separate(simulator, (blocks, 0), effort, &|| false, |part| {
            fit(grid, part.hull())?;
            store.insert(Body::Resting(part.homed(grid)));
            if store.len().is_multiple_of(1024) { claim.resize(store.bytes()) } else { Ok(()) }
        })?;
        parts.forecast_all()?;
        rest.extend(fields);
        parts.add_regions(rest, Vec::new(), 0)?;
        parts.account()?;
        parts.work = 0;
        parts.simulator.take_work();
        Ok(parts)
    }

    /// Brings the claim up to date. All threads share the ledger, so it is not written to for every change.
    fn account(&mut self) -> Result<()> {
        let learnt = |own: &Self| own.outcomes.bytes + own.shapes.bytes();
        let bytes = |own: &Self| own.store.bytes() + own.queue.bytes() + learnt(own);
        if bytes(self) > self.claimed {
            // Asking for the limit takes time that a small job should not pay.
            let limit = || u128::from(self.context.memory.limit()) / LIMIT_PER_LEARNT;
            if learnt(self) > MIN_LEARNT_BYTES && learnt(self) > MAX_LEARNT_BYTES.min(limit()) {
                self.outcomes.clear();
                self.shapes.forget();
            }
            self.claimed = bytes(self) + bytes(self) / 16;
            self.claim.resize(self.claimed)?;
        }
        Ok(())
    }

    fn spare_field(&mut self) -> Result<Field<'a>> {
        let mut field = self.idle_fields.pop().map_or_else(|| Field::new(self.context), Ok)?;
        field.clear();
        Ok(field)
    }

    /// Keeps a few small fields, to save their allocations.
    fn retire(&mut self, mut field: Field<'a>) {
        self.work += field.take_work();
        if self.idle_fields.len() < 16 && field.capacity() < 256 {
            self.idle_fields.push(field);
        }
    }

    /// Whether all that is left follows a formula for ever.
    pub fn is_final(&mut self) -> bool {
        self.now < MAX_TIME && self.queue.first(|id| self.store.things.has(id)).is_none()
    }
}

#[cfg(test)]
mod tests;
