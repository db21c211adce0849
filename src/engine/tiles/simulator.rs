//! Steps one part at a time on tiles, to find and to replay its orbit.

use std::sync::atomic::AtomicU64;

use super::{Field, GENERATIONS_PER_ROUND, Tiles};
use crate::engine::{Budget, Context, Stepper, Work};
use crate::motion::{ROUND, Simulator};
use crate::pattern::{Blocks, Pattern};
use crate::sys::Workers;
use crate::{Grid, Result};

const _: () = assert!(ROUND == GENERATIONS_PER_ROUND);

pub(crate) struct TileSimulator<'a> {
    context: Context<'a>,
    /// For the plane, and for the job's grid. They are kept to save their allocations.
    fields: [Field<'a>; 2],
    in_use: usize,
    /// In place of a field, on a grid with seams.
    unrolled: Option<Tiles<'a>>,
    work: AtomicU64,
}

impl<'a> TileSimulator<'a> {
    pub fn new(context: Context<'a>) -> Result<Self> {
        let fields = [Field::new(context.on(Grid::INFINITE))?, Field::new(context)?];
        Ok(Self { context, fields, in_use: 0, unrolled: None, work: AtomicU64::new(0) })
    }

    /// The work done since this was last called.
    pub fn take_work(&mut self) -> Work {
        std::mem::take(self.work.get_mut())
    }
}

impl Simulator for TileSimulator<'_> {
    fn load(&mut self, cells: &Blocks, grid: Grid) -> Result<()> {
        (self.in_use, self.unrolled) = (usize::from(!grid.is_plane()), None);
        if grid.has_seams() {
            self.unrolled = Some(Tiles::new(&Pattern::Blocks(cells.clone()), self.context)?);
            return Ok(());
        }
        self.fields[self.in_use].clear();
        self.fields[self.in_use].add(cells)
    }

    fn advance(&mut self, steps: u128) -> Result<()> {
        let budget = Budget::UNLIMITED.allowing(Work::MAX, &self.work);
        match &mut self.unrolled {
            Some(tiles) => tiles.advance(steps, budget).map(drop),
            None => self.fields[self.in_use].advance(steps, budget).map(drop),
        }
    }

    fn cells(&mut self) -> Result<Blocks> {
        self.unrolled.as_ref().map_or_else(|| self.fields[self.in_use].to_blocks(), Tiles::to_blocks)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.unrolled.as_ref().map_or_else(|| self.fields[self.in_use].population(), Tiles::count))
    }

    fn is_asleep(&self) -> bool {
        self.unrolled.is_none() && self.fields[self.in_use].awake() == 0
    }

    fn workers(&self) -> &Workers {
        self.context.workers
    }
}
