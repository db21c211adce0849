//! Copies whole rows of tiles from one field to another, asleep or awake as they are.

use std::ops::Range;

use super::{Field, SCAN_WORK};
use crate::Result;
use crate::engine::Work;
use crate::engine::tiles::span::Place;
use crate::engine::tiles::tile::{Cells, HOMEWARD, OUTWARD};
use crate::simd::count_ones;

/// All that a tile holds between rounds.
pub(crate) struct Snapshot {
    place: Place,
    cells: [Cells; 2],
    is_awake: bool,
}

impl Field<'_> {
    fn ids_within(&self, rows: &Range<i64>) -> impl Iterator<Item = usize> {
        (1..self.places.len()).filter(|&id| rows.contains(&self.places[id].0))
    }

    /// The tiles in these rows, but for those that are empty and asleep.
    pub fn snapshots(&self, rows: &Range<i64>) -> Vec<Snapshot> {
        let snapshot = |id: usize| Snapshot {
            place: self.places[id],
            cells: [self.cells[OUTWARD][id], self.cells[HOMEWARD][id]],
            is_awake: self.queued[id][OUTWARD],
        };
        let matters = |tile: &Snapshot| tile.is_awake || tile.cells.iter().any(|cells| !cells.is_empty());
        self.ids_within(rows).map(snapshot).filter(matters).collect()
    }

    /// Outside these rows, has only `tiles`. They are from a field that has taken the same steps.
    pub fn replace_beyond<'t>(
        &mut self,
        rows: &Range<i64>,
        tiles: impl Iterator<Item = &'t Snapshot>,
    ) -> Result<()> {
        for id in (1..self.places.len()).filter(|&id| !rows.contains(&self.places[id].0)) {
            self.cells.iter_mut().for_each(|cells| cells[id] = Cells::default());
            self.queued[id] = [false; 2];
        }
        self.queues[OUTWARD].retain(|&id| self.queued[id as usize][OUTWARD]);
        for Snapshot { place, cells, is_awake } in tiles {
            let id = self.ids.get(place).copied().map_or_else(|| self.create(*place), Ok)?;
            [self.cells[OUTWARD][id as usize], self.cells[HOMEWARD][id as usize]] = *cells;
            self.queued[id as usize][OUTWARD] = *is_awake;
            self.queues[OUTWARD].extend(is_awake.then_some(id));
        }
        self.work += self.places.len() as Work * SCAN_WORK;
        Ok(())
    }

    pub fn awake_within(&self, rows: &Range<i64>) -> usize {
        self.queues[OUTWARD].iter().filter(|&&id| rows.contains(&self.places[id as usize].0)).count()
    }

    pub fn population_within(&self, rows: &Range<i64>) -> u128 {
        let count = |id: usize| u128::from(count_ones(bytemuck::cast_slice(&self.cells[OUTWARD][id..=id])));
        let beyond = (1..self.places.len()).filter(|&id| !rows.contains(&self.places[id].0));
        self.population() - beyond.map(count).sum::<u128>()
    }
}
