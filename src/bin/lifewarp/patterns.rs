//! `lifewarp patterns`: the names that `--pattern` knows.

use lifewarp::Universe;

use crate::failure::Outcome;
use crate::output::Destination;

pub fn run() -> Outcome {
    Destination::Stdout.write(|out| Ok(writeln!(out, "{}", Universe::names().join("\n"))?))
}
