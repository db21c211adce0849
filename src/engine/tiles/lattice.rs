//! Tiles that cover a whole finite grid, for a pattern that has life nearly all over it.
//!
//! They are visited and sleep as a [`Field`](super::Field)'s do. But they lie in rows, so they need no links or
//! map, those that are awake are found a vector at a time, and a torus closes on itself.
//!
//! Several rounds are taken at once, while a band of rows is in one core's cache. At each round a band can
//! visit one row fewer at either end, since it lacks its neighbours'. The wedges that this leaves between the
//! bands are filled in afterwards. No tile is visited twice for one generation.

mod axis;
mod line;
mod stretch;

use axis::Axis;
use line::Line;
use stretch::Stretch;

use super::field::GENERATIONS_PER_ROUND;
use super::tile::{GENERATIONS_PER_VISIT, HOMEWARD, OUTWARD};
use crate::engine::{Budget, Context, Work};
use crate::pattern::{Bitmap, Pattern, Rows};
use crate::simd::count_ones;
use crate::sys::Claim;
use crate::{Grid, Result};

/// One visit of one tile, with finding it and fetching it.
pub(crate) const VISIT_WORK: Work = 46;
/// Looking for the tiles that are awake takes a unit of work for each row, and one for so many tiles.
const TILES_PER_WORK: usize = 64;
/// A band takes this many rounds at once if it is high enough.
const MAX_ROUNDS: usize = 8;
const MIN_ROUNDS: usize = 2;
/// So many awake tiles stay in cache without bands.
const CACHED_TILES: usize = 1024;
/// So many visits repay handing out the bands.
const MIN_SHARED_VISITS: usize = 2048;
/// Filling or reading so many tiles repays threads.
const MIN_SHARED_TILES: usize = 1024;
const MAX_COUNTED_TILES: usize = 4096;

pub(super) struct Lattice<'a> {
    context: Context<'a>,
    /// Down, then across.
    axes: [Axis; 2],
    /// What each kind of visit reads. `rows[i][OUTWARD]` is the state between rounds.
    rows: Vec<[Line; 2]>,
    /// False when the last round says nothing of the next: there was none, or it was a short one.
    steady: bool,
    /// As of the last round.
    awake: usize,
    _claim: Claim<'a>,
}

/// The tiles that some rounds have visited: in all, and outward in the last.
type Count = (usize, usize);

impl<'a> Lattice<'a> {
    /// The rows and columns of its tiles, if it can cover the grid.
    fn size(grid: Grid) -> Option<[usize; 2]> {
        let count =
            |cells| u32::try_from(Axis::count(cells, grid.has_seams())?).ok().map(|count| count as usize);
        let (rows, cols) = grid.size().filter(|&(rows, cols)| rows > 0 && cols > 0)?;
        Some([count(rows)?, count(cols)?])
    }

    pub fn tile_count(grid: Grid) -> Option<u128> {
        Self::size(grid).map(|[rows, columns]| rows as u128 * columns as u128)
    }

    /// With room to give its cells out.
    pub fn bytes(grid: Grid) -> Option<u128> {
        let [rows, columns] = Self::size(grid).filter(|size| size[1] < usize::MAX / 256)?;
        Some(2 * rows as u128 * Line::bytes(columns) as u128 + Bitmap::bytes_for(grid.rect()?))
    }

    /// `None` if it cannot cover the grid, or the memory limit has no room for it.
    pub fn new(pattern: &Pattern, context: Context<'a>) -> Option<Self> {
        let Context { grid, memory, workers, .. } = context;
        let (size, rect, bytes) = (Self::size(grid)?, grid.rect()?, Self::bytes(grid)?);
        let mut claim = memory.claim("the tiles engine", bytes).ok()?;
        claim.resize(bytes - Bitmap::bytes_for(rect)).ok()?;
        let axes = [0, 1].map(|axis| Axis::new(rect.size()[axis] as usize, size[axis], grid.has_seams()));
        let read = |row: usize| [Line::read(pattern, &axes, row), Line::empty(size[1])];
        let awake = size[0] * size[1];
        let rows = workers.map(awake >= MIN_SHARED_TILES, (0..size[0]).collect(), read);
        Some(Self { context, axes, rows, steady: false, awake, _claim: claim })
    }

    fn len(&self) -> usize {
        self.axes[0].len() * self.axes[1].len()
    }

    pub fn awake(&self) -> usize {
        self.awake
    }

    pub fn uses_threads(&self) -> bool {
        2 * MAX_ROUNDS * self.awake >= MIN_SHARED_VISITS && self.rows.len() >= 2 * height_for(MIN_ROUNDS)
    }

    pub fn to_bitmap(&self) -> Result<Bitmap> {
        let (Context { grid, memory, workers, .. }, [down, across]) = (self.context, &self.axes);
        let mut bitmap = Bitmap::empty(grid.rect().expect("a lattice's grid is finite"), memory)?;
        let stride = bitmap.words_per_row();
        let mut rest = bitmap.words_mut();
        let targets = (0..down.len()).filter_map(|row| rest.split_off_mut(..down.own(row).len() * stride));
        let write = |(lines, target): (&[Line; 2], &mut [u64])| {
            lines[OUTWARD].write(across, target);
            u128::from(count_ones(target))
        };
        let counts =
            workers.map(self.len() >= MIN_SHARED_TILES, self.rows.iter().zip(targets).collect(), write);
        Ok(bitmap.with_population(counts.into_iter().sum()))
    }

    /// From a sample of the tiles. Where they overlap, cells count twice.
    pub fn rough_population(&self) -> u128 {
        let columns = self.axes[1].len();
        let sample = (0..self.len()).step_by(self.len().div_ceil(MAX_COUNTED_TILES) | 1);
        let count = |index: usize| {
            count_ones(self.rows[index / columns][OUTWARD].tiles[index % columns].0.as_flattened())
        };
        u128::from(sample.clone().map(count).sum::<u64>()) * self.len() as u128 / sample.len() as u128
    }

    /// A hash of the tiles that changed in the last round.
    pub fn digest(&self) -> u128 {
        let mut digest = 0u128;
        for (row, [line, _]) in self.rows.iter().enumerate().filter(|(_, [line, _])| line.has_changes) {
            for (column, tile) in line.changed() {
                for word in tile.0.as_flattened().iter().chain(&[row as u64, column as u64]) {
                    digest = digest.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add((*word).into());
                }
            }
        }
        digest
    }

    /// Takes at least one step of up to `steps`, which is not 0, and returns how many.
    pub fn advance(&mut self, steps: u128, budget: Budget<'_>) -> u128 {
        let (rounds, rest) = (steps / GENERATIONS_PER_ROUND, steps % GENERATIONS_PER_ROUND);
        if rounds > 0 && self.steady && !self.rows.iter().any(|[line, _]| line.has_changes) {
            self.awake = 0;
            return steps - rest;
        }
        let scan = (self.rows.len() + self.len() / TILES_PER_WORK) as Work;
        let visit_work = self.context.weighted(VISIT_WORK);
        let affordable = budget.room() / (2 * (self.awake as Work * visit_work + scan));
        let wanted = rounds.min(affordable.into()).clamp(1, MAX_ROUNDS as u128) as usize;
        let generations = if rounds > 0 { GENERATIONS_PER_ROUND } else { rest };
        let (taken, (visits, awake)) = self.take_rounds(wanted, generations as u32);
        // A round of all tiles does not show how many are awake.
        if self.steady && rounds > 0 || taken > 1 {
            self.awake = awake;
        }
        self.steady = rounds > 0;
        budget.charge(visits as Work * visit_work + 2 * taken as Work * scan);
        taken as u128 * generations
    }

    /// Takes up to `wanted` rounds of so many generations, and returns how many.
    fn take_rounds(&mut self, wanted: usize, generations: u32) -> (usize, Count) {
        let (Context { logic, workers, .. }, len) = (self.context, self.rows.len());
        let wakes_all = !self.steady || u128::from(generations) < GENERATIONS_PER_ROUND;
        let awake = if wakes_all { self.len() } else { self.awake };
        let is_shared = 2 * wanted * awake >= MIN_SHARED_VISITS && workers.count() > 1;
        let bands = match len / height_for(MAX_ROUNDS) {
            bands if is_shared => {
                let bands = bands.max(workers.count());
                (bands - bands % workers.count()).min(len / height_for(MIN_ROUNDS))
            }
            bands if awake > CACHED_TILES => bands,
            _ => 1,
        };
        let rounds = if bands > 1 { wanted.min(len / bands / 2 - 1) } else { wanted };
        // `rows` gives those of a stretch that each kind of visit has in a round.
        let run = |mut stretch: Stretch<'_>, rows: &dyn Fn(usize, usize) -> [std::ops::Range<usize>; 2]| {
            (0..rounds).fold((0, 0), |(visits, _), round| {
                let ([outward, homeward], all) = (rows(stretch.len(), round), wakes_all && round == 0);
                let first = generations.min(GENERATIONS_PER_VISIT);
                let awake = stretch.visit::<OUTWARD>(logic, outward, first, all);
                (visits + awake + stretch.visit::<HOMEWARD>(logic, homeward, generations - first, all), awake)
            })
        };
        let (axes, edge) = (&self.axes, |band: usize| len * band / bands);
        if bands <= 1 {
            return (
                rounds,
                run(Stretch::new(self.rows.iter_mut().enumerate(), axes), &|len, _| [0..len, 0..len]),
            );
        }

        let mut rows = self.rows.iter_mut().enumerate();
        let stretches =
            (0..bands).map(|band| Stretch::new(rows.by_ref().take(edge(band + 1) - edge(band)), axes));
        let mut counts = workers.map(is_shared, stretches.collect(), |band| {
            run(band, &|len, round| [round..len - round - 1, round + 1..len - round - 1])
        });
        // A wedge reads a row beyond the last that it writes. The first starts at the end of the lattice.
        let reach = rounds + 1;
        let (head, tail) = self.rows.split_at_mut(len - reach);
        let mut rows = (len - reach..).zip(tail).chain(head.iter_mut().enumerate());
        let wedges = (0..bands).map(|band| {
            let wedge = Stretch::new(rows.by_ref().take(2 * reach), axes);
            rows.by_ref().take(edge(band + 1) - edge(band) - 2 * reach).for_each(drop);
            wedge
        });
        counts.extend(workers.map(is_shared, wedges.collect(), |wedge| {
            run(wedge, &|_, round| [reach - round - 1..reach + round, reach - round - 1..reach + round + 1])
        }));
        (rounds, counts.into_iter().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1)))
    }
}

/// Of a band that takes so many rounds at once.
const fn height_for(rounds: usize) -> usize {
    2 * (rounds + 1)
}

#[cfg(test)]
mod tests;
