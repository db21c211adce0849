//! Shell completions and man pages, made from the definitions of the options.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Command, ValueHint};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::{Failure, Outcome};
use crate::output::Destination;

/// The library parses these options, so clap does not know their values.
const CHOICES: [(&str, &str); 5] = [
    ("topology", "walled torus infinite"),
    ("engine", "auto naive count tiles dense hashlife gpu"),
    ("simd", "auto scalar avx2 avx512 neon"),
    ("from", "job board csv pairs rle mc plaintext life105 life106 apgcode pbm checkpoint"),
    ("to", "pairs population job board csv rle mc plaintext life106 apgcode pbm checkpoint"),
];

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write a page for each command into this folder [default: print the main page]
    #[arg(value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
}

pub fn completions(args: &CompletionsArgs, command: Command) -> Outcome {
    // The generator panics if a write fails, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut with_choices(command), "lifewarp", &mut script);
    Destination::Stdout.write(|out: &mut (dyn Write + Send)| Ok(out.write_all(&script)?))
}

pub fn man(args: &ManArgs, command: Command) -> Outcome {
    let command = command.disable_help_subcommand(true);
    match &args.folder {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Failure::cannot("write to", folder, error)),
        None => Destination::Stdout.write(|out: &mut (dyn Write + Send)| Ok(Man::new(command).render(out)?)),
    }
}

fn with_choices(command: Command) -> Command {
    let command =
        command.mut_args(|arg| match CHOICES.iter().find(|entry| arg.get_long() == Some(entry.0)) {
            Some((_, values)) => arg.value_parser(PossibleValuesParser::new(values.split(' '))),
            None => arg,
        });
    command.mut_subcommands(with_choices)
}
