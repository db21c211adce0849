//! The ways in which users shift and turn a pattern, and what each does to its grid.

use super::point::{by_axis, minus};
use super::{Grid, Image, Rect, Symmetry, Twist};

/// One of a grid's two directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axis {
    /// Down the grid, from one row to the next: NumPy's axis 0.
    Rows,
    /// Across it, from one column to the next: NumPy's axis 1.
    Cols,
}

/// One change of a pattern's place or orientation.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Down and right.
    Shift(i64, i64),
    /// Puts the top-left corner of the bounding box on this cell.
    To(i64, i64),
    /// Quarter turns, anticlockwise.
    Rotate(i64),
    /// Reverses the order of the rows, or of the columns.
    Flip(Axis),
    /// Swaps rows with columns.
    Transpose,
}

impl Move {
    /// Where it takes the cells of `grid`, which lie within `bounds`, and the grid that they are then on. A turn is about the middle of
    /// a finite side, and about row or column 0 of an infinite one.
    pub(crate) fn on(self, grid: Grid, keeps_grid: bool, bounds: Rect) -> (Image, Grid) {
        let turn = match self {
            Self::Shift(rows, cols) => return (Image::shift([rows.into(), cols.into()]), grid),
            Self::To(row, col) => {
                return (Image::shift(minus([row.into(), col.into()], bounds.corner())), grid);
            }
            Self::Rotate(turns) => {
                (0..turns.rem_euclid(4)).fold(Symmetry::IDENTITY, |turn, _| turn.then(Symmetry::QUARTER_TURN))
            }
            Self::Flip(axis) => {
                Symmetry { transposes: false, flips: [axis == Axis::Rows, axis == Axis::Cols] }
            }
            Self::Transpose => Symmetry::TRANSPOSITION,
        };
        let turned = turned_grid(grid, turn);
        let end = if keeps_grid { grid } else { turned };
        let [sides, room] = [turned, end].map(|grid| grid.sides().map(|side| side.map_or(1, i128::from)));
        let offset =
            by_axis(|axis| i128::from(turn.flips[axis]) * (sides[axis] - 1) + (room[axis] - sides[axis]) / 2);
        (Image { turn, offset }, end)
    }
}

/// The seams of a sphere or a shifted Klein bottle have no mirror image that can be spelt, so they stay.
fn turned_grid(grid: Grid, turn: Symmetry) -> Grid {
    let Twist { axis, shift } = grid.twist();
    let twist = Twist {
        axis: axis ^ u8::from(turn.transposes),
        shift: if turn.flips[0] == turn.flips[1] { shift } else { -shift },
    };
    let sides = by_axis(|axis| grid.sides()[axis ^ usize::from(turn.transposes)].unwrap_or(0));
    Grid::twisted(grid.topology(), sides, twist).expect("the sides are those of a grid")
}
