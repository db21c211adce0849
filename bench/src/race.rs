//! Timing programs side by side, and comparing their answers.

use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::macrocell;
use crate::process::{Ending, Process};
use crate::report::{median, significant};

/// How a program tells its population.
pub enum Answer {
    Untold,
    /// As the first word of its output.
    Printed,
    PrintedModulo(u128),
    /// As one line for each cell.
    Listed,
    /// As this macrocell file.
    Written(String),
    /// As this macrocell file when given `-o`, which the timed runs are spared.
    WrittenOnRequest(String),
}

pub struct Entrant {
    pub name: &'static str,
    /// Or why it does not run.
    pub process: Result<Process, Time>,
    pub answer: Answer,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// lifewarp with a free choice of engine. Its failure is an error.
    Planner,
    /// lifewarp held to an engine or to little memory, so that it may refuse.
    Restricted,
    Peer,
}

impl Role {
    pub fn of(engine: &str) -> Self {
        if engine == "auto" { Self::Planner } else { Self::Restricted }
    }
}

impl Entrant {
    pub fn ours(name: &'static str, role: Role, process: &Process) -> Self {
        Self { name, process: Ok(process.args(["--to", "population"])), answer: Answer::Printed, role }
    }

    pub fn ours_listing(name: &'static str, role: Role, process: &Process) -> Self {
        Self { name, process: Ok(process.clone()), answer: Answer::Listed, role }
    }
}

#[derive(Clone, Copy)]
pub enum Time {
    Median(f64),
    Once(f64),
    Over(f64),
    Failed,
    Refused,
    Missing,
    Unable,
}

impl Time {
    pub fn seconds(self) -> Option<f64> {
        match self {
            Self::Median(seconds) | Self::Once(seconds) => Some(seconds),
            _ => None,
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Median(seconds) => write!(f, "{}", significant(seconds)),
            Self::Once(seconds) => write!(f, "≈ {}", significant(seconds)),
            Self::Over(limit) => write!(f, "> {}", significant(limit)),
            Self::Failed => write!(f, "failed"),
            Self::Refused => write!(f, "refused"),
            Self::Missing => write!(f, "missing"),
            Self::Unable => write!(f, "–"),
        }
    }
}

pub struct Finish {
    pub name: &'static str,
    pub time: Time,
    pub population: Option<u128>,
    /// Whether it told a population, and that is the first entrant's.
    pub agrees: bool,
}

/// A peer this many times slower than the fastest is not run again.
const FAR_BEHIND: f64 = 3.0;

/// One run each for the answers, then `runs` timed rounds. A population unlike the first entrant's is an error.
pub fn race(entrants: &[Entrant], runs: u32, limit: f64) -> Result<Vec<Finish>> {
    let mut finishes = Vec::new();
    let mut expected = None;
    for entrant in entrants {
        let (time, population) =
            trial(entrant, limit).with_context(|| format!("running {}", entrant.name))?;
        if finishes.is_empty() {
            expected = population;
        }
        if let Some((mut expected, found)) = expected.zip(population) {
            if let Answer::PrintedModulo(modulus) = entrant.answer {
                expected %= modulus;
            }
            ensure!(
                found == expected,
                "{} has {found} cells, {} has {expected}",
                entrant.name,
                entrants[0].name
            );
        }
        finishes.push(Finish {
            name: entrant.name,
            time,
            population,
            agrees: expected.and(population).is_some(),
        });
    }

    let peers = entrants.iter().zip(&finishes).filter(|pair| pair.0.role == Role::Peer).map(|pair| pair.1);
    let cutoff = FAR_BEHIND * fastest(peers).map_or(0.0, |fastest| fastest.1);
    let mut repeated: Vec<_> = (entrants.iter().zip(&mut finishes))
        .filter(|(entrant, finish)| {
            finish.time.seconds().is_some_and(|time| entrant.role != Role::Peer || time <= cutoff)
        })
        .filter_map(|(entrant, finish)| Some((entrant.process.as_ref().ok()?, finish, Vec::new())))
        .collect();
    for _ in 0..runs {
        for (process, _, times) in &mut repeated {
            match process.run(limit)? {
                Ending::Done { seconds, .. } => times.push(seconds),
                // A program may stall on one run and not on another; the limit understates its time.
                Ending::Stopped => times.push(limit),
                Ending::Failed { message, .. } => bail!(message),
            }
        }
    }
    for (_, finish, times) in repeated {
        finish.time = Time::Median(median(times));
    }
    Ok(finishes)
}

fn trial(entrant: &Entrant, limit: f64) -> Result<(Time, Option<u128>)> {
    let ending = match (&entrant.process, &entrant.answer) {
        (Err(why), _) => return Ok((*why, None)),
        (Ok(process), Answer::WrittenOnRequest(file)) => process.with_first(["-o", file]).run(limit)?,
        (Ok(process), _) => process.run(limit)?,
    };
    let (seconds, output) = match ending {
        Ending::Done { seconds, output } => (seconds, output),
        Ending::Stopped => return Ok((Time::Over(limit), None)),
        Ending::Failed { message, code } => match entrant.role {
            Role::Restricted if code == Some(1) => return Ok((Time::Refused, None)),
            Role::Peer => {
                eprintln!("{message}");
                return Ok((Time::Failed, None));
            }
            _ => bail!(message),
        },
    };
    let population = match &entrant.answer {
        Answer::Untold => None,
        Answer::Listed => Some(output.lines().count() as u128),
        Answer::Printed | Answer::PrintedModulo(_) => {
            Some(output.split_whitespace().next().unwrap_or("").parse()?)
        }
        Answer::Written(file) | Answer::WrittenOnRequest(file) => {
            let text = fs::read_to_string(file)?;
            fs::remove_file(file)?;
            Some(macrocell::population(&text)?)
        }
    };
    Ok((Time::Once(seconds), population))
}

pub fn fastest<'a>(finishes: impl IntoIterator<Item = &'a Finish>) -> Option<(&'static str, f64)> {
    let times = finishes.into_iter().filter_map(|finish| Some((finish.name, finish.time.seconds()?)));
    times.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// How many times faster `ours` is than the fastest of `peers`.
pub fn lead(ours: &Finish, peers: &[Finish]) -> Option<f64> {
    Some(fastest(peers)?.1 / ours.time.seconds()?)
}

/// Our population, and the names of those that confirmed it.
pub fn witnesses(ours: &Finish, peers: &[Finish]) -> [String; 2] {
    let names: Vec<_> = peers.iter().filter(|peer| peer.agrees).map(|peer| peer.name).collect();
    let population = ours.population.map_or("–".to_owned(), |population| population.to_string());
    [population, if names.is_empty() { "none".to_owned() } else { names.join(", ") }]
}

/// Whether both finished in time. Different output is an error.
pub fn same_cells(first: &Process, second: &Process, limit: f64) -> Result<bool> {
    let Ending::Done { output: expected, .. } = second.run(limit)? else { return Ok(false) };
    let Ending::Done { output: found, .. } = first.run(limit)? else { return Ok(false) };
    ensure!(found == expected, "`{first}` and `{second}` print different cells");
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn echo(text: &str, answer: Answer) -> Entrant {
        Entrant { name: "echo", process: Ok(Process::new("echo").args([text])), answer, role: Role::Planner }
    }

    #[test]
    fn a_wrong_population_is_an_error() {
        let against = |text, answer| race(&[echo("17", Answer::Printed), echo(text, answer)], 1, 60.0);
        assert!(against("17 0.5", Answer::Printed).unwrap()[1].agrees);
        assert!(against("3", Answer::PrintedModulo(7)).unwrap()[1].agrees);
        assert!(!against("17", Answer::Untold).unwrap()[1].agrees);
        assert!(against("18", Answer::Printed).is_err());
    }

    #[test]
    fn different_cells_are_an_error_and_a_failed_run_confirms_nothing() {
        let print = |text| Process::new("echo").args([text]);
        assert!(same_cells(&print("1 2"), &print("1 2"), 60.0).unwrap());
        assert!(same_cells(&print("1 2"), &print("2 1"), 60.0).is_err());
        assert!(!same_cells(&print("1 2"), &Process::new("false"), 60.0).unwrap());
    }
}
