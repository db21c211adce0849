//! The first generation from which a constellation is true, found by bisection between kept samples.

use super::analyser::Analyser;
use super::probe::Finding;
use crate::sys::Memory;
use crate::{Error, ErrorKind, Result, Universe};

/// Beside the start. An earlier lifespan is found too, by stepping from there again.
const KEPT_SAMPLES: usize = 6;
/// While the next is taken, the samples may keep one part in so many of the memory.
const SHARES_FOR_SAMPLES: u32 = 4;

#[derive(Clone)]
pub(super) struct Sample {
    /// The universe's own count starts anew after a skip.
    pub generation: u128,
    pub universe: Universe,
    pub population: u128,
}

impl Sample {
    pub fn new(generation: u128, universe: Universe) -> Self {
        Self { generation, population: universe.population(), universe }
    }

    fn later(&self, analyser: &mut Analyser<'_>, steps: u128) -> Result<Self> {
        Ok(Self::new(self.generation + steps, analyser.advanced(&self.universe, steps)?))
    }
}

/// The start and the latest samples, in order.
pub(super) struct History {
    samples: Vec<Sample>,
    /// Of the same samples, and of those whose cells there was no room for.
    populations: Vec<u128>,
}

impl History {
    pub fn new(start: &Universe) -> Self {
        let start = Sample::new(start.generation(), start.clone());
        Self { populations: vec![start.population], samples: vec![start] }
    }

    pub fn push(&mut self, analyser: &mut Analyser<'_>, sample: Sample) {
        (analyser.progress.generation, analyser.progress.population) =
            (sample.generation, Some(sample.population));
        if self.populations.len() > KEPT_SAMPLES {
            self.populations.remove(1);
        }
        self.populations.push(sample.population);
        if self.samples.len() > KEPT_SAMPLES {
            self.samples.remove(1);
        }
        self.samples.push(sample);
        analyser.hold(self.bytes());
    }

    /// Before the next sample is taken. The oldest go first, but the start stays.
    pub fn make_room(&mut self, memory: &Memory) {
        while self.samples.len() > 1 && memory.is_large_share(self.bytes(), SHARES_FOR_SAMPLES) {
            self.samples.remove(1);
        }
    }

    pub fn bytes(&self) -> u128 {
        self.samples.iter().map(|sample| sample.universe.state.pattern.bytes()).sum()
    }

    pub fn first(&self) -> &Sample {
        &self.samples[0]
    }

    pub fn latest(&self) -> &Sample {
        &self.samples[self.samples.len() - 1]
    }

    /// How many samples in a row before the latest have its population.
    pub fn repeats(&self) -> usize {
        self.populations.iter().rev().skip(1).take_while(|&&count| count == self.latest().population).count()
    }

    /// Whether the population has risen from each of the latest samples to the next, and much in all.
    pub fn is_growing(&self) -> bool {
        let recent = &self.populations[1..];
        recent.len() == KEPT_SAMPLES
            && recent.is_sorted_by(|a, b| a < b)
            && recent[0] < self.latest().population / 4 * 3
    }

    /// For a constellation that was found at the latest sample and holds for ever: the lifespan, unless that is
    /// after `bound`, and its time then.
    pub fn lifespan(
        &self,
        analyser: &mut Analyser<'_>,
        finding: &Finding,
        bound: u128,
    ) -> Result<Option<(u128, i128)>> {
        let too_long = || Error::new(ErrorKind::Limit, "settling takes more than 2^127 generations");
        let time_zero = self.latest().generation.checked_add(finding.delay).ok_or_else(too_long)?;
        i128::try_from(time_zero - self.samples[0].generation).map_err(|_| too_long())?;
        let time = |generation: u128| -((time_zero - generation) as i128);

        // Run backwards, ships go through each other. Only after the last such time does a match last.
        let mut earliest = self.samples[0].generation;
        loop {
            let is_match = |analyser: &mut Analyser<'_>, sample: &Sample| -> Result<bool> {
                Ok(sample.generation >= earliest
                    && finding.matches(analyser, time(sample.generation), &sample.universe)?)
            };
            let (mut low, mut high) = (None, time_zero);
            for sample in self.samples.iter().rev() {
                if !is_match(analyser, sample)? {
                    low = Some(sample.clone());
                    break;
                }
                high = sample.generation;
            }
            while let Some(before) = low.as_ref().filter(|low| high - low.generation > 1) {
                if before.generation >= bound {
                    return Ok(None);
                }
                let middle = before.later(analyser, (high - before.generation) / 2)?;
                if is_match(analyser, &middle)? { high = middle.generation } else { low = Some(middle) }
            }
            // On a finite grid, what holds for ever is a cycle, and so held all along.
            let failure = if analyser.context.grid.size().is_none() {
                finding.constellation.last_failure(analyser, time(high))?
            } else {
                None
            };
            match failure {
                Some(failure) => earliest = time_zero - failure.unsigned_abs() + 1,
                None => return Ok((high <= bound).then(|| (high, time(high)))),
            }
        }
    }
}

/// The fewest steps after `start` at which something `holds` of the universe, given that it does from then on, and after `last`.
pub(super) fn first_match(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    last: u128,
    mut holds: impl FnMut(&mut Analyser<'_>, u128, &Universe) -> Result<bool>,
) -> Result<u128> {
    let (mut before, mut low, mut high) =
        (start.clone(), 0, if holds(analyser, 0, start)? { 0 } else { last });
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        let universe = analyser.advanced(&before, middle - low)?;
        if holds(analyser, middle, &universe)? { high = middle } else { (before, low) = (universe, middle) }
    }
    Ok(high)
}
