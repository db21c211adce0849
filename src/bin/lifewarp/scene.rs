//! The options that place, turn and combine a command's inputs. They take effect in the order given.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command};
use lifewarp::Axis;
use lifewarp::frontend::{Gate, Move};

use crate::values::{self, Parsed};

#[derive(Clone)]
pub enum Source {
    Named(String),
    /// A file, or else a name.
    Either(PathBuf),
}

/// An input after the first.
#[derive(Clone)]
pub struct Part {
    pub gate: Gate,
    pub source: Source,
    pub moves: Vec<Move>,
}

#[derive(Default)]
pub struct Args {
    /// Those that come before any part.
    pub moves: Vec<Move>,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
enum Step {
    Move(Move),
    Part(Gate, Source),
}

/// An option's name, its value's, its help and its parser.
type Flag = (&'static str, Option<&'static str>, &'static str, fn(&str) -> Parsed<Step>);

const FLAGS: [Flag; 10] = [
    (
        "pattern",
        Some("NAME"),
        "Start from a built-in pattern, such as glider or acorn, or add it. lifewarp patterns lists them",
        |name| Ok(Step::Part(Gate::Or, Source::Named(name.into()))),
    ),
    ("add", Some("INPUT"), "Add the cells of a file or a built-in pattern", |input| part(Gate::Or, input)),
    ("remove", Some("INPUT"), "Remove the cells of one", |input| part(Gate::AndNot, input)),
    ("intersect", Some("INPUT"), "Keep only the cells that it has too", |input| part(Gate::And, input)),
    ("xor", Some("INPUT"), "Toggle its cells", |input| part(Gate::Xor, input)),
    ("shift", Some("ROWS,COLS"), "Move the last input down and right", |text| {
        values::cell(text).map(|[rows, cols]| Step::Move(Move::Shift(rows, cols)))
    }),
    ("at", Some("ROW,COL"), "Put the top-left corner of its bounding box here", |text| {
        values::cell(text).map(|[row, col]| Step::Move(Move::To(row, col)))
    }),
    (
        "rotate",
        Some("TURNS"),
        "Turn it anticlockwise by quarter turns, about the middle of the grid or cell 0,0 of the plane",
        rotation,
    ),
    ("flip", Some("AXIS"), "Reverse the order of its rows or cols", flip),
    ("transpose", None, "Swap its rows and columns", |_| Ok(Step::Move(Move::Transpose))),
];

fn part(gate: Gate, input: &str) -> Parsed<Step> {
    Ok(Step::Part(gate, Source::Either(input.into())))
}

/// More turns are likely to be degrees.
fn rotation(text: &str) -> Parsed<Step> {
    let turns = text.trim().parse().ok().filter(|turns| (-4..=4).contains(turns));
    Ok(Step::Move(Move::Rotate(
        turns.ok_or("expected quarter turns from -4 to 4, such as 1 for 90 degrees anticlockwise")?,
    )))
}

fn flip(text: &str) -> Parsed<Step> {
    match text.to_ascii_lowercase().as_str() {
        "rows" | "row" | "0" => Ok(Step::Move(Move::Flip(Axis::Rows))),
        "cols" | "col" | "columns" | "1" => Ok(Step::Move(Move::Flip(Axis::Cols))),
        _ => Err("expected rows, for top to bottom, or cols, for left to right".into()),
    }
}

impl Source {
    /// The file, if there is one of that name or the name is like a file's.
    pub fn file(&self) -> Option<&Path> {
        let Self::Either(path) = self else { return None };
        let is_like_file = path.as_os_str() == "-" || path.to_string_lossy().contains(['.', '/', '\\']);
        (is_like_file || path.is_file()).then_some(path)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Named(name) => name.clone(),
            Self::Either(path) => path.to_string_lossy().into_owned(),
        }
    }
}

impl Args {
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.parts.is_empty()
    }
}

// The derived parser would keep each option's values apart, and lose their order.
impl clap::Args for Args {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, value_name, help, parser)| {
            let arg = Arg::new(name).long(name).help(help).action(ArgAction::Append).value_parser(parser);
            let arg = arg.help_heading("Placing and combining (in the order given)");
            match value_name {
                Some(value_name) => arg
                    .value_name(value_name)
                    .allow_hyphen_values(value_name != "NAME" && value_name != "INPUT"),
                None => arg.num_args(0).default_missing_value(""),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Args {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(name, ..): &Flag| Some(matches.indices_of(name)?.zip(matches.get_many::<Step>(name)?));
        let (mut steps, mut args) =
            (Vec::from_iter(FLAGS.iter().filter_map(given).flatten()), Self::default());
        steps.sort_by_key(|step| step.0);
        for (_, step) in steps {
            match step.clone() {
                Step::Part(gate, source) => args.parts.push(Part { gate, source, moves: Vec::new() }),
                Step::Move(step) => {
                    args.parts.last_mut().map_or(&mut args.moves, |part| &mut part.moves).push(step)
                }
            }
        }
        Ok(args)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}
