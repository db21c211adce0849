//! The time after which cells come back, perhaps displaced.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap};

use super::{ROUND, Simulator};
use crate::geometry::Point;
use crate::geometry::point::{ORIGIN, by_axis, minus};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// Its square is the longest period that is looked for.
const MAX_STRIDE: u128 = 1 << 19;
/// Whatever widens by this many cells is taken not to be coming back.
const MAX_WIDENING: i128 = 512;

/// A period, and the distance covered in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub period: u128,
    pub shift: Point,
}

impl Cycle {
    /// `Some` if the simulator has a copy of `first`. One that is displaced has the same future only in open space.
    fn seen(simulator: &mut dyn Simulator, first: &Blocks, period: u128) -> Result<Option<Self>> {
        let now = simulator.cells()?;
        let Some((from, to)) = first.bounds().zip(now.bounds()) else {
            return Ok((*first == now).then_some(Self { period, shift: ORIGIN }));
        };
        let shift = minus(to.corner(), from.corner());
        let is_copy = match shift {
            ORIGIN => *first == now,
            [down, right] => {
                from.size() == to.size() && first.moved(down, right, simulator.workers())? == now
            }
        };
        Ok(is_copy.then_some(Self { period, shift }))
    }

    /// Looks for a copy after each of so many rounds, and so finds a multiple of any period up to `rounds`.
    pub fn within_rounds(
        simulator: &mut dyn Simulator,
        first: &Blocks,
        grid: Grid,
        rounds: u128,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Self>> {
        let population = first.population();
        simulator.load(first, grid)?;
        for round in 1..=rounds {
            simulator.advance(ROUND)?;
            let now = simulator.population()?;
            if now == population
                && let Some(cycle) = Self::seen(simulator, first, round * ROUND)?
            {
                return Ok(Some(cycle));
            }
            // Whatever grows this much is not coming back, and the search must not outgrow the run.
            if simulator.is_asleep() || now > 16 * population + 1024 || is_cancelled() {
                break;
            }
        }
        Ok(None)
    }

    /// The least cycle of cells that have this one.
    pub fn reduced(mut self, simulator: &mut dyn Simulator, first: &Blocks, grid: Grid) -> Result<Self> {
        least_divisor(self.period, |period| {
            simulator.load(first, grid)?;
            simulator.advance(period)?;
            let adds_up =
                |part: &Self| part.shift.map(|shift| shift * (self.period / period) as i128) == self.shift;
            Ok(Self::seen(simulator, first, period)?.filter(adds_up).map(|part| self = part).is_some())
        })?;
        Ok(self)
    }

    /// Finds a least period of up to `max_period` from about its square root of samples, by baby steps and giant
    /// steps. Hashes only suggest a period; the cells decide.
    pub fn long(
        simulator: &mut dyn Simulator,
        first: &Blocks,
        grid: Grid,
        max_period: u128,
    ) -> Result<Option<Self>> {
        let Some(period) = suggest_period(simulator, first, grid, max_period)? else { return Ok(None) };
        Self::lasting(simulator, first, grid, period)
    }

    /// `Some` if the cells come back after this period, and no nearer to any edge.
    pub fn lasting(
        simulator: &mut dyn Simulator,
        first: &Blocks,
        grid: Grid,
        period: u128,
    ) -> Result<Option<Self>> {
        simulator.load(first, grid)?;
        simulator.advance(period)?;
        Ok(Self::seen(simulator, first, period)?.filter(|cycle| grid.allows_move(cycle.shift)))
    }
}

/// The least period of something that has this one. Each period that is tried divides the last that was right.
pub(crate) fn least_divisor(
    mut period: u128,
    mut is_period: impl FnMut(u128) -> Result<bool>,
) -> Result<u128> {
    let (mut untried, mut prime) = (period, 2);
    while untried > 1 {
        if !untried.is_multiple_of(prime) {
            prime = if prime * prime > untried { untried } else { prime + 1 };
            continue;
        }
        untried /= prime;
        if is_period(period / prime)? {
            period /= prime;
        } else {
            while untried.is_multiple_of(prime) {
                untried /= prime;
            }
        }
    }
    Ok(period)
}

/// The period of the cycle that `first` is in or falls into.
fn suggest_period(
    simulator: &mut dyn Simulator,
    first: &Blocks,
    grid: Grid,
    max_period: u128,
) -> Result<Option<u128>> {
    let is_infinite = grid.sides().map(|side| side.is_none());
    // What crosses a seam only seems to widen.
    let counted = is_infinite.map(|is_infinite| i128::from(is_infinite || !grid.has_seams()));
    let width = |cells: &Blocks| {
        cells.bounds().map_or(0, |bounds| counted[0] * bounds.rows() + counted[1] * bounds.cols())
    };
    let max_width = width(first) + MAX_WIDENING;
    let (hasher, last_stride) = (DefaultHashBuilder::default(), (max_period.isqrt() + 1).min(MAX_STRIDE));
    let (mut now, mut stride) = (0, 2);
    simulator.load(first, grid)?;
    while stride < last_stride {
        stride = last_stride.min(4 * stride);
        let mut seen = HashMap::new();
        for sample in 0..2 * stride {
            let steps = if sample < stride { 1 } else { stride };
            simulator.advance(steps)?;
            now += steps;
            let mut cells = simulator.cells()?;
            if width(&cells) > max_width {
                return Ok(None);
            }
            if let Some(bounds) = cells.bounds().filter(|_| grid.size().is_none()) {
                let [down, right] =
                    by_axis(|axis| if is_infinite[axis] { -bounds.corner()[axis] } else { 0 });
                cells = cells.moved(down, right, simulator.workers())?;
            }
            let hash = hasher.hash_one(&cells);
            if let Some(earlier) = seen.get(&hash) {
                return Ok(Some(now - earlier));
            }
            if sample < stride {
                seen.insert(hash, now);
            }
        }
    }
    Ok(None)
}
