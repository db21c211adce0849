//! Golly's bounded-grid suffixes, such as the `:T30,20` of `B3/S23:T30,20`.

use std::str::FromStr;

use super::spelling;
use crate::text::quoted;
use crate::{Error, Grid, Result, Rule, Topology};

impl Rule {
    /// Parses a rule that may end in one of Golly's grid suffixes, which give the columns first.
    ///
    /// ```
    /// use lifewarp::{Grid, Rule};
    ///
    /// assert_eq!(Rule::parse_with_grid("B3/S23:T30,20")?, (Rule::LIFE, Some(Grid::torus(20, 30)?)));
    /// assert_eq!(Rule::parse_with_grid("Life")?, (Rule::LIFE, None));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is malformed, or names a rule or topology that is not supported.
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Grid>)> {
        Ok((spelling::parse(text)?, parse(text)?))
    }
}

/// Takes `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `Life` and the like, without a grid suffix.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::parse_with_grid(text)? {
            (rule, None) => Ok(rule),
            _ => Err(Error::input(format!("expected a rule without a grid suffix, found {text:?}"))),
        }
    }
}

/// The grid that a rule's suffix names, if it has one.
pub(crate) fn parse(text: &str) -> Result<Option<Grid>> {
    let suffix = text.split_once(':').map_or("", |parts| parts.1);
    let suffix = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
    let shown = quoted(text.trim());
    let refused = |shape| {
        let message = format!("the rule {shown} is unsupported: its grid is {shape}");
        Err(Error::unsupported(message).with_hint("grids are walled, a torus or infinite"))
    };
    let malformed =
        || Error::input(format!("expected a grid suffix such as :P30,20 or :T30,20, found {shown}"));
    let topology = match suffix.chars().next() {
        None => return Ok(None),
        Some('P') => Topology::Walled,
        Some('T') if suffix.contains(['+', '-']) => return refused("a shifted torus"),
        Some('T') => Topology::Torus,
        Some('K') => return refused("a Klein bottle"),
        Some('C') => return refused("a cross-surface"),
        Some('S') => return refused("a sphere"),
        Some(_) => return Err(malformed()),
    };
    let sides = &suffix[1..];
    let (cols, rows) = sides.split_once(',').unwrap_or((sides, sides));
    let side = |text: &str| text.parse::<u64>().map_err(|_| malformed());
    match (side(rows)?, side(cols)?) {
        (0, 0) => Ok(Some(Grid::INFINITE)),
        (0, _) | (_, 0) if topology == Topology::Torus => refused("a tube"),
        (0, _) | (_, 0) => refused("a strip with one infinite side"),
        (rows, cols) => Grid::new(topology, rows, cols).map(Some),
    }
}

/// The rule with the suffix for `grid`.
pub(crate) fn spelled(rule: Rule, grid: Grid) -> String {
    let letter = match grid.topology() {
        Topology::Torus => 'T',
        Topology::Walled | Topology::Infinite => 'P',
    };
    grid.size().map_or_else(|| rule.to_string(), |(rows, cols)| format!("{rule}:{letter}{cols},{rows}"))
}
