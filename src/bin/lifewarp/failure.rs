//! How a command ends when it does not succeed.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use lifewarp::frontend::{Remedy, explain};

use crate::{interrupt, messages};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input, or a job that cannot be done.
    Failed(String),
    /// A result that cannot be written as asked, though nothing is wrong with the file.
    Unfit(String),
    /// Options that contradict each other.
    Usage(String),
    /// Two states differ, which has been said.
    Different,
    /// Whoever reads the output has had enough.
    ClosedPipe,
    /// How far the run got has been said.
    Interrupted,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Failed(message) | Self::Unfit(message) => (message, 1),
            Self::Usage(message) => (message, 2),
            Self::Different => return ExitCode::FAILURE,
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Interrupted => interrupt::end(),
        };
        messages::print("error: ", message);
        ExitCode::from(status)
    }

    /// For a fault in what was to be written.
    pub fn into_unfit(self) -> Self {
        if let Self::Failed(message) = self { Self::Unfit(message) } else { self }
    }

    /// Says what could not be done to which file.
    pub fn cannot(verb: &str, path: &Path, error: io::Error) -> Self {
        match Self::from(error) {
            Self::Failed(cause) => Self::Failed(format!("cannot {verb} {path:?}: {cause}")),
            other => other,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl From<lifewarp::Error> for Failure {
    fn from(error: lifewarp::Error) -> Self {
        Self::Failed(explain(&error, |remedy| match remedy {
            Remedy::GiveSize => "use --grid ROWSxCOLS".into(),
            Remedy::LargerGrid => "use a larger --grid".into(),
            Remedy::ReadAsPairs => "for a plain list of cells, rows first, use --from pairs".into(),
            Remedy::ReadAsBoard => "use --from board".into(),
            Remedy::NameAlive => "name the live one with --alive SYMBOL".into(),
            Remedy::GiveSteps => "add one, or use -n STEPS".into(),
            Remedy::WriteAs(formats) => format!("use --to {}", formats.join(" or --to ")),
        }))
    }
}
