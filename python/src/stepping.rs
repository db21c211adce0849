//! Steps universes.

use lifewarp::frontend::after_brief_steps;
use lifewarp::{Options, Run, Universe};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::watch::{INTERVAL, Watch};

pub fn advance(universe: Universe, steps: u128, options: &Options, watch: &mut Watch) -> PyResult<Universe> {
    // An overflow is reported before this is used.
    let goal = universe.generation().wrapping_add(steps);
    let reached = after_brief_steps(universe, steps, options).map_err(raise)?;
    if steps > 0 && reached.generation() == goal {
        return Ok(reached);
    }
    let mut run = Run::new(reached, options).map_err(raise)?.stop_on(watch.flag());
    run_to(&mut run, goal, watch)?;
    run.suspend().map_err(raise)
}

pub fn run_to(run: &mut Run, generation: u128, watch: &mut Watch) -> PyResult<()> {
    while !run.advance_towards(generation, INTERVAL).map_err(raise)? {
        watch.check()?;
    }
    Ok(())
}
