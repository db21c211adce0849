//! Which cells a picture shows, and at which pixels.
//!
//! The plane is cut into *squares*: cells when close, and a power of two of them a side when far. Squares
//! start at multiples of their side, so the first row and column of a grid start one.

use std::ops::Range;

use super::Picture;
use crate::geometry::Rect;
use crate::{Error, ErrorKind, Grid, Result};

const MAX_PIXELS: u32 = 16_384;
/// What a fit may take when no size is given, apart from the borders: 1,024 and a margin.
const USUAL_PIXELS: u32 = 1100;
const USUAL_CELL_PIXELS: u32 = 32;
const MIN_PIXELS_FOR_A_DIGIT: u32 = 10;
/// The room that is left beyond an edge of the grid, to draw it in.
const BORDER: i128 = 8;
/// A side of a grid up to this long is shown whole.
const SHORT_SIDE: i128 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub rows: Axis,
    pub cols: Axis,
    pub scale: Scale,
    pub neighbour_counts: bool,
}

/// The side of a square. At least one of the two is 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub cells: u64,
    pub pixels: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The picture's first pixel, counted from that of cell 0.
    pub start: i128,
    pub pixels: u32,
}

impl Scale {
    /// The pixels of the squares that hold these cells, counted from that of cell 0.
    pub fn pixels_of(self, cells: &Range<i128>) -> Range<i128> {
        let (level, pixels) = (self.cells.ilog2(), i128::from(self.pixels));
        (cells.start >> level) * pixels..(((cells.end - 1) >> level) + 1) * pixels
    }

    /// The square that holds a pixel.
    pub fn square_at(self, pixel: i128) -> i128 {
        pixel.div_euclid(self.pixels.into())
    }

    fn close(pixels: u32) -> Self {
        Self { cells: 1, pixels }
    }
}

/// What must be shown along one axis.
struct Span {
    cells: Range<i128>,
    /// The length of the grid, if it has one.
    side: Option<i128>,
}

impl Span {
    fn length(&self) -> i128 {
        self.cells.end - self.cells.start
    }

    /// With a margin, and out to each wall that is near, for a pattern whose longer side is `longest`.
    fn with_room(&self, longest: i128) -> Self {
        let margin = (longest / 32).max(2);
        let (start, end) = (self.cells.start - margin, self.cells.end + margin);
        let cells = match self.side {
            None => start..end,
            Some(side) if side <= SHORT_SIDE.max(2 * longest) => 0..side.max(1),
            Some(side) => {
                let near = longest / 4 + 2;
                (if start <= near { 0 } else { start })..if end + near >= side { side } else { end }
            }
        };
        Self { cells, ..*self }
    }

    /// Its pixels, with a border at each end that is an edge of the grid.
    fn bordered(&self, scale: Scale) -> Range<i128> {
        let pixels = scale.pixels_of(&self.cells);
        let Some(grid) = self.side.map(|side| scale.pixels_of(&(0..side.max(1)))) else { return pixels };
        let border = |is_edge: bool| if is_edge { BORDER } else { 0 };
        pixels.start - border(pixels.start == grid.start)..pixels.end + border(pixels.end == grid.end)
    }

    fn axis(&self, scale: Scale, pixels: Option<u32>) -> Axis {
        let wanted = self.bordered(scale);
        let length = wanted.end - wanted.start;
        let pixels = pixels.unwrap_or(length.try_into().unwrap_or(u32::MAX));
        let mut start = wanted.start - (i128::from(pixels) - length).div_euclid(2);
        // A border gives way to the cells.
        let cells = scale.pixels_of(&self.cells);
        if cells.end - cells.start <= pixels.into() {
            start = start.clamp(cells.end - i128::from(pixels), cells.start);
        }
        let first = i128::from(i64::MIN);
        Axis { start: start.max(scale.pixels_of(&(first..first + 1)).start), pixels }
    }
}

impl Layout {
    pub fn new(picture: &Picture, grid: Grid) -> Result<Self> {
        let sizes = picture.size.into_iter().flat_map(|(width, height)| [width, height]);
        if let Some(size) = sizes.chain(picture.cell_size).find(|size| !(1..=MAX_PIXELS).contains(size)) {
            return Err(Error::input(format!("a size is from 1 to {MAX_PIXELS} pixels, found {size}")));
        }
        let spans = spans(picture, grid);
        let scale = scale(picture, &spans);
        let (width, height) = picture.size.unzip();
        let (rows, cols) = (spans[0].axis(scale, height), spans[1].axis(scale, width));
        let shown = format!("{}x{} cells", spans[0].length(), spans[1].length());
        if picture.neighbour_counts && scale.pixels < MIN_PIXELS_FOR_A_DIGIT {
            let need = format!("neighbour counts need cells of at least {MIN_PIXELS_FOR_A_DIGIT} pixels");
            return Err(Error::input(match picture.cell_size {
                Some(pixels) => format!("{need}, found {pixels}"),
                None => format!("{need}, and {shown} do not fit; choose a smaller window or a larger size"),
            }));
        }
        if rows.pixels.max(cols.pixels) > MAX_PIXELS {
            let message = format!(
                "{shown} of {} pixels each pass the limit of {MAX_PIXELS} pixels a side; choose a smaller window",
                scale.pixels
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(Self { rows, cols, scale, neighbour_counts: picture.neighbour_counts })
    }

    /// The rows and the columns of the squares that the picture touches.
    pub fn squares(&self) -> [Range<i128>; 2] {
        [self.rows, self.cols].map(|Axis { start, pixels }| {
            self.scale.square_at(start)..self.scale.square_at(start + i128::from(pixels) - 1) + 1
        })
    }

    /// The cells of those squares.
    pub fn cells(&self) -> Rect {
        let side = i128::from(self.scale.cells);
        let [(top, bottom), (left, right)] =
            self.squares().map(|squares| (squares.start * side, squares.end * side));
        Rect { top, left, bottom, right }
    }
}

fn spans(picture: &Picture, grid: Grid) -> [Span; 2] {
    let sides = grid.sides().map(|side| side.map(i128::from));
    let Some(cells) = picture.window.or(picture.included) else {
        // There are no cells, so a corner says as much as the whole where the whole may not fit.
        let is_close = picture.cell_size.is_some() || picture.neighbour_counts;
        let length = |side: i128| if is_close { side.clamp(1, SHORT_SIDE) } else { side.max(1) };
        return sides.map(|side| Span { cells: 0..side.map_or(8, length), side });
    };
    let span = |first: i64, last: i64, side| Span {
        cells: first.min(last).into()..i128::from(first.max(last)) + 1,
        side,
    };
    let spans = [span(cells.min_row, cells.max_row, sides[0]), span(cells.min_col, cells.max_col, sides[1])];
    let longest = spans[0].length().max(spans[1].length());
    if picture.window.is_some() { spans } else { spans.map(|span| span.with_room(longest)) }
}

/// The closest scale at which the spans fit.
fn scale(picture: &Picture, spans: &[Span; 2]) -> Scale {
    if let Some(pixels) = picture.cell_size {
        return Scale::close(pixels);
    }
    let (width, height) = picture.size.unwrap_or((USUAL_PIXELS, USUAL_PIXELS));
    let (least, most) = match picture.size {
        Some(_) => (1, width.min(height)),
        None if picture.neighbour_counts => (MIN_PIXELS_FOR_A_DIGIT, USUAL_CELL_PIXELS),
        None => (1, USUAL_CELL_PIXELS),
    };
    let fits = |scale: &Scale| {
        spans.iter().zip([height, width]).all(|(span, room)| {
            // Borders are not worth halving the scale for.
            let has_borders = picture.size.is_some() && scale.pixels > 2;
            let pixels = if has_borders { span.bordered(*scale) } else { scale.pixels_of(&span.cells) };
            pixels.end - pixels.start <= room.into()
        })
    };
    let far = |level: u32| Scale { cells: 1 << level, pixels: 1 };
    let close = (least..=most).rev().map(Scale::close).find(fits);
    close.unwrap_or_else(|| {
        if least > 1 { Scale::close(least) } else { (1..63).map(far).find(fits).unwrap_or(far(63)) }
    })
}
