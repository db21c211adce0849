//! What goes to standard error. Warnings and `-v` lines arrive through the `log` crate.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
#[command(next_help_heading = "Messages")]
pub struct Args {
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    /// Print no warnings
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Say which engine ran when, and why; -vv says more
    #[arg(short, long, action = clap::ArgAction::Count)]
    verbose: u8,
}

/// Under `--strict`, the warnings that have not yet ended the command.
static HELD: Mutex<Vec<String>> = Mutex::new(Vec::new());

impl Args {
    pub fn start_logging(self) {
        static LOGGER: OnceLock<Args> = OnceLock::new();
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
    // There is nowhere to report that standard error is closed.
    let _ = io::stderr().write_all(format!("lifewarp: {label}{message}\n").as_bytes());
}
