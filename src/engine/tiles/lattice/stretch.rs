//! Some rows of a lattice that follow each other, and their visits.

use std::ops::Range;

use super::axis::{Axis, Site, TILE};
use super::line::Line;
use crate::engine::tiles::tile::{Cells, OUTWARD, Seen};
use crate::engine::tiles::visit::{Sites, Visits, fetch, join, part};
use crate::simd::window::Inside;
use crate::simd::{Circuit, Kernel, Logic, Vector};

/// A row of the stretch, and a column.
type Id = (u32, u32);

pub(super) struct Stretch<'a> {
    /// What each kind of visit reads.
    lines: [Vec<&'a mut Line>; 2],
    /// For each kind of visit and each row.
    rows: [Vec<Site>; 2],
    across: &'a Axis,
    queue: Vec<Id>,
    changes: Vec<Seen>,
}

impl<'a> Stretch<'a> {
    /// Each row comes with its index in the lattice. The last counts as being above the first.
    pub fn new(
        rows: impl Iterator<Item = (usize, &'a mut [Line; 2])>,
        [down, across]: &'a [Axis; 2],
    ) -> Self {
        let (lines, rows_of) = Default::default();
        let mut stretch = Self { lines, rows: rows_of, across, queue: Vec::new(), changes: Vec::new() };
        for (index, lines) in rows {
            for (phase, line) in lines.iter_mut().enumerate() {
                stretch.lines[phase].push(line);
                stretch.rows[phase].push(down.sites[phase][index]);
            }
        }
        let len = stretch.len();
        for index in 0..len {
            stretch.rows[0][index].near = if index + 1 < len { index + 1 } else { 0 } as u32;
            stretch.rows[1][index].near = index.checked_sub(1).unwrap_or(len - 1) as u32;
        }
        stretch
    }

    pub fn len(&self) -> usize {
        self.rows[0].len()
    }

    /// Visits the tiles of these rows that are awake, or `all`, and returns how many that is.
    pub fn visit<const PHASE: usize>(
        &mut self,
        logic: &Logic,
        range: Range<usize>,
        generations: u32,
        all: bool,
    ) -> usize {
        let [home, away] = &mut self.lines;
        let (source, targets) = if PHASE == OUTWARD { (&*home, away) } else { (&*away, home) };
        let (rows, columns, queue) = (&self.rows[PHASE][..], &self.across.sites[PHASE][..], &mut self.queue);
        queue.clear();
        if all {
            queue.extend(
                range
                    .clone()
                    .flat_map(|row| (0..columns.len() as u32).map(move |column| (row as u32, column))),
            );
        } else {
            logic.platform().run_without_rule(Wake::<PHASE> { source, rows, range: range.clone(), queue });
        }
        targets[range].iter_mut().for_each(|line| line.forget_changes());
        if !queue.is_empty() {
            let sites = Arrayed::<PHASE> { source, targets, rows, columns };
            logic.run(Visits { sites, queue, changes: &mut self.changes, generations });
            for (&(row, column), &seen) in queue.iter().zip(&self.changes) {
                let is_overlapped =
                    rows[row as usize].is_overlapped() | columns[column as usize].is_overlapped();
                targets[row as usize]
                    .note(column as usize, if is_overlapped { (seen & 1) * 15 } else { seen });
            }
        }
        queue.len()
    }
}

/// Queues the tiles that can see a change.
struct Wake<'a, const PHASE: usize> {
    source: &'a [&'a mut Line],
    rows: &'a [Site],
    range: Range<usize>,
    queue: &'a mut Vec<Id>,
}

impl<const PHASE: usize> Kernel for Wake<'_, PHASE> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        for row in self.range {
            let (own, across) = (&self.source[row], &self.source[self.rows[row].near as usize]);
            if own.has_changes | across.has_changes {
                own.find_woken::<V>(across, PHASE, |column| self.queue.push((row as u32, column as u32)));
            }
        }
    }
}

struct Arrayed<'a, 'l, const PHASE: usize> {
    source: &'a [&'l mut Line],
    targets: &'a mut [&'l mut Line],
    rows: &'a [Site],
    columns: &'a [Site],
}

impl<const PHASE: usize> Sites for Arrayed<'_, '_, PHASE> {
    type Id = Id;
    const PHASE: usize = PHASE;

    #[inline(always)]
    fn look_ahead(&self, (row, column): Id) {
        let (row, column) = (row as usize, column as usize);
        let beside = if PHASE == OUTWARD { column + 1 } else { column.wrapping_sub(1) };
        for line in [&self.source[row], &self.source[self.rows[row].near as usize]] {
            fetch(&line.tiles, column);
            fetch(&line.tiles, beside);
        }
    }

    #[inline(always)]
    fn make_window<V: Vector>(&self, id: Id, window: &mut Cells) -> bool {
        let (row, column) = (id.0 as usize, id.1 as usize);
        let (down, across) = (&self.rows[row], &self.columns[column]);
        let (own, other) = (&self.source[row].tiles[..], &self.source[down.near as usize].tiles[..]);
        let tiles = [&own[column], &own[across.near as usize], &other[column], &other[across.near as usize]];
        if usize::from(down.distance) + usize::from(across.distance) == 2 * TILE {
            join::<V>(PHASE, tiles, window);
        } else {
            join_overlapping::<V>(PHASE, tiles, [down.distance.into(), across.distance.into()], window);
        }
        fetch(&self.targets[row].tiles, column);
        down.inside & across.inside != u32::MAX
    }

    #[inline(always)]
    fn inside(&self, (row, column): Id) -> Inside {
        (self.rows[row as usize].inside, self.columns[column as usize].inside)
    }

    #[inline(always)]
    fn target(&mut self, (row, column): Id) -> &mut Cells {
        &mut self.targets[row as usize].tiles[column as usize]
    }
}

/// As [`join`], for neighbours whose corners are so far `down` and `across`. Where they overlap, they agree.
#[inline(always)]
fn join_overlapping<V: Vector>(
    phase: usize,
    tiles: [&Cells; 4],
    [down, across]: [u32; 2],
    window: &mut Cells,
) {
    let mut halves = [Cells::default(); 2];
    for (pair, half) in tiles.chunks_exact(2).zip(&mut halves) {
        for j in (0..8).step_by(V::QUADS) {
            let (own, beside) = (part::<V>(pair[0], j), part::<V>(pair[1], j));
            let joined = if phase == OUTWARD {
                own.or(beside.shl32(across))
            } else {
                own.shl32(8).or(beside.shr32(across - 8))
            };
            joined.store(half.0[j..].as_flattened_mut());
        }
    }
    let whole = |quad: [u64; 2]| u128::from(quad[0]) | u128::from(quad[1]) << 64;
    for (j, quad) in (0..).zip(&mut window.0) {
        let (own, other) = (whole(halves[0].0[j as usize]), &halves[1].0);
        let joined = if phase == OUTWARD {
            own | whole(other[(j + 32 - down) as usize % 8]) << (32 * ((down + 7 - j) / 8))
        } else {
            own << 32 | whole(other[(j + down) as usize % 8]) >> (32 * ((j + down - 8) / 8))
        };
        *quad = [joined as u64, (joined >> 64) as u64];
    }
}
