//! Life 1.05: pictures in `.` and `*`, each after a `#P x y` line that places it.

use super::Overrides;
use super::fields::exactly;
use super::lines::Line;
use super::plaintext::read_row;
use super::source::{Content, Origin, RuleLine, Source};
use crate::text::described_coordinate;
use crate::{Error, Grid, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut cells = source.collectors()(Grid::INFINITE)?;
    let mut rule = RuleLine::default();
    let (mut next_row, mut left) = (Some(0), 0);
    while let Some(line) = source.lines.next()? {
        rule = rule_of(line, source.overrides)?.unwrap_or(rule);
        if let Some(place) = line.tagged(b"#P").filter(|place| !place.is_empty()) {
            let [x, y] = exactly(place).ok_or_else(|| line.expected("x and y after #P"))?;
            left = line.locate(described_coordinate(x, "x"))?;
            next_row = Some(line.locate(described_coordinate(y, "y"))?);
        } else if !line.is_comment() {
            let row = line.locate(next_row.ok_or_else(Error::beyond_coordinates))?;
            read_row(line, (row, left), &mut cells)?;
            next_row = row.checked_add(1);
        }
    }
    Ok(Content::new(cells.finish(source.workers)?, Origin::Centre).with_rule(rule))
}

/// The rule on a `#R` line.
pub(super) fn rule_of(line: Line, overrides: Overrides) -> Result<Option<RuleLine>> {
    line.tagged(b"#R").map(|text| line.locate(RuleLine::parse(text, overrides))).transpose()
}
