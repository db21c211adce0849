//! Takes one block of the array through all the generations of a pass.
//!
//! A wavefront runs down the block. As each pair of rows is read, every generation steps the one pair
//! that has just become ready, in place in a small ring. The array is thus read and written once a
//! pass, and all else stays in cache. Neighbouring blocks overlap instead of waiting for each other.

use std::cell::Cell;
use std::ops::Range;

use super::edges::{Edges, Wall};
use super::layout::Layout;
use crate::simd::sweep::{Source, set, step_rows};
use crate::simd::{Circuit, Kernel, Vector};

pub(super) struct StepBlock<'a> {
    pub layout: &'a Layout,
    /// Down, then across.
    pub edges: &'a [Edges; 2],
    pub source: &'a [u64],
    /// The block's rows of the other array, at their full width.
    pub band: &'a mut [u64],
    pub ring: &'a mut [u64],
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub generations: usize,
}

/// The words between the ring's rows.
fn ring_stride(layout: &Layout) -> usize {
    let widest = layout.across.span.div_ceil(layout.across.blocks) + 2 + 2 * layout.depth;
    ((widest * layout.words).div_ceil(8) | 1) * 8
}

pub(super) fn ring_len(layout: &Layout) -> usize {
    2 * layout.depth * ring_stride(layout)
}

impl Kernel for StepBlock<'_> {
    /// Whether the block now differs from what it overwrote.
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) -> bool {
        let Self { layout, edges, source, rows, columns, generations, .. } = self;
        let band = Cell::from_mut(self.band).as_slice_of_cells();
        let ring = Cell::from_mut(self.ring).as_slice_of_cells();
        let (stride, ring_stride) = (layout.stride(), ring_stride(layout));
        let ring_pair =
            |slot: usize| [&ring[2 * slot * ring_stride..], &ring[(2 * slot + 1) * ring_stride..]];
        let left = layout.first_column() + columns.start * V::WORDS;
        let corner = (rows.start + layout.depth - generations) * stride + left - generations * V::WORDS;
        let mut changed = false;
        for time in 0..rows.len() / 2 + generations - 1 {
            let mut slot = time % generations;
            let mut next_slot = slot;
            for generation in 0..generations.min(time + 1) {
                let pair = time - generation;
                // How far this generation's results reach beyond the block.
                let reach = generations - 1 - generation;
                let sources: [Source<'_>; 4] = if generation == 0 {
                    let rows = &source[corner + 2 * pair * stride..];
                    [rows.into(), rows[stride..].into(), rows[2 * stride..].into(), rows[3 * stride..].into()]
                } else {
                    let ([a, b], [c, d]) = (ring_pair(slot), ring_pair(next_slot));
                    [a.into(), b.into(), c.into(), d.into()]
                };
                let home = || [&band[2 * pair * stride + left..], &band[(2 * pair + 1) * stride + left..]];
                // Results go by way of the ring only until the first difference shows.
                let targets = if reach == 0 && changed { home() } else { ring_pair(slot) };
                let width = columns.len() + 2 * reach;
                step_rows::<V, C>(circuit, sources, targets, width);

                let top = rows.start + layout.depth - reach + 2 * pair;
                clear_rows::<V>(&edges[0].walls, targets, top, width);
                clear_columns::<V>(&edges[1].walls, targets, columns.start + layout.depth - reach, width);
                if reach == 0 && !changed {
                    changed = copy_if_different::<V>(targets, home(), width);
                }
                (next_slot, slot) = (slot, if slot == 0 { generations - 1 } else { slot - 1 });
            }
        }
        changed
    }
}

type Pair<'a> = [&'a [Cell<u64>]; 2];

#[inline(always)]
fn clear<V: Vector>(row: &[Cell<u64>], index: usize, wall: &Wall) {
    set(row, index, Source::from(row).get::<V>(index).and(V::load(&wall.keep)));
}

#[inline(always)]
fn clear_rows<V: Vector>(walls: &[Wall], pair: Pair<'_>, top: usize, width: usize) {
    for wall in walls {
        if let Some(row) = pair.get(wall.line.wrapping_sub(top)) {
            for index in 0..width {
                clear::<V>(row, index, wall);
            }
        }
    }
}

#[inline(always)]
fn clear_columns<V: Vector>(walls: &[Wall], pair: Pair<'_>, left: usize, width: usize) {
    for wall in walls {
        let index = wall.line.wrapping_sub(left);
        if index < width {
            clear::<V>(pair[0], index, wall);
            clear::<V>(pair[1], index, wall);
        }
    }
}

#[inline(always)]
fn copy_if_different<V: Vector>(new: Pair<'_>, old: Pair<'_>, width: usize) -> bool {
    let mut difference = V::splat(0);
    for (new, old) in new.into_iter().zip(old) {
        for index in 0..width {
            difference = difference.or(Source::from(new).get::<V>(index).xor(Source::from(old).get(index)));
        }
    }
    if difference.is_zero() {
        return false;
    }
    for (new, old) in new.into_iter().zip(old) {
        for index in 0..width {
            set(old, index, Source::from(new).get::<V>(index));
        }
    }
    true
}
