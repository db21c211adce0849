//! Life 1.05: pictures in `.` and `*`, each after a `#P x y` line that places it.

use super::Overrides;
use super::fields::exactly;
use super::headers::{by_header, refuse_include};
use super::lines::Line;
use super::pasted::unwrapped;
use super::plaintext::{read_row, refuse_hash_row};
use super::source::{Content, Origin, RuleLine, Source};
use crate::pattern::Pattern;
use crate::text::described_coordinate;
use crate::{Error, Grid, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut cells = source.collectors()(Grid::INFINITE)?;
    let (mut tags, mut has_cells) = (Tags::default(), false);
    let (mut next_row, mut left) = (Some(0), 0);
    while let Some(line) = source.lines.next()? {
        if let Some(place) = line.tagged(b"#P").filter(|place| !place.is_empty()) {
            let [x, y] = exactly(place).ok_or_else(|| line.expected("x and y after #P"))?;
            left = line.locate(described_coordinate(x, "x"))?;
            next_row = Some(line.locate(described_coordinate(y, "y"))?);
        } else if line.is_comment() {
            refuse_hash_row(line, has_cells)?;
            tags.take(line, has_cells, source.overrides)?;
        } else if !unwrapped(line.text).is_empty() {
            let row = line.locate(next_row.ok_or_else(Error::beyond_coordinates))?;
            read_row(line, (row, left), &mut cells)?;
            (next_row, has_cells) = (row.checked_add(1), true);
        }
    }
    Ok(tags.finish(cells.finish(source.workers)?, source))
}

/// What the `#` lines of either Life format say, wherever they stand.
#[derive(Default)]
pub(super) struct Tags {
    rule: RuleLine,
    second_header: Option<u64>,
}

impl Tags {
    pub fn take(&mut self, line: Line, is_after_cells: bool, overrides: Overrides) -> Result<()> {
        if let Some(text) = line.tagged(b"#R") {
            self.rule = line.locate(RuleLine::parse(text, overrides))?;
        } else if is_after_cells && by_header(line.text).is_some() {
            self.second_header.get_or_insert(line.number);
        }
        refuse_include(line)
    }

    pub fn finish(self, pattern: Pattern, source: &mut Source) -> Content {
        if let Some(line) = self.second_header {
            source.warn_of_second_pattern(line, "laid over the first");
        }
        Content::new(pattern, Origin::Centre).with_rule(self.rule)
    }
}
