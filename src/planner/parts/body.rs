//! The two forms that a part takes.

use super::active::Active;
use crate::geometry::Point;
use crate::geometry::point::plus;
use crate::motion::{Part, ROUND, Simulator};
use crate::pattern::Block;
use crate::{Grid, Result};

pub(super) enum Body<'a> {
    Active(Box<Active<'a>>),
    /// Its orbit's first phase is that of time `start`.
    Resting {
        part: Part,
        start: u128,
    },
}

/// A time for a track. Whatever moves relative to another part has met it, or an edge, long before this saturates.
pub(super) fn signed(time: u128) -> i128 {
    time.try_into().unwrap_or(i128::MAX)
}

impl Body<'_> {
    pub fn busy_tiles(&self) -> usize {
        match self {
            Self::Active(active) => active.field.busy(),
            Self::Resting { .. } => 0,
        }
    }

    /// About how many tiles would be awake if a resting part were stepped.
    pub fn resting_tiles(&self) -> usize {
        match self {
            Self::Resting { part, .. }
                if part.orbit.is_ship() || !ROUND.is_multiple_of(part.orbit.cycle.period) =>
            {
                1 + part.orbit.first().len().div_ceil(4)
            }
            Self::Active(_) | Self::Resting { .. } => 0,
        }
    }

    /// Counts a resting part in its first phase.
    pub fn rough_population(&self) -> u128 {
        match self {
            Self::Active(active) => active.field.population(),
            Self::Resting { part, .. } => part.orbit.population,
        }
    }

    /// As [`Part::push_cells`].
    pub fn push_cells(
        &self,
        simulator: &mut dyn Simulator,
        time: u128,
        (grid, offset): (Grid, Point),
        list: &mut Vec<Block>,
    ) -> Result<()> {
        match self {
            Self::Active(active) => active.push_cells(offset, list),
            Self::Resting { part, start } => {
                // A time beyond `i128` is flown in two halves.
                let (age, period) = (time - start, part.orbit.cycle.period);
                let periods = if age >> 127 == 0 { 0 } else { age / period / 2 };
                let half = part.flight(periods as i128, grid);
                let rest = (age - 2 * periods * period) as i128;
                part.push_cells(simulator, rest, (grid, plus(offset, plus(half, half))), list)
            }
        }
    }
}
