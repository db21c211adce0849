//! The ways of stepping. Engines never import each other, and know nothing of files or terminals.

mod budget;
pub(crate) mod count;
pub(crate) mod dense;
pub(crate) mod frame;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
pub(crate) mod gpu;
pub(crate) mod hashlife;
pub(crate) mod lanes;
pub(crate) mod naive;
pub(crate) mod plain;
pub(crate) mod strips;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod tiles;

use std::sync::Arc;

pub(crate) use budget::{Budget, SECONDS_PER_WORK, Work};

use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::simd::Logic;
use crate::sys::{Memory, Workers};
use crate::{Engine, Error, Grid, Result, Rule};

/// What is simulated, and with what.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub grid: Grid,
    pub logic: &'a Logic,
    pub workers: &'a Workers,
    pub memory: &'a Memory,
}

impl<'a> Context<'a> {
    pub fn rule(&self) -> &'a Rule {
        self.logic.rule()
    }

    /// The same job on another grid.
    pub fn on(self, grid: Grid) -> Self {
        Self { grid, ..self }
    }

    /// What a tile's `work` under Life comes to under this rule.
    pub fn weighted(&self, work: Work) -> Work {
        (work as f64 * self.logic.tile_cost()) as Work
    }

    /// A rectangle that holds every cell that may matter, if `extent` holds the live ones.
    pub fn relevant(&self, extent: Option<Rect>) -> Option<Rect> {
        if self.rule().has_b0() { self.grid.rect() } else { extent }
    }

    /// Fails unless an engine `holds` the grid and the rule. `refusal` says what it needs and what else would do.
    fn require(&self, holds: impl Fn(Grid, &Rule) -> bool, refusal: &str) -> Result<()> {
        if holds(self.grid, self.rule()) { Ok(()) } else { Err(Error::unsupported(refusal)) }
    }
}

/// Steps that HashLife takes at once, and what they have cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jump {
    pub steps: u128,
    pub work: Work,
}

/// How the cost of HashLife's jumps grows with their length. A jump that has not been made has no steps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jumps {
    pub current: Jump,
    pub last: Jump,
    /// The latest that was at most half as long as the last.
    pub shorter: Jump,
    /// The most steps that the grid allows in one.
    pub longest: u128,
}

/// How busy a pattern is, as far as an engine can tell cheaply.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// About how many tiles are awake, or would be on the tiles engine.
    pub awake_tiles: f64,
    /// About how many more would be awake, but for parts that are formulas.
    pub resting_tiles: f64,
    /// How many separate parts there are, if the engine keeps them apart.
    pub parts: usize,
    /// About how many cells are alive.
    pub population: Option<f64>,
    /// About where the live cells are.
    pub extent: Option<Rect>,
    /// Whether the engine is sharing its work among threads.
    pub uses_threads: bool,
    /// Whether it steps only the tiles that are awake, though its method may step more at other times.
    pub skips_quiet_tiles: bool,
    pub jumps: Jumps,
}

/// Puts a pattern on a graphics card that is open.
pub(crate) type Loader =
    Arc<dyn for<'a> Fn(&Pattern, Context<'a>) -> Result<Box<dyn Stepper + 'a>> + Send + Sync>;

/// A pattern held in an engine's own layout.
pub(crate) trait Stepper: Send {
    /// Takes up to `steps` steps, charges the work to the budget, and returns how many. It takes fewer,
    /// perhaps none, only once the budget is spent or it [is exhausted](Self::is_exhausted). After an error
    /// the stepper must be dropped.
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128>;

    /// The present cells.
    fn pattern(&mut self) -> Result<Pattern>;

    /// As [`Self::pattern`], perhaps with less memory. The stepper must then be dropped.
    fn last_pattern(&mut self) -> Result<Pattern> {
        self.pattern()
    }

    /// For a display of progress, so it may be an estimate. A failure leaves the stepper usable.
    fn population(&mut self) -> Result<u128> {
        Ok(self.pattern()?.population())
    }

    /// A cheap number that depends only on the cells of the last few generations, so that it repeats once they do.
    fn digest(&mut self) -> Result<u128> {
        self.population()
    }

    /// The exact population and bounds, if they are much cheaper to find than [`Self::pattern`].
    fn outline(&self) -> Option<(u128, Option<Rect>)> {
        None
    }

    fn activity(&self) -> Activity {
        Activity::default()
    }

    /// The engine in the lead, if it chooses among several.
    fn engine(&mut self) -> Option<Engine> {
        None
    }

    /// The steps by which its work is, on average, ahead of [`Self::pattern`].
    fn ahead(&self) -> f64 {
        0.0
    }

    /// Whether its method no longer applies. It still has its cells.
    fn is_exhausted(&self) -> bool {
        false
    }

    /// Takes other cells and keeps what it has learnt, or returns false if it has nothing worth keeping.
    fn reload(&mut self, _pattern: &Pattern) -> Result<bool> {
        Ok(false)
    }
}
