//! What every stage of a search needs: the engines, the known shapes, and a way to be stopped.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::Context;
use crate::engine::tiles::{TileSimulator, Tiles, VISIT_WORK};
use crate::geometry::Point;
use crate::motion::{Catalogue, OrbitFinder, Part, ROUND, Simulator};
use crate::pattern::{Blocks, Pattern, State};
use crate::simd::Platform;
use crate::sys::{Instant, Workers};
use crate::{Engine, Error, ErrorKind, Grid, Options, Progress, Result, Rule, Run, Universe};

pub(super) const WATCH_EVERY: Duration = Duration::from_millis(50);
/// Cells handled between looks at the clock: about a millisecond's worth.
const CELLS_PER_LOOK: usize = 1 << 14;
/// At the peak: several copies of a cell, its label, and a share of its part.
const BYTES_PER_CELL: u128 = 192;
/// Names depend on tight hulls, so orbits are traced for up to about a second.
const MAX_TRACED_SIZE: u128 = 1 << 24;
/// For more steps at once than this, a part is handed to the planner.
const MAX_TILE_STEPS: u128 = 2 * ROUND;

thread_local! {
    /// Kept from one search to the next, since soups leave the same few shapes.
    static CATALOGUE: Cell<Option<(Rule, Catalogue)>> = const { Cell::new(None) };
}

/// Does some `work` on a universe, and calls `watch` now and then until that breaks.
pub(super) fn analyse<B, T>(
    universe: &Universe,
    options: &Options,
    mut watch: impl FnMut(Progress) -> ControlFlow<B>,
    work: impl FnOnce(&mut Analyser<'_>) -> Result<T>,
) -> Result<ControlFlow<B, T>> {
    let mut reason = None;
    let mut goes_on = |progress| {
        reason = watch(progress).break_value();
        reason.is_none()
    };
    let (grid, rule) = (universe.grid(), universe.rule());
    rule.check_grid(grid)?;
    let (logic, memory) = (&Platform::new(options.simd)?.with_rule(rule), &options.ledger());
    let context = Context { grid, logic, workers: &options.workers, memory };
    let catalogue = CATALOGUE.take().filter(|kept| kept.0 == rule).map(|kept| kept.1).unwrap_or_default();
    let outcome = Analyser::new((context, &catalogue), universe.generation(), options, &mut goes_on)
        .and_then(|mut analyser| work(&mut analyser));
    CATALOGUE.set(Some((rule, catalogue)));
    reason.map_or_else(|| outcome.map(ControlFlow::Continue), |reason| Ok(ControlFlow::Break(reason)))
}

pub(super) struct Analyser<'a> {
    pub context: Context<'a>,
    pub finder: OrbitFinder<'a>,
    /// What the watcher is told.
    pub progress: Progress,
    /// For runs on the side, some in open space, which the chosen engine may be unable to hold.
    options: Options,
    goes_on: &'a mut dyn FnMut(Progress) -> bool,
    watched: Instant,
    handled: usize,
    /// A part that is stepped alone is on these tiles and on this grid, until it has a run.
    tiles: TileSimulator<'a>,
    loaded_grid: Grid,
    run: Option<Run>,
}

impl<'a> Analyser<'a> {
    fn new(
        (context, catalogue): (Context<'a>, &'a Catalogue),
        generation: u128,
        options: &Options,
        goes_on: &'a mut dyn FnMut(Progress) -> bool,
    ) -> Result<Self> {
        Ok(Self {
            context,
            finder: OrbitFinder { catalogue, max_traced: MAX_TRACED_SIZE },
            progress: Progress { generation, population: None, engine: Engine::Auto, memory: 0 },
            options: options.clone().engine(Engine::Auto),
            goes_on,
            watched: Instant::now(),
            handled: 0,
            tiles: TileSimulator::new(context)?,
            loaded_grid: context.grid,
            run: None,
        })
    }

    fn call_watcher(&mut self, update: impl FnOnce(&mut Progress)) -> Result<()> {
        self.handled = 0;
        if self.watched.elapsed() >= WATCH_EVERY {
            update(&mut self.progress);
            if !(self.goes_on)(self.progress) {
                return Err(Error::new(ErrorKind::Stopped, "the search was stopped"));
            }
            self.watched = Instant::now();
        }
        Ok(())
    }

    /// Tells the watcher, if it is time to, how far some other stepping has got.
    pub fn report(&mut self, generation: u128, population: impl FnOnce() -> Option<u128>) -> Result<()> {
        let (engine, memory) = (Engine::Tiles, self.context.memory.claimed());
        self.call_watcher(|progress| {
            *progress = Progress { generation, population: population(), engine, memory }
        })
    }

    /// Steps `run` to `generation`. `report` may update the progress from the run.
    pub fn run_to(
        &mut self,
        run: &mut Run,
        generation: u128,
        report: impl Fn(&mut Run, &mut Progress),
    ) -> Result<()> {
        loop {
            let has_arrived = run.advance_towards(generation, WATCH_EVERY)?;
            self.call_watcher(|progress| report(run, progress))?;
            if has_arrived {
                return Ok(());
            }
        }
    }

    pub fn advanced(&mut self, universe: &Universe, steps: u128) -> Result<Universe> {
        let mut run = Run::new(universe.clone(), &self.options)?;
        self.run_to(&mut run, universe.generation().saturating_add(steps), |_, _| ())?;
        run.into_universe()
    }

    /// A universe at generation 0.
    pub fn universe_of(&self, cells: Blocks, grid: Grid) -> Result<Universe> {
        let pattern = Arc::new(Pattern::Blocks(cells));
        Universe::of(State { rule: *self.context.rule(), pattern, ..State::empty(grid) }).with_grid(grid)
    }

    /// Says how much memory the search keeps beside what is done here.
    pub fn hold(&mut self, bytes: u128) {
        self.options.held = bytes;
        self.context.memory.hold(bytes);
    }

    /// Fails if so many cells cannot be worked on within the memory limit.
    pub fn check_room(&self, population: u128) -> Result<()> {
        self.options.ledger().check("the census", population.saturating_mul(BYTES_PER_CELL))
    }

    pub fn blocks_of(&mut self, universe: &Universe) -> Result<Blocks> {
        self.check_room(universe.population())?;
        let blocks =
            universe.state.pattern.to_blocks(self.context.memory, self.context.workers)?.into_owned();
        self.account(blocks.len()).map(|()| blocks)
    }

    /// The part that these sorted cells are on `grid`, if they repeat within so many rounds. They are cells
    /// of `home`, and are first taken off its seams.
    pub fn identify(
        &mut self,
        cells: &[Point],
        [home, grid]: [Grid; 2],
        rounds: u128,
    ) -> Result<Option<Part>> {
        self.account(cells.len())?;
        let cells = Blocks::from_cells(&home.lifted(cells), self.context.workers);
        self.finder.identify(self, (&cells, grid), rounds, &|| false)
    }
}

impl Simulator for Analyser<'_> {
    fn load(&mut self, cells: &Blocks, grid: Grid) -> Result<()> {
        (self.loaded_grid, self.run) = (grid, None);
        if Tiles::holds(grid, self.context.rule()) {
            return self.tiles.load(cells, grid);
        }
        self.run = Some(Run::new(self.universe_of(cells.clone(), grid)?, &self.options)?);
        Ok(())
    }

    fn advance(&mut self, steps: u128) -> Result<()> {
        let mut run = match self.run.take() {
            Some(run) => run,
            None if steps <= MAX_TILE_STEPS => {
                self.tiles.advance(steps)?;
                let visits = self.tiles.take_work() / VISIT_WORK;
                return self.account(visits as usize);
            }
            None => {
                let cells = self.tiles.cells()?;
                Run::new(self.universe_of(cells, self.loaded_grid)?, &self.options)?
            }
        };
        let goal = run.generation() + steps;
        self.run_to(&mut run, goal, |_, _| ())?;
        self.run = Some(run);
        Ok(())
    }

    fn cells(&mut self) -> Result<Blocks> {
        match self.run.as_mut().map(Run::universe).transpose()? {
            Some(universe) => self.blocks_of(&universe),
            None => self.tiles.cells(),
        }
    }

    fn population(&mut self) -> Result<u128> {
        match &mut self.run {
            Some(run) => Ok(run.summary()?.population),
            None => self.tiles.population(),
        }
    }

    fn is_asleep(&self) -> bool {
        self.run.is_none() && self.tiles.is_asleep()
    }

    fn workers(&self) -> &Workers {
        self.context.workers
    }

    fn account(&mut self, cells: usize) -> Result<()> {
        self.handled += cells;
        if self.handled < CELLS_PER_LOOK { Ok(()) } else { self.call_watcher(|_| ()) }
    }
}
