//! `settle --seeds`: many soups, a thread each, printed in order.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use lifewarp::{Options, frontend};

use super::report::Report;
use crate::failure::{Failure, Outcome};
use crate::stream::Stream;
use crate::{input, interrupt, messages, meter, values};

/// How far the threads may get ahead of a slow soup, or of a slow reader.
const MAX_PENDING: usize = 1 << 12;
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// A seed, and where its line of output goes.
type Task = (u64, SyncSender<Outcome<Vec<u8>>>);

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

pub fn run(input: &input::Args, seeds: RangeInclusive<u64>, max_steps: u128) -> Outcome {
    let options = input.options();
    let jobs = seeds.size_hint().0.clamp(1, frontend::thread_count(&options));
    let (tasks, queue) = mpsc::channel();
    let (queue, is_over) = (Mutex::new(queue), AtomicBool::new(false));
    let next_task = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    let work = || {
        let options = frontend::share(&options, jobs);
        while let Some((seed, line)) = next_task().filter(|_: &Task| !is_over.load(Relaxed)) {
            // Once the command is ending, nobody waits for the line.
            let _ = line.send(settle(input, seed, max_steps, &options, &is_over));
        }
    };
    let mut stream = Stream::open();
    thread::scope(|scope| {
        let start = || frontend::thread_builder().spawn_scoped(scope, work);
        start().map_err(|error| Failure::Failed(format!("cannot start a thread: {error}")))?;
        // Where the system refuses more, fewer will do.
        (1..jobs).map_while(|_| start().ok()).for_each(drop);
        let outcome = print_in_order(&mut stream, seeds, tasks);
        is_over.store(true, Relaxed);
        messages::set_status("");
        // The lines before a failure are worth having.
        outcome.and(stream.flush())
    })
}

fn settle(
    input: &input::Args,
    seed: u64,
    max_steps: u128,
    options: &Options,
    is_over: &AtomicBool,
) -> Outcome<Vec<u8>> {
    let watch = |_| if is_over.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let outcome = input.soup(seed)?.settle_watched(max_steps, options, watch);
    let outcome = outcome.map_err(|error| Failure::Failed(format!("seed {seed}: {error}")))?;
    let settled = outcome.continue_value().ok_or(Failure::Interrupted)?;
    let mut line = Vec::new();
    Report::new(Some(seed), settled.as_ref()).write_json(&mut line)?;
    Ok(line)
}

fn print_in_order(stream: &mut Stream, seeds: RangeInclusive<u64>, tasks: Sender<Task>) -> Outcome {
    let (mut unsent, mut pending) = (seeds.clone(), VecDeque::<Receiver<_>>::new());
    let mut tally = Tally { seeds: seeds.clone(), started: Instant::now(), shown: Instant::now() };
    for seed in seeds {
        for seed in unsent.by_ref().take(MAX_PENDING - pending.len()) {
            let (line, receiver) = mpsc::sync_channel(1);
            // If the queue is gone, the receiver says so.
            let _ = tasks.send((seed, line));
            pending.push_back(receiver);
        }
        let line = loop {
            let received = pending[0].recv_timeout(LOOK_EVERY);
            if interrupt::has_come() {
                stream.flush()?;
                messages::print("", format_args!("interrupted at seed {seed}; those before it are printed"));
                return Err(Failure::Interrupted);
            }
            stream.keep_up()?;
            tally.show(seed);
            match received {
                Ok(line) => break line?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::Failed(format!("seed {seed}: its thread failed")));
                }
            }
        };
        pending.pop_front();
        stream.lines.extend(line);
    }
    Ok(())
}

/// The line of progress on a terminal.
struct Tally {
    seeds: RangeInclusive<u64>,
    started: Instant,
    shown: Instant,
}

impl Tally {
    fn show(&mut self, seed: u64) {
        if self.shown.elapsed() >= meter::FIRST_LINE && messages::shows_status() {
            let done = (seed - self.seeds.start()) as f64;
            let (left, rate) =
                ((self.seeds.end() - seed) as f64 + 1.0, done / self.started.elapsed().as_secs_f64());
            let time_left =
                if done > 0.0 { format!(", {} left", meter::time(left / rate)) } else { String::new() };
            let percent = (100.0 * done / (done + left)) as u8;
            messages::set_status(&format!("seed {seed} ({percent}%), {rate:.0} soups/s{time_left}"));
            self.shown = Instant::now();
        }
    }
}
