//! Jobs, and the runners that must agree on them.

use std::io::Write;
use std::sync::LazyLock;

use fastrand::Rng;
use lifewarp::{Engine, ErrorKind, Grid, Options, Rule, Run, Simd, Topology, Universe};

pub(crate) use crate::FAST_ENGINES;

pub type Cells = Vec<(i64, i64)>;

pub static LEVELS: LazyLock<Vec<Simd>> = LazyLock::new(|| {
    let (present, absent): (Vec<_>, Vec<_>) =
        [Simd::Scalar, Simd::Avx2, Simd::Avx512, Simd::Neon, Simd::Simd128]
            .into_iter()
            .partition(|level| level.is_available());
    // Written past the test harness, which hides what passing tests print.
    let note = format!("conformance: testing {present:?}; this processor lacks {absent:?}\n");
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    present
});

/// One to five threads. The pools are shared, as starting one for each case would take most of the time.
static POOLS: LazyLock<Vec<Options>> =
    LazyLock::new(|| (1..=5).map(|count| Options::new().threads(count)).collect());

/// No grid of this many cells is given to an engine that stores them all.
const TOO_MANY_CELLS: u64 = 1 << 27;

/// How an engine refuses a grid or a rule that it is not meant to hold.
fn refusal(engine: Engine, start: &Universe) -> Option<ErrorKind> {
    let (grid, rule) = (start.grid(), start.rule().to_string());
    let has_b0 = rule.starts_with("B0")
        || rule.strip_prefix("MAP").is_some_and(|map| !matches!(map.as_bytes()[0], b'A'..=b'f'));
    match (engine, grid.size()) {
        (_, Some((0, _) | (_, 0))) => None,
        (Engine::Tiles | Engine::Count, _) if has_b0 => Some(ErrorKind::Unsupported),
        (Engine::Naive, None) => Some(ErrorKind::Unsupported),
        (Engine::Dense | Engine::Gpu, _) if grid == Grid::INFINITE => Some(ErrorKind::Unsupported),
        (Engine::Naive | Engine::Dense | Engine::Gpu, _) => {
            let cells = grid.rows().unwrap_or(1).saturating_mul(grid.cols().unwrap_or(1));
            (cells >= TOO_MANY_CELLS).then_some(ErrorKind::Memory)
        }
        (Engine::HashLife, Some((rows, cols))) if grid.topology() == Topology::Torus => {
            (!rows.is_power_of_two() || !cols.is_power_of_two()).then_some(ErrorKind::Unsupported)
        }
        _ => None,
    }
}

/// Whether an engine is meant to hold a universe's grid and rule.
pub fn holds(engine: Engine, start: &Universe) -> bool {
    refusal(engine, start).is_none()
}

/// Those of the engines that hold the grid and rule. There must be one, and the others must refuse them.
pub fn holders(engines: &[Engine], start: &Universe) -> Vec<Engine> {
    let (holders, others): (Vec<_>, Vec<_>) = engines.iter().partition(|&&engine| holds(engine, start));
    assert!(!holders.is_empty(), "none of {engines:?} holds {start:?}, so nothing would be tested");
    for engine in others {
        // With less than a bit a cell, the answer does not depend on the machine's memory.
        let options = POOLS[0].clone().engine(engine).memory(TOO_MANY_CELLS / 16);
        let outcome =
            Universe::new(start.grid(), [(0, 0)]).unwrap().with_rule(start.rule()).advance_with(1, &options);
        assert_eq!(outcome.err().map(|error| error.kind()), refusal(engine, start), "{engine} on {start:?}");
    }
    holders
}

#[derive(Clone)]
pub struct Job {
    pub start: Universe,
    pub steps: u128,
    pub seed: u64,
}

impl Job {
    pub fn new(grid: Grid, cells: Cells, steps: u128) -> Self {
        Self { start: Universe::new(grid, cells).unwrap(), steps, seed: 0 }
    }

    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn under(self, rule: Rule) -> Self {
        Self { start: self.start.with_rule(rule), ..self }
    }

    pub fn run(&self, options: &Options) -> Universe {
        let mut universe = self.start.clone();
        universe
            .advance_with(self.steps, options)
            .unwrap_or_else(|error| panic!("seed {}: {error}", self.seed));
        universe
    }

    pub fn cells_by(&self, engine: Engine) -> Cells {
        self.run(&POOLS[0].clone().engine(engine)).cells().collect()
    }

    /// Checks every engine against `naive`, or against `count` on a grid too large for that.
    pub fn check(&self) {
        let small = self.start.grid().size().is_some_and(|(rows, cols)| rows.saturating_mul(cols) < 1 << 21);
        self.expect(&FAST_ENGINES, &self.cells_by(if small { Engine::Naive } else { Engine::Count }));
    }

    /// Checks the [`holders`] of the grid among `engines`.
    pub fn expect(&self, engines: &[Engine], expected: &[(i64, i64)]) {
        let mut rng = Rng::with_seed(self.seed);
        for engine in holders(engines, &self.start) {
            // A card has no use for the processor's instruction sets.
            for &level in if engine == Engine::Gpu { &[Simd::Auto][..] } else { &LEVELS } {
                let threads = rng.usize(1..=5);
                let end = crate::candidate(self, engine, level, threads);
                let case = format!(
                    "seed {}: {engine}, {level}, {threads} threads, {} steps of {:?}",
                    self.seed, self.steps, self.start
                );
                let cells: Cells = end.cells().collect();
                assert!(
                    cells == expected,
                    "{case}: {} cells, not the {} expected",
                    cells.len(),
                    expected.len()
                );
                assert_eq!(end.population(), expected.len() as u128, "{case}");
                let found = end.bounding_box().map(|b| [b.min_row, b.min_col, b.max_row, b.max_col]);
                assert_eq!(found, bounds(expected), "{case}");
            }
        }
    }
}

/// The usual way to run a candidate, which the test target's root chooses.
pub fn in_process(job: &Job, engine: Engine, level: Simd, threads: usize) -> Universe {
    let options = POOLS[threads - 1].clone().engine(engine).simd(level);
    let end = job.run(&options);
    // Such a job may have been brief, and so never have reached the planner.
    if engine == Engine::Auto && job.steps <= 1 << 10 && job.start.population() <= 1 << 12 {
        let mut run = Run::new(job.start.clone(), &options).unwrap();
        run.advance_to(end.generation()).unwrap();
        assert!(run.into_universe().unwrap() == end, "seed {}: a run of {:?} differs", job.seed, job.start);
    }
    end
}

fn bounds(cells: &[(i64, i64)]) -> Option<[i64; 4]> {
    let columns = cells.iter().map(|cell| cell.1);
    Some([cells.first()?.0, columns.clone().min()?, cells.last()?.0, columns.max()?])
}

pub fn finite_grids(rows: u64, cols: u64) -> [Grid; 2] {
    [Grid::walled(rows, cols).unwrap(), Grid::torus(rows, cols).unwrap()]
}

/// `percent` of the cells of a rectangle.
pub fn soup(rng: &mut Rng, (top, left): (i64, i64), (rows, cols): (u64, u64), percent: u8) -> Cells {
    let places = (0..rows as i64).flat_map(|row| (0..cols as i64).map(move |col| (top + row, left + col)));
    places.filter(|_| rng.u8(..100) < percent).collect()
}

pub fn random_rule(rng: &mut Rng) -> Rule {
    let (birth, survival) = (rng.u16(..), rng.u16(..));
    Rule::new((1..9).filter(|n| birth >> n & 1 == 1), (0..9).filter(|n| survival >> n & 1 == 1)).unwrap()
}

pub fn sorted(mut cells: Cells) -> Cells {
    cells.sort_unstable();
    cells.dedup();
    cells
}
