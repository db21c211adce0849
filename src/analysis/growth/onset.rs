//! The first generation at which a pattern is what its formulas say, found by bisection.

use super::proof::{Growth, sibling};
use crate::analysis::analyser::Analyser;
use crate::analysis::lifespan::first_match;
use crate::motion::{Simulator, cells_at};
use crate::pattern::Blocks;
use crate::{Grid, Result, Universe};

/// The steps after `start` from which the emitters are in their cycles, and all else is periodic.
pub(in crate::analysis) fn onset(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    growth: &Growth,
) -> Result<u128> {
    let mut whole = Vec::new();
    for emitter in &growth.emitters {
        let members = emitter
            .chains
            .iter()
            .flat_map(|chain| (0..chain.len).map(|age| sibling(&chain.youngest, emitter.cycle, -age)));
        whole.push(
            cells_at(analyser, Grid::INFINITE, &Vec::from_iter(members), 0)?
                .combined(&emitter.cells, |a, b| a | b),
        );
    }
    first_match(analyser, start, growth.generation, |analyser, age, universe| {
        matches(analyser, growth, &whole, (age, universe))
    })
}

/// Whether the universe at some age is the litter, and each emitter as it is whole periods later, less what it has added by then.
/// `whole` has each emitter with its chains.
fn matches(
    analyser: &mut Analyser<'_>,
    growth: &Growth,
    whole: &[Blocks],
    (age, universe): (u128, &Universe),
) -> Result<bool> {
    let periods = (growth.generation - age).div_ceil(growth.period);
    let (phase, periods) = (age + periods * growth.period - growth.generation, periods as i128);
    let time = age as i128 - growth.generation as i128;
    let mut cells = cells_at(analyser, Grid::INFINITE, &growth.litter, time)?;
    let mut claimed =
        growth.litter.iter().map(|part| part.population(analyser, time)).sum::<Result<u128>>()?;
    let truth = analyser.blocks_of(universe)?;
    if !cells.combined(&truth, |litter, truth| litter & !truth).is_empty() {
        return Ok(false);
    }
    for (emitter, whole) in growth.emitters.iter().zip(whole) {
        let oldest = emitter.chains.iter().flat_map(|chain| {
            (1..=periods).map(|rank| sibling(&chain.youngest, emitter.cycle, rank - chain.len))
        });
        let added = cells_at(analyser, Grid::INFINITE, &Vec::from_iter(oldest), phase as i128)?;
        let later = analyser.later(whole, Grid::INFINITE, phase)?;
        let [down, right] = emitter.cycle.shift.map(|shift| -shift * periods);
        let own = later.combined(&added, |a, b| a ^ b).moved(down, right, analyser.context.workers)?;
        if own.population() + added.population() != later.population() {
            return Ok(false);
        }
        (claimed, cells) = (claimed + own.population(), cells.combined(&own, |a, b| a | b));
    }
    Ok(claimed == truth.population() && cells == truth)
}
