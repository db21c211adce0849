//! The command's `settle --seeds`.

use std::ops::{ControlFlow, RangeInclusive};

use super::Haul;
use super::schedule::Schedule;
use super::source::{Recipe, Source};
use crate::pattern::Pattern;
use crate::{Error, Options, Result, Settled, Universe};

/// Soups that differ only in their seeds.
pub struct Seeds {
    source: Source,
    max_steps: u128,
    seeds: RangeInclusive<u64>,
}

impl Seeds {
    /// Those that are like `soup`, to be settled within so many steps.
    ///
    /// # Errors
    /// If it is not from [`Universe::soup`].
    pub fn new(soup: &Universe, seeds: RangeInclusive<u64>, max_steps: u128) -> Result<Self> {
        let Pattern::Soup(recipe) = *soup.state.pattern else {
            return Err(Error::input("only a soup has seeds"));
        };
        Ok(Self {
            source: Source { grid: soup.grid(), rule: soup.rule(), recipe: Recipe::Seeded(recipe) },
            max_steps,
            seeds,
        })
    }

    fn schedule<'a>(&'a self, options: &'a Options) -> Schedule<'a> {
        Schedule { source: &self.source, max_steps: self.max_steps, soups: self.seeds.clone(), options }
    }

    /// As [`Search::extend`](crate::Search::extend), from an empty haul. Objects at a wall are in its census.
    ///
    /// # Errors
    /// As [`Universe::settle`].
    pub fn sum_up<B>(
        &self,
        haul: &mut Haul,
        options: &Options,
        watch: impl FnMut(&Haul) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        self.schedule(options).sum_up(haul, watch)
    }

    /// Has the threads `describe` each seed's result. `take` gets their text in order, with the number of seeds that it covers,
    /// at least about every 50 ms.
    ///
    /// # Errors
    /// As [`Universe::settle`], once the seeds before have been taken.
    pub fn describe<B>(
        &self,
        options: &Options,
        describe: impl Fn(u64, Option<&Settled>, &mut Vec<u8>) + Sync,
        mut take: impl FnMut(&[u8], u64) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let outcome = self.schedule(options).run(
            |worker, seeds| {
                let (settled, failure) = worker.settle(seeds.clone())?;
                let mut text = Vec::new();
                seeds.zip(&settled).for_each(|(seed, settled)| describe(seed, settled.as_ref(), &mut text));
                Ok((text, settled.len() as u64, failure))
            },
            |run| {
                let (text, count, failure) = run.unwrap_or_default();
                take(&text, count).map_break(Ok)?;
                failure.map_or(ControlFlow::Continue(()), |error| ControlFlow::Break(Err(error)))
            },
        );
        outcome?
            .break_value()
            .transpose()
            .map(|reason| reason.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    }
}
