//! Parts that repeat, and where their cells are at any time.

use std::sync::{Arc, Mutex, PoisonError};

use super::approach::floor;
use super::{Cycle, ROUND, Simulator, Track, Velocity};
use crate::geometry::point::{ORIGIN, by_axis, plus};
use crate::geometry::{Point, Rect};
use crate::pattern::{Block, Blocks};
use crate::{Grid, Result};

/// An orbit of at most this [`Orbit::size`] keeps every phase that it is traced through.
const MAX_KEPT_SIZE: u128 = 1 << 18;
/// Beyond this, an orbit on a grid whose seams turn or shift is not traced.
const MAX_BLIND_PERIOD: u128 = 256;
/// Far beyond the reach of blocks, and far short of overflow.
const MAX_FLIGHT: i128 = 1 << 120;

/// What some cells do when nothing else is near.
pub(crate) struct Orbit {
    /// The infinite plane, or the job's grid if its edges shape the orbit.
    pub grid: Grid,
    pub cycle: Cycle,
    pub velocity: Velocity,
    /// Holds every phase, if it moves evenly at the cycle's velocity.
    pub hull: Rect,
    /// Of the first phase.
    pub population: u128,
    /// The first phase, or all of them.
    phases: Vec<Blocks>,
    /// The last phase of a long period that had to be worked out, so that phases are cheap in order.
    latest: Mutex<Option<(u128, Blocks)>>,
}

impl Orbit {
    /// Knows only the first phase, so the hull allows for life to spread through the whole `period`.
    pub fn untraced(first: Blocks, grid: Grid, period: u128) -> Self {
        let hull = first.bounds().unwrap_or(Rect::of_cell(ORIGIN)).grown(period as i128 - 1);
        let (cycle, population) = (Cycle { period, shift: ORIGIN }, first.population());
        let (velocity, latest) = (Velocity::STILL, Mutex::default());
        Self { grid, cycle, velocity, hull, population, phases: vec![first], latest }
    }

    /// Goes round a known cycle. Up to a size of `max_traced` it looks at every phase, and the hull is tight.
    pub fn traced(
        simulator: &mut dyn Simulator,
        first: Blocks,
        grid: Grid,
        cycle: Cycle,
        max_traced: u128,
    ) -> Result<Self> {
        let mut orbit = Self { cycle, velocity: Velocity::of(cycle), ..Self::untraced(first, grid, 1) };
        let sampling = cycle.period.isqrt().next_multiple_of(ROUND).min(cycle.period);
        // Across a seam that no track follows, cells may be near anything. A long period has probably taken them there.
        let has_blind_seams = !grid.is_basic() && grid.has_seams();
        if let Some(whole) = grid.rect().filter(|_| has_blind_seams && cycle.period > MAX_BLIND_PERIOD) {
            return Ok(Self { hull: whole, ..orbit });
        }
        let stride = if orbit.size() <= max_traced { 1 } else { sampling };
        if stride < cycle.period {
            simulator.load(orbit.first(), grid)?;
        }
        for time in (1..cycle.period.div_ceil(stride)).map(|sample| sample * stride) {
            simulator.advance(stride)?;
            let phase = simulator.cells()?;
            let frame = phase.bounds().map(|bounds| orbit.velocity.rewound(bounds, time as i128));
            orbit.hull = frame.into_iter().fold(orbit.hull, Rect::union);
            if stride == 1 && orbit.size() <= MAX_KEPT_SIZE {
                orbit.phases.push(phase);
            }
        }
        // Between samples life spreads by a cell a step, and the hull may be moving the other way.
        orbit.hull = orbit.hull.grown((stride as i128 - 1) * if orbit.is_ship() { 2 } else { 1 });
        if has_blind_seams && !grid.is_clear(orbit.hull, 1) {
            orbit.hull = grid.filled(orbit.hull);
        }
        Ok(orbit)
    }

    pub fn first(&self) -> &Blocks {
        &self.phases[0]
    }

    /// The first phase, or all of them.
    pub fn kept_phases(&self) -> &[Blocks] {
        &self.phases
    }

    /// About how many cells its phases have in all.
    pub fn size(&self) -> u128 {
        self.cycle.period.saturating_mul(self.population)
    }

    pub fn is_ship(&self) -> bool {
        self.cycle.shift != ORIGIN
    }

    /// Shows `reader` the cells `phase` steps into the period.
    pub fn read<T>(
        &self,
        simulator: &mut dyn Simulator,
        phase: u128,
        reader: impl FnOnce(&Blocks) -> T,
    ) -> Result<T> {
        if let Some(cells) = usize::try_from(phase).ok().and_then(|phase| self.phases.get(phase)) {
            return simulator.account(cells.len()).map(|()| reader(cells));
        }
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest().take().filter(|known| known.0 <= phase);
        let cells = match known {
            Some((time, cells)) if time == phase => cells,
            Some((time, cells)) => simulator.later(&cells, self.grid, phase - time)?,
            None => simulator.later(self.first(), self.grid, phase)?,
        };
        let value = reader(&cells);
        *latest() = (self.cycle.period > ROUND).then_some((phase, cells));
        Ok(value)
    }
}

/// An orbit that has its first phase at time `start`, moved to `origin`.
#[derive(Clone)]
pub(crate) struct Part {
    pub orbit: Arc<Orbit>,
    pub origin: Point,
    /// Less than the period, so that each flight has one spelling.
    start: u64,
}

impl From<Orbit> for Part {
    fn from(orbit: Orbit) -> Self {
        Self::new(Arc::new(orbit), ORIGIN)
    }
}

/// Parts of different orbits count as different, whatever their cells.
impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.orbit, &other.orbit) && (self.origin, self.start) == (other.origin, other.start)
    }
}

impl Part {
    /// With its first phase at time 0.
    pub fn new(orbit: Arc<Orbit>, origin: Point) -> Self {
        Self { orbit, origin, start: 0 }
    }

    /// It does all that it did so many steps later.
    pub fn delayed(self, steps: i128) -> Self {
        let (Cycle { period, shift }, start) = (self.orbit.cycle, i128::from(self.start) + steps);
        let periods = floor(start, period as i128);
        let origin = by_axis(|axis| self.origin[axis] - periods * shift[axis]);
        Self { origin, start: (start - periods * period as i128) as u64, ..self }
    }

    /// Moved by whole laps, so that its origin is on `grid`.
    pub fn homed(self, grid: Grid) -> Self {
        let laps = grid.homeward(self.origin);
        self.shifted(laps)
    }

    pub fn shifted(self, offset: Point) -> Self {
        Self { origin: plus(self.origin, offset), ..self }
    }

    pub fn hull(&self) -> Rect {
        self.orbit.hull.shifted(self.origin)
    }

    pub fn track(&self) -> Track {
        Track { frame: self.hull(), velocity: self.orbit.velocity, start: self.start.into() }
    }

    /// The whole periods that it has flown by `time`, and its phase then.
    fn age(&self, time: i128) -> (i128, u128) {
        let (age, period) = (time - i128::from(self.start), self.orbit.cycle.period as i128);
        let periods = floor(age, period);
        (periods, (age - periods * period) as u128)
    }

    /// How far it moves in so many periods, less whole laps of `grid`.
    pub fn flight(&self, periods: i128, grid: Grid) -> Point {
        if !self.orbit.is_ship() {
            return ORIGIN;
        }
        let wrap = |point| plus(point, grid.homeward(point));
        // A ship may circle a torus further than `i128` reaches, so the periods are reduced first.
        let (periods, shift) = (wrap([periods; 2]), self.orbit.cycle.shift);
        wrap(by_axis(|axis| periods[axis].saturating_mul(shift[axis]).clamp(-MAX_FLIGHT, MAX_FLIGHT)))
    }

    pub fn population(&self, simulator: &mut dyn Simulator, time: i128) -> Result<u128> {
        self.orbit.read(simulator, self.age(time).1, Blocks::population)
    }

    /// Adds its cells at `time`, which may be before 0, to an unsorted list. They are moved by `offset`. On a
    /// torus they end up near the grid, but are not yet [wrapped](Blocks::wrapped) onto it.
    pub fn push_cells(
        &self,
        simulator: &mut dyn Simulator,
        time: i128,
        (grid, offset): (Grid, Point),
        list: &mut Vec<Block>,
    ) -> Result<()> {
        let (periods, phase) = self.age(time);
        let corner = plus(plus(self.origin, offset), self.flight(periods, grid));
        let [down, right] = plus(corner, grid.homeward(corner));
        self.orbit.read(simulator, phase, |cells| cells.push_moved(list, down, right))?
    }

    /// As [`Self::push_cells`], where it stands on the plane.
    pub fn push_at(&self, simulator: &mut dyn Simulator, time: i128, list: &mut Vec<Block>) -> Result<()> {
        self.push_cells(simulator, time, (Grid::INFINITE, ORIGIN), list)
    }
}
