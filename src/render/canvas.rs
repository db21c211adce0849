//! The squares that a picture shows, and the pixels that they are drawn on.

use std::ops::Range;

use super::layout::{Axis, Layout, Scale};
use super::palette;
use crate::{Grid, Result, Universe};

const WALL_PIXELS: i128 = 3;
const DASH_PIXELS: i128 = 6;
const HALO_RADIUS: usize = 2;
/// A speck is lone if all life within this many pixels of it is under its halo.
const LONE_RADIUS: usize = 8;
/// Whether a pixel is part of a halo depends on those this near.
pub(super) const HALO_REACH: u32 = (HALO_RADIUS + LONE_RADIUS) as u32;

/// The colour of each square that a picture touches.
pub(super) struct Squares {
    pub rows: Range<i128>,
    pub cols: Range<i128>,
    width: usize,
    colours: Vec<u8>,
}

impl Squares {
    pub fn sample(universe: &Universe, layout: &Layout) -> Result<Self> {
        let (scale, [rows, cols]) = (layout.scale, layout.squares());
        let [height, width] = [&rows, &cols].map(|squares| (squares.end - squares.start) as usize);
        let mut colours = vec![palette::DEAD; height * width];
        let first_cell = |square: i128| i64::try_from(square * i128::from(scale.cells)).ok();
        if let Some(corner) = first_cell(rows.start).zip(first_cell(cols.start)) {
            let shares = universe.densities(corner, (height as u64, width as u64), scale.cells)?;
            for (colour, share) in colours.iter_mut().zip(shares).filter(|square| square.1 > 0.0) {
                *colour = palette::shade(share, scale.cells);
            }
        }
        Ok(Self { rows, cols, width, colours })
    }

    /// `None` for a square that the picture does not touch.
    pub fn is_live(&self, row: i128, col: i128) -> Option<bool> {
        (self.rows.contains(&row) && self.cols.contains(&col)).then(|| {
            let index = (row - self.rows.start) as usize * self.width + (col - self.cols.start) as usize;
            self.colours[index] != palette::DEAD
        })
    }

    /// A single pixel in an empty field is easily missed.
    pub fn add_halos(&mut self) {
        let (width, height) = (self.width, self.colours.len() / self.width);
        let around = |index: usize, radius: usize| {
            let near = move |at: usize, end: usize| at.saturating_sub(radius)..end.min(at + radius + 1);
            near(index / width, height)
                .flat_map(move |row| near(index % width, width).map(move |col| row * width + col))
        };
        for index in 0..self.colours.len() {
            let is_live = |index: usize| !matches!(self.colours[index], palette::DEAD | palette::HALO);
            let is_apart = |other: usize| {
                (other / width).abs_diff(index / width).max((other % width).abs_diff(index % width))
                    > HALO_RADIUS
            };
            if is_live(index) && !around(index, LONE_RADIUS).any(|other| is_live(other) && is_apart(other)) {
                for other in around(index, HALO_RADIUS) {
                    if self.colours[other] == palette::DEAD {
                        self.colours[other] = palette::HALO;
                    }
                }
            }
        }
    }
}

/// Pixels are counted from that of cell (0, 0), and those outside the picture are left out.
pub(super) struct Canvas<'a> {
    layout: &'a Layout,
    pub pixels: Vec<u8>,
}

impl<'a> Canvas<'a> {
    pub fn of(squares: &Squares, layout: &'a Layout) -> Self {
        let square_of_each = |axis: &Axis, first: i128| -> Vec<usize> {
            whole(axis).map(|pixel| (layout.scale.square_at(pixel) - first) as usize).collect()
        };
        let cols = square_of_each(&layout.cols, squares.cols.start);
        let mut pixels = Vec::with_capacity(cols.len() * layout.rows.pixels as usize);
        for row in square_of_each(&layout.rows, squares.rows.start) {
            pixels.extend(cols.iter().map(|col| squares.colours[row * squares.width + col]));
        }
        Self { layout, pixels }
    }

    pub fn scale(&self) -> Scale {
        self.layout.scale
    }

    /// A halo stays in front, or a speck beside a wall would be lost.
    pub fn fill(&mut self, rows: Range<i128>, cols: Range<i128>, colour: u8) {
        let clip = |pixels: Range<i128>, axis: &Axis| {
            let index = |pixel: i128| (pixel - axis.start).clamp(0, axis.pixels.into()) as usize;
            index(pixels.start)..index(pixels.end.max(pixels.start))
        };
        let (cols, width) = (clip(cols, &self.layout.cols), self.layout.cols.pixels as usize);
        for row in clip(rows, &self.layout.rows) {
            for pixel in &mut self.pixels[row * width..][cols.clone()] {
                *pixel = if *pixel == palette::HALO { *pixel } else { colour };
            }
        }
    }

    /// A line is the first row or column of a cell's pixels.
    pub fn draw_lines(&mut self, squares: &Squares) {
        let (rows, cols) = (whole(&self.layout.rows), whole(&self.layout.cols));
        let pixels = i128::from(self.scale().pixels);
        for (every, colour) in [(1, palette::LINE), (10, palette::TENTH_LINE)] {
            let lines = |cells: &Range<i128>| {
                cells
                    .clone()
                    .filter(move |cell| cell % every == 0)
                    .map(move |cell| cell * pixels..cell * pixels + 1)
            };
            lines(&squares.rows).for_each(|line| self.fill(line, cols.clone(), colour));
            lines(&squares.cols).for_each(|line| self.fill(rows.clone(), line, colour));
        }
    }

    /// Walls are solid, and seams are dashed.
    pub fn draw_edges(&mut self, grid: Grid) {
        let (rows, cols) = (whole(&self.layout.rows), whole(&self.layout.cols));
        // The edges of an infinite side are out of sight.
        let edges = |side: Option<u64>, shown: &Range<i128>| match side {
            Some(side) => (0, self.scale().pixels_of(&(0..side.into())).end),
            None => (shown.start - WALL_PIXELS, shown.end + WALL_PIXELS),
        };
        let ((top, bottom), (left, right)) = (edges(grid.rows(), &rows), edges(grid.cols(), &cols));
        self.fill(rows.start..top, cols.clone(), palette::OUTSIDE);
        self.fill(bottom..rows.end, cols.clone(), palette::OUTSIDE);
        self.fill(rows.clone(), cols.start..left, palette::OUTSIDE);
        self.fill(rows.clone(), right..cols.end, palette::OUTSIDE);
        let has_seams = grid.has_seams();
        let colour = if has_seams { palette::SEAM } else { palette::WALL };
        let along = |shown: Range<i128>, start: i128, end: i128| {
            let pixels = shown.start.max(start - WALL_PIXELS)..shown.end.min(end + WALL_PIXELS);
            pixels.filter(move |pixel| !has_seams || (pixel + WALL_PIXELS).div_euclid(DASH_PIXELS) % 2 == 0)
        };
        for col in along(cols, left, right) {
            self.fill(top - WALL_PIXELS..top, col..col + 1, colour);
            self.fill(bottom..bottom + WALL_PIXELS, col..col + 1, colour);
        }
        for row in along(rows, top, bottom) {
            self.fill(row..row + 1, left - WALL_PIXELS..left, colour);
            self.fill(row..row + 1, right..right + WALL_PIXELS, colour);
        }
    }
}

fn whole(axis: &Axis) -> Range<i128> {
    axis.start..axis.start + i128::from(axis.pixels)
}
