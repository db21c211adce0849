//! The sum of many soups: progress on the way, and the result as JSON or as tables.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use lifewarp::Haul;
use lifewarp::frontend::printable;
use serde::Serialize;

use crate::census::{commonest_first, label};
use crate::failure::{Failure, Outcome};
use crate::interrupt::Delay;
use crate::output::Destination;
use crate::{messages, meter};

/// The tables of single soups have at most so many rows, and so many soups in a row.
const MAX_ROWS: usize = 10;
const MAX_SOUPS_IN_A_ROW: usize = 3;

/// What was searched.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Subject {
    Catagolue { root: String, symmetry: String, rule: String },
    Seeds { first_seed: u64 },
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    subject: &'a Subject,
    soups: u64,
    census: &'a BTreeMap<String, u64>,
    samples: &'a BTreeMap<String, Vec<u64>>,
    longest: Vec<LongLived>,
    unsettled: Vec<Unsettled>,
    unsettled_count: u64,
}

#[derive(Serialize)]
struct LongLived {
    soup: u64,
    lifespan: u128,
}

#[derive(Serialize)]
struct Unsettled {
    soup: u64,
    kind: String,
}

impl Subject {
    fn seed(&self, soup: u64) -> String {
        match self {
            Self::Catagolue { root, .. } => format!("{}{soup}", printable(root)),
            Self::Seeds { .. } => soup.to_string(),
        }
    }

    fn coverage(&self, soups: u64) -> String {
        match (self, soups.checked_sub(1)) {
            (_, None) => "no soup".into(),
            (Self::Catagolue { .. }, Some(last)) => format!("soups 0 to {last}"),
            (Self::Seeds { first_seed }, Some(more)) => {
                format!("seeds {first_seed} to {}", first_seed + more)
            }
        }
    }
}

/// Prints the haul of a search that has ended in this way. What one that was cut short has found is printed too.
pub fn conclude(
    haul: &Haul,
    (subject, as_json): (&Subject, bool),
    outcome: lifewarp::Result<ControlFlow<Failure>>,
    delay: Delay,
) -> Outcome {
    let outcome = outcome.map_err(Failure::from).and_then(|flow| flow.break_value().map_or(Ok(()), Err));
    let is_interrupted = matches!(outcome, Err(Failure::Interrupted));
    let mut printed = Ok(());
    if outcome.is_ok() || is_interrupted || haul.soups > 0 {
        let write = if as_json { write_json } else { write_tables };
        printed = Destination::Stdout.write(|out| Ok(write(haul, subject, out)?));
        if outcome.is_err() {
            let ending = if is_interrupted { "interrupted" } else { "cut short" };
            messages::print("", format_args!("{ending}; the result covers {}", subject.coverage(haul.soups)));
        }
    }
    delay.answered();
    outcome.and(printed)
}

fn write_json(haul: &Haul, subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let report = Report {
        subject,
        soups: haul.soups,
        census: &haul.census,
        samples: &haul.samples,
        longest: haul
            .longest
            .iter()
            .map(|own| LongLived { soup: own.soup, lifespan: own.lifespan })
            .collect(),
        unsettled: haul
            .unsettled
            .iter()
            .map(|own| Unsettled { soup: own.soup, kind: own.kind.to_string() })
            .collect(),
        unsettled_count: haul.unsettled_count,
    };
    writeln!(out, "{}", serde_json::to_string(&report)?)
}

fn write_tables(haul: &Haul, subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    match subject {
        Subject::Catagolue { root, symmetry, rule } => {
            writeln!(out, "root: {}\nsymmetry: {symmetry}\nrule: {rule}", printable(root))?
        }
        Subject::Seeds { first_seed } => writeln!(out, "first_seed: {first_seed}")?,
    }
    let (census, total) = (commonest_first(&haul.census), haul.census.values().sum::<u64>());
    writeln!(
        out,
        "soups: {}\nunsettled: {}\nobjects: {total} of {} kinds",
        haul.soups,
        haul.unsettled_count,
        census.len()
    )?;

    let rows = census.iter().map(|&(code, &count)| [count.to_string(), share(count, total), label(code)]);
    write_table(out, "Census", ["count", "share", "object"], 2, rows)?;
    let rows = census.iter().rev().take(MAX_ROWS).map(|&(code, count)| {
        let seeds = haul.samples[code].iter().take(MAX_SOUPS_IN_A_ROW).map(|&soup| subject.seed(soup));
        [count.to_string(), Vec::from_iter(seeds).join(" "), label(code)]
    });
    write_table(out, "Rarest", ["count", "first seeds", "object"], 1, rows)?;
    let rows = haul.longest.iter().map(|own| [own.lifespan.to_string(), subject.seed(own.soup)]);
    write_table(out, "Longest-lived", ["lifespan", "seed"], 1, rows)?;
    let rows = haul.unsettled.iter().take(MAX_ROWS).map(|own| [own.kind.to_string(), subject.seed(own.soup)]);
    let title = if haul.unsettled.len() > MAX_ROWS {
        "Unsettled (the first few; --json has more)"
    } else {
        "Unsettled"
    };
    write_table(out, title, ["kind", "seed"], 0, rows)
}

/// With three significant digits.
fn share(count: u64, total: u64) -> String {
    let percent = 100.0 * count as f64 / total as f64;
    format!("{percent:.*}%", (2.0 - percent.log10().floor()).max(0.0) as usize)
}

/// The first columns hold so many `numbers`, and are aligned on the right. Without rows there is no table.
fn write_table<const N: usize>(
    out: &mut dyn Write,
    title: &str,
    header: [&str; N],
    numbers: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows = Vec::from_iter([header.map(String::from)].into_iter().chain(rows));
    if rows.len() > 1 {
        writeln!(out, "\n{title}")?;
        let widths: [usize; N] =
            std::array::from_fn(|col| rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0));
        for row in &rows {
            let cells = row.iter().zip(widths).enumerate().map(|(col, (text, width))| {
                if col < numbers { format!("  {text:>width$}") } else { format!("  {text:width$}") }
            });
            writeln!(out, "{}", String::from_iter(cells).trim_end())?;
        }
    }
    Ok(())
}

/// The line of progress on a terminal.
pub struct Pace {
    first: u64,
    goal: Option<u128>,
    started: Instant,
    shown: Instant,
}

impl Pace {
    /// From so many soups on.
    pub fn new(first: u64, goal: Option<u128>) -> Self {
        Self { first, goal, started: Instant::now(), shown: Instant::now() }
    }

    pub fn show(&mut self, soups: u64) {
        if self.shown.elapsed() >= meter::FIRST_LINE && messages::shows_status() {
            let rate = (soups - self.first) as f64 / self.started.elapsed().as_secs_f64();
            let (mut percent, mut time_left) = Default::default();
            if let Some(goal) = self.goal.map(|goal| goal as f64) {
                percent = format!(" ({}%)", (100.0 * soups as f64 / goal) as u8);
                time_left = Some((goal - soups as f64) / rate).filter(|time| time.is_finite());
            }
            let time_left = time_left.map_or(String::new(), |time| format!(", {} left", meter::time(time)));
            messages::set_status(&format!("{soups} soups{percent}, {rate:.0} soups/s{time_left}"));
            self.shown = Instant::now();
        }
    }
}

impl Drop for Pace {
    fn drop(&mut self) {
        messages::set_status("");
    }
}
