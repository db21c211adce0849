//! `lifewarp view`: a viewer and editor in the terminal.
//!
//! This thread only answers keys and draws. Stepping and saving, which may take any time, have their own.

mod app;
mod camera;
mod dialogue;
mod field;
mod save;
mod screen;
mod simulation;
mod terminal;
#[cfg(test)]
mod tests;
mod worker;

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use crossterm::event::Event;

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::interrupt::{self, Delay};
use crate::{messages, watch, window};
use app::{App, Request};
use terminal::Terminal;

/// How long to wait for a key before looking at the other threads, while they work and while they do not.
const BUSY_WAIT: Duration = Duration::from_millis(4);
const IDLE_WAIT: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("steps", |steps| steps.help("Steps to take first, such as 1000, 1e12 or 2^40 [default: 0]")))]
#[command(after_help = "In the viewer, ? lists the keys and q quits.")]
#[command(mut_arg("window", |window| window.help("Open on the cells in MIN_ROW,MIN_COL,MAX_ROW,MAX_COL, or \"grid\", and count those")))]
pub struct Args {
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    input: input::Args,
}

pub fn run(args: &Args) -> Outcome {
    if !io::stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        let message = "view needs a terminal on standard output; lifewarp render draws to a file";
        return Err(Failure::Failed(message.into()));
    }
    let Start { universe, steps, options, .. } = args.input.load()?;
    let window = args.window.on(universe.grid())?;
    let mut app = App::new(watch::advance(universe, steps.unwrap_or(0), &options)?, window, options);
    if io::stderr().is_terminal() {
        log::set_max_level(log::LevelFilter::Off);
    }
    let _delay = Delay::firm();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| interact(&mut app)));
    match app.close().map(|unsaved| save::rescue(&unsaved)) {
        Some(Ok(path)) => messages::print("", format_args!("the edited universe is in {path:?}")),
        Some(Err(error)) => messages::print("error: ", format_args!("the edits are lost: {error}")),
        None => {}
    }
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn interact(app: &mut App) -> Outcome {
    let mut terminal = Terminal::open().map_err(|error| {
        Failure::Failed(format!("view needs a terminal to read keys from, and found none: {error}"))
    })?;
    let mut is_stale = true;
    while !interrupt::has_come() {
        if app.tick() || is_stale {
            terminal.draw(|frame| screen::draw(app, frame))?;
        }
        let events = terminal.events(if app.is_busy() { BUSY_WAIT } else { IDLE_WAIT })?;
        is_stale = !events.is_empty();
        for key in events.iter().filter_map(Event::as_key_press_event) {
            match app.press(key) {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Interrupt) => return Err(Failure::Interrupted),
                Some(Request::Suspend) => terminal.suspend()?,
                Some(Request::Redraw) => terminal.clear()?,
                None => {}
            }
        }
    }
    Err(Failure::Interrupted)
}
