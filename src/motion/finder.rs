//! Recognises the cells that repeat, and remembers the small ones.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use num_integer::Integer;

use super::{Cycle, Orbit, Part, ROUND, Simulator};
use crate::geometry::Rect;
use crate::pattern::Blocks;
use crate::{Grid, Result};

const MAX_CATALOGUED_BLOCKS: usize = 16;
const MAX_CATALOGUED_SHAPES: usize = 4096;
/// Each step of it is traced.
const MAX_WINDING_PERIOD: u128 = 1 << 14;

/// The orbits of small shapes in open space, under one rule. A shape has its corner at the origin.
#[derive(Default)]
pub(crate) struct Catalogue(Mutex<HashMap<Blocks, Arc<Orbit>>>);

impl Catalogue {
    fn orbits(&self) -> MutexGuard<'_, HashMap<Blocks, Arc<Orbit>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn insert(&self, orbit: &Arc<Orbit>) {
        let mut orbits = self.orbits();
        if orbits.len() == MAX_CATALOGUED_SHAPES {
            orbits.clear();
        }
        orbits.insert(orbit.first().clone(), orbit.clone());
    }
}

#[derive(Clone, Copy)]
pub(crate) struct OrbitFinder<'a> {
    pub catalogue: &'a Catalogue,
    /// As for [`Orbit::traced`].
    pub max_traced: u128,
}

impl OrbitFinder<'_> {
    /// The part that `cells` are on their own, with its least period, if they repeat within so many rounds.
    /// Its orbit is that of open space if the walls of `grid` allow it, and else stays or flies along them.
    /// The seams of a torus are ignored.
    pub fn identify(
        self,
        simulator: &mut dyn Simulator,
        (cells, grid): (&Blocks, Grid),
        rounds: u128,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Part>> {
        let part = self.identify_nearby(simulator, (cells, grid), rounds, is_cancelled)?;
        // A ship that winds round a tube has the tube's own orbit, which takes it once round.
        let Some(period) = part.as_ref().and_then(|part| winding_period(part.orbit.cycle, grid)) else {
            return Ok(part);
        };
        match Cycle::lasting(simulator, cells, grid, period)? {
            Some(cycle) => {
                Ok(Some(Orbit::traced(simulator, cells.clone(), grid, cycle, self.max_traced)?.into()))
            }
            None => Ok(part),
        }
    }

    fn identify_nearby(
        self,
        simulator: &mut dyn Simulator,
        (cells, grid): (&Blocks, Grid),
        rounds: u128,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Part>> {
        let (Some(bounds), grid) = (cells.bounds(), grid.without_seams()) else { return Ok(None) };
        let normalised =
            |simulator: &dyn Simulator| cells.moved(-bounds.top, -bounds.left, simulator.workers());
        let placed = |orbit| {
            Some(Part::new(orbit, bounds.corner()))
                .filter(|part| grid.is_clear(part.hull(), grid.has_seams().into()))
        };
        let small_shape =
            (cells.len() <= MAX_CATALOGUED_BLOCKS).then(|| normalised(simulator)).transpose()?;
        let known = small_shape.as_ref().and_then(|shape| self.catalogue.orbits().get(shape).cloned());
        let is_known = known.is_some();
        if let Some(part) = known.and_then(placed) {
            return Ok(Some(part));
        }
        let Some(cycle) = Cycle::within_rounds(simulator, cells, grid, rounds, is_cancelled)? else {
            return Ok(None);
        };
        let in_open_space = match () {
            () if is_known => None,
            () if grid.is_clear(bounds, cycle.period) => Some(cycle),
            () => Cycle::within_rounds(simulator, cells, Grid::INFINITE, cycle.period / ROUND, is_cancelled)?,
        };
        if let Some(cycle) = in_open_space {
            let is_small = small_shape.is_some();
            let shape = small_shape.map_or_else(|| normalised(simulator), Ok)?;
            let orbit = Arc::new(self.orbit(simulator, shape, Grid::INFINITE, cycle)?);
            if is_small {
                self.catalogue.insert(&orbit);
            }
            if let Some(part) = placed(orbit) {
                return Ok(Some(part));
            }
        }
        let in_place = (grid.allows_move(cycle.shift) || skims(bounds, cycle, grid))
            .then(|| self.orbit(simulator, cells.clone(), grid, cycle));
        Ok(in_place.transpose()?.map(Part::from))
    }

    /// The orbit of cells that are known to have `cycle`, which need not be their least.
    pub fn orbit(
        self,
        simulator: &mut dyn Simulator,
        first: Blocks,
        grid: Grid,
        cycle: Cycle,
    ) -> Result<Orbit> {
        let cycle = cycle.reduced(simulator, &first, grid)?;
        Orbit::traced(simulator, first, grid, cycle, self.max_traced)
    }
}

/// Whether cells that have this cycle fly along the only walls that they can reach in it, and so keep it.
fn skims(bounds: Rect, cycle: Cycle, grid: Grid) -> bool {
    let (Some(walls), reach) = (grid.walls(), bounds.grown(cycle.period as i128)) else { return false };
    (0..2).all(|axis| cycle.shift[axis] == 0 || walls.spans(reach, axis))
}

/// On a tube, the steps after which a ship with this cycle has gone a whole number of times round.
fn winding_period(cycle: Cycle, grid: Grid) -> Option<u128> {
    let (side, shift) = match grid.sides() {
        _ if !grid.has_seams() || grid.allows_move(cycle.shift) => return None,
        [Some(side), None] => (i128::from(side), cycle.shift[0]),
        [None, Some(side)] => (i128::from(side), cycle.shift[1]),
        _ => return None,
    };
    cycle.period.checked_mul((side / side.gcd(&shift)) as u128).filter(|&period| period <= MAX_WINDING_PERIOD)
}
