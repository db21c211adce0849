//! The library's one error type.

use std::{fmt, io};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an argument is malformed, or contradicts another.
    Input,
    /// The request is well formed, but the chosen engine, format or processor cannot serve it.
    Unsupported,
    /// A coordinate or generation would leave its range, or a stated limit is passed.
    Limit,
    /// The job needs more memory than it may use.
    Memory,
    /// Reading or writing failed; [`std::error::Error::source`] is the [`io::Error`].
    Io,
    /// The flag of [`Run::stop_on`](crate::Run::stop_on) is set. The run can go on once it is cleared.
    Stopped,
}

/// A failure, with a message fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[error("{}", explain(self, Remedy::in_plain_words))]
pub struct Error {
    kind: ErrorKind,
    message: String,
    remedy: Option<Remedy>,
    source: Option<io::Error>,
}

/// A way out of an error, which each front end spells with its own options.
#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    /// Give the grid's size.
    GiveSize,
    /// Give a larger size.
    LargerGrid,
    /// Read the input as the format `pairs`.
    ReadAsPairs,
    /// Read the input as a board.
    ReadAsBoard,
    /// Say which symbol of a board is alive.
    NameAlive,
    /// Give the number of steps apart from the job.
    GiveSteps,
    /// Write one of the formats with these names.
    WriteAs(&'static [&'static str]),
}

impl Remedy {
    fn in_plain_words(self) -> String {
        match self {
            Self::GiveSize => "give its rows and columns".into(),
            Self::LargerGrid => "use a larger grid".into(),
            Self::ReadAsPairs => "for a plain list of cells, rows first, use the format pairs".into(),
            Self::ReadAsBoard => "use the format board".into(),
            Self::NameAlive => "name the live symbol".into(),
            Self::GiveSteps => "add one".into(),
            Self::WriteAs(formats) => format!("use the format {}", formats.join(" or ")),
        }
    }
}

/// The error's message, with any remedy in the words of `spell`.
pub fn explain(error: &Error, spell: impl FnOnce(Remedy) -> String) -> String {
    let remedy = error.remedy.map(|remedy| format!("; {}", spell(remedy)));
    error.message.clone() + &remedy.unwrap_or_default()
}

/// Whether the error is that of a rule which cannot run on an infinite grid.
pub fn needs_finite_grid(error: &Error) -> bool {
    error.kind == ErrorKind::Unsupported && matches!(error.remedy, Some(Remedy::GiveSize))
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), remedy: None, source: None }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Adds the way out to the message.
    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { message: format!("{}; {hint}", self.message), ..self }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Where the usual way out is closed.
    pub(crate) fn without_remedy(self) -> Self {
        Self { remedy: None, ..self }
    }

    /// Puts the file or line before the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn at_line(self, number: u64) -> Self {
        self.at(format_args!("line {number}"))
    }

    pub(crate) fn stopped() -> Self {
        Self::new(ErrorKind::Stopped, "the run was stopped")
    }

    pub(crate) fn beyond_generations() -> Self {
        Self::new(ErrorKind::Limit, "the generation would exceed 2^128-1")
    }

    pub(crate) fn beyond_coordinates() -> Self {
        Self::new(
            ErrorKind::Limit,
            "a live cell would lie beyond the 64-bit coordinates of the infinite plane",
        )
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        // A decoder can report its own failures only through `io::Error`.
        source.downcast().unwrap_or_else(|source| Self {
            kind: ErrorKind::Io,
            message: source.to_string(),
            remedy: None,
            source: Some(source),
        })
    }
}
