//! Which circuit a rule has.

use super::AnyRule;
use crate::Rule;
use crate::rule::Family;

#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Life,
    HighLife,
    DayAndNight,
    AnyRule(AnyRule),
}

impl Choice {
    pub fn of(rule: &Rule) -> Self {
        match (*rule, rule.family()) {
            (Rule::LIFE, _) => Self::Life,
            (Rule::HIGHLIFE, _) => Self::HighLife,
            (Rule::DAY_AND_NIGHT, _) => Self::DayAndNight,
            (_, Family::LifeLike(counts)) => Self::AnyRule(AnyRule::new(counts)),
        }
    }
}
