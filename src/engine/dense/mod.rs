//! The dense engine: one bit for every cell, stepped at the rate of the processor's vector logic.
//!
//! The cells are laid out as [`layout`] says. A [`pass`] takes each [`band`] several generations on, in
//! place. A band depends on the others only as they were before the pass, so threads meet once a pass.

mod band;
mod bounds;
mod edges;
mod layout;
mod pass;
mod sample;
mod transpose;

use band::{Band, Post};
use edges::Edges;
use layout::Layout;
use sample::Squares;

use super::{Activity, Budget, Context, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern, Rows};
use crate::sys::Claim;
use crate::{Grid, Result, Rule};

/// The cells that take one step in a unit of [`Work`].
pub(crate) const CELLS_PER_WORK: f64 = 190.0;

const WHAT: &str = "the dense engine";
const WAY_OUT_OF_B0: &str =
    "under B0 only hashlife needs less, and it takes a torus only if its sides are powers of two";
const WAY_OUT: &str = "the tiles engine needs memory only where there is life";
/// Below this many cells under Life no layout is worth sharing, and the thread count need not be looked up.
const MIN_SHARED_CELLS: f64 = 262_144.0;
/// The steps after which activity is sampled again are this many, or an eighth of all if that is fewer.
const MAX_SAMPLE_AGE: u128 = 64;
/// A grid that is given up is taken out in this many parts, and the memory of each is then returned.
const WAVES: usize = 32;
const MIN_WAVE_BYTES: u128 = 4 << 20;

pub(crate) struct Dense<'a> {
    context: Context<'a>,
    area: Rect,
    layout: Layout,
    across: Edges,
    bands: Vec<Band>,
    /// Those that the next pass reads, and those that it writes.
    posts: [Vec<Post>; 2],
    step_work: f64,
    generation: u128,
    /// As of the generation beside it.
    awake_tiles: (f64, u128),
    sample: Option<(Squares, u128)>,
    claim: Claim<'a>,
}

impl<'a> Dense<'a> {
    pub fn holds(grid: Grid, _: &Rule) -> bool {
        grid.is_basic() && !grid.is_plane()
    }

    pub fn new(pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let refusal = "the dense engine needs a finite grid; tiles and hashlife take the infinite plane";
        context.require(Self::holds, refusal)?;
        let area = context.grid.rect().expect("the grids that it holds are finite");
        Self::within(area, pattern, context)
            .map_err(|error| if context.rule().has_b0() { error } else { error.with_hint(WAY_OUT) })
    }

    /// Steps `area` as if it were the whole grid. That is a grid that it holds, or else the plane, which
    /// gets walls. The area must hold the pattern.
    pub fn within(area: Rect, pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let (memory, bitmap) = (context.memory, Bitmap::bytes_for(area));
        let fits = memory.check(WHAT, area.area() / 8);
        fits.map_err(|error| if context.rule().has_b0() { error.with_hint(WAY_OUT_OF_B0) } else { error })?;
        // This keeps the layout's arithmetic within `usize`.
        if (area.area() / 16).max(area.rows().max(area.cols()) as u128) > isize::MAX as u128 / 4 {
            return Err(memory.exceeded(WHAT, area.area() / 8));
        }
        let is_small = area.area() as f64 * context.logic.cost() < MIN_SHARED_CELLS;
        let threads = if is_small { 1 } else { context.workers.count() };
        let words = context.logic.platform().words();
        let (size, circuit) = (area.size().map(|side| side as usize), context.logic.cost());
        let choose = |bytes| Layout::choose(size, words, threads, circuit, bytes);
        let mut layout = choose(u128::MAX);
        // Short of memory, a slower layout may leave room for a copy of the cells, or at least fit.
        if memory.check(WHAT, layout.bytes() + bitmap).is_err() {
            let room = u128::from(memory.unclaimed());
            layout = choose(room.saturating_sub(bitmap));
            if layout.bytes() + bitmap > room {
                layout = choose(room);
            }
        }
        let Layout { down, across, depth, bands, .. } = layout;
        log::debug!(
            "dense: {}x{} pieces of {}x{} cells, {bands} bands, {depth} generations a pass",
            down.pieces,
            across.pieces,
            down.span,
            across.span
        );
        Self::with_layout(area, layout, pattern, context)
    }

    fn with_layout(area: Rect, layout: Layout, pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let Context { memory, workers, .. } = context;
        let (platform, wraps) = (context.logic.platform(), context.grid.has_seams());
        let claim = memory.claim(WHAT, layout.bytes())?;
        let (blocks, block_rows);
        let source: &dyn Rows = match pattern.as_rows() {
            Some(rows) => rows,
            None => {
                blocks = pattern.to_blocks(memory, workers)?;
                block_rows = blocks.as_rows();
                &block_rows
            }
        };
        let across = Edges::new(layout.across, 0..layout.across.span, layout.depth, layout.words, wraps);
        let mut bands = Band::all(layout, wraps)?;
        let new_posts = || bands.iter().map(Band::new_post).collect::<Result<Vec<_>>>();
        let mut posts = [new_posts()?, new_posts()?];
        workers.map(true, bands.iter_mut().zip(&mut posts[0]).collect(), |(band, post)| {
            transpose::import(platform, &layout, area, source, band);
            band.post(platform, &across, post);
        });
        let awake_tiles = (sample::tiles(&layout), 0);
        let step_work = layout.total_cost(context.logic.cost()) * (64 * layout.words) as f64 / CELLS_PER_WORK;
        let (generation, sample) = (0, None);
        Ok(Self {
            context,
            area,
            layout,
            across,
            bands,
            posts,
            step_work,
            generation,
            awake_tiles,
            sample,
            claim,
        })
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Of one generation, margins included.
    pub fn step_work(&self) -> f64 {
        self.step_work
    }

    /// A rectangle that holds every live cell. Between walls it is the smallest.
    pub fn bounds(&self) -> Option<Rect> {
        bounds::bounds(&self.layout, &self.bands).map(|bounds| bounds.shifted(self.area.corner()))
    }

    fn pass(&mut self, generations: usize) {
        let (Context { logic, workers, .. }, across) = (self.context, &self.across);
        let [posts, next] = &mut self.posts;
        workers.map(true, self.bands.iter_mut().zip(next).collect(), |(band, post)| {
            band.step(logic, across, posts, generations);
            band.post(logic.platform(), across, post);
        });
        self.posts.swap(0, 1);
        self.generation += generations as u128;
    }

    /// After an odd number of steps blinkers would look busy, so the sample then waits for one more.
    fn compare_sample(&mut self) {
        let Some((before, then)) = self.sample.take() else { return };
        match self.generation - then {
            1 => self.sample = Some((before, then)),
            age if age % 2 == 0 => {
                let after = Squares::of(&self.layout, &self.bands);
                self.awake_tiles = (before.awake_tiles(&after, &self.layout), self.generation);
            }
            _ => {}
        }
    }

    fn run(&mut self, steps: u128, budget: Budget<'_>) -> u128 {
        let mut left = steps;
        while left > 0 && !budget.is_cancelled() {
            let generations = left.min(self.bands[0].room() as u128);
            let work = (self.step_work * generations as f64).ceil() as Work;
            // The last pass of a call is sampled.
            let is_due = self.generation - self.awake_tiles.1 >= MAX_SAMPLE_AGE.min(self.generation / 8);
            if is_due && self.sample.is_none() && (left == generations || budget.room() <= work) {
                self.sample = Some((Squares::of(&self.layout, &self.bands), self.generation));
            }
            self.pass(generations as usize);
            self.compare_sample();
            budget.charge(work);
            left -= generations;
            if budget.is_spent() {
                break;
            }
        }
        steps - left
    }

    /// With several `waves`, the engine is left without its cells.
    fn export(&mut self, waves: usize) -> Result<Pattern> {
        let (layout, Context { logic, workers, memory, .. }) = (self.layout, self.context);
        let (mut bitmap, mut population) = (Bitmap::empty(self.area, memory)?, 0);
        for wave in (0..waves).rev() {
            let rows = layout.down.span * wave / waves..layout.down.span * (wave + 1) / waves;
            population +=
                transpose::export(logic.platform(), &layout, &self.bands, rows.clone(), &mut bitmap, workers);
            if waves > 1 {
                self.bands.iter_mut().for_each(|band| band.release_from(rows.start));
            }
        }
        Ok(Pattern::Bitmap(bitmap.with_population(population)))
    }
}

impl Stepper for Dense<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        Ok(self.context.workers.enter(self.layout.is_shared(), || self.run(steps, budget)))
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.export(1)
    }

    fn last_pattern(&mut self) -> Result<Pattern> {
        let waves = (self.layout.bytes() / MIN_WAVE_BYTES).clamp(1, WAVES as u128);
        self.posts = Default::default();
        if self.bands.iter().all(Band::can_release) {
            self.claim.resize(self.layout.bytes() / WAVES as u128)?;
        }
        self.export(waves as usize)
    }

    fn population(&mut self) -> Result<u128> {
        // Under B0 there is life beyond the walls too, which no sample can tell from the grid's.
        if self.context.rule().has_b0() {
            return Ok(self.pattern()?.population());
        }
        Ok(sample::rough_population(&self.layout, &self.bands))
    }

    fn activity(&self) -> Activity {
        Activity {
            awake_tiles: self.awake_tiles.0,
            population: Some(sample::rough_population(&self.layout, &self.bands) as f64),
            extent: Some(self.area),
            uses_threads: self.layout.is_shared(),
            ..Activity::default()
        }
    }
}

#[cfg(test)]
mod tests;
