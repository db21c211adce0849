//! What goes to standard error. Warnings and `-v` lines arrive through the `log` crate.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use console::Term;
use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
#[command(next_help_heading = "Messages")]
pub struct Args {
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    /// Print no progress or warnings
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Say which engine ran when, and why; -vv says more
    #[arg(short, long, action = clap::ArgAction::Count)]
    verbose: u8,
}

/// Under `--strict`, the warnings that have not yet ended the command.
static HELD: Mutex<Vec<String>> = Mutex::new(Vec::new());
static LOGGER: OnceLock<Args> = OnceLock::new();
/// Whether the cursor is at the end of a status line.
static HAS_STATUS: Mutex<bool> = Mutex::new(false);

impl Args {
    pub fn start_logging(self) {
        if log::set_logger(LOGGER.get_or_init(|| self)).is_ok() {
            log::set_max_level(match self.verbose {
                0 => LevelFilter::Warn,
                1 => LevelFilter::Info,
                _ => LevelFilter::Debug,
            });
        }
    }
}

impl Log for Args {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("lifewarp")
    }

    fn log(&self, record: &Record) {
        match record.level() {
            _ if !self.enabled(record.metadata()) => {}
            Level::Error | Level::Warn if self.strict => {
                HELD.lock().unwrap_or_else(PoisonError::into_inner).push(record.args().to_string());
            }
            _ if self.quiet => {}
            Level::Error | Level::Warn => print("warning: ", record.args()),
            _ => print("", record.args()),
        }
    }

    fn flush(&self) {}
}

/// Fails if there has been a warning under `--strict`.
pub fn check_strict() -> Outcome {
    match HELD.lock().unwrap_or_else(PoisonError::into_inner).first() {
        Some(warning) => Err(Failure::Failed(format!("{warning} (a warning, but --strict is set)"))),
        None => Ok(()),
    }
}

pub fn print(label: &str, message: impl Display) {
    set_status("");
    // There is nowhere to report that standard error is closed.
    let _ = io::stderr().write_all(format!("lifewarp: {label}{message}\n").as_bytes());
}

/// What is worth knowing without `-v`, but is no fault.
pub fn note(message: impl Display) {
    if LOGGER.get().is_none_or(|args| !args.quiet) {
        print("", message);
    }
}

/// Whether progress is wanted.
pub fn shows_status() -> bool {
    static IS_TERMINAL: OnceLock<bool> = OnceLock::new();
    LOGGER.get().is_some_and(|args| !args.quiet) && *IS_TERMINAL.get_or_init(|| io::stderr().is_terminal())
}

/// Replaces the terminal's last line with ASCII text. Any other message removes it.
pub fn set_status(line: &str) {
    let mut has_status = HAS_STATUS.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::replace(&mut *has_status, !line.is_empty()) || !line.is_empty() {
        let terminal = Term::buffered_stderr();
        let fitting = &line[..line.len().min(usize::from(terminal.size().1).saturating_sub(1))];
        let _ =
            terminal.clear_line().and_then(|()| terminal.write_str(fitting)).and_then(|()| terminal.flush());
    }
}
