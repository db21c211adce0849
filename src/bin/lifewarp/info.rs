//! `lifewarp info`: the facts about a universe.

use std::io::{self, Write};

use lifewarp::{Universe, frontend};
use serde::Serialize;

use crate::failure::Outcome;
use crate::input::{self, Start};
use crate::output::Destination;
use crate::{checkpoint, window};

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("steps", |steps| steps.help("Steps to take first, such as 1000, 1e12 or 2^40 [default: 0]")))]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    saving: checkpoint::Args,
}

#[derive(Serialize)]
struct Facts {
    format: String,
    rule: String,
    topology: String,
    rows: Option<u64>,
    cols: Option<u64>,
    /// Only where the topology and size leave something unsaid.
    #[serde(skip_serializing_if = "Option::is_none")]
    suffix: Option<String>,
    generation: u128,
    population: u128,
    bounding_box: Option<[i64; 4]>,
}

pub fn run(args: &Args) -> Outcome {
    args.saving.check_apart_from(None)?;
    let Start { universe, format, steps, options, .. } = args.input.load()?;
    args.saving.advance(universe, steps.unwrap_or(0), &options, None, |end| {
        describe(&args.window.crop(end, &options)?, format, args.json)
    })
}

fn describe(universe: &Universe, format: String, json: bool) -> Outcome {
    let (rows, cols) = (universe.grid().rows(), universe.grid().cols());
    let facts = Facts {
        format,
        rule: universe.rule().to_string(),
        topology: universe.grid().topology().to_string(),
        rows,
        cols,
        suffix: frontend::suffix(universe.grid()),
        generation: universe.generation(),
        population: universe.population(),
        bounding_box: universe.bounding_box().map(|b| [b.min_row, b.min_col, b.max_row, b.max_col]),
    };
    Destination::Stdout.write(|out| Ok(if json { facts.write_json(out) } else { facts.write_text(out) }?))
}

impl Facts {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let or_none = |value: Option<String>| value.unwrap_or("none".into());
        let lines = [
            ("format", self.format.clone()),
            ("rule", self.rule.clone()),
            ("topology", self.topology.clone()),
            ("rows", or_none(self.rows.map(|rows| rows.to_string()))),
            ("cols", or_none(self.cols.map(|cols| cols.to_string()))),
            ("generation", self.generation.to_string()),
            ("population", self.population.to_string()),
            ("bounding_box", or_none(self.bounding_box.map(|edges| format!("{edges:?}")))),
        ];
        let suffix = self.suffix.clone().map(|suffix| ("suffix", suffix));
        lines.into_iter().chain(suffix).try_for_each(|(name, value)| writeln!(out, "{name}: {value}"))
    }
}
