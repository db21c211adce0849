//! `lifewarp render`: a picture of the end of a run, or an animation of the way.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use lifewarp::frontend::{self, MAX_FRAMES, frame_generations};
use lifewarp::{BoundingBox, Grid, Options, Picture, Universe, parse_count};

use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::output::Destination;
use crate::values::Parsed;
use crate::watch::{self, Watch};
use crate::window::{self, all_of};
use crate::{checkpoint, late, messages};

const USUAL_DELAY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("window", |window| window.help("The cells to fit: MIN_ROW,MIN_COL,MAX_ROW,MAX_COL, or \"grid\" [default: the live ones]")))]
pub struct Args {
    /// Write here, atomically: a .png of the end, or a .gif of the way
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    saving: checkpoint::Args,
}

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Look {
    /// The kind of file [default: by name]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Kind>,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    late: late::Args,
    /// The exact size in pixels [default: what fits in about 1100x1100]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The width of a cell [default: the largest that fits]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<u32>,
    /// Write each cell's number of live neighbours in it, and mark those about to change
    #[arg(long, alias = "neighbor-counts")]
    neighbour_counts: bool,
    /// Steps between the frames of a GIF [default: 1, or more if that keeps to 101 frames]
    #[arg(long, value_name = "K", value_parser = positive)]
    every: Option<u128>,
    /// The number of frames of a GIF, spread evenly from the start to the end
    #[arg(long, value_name = "N", value_parser = positive, conflicts_with = "every")]
    frames: Option<u128>,
    /// How long each frame of a GIF is shown, such as 50ms or 2s [default: 100ms]
    #[arg(long, value_name = "TIME", value_parser = delay)]
    delay: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Png,
    Gif,
}

pub fn run(args: &Args) -> Outcome {
    args.look.draw(&args.output, &args.input, &args.saving)
}

impl Look {
    pub fn of(window: window::Args) -> Self {
        Self { window, ..Self::default() }
    }

    pub fn draw(&self, output: &Path, input: &input::Args, saving: &checkpoint::Args) -> Outcome {
        let kind = self.kind(output, saving)?;
        saving.check_apart_from(Some(output))?;
        let destination = Destination::open(Some(output))?;
        if matches!(destination, Destination::Stdout) && io::stdout().is_terminal() {
            return Err(Failure::Usage("a picture is not written to a terminal; try lifewarp view".into()));
        }
        let loaded = input.load()?;
        let ((first, last), Start { universe, options, .. }) = (self.late.span(&loaded)?, loaded);
        let (picture, now) = (self.picture(universe.grid())?.options(&options), universe.generation());
        if kind == Kind::Png {
            let draw = |end: &Universe| {
                destination.write(|out| {
                    self.tell_window(&picture, end).and_then(|()| Ok(picture.write_png(end, out)?))
                })
            };
            return saving.advance(universe, last - now, &options, Some(output), draw);
        }
        let too_many = || {
            Failure::Usage(format!("a GIF has at most {MAX_FRAMES} frames; raise --every or lower --frames"))
        };
        let generations =
            frame_generations(first, last - first, self.every, self.frames).ok_or_else(too_many)?;
        let universe = if first > now { watch::advance(universe, first - now, &options)? } else { universe };
        let film = Film { generations, options };
        let picture = if self.window.window.is_some() { picture } else { film.fit(picture, &universe)? };
        self.tell_window(&picture, &universe)?;
        destination.write(|out| film.write(&picture, universe, self.delay.unwrap_or(USUAL_DELAY), out))
    }

    /// Says which cells are shown, if the user has not.
    fn tell_window(&self, picture: &Picture, universe: &Universe) -> Outcome {
        if self.window.window.is_some() {
            return Ok(());
        }
        let shown @ BoundingBox { min_row, min_col, max_row, max_col, .. } = picture.shown(universe)?;
        let message = format!("the picture shows --window {min_row},{min_col},{max_row},{max_col}");
        match all_of(universe.grid()) {
            Some(grid) if grid != shown => {
                messages::note(format_args!("{message}; --window grid shows the whole grid"))
            }
            None if messages::shows_status() => messages::note(message),
            _ => log::info!("{message}"),
        }
        Ok(())
    }

    fn kind(&self, output: &Path, saving: &checkpoint::Args) -> Outcome<Kind> {
        let extension = if output.as_os_str() == "-" { Some("png".as_ref()) } else { output.extension() };
        let kind = self.to.or_else(|| Kind::from_str(extension?.to_str()?, true).ok()).ok_or_else(|| {
            Failure::Usage(format!(
                "expected a picture's name that ends in .png or .gif, or --to; found {output:?}"
            ))
        })?;
        if kind == Kind::Png && (self.every.is_some() || self.frames.is_some() || self.delay.is_some()) {
            return Err(Failure::Usage("--every, --frames and --delay are for a GIF, not a PNG".into()));
        }
        if kind == Kind::Gif && saving.checkpoint.is_some() {
            return Err(Failure::Usage("--checkpoint is for a PNG: a GIF needs the whole way".into()));
        }
        Ok(kind)
    }

    fn picture(&self, grid: Grid) -> Outcome<Picture> {
        let mut picture = Picture::new().neighbour_counts(self.neighbour_counts);
        if let Some(window) = self.window.on(grid)? {
            picture = picture.window(window);
        }
        if let Some((width, height)) = self.size {
            picture = picture.pixels(width, height);
        }
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels);
        }
        picture.check(grid).map_err(|error| Failure::Usage(error.to_string()))?;
        Ok(picture)
    }
}

/// The frames of an animation. They are not kept, as each may take most of the memory.
struct Film {
    generations: Vec<u128>,
    options: Options,
}

impl Film {
    /// Those after the start. The caller holds `held` bytes meanwhile.
    fn frames(&self, start: Universe, held: u64) -> Outcome<impl Iterator<Item = Outcome<Universe>>> {
        let mut watch = Watch::new(start.generation(), self.generations[self.generations.len() - 1]);
        let mut run = watch.start(start, &frontend::beside(&self.options, held))?;
        Ok(self.generations[1..].iter().map(move |&generation| {
            watch.advance_to(&mut run, generation)?;
            Ok(run.universe()?)
        }))
    }

    /// Makes room for every frame, by a run of its own.
    fn fit(&self, mut picture: Picture, start: &Universe) -> Outcome<Picture> {
        for frame in
            [Ok(start.clone())].into_iter().chain(self.frames(start.clone(), frontend::bytes_of(start))?)
        {
            let Some(cells) = frame?.bounding_box() else { break };
            picture = picture.include(cells);
            if Some(cells) == all_of(start.grid()) {
                break;
            }
        }
        Ok(picture)
    }

    fn write(&self, picture: &Picture, start: Universe, delay: Duration, out: impl Write) -> Outcome {
        let mut animation = picture.start_gif(&start, delay, out)?;
        for frame in self.frames(start, frontend::bytes_of_animation(&animation))? {
            animation.add_frame(&frame?)?;
        }
        Ok(animation.finish().map(drop)?)
    }
}

/// `WIDTHxHEIGHT`, or one side of a square.
fn size(text: &str) -> Parsed<(u32, u32)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = width.trim().parse().ok().zip(height.trim().parse().ok());
    Ok(size.ok_or("expected pixels as WIDTHxHEIGHT, such as 800x600")?)
}

fn positive(text: &str) -> Parsed<u128> {
    Ok(Some(parse_count(text)?).filter(|&count| count > 0).ok_or("expected 1 or more")?)
}

/// The range is that of [`Picture::start_gif`], which is called only after a run.
fn delay(text: &str) -> Parsed<Duration> {
    let delay =
        humantime::parse_duration(text).ok().filter(|delay| (20..=600_000).contains(&delay.as_millis()));
    Ok(delay.ok_or("expected a time from 20ms to 10m, such as 50ms or 2s")?)
}
