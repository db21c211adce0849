//! Explains a step: each cell's live neighbours as a digit, and its fate as a colour.

use super::canvas::{Canvas, Squares};
use super::palette;
use crate::Universe;
use crate::geometry::point::plus;
use crate::rule::{CENTRE, neighbourhood};

const DIGIT_COLS: i128 = 5;
const DIGIT_ROWS: i128 = 7;
/// A row to a byte, with its leftmost dot in bit 4.
const DIGITS: [[u8; DIGIT_ROWS as usize]; 9] = [
    [0x0e, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0e],
    [0x04, 0x0c, 0x04, 0x04, 0x04, 0x04, 0x0e],
    [0x0e, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1f],
    [0x0e, 0x11, 0x01, 0x06, 0x01, 0x11, 0x0e],
    [0x02, 0x06, 0x0a, 0x12, 0x1f, 0x02, 0x02],
    [0x1f, 0x10, 0x1e, 0x01, 0x01, 0x11, 0x0e],
    [0x06, 0x08, 0x10, 0x1e, 0x11, 0x11, 0x0e],
    [0x1f, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08],
    [0x0e, 0x11, 0x11, 0x0e, 0x11, 0x11, 0x0e],
];

/// Each square must be one cell. A cell that stays dead and has no live neighbour is blank.
pub(super) fn write(canvas: &mut Canvas, squares: &Squares, universe: &Universe) {
    let (grid, rule) = (universe.grid(), universe.rule());
    let address = |row: i128, col: i128| i64::try_from(row).ok().zip(i64::try_from(col).ok());
    let is_alive = |[row, col]: [i128; 2]| {
        let unseen = || address(row, col).is_some_and(|(row, col)| universe.is_alive(row, col));
        squares.is_live(row, col).unwrap_or_else(unseen)
    };
    let cells = squares.rows.clone().flat_map(|row| squares.cols.clone().map(move |col| (row, col)));
    for (row, col) in cells.filter(|&(row, col)| address(row, col).is_some_and(|(r, c)| grid.contains(r, c)))
    {
        let around = neighbourhood(|offset| grid.cell_at(plus([row, col], offset)).is_some_and(is_alive));
        let count = (around & rule.neighbours()).count_ones() as usize;
        let (paper, ink) = match (around & CENTRE != 0, rule.next(around)) {
            (true, true) => (palette::ALIVE, palette::DEAD),
            (true, false) => (palette::DYING, palette::DEAD),
            (false, false) if count == 0 => continue,
            (false, true) => (palette::BORN, palette::ALIVE),
            (false, false) => (palette::DEAD, palette::DIGIT),
        };
        draw_cell(canvas, (row, col), &DIGITS[count], paper, ink);
    }
}

fn draw_cell(canvas: &mut Canvas, (row, col): (i128, i128), digit: &[u8], paper: u8, ink: u8) {
    let side = i128::from(canvas.scale().pixels);
    canvas.fill(row * side..(row + 1) * side, col * side..(col + 1) * side, paper);
    let dot = (side / 12).max(1);
    // The cell's first pixel is a grid line.
    let centred = |cell: i128, dots: i128| cell * side + (side + 1 - dots * dot) / 2;
    for (line, dots) in (0..).zip(digit) {
        for place in (0..DIGIT_COLS).filter(|place| dots << place & 0x10 != 0) {
            let (top, left) = (centred(row, DIGIT_ROWS) + line * dot, centred(col, DIGIT_COLS) + place * dot);
            canvas.fill(top..top + dot, left..left + dot, ink);
        }
    }
}
