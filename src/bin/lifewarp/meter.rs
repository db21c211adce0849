//! The line of progress on a terminal.

use std::time::{Duration, Instant};

use lifewarp::frontend::size_text;
use lifewarp::{Engine, Progress};

use crate::messages;

pub const FIRST_LINE: Duration = Duration::from_millis(500);
const BETWEEN_LINES: Duration = Duration::from_millis(200);
/// The rate is measured over one to two of these, as a pattern's cost changes on the way.
const RATE_WINDOW: Duration = Duration::from_secs(5);
const YEAR: f64 = 365.25 * 86_400.0;

pub struct Meter {
    first_generation: u128,
    last_generation: u128,
    next_line: Instant,
    /// Times and generations, the older first.
    marks: [(Instant, u128); 2],
}

/// What a line shows.
pub struct Reading {
    pub generation: u128,
    pub population: Option<u128>,
    pub engine: Engine,
    pub memory: u64,
}

impl From<Progress> for Reading {
    fn from(Progress { generation, population, engine, memory, .. }: Progress) -> Self {
        Self { generation, population, engine, memory }
    }
}

impl Meter {
    pub fn new(first_generation: u128, last_generation: u128) -> Self {
        let now = Instant::now();
        Self {
            first_generation,
            last_generation,
            next_line: now + FIRST_LINE,
            marks: [(now, first_generation); 2],
        }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_line && messages::shows_status()
    }

    pub fn show(&mut self, reading: Reading) {
        let now = Instant::now();
        if now - self.marks[1].0 > RATE_WINDOW && reading.generation > self.marks[1].1 {
            self.marks = [self.marks[1], (now, reading.generation)];
        }
        let (since, from) = self.marks[0];
        let rate = reading.generation.saturating_sub(from) as f64 / (now - since).as_secs_f64();
        messages::set_status(&self.line(&reading, rate));
        self.next_line = now + BETWEEN_LINES;
    }

    fn line(&self, reading: &Reading, rate: f64) -> String {
        let left = self.last_generation.saturating_sub(reading.generation) as f64;
        let percent = 100.0 - 100.0 * left / (self.last_generation - self.first_generation).max(1) as f64;
        let time_left = if rate > 0.0 { format!(", {} left", time(left / rate)) } else { String::new() };
        format!(
            "generation {} ({}%), population {}, {}/s, {}, {}{time_left}",
            rounded(reading.generation as f64),
            percent as u8,
            reading.population.map_or("?".into(), |population| rounded(population as f64)),
            rounded(rate),
            reading.engine,
            size_text(reading.memory.into()),
        )
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        messages::set_status("");
    }
}

/// In at most six digits, so that the line fits 80 columns.
fn rounded(number: f64) -> String {
    match number {
        ..10.0 if number.fract() != 0.0 => format!("{number:.2}"),
        ..1e6 => format!("{number:.0}"),
        _ => format!("{number:.2e}"),
    }
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{} s", seconds.ceil()),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        ..YEAR => format!("{:.0} days", seconds / 86_400.0),
        _ => format!("{} years", rounded(seconds / YEAR)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_every_figure() {
        let reading =
            Reading { generation: 2_500_000, population: Some(116), engine: Engine::Tiles, memory: 3 << 20 };
        assert_eq!(
            Meter::new(0, 10_000_000).line(&reading, 50_000.0),
            "generation 2.50e6 (25%), population 116, 50000/s, tiles, 3M, 2 min left"
        );
        assert!(
            Meter::new(0, u128::MAX).line(&reading, 0.0).ends_with("(0%), population 116, 0/s, tiles, 3M")
        );
    }
}
