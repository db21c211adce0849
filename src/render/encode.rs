//! Writes a picture as a PNG, or starts a GIF.

use std::io::{BufWriter, Write};
use std::time::Duration;

use super::layout::Layout;
use super::{Animation, Picture, paint, palette};
use crate::{Error, Grid, Result, Universe};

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
        let pixels = paint::paint(universe, &layout)?;
        let mut out = BufWriter::new(out);
        let mut encoder = png::Encoder::new(&mut out, layout.cols.pixels, layout.rows.pixels);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::colours());
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&pixels)?;
            writer.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => Error::from(error),
            other => std::io::Error::other(other).into(),
        })?;
        Ok(out.flush()?)
    }

    /// Starts a looping GIF whose first frame is `first`. All frames show the cells that this one does.
    /// Each lasts for `delay`, to the nearest hundredth of a second.
    ///
    /// # Errors
    /// As [`Picture::write_png`], or if `delay` is not from 20 ms to 10 minutes.
    pub fn start_gif<W: Write>(&self, first: &Universe, delay: Duration, out: W) -> Result<Animation<W>> {
        Animation::start(self.layout(first)?, first, delay, out)
    }

    fn layout(&self, universe: &Universe) -> Result<Layout> {
        let cells = if self.window.is_some() { None } else { universe.bounding_box() };
        Layout::new(&cells.into_iter().fold(self.clone(), Self::include), universe.grid())
    }
}
