//! Which circuit a rule has.

use std::sync::Arc;

use super::AnyRule;
use crate::Rule;
use crate::simd::lookup::Prices;
use crate::simd::program::Program;

#[derive(Clone)]
pub(crate) enum Choice {
    Life,
    HighLife,
    DayAndNight,
    AnyRule(AnyRule),
    Program(Arc<Program>),
}

impl Choice {
    /// It goes by the table, however the rule is spelt.
    pub fn of(rule: &Rule) -> Self {
        match rule.table() {
            table if table == Rule::LIFE.table() => Self::Life,
            table if table == Rule::HIGHLIFE.table() => Self::HighLife,
            table if table == Rule::DAY_AND_NIGHT.table() => Self::DayAndNight,
            table => rule.counts().map_or_else(
                || Self::Program(Program::of(table)),
                |counts| Self::AnyRule(AnyRule::new(counts)),
            ),
        }
    }

    /// About how many times as long as Life's it takes on bitmaps, and on windows.
    pub fn costs(&self, prices: Prices) -> [f64; 2] {
        match self {
            Self::Life | Self::HighLife | Self::DayAndNight => [1.0; 2],
            Self::AnyRule(_) => [1.75, 2.5],
            Self::Program(program) => {
                [prices.run, prices.window].map(|price| 2.5 + program.price(price) as f64 / 2.0)
            }
        }
    }
}
