//! A `row col` line for each live cell, and nothing else.

use std::io::Write;

use super::pair_lines::{self, Order};
use super::source::{Content, Origin, Source};
use crate::pattern::State;
use crate::{Options, Result};

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let pattern = pair_lines::read_all(source, source.grid(None)?, Order::RowFirst, "a row and a column")?;
    Ok(Content::new(pattern, Origin::Grid))
}

pub(crate) fn write(state: &State, out: &mut (dyn Write + Send), options: &Options) -> Result<()> {
    pair_lines::write(&state.pattern, Order::RowFirst, (0, 0), out, &options.workers)
}
