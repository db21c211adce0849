//! Made-up engines on a made-up clock, for testing the race and the policy together.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::card::Card;
use super::claimed::Claimed;
use super::method::Method;
use super::policy::FairShares;
use super::race::Race;
use super::setting::{Knowledge, Setting};
use crate::engine::testing::Bench;
use crate::engine::{Activity, Budget, Context, Jump, Jumps, Stepper};
use crate::pattern::{Block, Blocks, Pattern};
use crate::simd::Platform;
use crate::sys::{Claim, Memory, Workers};
use crate::{Error, Grid, Result, Rule};

/// What a method costs, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    pub start: f64,
    /// For so many steps from a generation.
    pub steps: fn(f64, f64) -> f64,
    /// The work that it reports for a nanosecond.
    pub honesty: f64,
    pub bytes: u128,
}

impl Costs {
    pub const fn of(steps: fn(f64, f64) -> f64) -> Self {
        Self { start: 1e-4, steps, honesty: 1.0, bytes: 0 }
    }
}

/// A job on a walled grid of side [`SIDE`], whose true costs have nothing to do with its cells.
#[derive(Clone)]
pub(super) struct World {
    pub steps: u128,
    /// Other methods cannot hold the job.
    pub methods: Vec<(Method, Costs)>,
    pub awake_tiles: fn(f64) -> f64,
    pub memory: u64,
    /// The caller's goals are this far apart.
    pub stretch: u128,
}

pub(super) struct Outcome {
    pub seconds: f64,
    /// Each start, and the time at which it came.
    pub starts: Vec<(Method, f64)>,
    pub winner: Option<Method>,
}

const SIDE: u64 = 1 << 16;

/// Two corners of the grid, with a generation in their cells.
fn state_at(generation: u128) -> Pattern {
    let corner = |place: i64, half: u128| Block { row: place, col: place, bits: (half as u64) << 1 | 1 };
    let corners =
        vec![corner(0, generation & (u128::MAX >> 65)), corner(SIDE as i64 / 8 - 1, generation >> 63)];
    Pattern::Blocks(Blocks::new(corners, &Workers::exactly(1)))
}

fn generation_of(pattern: &Pattern) -> u128 {
    let Pattern::Blocks(corners) = pattern else { panic!("not a made-up state") };
    u128::from(corners[0].bits >> 1) | u128::from(corners[1].bits >> 1) << 63
}

thread_local! {
    /// The made-up time, in nanoseconds.
    static NOW: AtomicU64 = const { AtomicU64::new(0) };
}

pub(super) fn now() -> f64 {
    NOW.with(|now| now.load(Relaxed) as f64 / 1e9)
}

fn wait(seconds: f64) {
    NOW.with(|now| now.fetch_add((seconds * 1e9).ceil() as u64, Relaxed));
    assert!(now() < 1e7, "there is no end in sight");
}

struct MadeUp<'a> {
    costs: Costs,
    awake_tiles: fn(f64) -> f64,
    first: u128,
    taken: u128,
    /// Only for HashLife, which has a state only between jumps.
    jumps: Option<Jumps>,
    /// Spent on steps that it has not yet got through.
    credit: f64,
    _claim: Claim<'a>,
}

impl MadeUp<'_> {
    fn cost(&self, steps: u128) -> f64 {
        let until = |taken: u128| (self.costs.steps)(self.first as f64, taken as f64);
        until(self.taken + steps) - until(self.taken)
    }
}

impl Stepper for MadeUp<'_> {
    fn advance(&mut self, steps: u128, budget: Budget<'_>) -> Result<u128> {
        let before = self.taken;
        while self.taken - before < steps && !budget.is_spent() {
            let (left, room) =
                (steps - (self.taken - before), budget.room() as f64 / 1e9 / self.costs.honesty);
            let affordable = || {
                (0..127)
                    .map(|bit| 1 << bit)
                    .take_while(|&steps| steps <= left && self.cost(steps) <= room)
                    .last()
            };
            let length =
                if self.jumps.is_some() { self.taken.max(64).min(left) } else { affordable().unwrap_or(1) };
            let seconds = (self.cost(length) - self.credit).min(room).max(1e-7);
            let work = (seconds * 1e9 * self.costs.honesty).ceil() as u64;
            wait(seconds);
            budget.charge(work);
            self.credit += seconds;
            let is_done = self.credit >= self.cost(length) * (1.0 - 1e-9);
            if let Some(jumps) = &mut self.jumps {
                jumps.current = Jump { steps: length, work: jumps.current.work + work };
                if is_done {
                    (jumps.shorter, jumps.last) = (jumps.last, std::mem::take(&mut jumps.current));
                }
            }
            if is_done {
                (self.taken, self.credit) = (self.taken + length, 0.0);
            }
        }
        Ok(self.taken - before)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        Ok(state_at(self.first + self.taken))
    }

    fn activity(&self) -> Activity {
        Activity {
            awake_tiles: (self.awake_tiles)((self.first + self.taken) as f64),
            extent: state_at(0).bounds(),
            jumps: self.jumps.unwrap_or_default(),
            ..Activity::default()
        }
    }
}

impl World {
    pub fn new(steps: u128, methods: &[(Method, Costs)]) -> Self {
        Self { steps, methods: methods.to_vec(), awake_tiles: |_| 100.0, memory: 1 << 40, stretch: steps }
    }

    /// The time of the method that is fastest alone.
    pub fn best(&self) -> f64 {
        let alone = |(_, costs): &(Method, Costs)| costs.start + (costs.steps)(0.0, self.steps as f64);
        self.methods.iter().map(alone).fold(f64::INFINITY, f64::min)
    }

    pub fn load<'a>(
        &self,
        method: Method,
        pattern: &Pattern,
        context: Context<'a>,
    ) -> Result<Box<dyn Stepper + 'a>> {
        let Some(&(_, costs)) = self.methods.iter().find(|entry| entry.0 == method) else {
            return Err(Error::unsupported("not in this world"));
        };
        let _claim = context.memory.claim("a made-up engine", costs.bytes)?;
        wait(costs.start);
        let jumps = (!method.is_steady()).then_some(Jumps { longest: u128::MAX, ..Jumps::default() });
        let (awake_tiles, first) = (self.awake_tiles, generation_of(pattern));
        Ok(Box::new(MadeUp { costs, awake_tiles, first, taken: 0, jumps, credit: 0.0, _claim }))
    }

    pub fn play(&self) -> Result<Outcome> {
        self.play_with(Card::Unusable)
    }

    pub fn play_with(&self, card: Card) -> Result<Outcome> {
        NOW.with(|now| now.store(0, Relaxed));
        let mut bench = Bench::new(Grid::walled(SIDE, SIDE)?, Rule::LIFE, Platform::best(), 1);
        bench.memory = Memory::new(Some(self.memory));
        let (knowledge, starts) = (Knowledge::default(), Mutex::new(Vec::new()));
        let load = loader(|method, pattern, setting, _| {
            self.load(method, pattern, setting.context)
                .inspect(|_| starts.lock().unwrap().push((method, now())))
        });
        let setting = Setting { clock: &now, load: &load, ..Setting::new(bench.context(), &knowledge) };
        let mut race =
            Race::new(Claimed::unclaimed(state_at(0).into()), setting, Box::<FairShares>::default());
        race.use_card(card);
        for goal in (1..=self.steps / self.stretch).map(|count| count * self.stretch) {
            let mut budget = Budget::UNLIMITED;
            budget.further_steps = self.steps - goal;
            assert!(race.advance(goal, budget)?);
        }
        let winner = race.method();
        assert_eq!(generation_of(&*race.pattern(true)?), self.steps);
        let starts = starts.lock().unwrap().clone();
        Ok(Outcome { seconds: now(), starts, winner })
    }
}

/// Tells the compiler that a closure's stepper borrows from its setting.
pub(super) fn loader<F>(load: F) -> F
where
    F: for<'b> Fn(Method, &Pattern, Setting<'b>, u128) -> Result<Box<dyn Stepper + 'b>>,
{
    load
}
