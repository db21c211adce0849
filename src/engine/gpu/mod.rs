//! The GPU engine: one bit for every cell, stepped by compute shaders.
//!
//! The cells stay on the card, laid out as [`layout`] says. A *pass* takes them several generations on, with a
//! shader that [`shader`] writes for the rule; `wgsl/step.wgsl` says how. The [`trial`] chooses its shape.

mod board;
mod card;
mod compiled;
mod kernel;
mod layout;
mod settings;
mod shader;
mod transfer;
mod trial;

use std::sync::Arc;

use board::{Board, WINDOW};
use card::Card;
use compiled::Kernel;
use layout::Layout;
use shader::Shape;
use transfer::WHAT;
use trial::{Plan, Trial};

use super::{Activity, Budget, Context, Loader, Stepper, Work};
use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern};
use crate::sys::{Background, Claim, Instant};
use crate::text::size_text;
use crate::{ErrorKind, Grid, Result, Rule};

const WAY_OUT: &str = "the tiles engine needs memory only where there is life";
/// The cells that a middling card steps in a unit of [`Work`], and the least that a step counts for.
const CELLS_PER_WORK: f64 = 1000.0;
const MIN_STEP_WORK: f64 = 1000.0;
/// Fits the registers of any card.
const FIRST_SHAPE: Shape = Shape { words: 2, depth: 8, ternary: true };
/// An adapter in software takes longer to compile a deep pass than to run most jobs.
const FIRST_SOFTWARE_SHAPE: Shape = Shape { words: 2, depth: 2, ternary: false };
/// The trial waits for the card's clock to rise, and is for runs that will outlast its compiling.
const WARM_SECONDS: f64 = 0.05;
const MIN_TRIAL_SECONDS: f64 = 0.5;
const MIN_SOFTWARE_TRIAL_SECONDS: f64 = 20.0;

/// Opens a card for `auto`, which never takes one that is emulated in software.
pub(crate) const HARDWARE: Option<fn() -> Result<Loader>> = Some(|| Card::shared(true).map(loader));

/// On the best adapter that there is, software included.
pub(crate) fn load<'a>(pattern: &Pattern, context: Context<'a>) -> Result<Box<dyn Stepper + 'a>> {
    area_of(context)?;
    let others = "auto, tiles and hashlife run on the processor";
    loader(Card::shared(false).map_err(|error| error.with_hint(others))?)(pattern, context)
}

fn loader(card: Arc<Card>) -> Loader {
    Arc::new(move |pattern, context| Ok(Box::new(Gpu::on(card.clone(), pattern, context)?)))
}

struct Gpu<'a> {
    context: Context<'a>,
    area: Rect,
    board: Board,
    trial: Trial,
    /// The kernel that the trial wants next. It is compiled while the card works.
    compiling: Option<Background<Kernel>>,
    candidate: Option<Kernel>,
    /// The time spent stepping, and the steps taken in it.
    seconds: f64,
    taken: f64,
    /// When next to look whether the grid has settled.
    look_at_seconds: f64,
    /// A number of generations that changes nothing.
    period: Option<u32>,
    _claim: Claim<'a>,
}

impl<'a> Gpu<'a> {
    fn on(card: Arc<Card>, pattern: &Pattern, context: Context<'a>) -> Result<Self> {
        let first = if card.is_software() { FIRST_SOFTWARE_SHAPE } else { FIRST_SHAPE };
        let area = area_of(context)?;
        Self::with_shape(card, first, area, pattern, context).map_err(|error| match error.kind() {
            ErrorKind::Memory => error.with_hint(WAY_OUT),
            _ => error,
        })
    }

    fn with_shape(
        card: Arc<Card>,
        first: Shape,
        area: Rect,
        pattern: &Pattern,
        context: Context<'a>,
    ) -> Result<Self> {
        let wraps = context.grid.has_seams();
        let layout = Layout::new((area.rows() as u64, area.cols() as u64), wraps, card.binding())?;
        let (on_host, result) =
            (if card.shares_memory() { layout.bytes() } else { 0 }, Bitmap::bytes_for(area));
        context.memory.check(WHAT, on_host + result)?;
        let claim = context.memory.claim(WHAT, on_host)?;
        let size = size_text(layout.bytes());
        log::debug!("gpu: on {} through {}", card.info.name, card.info.backend);
        log::debug!("gpu: {size} in {} buffers", 2 * layout.bands);
        let load = || {
            let mut board = Board::new(card.clone(), layout)?;
            transfer::upload(&board, pattern, context)?;
            board.adopt(first.words)?;
            Ok(board)
        };
        let board = card.guarded(load).map_err(|error| match error.kind() {
            ErrorKind::Memory => error.at(format_args!("the grid needs {size} on the card")),
            _ => error,
        })?;
        Ok(Self {
            context,
            area,
            board,
            trial: Trial::new(layout, first),
            compiling: None,
            candidate: None,
            seconds: 0.0,
            taken: 0.0,
            look_at_seconds: WARM_SECONDS,
            period: None,
            _claim: claim,
        })
    }

    fn kernel(&self, shape: Shape) -> Result<Kernel> {
        self.board.card.kernel(shape, *self.context.rule(), !self.board.layout.wraps)
    }

    /// Takes about one submission's worth of passes, of at most `steps`. Returns the steps taken.
    fn take(&mut self, kernel: &Kernel, height: u32, steps: u128) -> Result<u128> {
        let depth = u128::from(kernel.program.shape.depth);
        let passes = (steps / depth).min(self.board.usual_passes().into());
        self.board.step(kernel, height, passes as u64)?;
        Ok(passes * depth)
    }

    /// The plan to time next and its kernel, if that is compiled and `steps` are enough to time it.
    fn ready_candidate(&mut self, steps: u128) -> Option<(Plan, Kernel)> {
        let outlook = self.seconds * (1.0 + steps as f64 / self.taken);
        let least =
            if self.board.card.is_software() { MIN_SOFTWARE_TRIAL_SECONDS } else { MIN_TRIAL_SECONDS };
        let plan = self.trial.next().filter(|_| self.seconds > WARM_SECONDS && outlook > least)?;
        if steps / u128::from(plan.shape.depth) < self.board.usual_passes().into() {
            return None;
        }
        if let Some(kernel) = self.candidate.as_ref().filter(|kernel| kernel.program.shape == plan.shape) {
            return Some((plan, kernel.clone()));
        }
        let (card, rule, walled) = (self.board.card.clone(), *self.context.rule(), !self.board.layout.wraps);
        let compiling = self
            .compiling
            .get_or_insert_with(|| Background::start(move || card.kernel(plan.shape, rule, walled)));
        match compiling.poll()? {
            Ok(kernel) => self.candidate = Some(kernel),
            Err(error) => {
                log::debug!("gpu: {:?} cannot run: {error}", plan.shape);
                self.trial.record(f64::INFINITY);
            }
        }
        self.compiling = None;
        self.ready_candidate(steps)
    }

    fn time(&mut self, plan: Plan, kernel: &Kernel, steps: u128) -> Result<u128> {
        self.board.prepare((plan.shape.words, plan.height, kernel.kept))?;
        self.board.finish()?;
        self.board.card.wait()?;
        let start = Instant::now();
        let taken = self.take(kernel, plan.height, steps)?;
        self.board.finish()?;
        let seconds = start.elapsed().as_secs_f64() / taken as f64;
        self.trial.record(seconds);
        let rate = self.area.area() as f64 / seconds / 1e9;
        log::debug!("gpu: {rate:.1} G cells/s with strips of {} rows, {kernel}", plan.height);
        if self.trial.next().is_none() {
            let best = self.trial.best();
            log::debug!("gpu: chose strips of {} rows, {}", best.height, self.kernel(best.shape)?);
        }
        Ok(taken)
    }

    fn run(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let mut left = steps;
        loop {
            left = self.period.map_or(left, |period| left % u128::from(period));
            if left == 0 {
                break;
            }
            let Plan { shape, height } = self.trial.best();
            let kernel =
                self.kernel(if left < shape.depth.into() { Shape { depth: 1, ..shape } } else { shape })?;
            let start = Instant::now();
            let taken = match self.ready_candidate(left) {
                Some((plan, candidate)) => self.time(plan, &candidate, left)?,
                None => self.take(&kernel, height, left)?,
            };
            left -= taken;
            budget.charge(
                (taken as f64 * (self.area.area() as f64 / CELLS_PER_WORK).max(MIN_STEP_WORK)) as Work,
            );
            (self.seconds, self.taken) =
                (self.seconds + start.elapsed().as_secs_f64(), self.taken + taken as f64);
            if self.seconds > self.look_at_seconds && left as f64 > self.taken / 8.0 && self.period.is_none()
            {
                self.look_at_seconds = 1.25 * self.seconds + WARM_SECONDS;
                self.board.finish()?;
                if self.board.survey()?.changed == 0 {
                    self.period = self.board.age;
                    log::debug!("gpu: the grid repeats, so the other steps are skipped");
                }
            }
            if budget.is_spent() {
                break;
            }
        }
        self.board.finish()?;
        Ok(steps - left)
    }
}

fn holds(grid: Grid, _: &Rule) -> bool {
    grid.is_basic() && !grid.is_plane()
}

/// The grid, if the host could hold the result.
fn area_of(context: Context<'_>) -> Result<Rect> {
    context
        .require(holds, "the gpu engine needs a finite grid; tiles and hashlife take the infinite plane")?;
    let area = context.grid.rect().expect("the grids that it holds are finite");
    context.memory.check(WHAT, Bitmap::bytes_for(area)).map_err(|error| error.with_hint(WAY_OUT))?;
    Ok(area)
}

impl Stepper for Gpu<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        self.board.card.clone().guarded(|| self.run(steps, budget))
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let card = self.board.card.clone();
        card.guarded(|| transfer::download(&mut self.board, self.context)).map(Pattern::Bitmap)
    }

    fn population(&mut self) -> Result<u128> {
        self.board.card.guarded(|| self.board.survey()).map(|survey| survey.population.into())
    }

    fn activity(&self) -> Activity {
        /// The tiles engine wakes 24×24 cells for a change within 32×32.
        const TILE_CELLS: f64 = 24.0 * 24.0;
        // A failure shows again at the next step.
        let survey = self.board.age.and_then(|_| self.board.card.guarded(|| self.board.survey()).ok());
        let area = self.area.area() as f64;
        let cells =
            survey.map_or(area, |survey| area.min(survey.changed as f64 * f64::from(WINDOW * WINDOW)));
        Activity { awake_tiles: cells / TILE_CELLS, extent: Some(self.area), ..Activity::default() }
    }
}

#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) use tests::losable;
