//! Progress and interrupts, for a command that steps only as far as it must.

use std::ops::ControlFlow;

use lifewarp::Progress;

use crate::failure::{Failure, Outcome};
use crate::interrupt::{self, Delay};
use crate::messages;
use crate::meter::Meter;

/// The most steps to take, unless the user says.
pub const USUAL_BOUND: u128 = 1_000_000;

pub struct Inquiry {
    meter: Meter,
    delay: Option<Delay>,
    bound: u128,
}

/// Does some `work` of up to so many steps, which calls the function that it is given now and then.
pub fn watched<T>(
    first_generation: u128,
    max_steps: u128,
    work: impl FnOnce(
        &mut dyn FnMut(Progress) -> ControlFlow<Failure>,
    ) -> lifewarp::Result<ControlFlow<Failure, T>>,
) -> Outcome<T> {
    let mut inquiry = Inquiry::new(first_generation, first_generation.saturating_add(max_steps));
    match work(&mut |progress| {
        inquiry.check(progress).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    })? {
        ControlFlow::Continue(found) => Ok(found),
        ControlFlow::Break(failure) => Err(failure),
    }
}

impl Inquiry {
    pub fn new(first_generation: u128, bound: u128) -> Self {
        Self { meter: Meter::new(first_generation, bound), delay: Some(Delay::brief()), bound }
    }

    /// Shows the progress if that is due. After an interrupt it says how far the search got, and fails.
    pub fn check(&mut self, progress: Progress) -> Outcome {
        if self.meter.is_due() {
            self.meter.show(progress.into());
        }
        let Some(delay) = self.delay.take_if(|_| interrupt::has_come()) else {
            return Ok(());
        };
        delay.answered();
        let (reached, bound) = (progress.generation, self.bound);
        messages::print("", format_args!("interrupted at generation {reached} of at most {bound}"));
        Err(Failure::Interrupted)
    }
}
