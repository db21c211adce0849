//! Finds the separate groups of tiles in a field, and removes one without disturbing the rest.

use super::field::{Field, SCAN_WORK};
use super::span::Span;
use super::tile::{HOMEWARD, OUTWARD, TileId};
use crate::engine::Work;
use crate::geometry::Rect;
use crate::pattern::Block;

/// Occupied tiles that are linked to one another.
pub(crate) struct Group {
    tiles: Vec<TileId>,
    /// The tiles' squares.
    pub rect: Rect,
    pub awake: bool,
}

impl Group {
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }
}

impl Field<'_> {
    fn is_occupied(&self, id: usize) -> bool {
        !self.cells[OUTWARD][id].is_empty() || !self.cells[HOMEWARD][id].is_empty()
    }

    /// Together they have every tile that has had life in the last round.
    pub fn groups(&mut self) -> Vec<Group> {
        self.work += 3 * self.links.len() as Work * SCAN_WORK;
        let mut unseen: Vec<bool> = (0..self.links.len()).map(|id| self.is_occupied(id)).collect();
        let mut groups = Vec::new();
        for first in 0..unseen.len() {
            if !std::mem::take(&mut unseen[first]) {
                continue;
            }
            let (mut tiles, mut next, mut awake) = (vec![first as TileId], 0, false);
            let mut span = Span::EMPTY;
            while let Some(&id) = tiles.get(next) {
                let links = &self.links[id as usize];
                span = span.with(self.places[id as usize]);
                awake |= self.queued[id as usize][OUTWARD];
                tiles.extend(
                    links
                        .near
                        .as_flattened()
                        .iter()
                        .filter(|&&near| std::mem::take(&mut unseen[near as usize])),
                );
                next += 1;
            }
            groups.push(Group { tiles, rect: span.rect(), awake });
        }
        groups
    }

    /// Adds a group's live cells to an unsorted list.
    pub fn push_group(&self, group: &Group, blocks: &mut Vec<Block>) {
        for &id in &group.tiles {
            self.cells[OUTWARD][id as usize].push_blocks(self.places[id as usize], blocks);
        }
    }

    /// Empties groups that are at least a tile away from all that remain. No window then mixes
    /// removed and remaining cells, so every sleeping tile still holds what a visit would give it.
    /// No cells may have been added since the last step.
    pub fn remove<'g>(&mut self, groups: impl Iterator<Item = &'g Group>) {
        for &id in groups.flat_map(|group| &group.tiles) {
            self.cells.iter_mut().for_each(|cells| cells[id as usize] = Default::default());
        }
        let mut queue = std::mem::take(&mut self.queues[OUTWARD]);
        queue.retain(|&id| {
            let window = self.links[id as usize].near[OUTWARD].into_iter().chain([id]);
            let matters = window.into_iter().any(|id| self.is_occupied(id as usize));
            self.queued[id as usize][OUTWARD] = matters;
            matters
        });
        self.queues[OUTWARD] = queue;
        self.sweep();
    }
}
