//! The ways of stepping. Engines never import each other, and know nothing of files or terminals.

pub(crate) mod count;
pub(crate) mod dense;
pub(crate) mod hashlife;
pub(crate) mod naive;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod tiles;

use std::time::Instant;

use crate::memory::Memory;
use crate::pattern::Pattern;
use crate::simd::Logic;
use crate::workers::Workers;
use crate::{Grid, Result, Rule};

/// The offsets of a cell's eight neighbours.
const NEIGHBOURS: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// What is simulated, and with what.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub grid: Grid,
    pub rule: Rule,
    pub logic: &'a Logic,
    pub workers: &'a Workers,
    pub memory: &'a Memory,
}

/// When an engine should stop short of the steps it was asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    deadline: Option<Instant>,
}

impl Budget {
    pub const UNLIMITED: Self = Self { deadline: None };

    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline) }
    }

    pub fn is_limited(self) -> bool {
        self.deadline.is_some()
    }

    pub fn is_spent(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// A pattern held in an engine's own layout.
pub(crate) trait Stepper: Send {
    /// Takes up to `steps` steps and returns how many. It takes fewer, perhaps none, only once the
    /// budget is spent. After an error the stepper must be dropped.
    fn advance(&mut self, steps: u128, budget: Budget) -> Result<u128>;

    /// The present cells.
    fn pattern(&mut self) -> Result<Pattern>;
}
