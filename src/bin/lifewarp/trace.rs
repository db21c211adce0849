//! `lifewarp trace`: the population and the bounding box on the way, as CSV.

use std::io::Write;
use std::path::PathBuf;

use lifewarp::frontend::{self, Plot};
use lifewarp::{Summary, Universe, parse_count};

use crate::failure::Outcome;
use crate::input::{self, Start};
use crate::output::Destination;
use crate::stream::Stream;
use crate::watch::{self, Watch};
use crate::{late, window};

const HEADER: &str = "generation,population,min_row,min_col,max_row,max_col\n";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Print a row every K steps, and at the end
    #[arg(long, value_name = "K", default_value = "1", value_parser = interval, allow_negative_numbers = true)]
    every: u128,
    /// Print a row at each power of two instead, and plot on logarithmic axes
    #[arg(long, conflicts_with = "every")]
    doubling: bool,
    /// Also draw the population over time
    #[arg(long, value_name = "FILE.svg", value_parser = svg_name)]
    plot: Option<PathBuf>,
    #[command(flatten)]
    late: late::Args,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    input: input::Args,
}

fn interval(text: &str) -> Result<u128, String> {
    match parse_count(text).map_err(|error| error.to_string())? {
        0 => Err("expected at least 1 step".into()),
        steps => Ok(steps),
    }
}

fn svg_name(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.extension() {
        _ if text == "-" => Err("standard output carries the CSV; name a file"),
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => Err("a plot is SVG; name it FILE.svg"),
        _ => Ok(path),
    }
}

fn title(universe: &Universe) -> String {
    let size = frontend::size_of_grid(universe.grid()).map(|size| format!(", {}", size.replace('x', "×")));
    format!(
        "Population under {} ({}{})",
        universe.rule(),
        universe.grid().topology(),
        size.unwrap_or_default()
    )
}

pub fn run(args: &Args) -> Outcome {
    let plot_file = args.plot.as_deref().map(|path| Destination::open(Some(path))).transpose()?;
    let loaded = args.input.load()?;
    let ((first, last), Start { universe, options, .. }) = (args.late.span(&loaded)?, loaded);
    let mut plot = plot_file.as_ref().map(|_| Plot::new(title(&universe), (first, last), args.doubling));
    let mut watch = Watch::new(universe.generation(), last);
    let mut run = watch.start(universe, &options)?;
    let mut stream = Stream::open();
    stream.lines.extend(HEADER.as_bytes());
    stream.flush()?;
    let outcome =
        frontend::samples(first, last, (!args.doubling).then_some(args.every)).try_for_each(|generation| {
            watch.advance_in_slices(&mut run, generation, watch::SLICE, |_, _| stream.flush())?;
            let Summary { population, bounding_box, .. } =
                frontend::summary(&mut run, args.window.cells(), &options)?;
            plot.iter_mut().for_each(|plot| plot.add(generation, population));
            write!(stream.lines, "{generation},{population},")?;
            match bounding_box {
                Some(b) => writeln!(stream.lines, "{},{},{},{}", b.min_row, b.min_col, b.max_row, b.max_col)?,
                None => writeln!(stream.lines, ",,,")?,
            }
            stream.keep_up()
        });
    watch.clear();
    // The rows before a failure are worth having.
    outcome.and(stream.flush())?;
    plot_file.zip(plot).map_or(Ok(()), |(file, plot)| file.write(|out| Ok(plot.write(out)?)))
}
