//! `--mpi`: the main job across the ranks of an MPI run.

use std::env;

use lifewarp::cluster::{self, Ending, Leader, Role};

use crate::failure::{Failure, Outcome};
use crate::input::Start;
use crate::interrupt::{self, Delay};
use crate::{advance, checkpoint, messages, watch};

/// Only rank 0 reads, writes and speaks.
pub fn run(args: &advance::Args) -> Outcome {
    skip_search_for_network();
    let mut leader = match cluster::join(&args.input.options(), interrupt::flag())? {
        Role::Leader(leader) => leader,
        Role::Follower(follower) => {
            let delay = Delay::new();
            follower.follow();
            delay.answered();
            return Ok(());
        }
    };
    lead(&mut leader, args)
}

/// Open MPI takes a fifth of a second to look for fast networks, which ranks on one host would not use.
#[expect(unsafe_code)]
fn skip_search_for_network() {
    let [ranks, on_this_host] = ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"].map(env::var_os);
    let is_chosen = ["OMPI_MCA_pml", "OMPI_MCA_mtl"].iter().any(|name| env::var_os(name).is_some());
    if ranks.is_some() && ranks == on_this_host && !is_chosen {
        // SAFETY: the command has not started a second thread yet, so nothing reads the environment meanwhile.
        unsafe { env::set_var("OMPI_MCA_pml", "ob1") };
    }
}

fn lead(leader: &mut Leader, args: &advance::Args) -> Outcome {
    let (format, destination) = args.prepare()?;
    let options = leader.options().clone();
    let Start { universe, format: input_format, steps, job_steps, .. } =
        args.input.load_with(options, |reader, bytes| leader.read(reader, bytes))?;
    let goal = watch::generation_after(&universe, steps.or(job_steps).unwrap_or(0))?;
    if input_format.is_none() {
        leader.begin(universe)?;
    }
    leader.check(format)?;
    let last_save = advance(leader, goal, &args.saving)?;
    args.write(destination, |out| Ok(leader.write(format, out)?)).and(last_save)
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
    let delay = Delay::new();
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
