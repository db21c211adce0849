//! Chooses the engine. The only code that knows them all.

use crate::engine::count::Count;
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::naive::Naive;
use crate::engine::tiles::Tiles;
use crate::engine::{Budget, Context, Stepper};
use crate::pattern::Pattern;
use crate::simd::Platform;
use crate::{Engine, Grid, Options, Result, Rule};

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
        Engine::Naive => Box::new(Naive::new(pattern, context)?),
        Engine::Count => Box::new(Count::new(pattern, context)?),
        Engine::Dense => Box::new(Dense::new(pattern, context)?),
        Engine::HashLife => Box::new(HashLife::new(pattern, context)?),
        _ => Box::new(Tiles::new(pattern, context)?),
    };
    stepper.advance(steps, Budget::UNLIMITED)?;
    stepper.pattern().map(Some)
}
