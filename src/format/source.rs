//! What each format's reader is given, and what it gives back.

use super::lines::Lines;
use super::{Format, Overrides};
use crate::pattern::{Collector, Deal, Pattern};
use crate::rule::spelling::{self, Marking};
use crate::rule::suffix;
use crate::sys::{Memory, Workers};
use crate::{ErrorKind, Grid, Result, Rule};

/// How the caller wants a text to be understood.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Without one, the content tells it.
    pub format: Option<Format>,
    /// The live symbol of a board.
    pub alive: Option<String>,
    /// Whether a job may end before its step count.
    pub steps_optional: bool,
}

/// An input being read.
pub(super) struct Source<'a> {
    pub lines: Lines<'a>,
    pub memory: &'a Memory,
    pub workers: &'a Workers,
    pub overrides: Overrides,
    pub request: &'a Request,
    /// The last line of the prose above the pattern, or 0.
    pub title_end: u64,
    pub warnings: Vec<String>,
    /// Set where the cells are to be passed on as they are read. A reader may still keep some or all.
    pub deal: Option<Deal<'a>>,
}

impl<'a> Source<'a> {
    /// Makes a collector for cells that all lie in a grid.
    pub fn collectors(&self) -> impl Fn(Grid) -> Result<Collector<'a>> + use<'a> {
        let Self { deal, memory, workers, .. } = *self;
        move |grid| match deal {
            Some(deal) => Collector::dealing(deal, memory, workers),
            None => Collector::within(grid, memory),
        }
    }

    pub fn warn(&mut self, line: u64, message: impl AsRef<str>) {
        self.warnings.push(format!("line {line}: {}", message.as_ref()));
    }

    pub fn warn_of_second_pattern(&mut self, line: u64, outcome: &str) {
        self.warn(line, format!("a second pattern starts here, and is {outcome}"));
    }

    /// Cells that were drawn at this size. It becomes the grid's if a finite one is asked for without a size.
    pub fn picture(&self, pattern: Pattern, rows: u64, cols: u64) -> Result<Content> {
        let grid = self.overrides.lacks_size().then(|| Grid::walled(rows, cols)).transpose()?;
        Ok(Content { grid, ..Content::new(pattern, Origin::Box { rows: rows.into(), cols: cols.into() }) })
    }

    pub fn grid(&self, own: Option<Grid>) -> Result<Grid> {
        self.overrides.grid_for(own)
    }
}

/// What a file's rule line says.
#[derive(Clone, Copy, Default)]
pub(super) struct RuleLine {
    pub rule: Rule,
    pub grid: Option<Grid>,
    pub marking: Marking,
}

impl RuleLine {
    /// A rule or grid that is overridden need not be a supported one.
    pub fn parse(text: &[u8], overrides: Overrides) -> Result<Self> {
        let text = String::from_utf8_lossy(text);
        let rule = overrides.rule.map_or_else(|| spelling::parse(&text), Ok)?;
        let replaced = overrides.size.is_some() && overrides.topology.is_some();
        let grid = match suffix::parse(&text) {
            Err(error) if replaced && error.kind() == ErrorKind::Unsupported => None,
            grid => grid?,
        };
        Ok(Self { rule, grid, marking: spelling::marking(&text) })
    }
}

/// Where a pattern's cell (0, 0) belongs on a finite grid.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// At the grid's corner: the cells keep their rows and columns.
    Grid,
    /// The same, where a cell outside the grid is an error.
    Fixed,
    /// At the grid's centre, as in Golly's coordinates.
    Centre,
    /// At the corner of a centred box of this size, or at the grid's if the box is empty or too large.
    Box { rows: u128, cols: u128 },
}

impl Origin {
    /// The row and column of the pattern's (0, 0).
    pub fn within(self, size: Option<(u64, u64)>) -> (i64, i64) {
        let Some((grid_rows, grid_cols)) = size else { return (0, 0) };
        let centre = ((grid_rows / 2) as i64, (grid_cols / 2) as i64);
        match self {
            Self::Centre => centre,
            Self::Box { rows, cols }
                if (1..=grid_rows.into()).contains(&rows) && (1..=grid_cols.into()).contains(&cols) =>
            {
                (centre.0 - (rows / 2) as i64, centre.1 - (cols / 2) as i64)
            }
            Self::Grid | Self::Fixed | Self::Box { .. } => (0, 0),
        }
    }
}

/// What a file holds, before it is placed on its grid.
pub(super) struct Content {
    pub pattern: Pattern,
    pub origin: Origin,
    pub grid: Option<Grid>,
    pub rule: Rule,
    pub generation: u128,
    pub steps: Option<u128>,
    /// What the text has turned out to be, if it is not what its start suggested.
    pub format: Option<Format>,
}

impl Content {
    /// Cells alone.
    pub fn new(pattern: Pattern, origin: Origin) -> Self {
        Self { pattern, origin, grid: None, rule: Rule::LIFE, generation: 0, steps: None, format: None }
    }

    pub fn with_rule(self, line: RuleLine) -> Self {
        Self { rule: line.rule, grid: line.grid, ..self }
    }
}
