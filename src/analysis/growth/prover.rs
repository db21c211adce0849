//! Chooses the times, cuts and periods with which a proof is tried. The choices affect whether one is found, and not its truth.

use super::cut::Cut;
use super::drift::{Core, cores};
use super::proof::{Doubt, Growth, prove};
use crate::analysis::analyser::Analyser;
use crate::analysis::lineage::Lineage;
use crate::motion::{Cycle, Simulator, least_divisor};
use crate::pattern::Blocks;
use crate::{Grid, Result};

/// Each is at twice the age of the last, or at up to so many times that age if the chains need it.
const ATTEMPTS: u32 = 6;
const MAX_LEAP: i128 = 4;
/// Streams that cross far out need a later attempt, but most that may meet something never stop doing so.
const MAX_DISTURBANCES: u32 = 3;
/// No more cells than this are cut in all, which takes a few seconds.
const MAX_CUT_CELLS: u128 = 1 << 22;
/// With changes nearer than this, a core has probably taken in pieces of a large ship.
const MIN_CALM: i128 = 32;
/// A pattern may take so many periods of its population to repeat, as one that turns does.
const MAX_MULTIPLE: u128 = 4;
/// The cuts are into clusters, and by lineage that is watched for so many steps, and for at most so many cells times steps in all.
const STAGES: [u128; 4] = [0, 32, 128, 512];
const MAX_LINEAGE_CELLS: u128 = 1 << 26;
const MAX_FIRST_LINEAGE_CELLS: u128 = 1 << 21;

/// What an attempt has learnt: the first of the [`STAGES`] that was clear, and how far out the cores were calm.
#[derive(Default)]
struct Hint {
    stage: usize,
    calm: i128,
}

pub(in crate::analysis) struct Prover {
    /// What is left of the two budgets.
    cut_cells: u128,
    lineage_cells: u128,
    /// With the latest beat.
    disturbances: u32,
    /// The age and the beat with which the last attempt was made.
    tried: (u128, u128),
}

impl Prover {
    /// With one part in so many of the usual budget for lineage.
    pub fn new(haste: u128) -> Self {
        Self {
            cut_cells: MAX_CUT_CELLS,
            lineage_cells: MAX_LINEAGE_CELLS / haste,
            disturbances: 0,
            tried: (0, 0),
        }
    }

    /// Whether the latest attempts have found something that may yet end the growth.
    pub fn foresees_meeting(&self) -> bool {
        self.disturbances > 0
    }

    /// For the cells of a pattern at this age, whose population rises by `gain` in each `beat`. The growth's generation is an age too.
    pub fn attempt(
        &mut self,
        analyser: &mut Analyser<'_>,
        cells: &Blocks,
        mut age: u128,
        (beat, gain): (u128, u128),
    ) -> Result<Option<Growth>> {
        if beat != self.tried.1 {
            self.disturbances = 0;
        } else if age <= self.tried.0 {
            return Ok(None);
        }
        let (mut universe, mut leap, mut hint) =
            (analyser.universe_of(cells.clone(), Grid::INFINITE)?, 2, Hint::default());
        for attempt in 0..ATTEMPTS {
            if self.disturbances == MAX_DISTURBANCES {
                break;
            }
            let beats = (age * (leap - 1)).div_ceil(beat);
            let population = universe.population() + beats * gain;
            age += beats * beat;
            self.tried = (age, beat);
            let Some(left) = self.cut_cells.checked_sub(population) else { break };
            universe = analyser.advanced(&universe, beats * beat)?;
            if universe.population() != population {
                self.tried.0 = 0;
                break;
            }
            self.cut_cells = left;
            // Each attempt sees another phase.
            let (cells, delay) = (analyser.blocks_of(&universe)?, u128::from(attempt) * 7);
            let cells = analyser.later(&cells, Grid::INFINITE, delay)?;
            leap = match self.attempt_at(analyser, &cells, (age + delay, beat), (&mut hint, attempt == 0))? {
                Ok(growth) => return Ok(Some(growth)),
                Err(Doubt::Early { calm, needed }) => {
                    (1 + 3 * needed / (2 * calm)).clamp(2, MAX_LEAP) as u128
                }
                Err(doubt) => {
                    self.disturbances += u32::from(matches!(doubt, Doubt::Disturbed));
                    2
                }
            };
        }
        Ok(None)
    }

    /// Tries finer and finer cuts until one is clear.
    fn attempt_at(
        &mut self,
        analyser: &mut Analyser<'_>,
        cells: &Blocks,
        (age, beat): (u128, u128),
        (hint, is_first): (&mut Hint, bool),
    ) -> Result<Result<Growth, Doubt>> {
        let (mut lineage, mut watched) = (None, 0);
        let is_most = |count: usize| count as u128 > cells.population() / 2;
        for (index, steps) in STAGES.into_iter().enumerate().skip(hint.stage) {
            let Some(left) = self.lineage_cells.checked_sub((steps - watched) * cells.population()) else {
                break;
            };
            // At first, the ships of a large gun are often still among its parts, which no cut mends.
            if is_first && steps * cells.population() > MAX_FIRST_LINEAGE_CELLS {
                break;
            }
            self.lineage_cells = left;
            let cut = if steps == 0 {
                Cut::into_clusters(analyser, cells)?
            } else {
                let lineage = lineage.get_or_insert_with(|| {
                    Lineage::new(Grid::INFINITE, *analyser.context.rule(), cells.to_cells())
                });
                (std::mem::replace(&mut watched, steps)..steps).try_for_each(|_| lineage.step(analyser))?;
                Cut::by_lineage(analyser, lineage, steps)?
            };
            match with_cut(analyser, &cut, age, beat)? {
                // That is a wick or the like, and a longer watch would only join more to it.
                Err(Doubt::Unclear)
                    if steps > 0 && cut.rest.first().is_some_and(|piece| is_most(piece.len())) =>
                {
                    break;
                }
                Err(Doubt::Unclear) => {}
                // True chains would have grown since.
                Err(Doubt::Early { calm, .. }) if calm <= hint.calm * 3 / 2 => {}
                outcome => {
                    *hint = Hint {
                        stage: index,
                        calm: if let Err(Doubt::Early { calm, .. }) = outcome { calm } else { 0 },
                    };
                    return Ok(outcome);
                }
            }
        }
        *hint = Hint::default();
        Ok(Err(Doubt::Unclear))
    }
}

fn with_cut(analyser: &mut Analyser<'_>, cut: &Cut, age: u128, beat: u128) -> Result<Result<Growth, Doubt>> {
    let mut later = cut.cells.clone();
    for multiple in 1..=MAX_MULTIPLE {
        later = analyser.later(&later, Grid::INFINITE, beat)?;
        let Some(mut cores) = cores(analyser, cut, &later, multiple * beat)? else { continue };
        if cores.iter().any(|core| core.calm < MIN_CALM) {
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
    Ok(Err(Doubt::Unclear))
}

/// Gives the cores the least period in which the cells far around them repeat.
fn shorten(analyser: &mut Analyser<'_>, cells: &Blocks, cores: &mut Vec<Core>) -> Result<()> {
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
