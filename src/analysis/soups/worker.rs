//! One thread's work on a run of soups: side by side where that serves, and otherwise by the general method.

use std::ops::RangeInclusive;

use super::batch::{Ash, Batch};
use super::haul::{Haul, add_sample};
use super::source::{Recipe, Source};
use crate::analysis::analyser::Analyser;
use crate::analysis::census::sum_up;
use crate::analysis::fate::{Fate, Inquiry};
use crate::analysis::search;
use crate::{Engine, Error, ErrorKind, Grid, Kind, Options, Result, Settled};

/// A soup of Catagolue's with more cells than this is given up. Under many rules most soups explode.
const MAX_POPULATION: u128 = 1 << 16;

pub(super) struct Worker<'w, 'a> {
    analyser: &'w mut Analyser<'a>,
    source: &'w Source,
    max_steps: u128,
    options: &'w Options,
    batch: Option<Batch<'a>>,
}

impl<'w, 'a> Worker<'w, 'a> {
    pub fn new(
        analyser: &'w mut Analyser<'a>,
        source: &'w Source,
        max_steps: u128,
        options: &'w Options,
    ) -> Self {
        let has_room = analyser.context.memory.check("the soups", Batch::BYTES as u128).is_ok();
        let is_batched = source.suits_fields() && options.engine == Engine::Auto && has_room;
        let batch = is_batched.then(|| Batch::new(analyser.context.logic));
        Self { analyser, source, max_steps, options, batch }
    }

    /// The sum of some soups. Lifespans below `threshold` are not needed.
    pub fn survey(&mut self, soups: RangeInclusive<u64>, threshold: u128) -> Result<Haul> {
        let mut haul = Haul { soups: soups.end() - soups.start() + 1, ..Haul::default() };
        let (mut long, mut hard) = (Vec::new(), Vec::new());
        if let Some(batch) = &mut self.batch {
            batch.bestiary().trim();
            let mut counts: Vec<(u64, Vec<u64>)> = Vec::new();
            batch.run(self.analyser, (self.source, soups), false, |soup, ash| match ash {
                None => hard.push(soup),
                Some(Ash { time, .. }) if time as u128 >= threshold.min(self.max_steps) => long.push(soup),
                Some(Ash { parts, .. }) => {
                    for &name in parts.iter().flat_map(|part| &part.species.names) {
                        counts.resize(counts.len().max(name + 1), Default::default());
                        counts[name].0 += 1;
                        add_sample(&mut counts[name].1, soup);
                    }
                }
            })?;
            for (name, (count, samples)) in
                batch.bestiary().names.iter().zip(counts).filter(|own| own.1.0 > 0)
            {
                haul.add_objects(name, count, &samples);
            }
        } else {
            hard.extend(soups);
        }
        hard.extend(
            self.settle_side_by_side(long, |soup, settled| haul.add(soup, settled.ok_or(Kind::Unknown)))?,
        );
        hard.sort_unstable();
        for soup in hard {
            haul.add(soup, self.fate(soup)?);
        }
        Ok(haul)
    }

    /// What each soup settles into, in order. The list ends early at a soup that fails.
    pub fn settle(&mut self, soups: RangeInclusive<u64>) -> Result<(Vec<Option<Settled>>, Option<Error>)> {
        let (first, mut known) = (*soups.start(), Vec::from_iter(soups.clone().map(|_| None)));
        self.batch.iter_mut().for_each(|batch| batch.bestiary().trim());
        self.settle_side_by_side(soups.clone(), |soup, settled| {
            known[(soup - first) as usize] = Some(settled)
        })?;
        let mut outcomes = Vec::with_capacity(known.len());
        for (soup, known) in soups.zip(known) {
            match known.map_or_else(|| self.fate(soup).map(Result::ok), Ok) {
                Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
                Err(error) => return Ok((outcomes, Some(error))),
                Ok(outcome) => outcomes.push(outcome),
            }
        }
        Ok((outcomes, None))
    }

    /// Returns the soups that are too hard for that.
    fn settle_side_by_side(
        &mut self,
        soups: impl IntoIterator<Item = u64>,
        mut found: impl FnMut(u64, Option<Settled>),
    ) -> Result<Vec<u64>> {
        let (Some(batch), mut hard) = (&mut self.batch, Vec::new()) else { return Ok(Vec::from_iter(soups)) };
        batch.run(self.analyser, (self.source, soups.into_iter()), true, |soup, ash| {
            let settled = ash.and_then(|Ash { parts, time }| {
                let rows = parts.iter().flat_map(|part| part.figure(time).rows);
                let population = rows.map(|row| u128::from(row.count_ones())).sum();
                sum_up(
                    Grid::INFINITE,
                    parts.iter().flat_map(|part| &*part.species.objects),
                    time as u128,
                    population,
                )
                .ok()
            });
            match settled {
                Some(settled) => {
                    found(soup, Some(settled).filter(|settled| settled.lifespan <= self.max_steps))
                }
                None => hard.push(soup),
            }
        })?;
        Ok(hard)
    }

    fn fate(&mut self, soup: u64) -> Result<Result<Settled, Kind>> {
        let Self { ref mut analyser, source, max_steps, options, .. } = *self;
        log::debug!("{} is left to the general method", source.name(soup));
        let outcome = source.universe(soup).and_then(|start| match source.recipe {
            Recipe::Seeded(_) => {
                Ok(search::settle(analyser, &start, max_steps, options)?.ok_or(Kind::Unknown))
            }
            Recipe::Catagolue { .. } => {
                let inquiry = Inquiry {
                    start: &start,
                    max_steps,
                    max_population: MAX_POPULATION,
                    is_soup: true,
                    options,
                };
                Ok(match inquiry.fate(analyser)? {
                    Fate::Settled(settled) => Ok(settled),
                    Fate::Grows(growth) => Err(growth.kind()),
                    Fate::Repeats(..) | Fate::Unknown(_) => Err(Kind::Unknown),
                })
            }
        });
        analyser.hold(0);
        outcome.map_err(|error| error.at(source.name(soup)))
    }
}
