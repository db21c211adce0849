//! Life 1.06: an `x y` line for each live cell, in Golly's coordinates.

use std::io::Write;

use super::life105::rule_of;
use super::lines::Line;
use super::pair_lines::{self, Order};
use super::source::{Content, Origin, RuleLine, Source};
use crate::pattern::State;
use crate::{Grid, Options, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut rule = RuleLine::default();
    source.lines.peek(|lines| {
        while let Some(line) = lines.next()?.filter(Line::is_comment) {
            rule = rule_of(line, source.overrides)?.unwrap_or(rule);
        }
        Ok(())
    })?;
    let pattern = pair_lines::read_all(source, Grid::INFINITE, Order::ColumnFirst, "an x and a y")?;
    Ok(Content::new(pattern, Origin::Centre).with_rule(rule))
}

pub(super) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    let centre = Origin::Centre.within(state.grid.size());
    pair_lines::write(&state.pattern, Order::ColumnFirst, centre, out, &options.workers)
}
