//! What each format's reader is given, and what it gives back.

use super::lines::Lines;
use super::{Format, Overrides, b0};
use crate::pattern::{Collector, Deal, Pattern};
use crate::rule::spelling::{self, Marking};
use crate::rule::suffix;
use crate::sys::{Memory, Workers};
use crate::{Grid, Result, Rule};

/// How the caller wants a text to be understood.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Without one, the content tells it.
    pub format: Option<Format>,
    /// The live symbol of a board.
    pub alive: Option<String>,
    /// Whether a job may end before its step count.
    pub steps_optional: bool,
    /// Whether what may be bare pairs is read as such. Otherwise it is taken for a job that has lost its head.
    pub allows_pairs: bool,
    /// Whether cells outside the grid are kept, for a caller that will move them onto it.
    pub keeps_outside: bool,
}

impl Request {
    /// Where cells may lie, in an input for this grid.
    pub(super) fn room(&self, grid: Grid) -> Grid {
        if self.keeps_outside { Grid::INFINITE } else { grid }
    }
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
    /// The rule that the file states, if both it and the one that is used have B0.
    b0: Option<Rule>,
}

impl RuleLine {
    /// A rule or grid that is overridden need not be a supported one.
    pub fn parse(text: &[u8], overrides: Overrides) -> Result<Self> {
        let text = String::from_utf8_lossy(text);
        let stated = spelling::parse(&text);
        let has_b0 = stated.as_ref().ok().copied().filter(Rule::has_b0);
        let rule = overrides.rule.map_or(stated, Ok)?;
        let grid =
            suffix::parse(&text).or_else(|error| if overrides.has_grid() { Ok(None) } else { Err(error) })?;
        Ok(Self { rule, grid, marking: spelling::marking(&text), b0: has_b0.filter(|_| rule.has_b0()) })
    }

    /// Whether a file of Golly's lists the dead cells at this generation.
    pub fn lists_dead(&self, generation: u128) -> bool {
        self.b0.is_some_and(|rule| b0::lists_dead(&rule, generation))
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
    /// `None` is an infinite side. A box that `may_overhang` is centred however large it is.
    pub fn within(self, sides: [Option<u64>; 2], may_overhang: bool) -> (i64, i64) {
        let centre = sides.map(|side| (side.unwrap_or(0) / 2) as i64);
        let fits = |side: Option<u64>, length: u128| {
            (1..=side.filter(|_| !may_overhang).unwrap_or(u64::MAX).into()).contains(&length)
        };
        match self {
            _ if sides == [None; 2] => (0, 0),
            Self::Centre => centre.into(),
            Self::Box { rows, cols } if fits(sides[0], rows) && fits(sides[1], cols) => {
                (centre[0] - (rows / 2) as i64, centre[1] - (cols / 2) as i64)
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
    /// Whether the pattern is the cells of the grid that are dead.
    pub lists_dead: bool,
}

impl Content {
    /// Cells alone.
    pub fn new(pattern: Pattern, origin: Origin) -> Self {
        Self {
            pattern,
            origin,
            grid: None,
            rule: Rule::LIFE,
            generation: 0,
            steps: None,
            format: None,
            lists_dead: false,
        }
    }

    /// As in a file of Golly's.
    pub fn of_golly(pattern: Pattern, origin: Origin, line: RuleLine, generation: u128) -> Self {
        Self {
            generation,
            lists_dead: line.lists_dead(generation),
            ..Self::new(pattern, origin).with_rule(line)
        }
    }

    pub fn with_rule(self, line: RuleLine) -> Self {
        Self { rule: line.rule, grid: line.grid, ..self }
    }
}
