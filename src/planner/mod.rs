//! Chooses the engines, and changes its choice during a run. The only code that knows them all.
//!
//! A run is a [`race`] between [`method`]s, each in a [`lane`] that can be suspended. A [`policy`] deals out
//! the time in [`shares`] that follow the evidence and never fall to zero. One of the methods is a [`split`],
//! which gives each far-apart cluster a race of its own. A grid that no engine knows is first [`unfolded`] onto
//! one that they do.

mod ageing;
pub(crate) mod brief;
mod card;
mod claimed;
mod epochs;
mod estimate;
mod forecast;
mod lane;
mod load;
mod method;
mod parts;
mod patch;
mod plane;
mod policy;
mod race;
mod sections;
mod setting;
mod shares;
mod situation;
mod split;
mod stand_in;
mod survey;
#[cfg(test)]
mod testing;
mod thinning;
mod unfolded;
mod watched;

use std::sync::Arc;

use claimed::Claimed;
#[cfg(feature = "mpi")]
pub(crate) use epochs::EpochLength;
use method::Method;
use policy::FairShares;
use race::Race;
pub(crate) use setting::Knowledge;
use setting::Setting;
pub(crate) use survey::{Encounter, Installation, Rest, Survey};
use unfolded::Unfolded;
use watched::{Watched, tiles_stride};

use crate::engine::count::Count;
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::naive::Naive;
use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Context, Stepper, gpu};
use crate::geometry::Rect;
use crate::pattern::{Block, Pattern};
use crate::{Engine, Result};

/// What has taken the steps since [`Plan::base`].
enum Stage<'a> {
    /// No engine holds the pattern yet.
    Waiting(Arc<Pattern>),
    Asked {
        stepper: Box<dyn Stepper + 'a>,
        taken: u128,
        /// A state that the caller keeps in memory.
        claimed: Option<Claimed<'a>>,
    },
    Race(Box<Race<'a>>),
}

/// A run under way. Generations count from its start.
pub(crate) struct Plan<'a> {
    engine: Engine,
    setting: Setting<'a>,
    base: u128,
    stage: Stage<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(
        pattern: Arc<Pattern>,
        engine: Engine,
        context: Context<'a>,
        knowledge: &'a Knowledge,
    ) -> Self {
        Self { engine, setting: Setting::new(context, knowledge), base: 0, stage: Stage::Waiting(pattern) }
    }

    /// Of [`Self::pattern`]. It falls if a method runs out of memory and another has to start further back.
    pub fn generation(&self) -> u128 {
        self.base
            + match &self.stage {
                Stage::Waiting(_) => 0,
                Stage::Asked { taken, .. } => *taken,
                Stage::Race(race) => race.generation(),
            }
    }

    /// Returns whether it reached `goal`, which is not before the present. With a budget that is
    /// already spent it only loads the pattern. After an error the plan must be dropped.
    pub fn advance(&mut self, goal: u128, budget: Budget<'_>) -> Result<bool> {
        while self.generation() < goal {
            let steps = goal - self.base;
            match &mut self.stage {
                Stage::Waiting(_) if self.setting.context.grid.rect().is_some_and(|rect| rect.is_empty()) => {
                    self.base = goal;
                }
                Stage::Waiting(start) => {
                    let context = self.setting.context;
                    let may_thin = self.engine == Engine::Auto && steps >= thinning::STEPS;
                    let thinned = match may_thin.then(|| thinning::area(start, context)).flatten() {
                        Some(_) if budget.is_spent() => return Ok(false),
                        // Short of memory, an engine may still fit.
                        Some(area) => thinning::run(start, area, context, budget).ok(),
                        None => None,
                    };
                    match thinned {
                        Some(Some(end)) => {
                            log::info!("step {}: most cells have died", thinning::STEPS);
                            (*start, self.base) = (Arc::new(end), self.base + thinning::STEPS);
                        }
                        Some(None) => return Ok(false),
                        None => {
                            let start = std::mem::take(start);
                            self.stage = self.load(start, steps.saturating_add(budget.further_steps))?;
                        }
                    }
                }
                Stage::Race(race) => return race.advance(steps, budget),
                Stage::Asked { .. } if budget.is_spent() => return Ok(false),
                Stage::Asked { stepper, taken, .. } => *taken += stepper.advance(steps - *taken, budget)?,
            }
        }
        Ok(true)
    }

    fn load(&self, start: Arc<Pattern>, steps: u128) -> Result<Stage<'a>> {
        let Setting { context, knowledge, .. } = self.setting;
        if !context.grid.is_basic() && !matches!(self.engine, Engine::Naive | Engine::Count) {
            let nested = move |pattern, grid, engine, base| -> Box<dyn Stepper> {
                let plan = Self { base, ..Self::new(pattern, engine, context.on(grid), knowledge) };
                Box::new(Nested { plan, generation: base })
            };
            let stepper = Box::new(Unfolded::new(start, self.engine, steps, context, Box::new(nested))?);
            return Ok(Stage::Asked { stepper, taken: 0, claimed: None });
        }
        let start = Claimed::new(start, context.memory)?;
        let stepper: Box<dyn Stepper> = match self.engine {
            Engine::Auto => {
                let mut race = Race::new(start, self.setting, Box::<FairShares>::default());
                race.earlier_steps = self.base;
                return Ok(Stage::Race(Box::new(race)));
            }
            Engine::Naive => Box::new(Naive::new(&start, context)?),
            Engine::Count => Box::new(Count::new(&start, context)?),
            Engine::Tiles if context.grid.has_seams() => {
                Watched::boxed(Box::new(Tiles::new(&start, context)?), tiles_stride(context.grid), context)?
            }
            Engine::Tiles => Box::new(Tiles::new(&start, context)?),
            Engine::Dense => Watched::boxed(Box::new(Dense::new(&start, context)?), 1, context)?,
            Engine::HashLife => Box::new(HashLife::new(&start, context)?),
            Engine::Gpu => gpu::load(&start, context)?,
        };
        let level = if self.base == 0 { log::Level::Info } else { log::Level::Debug };
        log::log!(level, "step {}: {}: it was asked for", self.base, self.engine);
        Ok(Stage::Asked { stepper, taken: 0, claimed: Some(start).filter(Claimed::is_shared) })
    }

    /// The cells at [`Self::generation`]. If it is the `last` call, memory is freed first, and the plan must then be dropped.
    pub fn pattern(&mut self, last: bool) -> Result<Arc<Pattern>> {
        match &mut self.stage {
            Stage::Waiting(start) => Ok(start.clone()),
            Stage::Asked { stepper, .. } if last => stepper.last_pattern().map(Arc::new),
            Stage::Asked { stepper, .. } => stepper.pattern().map(Arc::new),
            Stage::Race(race) => race.pattern(last),
        }
    }

    /// Prepares to be kept beside `pattern`, which it has just given out. Returns whether there are engines
    /// worth keeping, and both fit the memory limit. A card is left to others.
    pub fn suspend(&mut self, pattern: &Arc<Pattern>) -> bool {
        match &mut self.stage {
            Stage::Waiting(_) => false,
            Stage::Asked { claimed, .. } => {
                *claimed = None;
                *claimed = Claimed::new(pattern.clone(), self.setting.context.memory).ok();
                claimed.is_some() && !matches!(self.engine, Engine::Naive | Engine::Count | Engine::Gpu)
            }
            Stage::Race(race) => race.suspend(),
        }
    }

    /// Goes on with other cells at the present generation, and keeps what does not depend on them.
    pub fn replace(&mut self, pattern: Arc<Pattern>) {
        let memory = self.setting.context.memory;
        let is_kept = match &mut self.stage {
            Stage::Waiting(_) => false,
            Stage::Asked { stepper, claimed, .. } => {
                *claimed = None;
                *claimed = Claimed::new(pattern.clone(), memory).ok();
                claimed.is_some() && stepper.reload(&pattern).unwrap_or(false)
            }
            Stage::Race(race) => {
                Claimed::new(pattern.clone(), memory).map(|claimed| race.replace(claimed)).is_ok()
            }
        };
        if !is_kept {
            (self.base, self.stage) = (self.generation(), Stage::Waiting(pattern));
        }
    }

    /// The generation that the work has reached on average, and the engine that is in the lead.
    pub fn front(&mut self) -> (u128, Engine) {
        let generation = self.generation();
        let race = match &mut self.stage {
            Stage::Waiting(_) => return (generation, self.engine),
            Stage::Asked { stepper, .. } => return (generation, stepper.engine().unwrap_or(self.engine)),
            Stage::Race(race) => race,
        };
        let engine = match race.method() {
            Some(Method::Split) if self.setting.knowledge.record.favours_hashlife() => Engine::HashLife,
            method => method.map_or(Engine::Auto, Engine::from),
        };
        (self.base + race.position(), engine)
    }

    /// As [`Stepper::outline`].
    pub fn outline(&mut self) -> Option<(u128, Option<Rect>)> {
        if let Stage::Race(race) = &mut self.stage { race.outline() } else { None }
    }

    /// As [`Stepper::population`].
    pub fn population(&mut self) -> Result<u128> {
        match &mut self.stage {
            Stage::Waiting(start) => Ok(start.population()),
            Stage::Asked { stepper, .. } => stepper.population(),
            Stage::Race(race) => race.population(),
        }
    }
}

/// A plan on a stand-in for another plan's grid.
struct Nested<'a> {
    plan: Plan<'a>,
    /// The latest that it has reached. The plan's own may fall.
    generation: u128,
}

impl Nested<'_> {
    fn cells(&mut self, last: bool) -> Result<Pattern> {
        self.plan.advance(self.generation, Budget::UNLIMITED)?;
        let (pattern, Context { memory, .. }) = (self.plan.pattern(last)?, self.plan.setting.context);
        if last {
            self.plan.stage = Stage::Waiting(Arc::default());
        }
        Arc::try_unwrap(pattern).or_else(|shared| shared.cropped(Block::REACH, memory))
    }
}

impl Stepper for Nested<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        self.plan.advance(self.generation.saturating_add(steps), budget)?;
        let taken = self.plan.generation().saturating_sub(self.generation);
        self.generation += taken;
        Ok(taken)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.cells(false)
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        self.cells(true)
    }

    fn population(&mut self) -> Result<u128> {
        self.plan.population()
    }

    fn engine(&mut self) -> Option<Engine> {
        Some(self.plan.front().1)
    }
}

#[cfg(test)]
mod tests;
