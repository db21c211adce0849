//! Pictures and animations.
//!
//! A [`Picture`] chooses a [`layout::Layout`], [`paint`] fills it with the colours of [`palette`], and
//! [`encode`] writes them.

mod animation;
mod canvas;
mod counts;
mod encode;
mod layout;
mod paint;
mod palette;
mod plot;

pub use animation::Animation;
pub use plot::Plot;

use crate::{BoundingBox, Options};

/// How to draw a universe: which part, how large, and with what on it. Needs the `render` feature.
///
/// By default the picture fits the live cells, and takes in the walls if they are near. Cells that are
/// large enough get grid lines. Where a pixel covers many cells, its colour tells how many of them live.
///
/// ```
/// use lifewarp::{Grid, Picture, Universe};
///
/// let glider = Universe::new(Grid::walled(8, 8)?, [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)])?;
/// let mut png = Vec::new();
/// Picture::new().pixels(300, 200).neighbour_counts(true).write_png(&glider, &mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Picture {
    window: Option<BoundingBox>,
    included: Option<BoundingBox>,
    size: Option<(u32, u32)>,
    cell_size: Option<u32>,
    neighbour_counts: bool,
    memory: Option<u64>,
}

impl Picture {
    /// A picture that fits the live cells in at most about 1,100 pixels a side.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fits these cells, wherever the live ones are.
    pub fn window(self, window: BoundingBox) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Fits these cells as if they were alive too, unless there is a [window](Self::window). Calls add
    /// up, so an animation can make room for every frame.
    pub fn include(self, cells: BoundingBox) -> Self {
        let all = self.included.unwrap_or(cells);
        let top_left = (all.min_row.min(cells.min_row), all.min_col.min(cells.min_col));
        let bottom_right = (all.max_row.max(cells.max_row), all.max_col.max(cells.max_col));
        Self { included: Some(BoundingBox::new(top_left, bottom_right)), ..self }
    }

    /// Sets the exact size in pixels, each from 1 to 16,384. What is fitted lies in the middle, and its
    /// surroundings fill the rest.
    pub fn pixels(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Sets the width of a cell in pixels. The picture is then as large as it needs to be, or is cropped
    /// to its [size](Self::pixels) if it has one.
    pub fn cell_size(self, pixels: u32) -> Self {
        Self { cell_size: Some(pixels), ..self }
    }

    /// Writes in each cell the number of its live neighbours, and marks those that the next step
    /// changes. Cells must be at least 10 pixels wide.
    pub fn neighbour_counts(self, show: bool) -> Self {
        Self { neighbour_counts: show, ..self }
    }

    /// Takes the memory limit from `options`. A GIF needs up to four bytes a pixel, and a PNG a few megabytes.
    pub fn options(self, options: &Options) -> Self {
        Self { memory: options.memory, ..self }
    }
}
