//! Visits the places on and around a list of cells, and says which cells are near each. Empty rows and
//! columns cost nothing.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use crate::Grid;
use crate::geometry::point::plus;
use crate::geometry::{Point, Rect};
use crate::pattern::gather;
use crate::rule::Neighbourhood;

/// Groups the sorted cells that have a neighbour in common. The groups take their next step independently.
pub(super) fn clusters(grid: Grid, cells: &[Point]) -> Vec<Vec<Point>> {
    let mut groups = UnionFind::new(cells.len());
    visit(
        grid,
        cells,
        |around| around & (around - 1) != 0,
        |_, _, nearby| {
            nearby[1..].iter().for_each(|&other| _ = groups.union(nearby[0], other));
        },
    );
    gather(&mut groups, cells.iter().copied().enumerate())
}

/// Calls `visitor`, in order, for each place of the grid whose neighbourhood has life and is `wanted`. It gets
/// the place, the neighbourhood, and the indices in the sorted `cells` of its live cells, in its order.
pub(super) fn visit(
    grid: Grid,
    cells: &[Point],
    wanted: impl Fn(Neighbourhood) -> bool,
    mut visitor: impl FnMut(Point, Neighbourhood, &[usize]),
) {
    let is_clear = Rect::around(cells).is_none_or(|bounds| grid.is_clear(bounds, 1));
    // Cells on a seam get copies just beyond the edge that it is joined to.
    let with_copies = (grid.has_seams() && !is_clear).then(|| -> (Vec<Point>, Vec<usize>) {
        let (border, mut copies) = (grid.span().grown(1), Vec::new());
        let images: Vec<_> = grid.images(border).collect();
        for (&cell, index) in cells.iter().zip(0..) {
            let places = images.iter().map(|image| image.place(plus(cell, grid.homeward(cell))));
            copies.extend(places.filter(|&place| border.has_cell(place)).map(|place| (place, index)));
        }
        copies.sort_unstable();
        copies.into_iter().unzip()
    });
    let area = (!is_clear).then(|| grid.span());
    sweep(with_copies.as_ref().map_or(cells, |all| &all.0), wanted, |place, around, nearby| {
        if area.is_none_or(|area| area.has_cell(place)) {
            with_copies.iter().for_each(|all| nearby.iter_mut().for_each(|index| *index = all.1[*index]));
            visitor(place, around, nearby);
        }
    });
}

/// As [`visit`], on the plane.
fn sweep(
    cells: &[Point],
    wanted: impl Fn(Neighbourhood) -> bool,
    mut visitor: impl FnMut(Point, Neighbourhood, &mut [usize]),
) {
    let (mut row, mut start) = (i128::MIN, 0);
    while let Some(first) = cells.get(start) {
        row = (row + 1).max(first[0] - 1);
        // The cells that are still to be reached in the rows above, at and below this one.
        let mut lines = [row - 1, row, row + 1].map(|row| {
            let from = start;
            start += cells[from..].iter().take_while(|cell| cell[0] == row).count();
            from..start
        });
        start = lines[0].end;
        let next_col = |line: &Range<usize>| if line.is_empty() { i128::MAX } else { cells[line.start][1] };
        let (mut ahead, mut around, mut col): (_, Neighbourhood, _) = (lines.each_ref().map(next_col), 0, 0);
        loop {
            around = around >> 1 & 0b011_011_011;
            col = if around == 0 { ahead[0].min(ahead[1]).min(ahead[2]) } else { col + 1 };
            if col == i128::MAX {
                break;
            }
            // This column is the neighbourhood's right one.
            for line in 0..3 {
                let is_alive = ahead[line] == col;
                around |= Neighbourhood::from(is_alive) << (3 * line + 2);
                lines[line].start += usize::from(is_alive);
                ahead[line] = next_col(&lines[line]);
            }
            if wanted(around) {
                let (mut nearby, mut len) = ([0; 9], 0);
                for (first_bit, line) in [0, 3, 6].into_iter().zip(&lines) {
                    let count = [0, 1, 1, 2, 1, 2, 2, 3][usize::from(around >> first_bit & 7)];
                    nearby[len..][..3].copy_from_slice(&[0, 1, 2].map(|offset| line.start - count + offset));
                    len += count;
                }
                visitor([row, col - 1], around, &mut nearby[..len]);
            }
        }
    }
}
