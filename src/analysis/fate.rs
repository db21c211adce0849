//! Whether a pattern settles or grows for ever. Its population is counted at every round, which tells when either is worth proving.

use super::analyser::Analyser;
use super::census::Settled;
use super::growth::{Growth, Prover, Rhythm, rhythm};
use super::search::{Ceiling, settle_below};
use crate::motion::{ROUND, Simulator};
use crate::pattern::Pattern;
use crate::{Grid, Options, Result, Universe};

/// The population is first looked at after so many rounds, and then whenever they have grown by a third.
const FIRST_LOOK: usize = 48;
/// A period shows only after a few of them, so the count goes on this long under any bound.
const MIN_STEPS: u128 = 1 << 14;
/// The count ends after so many rounds, or when the populations add up to this, which takes a few seconds.
const MAX_ROUNDS: usize = 1 << 20;
const MAX_COUNTED: u128 = 1 << 33;
/// A steady pattern that has not settled is tried again at so many times the age.
const PATIENCE: u128 = 4;

pub(super) enum Fate {
    Settled(Settled),
    /// Its generations count from the start's.
    Grows(Growth),
    /// Neither was proved up to this generation.
    Unknown(u128),
}

pub(super) fn fate(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    (max_steps, ceiling): (u128, Ceiling),
    options: &Options,
) -> Result<Fate> {
    let can_count = start.grid().is_plane() && !start.state.pattern.is_vast();
    if let Some(fate) =
        can_count.then(|| count(analyser, start, (max_steps, ceiling), options)).transpose()?.flatten()
    {
        return Ok(fate);
    }
    Ok(match settle_below(analyser, start, (max_steps, ceiling), options)? {
        Ok((settled, _)) => Fate::Settled(settled),
        Err(reached) => Fate::Unknown(reached),
    })
}

fn count(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    (max_steps, ceiling): (u128, Ceiling),
    options: &Options,
) -> Result<Option<Fate>> {
    let (mut cells, mut population) = (analyser.blocks_of(start)?, start.population());
    let (mut differences, mut counted, mut prover, mut steady_at) = (Vec::new(), 0, Prover::new(), 0);
    let age = |rounds: usize| rounds as u128 * ROUND;
    while age(differences.len()) < max_steps.max(MIN_STEPS)
        && differences.len() < MAX_ROUNDS
        && counted < MAX_COUNTED
    {
        analyser.load(&cells, Grid::INFINITE)?;
        let look = FIRST_LOOK.max(differences.len() * 4 / 3);
        while differences.len() < look && population <= ceiling.population && counted < MAX_COUNTED {
            analyser.advance(ROUND)?;
            let before = std::mem::replace(&mut population, analyser.population()?);
            differences.push(population as i64 - before as i64);
            counted += population;
            analyser
                .report(start.generation().saturating_add(age(differences.len()).min(max_steps)), || {
                    Some(population)
                })?;
        }
        let now = age(differences.len());
        cells = analyser.cells()?;
        match rhythm(&differences) {
            Some(Rhythm { gain: 0, .. }) if now >= steady_at * PATIENCE => {
                steady_at = now;
                if let Ok((settled, _)) =
                    settle_below(analyser, start, (max_steps.min(2 * now), ceiling), options)?
                {
                    return Ok(Some(Fate::Settled(settled)));
                }
            }
            Some(Rhythm { gain: 1.., samples }) if prover.is_due(now, age(samples)) => {
                if let Some(growth) = prover.attempt(analyser, cells.clone(), now, age(samples))? {
                    return Ok(Some(Fate::Grows(growth)));
                }
            }
            _ => {}
        }
        if population > ceiling.population {
            let tree = || {
                Pattern::Blocks(cells)
                    .to_tree(analyser.context.memory, analyser.context.workers)
                    .map(|tree| tree.into_owned())
            };
            let goes_on = ceiling.spares_trees && Pattern::Tree(tree()?).is_vast();
            return Ok(
                (!goes_on).then(|| Fate::Unknown(start.generation().saturating_add(now.min(max_steps))))
            );
        }
    }
    Ok(None)
}
