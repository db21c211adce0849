//! A state that was taken out of an engine.

use crate::planner::claimed::Claimed;
use crate::{Error, ErrorKind};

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
}

/// A race gives up before it comes to this.
pub(super) fn lost() -> Error {
    Error::new(ErrorKind::Memory, "no engine could keep the state within the memory limit")
}
