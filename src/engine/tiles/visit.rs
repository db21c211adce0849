//! The vector code that visits tiles, as many at once as a vector has quads.

use super::tile::*;
use crate::simd::window::{Inside, evolve, inside_masks, regrouped};
use crate::simd::{Circuit, Kernel, MAX_QUADS, Quad, Vector, each, prefetch};

const CORE: Quad = [0x00ff_ffff_00ff_ffff, 0x00ff_ffff];
/// The windows of this many tiles are made before any is stepped, so that their cache misses overlap.
const BATCH: usize = 8;

/// Tiles as one kind of visit sees them. The methods must be `#[inline(always)]`.
pub(super) trait Sites {
    type Id: Copy;
    const PHASE: usize;

    /// Starts to fetch what a visit in the next batch will read.
    fn look_ahead(&self, _: Self::Id) {}
    /// Returns whether a wall crosses it.
    fn make_window<V: Vector>(&self, id: Self::Id, window: &mut Cells) -> bool;
    fn inside(&self, id: Self::Id) -> Inside;
    /// It holds the tile's result of eight generations ago.
    fn target(&mut self, id: Self::Id) -> &mut Cells;
}

/// Visits each tile of a queue, and notes who can see a change.
pub(super) struct Visits<'a, S: Sites> {
    pub sites: S,
    pub queue: &'a [S::Id],
    /// Gets an entry for each in the queue.
    pub changes: &'a mut Vec<Seen>,
    pub generations: u32,
}

impl<S: Sites> Kernel for Visits<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(mut self, circuit: &C) {
        self.changes.resize(self.queue.len() + MAX_QUADS, 0);
        let mut windows = [Cells::default(); BATCH];
        for (index, batch) in self.queue.chunks(BATCH).enumerate() {
            let mut at_walls = 0;
            for (slot, (&tile, window)) in batch.iter().zip(&mut windows).enumerate() {
                at_walls |= u32::from(self.sites.make_window::<V>(tile, window)) << slot;
            }
            for (first, tiles) in (0..).step_by(V::QUADS).zip(batch.chunks(V::QUADS)) {
                for &later in self.queue.iter().skip((index + 1) * BATCH + first).take(V::QUADS) {
                    self.sites.look_ahead(later);
                }
                let at_wall = at_walls >> first & ((1 << V::QUADS) - 1) != 0;
                let seen = self.visit::<V, C>(circuit, tiles, &windows[first..][..V::QUADS], at_wall);
                self.changes[index * BATCH + first..][..V::QUADS]
                    .copy_from_slice(&seen.to_le_bytes()[..V::QUADS]);
            }
        }
        self.changes.truncate(self.queue.len());
    }
}

impl<S: Sites> Visits<'_, S> {
    /// Returns a [`Seen`] in each byte. There may be more windows than tiles.
    #[inline(always)]
    fn visit<V: Vector, C: Circuit>(
        &mut self,
        circuit: &C,
        tiles: &[S::Id],
        windows: &[Cells],
        at_wall: bool,
    ) -> u32 {
        let cells = regrouped::<V>(each!(j => part(&windows[j % V::QUADS], j)));
        let cells = if at_wall {
            let inside =
                each!(lane => self.sites.inside(tiles[(lane % V::QUADS).min(tiles.len() - 1)]); 0 1 2 3);
            evolve(circuit, cells, Some(&mut inside_masks(&inside)), self.generations, GENERATIONS_PER_VISIT)
        } else {
            evolve(circuit, cells, None, self.generations, GENERATIONS_PER_VISIT)
        };
        let core = V::from_quads([&CORE; MAX_QUADS]);
        let cells = regrouped(each!(j => cells[j].and(core)));
        let [a, b, c, d] = V::transposed(each!(lane => {
            let mut changed = V::splat(0);
            if lane < V::QUADS && let Some(&tile) = tiles.get(lane) {
                let target = self.sites.target(tile);
                each!(j => if j % V::QUADS == lane {
                    changed = changed.or(cells[j].xor(part(target, j)));
                    cells[j].store(target.0[j - lane..].as_flattened_mut());
                });
            }
            changed
        }; 0 1 2 3));
        seen_in(S::PHASE, a.or(b).or(c).or(d))
    }
}

/// The vector that holds quad `j` of a tile.
#[inline(always)]
pub(super) fn part<V: Vector>(cells: &Cells, j: usize) -> V {
    V::load(cells.0[j - j % V::QUADS..].as_flattened())
}

/// Makes the window of a tile from it and its three [`NEAR`] neighbours.
#[inline(always)]
pub(super) fn join<V: Vector>(phase: usize, tiles: [&Cells; 4], window: &mut Cells) {
    for j in (0..8).step_by(V::QUADS) {
        let [own, beside, across, diagonal] = each!(i => part::<V>(tiles[i], j); 0 1 2 3);
        let joined = if phase == OUTWARD {
            own.or(beside.shl32(24)).or(across.or(diagonal.shl32(24)).lanes_up(3))
        } else {
            own.shl32(8)
                .or(beside.shr32(16))
                .lanes_up(1)
                .or(across.shl32(8).or(diagonal.shr32(16)).lanes_down(2))
        };
        joined.store(window.0[j..].as_flattened_mut());
    }
}

/// Starts to fetch a tile's two cache lines.
#[inline(always)]
pub(super) fn fetch(tiles: &[Cells], index: usize) {
    let (quads, first) = (bytemuck::cast_slice::<Cells, Quad>(tiles), index.wrapping_mul(8));
    prefetch(quads, first);
    prefetch(quads, first.wrapping_add(4));
}

/// Each quad of `cells` is the union of one tile's eight. Returns a byte for each, that says who can see those cells.
#[inline(always)]
fn seen_in<V: Vector>(phase: usize, cells: V) -> u32 {
    const EACH_QUAD: u32 = 0x1111_1111;
    let lanes = cells.nonzero_lanes() | cells.and(V::splat(EDGE_COLUMNS[phase])).nonzero_lanes() << 16;
    // A tile's fourth lane is empty, so a sum cannot carry into the next tile's.
    let seen = (lanes + 7 * EACH_QUAD) >> 3 & EACH_QUAD | (lanes >> EDGE_LANE[phase] & EACH_QUAD) << 2;
    let seen = seen & 0xffff | seen >> 16 << 1;
    let pairs = (seen | seen << 8) & 0x00ff_00ff;
    (pairs | pairs << 4) & 0x0f0f_0f0f
}
