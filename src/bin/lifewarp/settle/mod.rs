//! `lifewarp settle`: what becomes of a pattern.

mod report;
mod seeds;

use std::ops::RangeInclusive;

use lifewarp::frontend::Seeds;
use report::Report;

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::inquiry::{USUAL_BOUND, watched};
use crate::output::Destination;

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
    /// Instead of those lines, print the census of all the soups, and the rarest and longest-lived
    #[arg(long, requires = "seeds")]
    summary: bool,
    #[command(flatten)]
    input: input::Args,
}

pub fn run(args: &Args) -> Outcome {
    if args.seeds.is_some() && !args.input.scene.is_empty() {
        return Err(Failure::Usage("the soups of --seeds cannot be placed, turned or combined".into()));
    }
    let Start { universe, steps, options, .. } = args.input.load()?;
    let max_steps = steps.unwrap_or(USUAL_BOUND);
    if let Some(seeds) = &args.seeds {
        let soups = Seeds::new(&universe, seeds.clone(), max_steps)?;
        return if args.summary {
            seeds::sum_up(&soups, seeds, &options, args.json)
        } else {
            seeds::list(&soups, seeds, &options)
        };
    }
    let settled = watched(universe.generation(), max_steps, |watch| {
        universe.settle_watched(max_steps, &options, watch)
    })?;
    let report = Report::new(None, settled.as_ref());
    Destination::Stdout
        .write(|out| Ok(if args.json { report.write_json(out) } else { report.write_text(out, max_steps) }?))
}
