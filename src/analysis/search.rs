//! Steps a pattern, and decides when to look at it. The decisions affect the cost, not the answer.

use super::analyser::Analyser;
use super::census::{Settled, joined, take_census};
use super::lifespan::{History, Sample};
use super::probe::{Finding, Patience, glance, may_be_ash, study};
use super::vast;
use crate::motion::Part;
use crate::{Engine, Error, ErrorKind, Options, Progress, Result, Run, Universe};

/// Samples are a multiple of this apart, so ash of the usual periods has one population in them all.
const BEAT: u128 = 120;
/// The next sample is this fraction further on.
const STRIDE_DIVISOR: u128 = 6;
/// What has long been growing goes this many times as far, since an engine skips time only for a far goal.
const FAR_STRIDE: u128 = 8;
/// A study is made after so many steps even if the population is not steady, and then at every fourfold.
const FIRST_STUDY: u128 = 1 << 14;
/// A shorter flight is stepped. A longer one is skipped, and counts as this much effort.
const MIN_SKIP: u128 = 1 << 10;
/// After so many flights, meetings are no longer looked at one by one.
const MAX_SINGLE_SKIPS: u32 = 4;
/// A tree of more cells than this is not cut into objects.
const MAX_LISTED_CELLS: u128 = 1 << 24;
const MIN_PERIOD_ON_THE_WAY: u128 = 128;
/// At the bound, periods are looked for up to the number of steps, or this.
const MIN_PERIOD_AT_THE_BOUND: u128 = 1024;
/// About a second's worth.
const MAX_LINEAGE_CELLS: u128 = 1 << 24;
/// A small pattern is followed so far past the bound: seeing it settle there costs less than the last study.
const OVERTIME: u128 = 1 << 14;
const MAX_POPULATION_FOR_OVERTIME: u128 = 1 << 12;
/// With more cells than this, a clear trend in their number saves the study at the bound.
const MIN_POPULATION_FOR_TREND: u128 = 1 << 14;
/// A tree with this many cells is first judged by a sample, and by counts of them if periods are no longer than this.
const MIN_POPULATION_FOR_SAMPLE: u128 = 1 << 20;
const MAX_COUNTED_PERIOD: u128 = 1 << 16;
/// While the cells are looked at, the engines may keep one part in so many of the memory.
const SHARES_FOR_IDLE_RUN: u32 = 8;
const SHIP_PERIOD: u128 = 4;

/// The population above which a search gives up.
#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    pub population: u128,
    /// Whether it goes on with a pattern that repeats enough to be a small tree. That depends on the engines.
    pub spares_trees: bool,
}

impl Ceiling {
    pub const NONE: Self = Self { population: u128::MAX, spares_trees: false };

    /// The same for a sample.
    fn for_sample(self, sample: &Sample) -> u128 {
        if self.spares_trees && sample.universe.state.pattern.is_vast() { u128::MAX } else { self.population }
    }
}

/// What has settled, with its parts unless they are too vast to list. Otherwise, the generation that was reached.
pub(super) type Verdict = Result<(Settled, Option<Vec<Part>>), u128>;

pub(super) fn settle(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    max_steps: u128,
    options: &Options,
) -> Result<Option<Settled>> {
    Ok(settle_below(analyser, start, (max_steps, Ceiling::NONE), options)?.ok().map(|found| found.0))
}

pub(super) fn settle_below(
    analyser: &mut Analyser<'_>,
    start: &Universe,
    (max_steps, ceiling): (u128, Ceiling),
    options: &Options,
) -> Result<Verdict> {
    let bound = start.generation().saturating_add(max_steps);
    let mut search = Search {
        options: options.clone(),
        run: Run::new(start.clone(), options)?,
        offset: 0,
        history: History::new(start),
        run_start: start.generation(),
        effort: 0,
        studied_at: 0,
        skips: 0,
        ceiling,
    };
    let finding = match search.find(analyser, bound, at_the_bound(max_steps))? {
        Some(finding) => finding,
        None if search.is_too_large() => return Ok(Err(bound.min(search.history.latest().generation))),
        None if search.is_vast(analyser) => {
            return Ok(vast::settle(analyser, start, bound)?.map(|settled| (settled, None)).ok_or(bound));
        }
        None => return Ok(Err(bound)),
    };
    let Some((lifespan, time)) = search.history.lifespan(analyser, &finding, bound)? else {
        return Ok(Err(bound));
    };
    let population = finding.constellation.population(analyser, time)?;
    let joined = joined(analyser, &finding.constellation)?;
    Ok(Ok((take_census(analyser, &joined, lifespan, population)?, Some(finding.constellation.parts))))
}

/// A study on the way costs about what the steps before it did.
fn on_the_way(effort: u128, population: u128) -> Patience {
    Patience {
        max_period: MIN_PERIOD_ON_THE_WAY.max(effort / 8),
        lineage_cells: MAX_LINEAGE_CELLS.min(effort.saturating_mul(16 + population / 128)),
    }
}

/// The last study decides, so it tries hardest.
fn at_the_bound(max_steps: u128) -> Patience {
    let max_period = max_steps.max(MIN_PERIOD_AT_THE_BOUND);
    Patience { max_period, lineage_cells: MAX_LINEAGE_CELLS.min(max_period.saturating_mul(256)) }
}

struct Search {
    options: Options,
    run: Run,
    /// The generation of the run's generation 0.
    offset: u128,
    history: History,
    /// The generation at which the run started.
    run_start: u128,
    /// The steps that were taken, with little for those that were skipped. Studies get a share of it.
    effort: u128,
    studied_at: u128,
    skips: u32,
    ceiling: Ceiling,
}

impl Search {
    /// A constellation that holds for ever, found at the latest sample.
    fn find(
        &mut self,
        analyser: &mut Analyser<'_>,
        bound: u128,
        patience: Patience,
    ) -> Result<Option<Finding>> {
        let found = match self.follow(analyser, bound, u128::MAX) {
            Ok(None) if self.history.latest().population <= MAX_POPULATION_FOR_OVERTIME => {
                self.options = self.options.clone().engine(Engine::Auto);
                self.run = Run::new(self.history.latest().universe.clone(), &self.options)?;
                self.follow(analyser, bound.saturating_add(OVERTIME), MAX_POPULATION_FOR_OVERTIME)
            }
            found => found,
        };
        let Sample { generation, universe, .. } = self.history.latest().clone();
        if found.as_ref().is_ok_and(Option::is_some) || universe.state.pattern.is_vast() {
            self.make_room()?;
        }
        match found {
            // What is settled need not be stepped off the plane to show it.
            Err(error) if error.kind() == ErrorKind::Limit => {
                let found = study(analyser, &universe, at_the_bound(0))?.filter(Finding::is_final);
                if found.is_some() || generation >= bound { Ok(found) } else { Err(error) }
            }
            Ok(None) if self.is_too_large() || self.is_vast(analyser) => Ok(None),
            Ok(None) if self.is_clearly_unsettled(analyser, patience.max_period)? => Ok(None),
            Ok(None) if !self.has_trend(analyser, patience.max_period)? => {
                self.make_room()?;
                Ok(study(analyser, &universe, patience)?.filter(Finding::is_final))
            }
            found => found,
        }
    }

    /// Steps and looks, up to this generation or population.
    fn follow(
        &mut self,
        analyser: &mut Analyser<'_>,
        bound: u128,
        max_cells: u128,
    ) -> Result<Option<Finding>> {
        while self.history.latest().generation < bound && self.history.latest().population <= max_cells {
            self.sample(analyser, bound)?;
            if self.is_too_large() || self.history.repeats() > 1 && self.is_vast(analyser) {
                break;
            }
            match self.look(analyser)? {
                Some(finding) if finding.is_final() => return Ok(Some(finding)),
                Some(finding) => self.skip(analyser, &finding, bound)?,
                None => {}
            }
        }
        Ok(None)
    }

    fn is_too_large(&self) -> bool {
        self.history.latest().population > self.ceiling.for_sample(self.history.latest())
    }

    /// Whether the pattern has grown from one that can be listed to one that cannot.
    fn is_vast(&self, analyser: &Analyser<'_>) -> bool {
        let is_listed = |sample: &Sample| {
            sample.population <= MAX_LISTED_CELLS && analyser.check_room(sample.population).is_ok()
        };
        let latest = self.history.latest();
        latest.universe.state.pattern.is_vast() && !is_listed(latest) && is_listed(self.history.first())
    }

    fn stride(&self) -> u128 {
        let beats = (self.history.latest().generation - self.run_start) / BEAT;
        let is_free = self.ceiling.for_sample(self.history.latest()) == u128::MAX;
        let goes_far = is_free && self.effort >= FIRST_STUDY && self.history.is_growing();
        BEAT.saturating_mul(if goes_far { (1 + beats) * FAR_STRIDE } else { 1 + beats / STRIDE_DIVISOR })
    }

    fn advance(&mut self, analyser: &mut Analyser<'_>, generation: u128) -> Result<Universe> {
        let offset = self.offset;
        self.run.ledger().hold(self.history.bytes());
        analyser.run_to(&mut self.run, generation - offset, |run, progress| {
            let own = run.progress();
            *progress = Progress { generation: own.generation + offset, ..own };
        })?;
        self.run.universe()
    }

    /// Before a look at the latest sample, which has the memory to itself. Engines that hold much of it start anew.
    fn make_room(&mut self) -> Result<()> {
        let memory = self.run.ledger();
        if memory.is_large_share(memory.own().into(), SHARES_FOR_IDLE_RUN) {
            self.run = Run::new(self.history.latest().universe.clone(), &self.options)?;
        }
        Ok(())
    }

    fn sample(&mut self, analyser: &mut Analyser<'_>, bound: u128) -> Result<()> {
        let now = self.history.latest().generation;
        let steps = self.stride().min(bound - now);
        self.history.make_room(analyser.context.memory);
        let universe = self.advance(analyser, now + steps)?;
        self.effort += if self.gallops() { steps.min(BEAT + self.effort / STRIDE_DIVISOR) } else { steps };
        self.history.push(analyser, Sample::new(now + steps, universe));
        Ok(())
    }

    fn look(&mut self, analyser: &mut Analyser<'_>) -> Result<Option<Finding>> {
        let Sample { universe, population, .. } = self.history.latest().clone();
        let repeats = self.history.repeats();
        let is_steady = repeats > 1 && self.effort / 2 >= self.studied_at;
        let is_due = self.effort >= FIRST_STUDY.max(self.studied_at.saturating_mul(4)).max(population / 4);
        // What may still be changing should not fail for want of room to list it.
        let has_room = || analyser.check_room(population).is_ok();
        if is_steady || (is_due && !self.history.is_growing() && has_room()) {
            self.studied_at = self.effort;
            self.make_room()?;
            study(analyser, &universe, on_the_way(self.effort, population))
        } else if repeats > 0 && has_room() {
            self.make_room()?;
            glance(analyser, &universe)
        } else {
            Ok(None)
        }
    }

    /// Whether the strides go on growing after a flight. With many ships, a look after each meeting would cost
    /// more than the planner takes for all of them.
    fn gallops(&self) -> bool {
        self.skips > MAX_SINGLE_SKIPS && self.options.engine == Engine::Auto
    }

    /// Goes straight to the end of a constellation, if that is far off.
    fn skip(&mut self, analyser: &mut Analyser<'_>, finding: &Finding, bound: u128) -> Result<()> {
        let now = self.history.latest().generation;
        let time_zero = now.saturating_add(finding.delay);
        let target = bound.min(time_zero.saturating_add(finding.end.unwrap_or(0) as u128));
        if target.saturating_sub(time_zero) > self.stride().max(MIN_SKIP) {
            let cells = finding.constellation.cells(analyser, (target - time_zero) as i128)?;
            let universe =
                analyser.universe_of(cells.ok_or_else(Error::beyond_coordinates)?, analyser.context.grid)?;
            self.run = Run::new(universe.clone(), &self.options)?;
            (self.offset, self.skips) = (target, self.skips + 1);
            self.run_start = if self.gallops() { self.run_start } else { target };
            self.effort += MIN_SKIP;
            self.history.push(analyser, Sample::new(target, universe));
        }
        Ok(())
    }

    /// Whether a tree with far more cells than nodes is neither ash nor periodic as a whole. Its nodes show that
    /// in a moment, where a study would list every cell.
    fn is_clearly_unsettled(&mut self, analyser: &mut Analyser<'_>, max_period: u128) -> Result<bool> {
        let Sample { universe, population, .. } = self.history.latest().clone();
        let is_vast = universe.state.pattern.is_vast() && population >= MIN_POPULATION_FOR_SAMPLE;
        if !is_vast || max_period > MAX_COUNTED_PERIOD || may_be_ash(analyser, &universe)? {
            return Ok(false);
        }
        // Baby steps and giant steps, all multiples of the period of the ships that may be leaving.
        let (side, mut run) =
            (max_period.isqrt() + 1, Run::new(universe, &self.options.beside(self.history.bytes()))?);
        let (start, mut seen) = (run.generation(), Vec::new());
        for steps in (0..side).chain((1..=side).map(|giant| giant * side)) {
            analyser.run_to(&mut run, start.saturating_add(SHIP_PERIOD * steps), |_, _| ())?;
            let count = run.summary()?.population;
            if steps >= side && seen.contains(&count) {
                return Ok(false);
            }
            seen.extend((steps < side).then_some(count));
        }
        Ok(true)
    }

    /// Whether a large population goes on changing as no ash would.
    fn has_trend(&mut self, analyser: &mut Analyser<'_>, max_period: u128) -> Result<bool> {
        let &Sample { generation, population, .. } = self.history.latest();
        if population < MIN_POPULATION_FOR_TREND {
            return Ok(false);
        }
        let (stride, mut counts) = (BEAT * (1 + max_period / (128 * BEAT)), vec![population]);
        for sample in 1..=8 {
            counts.push(self.advance(analyser, generation.saturating_add(sample * stride))?.population());
        }
        let has_moved = counts.iter().any(|count| count.abs_diff(population) > population / 256);
        let is_one_way = counts.is_sorted_by(|a, b| a < b) || counts.is_sorted_by(|a, b| a > b);
        Ok(has_moved && (is_one_way || analyser.check_room(population).is_err()))
    }
}
