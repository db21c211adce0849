//! The kernel for tiles and HashLife leaves: a few generations of a 32×32 window, in registers.
//!
//! A window is eight quads. Lane `i` of quad `j` is row `8i + j`, with the left column in its lowest
//! bit, so a row's neighbours are the same lane of the neighbouring quads. A vector holds the same
//! quad of as many windows as it has room for, and no operation crosses from one quad to another.
//!
//! Each generation drifts: the new cell (r, c) is the successor of the old cell (r + 1, c + 1). After
//! `n` of them the valid square of side 32 − 2n thus starts at the corner, ready to be stored.

use super::circuit::Line;
use super::{Circuit, MOST_QUADS, Quad, Vector};

pub(crate) type Window = [Quad; 8];

/// Runs `$body` with `$j` bound to each quad's index in turn. A loop would be unrolled too late for
/// its arrays to stay in registers.
macro_rules! each_quad {
    ($j:ident => $body:expr) => {
        each_quad!($j => $body; 0 1 2 3 4 5 6 7)
    };
    ($j:ident => $body:expr; $($index:literal)*) => {
        [$({ let $j: usize = $index; $body }),*]
    };
}
pub(crate) use each_quad;

/// Quad `j` of each window.
#[inline(always)]
pub(crate) fn gather<V: Vector>(windows: [&Window; MOST_QUADS], j: usize) -> V {
    V::from_quads([&windows[0][j], &windows[1][j], &windows[2][j], &windows[3][j]])
}

/// Takes `generations` steps, then drifts on until the cells have moved by `drift` in all.
/// Cells outside `inside` are cleared at every generation.
#[inline(always)]
pub(crate) fn evolve<V: Vector, C: Circuit>(
    circuit: &C,
    mut cells: [V; 8],
    mut inside: Option<&mut [V; 8]>,
    generations: u32,
    drift: u32,
) -> [V; 8] {
    for _ in 0..generations {
        cells = stepped(circuit, cells);
        if let Some(inside) = &mut inside {
            **inside = drifted(**inside);
            cells = each_quad!(j => cells[j].and(inside[j]));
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
    each_quad!(j => if j == 7 { cells[0].lanes_down(1) } else { cells[(j + 1) % 8] }.shr32(1))
}

#[inline(always)]
fn stepped<V: Vector, C: Circuit>(circuit: &C, cells: [V; 8]) -> [V; 8] {
    let centres = each_quad!(j => cells[j].shr32(1));
    let [l0, l1, l2, l3, l4, l5, l6, l7] = each_quad!(j => Line::of(cells[j], centres[j], cells[j].shr32(2)));
    let [n0, n1] = circuit.next([l0, l1, l2, l3], [centres[1], centres[2]]);
    let [n2, n3] = circuit.next([l2, l3, l4, l5], [centres[3], centres[4]]);
    let [n4, n5] = circuit.next([l4, l5, l6, l7], [centres[5], centres[6]]);
    let [n6, n7] = circuit.next([l6, l7, lower(l0), lower(l1)], [centres[7], centres[0].lanes_down(1)]);
    [n0, n1, n2, n3, n4, n5, n6, n7]
}

/// The line eight rows further down.
#[inline(always)]
fn lower<V: Vector>(line: Line<V>) -> Line<V> {
    Line { odd: line.odd.lanes_down(1), mixed: line.mixed.lanes_down(1) }
}
