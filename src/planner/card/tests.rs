//! Made-up cards on a made-up clock, and races in which a card fails at each kind of call.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;

use super::*;
use crate::engine::Budget;
use crate::engine::dense::Dense;
use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
use crate::planner::Knowledge;
use crate::planner::claimed::Claimed;
use crate::planner::policy::{Action, Policy};
use crate::planner::race::Race;
use crate::planner::testing::{Costs, World, now};
use crate::simd::Platform;
use crate::{ErrorKind, Rule};

const DENSE: Costs = Costs::of(|_, steps| steps * 0.03);

thread_local! {
    /// When the cells were taken from a made-up card.
    static FETCHES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Calls the hooks ahead of each advance, and of each fetch of the cells.
struct Hooked<'a>(Box<dyn Stepper + 'a>, Hook, Hook);
type Hook = Arc<dyn Fn() -> Result<()> + Send + Sync>;

impl Stepper for Hooked<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        self.1()?;
        self.0.advance(steps, budget)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.2()?;
        self.0.pattern()
    }

    fn activity(&self) -> crate::engine::Activity {
        self.0.activity()
    }
}

/// A card whose first step includes a second of compiling.
fn card_of(steps: fn(f64, f64) -> f64) -> Result<Loader> {
    Ok(Arc::new(move |pattern, context| {
        let stepper =
            World::new(0, &[(Method::Gpu, Costs::of(steps))]).load(Method::Gpu, pattern, context)?;
        let count = || {
            FETCHES.with_borrow_mut(|times| times.push(now()));
            Ok(())
        };
        Ok(Box::new(Hooked(stepper, Arc::new(|| Ok(())), Arc::new(count))))
    }))
}

fn fast() -> Result<Loader> {
    card_of(|_, steps| steps.min(1.0) + steps * 3e-4)
}

fn play(steps: u128, method: Method, open: fn() -> Result<Loader>) -> (Option<Method>, f64) {
    let world = World { awake_tiles: |_| 7e6, ..World::new(steps, &[(method, DENSE)]) };
    let outcome = world.play_with(Card::AtOnce(open)).unwrap();
    (outcome.winner, outcome.seconds)
}

#[test]
fn a_faster_card_is_kept_though_its_first_turn_is_slow() {
    let (winner, seconds) = play(20_000, Method::Dense, fast);
    assert_eq!(winner, Some(Method::Gpu));
    assert!(seconds < 20.0, "{seconds}");
}

#[test]
fn a_slower_or_missing_card_costs_little() {
    let slow = || card_of(|_, steps| steps.min(1.0) + steps * 0.06);
    for open in [slow, || Err(Error::unsupported("no card"))] {
        let (winner, seconds) = play(20_000, Method::Dense, open);
        assert_eq!(winner, Some(Method::Dense));
        assert!(seconds < 1.05 * 600.0, "{seconds}");
    }
}

#[test]
fn no_card_is_opened_for_a_job_that_is_short_or_sparse() {
    for (steps, method) in [(100, Method::Dense), (20_000, Method::Parts)] {
        assert_eq!(play(steps, method, || panic!("the card was opened")).0, Some(method));
    }
}

#[test]
fn a_long_stay_on_a_card_is_saved_every_ten_seconds() {
    FETCHES.take();
    play(300_000, Method::Dense, fast);
    let times = FETCHES.take();
    assert!(times.len() < 50 && times.windows(2).all(|pair| pair[1] - pair[0] < 12.0), "{times:?}");
    assert!(times.last() > Some(&80.0));
}

#[test]
fn a_card_opens_in_the_background() {
    let mut card = Card::Opening(Background::start(fast));
    let outcome =
        std::iter::repeat_with(|| card.poll(&[], &Situation::default())).find_map(|outcome| outcome);
    assert!(outcome.is_some_and(|outcome| outcome.is_ok()) && matches!(card, Card::Open { .. }));
}

/// Stays on the card while there is one, and now and then takes the state out for HashLife.
struct Restless(Rng);

impl Policy for Restless {
    fn decide(&mut self, lanes: &[Lane<'_>], _: &Situation) -> Action {
        let lane = |method| lanes.iter().find(|lane| lane.method == method);
        let is_live = |method| lane(method).is_some_and(|lane| lane.standing().is_some());
        let start = |method| Action::Start { method, from_front: true, limit: f64::INFINITY, why: "a whim" };
        let method = if lane(Method::Gpu).is_some() { Method::Gpu } else { Method::Dense };
        match () {
            () if !is_live(method) => start(method),
            () if is_live(Method::HashLife) => Action::Stop(Method::HashLife),
            () if self.0.u8(..8) == 0 => start(Method::HashLife),
            () => Action::Run { method, seconds: 1e-9, beside: None },
        }
    }
}

/// Checks a race on `loader`'s card, on which `fail` is called from use number `seed` on.
fn race(seed: u32, loader: Loader, fail: impl Fn() -> Result<()> + Send + Sync + 'static) {
    let rng = &mut Rng::with_seed(seed.into());
    let (grid, cells) = (finite_grid(rng, (64, 128)), soup(rng, (0, 0), (64, 128)));
    let bench = Bench::new(grid, Rule::LIFE, Platform::best(), 2);
    let uses = Arc::new(AtomicU32::new(0));
    let counter = uses.clone();
    let hook: Hook = Arc::new(move || if counter.fetch_add(1, Relaxed) < seed { Ok(()) } else { fail() });
    let loader: Loader = Arc::new(move |pattern: &Pattern, context: Context<'_>| {
        hook()?;
        Ok(Box::new(Hooked(loader(pattern, context)?, hook.clone(), hook.clone())))
    });

    let knowledge = Knowledge::default();
    let setting = Setting::new(bench.context(), &knowledge);
    let mut race =
        Race::new(Claimed::unclaimed(pattern_of(&cells).into()), setting, Box::new(Restless(rng.fork())));
    assert!(race.advance(30, Budget::UNLIMITED).unwrap());
    race.use_card(Card::Open { loader, saved_at: 0.0 });

    let mut reference = Dense::new(&pattern_of(&cells), bench.context()).unwrap();
    reference.advance(30, Budget::UNLIMITED).unwrap();
    for goal in (1..=12).map(|stage| 30 + 25 * stage) {
        assert!(race.advance(goal, Budget::UNLIMITED).unwrap());
        assert!(race.pattern(false).unwrap().cells().eq(after(&mut reference, 25)), "seed {seed}, at {goal}");
    }
    assert!(uses.load(Relaxed) > seed, "seed {seed}: the card never failed");
    assert_eq!(race.method(), Some(Method::Dense), "seed {seed}");
}

#[test]
fn the_processor_goes_on_wherever_a_made_up_card_fails() {
    for seed in 0..24 {
        let kind = if seed % 3 == 0 { ErrorKind::Memory } else { ErrorKind::Unsupported };
        let card: Loader = Arc::new(|pattern, context| Ok(Box::new(Dense::new(pattern, context)?)));
        race(seed, card, move || Err(Error::new(kind, "a made-up failure")));
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_processor_goes_on_wherever_a_gpu_is_lost() {
    for seed in [0, 1, 4, 9, 14] {
        let (loader, lose) = gpu::losable();
        race(seed, loader, move || {
            lose();
            Ok(())
        });
    }
}
