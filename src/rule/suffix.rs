//! Golly's bounded-grid suffixes, such as the `:T30,20` of `B3/S23:T30,20`.

use crate::text::quoted;
use crate::{Error, ErrorKind, Grid, Result, Rule, Topology};

/// The grid that a rule's suffix names, if it has one.
pub(crate) fn parse(text: &str) -> Result<Option<Grid>> {
    let suffix = text.split_once(':').map_or("", |parts| parts.1);
    let suffix = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
    let shown = quoted(text.trim());
    let refused = |shape| {
        let message = format!("the rule {shown} is unsupported: its grid is {shape}");
        Err(Error::new(ErrorKind::Unsupported, message).with_hint("grids are walled, a torus or infinite"))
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
        (rows, cols) => Grid::finite(topology, rows, cols).map(Some),
    }
}

/// The rule with the suffix for `grid`.
pub(crate) fn spelled(rule: Rule, grid: Grid) -> String {
    let letter = if grid.topology() == Topology::Torus { 'T' } else { 'P' };
    grid.size().map_or_else(|| rule.to_string(), |(rows, cols)| format!("{rule}:{letter}{cols},{rows}"))
}
