//! `--checkpoint`: a run that saves on its way and resumes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lifewarp::frontend::printable;
use lifewarp::{Checkpoint, CheckpointLock, Format, Options, Universe};

use crate::failure::{Failure, Outcome};
use crate::interrupt::{Delay, Leftover};
use crate::rescue::keep_if_unfit;
use crate::watch::{self, SLICE, Watch};
use crate::{messages, values};

/// The most work that an interrupt should cost.
const MAX_LAG: Duration = Duration::from_secs(5);
/// A shorter slice could be over before any work has started.
const MIN_SLICE: Duration = Duration::from_millis(1);

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Long runs")]
pub struct Args {
    /// Save here on the way, on interrupt and at the end. The same job resumes from the file
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves, such as 30s, 10m or 2h
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = values::time, requires = "checkpoint")]
    pub checkpoint_every: Duration,
}

impl Args {
    /// Fails if `output` would replace the checkpoint.
    pub fn check_apart_from(&self, output: Option<&Path>) -> Outcome {
        let place = |path: &Path| {
            let folder = || {
                Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
            };
            path.canonicalize().ok().or_else(folder)
        };
        match self.checkpoint.as_deref() {
            Some(path) if path.as_os_str() == "-" => {
                Err(Failure::Usage("--checkpoint needs a file's name".into()))
            }
            Some(path) if place(path).is_some_and(|place_of| output.and_then(place) == Some(place_of)) => {
                Err(Failure::Usage("--checkpoint and --output name the same file".into()))
            }
            _ => Ok(()),
        }
    }

    /// Fails if another run has the checkpoint, and keeps it from others while the result lives.
    pub fn lock(&self) -> Outcome<Option<(CheckpointLock, Leftover)>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        let _delay = Delay::firm();
        let lock = CheckpointLock::new(path)?;
        let leftover = Leftover::new(lock.file());
        Ok(Some((lock, leftover)))
    }

    /// Gives `finish` the universe `steps` later. It does so even if the last save fails. A result that does not fit
    /// the `output` is kept.
    pub fn advance(
        &self,
        start: Universe,
        steps: u128,
        options: &Options,
        output: Option<&Path>,
        finish: impl FnOnce(&Universe) -> Outcome,
    ) -> Outcome {
        let finish = |end: Universe, saved| {
            let save = |out: &mut File| end.write_with(Format::Checkpoint, out, options);
            keep_if_unfit(finish(&end), steps, output, saved, save)
        };
        let Some(path) = &self.checkpoint else {
            return finish(watch::advance(start, steps, options)?, None);
        };
        let _lock = self.lock()?;
        let goal = watch::generation_after(start.generation(), steps)?;
        let file = Checkpoint::new(path, &start, options)?;
        let resumed = file.load()?;
        let mut saves = Saves::resuming(path, resumed.as_ref().map(Universe::generation), goal)?;
        let universe = resumed.unwrap_or(start);

        let mut watch = Watch::new(universe.generation(), goal).saving();
        let mut run = watch.start(universe, options)?.max_lag(self.lag());
        let (slice, mut since) = (self.checkpoint_every.clamp(MIN_SLICE, SLICE), Instant::now());
        watch.advance_in_slices(&mut run, goal, slice, |run, interrupted| {
            if (interrupted || since.elapsed() >= self.checkpoint_every) && saves.is_behind(run.generation())
            {
                let save = saves.make(run.generation(), || Ok(file.save(&run.universe()?)?));
                if interrupted {
                    save?
                } else {
                    warn_of(save)
                }
                since = Instant::now();
            }
            if interrupted {
                saves.report();
            }
            messages::check_strict()
        })?;
        drop(watch);
        let delay = Delay::firm();
        let end = run.into_universe()?;
        let last_save = saves.make(end.generation(), || Ok(file.save(&end)?));
        drop(delay);
        finish(end, last_save.is_ok().then_some(path)).and(last_save)
    }

    /// How far the state that can be saved may fall behind the work.
    pub fn lag(&self) -> Duration {
        self.checkpoint_every.min(MAX_LAG)
    }
}

/// What a checkpoint holds so far.
pub struct Saves {
    name: String,
    generation: Option<u128>,
}

impl Saves {
    /// Fails if the saved generation is past the `goal`.
    pub fn resuming(path: &Path, generation: Option<u128>, goal: u128) -> Outcome<Self> {
        let name = printable(&path.to_string_lossy());
        match generation {
            Some(saved) if saved > goal => {
                let fault = format!("the checkpoint is at generation {saved}, past the {goal} asked for");
                return Err(Failure::Failed(format!("{name}: {fault}; name another file")));
            }
            Some(saved) => log::info!("resuming from generation {saved} in {name}"),
            None => {}
        }
        Ok(Self { name, generation })
    }

    fn is_behind(&self, generation: u128) -> bool {
        self.generation < Some(generation)
    }

    /// Calls `save` if that would be progress. The caller holds a firm [`Delay`].
    pub fn make(&mut self, generation: u128, save: impl FnOnce() -> Outcome) -> Outcome {
        if self.is_behind(generation) {
            save()?;
            self.generation = Some(generation);
            log::info!("saved generation {generation} in {}", self.name);
        }
        Ok(())
    }

    pub fn report(&self) {
        let (name, generation) = (&self.name, self.generation.unwrap_or_default());
        messages::print("", format_args!("{name} holds generation {generation}; the same command resumes"));
    }
}

/// For a save on the way. A disk that is full now may not be later, and the run may end without needing it.
pub fn warn_of(save: Outcome) {
    if let Err(Failure::Failed(message)) = save {
        log::warn!("{message}; the run goes on");
    }
}
