//! What a few cells come to on their own, worked out once and then looked up.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::geometry::point::{ORIGIN, by_axis, minus};
use crate::geometry::{Point, Rect};
use crate::motion::{Effort, Part, ROUND, Shapes, Simulator};
use crate::pattern::{Block, Blocks};
use crate::{Grid, Result};

/// A reaction is followed in *stages*. The first has up to this many steps, and each later one twice as many.
const FIRST_STAGE: i128 = 128;
const STAGES: u32 = 4;
/// More blocks than this seldom come together twice in the same way.
const MAX_BLOCKS: usize = 48;
/// Products that will meet within so many steps are still reacting.
const MIN_PEACE: i128 = 64;
/// An outcome's start, products and entry in the map, apart from their blocks.
const BYTES_PER_OUTCOME: u128 = 512;

/// One stage of a reaction that starts at time 0.
pub(super) struct Outcome {
    start: Blocks,
    pub duration: i128,
    /// Holds every cell at every step.
    envelope: Rect,
    /// Holds that and the hulls of the products.
    reach: Rect,
    /// If all has come to rest.
    pub parts: Vec<Part>,
    /// The cells at the end, if it has not.
    pub rest: Blocks,
}

impl Outcome {
    pub fn population(&self) -> u128 {
        self.start.population()
    }
}

/// An outcome that is under way at some place.
pub(super) struct Reaction {
    pub outcome: Arc<Outcome>,
    pub offset: Point,
    pub start: i128,
    pub stage: u32,
}

impl Reaction {
    pub fn envelope(&self) -> Rect {
        self.outcome.envelope.shifted(self.offset)
    }

    pub fn end(&self) -> i128 {
        self.start + self.outcome.duration
    }

    /// Adds its cells at `time` to an unsorted list.
    pub fn push_cells(
        &self,
        simulator: &mut dyn Simulator,
        grid: Grid,
        time: i128,
        list: &mut Vec<Block>,
    ) -> Result<()> {
        let cells =
            simulator.later(&self.outcome.start, grid.without_seams(), (time - self.start) as u128)?;
        cells.push_moved(list, self.offset[0], self.offset[1])
    }
}

/// What an outcome is known by: its stage, and its cells at a standard place that has the same walls in reach.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    cells: Blocks,
    stage: u32,
}

pub(super) struct Outcomes {
    grid: Grid,
    known: HashMap<Key, Arc<Outcome>>,
    pub bytes: u128,
}

impl Outcomes {
    pub fn new(grid: Grid) -> Self {
        Self { grid: grid.without_seams(), known: HashMap::new(), bytes: 0 }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.grid);
    }

    /// The key of these cells, and the move from its place to theirs. `None` if they are not worth remembering.
    pub fn key(&self, simulator: &dyn Simulator, cells: &Blocks, stage: u32) -> Result<Option<(Key, Point)>> {
        let Some(bounds) = cells.bounds().filter(|_| stage < STAGES && cells.len() <= MAX_BLOCKS) else {
            return Ok(None);
        };
        let margin = (FIRST_STAGE << stage) + MIN_PEACE;
        let is_free = |axis| self.grid.walls().is_none_or(|walls| walls.spans(bounds.grown(margin), axis));
        let offset = by_axis(|axis| if is_free(axis) { bounds.corner()[axis] - margin } else { 0 });
        let [down, right] = minus(ORIGIN, offset);
        Ok(Some((Key { cells: cells.moved(down, right, simulator.workers())?, stage }, offset)))
    }

    pub fn get(&self, key: &Key) -> Option<Arc<Outcome>> {
        self.known.get(key).cloned()
    }

    /// Whether the walls do to an outcome, moved by `offset`, just what they did where it was found.
    pub fn applies(&self, outcome: &Outcome, offset: Point) -> bool {
        let is_clear = |walls: Rect, axis| {
            [ORIGIN, offset].iter().all(|&by| walls.spans(outcome.reach.shifted(by), axis))
        };
        self.grid.walls().is_none_or(|walls| (0..2).all(|axis| offset[axis] == 0 || is_clear(walls, axis)))
    }

    pub fn work_out(
        &mut self,
        simulator: &mut dyn Simulator,
        shapes: &mut Shapes<'_>,
        key: Key,
    ) -> Result<Arc<Outcome>> {
        let (length, stride) = (FIRST_STAGE << key.stage, (ROUND as i128) << key.stage.min(1));
        let (mut cells, mut envelope) = (key.cells.clone(), None::<Rect>);
        let (mut duration, mut parts, mut next_try) = (0, None, 0);
        simulator.load(&cells, self.grid)?;
        while duration < length && parts.is_none() {
            let population = cells.population();
            envelope = envelope
                .into_iter()
                .chain(cells.bounds().map(|bounds| bounds.grown(stride)))
                .reduce(Rect::union);
            simulator.advance(stride as u128)?;
            (cells, duration) = (simulator.cells()?, duration + stride);
            if cells.is_empty() || cells.population() == population && duration >= next_try {
                parts = self.products(simulator, shapes, &cells, duration)?;
                next_try = duration + duration / 4;
                if parts.is_none() {
                    simulator.load(&cells, self.grid)?;
                }
            }
        }
        let envelope = self.grid.clip(envelope.unwrap_or(Rect::of_cell(ORIGIN)));
        let (rest, parts) =
            (if parts.is_some() { Blocks::default() } else { cells }, parts.unwrap_or_default());
        let reach = parts.iter().map(|part| part.track().at(duration)).fold(envelope, Rect::union).grown(1);
        let lists = 2 * size_of_val(&key.cells[..]) + size_of_val(&rest[..]) + size_of_val(&parts[..]);
        self.bytes += BYTES_PER_OUTCOME + lists as u128;
        let outcome = Arc::new(Outcome { start: key.cells.clone(), duration, envelope, reach, parts, rest });
        self.known.insert(key, outcome.clone());
        Ok(outcome)
    }

    /// The parts that the cells are, if all repeat and none is about to meet another.
    fn products(
        &self,
        simulator: &mut dyn Simulator,
        shapes: &mut Shapes<'_>,
        cells: &Blocks,
        time: i128,
    ) -> Result<Option<Vec<Part>>> {
        let (mut parts, effort) = (Vec::new(), Effort { piece: 0, group: 1 });
        let mut rest = shapes.separate(simulator, (cells.to_vec(), time), effort, &|| false, |part| {
            parts.push(part);
            Ok(())
        })?;
        if !rest.is_empty() {
            return Ok(None);
        }
        let parts = shapes.joined(simulator, parts, time, &mut rest)?;
        let is_soon = |meeting: Option<i128>| meeting.is_some_and(|meeting| meeting < time + MIN_PEACE);
        let is_reacting = |ship: &Part| {
            let (track, mut others) = (ship.track(), parts.iter().filter(|other| *other != ship));
            is_soon(self.grid.walls().and_then(|walls| track.exit(walls, time)))
                || others.any(|other| is_soon(track.meeting(&other.track(), self.grid, time)))
        };
        let is_at_rest =
            rest.is_empty() && !parts.iter().filter(|part| part.orbit.is_ship()).any(is_reacting);
        Ok(is_at_rest.then_some(parts))
    }
}
