//! Runs the method of meetings alone, for analyses that want its findings and not only its cells.

use super::parts::{self, Parts};
pub(crate) use super::parts::{Encounter, Installation, Rest};
use super::setting::{Knowledge, Setting};
use crate::engine::{Budget, Context, Stepper};
use crate::motion::Effort;
use crate::pattern::{Blocks, Pattern};
use crate::{Error, Result};

/// Enough rounds to know the oscillators and ships of periods up to 256 from the start.
const FIRST_EFFORT: Effort = Effort { piece: 4, group: 256 };
/// Debris counts as parts only once a review has found it at rest, so reviews come far sooner than is quickest.
const PATIENCE: u64 = 32;
const BYTES_PER_CELL: u128 = 96;

pub(crate) struct Survey<'a>(Parts<'a>);

impl<'a> Survey<'a> {
    /// Fails with [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported), now or later, if the grid or the
    /// pattern has no room for separate parts.
    pub fn new(pattern: &Pattern, context: Context<'a>, knowledge: &'a Knowledge) -> Result<Self> {
        if !parts::holds(context.grid, context.rule()) {
            return Err(Error::unsupported("the torus is too narrow for separate parts"));
        }
        Parts::new(pattern, Setting::new(context, knowledge)).map(Self)
    }

    /// One that notes each [`Encounter`], and stops just before it.
    pub fn watching(pattern: &Pattern, context: Context<'a>, knowledge: &'a Knowledge) -> Result<Self> {
        if !parts::holds(context.grid, context.rule()) {
            return Self::new(pattern, context, knowledge);
        }
        let (Context { grid, memory, workers, .. }, mut lifted) = (context, None);
        if grid.has_seams() {
            // A part that a seam cuts would not be known until its halves had been stepped together.
            memory.check("the cells of the torus", pattern.population().saturating_mul(BYTES_PER_CELL))?;
            let cells = grid.lifted(&pattern.to_blocks(memory, workers)?.to_cells());
            lifted = Some(Pattern::Blocks(Blocks::from_cells(&cells, workers)));
        }
        let setting = Setting { patience: PATIENCE, ..Setting::new(context, knowledge) };
        let mut parts = Parts::with_effort(lifted.as_ref().unwrap_or(pattern), setting, FIRST_EFFORT)?;
        parts.watch_encounters();
        Ok(Self(parts))
    }

    /// As [`Stepper::advance`].
    pub fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let taken = self.0.advance(steps, budget)?;
        if self.0.is_exhausted() {
            Err(Error::unsupported("a large region cannot be followed further"))
        } else {
            Ok(taken)
        }
    }

    pub fn take_encounters(&mut self) -> Vec<Encounter> {
        self.0.take_encounters()
    }

    /// Whether nothing more can happen.
    pub fn is_final(&mut self) -> bool {
        self.0.is_final()
    }

    /// What it has come to, if it [is final](Self::is_final).
    pub fn rest(&mut self) -> Result<Rest> {
        self.0.rest()
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        self.0.pattern()
    }

    pub fn population(&mut self) -> Result<u128> {
        self.0.population()
    }
}
