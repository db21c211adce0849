//! Which cells the screen shows. Pairs are rows, then columns.

use lifewarp::{BoundingBox, Grid};

/// Here the whole plane is eight dots wide.
const FARTHEST: u32 = 63;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    pub centre: [i64; 2],
    /// A character is 2^`zoom` cells tall and half as many wide.
    pub zoom: u32,
    /// In characters.
    pub screen: [u16; 2],
}

impl Camera {
    /// The side of a dot, in cells.
    pub fn dot_side(self) -> u64 {
        1 << self.zoom.saturating_sub(2)
    }

    /// The dots of a glyph: a whole block, two half blocks, or Braille.
    pub fn glyph_dots(self) -> [usize; 2] {
        match self.zoom {
            0 => [1, 1],
            1 => [2, 1],
            _ => [4, 2],
        }
    }

    /// In characters, so that dots are about square.
    pub fn glyph_width(self) -> u16 {
        if self.zoom == 0 { 2 } else { 1 }
    }

    pub fn glyphs(self) -> [u16; 2] {
        [self.screen[0], self.screen[1] / self.glyph_width()]
    }

    pub fn glyph_cells(self) -> [i128; 2] {
        self.glyph_dots().map(|dots| dots as i128 * i128::from(self.dot_side()))
    }

    /// The top-left cell. Glyphs start at multiples of their size, so panning does not reshape them.
    pub fn corner(self) -> [i64; 2] {
        [0, 1].map(|axis| {
            let (size, glyphs) = (self.glyph_cells()[axis], i128::from(self.glyphs()[axis]));
            let first = (i128::from(self.centre[axis]) + size / 2 - glyphs * size / 2).div_euclid(size);
            (first * size).max(i64::MIN.into()) as i64
        })
    }

    /// The glyph that holds a cell, if it is on the screen.
    pub fn glyph_of(self, cell: [i64; 2]) -> Option<[u16; 2]> {
        let [row, col] = [0, 1].map(|axis| {
            let offset = i128::from(cell[axis]) - i128::from(self.corner()[axis]);
            let glyph = u16::try_from(offset.div_euclid(self.glyph_cells()[axis])).ok();
            glyph.filter(|&glyph| glyph < self.glyphs()[axis])
        });
        Some([row?, col?])
    }

    pub fn shows(self, cells: BoundingBox) -> bool {
        corners(cells).iter().all(|&cell| self.glyph_of(cell).is_some())
    }

    /// As close as shows all of `cells`.
    pub fn fit(&mut self, cells: BoundingBox) {
        let [first, last] = corners(cells);
        self.centre =
            [0, 1].map(|axis| (i128::from(first[axis]) + i128::from(last[axis]) + 1).div_euclid(2) as i64);
        self.zoom = (0..FARTHEST).find(|&zoom| Self { zoom, ..*self }.shows(cells)).unwrap_or(FARTHEST);
    }

    pub fn change_zoom(&mut self, by: i32) {
        self.zoom = self.zoom.saturating_add_signed(by).min(FARTHEST);
    }

    /// Moves by eighths of the screen.
    pub fn pan(&mut self, eighths: [i8; 2], grid: Grid) {
        let cells = |axis: usize| i128::from(self.glyphs()[axis] / 8).max(1) * self.glyph_cells()[axis];
        self.centre = moved(self.centre, [0, 1].map(|axis| i128::from(eighths[axis]) * cells(axis)), grid);
    }
}

/// `cell` moved as far as it can be without leaving the grid.
pub fn moved(cell: [i64; 2], by: [i128; 2], grid: Grid) -> [i64; 2] {
    let range =
        |side: Option<u64>| side.map_or([i64::MIN, i64::MAX], |side| [0, side.saturating_sub(1) as i64]);
    let ranges = [grid.rows(), grid.cols()].map(|side| range(side).map(i128::from));
    [0, 1].map(|axis| (i128::from(cell[axis]) + by[axis]).clamp(ranges[axis][0], ranges[axis][1]) as i64)
}

fn corners(cells: BoundingBox) -> [[i64; 2]; 2] {
    [[cells.min_row, cells.min_col], [cells.max_row, cells.max_col]]
}
