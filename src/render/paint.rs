//! Fills a layout with colours: cells, then what helps to read them, then the edges of the grid.

use super::canvas::{Canvas, HALO_REACH, Squares};
use super::counts;
use super::layout::{Axis, Layout};
use crate::{Result, Universe};

const MIN_PIXELS_FOR_LINES: u32 = 5;
/// From this many cells a pixel, a lone speck gets a halo.
const MIN_SIDE_FOR_HALOS: u64 = 8;
/// A picture is painted in bands of about so many pixels, so that its size does not decide the memory.
const PIXELS_PER_BAND: u32 = 1 << 18;

/// Gives `take` the colour of each pixel, some whole rows at a time.
pub(super) fn paint(
    universe: &Universe,
    layout: &Layout,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (all, height) = (layout.rows, PIXELS_PER_BAND / layout.cols.pixels);
    let rows_between = |from: u32, to: u32| Layout {
        rows: Axis { start: all.start + i128::from(from), pixels: to.min(all.pixels) - from },
        ..*layout
    };
    let has_halos = layout.scale.cells >= MIN_SIDE_FOR_HALOS;
    let margin = if has_halos { HALO_REACH } else { 0 };
    (0..all.pixels).step_by(height as usize).try_for_each(|top| {
        let mut squares =
            Squares::sample(universe, &rows_between(top.saturating_sub(margin), top + height + margin))?;
        if has_halos {
            squares.add_halos();
        }
        let band = rows_between(top, top + height);
        let mut canvas = Canvas::of(&squares, &band);
        if layout.neighbour_counts {
            counts::write(&mut canvas, &squares, universe);
        }
        if layout.scale.pixels >= MIN_PIXELS_FOR_LINES {
            canvas.draw_lines(&squares);
        }
        canvas.draw_edges(universe.grid());
        take(&canvas.pixels)
    })
}
