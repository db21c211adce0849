//! The kernel for tiles and HashLife leaves: a few generations of a 32×32 window, in registers.
//!
//! A window is eight quads. Lane `i` of quad `j` is row `8i + j`, with the left column in its lowest
//! bit, so a row's neighbours are the same lane of the neighbouring quads. A vector holds the same
//! quad of as many windows as it has room for, and no operation crosses from one quad to another.
//!
//! Each generation drifts: the new cell (r, c) is the successor of the old cell (r + 1, c + 1). After
//! `n` of them the valid square of side 32 − 2n thus starts at the corner, ready to be stored.

use super::circuit::{Counting, Line};
use super::program::{Inputs, Program, STRAND, Slots};
use super::{Quad, Vector, each};
use crate::geometry::Rect;

pub(crate) type Window = [Quad; 8];

/// Turns vectors that each hold some quads of one window into vectors that hold one quad of each, and back.
/// In the first form, vector `j` has window `j % QUADS`, from quad `j - j % QUADS` on.
#[inline(always)]
pub(crate) fn regrouped<V: Vector>(vectors: [V; 8]) -> [V; 8] {
    each!(j => {
        let first = j - j % V::QUADS;
        V::transposed(each!(i => vectors[(first + i) % 8]; 0 1 2 3))[j % V::QUADS]
    })
}

/// The rows and the columns of a square that lie within the walls, one bit each.
pub(crate) type Inside = (u32, u32);

/// For a square of side at most 32.
pub(crate) fn inside_of(walls: Rect, top: i128, left: i128, side: i128) -> Inside {
    let part = walls.within_square(top, left, side);
    let span = |from: i128, to: i128| ((1u64 << to) - (1 << from)) as u32;
    if part.is_empty() { (0, 0) } else { (span(part.top, part.bottom), span(part.left, part.right)) }
}

/// For each window, the cells that lie within the walls.
#[inline(always)]
pub(crate) fn inside_masks<V: Vector>(windows: &[Inside]) -> [V; 8] {
    // Rows `8i` to `8i + 7` in the low byte of lane `i`, and the columns in every lane.
    let quads = each!(i => {
        let (rows, columns) = (u64::from(windows[i % V::QUADS].0), u64::from(windows[i % V::QUADS].1));
        let pair = |rows: u64| rows & 0xff | (rows & 0xff00) << 24;
        [[pair(rows), pair(rows >> 16)], [columns | columns << 32; 2]]
    }; 0 1 2 3);
    let rows = V::from_quads(each!(i => &quads[i][0]; 0 1 2 3));
    let columns = V::from_quads(each!(i => &quads[i][1]; 0 1 2 3));
    each!(j => rows.shl32(31 - j as u32).sign32().and(columns))
}

/// Takes `generations` steps, then drifts on until the cells have moved by `drift` in all.
/// Cells outside `inside` are cleared at every generation.
#[inline(always)]
pub(crate) fn evolve<V: Vector, C: Step>(
    circuit: &C,
    mut cells: [V; 8],
    mut inside: Option<&mut [V; 8]>,
    generations: u32,
    drift: u32,
) -> [V; 8] {
    for _ in 0..generations {
        cells = circuit.stepped(cells);
        if let Some(inside) = &mut inside {
            **inside = drifted(**inside);
            cells = each!(j => cells[j].and(inside[j]));
        }
    }
    for _ in generations..drift {
        cells = drifted(cells);
        if let Some(inside) = &mut inside {
            **inside = drifted(**inside);
        }
    }
    cells
}

#[inline(always)]
fn drifted<V: Vector>(cells: [V; 8]) -> [V; 8] {
    each!(j => if j == 7 { cells[0].lanes_down(1) } else { cells[(j + 1) % 8] }.shr32(1))
}

pub(crate) trait Step {
    /// One generation.
    fn stepped<V: Vector>(&self, cells: [V; 8]) -> [V; 8];
}

impl Step for Program {
    #[inline(always)]
    fn stepped<V: Vector>(&self, mut cells: [V; 8]) -> [V; 8] {
        if self.looks_up(V::lookup_prices().window) {
            // SAFETY: it has a price.
            unsafe { V::look_up_window(&self.lookup, &mut cells) };
            return cells;
        }
        let mut slots = Slots::NEW;
        each!(j => {
            let row = if j < 8 { cells[j % 8] } else { cells[j % 8].lanes_down(1) };
            each!(column => slots.set(column * STRAND + j, row.shr32(column as u32)); 0 1 2)
        }; 0 1 2 3 4 5 6 7 8 9);
        // SAFETY: all three strands are set.
        unsafe { self.next(Inputs::Columns, &mut slots) }
    }
}

impl<C: Counting> Step for C {
    #[inline(always)]
    fn stepped<V: Vector>(&self, cells: [V; 8]) -> [V; 8] {
        // Each line is made just before its first use, which is the order that spills fewest registers.
        let [l0, l1, l2, l3] = each!(j => line(cells[j]); 0 1 2 3);
        let [n0, n1] = self.next([l0, l1, l2, l3], [cells[1].shr32(1), cells[2].shr32(1)]);
        let [l4, l5] = each!(j => line(cells[j]); 4 5);
        let [n2, n3] = self.next([l2, l3, l4, l5], [cells[3].shr32(1), cells[4].shr32(1)]);
        let [l6, l7] = each!(j => line(cells[j]); 6 7);
        let [n4, n5] = self.next([l4, l5, l6, l7], [cells[5].shr32(1), cells[6].shr32(1)]);
        let [n6, n7] =
            self.next([l6, l7, lower(l0), lower(l1)], [cells[7].shr32(1), cells[0].shr32(1).lanes_down(1)]);
        [n0, n1, n2, n3, n4, n5, n6, n7]
    }
}

#[inline(always)]
fn line<V: Vector>(row: V) -> Line<V> {
    Line::of(row, row.shr32(1), row.shr32(2))
}

/// The line eight rows further down.
#[inline(always)]
fn lower<V: Vector>(line: Line<V>) -> Line<V> {
    Line { odd: line.odd.lanes_down(1), mixed: line.mixed.lanes_down(1) }
}
