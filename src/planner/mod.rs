//! Chooses the engines, and changes its choice during a run. The only code that knows them all.
//!
//! [`split`] first runs far-apart clusters on their own. Each of those, and whatever is left, is a
//! [`race`] between methods under a [`policy`].

mod cycle;
mod parts;
mod patch;
mod policy;
mod race;
mod split;

use parts::{Catalogue, USUAL_PATIENCE};
use policy::ByCost;
use race::{Race, Setting};
use split::Split;

use crate::engine::count::Count;
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::naive::Naive;
use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Context, Stepper};
use crate::pattern::Pattern;
use crate::simd::Platform;
use crate::{Engine, ErrorKind, Grid, Options, Result, Rule};

/// The pattern `steps` later, or `None` if there is nothing to do.
pub(crate) fn run(
    pattern: &Pattern,
    grid: Grid,
    rule: Rule,
    steps: u128,
    options: &Options,
) -> Result<Option<Pattern>> {
    let platform = Platform::new(options.simd)?;
    if steps == 0 || grid.rect().is_some_and(|rect| rect.is_empty()) {
        return Ok(None);
    }
    let memory = options.ledger();
    let _input = memory.claim("the pattern", pattern.bytes())?;
    let context =
        Context { grid, rule, logic: &platform.with_rule(rule), workers: &options.workers, memory: &memory };
    let mut stepper: Box<dyn Stepper> = match options.engine {
        Engine::Auto => return automatic(pattern, steps, context).map(Some),
        Engine::Naive => Box::new(Naive::new(pattern, context)?),
        Engine::Count => Box::new(Count::new(pattern, context)?),
        Engine::Tiles => Box::new(Tiles::new(pattern, context)?),
        Engine::Dense => Box::new(Dense::new(pattern, context)?),
        Engine::HashLife => Box::new(HashLife::new(pattern, context)?),
    };
    log::info!("step 0: {}: it was asked for", options.engine);
    stepper.advance(steps, Budget::UNLIMITED)?;
    stepper.pattern().map(Some)
}

fn automatic(pattern: &Pattern, steps: u128, context: Context<'_>) -> Result<Pattern> {
    let setting = Setting {
        context,
        catalogue: &Catalogue::default(),
        patience: USUAL_PATIENCE,
        reports_from: Some(0),
    };
    let race = |pattern: &Pattern, taken: u128| {
        let setting = Setting { reports_from: Some(taken), ..setting };
        Race::new(pattern, steps - taken, setting)?.run(&mut ByCost::default()).map(|(end, _)| end)
    };
    let split =
        if let Pattern::Blocks(blocks) = pattern { Split::find(blocks, steps, context) } else { None };
    match split.map(|split| (split.horizon, split.run(setting))) {
        Some((horizon, Ok(Some(blocks)))) if horizon == steps => Ok(Pattern::Blocks(blocks)),
        Some((horizon, Ok(Some(blocks)))) => {
            let midway = Pattern::Blocks(blocks);
            let _held = context.memory.claim("the pattern", midway.bytes())?;
            race(&midway, horizon)
        }
        Some((_, Err(error))) if error.kind() != ErrorKind::Memory => Err(error),
        // One job may fit where many at once, or their cells as a list, do not.
        Some(_) | None => race(pattern, 0),
    }
}

#[cfg(test)]
mod tests;
