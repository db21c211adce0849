//! What each method should cost before it has been tried, in seconds on a nominal processor.
//!
//! These figures decide only how soon a method is tried. Once it has run, its measured cost counts instead.

use super::lane::TRIAL_TURNS;
use super::method::{MIN_HORIZON, Method, SHORT_RUN};
use super::parts::MIN_STRIDE;
use crate::engine::{SECONDS_PER_WORK, dense, tiles};
use crate::pattern::Clusters;

/// One awake tile for one generation: a visit takes four.
const TILE_STEP: f64 = tiles::VISIT_WORK as f64 * SECONDS_PER_WORK / 4.0;
/// A thread pays only on about this many awake tiles, and then less than fully.
const TILES_PER_THREAD: f64 = 500.0;
/// Typical for ash and soup alike.
const BLOCKS_PER_TILE: f64 = 4.0;
/// Moving a block into tiles or out of them.
const BLOCK_TRANSFER: f64 = 75e-9;
/// Moving a block or a node into HashLife or out of it.
const NODE_TRANSFER: f64 = 200e-9;
/// A block that is far from all others is a part of its own, or a node at each level of empty space around it.
const LONE_PART: f64 = 2.5e-6;
const LONE_NODE: f64 = 80e-9;
/// Each node beyond so many costs this much more, as it misses the cache.
const CACHED_NODES: f64 = 1e5;
const NODE_MISS: f64 = 250e-9;
/// What many small regions that are all awake cost beyond their tiles, over the cost of those.
const YOUNG_PARTS: f64 = 3.5;
/// Making the tiles of a large field, stepping them all once, and at last finding its parts, for each block.
const FIELD_BLOCK: f64 = 500e-9;
const MIN_FIELD_BLOCKS: f64 = 4096.0;
const MAX_FIELD_CELLS_PER_BLOCK: f64 = 576.0;
const DENSE_STEP: f64 = SECONDS_PER_WORK / dense::CELLS_PER_WORK;
/// A thread pays only on about this many cells.
const DENSE_CELLS_PER_THREAD: f64 = 5e5;
/// Moving a cell into the dense layout or out of it.
const DENSE_TRANSFER: f64 = 8.0 * DENSE_STEP;
/// Moving a cell out of a patch and into the next, whose pages are fresh.
const PATCH_RENEWAL: f64 = 8.0 * DENSE_TRANSFER;
/// A card that is not several times as fast as a core is seldom worth having.
const CARD_STEP: f64 = DENSE_STEP / 16.0;
/// Moving a cell to a card or back.
const CARD_TRANSFER: f64 = 1.0 / 8e9;
/// Compiling for a card that is open.
const CARD_START: f64 = 0.25;

/// How large and how busy a pattern is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// 8×8 squares with life.
    pub blocks: f64,
    /// The nodes of its tree, if it is one.
    pub nodes: Option<f64>,
    /// Whether its blocks are about as full as those of a fresh soup.
    pub is_crowded: bool,
    /// Whether they are scattered and too full for ships and ash, and whether such soups are still all awake.
    pub has_soups: bool,
    pub is_young: bool,
    /// The longer side of its extent.
    pub side: f64,
    /// The cells that `dense` would step, and that a card would.
    pub dense_cells: f64,
    pub grid_cells: f64,
    /// The steps after which `dense` would have to cut out its patch anew.
    pub dense_stay: f64,
    /// As in [`Activity`](crate::engine::Activity), once a steady method has run.
    pub awake_tiles: Option<f64>,
    pub resting_tiles: f64,
    /// What a step takes under this rule beyond Life's, over that: on a bitmap, and in a tile.
    pub dearer: f64,
    pub dearer_tile: f64,
}

impl Size {
    /// Whether it is a tree whose nodes stand for several times as many blocks.
    pub fn is_repetitive(&self) -> bool {
        self.nodes.is_some_and(|nodes| self.blocks > 4.0 * nodes)
    }

    /// Whether there is life nearly all over a large, finite grid.
    fn is_field(&self) -> bool {
        self.blocks >= MIN_FIELD_BLOCKS && self.grid_cells <= self.blocks * MAX_FIELD_CELLS_PER_BLOCK
    }

    /// Taking the cells out of a method.
    pub fn export(&self, method: Method) -> f64 {
        match method {
            Method::Split | Method::Parts | Method::Tiles => self.blocks * BLOCK_TRANSFER,
            Method::Dense => self.dense_cells * DENSE_TRANSFER,
            Method::Gpu => self.grid_cells * CARD_TRANSFER,
            Method::HashLife => self.nodes.unwrap_or(self.blocks) * NODE_TRANSFER,
        }
    }

    /// Moving the cells into a method and out again, for a run of `steps`. Infinite if it cannot apply.
    pub fn start(&self, method: Method, steps: u128) -> f64 {
        2.0 * self.export(method)
            + match method {
                Method::Split if steps <= SHORT_RUN || (self.side as u128) / 4 < MIN_HORIZON.min(steps) => {
                    f64::INFINITY
                }
                Method::Gpu => CARD_START,
                Method::Parts if self.is_field() => self.blocks * FIELD_BLOCK,
                _ => 0.0,
            }
    }

    /// The levels of a tree that are empty around each block, if the blocks are spread evenly.
    fn empty_levels(&self) -> f64 {
        // A strip's blocks are spread along it, not over a square.
        let side = self.side.min(self.grid_cells.sqrt());
        (side / (8.0 * self.blocks.max(1.0).sqrt())).log2().max(0.0)
    }

    /// About what share of the blocks are far from all others.
    fn lone_share(&self) -> f64 {
        (self.empty_levels() / 4.0).min(1.0)
    }

    pub fn is_scattered(&self) -> bool {
        self.lone_share() > 0.5
    }

    /// The least that it can cost to start a method and measure its pace, if the blocks are spread evenly.
    pub fn trial(&self, method: Method, steps: u128) -> f64 {
        let (empty_levels, lone_parts) = (self.empty_levels(), self.blocks * self.lone_share());
        let shortest_turns = |turn: u128| (u128::from(TRIAL_TURNS) * turn) as f64 * self.step(method, 1);
        self.start(method, steps)
            + match method {
                Method::Split => lone_parts * LONE_PART,
                Method::Parts => lone_parts * LONE_PART + shortest_turns(MIN_STRIDE as u128),
                Method::Tiles => shortest_turns(tiles::FIRST_EPOCH),
                Method::HashLife if self.nodes.is_none() => {
                    let nodes = self.blocks * empty_levels;
                    nodes * LONE_NODE + (nodes - CACHED_NODES).max(0.0) * NODE_MISS
                }
                Method::HashLife | Method::Dense | Method::Gpu => 0.0,
            }
    }

    /// The tiles that `method` would visit. Even an empty field costs a little.
    fn tiles(&self, method: Method) -> f64 {
        let resting =
            if method == Method::Parts || method == Method::Split { 0.0 } else { self.resting_tiles };
        self.awake_tiles.unwrap_or(self.blocks / BLOCKS_PER_TILE) + resting + 2.0
    }

    /// How many times faster `threads` make a method.
    pub fn speedup(&self, method: Method, threads: usize) -> f64 {
        let threads = threads as f64;
        match method {
            Method::Split => threads,
            // Small regions are planned on one thread.
            Method::Parts if self.is_scattered() => 1.0,
            Method::Parts | Method::Tiles => {
                (self.tiles(method) / TILES_PER_THREAD).clamp(1.0, threads.sqrt())
            }
            Method::Dense => {
                (self.dense_cells * (1.0 + self.dearer) / DENSE_CELLS_PER_THREAD).clamp(1.0, threads)
            }
            Method::Gpu | Method::HashLife => 1.0,
        }
    }

    /// One step. For HashLife that is before it has met anything twice.
    pub fn step(&self, method: Method, threads: usize) -> f64 {
        let (tile_step, circuit) = (TILE_STEP * (1.0 + self.dearer_tile), 1.0 + self.dearer);
        let alone = match method {
            Method::Parts if self.is_young => {
                self.tiles(method) * (tile_step + TILE_STEP * YOUNG_PARTS * self.lone_share())
            }
            Method::Split | Method::Parts | Method::Tiles => self.tiles(method) * tile_step,
            Method::Dense => self.dense_cells * (DENSE_STEP * circuit + PATCH_RENEWAL / self.dense_stay),
            Method::Gpu => self.grid_cells * CARD_STEP * circuit,
            // On soups and machines alike it takes from two to six times as long as tiles do under Life.
            Method::HashLife => self.tiles(method) * (tile_step + 2.0 * TILE_STEP),
        };
        alone / self.speedup(method, threads)
    }

    /// The memory without which a method cannot start.
    pub fn min_bytes(&self, method: Method) -> f64 {
        match method {
            Method::Split | Method::Parts | Method::Tiles => self.blocks * Clusters::BYTES_PER_BLOCK as f64,
            Method::Dense => self.dense_cells / 8.0,
            // A tree may be tiny whatever its size, and a card has memory of its own.
            Method::Gpu | Method::HashLife => 0.0,
        }
    }
}
