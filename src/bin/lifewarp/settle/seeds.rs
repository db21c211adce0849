//! `settle --seeds`: many soups, printed in order or summed up.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lifewarp::frontend::Seeds;
use lifewarp::{Haul, Options, Settled};

use super::report::Report;
use crate::failure::{Failure, Outcome};
use crate::haul::{self, Pace, Subject};
use crate::interrupt::Delay;
use crate::stream::Stream;
use crate::{interrupt, messages, values};

/// `FROM..TO` or `FROM..=LAST`.
pub fn parse(text: &str) -> values::Parsed<RangeInclusive<u64>> {
    let (first, end) = text.split_once("..").ok_or("expected a range such as 0..10000")?;
    let last = match end.strip_prefix('=') {
        Some(last) => Some(values::seed(last)?),
        None => values::seed(end)?.checked_sub(1),
    };
    let first = values::seed(first)?;
    Ok(first..=last.filter(|&last| last >= first).ok_or("the range is empty: FROM..TO leaves out TO")?)
}

fn count(seeds: &RangeInclusive<u64>) -> u128 {
    u128::from(seeds.end() - seeds.start()) + 1
}

pub fn list(soups: &Seeds, seeds: &RangeInclusive<u64>, options: &Options) -> Outcome {
    let (mut stream, mut pace) = (Stream::open(), Pace::new(0, Some(count(seeds))));
    let (mut done, unsettled) = (0, AtomicU64::new(0));
    let describe = |seed, settled: Option<&Settled>, text: &mut Vec<u8>| {
        unsettled.fetch_add(settled.is_none().into(), Relaxed);
        Report::new(Some(seed), settled).write_json(text).expect("a vector takes any bytes");
    };
    let mut take = |text: &[u8], lines: u64| {
        stream.lines.extend(text);
        done += lines;
        if interrupt::has_come() {
            stream.flush()?;
            let seed = u128::from(*seeds.start()) + u128::from(done);
            messages::print("", format_args!("interrupted at seed {seed}; those before it are printed"));
            return Err(Failure::Interrupted);
        }
        pace.show(done);
        stream.keep_up()
    };
    let outcome = soups.describe(options, describe, |text, lines| {
        take(text, lines).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    drop(pace);
    // The lines before a failure are worth having.
    let flushed = stream.flush();
    outcome?.break_value().map_or(flushed, Err)?;
    if messages::shows_status() {
        let settled = done - unsettled.into_inner();
        messages::note(format_args!("{settled} of {done} soups settled; --summary adds up what they left"));
    }
    Ok(())
}

pub fn sum_up(soups: &Seeds, seeds: &RangeInclusive<u64>, options: &Options, as_json: bool) -> Outcome {
    let (mut haul, mut pace, delay) = (Haul::default(), Pace::new(0, Some(count(seeds))), Delay::firm());
    let outcome = soups.sum_up(&mut haul, options, |haul| {
        pace.show(haul.soups);
        if interrupt::has_come() {
            ControlFlow::Break(Failure::Interrupted)
        } else {
            ControlFlow::Continue(())
        }
    });
    drop(pace);
    haul::conclude(&haul, (&Subject::Seeds { first_seed: *seeds.start() }, as_json), outcome, delay)
}
