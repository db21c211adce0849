//! Tiles where there is life, on the infinite plane or within walls.
//!
//! A *round* is an outward and a homeward visit: eight generations. Each kind of visit writes its own
//! copy of the cells, so it overwrites the result of one round earlier. A tile is visited only if a
//! part of its window differs from one round earlier. Regions whose period divides eight thus sleep,
//! and a tile that does not exist is simply an empty one that sleeps. Tiles link to their neighbours;
//! the hash map is used only to create and free them.

mod linked;
mod rows;

use hashbrown::HashMap;
use linked::Linked;
pub(super) use rows::Snapshot;

use super::sharing::{MIN_SHARED_VISITS, Share, visit_in_parallel};
use super::span::{Place, Span};
use super::tile::*;
use super::visit::Visits;
use crate::Result;
use crate::engine::{Budget, Context, Work};
use crate::geometry::Rect;
use crate::pattern::{Block, Blocks};
use crate::simd::count_ones;
use crate::simd::window::{Inside, inside_of};
use crate::sys::Claim;

pub(crate) const GENERATIONS_PER_ROUND: u128 = 2 * GENERATIONS_PER_VISIT as u128;

/// One visit of one tile, with waking its neighbours.
pub(crate) const VISIT_WORK: Work = 40;
/// Making a tile: seven look-ups in the map.
const CREATION_WORK: Work = 200;
/// Passing over a tile in a scan of all.
const SCAN_WORK: Work = 10;

const WHAT: &str = "the tiles engine";
/// Two copies of the cells, links, masks, place, queue entries, and a slot of a half-empty map.
const BYTES_PER_TILE: u128 = 400;
const MIN_TILES: usize = 64;
/// Enough for a small part, of which there may be thousands.
const MIN_GROWTH: usize = 24;
/// About ten microseconds of visits between looks at the clock.
const VISITS_PER_CHECK: u64 = 256;

pub(crate) struct Field<'a> {
    context: Context<'a>,
    /// What each kind of visit reads. `cells[OUTWARD]` is the state between rounds.
    cells: [Vec<Cells>; 2],
    links: Vec<Links>,
    /// Whether a tile is in each queue. Apart from the links, which threads then need only read.
    queued: Vec<[bool; 2]>,
    inside: Vec<[Inside; 2]>,
    places: Vec<Place>,
    ids: HashMap<Place, TileId>,
    free: Vec<TileId>,
    queues: [Vec<TileId>; 2],
    changes: Vec<Seen>,
    shares: Vec<Share>,
    /// False when the last round says nothing of the next: there was none, or it was a short one.
    steady: bool,
    /// The tiles that have been edited since the last round, if that is `steady`, and who can see it.
    edited: Vec<(TileId, Seen)>,
    /// Empty tiles are freed when this many exist.
    sweep_at: usize,
    /// Covers every tile.
    extent: Span,
    walls: Option<Rect>,
    /// The tiles whose windows no wall crosses.
    inland: Span,
    /// Whether many visits are shared among threads.
    pub(super) shares_visits: bool,
    visits: u64,
    visit_work: Work,
    /// What has not been charged to a budget.
    work: Work,
    claim: Claim<'a>,
}

impl<'a> Field<'a> {
    /// One awake tile for one generation.
    pub const STEP_WORK: Work = VISIT_WORK / GENERATIONS_PER_VISIT as Work;

    /// It knows the grid's walls, but not its seams.
    pub fn new(context: Context<'a>) -> Result<Self> {
        Ok(Self {
            context,
            cells: [vec![Cells::default()], vec![Cells::default()]],
            links: vec![Links::default()],
            queued: vec![[false; 2]],
            inside: vec![Default::default()],
            places: vec![(0, 0)],
            ids: HashMap::new(),
            free: Vec::new(),
            queues: Default::default(),
            changes: Vec::new(),
            shares: Vec::new(),
            steady: false,
            edited: Vec::new(),
            sweep_at: MIN_TILES,
            extent: Span::EMPTY,
            walls: context.grid.walls(),
            inland: context.grid.walls().map_or(Span::EMPTY, Span::inland),
            shares_visits: true,
            visits: 0,
            visit_work: context.weighted(VISIT_WORK),
            work: 0,
            claim: context.memory.claim(WHAT, 0)?,
        })
    }

    /// Removes all cells, and keeps the memory.
    pub fn clear(&mut self) {
        self.cells.iter_mut().for_each(|cells| cells.truncate(1));
        self.links.truncate(1);
        self.queued.truncate(1);
        self.inside.truncate(1);
        self.places.truncate(1);
        self.ids.clear();
        self.free.clear();
        self.edited.clear();
        self.queues.iter_mut().for_each(Vec::clear);
        (self.steady, self.sweep_at, self.extent) = (false, MIN_TILES, Span::EMPTY);
    }

    pub fn add(&mut self, blocks: &[Block]) -> Result<()> {
        self.edit(blocks, |word, bits| word | bits)
    }

    /// Kills those of these cells that are alive, and gives life to the others.
    pub fn toggle(&mut self, blocks: &[Block]) -> Result<()> {
        self.edit(blocks, |word, bits| word ^ bits)
    }

    fn edit(&mut self, blocks: &[Block], change: impl Fn(u64, u64) -> u64) -> Result<()> {
        let mut last = None;
        for block in blocks {
            let place = (block.row.div_euclid(BLOCKS_PER_SIDE), block.col.div_euclid(BLOCKS_PER_SIDE));
            let id = match last {
                Some((known, id)) if known == place => id,
                _ => self.ids.get(&place).copied().map_or_else(|| self.create(place), Ok)?,
            };
            let seen = self.cells[OUTWARD][id as usize].edit(block, &change);
            self.edited.extend(self.steady.then_some((id, seen)));
            last = Some((place, id));
        }
        self.sweep_at = self.sweep_at.max(4 * self.ids.len());
        Ok(())
    }

    /// Adds the live cells to an unsorted list.
    pub fn push_blocks(&self, blocks: &mut Vec<Block>) {
        self.cells[OUTWARD]
            .iter()
            .zip(&self.places)
            .for_each(|(cells, &place)| cells.push_blocks(place, blocks));
    }

    /// As [`Self::push_blocks`], for the blocks that do not lie wholly in `rect`.
    pub fn push_blocks_beyond(&mut self, rect: Rect, blocks: &mut Vec<Block>) {
        let (inside, first) = (Span::within(rect, SIDE), blocks.len());
        for (cells, &place) in self.cells[OUTWARD].iter().zip(&self.places) {
            if !inside.contains(place) {
                cells.push_blocks(place, blocks);
            }
        }
        let (inside, mut index) = (Span::within(rect, 8), 0..);
        blocks.retain(|block| index.next() < Some(first) || !inside.contains(block.place()));
        self.work += self.places.len() as Work * SCAN_WORK;
    }

    pub fn to_blocks(&self) -> Result<Blocks> {
        let count: usize = self.cells[OUTWARD].iter().map(Cells::block_count).sum();
        self.context.memory.check(WHAT, count as u128 * Blocks::BYTES_TO_SORT)?;
        let mut blocks = Vec::with_capacity(count);
        self.push_blocks(&mut blocks);
        Ok(Blocks::new(blocks, self.context.workers))
    }

    /// A rectangle that holds every live cell.
    pub fn extent(&self) -> Option<Rect> {
        (self.extent != Span::EMPTY).then(|| self.extent.rect())
    }

    pub fn tile_count(&self) -> usize {
        self.ids.len()
    }

    /// The tiles that it has memory for.
    pub fn capacity(&self) -> usize {
        self.links.capacity()
    }

    /// About how many tiles the next round starts with. With none, every later round is free.
    pub fn awake(&self) -> usize {
        if self.steady { self.queues[OUTWARD].len() + self.edited.len() } else { self.ids.len() }
    }

    /// As [`Self::awake`], but without the tiles that are woken for one round only.
    pub fn busy(&self) -> usize {
        Some(self.queues[OUTWARD].len()).filter(|&count| count > 0).unwrap_or_else(|| self.awake())
    }

    pub fn visits(&self) -> u64 {
        self.visits
    }

    /// The work done since this was last called.
    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }

    pub fn population(&self) -> u128 {
        count_ones(bytemuck::cast_slice(&self.cells[OUTWARD])).into()
    }

    /// As [`Stepper::advance`](crate::engine::Stepper::advance), but a round is always taken.
    pub fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = steps;
        loop {
            left -= self.advance_while_awake(left, VISITS_PER_CHECK)?;
            budget.charge(self.take_work());
            if self.awake() == 0 && left >= GENERATIONS_PER_ROUND {
                left %= GENERATIONS_PER_ROUND;
            }
            if left == 0 || budget.is_spent() {
                return Ok(steps - left);
            }
        }
    }

    /// Takes up to `steps` steps and returns how many. It stops early, after a whole round, once all
    /// tiles sleep or it has made `visits` visits.
    pub fn advance_while_awake(&mut self, steps: u128, visits: u64) -> Result<u128> {
        let (rounds, rest) = (steps / GENERATIONS_PER_ROUND, (steps % GENERATIONS_PER_ROUND) as u32);
        let stop_at = self.visits.saturating_add(visits);
        for round in 1..=rounds {
            if !self.steady {
                self.wake_all()?;
            } else if !self.edited.is_empty() {
                self.wake_edited()?;
            }
            self.visit::<OUTWARD>(GENERATIONS_PER_VISIT)?;
            self.visit::<HOMEWARD>(GENERATIONS_PER_VISIT)?;
            if self.ids.len() >= self.sweep_at {
                self.sweep();
            }
            if self.visits >= stop_at || self.queues[OUTWARD].is_empty() {
                return Ok(round * GENERATIONS_PER_ROUND);
            }
        }
        if rest > 0 {
            self.wake_all()?;
            self.visit::<OUTWARD>(rest.min(GENERATIONS_PER_VISIT))?;
            self.visit::<HOMEWARD>(rest.saturating_sub(GENERATIONS_PER_VISIT))?;
            self.steady = false;
        }
        Ok(steps)
    }

    /// Forgets the last round, as if all the cells had just appeared in empty space.
    fn wake_all(&mut self) -> Result<()> {
        self.cells[HOMEWARD].fill(Cells::default());
        self.queued.fill([false; 2]);
        self.queues.iter_mut().for_each(Vec::clear);
        self.edited.clear();
        self.work += self.links.len() as Work * SCAN_WORK;
        let occupied = (0..).zip(&self.cells[OUTWARD]).filter(|(_, cells)| !cells.is_empty());
        self.queues[HOMEWARD].extend(occupied.map(|(id, _)| id));
        let seen = |&id: &TileId| seen_by(self.cells[OUTWARD][id as usize].union());
        self.changes.clear();
        self.changes.extend(self.queues[HOMEWARD].iter().map(seen));
        self.steady = true;
        self.wake_around_changes()
    }

    fn wake_edited(&mut self) -> Result<()> {
        self.edited.sort_unstable();
        self.changes.clear();
        for edits in self.edited.chunk_by(|a, b| a.0 == b.0) {
            self.queues[HOMEWARD].push(edits[0].0);
            self.changes.push(edits.iter().fold(0, |seen, edit| seen | edit.1));
        }
        self.edited.clear();
        self.wake_around_changes()
    }

    /// Takes the changes to the tiles in the homeward queue as those that a homeward visit has just made.
    fn wake_around_changes(&mut self) -> Result<()> {
        self.wake_neighbours::<HOMEWARD>()?;
        // These tiles stay queued: they must be overwritten even if the outward visits yield nothing.
        self.queues[HOMEWARD].iter().for_each(|&id| self.queued[id as usize][HOMEWARD] = true);
        Ok(())
    }

    fn visit<const PHASE: usize>(&mut self, generations: u32) -> Result<()> {
        let [home, away] = &mut self.cells;
        let (source, targets) = if PHASE == OUTWARD { (&*home, away) } else { (&*away, home) };
        let (queue, changes) = (&mut self.queues[PHASE], &mut self.changes);
        self.visits += queue.len() as u64;
        // A visit of no tiles still costs the call.
        self.work += (queue.len() as Work + 1) * self.visit_work;
        let (links, inside, logic) = (&self.links[..], &self.inside[..], self.context.logic);
        let run = |queue: &[TileId], changes: &mut Vec<Seen>, targets: &mut [Cells], first_target| {
            let sites = Linked::<PHASE> { links, inside, source, targets, first_target };
            logic.run(Visits { sites, queue, changes, generations });
        };
        match self.context.workers.pool_if(self.shares_visits && queue.len() >= MIN_SHARED_VISITS) {
            Some(pool) => visit_in_parallel(pool, &mut self.shares, queue, changes, targets, run),
            None => run(queue, changes, targets, 0),
        }
        self.wake_neighbours::<PHASE>()?;
        self.queues[PHASE].clear();
        Ok(())
    }

    /// Queues the tiles that can see the changes noted for the queue of `PHASE`.
    fn wake_neighbours<const PHASE: usize>(&mut self) -> Result<()> {
        let mut count = self.queues[1 - PHASE].len();
        // With room for every candidate, the loop needs no branch on whether one is taken.
        self.queues[1 - PHASE].resize(count + 4 * self.changes.len(), 0);
        let mut slot = 0;
        while let Some(missing) = self.wake_existing::<PHASE>(&mut slot, &mut count) {
            self.create_neighbours(self.queues[PHASE][slot], PHASE, missing)?;
        }
        self.queues[1 - PHASE].truncate(count);
        Ok(())
    }

    /// Goes on from `slot` until a change is seen by neighbours that do not exist, and returns those.
    #[inline]
    fn wake_existing<const PHASE: usize>(
        &mut self,
        slot: &mut usize,
        woken_count: &mut usize,
    ) -> Option<Seen> {
        let [outward, homeward] = &mut self.queues;
        let (visited, woken) =
            if PHASE == OUTWARD { (outward, &mut homeward[..]) } else { (homeward, &mut outward[..]) };
        let (links, queued, mut count) = (&self.links[..], &mut self.queued[..], *woken_count);
        for (offset, (&id, &seen)) in visited[*slot..].iter().zip(&self.changes[*slot..]).enumerate() {
            let [beside, across, diagonal] = links[id as usize].near[PHASE];
            let missing =
                u8::from(beside == 0) << 1 | u8::from(across == 0) << 2 | u8::from(diagonal == 0) << 3;
            if seen & missing != 0 {
                (*slot, *woken_count) = (*slot + offset, count);
                return Some(seen & missing);
            }
            // All flags are read before the queue is written, since a load may wait for an earlier store's address.
            let near = [id, beside, across, diagonal];
            let was_queued = near.map(|id| queued[id as usize][1 - PHASE]);
            queued[id as usize][PHASE] = false;
            let (room, mut taken) = (&mut woken[count..count + 4], 0);
            for (bit, (id, was_queued)) in near.into_iter().zip(was_queued).enumerate() {
                let sees = seen >> bit & 1 == 1;
                (room[taken & 3], queued[id as usize][1 - PHASE]) = (id, was_queued | sees);
                taken += usize::from(sees & !was_queued);
            }
            count += taken;
        }
        *woken_count = count;
        None
    }

    #[cold]
    fn create_neighbours(&mut self, id: TileId, phase: usize, wanted: Seen) -> Result<()> {
        let (row, col) = self.places[id as usize];
        for (side, (down, right)) in NEAR[phase].into_iter().enumerate() {
            if wanted >> (side + 1) & 1 == 1 {
                self.create((row + down, col + right))?;
            }
        }
        Ok(())
    }

    fn create(&mut self, place: Place) -> Result<TileId> {
        let id = self.free.pop().map_or_else(|| self.allocate(), Ok)?;
        self.work += CREATION_WORK;
        let mut links = Links::default();
        for (phase, offsets) in NEAR.into_iter().enumerate() {
            for (side, (down, right)) in offsets.into_iter().enumerate() {
                if let Some(&near) = self.ids.get(&(place.0 + down, place.1 + right)) {
                    links.near[phase][side] = near;
                    self.links[near as usize].near[1 - phase][side] = id;
                }
            }
        }
        self.inside[id as usize] = [(u32::MAX, u32::MAX); 2];
        if let Some(walls) = self.walls.filter(|_| !self.inland.contains(place)) {
            let (square, backs) = (Span::of(place).rect(), [0, i128::from(GENERATIONS_PER_VISIT)]);
            self.inside[id as usize] =
                backs.map(|back| inside_of(walls, square.top - back, square.left - back, 32));
            links.at_wall = true;
        }
        self.extent = self.extent.with(place);
        (self.links[id as usize], self.places[id as usize]) = (links, place);
        self.ids.insert(place, id);
        Ok(id)
    }

    fn allocate(&mut self) -> Result<TileId> {
        let count = self.links.len();
        let id =
            TileId::try_from(count).map_err(|_| self.context.memory.exceeded(WHAT, BYTES_PER_TILE << 32))?;
        if count == self.links.capacity() {
            let more = count / 2 + MIN_GROWTH;
            self.claim.resize((count + more) as u128 * BYTES_PER_TILE)?;
            self.cells.iter_mut().for_each(|cells| cells.reserve_exact(more));
            self.links.reserve_exact(more);
        }
        self.cells.iter_mut().for_each(|cells| cells.push(Cells::default()));
        self.links.push(Links::default());
        self.queued.push([false; 2]);
        self.inside.push(Default::default());
        self.places.push((0, 0));
        Ok(id)
    }

    /// Frees the empty tiles that sleep. Doing so at once would only create them again.
    fn sweep(&mut self) {
        self.extent = Span::EMPTY;
        self.ids.retain(|&place, &mut id| {
            let (near, queued) = (self.links[id as usize].near, self.queued[id as usize]);
            if queued[OUTWARD] || self.cells.iter().any(|cells| !cells[id as usize].is_empty()) {
                self.extent = self.extent.with(place);
                return true;
            }
            for (phase, near) in near.into_iter().enumerate() {
                for (side, near) in near.into_iter().enumerate() {
                    self.links[near as usize].near[1 - phase][side] = 0;
                }
            }
            self.free.push(id);
            false
        });
        // The map's order is random, and the work of a run must not be.
        self.free.sort_unstable_by_key(|&id| std::cmp::Reverse(id));
        self.sweep_at = 2 * self.ids.len() + MIN_TILES;
    }
}
