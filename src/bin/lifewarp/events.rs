//! `lifewarp events`: when and where parts meet.

use std::cell::RefCell;
use std::io::Write;
use std::ops::ControlFlow;

use lifewarp::{Event, Progress, parse_count};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::inquiry::{Inquiry, USUAL_BOUND};
use crate::stream::Stream;
use crate::window;

const HEADER: &str = "generation,row,col,parts\n";

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("steps", |steps| steps.help("The most steps to take, such as 1000, 1e12 or 2^40 [default: a job's own, or 1e6]")))]
#[command(mut_arg("until", |until| until.help("The same, counted from generation 0")))]
#[command(mut_arg("window", |window| window.help("Keep only the meetings within MIN_ROW,MIN_COL,MAX_ROW,MAX_COL")))]
pub struct Args {
    /// Print a line of JSON for each meeting, instead of CSV
    #[arg(long)]
    json: bool,
    /// Stop after so many meetings
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_count, allow_negative_numbers = true)]
    limit: u128,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    input: input::Args,
}

#[derive(Serialize)]
struct Line<'a> {
    generation: u128,
    row: i64,
    col: i64,
    parts: &'a [String],
}

impl Args {
    fn is_wanted(&self, event: &Event) -> bool {
        let Some(window) = self.window.cells() else { return true };
        (window.min_row..=window.max_row).contains(&event.row)
            && (window.min_col..=window.max_col).contains(&event.col)
    }

    fn write(&self, out: &mut Vec<u8>, event: &Event) -> std::io::Result<()> {
        let Event { generation, row, col, ref parts, .. } = *event;
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&Line { generation, row, col, parts })?)
        } else {
            writeln!(out, "{generation},{row},{col},{}", parts.join(" "))
        }
    }
}

pub fn run(args: &Args) -> Outcome {
    let Start { universe, steps, job_steps, options, .. } = args.input.load()?;
    let max_steps = steps.or(job_steps).unwrap_or(USUAL_BOUND);
    let bound = universe.generation().saturating_add(max_steps);
    let mut inquiry = Inquiry::new(universe.generation(), bound);
    let (stream, mut count) = (RefCell::new(Stream::open()), 0);
    stream.borrow_mut().lines.extend(if args.json { "" } else { HEADER }.as_bytes());
    let stop_on = |outcome: Outcome| {
        outcome.map_or_else(|failure| ControlFlow::Break(Err(failure)), ControlFlow::Continue)
    };
    let found = |event: Event| {
        if args.is_wanted(&event) {
            let mut stream = stream.borrow_mut();
            stop_on(
                args.write(&mut stream.lines, &event).map_err(Failure::from).and_then(|()| stream.keep_up()),
            )?;
            count += 1;
        }
        if count < args.limit { ControlFlow::Continue(()) } else { ControlFlow::Break(Ok(())) }
    };
    let watch = |progress: Progress| {
        stop_on(stream.borrow_mut().flush())?;
        stop_on(inquiry.check(progress))
    };
    let outcome =
        universe.events_watched(if args.limit == 0 { 0 } else { max_steps }, &options, found, watch);
    drop(inquiry);
    // The lines before a failure are worth having, but the header alone is not.
    let flushed = if outcome.is_ok() || count > 0 { stream.borrow_mut().flush() } else { Ok(()) };
    outcome?.break_value().unwrap_or(flushed)?;
    if count == 0 && steps.is_none() && args.limit > 0 {
        log::warn!("no meeting was found within {max_steps} steps; -n looks further");
    }
    Ok(())
}
