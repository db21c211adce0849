//! The `lifewarp` command. Each subcommand is a module with an `Args` and a `run`.

mod advance;
mod census;
mod checkpoint;
#[cfg(feature = "mpi")]
mod cluster;
mod diff;
mod events;
mod failure;
mod haul;
mod identify;
mod info;
mod input;
mod inquiry;
mod interrupt;
mod late;
mod launcher;
mod manual;
mod messages;
mod meter;
mod output;
mod patterns;
mod render;
mod rescue;
mod scene;
mod search;
mod settle;
mod slips;
mod stream;
mod trace;
mod values;
mod view;
mod watch;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Failure;
use launcher::let_first_rank_speak;

const AFTER_HELP: &str = "\
A job is a grid size, a count, that many cells and a step count:
  4 4    # rows, columns
  3      # number of live cells
  0 2    # row, column, from 0
  1 1
  2 2
  1      # steps

Examples:
  lifewarp job.txt                                  Print the live cells after the job's steps
  lifewarp gun.rle -n 1e12 --to population          Count the cells a trillion steps on
  lifewarp gun.rle -n 2^20 -o later.mc.gz           Save a later generation for Golly
  lifewarp --soup 50% --grid 512x512 -n 1000 -o ash.pbm
  echo xq4_153 | lifewarp --grid 8x8 --topology torus -n 30 --to rle
  lifewarp --pattern glider --add block --at 9,8 -n 100
  lifewarp gun.rle -n 1e12 --window 0,0,19,39 --to board
  lifewarp job.txt | lifewarp diff - mine.txt       Check another program's answer
  lifewarp identify gun.rle                         Say what it is, and what it emits
  lifewarp search --root k_mine --soups 1e6         Take the census of a million soups
  lifewarp info gun.rle --json
  lifewarp --soup 50% --grid 1e4 -n 1e6 --checkpoint soup.checkpoint --to population

Exit status: 0 success, 1 bad input or failure, 2 bad usage, 130 interrupted.";

/// Runs Conway's Game of Life and its relatives, exactly, on grids of any size.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    advance: advance::Args,
}

// Only the chosen subcommand's options are built, so that each new one does not slow a small job.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Describe an input: format, rule, grid, generation, population and bounding box
    Info(info::Args),
    /// Draw the end of a run as a PNG, or the way there as an animated GIF
    Render(render::Args),
    /// Watch and edit a universe in the terminal
    View(view::Args),
    /// Run until nothing new can happen, and report the lifespan, period and census
    Settle(settle::Args),
    /// Say what a pattern is: a still life, oscillator, spaceship, gun, puffer or rake
    Identify(identify::Args),
    /// Settle many of Catagolue's soups, and sum up what they leave
    Search(search::Args),
    /// List when and where ships and other periodic parts meet each other or a wall
    Events(events::Args),
    /// Print the population and bounding box on the way as CSV, and plot the population
    Trace(trace::Args),
    /// Compare the live cells of two states, and list those that only one has
    Diff(diff::Args),
    /// List the built-in patterns that --pattern knows
    Patterns,
    /// Print a script that makes a shell complete these options
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man(manual::ManArgs),
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let_first_rank_speak();
            return slips::in_usage(&usage, &Cli::command()).unwrap_or_else(|| usage.exit()).report();
        }
    };
    interrupt::exit_on_signals();
    let outcome = match cli.command {
        None => advance::run(&cli.advance).map_err(|failure| {
            slips::in_file_name(failure, cli.advance.input.file.as_deref(), &Cli::command())
        }),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Render(args)) => render::run(&args),
        Some(Command::View(args)) => view::run(&args),
        Some(Command::Settle(args)) => settle::run(&args),
        Some(Command::Identify(args)) => identify::run(&args),
        Some(Command::Search(args)) => search::run(&args),
        Some(Command::Events(args)) => events::run(&args),
        Some(Command::Trace(args)) => trace::run(&args),
        Some(Command::Diff(args)) => diff::run(&args),
        Some(Command::Patterns) => patterns::run(),
        Some(Command::Completions(args)) => manual::completions(&args, Cli::command()),
        Some(Command::Man(args)) => manual::man(&args, Cli::command()),
    };
    outcome.inspect_err(|_| let_first_rank_speak()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
