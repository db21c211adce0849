//! The result of `settle`, as JSON or for reading.

use std::collections::BTreeMap;
use std::io::{self, Write};

use lifewarp::Settled;
use serde::Serialize;

use crate::census;

type Census = BTreeMap<String, u64>;

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    settled: bool,
    lifespan: Option<u128>,
    period: Option<u128>,
    displacement: Option<[i64; 2]>,
    population: Option<u128>,
    census: Option<&'a Census>,
    wall_census: Option<&'a Census>,
}

impl<'a> Report<'a> {
    pub fn new(seed: Option<u64>, settled: Option<&'a Settled>) -> Self {
        Self {
            seed,
            settled: settled.is_some(),
            lifespan: settled.map(|settled| settled.lifespan),
            period: settled.map(|settled| settled.period),
            displacement: settled.and_then(|settled| settled.displacement).map(Into::into),
            population: settled.map(|settled| settled.population),
            census: settled.map(|settled| &settled.census),
            wall_census: settled.map(|settled| &settled.wall_census),
        }
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    /// A line for each field, and one for each kind of object, the commonest first.
    pub fn write_text(&self, out: &mut dyn Write, max_steps: u128) -> io::Result<()> {
        writeln!(out, "settled: {}", self.settled)?;
        if !self.settled {
            writeln!(out, "bound: {max_steps} steps; a larger -n looks further")?;
        }
        let figures = [
            ("lifespan", self.lifespan.map(|lifespan| lifespan.to_string())),
            ("period", self.period.map(|period| period.to_string())),
            ("displacement", self.displacement.map(|displacement| format!("{displacement:?}"))),
            ("population", self.population.map(|population| population.to_string())),
        ];
        for (name, figure) in figures {
            writeln!(out, "{name}: {}", figure.as_deref().unwrap_or("none"))?;
        }
        for (name, counts) in [("census", self.census), ("wall_census", self.wall_census)] {
            census::write(out, name, counts.unwrap_or(&Census::new()), false)?;
        }
        Ok(())
    }
}
