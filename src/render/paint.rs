//! Fills a layout with colours: cells, then what helps to read them, then the edges of the grid.

use super::canvas::{Canvas, Squares};
use super::counts;
use super::layout::Layout;
use crate::{Result, Universe};

const MIN_PIXELS_FOR_LINES: u32 = 5;
/// From this many cells a pixel, a lone speck gets a halo.
const MIN_SIDE_FOR_HALOS: u64 = 8;

/// The colour of each pixel, row by row.
pub(super) fn paint(universe: &Universe, layout: &Layout) -> Result<Vec<u8>> {
    let mut squares = Squares::sample(universe, layout)?;
    if layout.scale.cells >= MIN_SIDE_FOR_HALOS {
        squares.add_halos();
    }
    let mut canvas = Canvas::of(&squares, layout);
    if layout.neighbour_counts {
        counts::write(&mut canvas, &squares, universe);
    }
    if layout.scale.pixels >= MIN_PIXELS_FOR_LINES {
        canvas.draw_lines(&squares);
    }
    canvas.draw_edges(universe.grid());
    Ok(canvas.pixels)
}
