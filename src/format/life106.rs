//! Life 1.06: an `x y` line for each live cell, in Golly's coordinates.

use std::io::Write;

use super::fields::is_blank;
use super::life105::Tags;
use super::pair_lines::{self, Order, Pairs};
use super::pasted::unwrapped;
use super::source::{Content, Origin, Source};
use crate::geometry::Rect;
use crate::pattern::State;
use crate::{Grid, Options, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let mut pairs =
        Pairs::new(source.collectors()(Grid::INFINITE)?, Grid::INFINITE, Order::ColumnFirst, u64::MAX);
    let mut tags = Tags::default();
    loop {
        pairs.read_lines(source)?;
        let Some(line) = source.lines.next()? else { break };
        if !is_blank(unwrapped(line.text)) {
            return Err(pair_lines::refusal(line, Order::ColumnFirst, "an x and a y"));
        }
        tags.take(line, pairs.count() > 0, source.overrides)?;
    }
    Ok(tags.finish(pairs.finish(source)?, source))
}

pub(super) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    let centre = Origin::Centre.within(state.grid.sides(), false);
    let readable = Rect::at(i32::MIN.into(), i32::MIN.into(), 1 << 32, 1 << 32);
    if !state.pattern.is_within(readable.moved(centre.0.into(), centre.1.into())) {
        log::warn!("Golly misreads Life 1.06 coordinates beyond 32 bits; it can open the format mc");
    }
    pair_lines::write(&state.pattern, Order::ColumnFirst, centre, out, &options.workers)
}
