//! `--start`: a trace or an animation that leaves out the first part of its run.

use lifewarp::parse_count;

use crate::failure::{Failure, Outcome};
use crate::input::Start;
use crate::watch::generation_after;

#[derive(clap::Args, Clone, Copy, Default)]
#[group(skip)]
pub struct Args {
    /// Begin at this generation, such as 1e12. -n then counts from there
    #[arg(long, value_name = "GENERATION", value_parser = parse_count, allow_negative_numbers = true)]
    start: Option<u128>,
}

impl Args {
    /// The first and the last generation to show.
    pub fn span(self, loaded: &Start) -> Outcome<(u128, u128)> {
        let Start { ref universe, steps, job_steps, has_fixed_end, .. } = *loaded;
        let (now, first) = (universe.generation(), self.start.unwrap_or(universe.generation()));
        let misplaced = |side: &str, generation: u128| {
            Failure::Failed(format!("--start {first} is {side}, {generation}"))
        };
        if first < now {
            return Err(misplaced("before the input's generation", now));
        }
        let last = match steps.or(job_steps) {
            None => first,
            Some(steps) => generation_after(if has_fixed_end { now } else { first }, steps)?,
        };
        if last < first { Err(misplaced("after the last generation", last)) } else { Ok((first, last)) }
    }
}
