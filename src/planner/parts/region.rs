//! Cells that are stepped on tiles, together with the resting parts around them.
//!
//! Outside a region's *core* all cells are those of resting parts. In one *stride* that can change only within as
//! many cells of the core, which is the region's *area*. The parts that touch the area are its *guests*. They
//! rest as before, but the tiles have their cells too. After the stride, the tiles show what the core must grow to.

use super::machine::{Guest, Watch};
use super::queue::Id;
use crate::Result;
use crate::engine::tiles::Field;
use crate::engine::{Budget, Work};
use crate::geometry::Rect;
use crate::motion::{Part, Shapes, Simulator};
use crate::pattern::{Block, Blocks};
use crate::sys::Workers;

/// A ship that is leaving is recognised with its cells up to this far within the core.
const RIM: i128 = 12;
/// One stride that leaves the population as it was is a sign of rest only in so small a region.
const SMALL_TILES: usize = 48;
/// The end of a stride costs about as much as this many visits of a tile, and one more for so many tiles.
const VISITS_PER_STRIDE: u64 = 32;
const TILES_PER_VISIT: u64 = 4;
/// A region that a stream feeds is left whole for this many of its periods, to see whether it repeats.
const PERIODS_PER_FEED: i128 = 256;
/// After a sparser stream, a region does not wait for the next ship.
const MAX_FEED_PERIOD: i128 = 1 << 16;

pub(super) struct Region<'a> {
    pub field: Field<'a>,
    pub core: Rect,
    pub area: Rect,
    pub guests: Vec<Guest>,
    /// Of the field. It is stepped only when its cells are needed, and so is never ahead of the other things.
    time: i128,
    /// The last time at which the core was brought up to date.
    pub checked: i128,
    /// The end of the stride.
    pub due: i128,
    pub stride: i128,
    /// The reviews that its cells have been through, and the time and the field's visits at the last.
    pub reviews: u32,
    born: (i128, u64),
    /// What its strides have cost apart from stepping, in visits.
    overhead: u64,
    /// At the ends of the last strides, the latest first, and how many in a row have brought back an earlier one.
    populations: [u128; 3],
    level_strides: u32,
    /// The ships that it has let go.
    pub departures: u32,
    /// The period of the stream that last gave it a ship, and the time.
    pub feed: Option<(i128, i128)>,
    pub watch: Watch,
    /// As [`Self::survey`] at some time, if another thread has made one.
    survey: Option<(i128, Blocks, u128)>,
}

/// What a stride has changed for the resting parts.
#[derive(Default)]
pub(super) struct Exchange {
    /// Guests that are now only cells of the core.
    pub absorbed: Vec<Id>,
    /// Ships that have left it.
    pub released: Vec<Part>,
}

impl<'a> Region<'a> {
    /// The field has the cells of `time`, all within `core`. Its first stride is yet to be planned.
    pub fn new(field: Field<'a>, core: Rect, time: i128, stride: i128, reviews: u32) -> Self {
        Self {
            born: (time, field.visits()),
            field,
            core,
            area: core.grown(stride),
            guests: Vec::new(),
            time,
            checked: time,
            due: time,
            stride,
            reviews,
            overhead: 0,
            populations: [u128::MAX; 3],
            level_strides: 0,
            departures: 0,
            feed: None,
            watch: Watch::default(),
            survey: None,
        }
    }

    /// Each keeps its count of visits.
    pub fn swap_field(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.field, &mut other.field);
        std::mem::swap(&mut self.born, &mut other.born);
    }

    /// About what stepping to `time` will take.
    pub fn work_until(&self, time: i128) -> Work {
        (time - self.time) as Work * self.field.busy() as Work * Field::STEP_WORK
    }

    /// Returns whether it got there, as it does unless the budget is cancelled.
    pub fn step_to(&mut self, time: i128, budget: Budget<'_>) -> Result<bool> {
        if self.time < time {
            self.time += self.field.advance((time - self.time) as u128, budget.unhurried())? as i128;
        }
        Ok(self.time == time)
    }

    /// The cells that are not deep in the core, and the population.
    fn survey(&mut self, workers: &Workers) -> (Blocks, u128) {
        let mut list = Vec::with_capacity(64);
        self.field.push_blocks_beyond(self.core.grown(-RIM), &mut list);
        (Blocks::new(list, workers), self.field.population())
    }

    /// Does the part of [`Self::check`] that needs nothing else, while the tiles are in this thread's cache.
    pub fn prepare_check(&mut self, workers: &Workers) {
        if self.time == self.due && self.checked < self.time {
            let (rim, population) = self.survey(workers);
            self.survey = Some((self.time, rim, population));
        }
    }

    /// Whether a guest has been wholly in the core since the last check, so that it no longer follows its orbit.
    pub fn has_swallowed(&self, guest: &Part, now: i128) -> bool {
        let times = guest.track().times_within(self.core);
        !times.is_empty() && times.start <= now && times.end > self.checked
    }

    /// Makes a guest part of the core.
    pub fn absorb(&mut self, id: Id) {
        if let Some(index) = self.guests.iter().position(|guest| guest.id == id) {
            self.core = self.core.union(self.guests.swap_remove(index).part.track().at(self.checked));
        }
    }

    /// Once the field has been stepped, makes the cells outside the core those of resting parts again.
    pub fn check(&mut self, simulator: &mut dyn Simulator, shapes: &mut Shapes<'_>) -> Result<Exchange> {
        let (now, core, mut exchange) = (self.time, self.core, Exchange::default());
        if self.checked == now {
            return Ok(exchange);
        }
        let (mut rim, population) = match self.survey.take() {
            Some((time, rim, population)) if time == now => (rim, population),
            _ => self.survey(simulator.workers()),
        };
        let (outside, mut intact) = (|block: &Block| block.bits ^ block.bits_within(core), Vec::new());
        for guest in std::mem::take(&mut self.guests) {
            if self.has_swallowed(&guest.part, now) {
                exchange.absorbed.push(guest.id);
                continue;
            }
            let first = intact.len();
            guest.part.push_at(simulator, now, &mut intact)?;
            if intact[first..].iter().all(|block| outside(block) & !rim.bits_at(block.place()) == 0) {
                self.guests.push(guest);
            } else {
                intact.truncate(first);
                exchange.absorbed.push(guest.id);
                exchange.released.push(guest.part);
            }
        }
        let disturbed = exchange.released.drain(..).map(|part| part.track().at(now));
        self.core = disturbed.fold(core, Rect::union);
        rim.subtract(&intact);
        let strays =
            rim.iter().map(|block| Block { bits: outside(block), ..*block }).filter(|block| block.bits != 0);
        if let Some(bounds) = strays.map(|block| block.bounds()).reduce(Rect::union) {
            exchange.released = self.enclose(&rim.cropped(bounds.grown(RIM)), simulator, shapes)?;
        }
        self.departures = self.departures.saturating_add(exchange.released.len() as u32);
        self.overhead += VISITS_PER_STRIDE + self.field.tile_count() as u64 / TILES_PER_VISIT;
        self.checked = now;
        // Three strides bring a pulsar back.
        let [last, before, earliest] = self.populations;
        let is_level = population == last || population == earliest;
        self.level_strides = if is_level { self.level_strides + 1 } else { 0 };
        self.populations = [population, last, before];
        Ok(exchange)
    }

    /// Grows the core around all these cells but the ships that are leaving, and returns those.
    fn enclose(
        &mut self,
        cells: &Blocks,
        simulator: &mut dyn Simulator,
        shapes: &mut Shapes<'_>,
    ) -> Result<Vec<Part>> {
        let (core, mut ships) = (self.core, Vec::new());
        for piece in cells.pieces() {
            let Some(bounds) = piece.bounds().filter(|&bounds| !core.contains(bounds)) else { continue };
            match shapes.ship(simulator, &piece, self.time)? {
                Some(ship) => ships.push((ship, bounds)),
                None => self.core = self.core.union(bounds),
            }
        }
        let stays = |ship: &Part, core: Rect| {
            let times = ship.track().times_within(core);
            !times.is_empty() && times.end > self.time
        };
        while let Some(index) = ships.iter().position(|ship| stays(&ship.0, self.core)) {
            self.core = self.core.union(ships.swap_remove(index).1);
        }
        Ok(ships.into_iter().map(|ship| ship.0).collect())
    }

    /// As of the last stride.
    pub fn population(&self) -> u128 {
        if self.is_new() { self.field.population() } else { self.populations[0] }
    }

    pub fn is_new(&self) -> bool {
        self.overhead == 0
    }

    /// Whether a stream may yet bring another ship.
    pub fn is_fed(&self) -> bool {
        self.feed.is_some_and(|(period, time)| {
            period <= MAX_FEED_PERIOD && self.checked - time <= 2 * period + 256
        })
    }

    /// Whether it is worth watching for a repeat, which takes a pass over all its tiles at each stride.
    pub fn may_be_machine(&self) -> bool {
        self.is_fed()
            || self.reviews > 1 && (self.departures > 0 || self.field.tile_count() <= 8 * self.field.busy())
    }

    /// Whether its cells have probably all settled.
    pub fn seems_settled(&self) -> bool {
        self.field.awake() == 0 || self.level_strides > u32::from(self.field.tile_count() > SMALL_TILES)
    }

    /// A review costs up to about 60 visits of each tile, and more each time. It waits for many times that,
    /// unless it is likely to put all to rest.
    pub fn is_due_for_review(&self, patience: u64) -> bool {
        let (tiles, age) = (self.field.tile_count() as u64, self.checked - self.born.0);
        let [visits, overhead] = [self.field.visits() - self.born.1 + self.overhead, self.overhead]
            .map(|sum| sum >> self.reviews.min(20));
        // Ash that is let rest soon comes back as guests, so a large region waits longer, unless it is nearly all ash.
        let extra = if self.is_fed() { 0 } else { 2 * tiles.saturating_sub(2 * SMALL_TILES as u64) };
        let is_long = visits >= patience * (8 + tiles / 2 + extra)
            || !self.is_fed() && overhead >= patience * (8 + tiles / 16);
        match self.feed.filter(|_| self.is_fed()) {
            _ if age == 0 => false,
            Some((period, _)) => is_long && age >= PERIODS_PER_FEED * period,
            None => is_long || self.field.awake() == 0 || self.seems_settled() && visits >= 8 * tiles,
        }
    }
}
