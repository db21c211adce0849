//! Cell states beyond dead and alive, which RLE and macrocell files can hold.

use super::source::{RuleLine, Source};
use crate::rule::spelling::Marking;
use crate::{Error, Result};

/// A dead cell that kills its neighbours. It is LifeHistory's last state.
const BOUNDARY: u32 = 6;
const LAST_OF_SUPER: u32 = 25;

pub(super) struct States {
    marking: Marking,
    first_boundary_line: Option<u64>,
}

impl States {
    pub fn new(rule: RuleLine) -> Self {
        Self { marking: rule.marking, first_boundary_line: None }
    }

    pub fn is_alive(&mut self, state: u32, line: u64) -> Result<bool> {
        let last = match self.marking {
            Marking::None => 1,
            Marking::History => BOUNDARY,
            Marking::Super => LAST_OF_SUPER,
        };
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
            let name = if self.marking == Marking::Super { "LifeSuper" } else { "LifeHistory" };
            source.warn(
                line,
                format!("{name}'s state 6 is read as dead; in Golly it also kills its neighbours"),
            );
        }
    }
}
