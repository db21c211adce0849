//! `lifewarp identify`: what a pattern is.

use std::collections::BTreeMap;
use std::io::{self, Write};

use lifewarp::Identity;
use serde::Serialize;

use crate::census;
use crate::failure::Outcome;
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
    #[command(flatten)]
    input: input::Args,
}

#[derive(Serialize)]
struct Report {
    kind: String,
    from: Option<u128>,
    period: Option<u128>,
    displacement: Option<(i64, i64)>,
    speed: Option<String>,
    apgcode: Option<String>,
    name: Option<String>,
    population: Option<(u128, u128)>,
    heat: Option<f64>,
    volatility: Option<f64>,
    emits: Option<BTreeMap<String, u64>>,
    census: Option<BTreeMap<String, u64>>,
    bound: Option<u128>,
}

pub fn run(args: &Args) -> Outcome {
    let Start { universe, steps, options, .. } = args.input.load()?;
    let max_steps = steps.unwrap_or(USUAL_BOUND);
    let Identity {
        kind,
        from,
        period,
        displacement,
        speed,
        apgcode,
        name,
        population,
        heat,
        volatility,
        emits,
        census,
        bound,
        ..
    } = watched(universe.generation(), max_steps, |watch| {
        universe.identify_watched(max_steps, &options, watch)
    })?;
    let kind = kind.to_string();
    let report = Report {
        kind,
        from,
        period,
        displacement,
        speed,
        apgcode,
        name,
        population,
        heat,
        volatility,
        emits,
        census,
        bound,
    };
    let goal = universe.generation().saturating_add(max_steps);
    Destination::Stdout
        .write(|out| Ok(if args.json { report.write_json(out) } else { report.write_text(out, goal) }?))
}

impl Report {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    /// A line for each field that applies.
    fn write_text(self, out: &mut dyn Write, goal: u128) -> io::Result<()> {
        let advice = |bound| {
            if bound < goal {
                "by then it had grown too large to follow"
            } else {
                "a larger -n looks further"
            }
        };
        let range = |(least, greatest)| {
            if least == greatest { format!("{least}") } else { format!("{least} to {greatest}") }
        };
        let fields = [
            ("kind", Some(self.kind)),
            ("name", self.name),
            ("apgcode", self.apgcode),
            ("from", self.from.map(|from| format!("generation {from}"))),
            ("period", self.period.map(|period| period.to_string())),
            (
                "displacement",
                self.displacement
                    .filter(|&moved| moved != (0, 0))
                    .map(|(rows, cols)| format!("[{rows}, {cols}]")),
            ),
            ("speed", self.speed),
            ("population", self.population.map(range)),
            ("heat", self.heat.map(|heat| format!("{heat:.2}"))),
            ("volatility", self.volatility.map(|volatility| format!("{volatility:.2}"))),
            ("bound", self.bound.map(|bound| format!("generation {bound}; {}", advice(bound)))),
        ];
        for (name, value) in fields {
            value.into_iter().try_for_each(|value| writeln!(out, "{name}: {value}"))?;
        }
        // One object has been described already.
        let objects = self.census.filter(|census| census.values().sum::<u64>() > 1);
        for (name, counts) in [("emits", self.emits), ("census", objects)] {
            counts.into_iter().try_for_each(|counts| census::write(out, name, &counts, true))?;
        }
        Ok(())
    }
}
