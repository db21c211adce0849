//! `lifewarp settle`: what becomes of a pattern.

mod report;
mod seeds;

use std::ops::{ControlFlow, RangeInclusive};

use lifewarp::{Options, Settled, Universe};
use report::Report;

use crate::failure::Outcome;
use crate::input::{self, Start};
use crate::output::Destination;
use crate::search::{Search, USUAL_BOUND};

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
        .write(|out| Ok(if args.json { report.write_json(out) } else { report.write_text(out, max_steps) }?))
}

/// Shows progress and answers interrupts.
fn settle(universe: &Universe, max_steps: u128, options: &Options) -> Outcome<Option<Settled>> {
    let bound = universe.generation().saturating_add(max_steps);
    let mut search = Search::new(universe.generation(), bound);
    let watch = |progress| search.check(progress).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    match universe.settle_watched(max_steps, options, watch)? {
        ControlFlow::Continue(settled) => Ok(settled),
        ControlFlow::Break(failure) => Err(failure),
    }
}
