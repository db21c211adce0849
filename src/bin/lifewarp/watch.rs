//! Drives a run, showing its progress and answering interrupts.

use std::time::Duration;

use lifewarp::{ErrorKind, Options, Run, Universe};

use crate::failure::{Failure, Outcome};
use crate::interrupt::{self, Delay};
use crate::meter::Meter;

/// Long enough for the engines to work as if they were not watched.
pub const SLICE: Duration = Duration::from_millis(250);

pub struct Watch {
    last_generation: u128,
    meter: Meter,
    delay: fn() -> Delay,
}

/// The universe `steps` later.
pub fn advance(universe: Universe, steps: u128, options: &Options) -> Outcome<Universe> {
    let last_generation = generation_after(universe.generation(), steps)?;
    let mut watch = Watch::new(universe.generation(), last_generation);
    let mut run = watch.start(universe, options)?;
    watch.advance_to(&mut run, last_generation)?;
    Ok(run.into_universe()?)
}

pub fn generation_after(generation: u128, steps: u128) -> Outcome<u128> {
    generation.checked_add(steps).ok_or_else(|| Failure::Failed("the generation would exceed 2^128-1".into()))
}

/// For a caller that looks at the run's flag itself.
pub fn advance_for(run: &mut Run, generation: u128, time: Duration) -> lifewarp::Result<bool> {
    run.advance_towards(generation, time)
        .or_else(|error| (error.kind() == ErrorKind::Stopped).then_some(false).ok_or(error))
}

pub fn report_interrupt(generation: u128, last_generation: u128) {
    crate::messages::print("", format_args!("interrupted at generation {generation} of {last_generation}"));
}

impl Watch {
    pub fn new(first_generation: u128, last_generation: u128) -> Self {
        Self { last_generation, meter: Meter::new(first_generation, last_generation), delay: Delay::brief }
    }

    /// For a run that is saved after an interrupt, however long that takes.
    pub fn saving(self) -> Self {
        Self { delay: Delay::firm, ..self }
    }

    pub fn start(&self, universe: Universe, options: &Options) -> Outcome<Run> {
        Ok(Run::new(universe, options)?.stop_on(interrupt::flag()).expecting(self.last_generation))
    }

    pub fn advance_to(&mut self, run: &mut Run, generation: u128) -> Outcome {
        self.advance_in_slices(run, generation, SLICE, |_, _| Ok(()))
    }

    /// Calls `between` after each slice but the last, and tells it whether the run was interrupted.
    pub fn advance_in_slices(
        &mut self,
        run: &mut Run,
        generation: u128,
        slice: Duration,
        mut between: impl FnMut(&mut Run, bool) -> Outcome,
    ) -> Outcome {
        // Loading cannot be stopped, and until it is over a signal that ends the process loses nothing.
        advance_for(run, generation, Duration::ZERO)?;
        let delay = (self.delay)();
        loop {
            let arrived = advance_for(run, generation, slice)?;
            if interrupt::has_come() {
                delay.answered();
                self.clear();
                report_interrupt(run.progress().generation, self.last_generation);
                between(run, true)?;
                return Err(Failure::Interrupted);
            }
            if self.meter.is_due() {
                self.meter.show(run.progress().into());
            }
            if arrived {
                return Ok(());
            }
            between(run, false)?;
        }
    }

    /// Removes the line of progress, until the next is due.
    pub fn clear(&self) {
        crate::messages::set_status("");
    }
}
