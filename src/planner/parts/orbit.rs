//! Parts that repeat, in place or displaced, and the search for them.

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use crate::engine::tiles::{Field, GENERATIONS_PER_ROUND as ROUND};
use crate::engine::{Budget, Context};
use crate::pattern::{Block, Blocks};
use crate::rect::Rect;
use crate::{Grid, Result};

/// Shapes of up to this many blocks are remembered.
const MOST_CATALOGUED_BLOCKS: usize = 16;
const MOST_CATALOGUED_SHAPES: usize = 4096;
/// An orbit whose phases have no more blocks than this keeps them all.
const MOST_KEPT_BLOCKS: u128 = 4096;

/// What a part does when nothing else is near.
pub(super) struct Orbit {
    /// A multiple of the least period.
    pub period: u128,
    /// Rows and columns moved in a period.
    pub shift: (i128, i128),
    /// Holds every phase, once the distance covered by then is taken off.
    pub hull: Rect,
    /// The first phase, or all of them.
    phases: Vec<Blocks>,
    /// Whether the walls shaped it, so that it holds only where it was found.
    pinned: bool,
}

impl Orbit {
    /// Of its first phase.
    pub fn population(&self) -> u128 {
        self.phases[0].population()
    }

    /// About how many tiles would be awake if it were stepped.
    pub fn awake_tiles(&self) -> usize {
        if (self.period, self.shift) == (ROUND, (0, 0)) { 0 } else { 1 + self.phases[0].len().div_ceil(4) }
    }
}

/// An orbit, and where its own origin lies.
#[derive(Clone)]
pub(super) struct Placed {
    pub orbit: Arc<Orbit>,
    pub origin: (i128, i128),
}

impl Placed {
    /// For cells that were seen to come back after one round.
    pub fn asleep(blocks: Blocks) -> Option<Self> {
        let hull = blocks.bounds()?.grown(ROUND as i128 - 1);
        let orbit = Orbit { period: ROUND, shift: (0, 0), hull, phases: vec![blocks], pinned: true };
        Some(Self { orbit: Arc::new(orbit), origin: (0, 0) })
    }

    pub fn hull(&self) -> Rect {
        self.orbit.hull.moved(self.origin.0, self.origin.1)
    }
}

/// The orbits of small shapes in open space, shared by all threads of a run.
#[derive(Default)]
pub(crate) struct Catalogue(Mutex<HashMap<Blocks, Arc<Orbit>>>);

/// Steps parts on their own, to find and to replay their orbits.
pub(super) struct Scout<'a> {
    context: Context<'a>,
    catalogue: &'a Catalogue,
    open: Field<'a>,
    walled: Field<'a>,
}

impl<'a> Scout<'a> {
    pub fn new(context: Context<'a>, catalogue: &'a Catalogue) -> Result<Self> {
        let open = Field::new(Context { grid: Grid::INFINITE, ..context })?;
        Ok(Self { context, catalogue, open, walled: Field::new(context)? })
    }

    /// The orbit of `blocks` on their own, if they repeat within `rounds` rounds and before the budget is
    /// cancelled.
    pub fn identify(&mut self, blocks: &Blocks, rounds: u64, budget: Budget<'_>) -> Result<Option<Placed>> {
        let Some(bounds) = blocks.bounds() else { return Ok(None) };
        let walls = self.context.grid.walls();
        let is_clear = |rect: Rect| walls.is_none_or(|walls| walls.contains(rect.grown(1)));
        if is_clear(bounds) {
            let shape = blocks.moved(-bounds.top, -bounds.left, self.context.workers)?;
            let Some(orbit) = self.orbit_in_open_space(shape, rounds, budget)? else { return Ok(None) };
            let placed = Placed { orbit, origin: (bounds.top, bounds.left) };
            if is_clear(placed.hull()) {
                return Ok(Some(placed));
            }
        }
        let orbit = self.search(blocks.clone(), rounds, true, budget)?;
        Ok(orbit.map(|orbit| Placed { orbit: Arc::new(orbit), origin: (0, 0) }))
    }

    fn orbit_in_open_space(
        &mut self,
        shape: Blocks,
        rounds: u64,
        budget: Budget<'_>,
    ) -> Result<Option<Arc<Orbit>>> {
        let small = shape.len() <= MOST_CATALOGUED_BLOCKS;
        let catalogue = || self.catalogue.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = small.then(|| catalogue().get(&shape).cloned()).flatten() {
            return Ok(Some(known));
        }
        let Some(orbit) = self.search(shape, rounds, false, budget)?.map(Arc::new) else { return Ok(None) };
        let mut catalogue = self.catalogue.0.lock().unwrap_or_else(PoisonError::into_inner);
        if small && catalogue.len() < MOST_CATALOGUED_SHAPES {
            catalogue.insert(orbit.phases[0].clone(), orbit.clone());
        }
        Ok(Some(orbit))
    }

    fn load(&mut self, blocks: &Blocks, pinned: bool) -> Result<&mut Field<'a>> {
        let field = if pinned { &mut self.walled } else { &mut self.open };
        field.clear();
        field.add(blocks)?;
        Ok(field)
    }

    fn search(
        &mut self,
        start: Blocks,
        rounds: u64,
        pinned: bool,
        budget: Budget<'_>,
    ) -> Result<Option<Orbit>> {
        let (workers, population) = (self.context.workers, start.population());
        let Some(first) = start.bounds() else { return Ok(None) };
        let field = self.load(&start, pinned)?;
        // Whatever grows this much is not coming back, and the search must not outgrow the run.
        let most_tiles = 8 * field.tile_count() + 256;
        for round in 1..=u128::from(rounds) {
            field.advance(ROUND, budget)?;
            if field.population() == population {
                let now = field.to_blocks()?;
                let shift = now.bounds().map_or((0, 0), |now| (now.top - first.top, now.left - first.left));
                if (shift == (0, 0) || !pinned) && now.moved(-shift.0, -shift.1, workers)? == start {
                    return self.trace(start, round * ROUND, shift, pinned).map(Some);
                }
            }
            if field.awake() == 0 || field.tile_count() > most_tiles || budget.is_cancelled() {
                break;
            }
        }
        Ok(None)
    }

    /// Goes round a known orbit once more for its hull: a generation at a time if it is small.
    fn trace(&mut self, start: Blocks, period: u128, shift: (i128, i128), pinned: bool) -> Result<Orbit> {
        let stride = if period * start.len() as u128 <= MOST_KEPT_BLOCKS && !pinned { 1 } else { ROUND };
        let mut hull = start.bounds().unwrap_or(Rect::at(0, 0, 0, 0));
        let field = self.load(&start, pinned)?;
        let mut phases = vec![start];
        for time in (1..period / stride).map(|sample| sample * stride) {
            field.advance(stride, Budget::UNLIMITED)?;
            let phase = field.to_blocks()?;
            let covered = [shift.0, shift.1].map(|shift| (shift * time as i128).div_euclid(period as i128));
            hull = phase.bounds().map_or(hull, |bounds| hull.union(bounds.moved(-covered[0], -covered[1])));
            if stride == 1 {
                phases.push(phase);
            }
        }
        // Between samples a cell spreads by one a step, and the hull may be moving the other way.
        let unseen = (stride as i128 - 1) * if shift == (0, 0) { 1 } else { 2 };
        Ok(Orbit { period, shift, hull: hull.grown(unseen), phases, pinned })
    }

    /// Adds to `list` the cells of an orbit `phase` generations into its period, with its origin moved.
    pub fn push_phase(
        &mut self,
        orbit: &Orbit,
        phase: u128,
        (down, right): (i128, i128),
        list: &mut Vec<Block>,
    ) -> Result<()> {
        if let Some(cells) = usize::try_from(phase).ok().and_then(|phase| orbit.phases.get(phase)) {
            return cells.push_moved(list, down, right);
        }
        let field = self.load(&orbit.phases[0], orbit.pinned)?;
        field.advance(phase, Budget::UNLIMITED)?;
        field.to_blocks()?.push_moved(list, down, right)
    }
}
