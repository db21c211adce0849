//! `lifewarp settle`: what becomes of a pattern.

mod report;
mod seeds;

use std::ops::{ControlFlow, RangeInclusive};

use lifewarp::{Options, Settled, Universe};
use report::Report;

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::interrupt::Delay;
use crate::messages;
use crate::meter::Meter;
use crate::output::Destination;

const USUAL_BOUND: u128 = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("steps", |steps| steps.help("The most steps to take, such as 1000, 1e12 or 2^40 [default: 1e6]")))]
#[command(mut_arg("until", |until| until.help("The same, counted from generation 0")))]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Settle one --soup for each seed, such as 0..10000 (the end left out), and print JSON Lines
    #[arg(long, value_name = "FROM..TO", value_parser = seeds::parse, requires = "soup", conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    input: input::Args,
}

pub fn run(args: &Args) -> Outcome {
    let Start { universe, steps, options, .. } = args.input.load()?;
    let max_steps = steps.unwrap_or(USUAL_BOUND);
    if let Some(seeds) = &args.seeds {
        return seeds::run(&args.input, seeds.clone(), max_steps);
    }
    let settled = settle(&universe, max_steps, &options)?;
    let report = Report::new(None, settled.as_ref());
    Destination::Stdout
        .write(|out| Ok(if args.json { report.write_json(out) } else { report.write_text(out) }?))
}

/// Shows progress and answers interrupts.
fn settle(universe: &Universe, max_steps: u128, options: &Options) -> Outcome<Option<Settled>> {
    let bound = universe.generation().saturating_add(max_steps);
    let (mut meter, delay) = (Meter::new(universe.generation(), bound), Delay::new());
    let outcome = universe.settle_watched(max_steps, options, |progress| {
        if meter.is_due() {
            meter.show(progress.into());
        }
        if delay.is_interrupted() {
            ControlFlow::Break(progress.generation)
        } else {
            ControlFlow::Continue(())
        }
    })?;
    match outcome {
        ControlFlow::Continue(settled) => Ok(settled),
        ControlFlow::Break(reached) => {
            delay.answered();
            messages::print("", format_args!("interrupted at generation {reached} of at most {bound}"));
            Err(Failure::Interrupted)
        }
    }
}
