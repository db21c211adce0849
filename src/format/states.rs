//! Cell states beyond dead and alive, which RLE and macrocell files can hold.

use super::source::{RuleLine, Source};
use crate::{Error, Result};

/// LifeHistory's last state, a dead cell that kills its neighbours.
const BOUNDARY: u32 = 6;

pub(super) struct States {
    history: bool,
    first_boundary_line: Option<u64>,
}

impl States {
    pub fn new(rule: RuleLine) -> Self {
        Self { history: rule.history, first_boundary_line: None }
    }

    pub fn is_alive(&mut self, state: u32, line: u64) -> Result<bool> {
        let last = if self.history { BOUNDARY } else { 1 };
        if state > last {
            let message =
                format!("expected a cell state from 0 to {last} under this rule, found state {state}");
            return Err(Error::unsupported(message).at_line(line));
        }
        if state == BOUNDARY {
            self.first_boundary_line.get_or_insert(line);
        }
        Ok(state % 2 == 1)
    }

    pub fn finish(self, source: &mut Source) {
        if let Some(line) = self.first_boundary_line {
            source.warn(line, "LifeHistory's state 6 is read as dead; in Golly it also kills its neighbours");
        }
    }
}
