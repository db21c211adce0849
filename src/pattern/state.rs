//! A pattern with all that is needed to go on from it.

use std::sync::Arc;

use super::Pattern;
use crate::{Grid, Rule};

#[derive(Clone)]
pub(crate) struct State {
    pub grid: Grid,
    pub rule: Rule,
    pub generation: u128,
    /// Lies within the grid, and within `i64`.
    pub pattern: Arc<Pattern>,
}

impl State {
    /// Life at generation 0, with no live cell.
    pub fn empty(grid: Grid) -> Self {
        Self { grid, rule: Rule::LIFE, generation: 0, pattern: Arc::default() }
    }
}
