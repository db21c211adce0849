//! Runs every engine, on every instruction set that the processor has, on every topology, against
//! the naive engine. All cases are seeded; a failure names its seed.

mod algebra;
mod bitmaps;
mod cliffs;
mod draws;
mod facts;
mod kept;
mod limits;
mod long_runs;
mod random;
mod shapes;
mod shortcuts;
mod sparse;
mod stacks;
mod stages;
mod support;
mod surfaces;
mod vast;

use lifewarp::Engine;
use support::in_process as candidate;

/// A new engine joins the suite by joining this list. `tests/gpu.rs` has its own.
const FAST_ENGINES: [Engine; 4] = [Engine::Tiles, Engine::Dense, Engine::HashLife, Engine::Auto];
const RANDOM_RULES: u64 = 80;
/// Whether some of the engines hold the infinite plane, and grids too large for a bit a cell.
const VAST_GRIDS: bool = true;
