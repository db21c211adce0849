//! Writes a picture as a PNG, or starts a GIF.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::layout::Layout;
use super::{Animation, Picture, paint, palette};
use crate::geometry::Rect;
use crate::sys::Memory;
use crate::{BoundingBox, Grid, Result, Universe};

const CHUNK_BYTES: usize = 64 << 10;

impl Picture {
    /// Checks what does not depend on the live cells, so that a long run need not end in a refusal.
    ///
    /// # Errors
    /// If a size is out of range, or the window cannot be drawn with these settings.
    pub fn check(&self, grid: Grid) -> Result<()> {
        Layout::new(self, grid).map(drop)
    }

    /// Writes a PNG file to `out`, which needs no buffering, and flushes it.
    ///
    /// # Errors
    /// If a size is out of range, the picture would pass 16,384 pixels a side, or the cells are too
    /// small for neighbour counts, in which cases nothing is written; or if writing fails.
    pub fn write_png(&self, universe: &Universe, out: impl Write) -> Result<()> {
        let layout = self.layout(universe)?;
        let mut out = BufWriter::new(out);
        let mut encoder = png::Encoder::new(&mut out, layout.cols.pixels, layout.rows.pixels);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::colours());
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(io_error)?;
        let mut rows = writer.stream_writer_with_size(CHUNK_BYTES).map_err(io_error)?;
        paint::paint(universe, &layout, |pixels| Ok(rows.write_all(pixels)?))?;
        rows.finish().and_then(|()| writer.finish()).map_err(io_error)?;
        Ok(out.flush()?)
    }

    /// Starts a looping GIF whose first frame is `first`. All frames show the cells that this one does.
    /// Each lasts for `delay`, to the nearest hundredth of a second.
    ///
    /// # Errors
    /// As [`Picture::write_png`]; if `delay` is not from 20 ms to 10 minutes; or if a frame would pass the memory limit.
    pub fn start_gif<W: Write>(&self, first: &Universe, delay: Duration, out: W) -> Result<Animation<W>> {
        Animation::start(self.layout(first)?, first, delay, &Memory::new(self.memory), out)
    }

    /// The cells of the grid that a picture of `universe` shows.
    ///
    /// # Errors
    /// As [`Picture::write_png`].
    pub fn shown(&self, universe: &Universe) -> Result<BoundingBox> {
        let all = self.layout(universe)?.cells().intersection(Rect::ADDRESSABLE);
        let on_grid = Some(universe.grid().span().intersection(all)).filter(|cells| !cells.is_empty());
        Ok(on_grid.unwrap_or(all).to_bounding_box())
    }

    fn layout(&self, universe: &Universe) -> Result<Layout> {
        let cells = if self.window.is_some() { None } else { universe.bounding_box() };
        Layout::new(&cells.into_iter().fold(self.clone(), Self::include), universe.grid())
    }
}

fn io_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
