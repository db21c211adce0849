//! Well-known patterns. Rows are parted by `/`.

use crate::support::Cells;

/// Flies down and right, a cell in four generations.
pub const GLIDER: &str = ".O./..O/OOO";
/// Flies right, two cells in four generations.
pub const LIGHTWEIGHT_SHIP: &str = "O..O./....O/O...O/.OOOO";
pub const BLINKER: &str = "OOO";
pub const R_PENTOMINO: &str = ".OO/OO./.O.";
pub const ACORN: &str = ".O...../...O.../OO..OOO";
pub const DIEHARD: &str = "......O./OO....../.O...OOO";
/// Has period 15.
pub const PENTADECATHLON: &str = "..O....O../OO.OOOO.OO/..O....O..";
/// Fires a glider down and right every 30 generations.
pub const GOSPER_GUN: &str = "........................O/......................O.O/............OO......OO............OO/\
    ...........O...O....OO............OO/OO........O.....O...OO/OO........O...O.OO....O.O/\
    ..........O.....O.......O/...........O...O/............OO";

pub fn at(shape: &str, top: i64, left: i64) -> Cells {
    mirrored(shape, top, left, (1, 1))
}

/// Rows and columns count from the corner in the given directions.
pub fn mirrored(shape: &str, top: i64, left: i64, (down, right): (i64, i64)) -> Cells {
    let row = |(row, line): (i64, &str)| -> Cells {
        (0..)
            .zip(line.bytes())
            .filter(|cell| cell.1 == b'O')
            .map(|(col, _)| (top + row * down, left + col * right))
            .collect()
    };
    (0..).zip(shape.split('/')).flat_map(row).collect()
}
