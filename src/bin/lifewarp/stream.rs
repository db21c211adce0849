//! Lines for standard output, from a command that prints as it runs.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::failure::Outcome;
use crate::interrupt::Delay;
use crate::messages;
use crate::output::Destination;

const FLUSH_EVERY: Duration = Duration::from_millis(20);

pub struct Stream {
    /// Whole lines that are not yet written.
    pub lines: Vec<u8>,
    flushed: Instant,
    is_terminal: bool,
    /// So that the command can end on a whole line, and say how far it got.
    _delay: Delay,
}

impl Stream {
    pub fn open() -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self { lines: Vec::new(), flushed: Instant::now(), is_terminal, _delay: Delay::brief() }
    }

    /// Flushes, unless it has just done so.
    pub fn keep_up(&mut self) -> Outcome {
        if self.flushed.elapsed() >= FLUSH_EVERY { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Outcome {
        if self.lines.is_empty() {
            return Ok(());
        }
        if self.is_terminal {
            messages::set_status("");
        }
        let lines = std::mem::take(&mut self.lines);
        let outcome = Destination::Stdout.write(|out| Ok(out.write_all(&lines)?));
        self.flushed = Instant::now();
        outcome
    }
}
