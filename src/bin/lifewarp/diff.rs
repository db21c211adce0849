//! `lifewarp diff`: the cells in which two states differ.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifewarp::frontend::{self, Gate, Move, printable};
use lifewarp::{Format, Grid, Options, Reader, Universe, parse_count};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::input::{self, ResourceArgs};
use crate::output::Destination;
use crate::{messages, values, window};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Exit status: 0 if the live cells are the same, 1 if they differ, 2 on any trouble.")]
#[command(mut_arg("window", |window| window.help("Compare only the cells in MIN_ROW,MIN_COL,MAX_ROW,MAX_COL")))]
pub struct Args {
    /// A state in any format, bare pairs included, or - for standard input. A job takes no steps
    a: PathBuf,
    /// The state to compare it with
    b: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// List at most so many of the cells that only one has
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_count, allow_negative_numbers = true)]
    limit: u128,
    #[command(flatten)]
    window: window::Args,
    /// Place both on a grid of this size, as the main command does
    #[arg(long, value_name = "ROWSxCOLS", value_parser = values::size)]
    grid: Option<(u64, u64)>,
    /// The format of both, or of each as in pairs,board [default: by content]
    #[arg(long, value_name = "FORMAT", value_parser = formats)]
    from: Option<[Format; 2]>,
    /// Read both as boards whose live cells are this symbol, or those that --from calls boards
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    alive: Option<String>,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    messages: messages::Args,
}

fn formats(text: &str) -> values::Parsed<[Format; 2]> {
    let (a, b) = text.split_once(',').unwrap_or((text, text));
    Ok([values::readable_format(a)?, values::readable_format(b)?])
}

#[derive(Serialize)]
struct Report {
    equal: bool,
    both: u128,
    a: Side,
    b: Side,
    /// The move that makes A into B, if there is one and they differ.
    shift: Option<[i64; 2]>,
    /// Whether they differ only in that rows and columns are swapped.
    transposed: bool,
}

#[derive(Serialize)]
struct Side {
    population: u128,
    only: u128,
    first: Vec<(i64, i64)>,
}

/// As for `diff`, status 1 means a difference and nothing else.
pub fn run(args: &Args) -> Outcome {
    let as_trouble = |failure| match failure {
        Failure::Failed(message) | Failure::Unfit(message) => Failure::Usage(message),
        other => other,
    };
    let report = args.compare().map_err(as_trouble)?;
    let names = [&args.a, &args.b].map(|path| name(path));
    let written = Destination::Stdout
        .write(|out| Ok(if args.json { report.write_json(out) } else { report.write_text(out, &names) }?));
    match written.map_err(as_trouble) {
        Ok(()) | Err(Failure::ClosedPipe) if !report.equal => Err(Failure::Different),
        outcome => outcome,
    }
}

fn name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { printable(&path.to_string_lossy()) }
}

impl Args {
    fn compare(&self) -> Outcome<Report> {
        self.messages.start_logging();
        if [&self.a, &self.b].iter().all(|path| path.as_os_str() == "-") {
            return Err(Failure::Usage("only one of the two can be standard input".into()));
        }
        let options = self.resources.options();
        let a = self.read(0, &options)?;
        let b = self.read(1, &frontend::beside(&options, frontend::bytes_of(&a)))?;
        messages::check_strict()?;
        let side = |own: &Universe, other: &Universe| -> Outcome<Side> {
            let only = frontend::combined(own, other, Gate::AndNot, &options)?;
            let count = only.population();
            let listed = usize::try_from(count.min(self.limit)).unwrap_or(usize::MAX);
            let mut first = Vec::new();
            first
                .try_reserve_exact(listed)
                .map_err(|_| Failure::Failed("too many cells to list; lower --limit".into()))?;
            first.extend(only.cells().take(listed));
            Ok(Side { population: own.population(), only: count, first })
        };
        let sides = [side(&a, &b)?, side(&b, &a)?];
        let (equal, both) = (sides.iter().all(|side| side.only == 0), sides[0].population - sides[0].only);
        // These are the usual slips in another program's output. Failing to look for them is no trouble.
        let makes_b = |step: Move| {
            let moved = || {
                frontend::moved(&a, &[step], false, &options)
                    .ok()
                    .filter(|moved| moved.bounding_box() == b.bounding_box())
            };
            let rest = |moved| frontend::combined(&moved, &b, Gate::AndNot, &options).ok();
            !equal
                && sides[0].only == sides[1].only
                && moved().and_then(rest).is_some_and(|rest| rest.population() == 0)
        };
        let shift = a
            .bounding_box()
            .zip(b.bounding_box())
            .and_then(|(a, b)| Some([b.min_row.checked_sub(a.min_row)?, b.min_col.checked_sub(a.min_col)?]));
        let (shift, transposed) =
            (shift.filter(|&[rows, cols]| makes_b(Move::Shift(rows, cols))), makes_b(Move::Transpose));
        let [a, b] = sides;
        Ok(Report { equal, both, a, b, shift, transposed })
    }

    /// Only the cells are kept: not the grid or the rule.
    fn read(&self, index: usize, options: &Options) -> Outcome<Universe> {
        let (mut reader, format) =
            (frontend::for_states(Reader::new()).options(options), self.from.map(|both| both[index]));
        reader = format.into_iter().fold(reader, Reader::format);
        reader = self.grid.into_iter().fold(reader, |reader, (rows, cols)| reader.size(rows, cols));
        let may_be_board = format.is_none_or(|format| matches!(format, Format::Board | Format::Csv));
        reader = self.alive.as_deref().filter(|_| may_be_board).into_iter().fold(reader, Reader::alive);
        let input =
            input::read(reader, Some([&self.a, &self.b][index]), |reader, bytes| reader.read(bytes))??;
        let cells = input.universe.with_rule(Default::default()).with_grid(Grid::INFINITE)?;
        self.window.crop(&cells, options)
    }
}

impl Report {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }

    fn write_text(&self, out: &mut dyn Write, [a, b]: &[String; 2]) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(out, "in both: {}", self.both)?;
        for (name, side) in [(a, &self.a), (b, &self.b)] {
            writeln!(out, "only in {name}: {} of {}", side.only, side.population)?;
            side.first.iter().try_for_each(|(row, col)| writeln!(out, "  {row} {col}"))?;
            if !side.first.is_empty() && side.only > side.first.len() as u128 {
                writeln!(out, "  and {} more", side.only - side.first.len() as u128)?;
            }
        }
        if let Some([rows, cols]) = self.shift {
            writeln!(out, "{b} is {a} with --shift {rows},{cols}")?;
        } else if self.transposed {
            writeln!(out, "{b} is {a} with rows and columns swapped")?;
        }
        out.flush()
    }
}
