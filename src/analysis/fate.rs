//! Whether a pattern settles or grows for ever. Its population is counted at every round, which tells when either is worth proving.

use super::analyser::Analyser;
use super::census::Settled;
use super::growth::{Growth, Prover, rhythm};
use super::lifespan::first_match;
use super::names::MAX_NAMED_CELLS;
use super::search::{Ceiling, settle_below};
use crate::geometry::Rect;
use crate::geometry::point::ORIGIN;
use crate::motion::{Cycle, ROUND, Simulator};
use crate::pattern::{Block, Blocks, Clusters};
use crate::{Grid, Options, Result, Universe};

/// The population is first looked at after so many rounds, and then whenever they have grown by a quarter.
const FIRST_LOOK: usize = 48;
/// A period shows only after a few of them, so the count goes on this long under any bound, except for a soup.
const MIN_STEPS: u128 = 1 << 14;
/// The count ends after so many rounds, or when the populations add up to this and so many times the first, which takes seconds.
const MAX_ROUNDS: usize = 1 << 20;
const MAX_COUNTED: u128 = 1 << 30;
const ROUNDS_FOR_ANY: u128 = 1 << 14;
/// A pattern that starts with more cells is not counted.
const MAX_POPULATION: u128 = 1 << 21;
/// A steady pattern that has not settled is tried again at so many times the age.
const PATIENCE: u128 = 4;
/// No mere chaos spreads this far from a soup. What gets there is a replicator or the like, which no proof here covers.
const MAX_SOUP_REACH: i128 = 2048;
const MAX_GAP_IN_A_SHIP: u128 = 32;
const ROUNDS_FOR_A_STRAY: u128 = 256;
/// A soup's proof of growth gets one part in so many of the effort.
const HASTE_FOR_SOUPS: u128 = 32;

pub(super) enum Fate {
    Settled(Settled),
    /// From this generation on it comes back as a whole, and is too large to be worth a census.
    Repeats(u128, Cycle),
    /// Its generations count from the start's.
    Grows(Growth),
    /// None of these was proved up to this generation.
    Unknown(u128),
}

enum Count {
    Found(Fate),
    /// What grows evenly, and is no emitter, may be a gun whose stream has far to go.
    Ended {
        is_even: bool,
    },
}

pub(super) struct Inquiry<'a> {
    pub start: &'a Universe,
    pub max_steps: u128,
    /// It is given up above this, unless it grows evenly and is a small tree.
    pub max_population: u128,
    /// A soup needs a census, which rules out [`Fate::Repeats`], and must not hold up the next for long.
    pub is_soup: bool,
    pub options: &'a Options,
}

impl Inquiry<'_> {
    pub fn fate(&self, analyser: &mut Analyser<'_>) -> Result<Fate> {
        let can_count = self.start.grid().is_plane() && self.start.population() <= MAX_POPULATION;
        match if can_count { self.count(analyser)? } else { Count::Ended { is_even: false } } {
            Count::Found(fate) => Ok(fate),
            Count::Ended { is_even } => self.settle(analyser, self.max_steps, is_even),
        }
    }

    fn settle(&self, analyser: &mut Analyser<'_>, max_steps: u128, is_even: bool) -> Result<Fate> {
        let ceiling = Ceiling { population: self.max_population, spares_trees: is_even && !self.is_soup };
        let verdict = settle_below(analyser, self.start, (max_steps, ceiling), self.options)?;
        Ok(verdict.map_or_else(Fate::Unknown, |found| Fate::Settled(found.0)))
    }

    /// Within the bound.
    fn generation(&self, age: u128) -> u128 {
        self.start.generation().saturating_add(age.min(self.max_steps))
    }

    fn count(&self, analyser: &mut Analyser<'_>) -> Result<Count> {
        let (mut cells, mut population) = (analyser.blocks_of(self.start)?, self.start.population());
        let (mut counts, mut counted, mut prover, mut steady_at) =
            (Vec::new(), 0, Prover::new(if self.is_soup { HASTE_FOR_SOUPS } else { 1 }), 0);
        let (budget, mut is_even) = (MAX_COUNTED + ROUNDS_FOR_ANY * population, false);
        let age = |rounds: usize| rounds as u128 * ROUND;
        while age(counts.len()) < self.max_steps.max(if self.is_soup { 0 } else { MIN_STEPS })
            && counts.len() < MAX_ROUNDS
            && counted < budget
        {
            analyser.load(&cells, Grid::INFINITE)?;
            let look = FIRST_LOOK.max(counts.len() * 5 / 4);
            while counts.len() < look && population <= self.max_population && counted < budget {
                analyser.advance(ROUND)?;
                population = analyser.population()?;
                counts.push(population as u64);
                counted += population;
                analyser.report(self.generation(age(counts.len())), || Some(population))?;
            }
            let now = age(counts.len());
            cells = analyser.cells()?;
            // Whether a later look may yet prove what this one has seen.
            let mut is_pending = false;
            let rounds = rhythm(&counts);
            is_even = rounds.is_some();
            if let Some(rounds) = rounds {
                let (before, beat) = (u128::from(counts[counts.len() - 1 - rounds]), age(rounds));
                let found = if population == before && now >= steady_at * PATIENCE {
                    steady_at = now;
                    self.steady(analyser, &cells, now, beat)?
                } else if population > before {
                    let growth = prover.attempt(analyser, &cells, now, (beat, population - before))?;
                    is_pending = prover.foresees_meeting();
                    growth.map(Fate::Grows)
                } else {
                    is_pending = true;
                    None
                };
                if let Some(fate) = found {
                    return Ok(Count::Found(fate));
                }
            }
            let is_too_large = population > self.max_population;
            if is_too_large && is_even && !self.is_soup {
                break;
            } else if is_too_large || self.is_soup && !is_pending && has_strayed(analyser, &cells)? {
                return Ok(Count::Found(Fate::Unknown(self.generation(now))));
            }
        }
        Ok(Count::Ended { is_even })
    }

    /// For the cells at an age, whose population is the same after each `beat`.
    fn steady(
        &self,
        analyser: &mut Analyser<'_>,
        cells: &Blocks,
        age: u128,
        beat: u128,
    ) -> Result<Option<Fate>> {
        if !self.is_soup
            && beat * cells.population() > MAX_NAMED_CELLS
            && let Some(cycle) = Cycle::lasting(analyser, cells, Grid::INFINITE, beat)?
        {
            let cycle = cycle.reduced(analyser, cells, Grid::INFINITE)?;
            if cycle.period * cells.population() > MAX_NAMED_CELLS {
                let from = first_match(analyser, self.start, age, |analyser, _, universe| {
                    let cells = analyser.blocks_of(universe)?;
                    Ok(Cycle::lasting(analyser, &cells, Grid::INFINITE, cycle.period)?.is_some())
                })?;
                let generation = self.generation(from);
                return Ok(Some(if from <= self.max_steps {
                    Fate::Repeats(generation, cycle)
                } else {
                    Fate::Unknown(generation)
                }));
            }
        }
        let fate = self.settle(analyser, self.max_steps.min(2 * age), false)?;
        Ok(Some(fate).filter(|fate| matches!(fate, Fate::Settled(_))))
    }
}

/// Whether a group of cells that does not repeat is far from where a soup starts.
fn has_strayed(analyser: &mut Analyser<'_>, cells: &Blocks) -> Result<bool> {
    let (home, workers) = (Rect::of_cell(ORIGIN).grown(MAX_SOUP_REACH), analyser.context.workers);
    let is_far =
        |blocks: &&[Block]| Block::bounds_of_all(blocks).is_some_and(|bounds| !home.contains(bounds));
    if is_far(&&cells[..]) {
        for group in Clusters::new(cells.to_vec(), MAX_GAP_IN_A_SHIP, workers).iter().filter(is_far) {
            let cells = Blocks::new(group.to_vec(), workers).to_cells();
            if analyser.identify(&cells, [Grid::INFINITE; 2], ROUNDS_FOR_A_STRAY)?.is_none() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
