//! Chooses the times, cuts and periods with which a proof is tried. The choices affect whether one is found, and not its truth.

use super::cut::Cut;
use super::drift::{Core, cores};
use super::proof::{Doubt, Growth, prove};
use crate::analysis::analyser::Analyser;
use crate::analysis::lineage::Lineage;
use crate::motion::{Cycle, Simulator, least_divisor};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// Each is at twice the age of the last.
const ATTEMPTS: u32 = 6;
/// No more cells than this are cut.
const MAX_POPULATION: u128 = 1 << 22;
/// A pattern may take so many periods of its population to repeat, as one that turns does.
const MAX_MULTIPLE: u128 = 4;
/// Lineage is watched for so many steps, and for at most so many cells times steps in all: a few seconds' worth.
const LINEAGE_STAGES: [u128; 3] = [32, 128, 512];
const MAX_LINEAGE_CELLS: u128 = 1 << 26;

pub(in crate::analysis) struct Prover {
    lineage_cells: u128,
    /// The age and the beat with which the last attempt was made.
    tried: (u128, u128),
}

impl Prover {
    pub fn new() -> Self {
        Self { lineage_cells: MAX_LINEAGE_CELLS, tried: (0, 0) }
    }

    /// Whether an attempt would be unlike the last.
    pub fn is_due(&self, age: u128, beat: u128) -> bool {
        age > self.tried.0 || beat != self.tried.1
    }

    /// For the cells of a pattern at this age, whose population rises evenly in each `beat`. The growth's generation is an age too.
    pub fn attempt(
        &mut self,
        analyser: &mut Analyser<'_>,
        cells: Blocks,
        mut age: u128,
        beat: u128,
    ) -> Result<Option<Growth>> {
        let (mut universe, mut reach) = (analyser.universe_of(cells, Grid::INFINITE)?, None);
        for attempt in 0..ATTEMPTS {
            if attempt > 0 {
                // The odd step brings another phase.
                (universe, age) = (analyser.advanced(&universe, age + 1)?, 2 * age + 1);
            }
            if universe.population() > MAX_POPULATION {
                break;
            }
            self.tried = (age, beat);
            let cells = analyser.blocks_of(&universe)?;
            let cut = Cut::into_clusters(analyser, &cells)?;
            let mut outcome = with_cut(analyser, &cut, age, beat)?;
            let (mut lineage, mut steps) = (None, 0);
            for stage in LINEAGE_STAGES {
                let cost = (stage - steps) * universe.population();
                let is_hopeful = |doubt: &Doubt| matches!(*doubt, Doubt::Early(own) if reach.is_none_or(|last: i128| own > (last + last / 2).max(0)));
                if outcome.as_ref().err().is_none_or(is_hopeful) || cost > self.lineage_cells {
                    break;
                }
                let lineage = lineage
                    .get_or_insert_with(|| Lineage::new(Grid::INFINITE, universe.rule(), cells.to_cells()));
                (steps..stage).try_for_each(|_| lineage.step(analyser))?;
                (steps, self.lineage_cells) = (stage, self.lineage_cells - cost);
                let cut = Cut::by_lineage(analyser, lineage, stage)?;
                outcome = with_cut(analyser, &cut, age, beat)?;
            }
            match outcome {
                Ok(growth) => return Ok(Some(growth)),
                Err(Doubt::Early(own)) => reach = Some(own),
                Err(Doubt::Other) => {}
            }
        }
        Ok(None)
    }
}

fn with_cut(analyser: &mut Analyser<'_>, cut: &Cut, age: u128, beat: u128) -> Result<Result<Growth, Doubt>> {
    let mut later = cut.cells.clone();
    for multiple in 1..=MAX_MULTIPLE {
        later = analyser.later(&later, Grid::INFINITE, beat)?;
        let Some(mut cores) = cores(analyser, cut, &later, multiple * beat)? else { continue };
        if cores.iter().any(|core| core.calm <= 0) && cores.len() > 1 {
            continue;
        }
        shorten(analyser, &cut.cells, &mut cores)?;
        let outcome = prove(analyser, cut, age + cut.delay, &cores)?;
        log::debug!(
            "{age} steps on: {} parts and {} other pieces, with (period, shift, calm) {:?}",
            cut.parts.len(),
            cut.rest.len(),
            Vec::from_iter(cores.iter().map(|core| (core.cycle.period, core.cycle.shift, core.calm)))
        );
        return Ok(outcome);
    }
    log::debug!("{age} steps on: {} pieces do not all come back after {beat} steps", cut.rest.len());
    Ok(Err(Doubt::Other))
}

/// Gives the cores the least period in which the cells far around them repeat.
fn shorten(analyser: &mut Analyser<'_>, cells: &Blocks, cores: &mut Vec<Core>) -> Result<()> {
    if cores.iter().any(|core| core.calm <= 0) {
        return Ok(());
    }
    least_divisor(cores[0].cycle.period, |period| {
        let divisor = (cores[0].cycle.period / period) as i128;
        if cores.iter().flat_map(|core| core.cycle.shift).any(|shift| shift % divisor != 0) {
            return Ok(false);
        }
        let (later, mut shorter) = (analyser.later(cells, Grid::INFINITE, period)?, Vec::new());
        for core in &*cores {
            let cycle = Cycle { period, shift: core.cycle.shift.map(|shift| shift / divisor) };
            shorter.extend(
                Some(core.with_cycle(analyser, [cells, &later], cycle)?)
                    .filter(|own| own.calm > core.calm / 2),
            );
        }
        Ok((shorter.len() == cores.len()).then(|| *cores = shorter).is_some())
    })
    .map(drop)
}
