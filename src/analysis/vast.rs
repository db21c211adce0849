//! Settles a pattern whose streams are too long to list, from the formulas that the planner finds for them.
//!
//! If no ship flies free, the whole state repeats. It then equals the state a period later from its lifespan on,
//! and never before, so bisection finds that.

use std::sync::Arc;

use super::analyser::{Analyser, WATCH_EVERY};
use super::census::{Settled, take_census};
use crate::engine::Budget;
use crate::motion::{least_divisor, saturating_lcm};
use crate::pattern::{Pattern, State};
use crate::planner::{Installation, Knowledge, Rest, Survey};
use crate::{ErrorKind, Result, Universe};

/// `None` if no such proof is found by `bound`.
pub(super) fn settle(analyser: &mut Analyser<'_>, start: &Universe, bound: u128) -> Result<Option<Settled>> {
    let Some((end, Rest { parts, installations })) = come_to_rest(analyser, start, bound)? else {
        return Ok(None);
    };
    let periods = parts
        .iter()
        .map(|part| part.orbit.cycle.period as i128)
        .chain(installations.iter().map(|own| own.period));
    let period = periods.fold(1, saturating_lcm);
    if period == i128::MAX
        || parts.iter().any(|part| part.orbit.is_ship())
        || installations.iter().any(|own| own.is_open)
    {
        return Ok(None);
    }
    // Formulas cannot be read back from vast cells, so each look starts from the beginning.
    let knowledge = Knowledge::default();
    let (mut low, mut high, mut population) = (start.generation(), end + 1, 0);
    while low < high {
        let middle = low + (high - low) / 2;
        let mut survey = Survey::new(&start.state.pattern, analyser.context, &knowledge)?;
        let now = cells_after(analyser, &mut survey, middle - start.generation())?;
        if now.has_same_cells(&cells_after(analyser, &mut survey, period as u128)?) {
            (high, population) = (middle, now.population());
        } else {
            low = middle + 1;
        }
    }
    if low > bound.min(end) {
        return Ok(None);
    }
    let mut settled = take_census(analyser, &parts, low, population)?;
    for installation in installations {
        let is_at_wall = installation.is_at_wall;
        let own = least_period(analyser, start, installation)?;
        settled.period = saturating_lcm(settled.period as i128, own as i128) as u128;
        let counts = if is_at_wall { &mut settled.wall_census } else { &mut settled.census };
        *counts.entry(format!("ov_p{own}")).or_default() += 1;
    }
    Ok(Some(settled))
}

fn cells_after(analyser: &mut Analyser<'_>, survey: &mut Survey<'_>, mut steps: u128) -> Result<Pattern> {
    while steps > 0 {
        steps -= survey.advance(steps, Budget::UNLIMITED.lasting(WATCH_EVERY))?;
        analyser.report(analyser.progress.generation, || survey.population().ok())?;
    }
    survey.pattern()
}

/// A generation after which nothing happens, and what there is then. That is seen only some time after it is so.
fn come_to_rest(analyser: &mut Analyser<'_>, start: &Universe, bound: u128) -> Result<Option<(u128, Rest)>> {
    let (knowledge, end) = (Knowledge::default(), bound.saturating_mul(2).min(1 << 90));
    let mut follow = || -> Result<_> {
        let (mut survey, mut now) =
            (Survey::new(&start.state.pattern, analyser.context, &knowledge)?, start.generation());
        while now < end && !survey.is_final() {
            now += survey.advance((end - now).min(now + 1024), Budget::UNLIMITED.lasting(WATCH_EVERY))?;
            analyser.report(now.min(bound), || survey.population().ok())?;
        }
        survey.is_final().then(|| Ok((now, survey.rest()?))).transpose()
    };
    match follow() {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
        outcome => outcome,
    }
}

fn least_period(analyser: &mut Analyser<'_>, start: &Universe, installation: Installation) -> Result<u128> {
    let own = Universe::of(State { pattern: Arc::new(installation.cells), generation: 0, ..start.state });
    least_divisor(installation.period as u128, |period| {
        Ok(analyser.advanced(&own, period)?.state.pattern.has_same_cells(&own.state.pattern))
    })
}
