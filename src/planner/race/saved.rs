//! A state that was taken out of an engine.

use std::sync::Arc;

use crate::engine::Context;
use crate::pattern::{Block, Pattern};
use crate::planner::claimed::Claimed;
use crate::{Error, ErrorKind, Result};

/// A soup's blocks are kept if they take at most one part in this many of the memory limit.
const LIMIT_PER_SOUP: f64 = 16.0;

pub(super) struct Saved<'a> {
    pub pattern: Claimed<'a>,
    pub generation: u128,
    /// Whether it came from the caller, who may still hold it.
    pub is_input: bool,
    pub is_measured: bool,
}

impl<'a> Saved<'a> {
    pub fn input(pattern: Claimed<'a>) -> Self {
        Self { pattern, generation: 0, is_input: true, is_measured: false }
    }

    /// Whether dropping it would free nothing for as long as the race lasts.
    pub fn is_pinned(&self) -> bool {
        self.is_input && self.pattern.is_shared()
    }

    /// Replaces a soup by its blocks, which every start would otherwise draw again, cell by cell.
    pub fn draw_soup(&mut self, Context { memory, workers, .. }: Context<'a>) -> Result<()> {
        let bytes = || self.pattern.rough_block_count() * size_of::<Block>() as f64;
        if matches!(**self.pattern, Pattern::Soup(_)) && LIMIT_PER_SOUP * bytes() <= memory.limit() as f64 {
            let blocks = self.pattern.to_blocks(memory, workers)?.into_owned();
            (self.pattern, self.is_input) = (Claimed::unclaimed(Arc::new(Pattern::Blocks(blocks))), false);
        }
        Ok(())
    }
}

/// A race gives up before it comes to this.
pub(super) fn lost() -> Error {
    Error::new(ErrorKind::Memory, "no engine could keep the state within the memory limit")
}
