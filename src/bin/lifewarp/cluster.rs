//! `--mpi`: the main job or a search across the ranks of an MPI run.

use std::fs::File;

use lifewarp::cluster::{self, Ending, Leader, Role};
use lifewarp::{Format, Options};

use crate::failure::{Failure, Outcome};
use crate::input::Start;
use crate::interrupt::{self, Delay};
use crate::rescue::keep_if_unfit;
use crate::{advance, checkpoint, launcher, messages, search, watch};

pub fn run(args: &advance::Args) -> Outcome {
    join(&args.input.options(), |leader| lead(leader, args))
}

pub fn search(args: &search::Args) -> Outcome {
    join(&args.resources.options(), |leader| {
        args.lead(|search, haul, soups, watch| {
            tell_if_alone(leader);
            leader.search(search, haul, soups, watch, || Failure::Interrupted)
        })
    })
}

/// Only rank 0 reads, writes and speaks.
fn join(options: &Options, lead: impl FnOnce(&mut Leader) -> Outcome) -> Outcome {
    match cluster::join(options, interrupt::flag())? {
        Role::Leader(mut leader) => lead(&mut leader),
        Role::Follower(follower) => {
            let delay = Delay::firm();
            follower.follow();
            delay.answered();
            Ok(())
        }
    }
}

fn tell_if_alone(leader: &Leader) {
    if leader.ranks() == 1 {
        launcher::tell_of_copies("the launcher is not of the MPI that lifewarp was built with");
    }
}

fn lead(leader: &mut Leader, args: &advance::Args) -> Outcome {
    let (format, destination) = args.prepare()?;
    let options = leader.options().clone();
    let is_dealt = args.input.is_one_file();
    let Start { universe, steps, job_steps, .. } =
        args.input.load_with(options.clone(), |reader, bytes| {
            if is_dealt { leader.read(reader, bytes) } else { reader.read(bytes) }
        })?;
    tell_if_alone(leader);
    let (steps, window) = (steps.or(job_steps).unwrap_or(0), args.window.cells());
    let goal = watch::generation_after(universe.generation(), steps)?;
    if window.is_some() {
        args.check(format, &universe)?;
    }
    if !is_dealt {
        leader.begin(universe)?;
    }
    if window.is_none() {
        leader.check(format)?;
    }
    let _lock = args.saving.lock()?;
    let last_save = advance(leader, goal, &args.saving)?;
    let saved = args.saving.checkpoint.as_deref().filter(|_| last_save.is_ok());
    let writing = args.write(destination, |out| match window {
        Some(window) => args.write_window(&leader.cropped(window)?, format, out, &options),
        None => Ok(leader.write(format, out)?),
    });
    let save = |out: &mut File| leader.write(Format::Checkpoint, out);
    keep_if_unfit(writing, steps, args.output.as_deref(), saved, save).and(last_save)
}

/// The inner outcome is that of the last save, whose failure should not lose the result.
fn advance(leader: &mut Leader, goal: u128, saving: &checkpoint::Args) -> Outcome<Outcome> {
    let mut file = None;
    if let Some(path) = &saving.checkpoint {
        let checkpoint = leader.checkpoint(path)?;
        let saved = leader.resume(&checkpoint)?.then(|| leader.generation());
        file = Some((checkpoint, checkpoint::Saves::resuming(path, saved, goal)?));
    }
    let times = file.is_some().then(|| (saving.checkpoint_every, saving.lag()));
    let delay = Delay::firm();
    loop {
        let ending = leader.advance(goal, times)?;
        let now = leader.generation();
        if ending == Ending::Interrupted {
            watch::report_interrupt(now, goal);
        }
        let save = file.as_mut().map_or(Ok(()), |(file, saves)| saves.make(now, || Ok(leader.save(file)?)));
        match ending {
            Ending::Arrived => return Ok(save),
            Ending::Paused => {
                checkpoint::warn_of(save);
                messages::check_strict()?;
            }
            Ending::Interrupted => {
                delay.answered();
                save?;
                file.iter().for_each(|(_, saves)| saves.report());
                return Err(Failure::Interrupted);
            }
        }
    }
}
