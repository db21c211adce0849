//! A field's tiles as a visit sees them.

use crate::engine::tiles::tile::{Cells, Links, TileId};
use crate::engine::tiles::visit::{Sites, fetch, join};
use crate::simd::Vector;
use crate::simd::window::Inside;

pub(super) struct Linked<'a, const PHASE: usize> {
    pub links: &'a [Links],
    pub inside: &'a [[Inside; 2]],
    pub source: &'a [Cells],
    /// The tiles from `first_target` on.
    pub targets: &'a mut [Cells],
    pub first_target: usize,
}

impl<const PHASE: usize> Sites for Linked<'_, PHASE> {
    type Id = TileId;
    const PHASE: usize = PHASE;

    #[inline(always)]
    fn make_window<V: Vector>(&self, id: TileId, window: &mut Cells) -> bool {
        let Links { near, at_wall } = &self.links[id as usize];
        let ([beside, across, diagonal], tile) = (near[PHASE], |id: TileId| &self.source[id as usize]);
        join::<V>(PHASE, [tile(id), tile(beside), tile(across), tile(diagonal)], window);
        fetch(self.targets, (id as usize).wrapping_sub(self.first_target));
        *at_wall
    }

    #[inline(always)]
    fn inside(&self, id: TileId) -> Inside {
        self.inside[id as usize][PHASE]
    }

    #[inline(always)]
    fn target(&mut self, id: TileId) -> &mut Cells {
        &mut self.targets[id as usize - self.first_target]
    }
}
