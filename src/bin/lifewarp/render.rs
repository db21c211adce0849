//! `lifewarp render`: a picture of the end of a run, or an animation of the way.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use lifewarp::frontend::{MAX_FRAMES, frame_generations};
use lifewarp::{BoundingBox, Grid, Options, Picture, Universe, parse_count};

use crate::checkpoint;
use crate::failure::{Failure, Outcome};
use crate::input::{self, Start};
use crate::output::Destination;
use crate::values::{Parsed, Window, window};
use crate::watch::{self, Watch};

const USUAL_DELAY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write here, atomically: a .png of the end, or a .gif of the way
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The kind of file [default: by name]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Kind>,
    /// The cells to fit: MIN_ROW,MIN_COL,MAX_ROW,MAX_COL, or "grid" [default: the live ones]
    #[arg(long, value_name = "CELLS", value_parser = window, allow_hyphen_values = true)]
    window: Option<Window>,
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
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    saving: checkpoint::Args,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Png,
    Gif,
}

pub fn run(args: &Args) -> Outcome {
    let kind = args.kind()?;
    args.saving.check_apart_from(Some(&args.output))?;
    let destination = Destination::open(Some(&args.output))?;
    if matches!(destination, Destination::Stdout) && io::stdout().is_terminal() {
        return Err(Failure::Usage("a picture is not written to a terminal; try lifewarp view".into()));
    }
    let Start { universe, steps, job_steps, options, .. } = args.input.load()?;
    let (picture, steps) = (args.picture(universe.grid())?, steps.or(job_steps).unwrap_or(0));
    if kind == Kind::Png {
        let draw = |end| destination.write(|out| Ok(picture.write_png(&end, out)?));
        return args.saving.advance(universe, steps, &options, draw);
    }
    watch::generation_after(&universe, steps)?;
    let too_many =
        || Failure::Usage(format!("a GIF has at most {MAX_FRAMES} frames; raise --every or lower --frames"));
    let generations =
        frame_generations(universe.generation(), steps, args.every, args.frames).ok_or_else(too_many)?;
    let film = Film { generations, options };
    let picture = if args.window.is_some() { picture } else { film.fit(picture, &universe)? };
    destination.write(|out| film.write(&picture, universe, args.delay.unwrap_or(USUAL_DELAY), out))
}

impl Args {
    fn kind(&self) -> Outcome<Kind> {
        let extension =
            if self.output.as_os_str() == "-" { Some("png".as_ref()) } else { self.output.extension() };
        let kind = self.to.or_else(|| Kind::from_str(extension?.to_str()?, true).ok()).ok_or_else(|| {
            Failure::Usage(format!(
                "expected a name that ends in .png or .gif, or --to; found {:?}",
                self.output
            ))
        })?;
        if kind == Kind::Png && (self.every.is_some() || self.frames.is_some() || self.delay.is_some()) {
            return Err(Failure::Usage("--every, --frames and --delay are for a GIF, not a PNG".into()));
        }
        if kind == Kind::Gif && self.saving.checkpoint.is_some() {
            return Err(Failure::Usage("--checkpoint is for a PNG: a GIF needs the whole way".into()));
        }
        Ok(kind)
    }

    fn picture(&self, grid: Grid) -> Outcome<Picture> {
        let mut picture = Picture::new().neighbour_counts(self.neighbour_counts);
        if let Some(window) = self.window {
            picture = picture.window(match window {
                Window::Cells(cells) => cells,
                Window::Grid => {
                    all_of(grid).ok_or(Failure::Usage("--window grid needs a finite grid".into()))?
                }
            });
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

/// The cells of a finite grid, or its corner if it has none.
pub fn all_of(grid: Grid) -> Option<BoundingBox> {
    let last = |side: u64| side.saturating_sub(1) as i64;
    grid.size().map(|(rows, cols)| BoundingBox::new((0, 0), (last(rows), last(cols))))
}

/// The frames of an animation. They are not kept, as each may take most of the memory.
struct Film {
    generations: Vec<u128>,
    options: Options,
}

impl Film {
    fn frames(&self, start: Universe) -> Outcome<impl Iterator<Item = Outcome<Universe>>> {
        let mut watch = Watch::new(start.generation(), self.generations[self.generations.len() - 1]);
        let mut run = watch.start(start, &self.options)?;
        Ok(self.generations.iter().map(move |&generation| {
            watch.advance_to(&mut run, generation)?;
            Ok(run.universe()?)
        }))
    }

    /// Makes room for every frame, by a run of its own.
    fn fit(&self, mut picture: Picture, start: &Universe) -> Outcome<Picture> {
        for frame in self.frames(start.clone())? {
            let Some(cells) = frame?.bounding_box() else { break };
            picture = picture.include(cells);
            if Some(cells) == all_of(start.grid()) {
                break;
            }
        }
        Ok(picture)
    }

    fn write(&self, picture: &Picture, start: Universe, delay: Duration, out: impl Write) -> Outcome {
        let mut frames = self.frames(start)?;
        let first = frames.next().expect("the end of the run is a frame");
        let mut animation = picture.start_gif(&first?, delay, out)?;
        for frame in frames {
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
