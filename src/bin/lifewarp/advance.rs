//! The main job: read a universe, step it, write it.

use std::io::Write;
use std::path::PathBuf;

use lifewarp::frontend::{excerpt, format_of, is_picture_name};
use lifewarp::{Format, Options, Universe};

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::output::Destination;
use crate::{checkpoint, messages, render, values, window};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write here, atomically. The name chooses the format (.rle .mc .cells .lif .job .csv .pbm .png); .gz compresses
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// pairs, population, job, board, csv, rle, mc, plaintext, life106, apgcode, pbm or checkpoint [default: by name, else pairs]
    #[arg(long, value_name = "FORMAT", value_parser = values::writable_format)]
    to: Option<Format>,
    #[command(flatten)]
    pub window: window::Args,
    #[command(flatten)]
    pub input: input::Args,
    #[command(flatten)]
    pub saving: checkpoint::Args,
    /// Share the job among the ranks that mpirun or srun has started
    #[arg(long)]
    mpi: bool,
}

pub fn run(args: &Args) -> Outcome {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return crate::cluster::run(args);
        #[cfg(not(feature = "mpi"))]
        return Err(crate::launcher::no_mpi());
    }
    let output = args.output.as_deref();
    if let Some(name) = output.filter(|name| is_picture_name(name) && args.to.is_none()) {
        return render::Look::of(args.window).draw(name, &args.input, &args.saving);
    }
    let (format, destination) = args.prepare()?;
    let Start { universe, steps, job_steps, options, .. } = args.input.load()?;
    args.check(format, &universe)?;
    args.saving.advance(universe, steps.or(job_steps).unwrap_or(0), &options, output, |end| {
        args.write(destination, |out| args.write_window(end, format, out, &options))
    })
}

impl Args {
    /// Fails now, before any work, if the result could not be written.
    pub fn prepare(&self) -> Outcome<(Format, Destination)> {
        let output = self.output.as_deref();
        if let Some(name) = output.filter(|name| is_picture_name(name)) {
            let advice = "choose another name, or draw it with lifewarp render";
            return Err(Failure::Usage(format!(
                "{name:?} is the name of a picture, and would not be one; {advice}"
            )));
        }
        self.saving.check_apart_from(output)?;
        let format = self.to.or(output.and_then(|path| format_of(path).0)).unwrap_or(Format::Pairs);
        Ok((format, Destination::open(output)?))
    }

    /// Fails if the format cannot hold what will be written of this universe.
    pub fn check(&self, format: Format, start: &Universe) -> Outcome {
        let Some(window) = self.window.cells() else { return Ok(format.check(start)?) };
        let empty = Universe::new(start.grid(), [])?.with_rule(start.rule());
        Ok(format.check(&excerpt(&empty, window, format, &Options::new())?)?)
    }

    pub fn write_window(
        &self,
        end: &Universe,
        format: Format,
        out: &mut (dyn Write + Send),
        options: &Options,
    ) -> Outcome {
        let part = self.window.cells().map(|window| excerpt(end, window, format, options)).transpose()?;
        Ok(part.as_ref().unwrap_or(end).write_with(format, out, options)?)
    }

    pub fn write(
        &self,
        destination: Destination,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> Outcome,
    ) -> Outcome {
        let compress = self.output.as_deref().is_some_and(|path| format_of(path).1);
        destination.write_packed(compress, |out| fill(out).and_then(|()| messages::check_strict()))
    }
}
