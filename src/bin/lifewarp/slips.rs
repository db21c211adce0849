//! Plain answers to the usual slips on a command line, which the parser takes for one file too many.

use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ErrorKind};

use lifewarp::Universe;

use crate::failure::Failure;

/// As for the parser's own suggestions.
const MIN_LIKENESS: f64 = 0.7;

/// What is wrong with a word that names no file, if it is like a subcommand or is a built-in pattern.
fn about_command(word: &Path, command: &Command) -> Option<String> {
    let word = word.to_str().filter(|text| !word.exists() && text.chars().all(char::is_alphanumeric))?;
    let names = command.get_subcommands().map(Command::get_name).chain(["help"]);
    if Universe::named(word).is_ok() {
        return Some(format!("for the built-in pattern, use --pattern {word}"));
    }
    let likeness = |name| (strsim::jaro(&word.to_lowercase(), name), name);
    let (likeness, name) = names.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
    match name {
        "help" if likeness > MIN_LIKENESS => Some("for help, use lifewarp --help".into()),
        _ if name == word => {
            Some(format!("a command comes before its options: lifewarp {name} [OPTIONS] [FILE]"))
        }
        _ if likeness > MIN_LIKENESS => {
            Some(format!("there is no command {word:?}; did you mean lifewarp {name}?"))
        }
        _ => None,
    }
}

/// Adds to the failure of a main job whose file may be meant as a subcommand.
pub fn in_file_name(failure: Failure, file: Option<&Path>, command: &Command) -> Failure {
    match (failure, file.and_then(|file| about_command(file, command))) {
        (Failure::Failed(message), Some(hint)) => Failure::Failed(format!("{message}; {hint}")),
        (failure, _) => failure,
    }
}

/// `None` if the parser's own message serves.
pub fn in_usage(error: &clap::Error, command: &Command) -> Option<Failure> {
    let culprit = match error.kind() {
        ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg)?,
        ErrorKind::ArgumentConflict | ErrorKind::InvalidSubcommand => {
            error.get(ContextKind::InvalidSubcommand)?
        }
        _ => return None,
    };
    let culprit = culprit.to_string();
    let first = std::env::args_os().nth(1)?;
    let subcommand = command.find_subcommand(&first);
    // What stands where the file should, as far as the rest can be parsed.
    let given = command.clone().ignore_errors(true).try_get_matches().ok().filter(|_| subcommand.is_none());
    let file = given.as_ref().and_then(|given| given.get_raw("file")?.next());
    let mut words = file.into_iter().map(Path::new).chain([culprit.as_ref()]);
    if let Some(hint) = words.find_map(|word| about_command(word, command)).filter(|_| subcommand.is_none()) {
        return Some(Failure::Usage(hint));
    }
    if let Some(word) = file.filter(|file| !Path::new(file).exists() && Path::new(&culprit).exists()) {
        return Some(Failure::Usage(format!(
            "{word:?} is neither a command nor a file; see lifewarp --help"
        )));
    }
    let takes_file =
        subcommand.is_none_or(|own| !matches!(own.get_name(), "man" | "completions" | "diff" | "patterns"));
    (takes_file && !culprit.starts_with('-')).then(|| {
        let hint = if lifewarp::parse_count(&culprit).is_ok() {
            "give the steps with -n"
        } else {
            "name an output with -o"
        };
        Failure::Usage(format!("expected one input file, found a second, {culprit:?}; {hint}"))
    })
}
