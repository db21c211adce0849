//! Visits the places on and around a list of cells, 32 columns at a time, and says which cells are near each.
//! Empty rows and columns cost nothing.

use petgraph::unionfind::UnionFind;

use crate::Grid;
use crate::geometry::point::plus;
use crate::geometry::{Point, Rect};
use crate::pattern::gather;
use crate::rule::Neighbourhood;

/// Windows start so many columns before a multiple of 32, so that a small shape at the origin is in one.
const LEAD: i128 = 8;
/// A window's own columns. The bit on either side is its neighbour's.
const OWN_COLUMNS: u64 = (u32::MAX as u64) << 1;

/// Part of a row.
#[derive(Clone, Copy, Default)]
struct Window {
    row: i128,
    number: i128,
    bits: u64,
    /// The index of the cell of the lowest bit.
    first: usize,
}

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
    // Cells on a seam get copies just beyond the opposite edge.
    let with_copies = grid.as_torus().filter(|_| !is_clear).map(|torus| -> (Vec<Point>, Vec<usize>) {
        let copies = |(&cell, index)| {
            torus
                .laps_onto(Rect::of_cell(cell), torus.rect().grown(1))
                .map(move |laps| (plus(cell, laps), index))
        };
        let mut copies: Vec<_> = cells.iter().zip(0..).flat_map(copies).collect();
        copies.sort_unstable();
        copies.into_iter().unzip()
    });
    let area = grid.rect().filter(|_| !is_clear);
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
    let windows = windows_of(cells);
    let (mut row, mut rest) = (i128::MIN, &windows[..]);
    while let Some(next) = rest.first() {
        row = (row + 1).max(next.row - 1);
        let mut later = rest;
        let mut lines: [&[Window]; 3] = [&[]; 3];
        for (line, row) in lines.iter_mut().zip(row - 1..) {
            (*line, later) = later.split_at(later.iter().take_while(|window| window.row == row).count());
        }
        rest = &rest[lines[0].len()..];
        while let Some(number) = lines.iter().filter_map(|line| Some(line.first()?.number)).min() {
            let mut stack = [Window::default(); 3];
            for (window, line) in stack.iter_mut().zip(&mut lines) {
                if line.first().is_some_and(|first| first.number == number) {
                    (*window, *line) = (line[0], &line[1..]);
                }
            }
            let any = stack[0].bits | stack[1].bits | stack[2].bits;
            let mut places = (any << 1 | any | any >> 1) & OWN_COLUMNS;
            while places != 0 {
                let left = places.trailing_zeros() - 1;
                places &= places - 1;
                let triples = stack.each_ref().map(|window| (window.bits >> left & 7) as Neighbourhood);
                let around = triples[0] | triples[1] << 3 | triples[2] << 6;
                if wanted(around) {
                    let (mut list, mut len) = ([0; 9], 0);
                    for (window, triple) in stack.iter().zip(triples) {
                        let first = window.first + (window.bits & ((1 << left) - 1)).count_ones() as usize;
                        list[len..len + 3].copy_from_slice(&[first, first + 1, first + 2]);
                        len += [0, 1, 1, 2, 1, 2, 2, 3][usize::from(triple)];
                    }
                    visitor([row, 32 * number - LEAD + i128::from(left)], around, &mut list[..len]);
                }
            }
        }
    }
}

fn windows_of(cells: &[Point]) -> Vec<Window> {
    let mut windows: Vec<Window> = Vec::with_capacity(cells.len() + 1);
    for (first, &[row, col]) in cells.iter().enumerate() {
        let (own, bit) = ((col + LEAD) >> 5, ((col + LEAD) & 31) as u32 + 1);
        let mut add = |number: i128, bit: u32| match windows
            .iter_mut()
            .rev()
            .take(2)
            .find(|window| window.number == number && window.row == row)
        {
            Some(window) => window.bits |= 1 << bit,
            None => windows.push(Window { row, number, bits: 1 << bit, first }),
        };
        if bit == 1 {
            add(own - 1, 33);
        }
        add(own, bit);
        if bit == 32 {
            add(own + 1, 0);
        }
    }
    windows
}
