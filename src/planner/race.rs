//! Carries out a [`Policy`]: gives the lanes their turns, and moves the state between them.

mod saved;
mod state;

use saved::{Saved, lost};

use super::card::Card;
use super::claimed::Claimed;
use super::lane::{self, Lane};
use super::method::Method;
use super::policy::{Action, Policy};
use super::setting::Setting;
use super::situation::Situation;
use crate::engine::{Budget, SECONDS_PER_WORK};
use crate::{Error, ErrorKind, Result};

/// A run that has been extended is taken to go on for this many times as long again.
const EXTENSION: u128 = 3;
/// Most small soups have settled after so many steps.
const YOUTH: u128 = 1024;
/// In a shorter run, putting their ash and ships to rest would cost more than it saves.
const BRIEF_LIFE: u128 = 8 * YOUTH;
/// Several times what it takes to wake a thread.
const MIN_SHARED_SECONDS: f64 = 200e-6;
/// Several times what it takes to ask the system for the number of threads.
const MIN_THREADED_SECONDS: f64 = 500e-6;

pub(super) struct Race<'a> {
    setting: Setting<'a>,
    policy: Box<dyn Policy>,
    /// One for each method that can hold the grid, in the order of [`Method`].
    lanes: Vec<Lane<'a>>,
    /// A turn may span many goals.
    turn: Option<Turn>,
    card: Card,
    /// The last state that was taken out of an engine. Lanes start from here, and if all fail, so does the
    /// next. It is given up only for lack of memory, and while a lane is live.
    saved: Option<Saved<'a>>,
    /// The first state, if it is no longer the saved one and the caller keeps it in memory.
    input: Option<Claimed<'a>>,
    /// No lane passes the goal. `reached` is the last one that was met.
    goal: u128,
    reached: u128,
    now: Situation,
    /// Why a method last failed, with lack of memory before other causes.
    failure: Option<Error>,
    /// The steps that were taken before it began, for its reports.
    pub earlier_steps: u128,
}

#[derive(Clone, Copy)]
struct Turn {
    method: Method,
    seconds: f64,
    beside: Option<Method>,
}

impl<'a> Race<'a> {
    pub fn new(input: Claimed<'a>, setting: Setting<'a>, policy: Box<dyn Policy>) -> Self {
        Self {
            setting,
            policy,
            lanes: Method::candidates(setting.context.grid, setting.context.rule(), setting.is_whole)
                .filter(|&method| method != Method::Parts || setting.tracks_parts)
                .map(Lane::new)
                .collect(),
            turn: None,
            card: Card::for_race(setting),
            saved: Some(Saved::input(input)),
            input: None,
            goal: 0,
            reached: 0,
            now: Situation { threads: 1, ..Situation::default() },
            failure: None,
            earlier_steps: 0,
        }
    }

    /// In place of any that the machine has.
    #[cfg(test)]
    pub fn use_card(&mut self, card: Card) {
        if let Card::Open { .. } = card {
            self.add_lane(Method::Gpu);
        }
        (self.card, self.turn) = (card, None);
    }

    /// Returns whether it reached `goal`. With a budget that is already spent it only starts a lane.
    pub fn advance(&mut self, goal: u128, mut budget: Budget<'_>) -> Result<bool> {
        self.goal = goal;
        if budget.further_steps == 0 {
            budget.further_steps = self.reached.saturating_mul(EXTENSION);
        }
        self.now.end = goal.saturating_add(budget.further_steps);
        self.now.stretch = goal.saturating_sub(self.reached).max(1);
        self.now.stretches_grow = self.now.stretch > self.reached / 2;
        let has_arrived = self.run(budget, false)?;
        if has_arrived {
            self.reached = goal;
        }
        Ok(has_arrived)
    }

    fn run(&mut self, budget: Budget<'_>, is_in_pool: bool) -> Result<bool> {
        while self.generation() < self.goal {
            if self.method().is_some() && budget.is_spent() {
                return Ok(false);
            }
            let Some(turn) = self.turn else {
                self.decide(budget)?;
                continue;
            };
            let is_shared = self.is_shared(turn);
            match self.setting.context.workers.pool_if(is_shared || self.uses_threads(turn.method)) {
                // From outside, every turn would wait for threads to wake.
                Some(pool) if !is_in_pool => return pool.install(|| self.run(budget, true)),
                pool => self.take_turn(turn, is_shared && pool.is_some(), budget)?,
            }
        }
        Ok(true)
    }

    /// Of the furthest state.
    pub fn generation(&self) -> u128 {
        let saved = self.saved.as_ref().map(|saved| saved.generation);
        self.lanes.iter().map(Lane::generation).fold(saved, Option::max).unwrap_or(0)
    }

    /// Of the furthest live lane.
    pub fn method(&self) -> Option<Method> {
        let live = self.lanes.iter().filter_map(|lane| Some((lane.standing()?.position(), lane.method)));
        live.max().map(|(_, method)| method)
    }

    /// The generation that the work has reached on average.
    pub fn position(&mut self) -> u128 {
        let position = |lane: &mut Lane<'_>| Some(lane.generation()? + lane.stepper()?.ahead() as u128);
        self.lanes.iter_mut().filter_map(position).max().unwrap_or(0).min(self.goal).max(self.generation())
    }

    pub fn holds(&self, method: Method) -> bool {
        self.lanes.iter().any(|lane| lane.method == method && lane.holds_memory())
    }

    /// The time that it has taken so far.
    pub fn spent(&self) -> f64 {
        self.now.spent
    }

    fn lane(&mut self, method: Method) -> &mut Lane<'a> {
        self.lanes
            .iter_mut()
            .find(|lane| lane.method == method)
            .expect("the policy names a lane of this race")
    }

    fn add_lane(&mut self, method: Method) {
        self.lanes.insert(self.lanes.partition_point(|lane| lane.method < method), Lane::new(method));
    }

    fn report(&self, message: std::fmt::Arguments<'_>) {
        if self.setting.is_whole {
            log::info!("step {}, {:.4} s: {message}", self.earlier_steps + self.generation(), self.now.spent);
        }
    }

    fn charge(&mut self, method: Method, seconds: f64) {
        self.now.spent += seconds;
        self.policy.charge(method, seconds);
    }

    fn decide(&mut self, budget: Budget<'_>) -> Result<()> {
        if self.method().is_none() {
            self.measure_saved();
        }
        let Setting { context, knowledge, is_whole, .. } = self.setting;
        let size = self.now.size;
        let is_large = size.start(Method::HashLife, 0) > MIN_THREADED_SECONDS;
        if is_whole && (is_large || self.now.spent > MIN_THREADED_SECONDS) {
            self.now.threads = context.workers.count();
        }
        self.now.front = self.generation();
        self.now.size.is_young =
            self.now.size.has_soups && (self.now.front < YOUTH || self.now.end < BRIEF_LIFE);
        self.now.claimed_bytes = context.memory.claimed() as f64;
        self.now.hashlife_record = if is_whole { 1.0 } else { knowledge.record.of_hashlife(self.now.spent) };
        self.attend_to_card();
        match self.policy.decide(&self.lanes, &self.now) {
            Action::Start { method, from_front, limit, why } => {
                let start = (self.setting.clock)();
                let outcome = self.start(method, from_front, limit, why, budget);
                // A coarse clock must not make it look untried.
                let seconds = ((self.setting.clock)() - start).max(SECONDS_PER_WORK);
                // A card may have been lost meanwhile, and its lane with it.
                self.lanes
                    .iter_mut()
                    .filter(|lane| lane.method == method)
                    .for_each(|lane| lane.seconds += seconds);
                self.charge(method, seconds);
                outcome.or_else(|error| self.give_up(method, error))?;
            }
            Action::Stop(method) => {
                self.report(format_args!("{method} stops: it has fallen behind"));
                self.stop(method);
            }
            Action::Run { method, seconds, beside } => self.turn = Some(Turn { method, seconds, beside }),
            Action::GiveUp => return Err(self.failure.take().unwrap_or_else(lost)),
        }
        Ok(())
    }

    /// Gives a card a lane once it is open, and saves from it now and then, since it may fail at any time.
    fn attend_to_card(&mut self) {
        match self.card.poll(&self.lanes, &self.now) {
            Some(Ok(())) => self.add_lane(Method::Gpu),
            Some(Err(error)) if error.kind() == ErrorKind::Input => log::warn!("{error}"),
            Some(Err(error)) => self.report(format_args!("gpu is not tried: {error}")),
            None => {}
        }
        if self.card.is_due_for_save(&self.lanes, &self.now) {
            // Short of memory, the older state serves.
            if let Err(error) = self.save().and_then(|()| self.claim_saved()) {
                log::debug!("the card's state is not saved: {error}");
            }
            self.now.front = self.generation();
        }
    }

    /// Whether a method could start if it had all the memory.
    fn may_fit(&self, method: Method) -> bool {
        !self.setting.context.memory.is_large_share(self.now.size.min_bytes(method) as u128, 1)
    }

    /// Ends a lane that cannot hold the job as it is. Returns the error if no method could do better.
    fn give_up(&mut self, method: Method, error: Error) -> Result<()> {
        if method == Method::Gpu {
            self.lose_card(&error);
            return Ok(());
        }
        if !matches!(error.kind(), ErrorKind::Memory | ErrorKind::Unsupported) {
            return Err(error);
        }
        self.report(format_args!("{method} gives up: {error}"));
        let is_crowded = error.kind() == ErrorKind::Memory
            && self.lanes.iter().any(|lane| lane.method != method && lane.holds_memory())
            && self.may_fit(method);
        let front = self.generation();
        let lane = self.lane(method);
        if is_crowded && !lane.needs_all_memory {
            lane.needs_all_memory = true;
        } else {
            lane.failed_at = lane.generation().or(Some(front));
        }
        lane.stop();
        self.turn = None;
        if self.saved.is_none() && self.method().is_none() {
            return Err(error);
        }
        if error.kind() == ErrorKind::Memory || self.failure.is_none() {
            self.failure = Some(error);
        }
        Ok(())
    }

    /// A card that has failed once is not trusted again.
    fn lose_card(&mut self, error: &Error) {
        self.report(format_args!("gpu gives up: {error}"));
        self.lanes.retain(|lane| lane.method != Method::Gpu);
        (self.card, self.turn) = (Card::Unusable, None);
    }

    /// Whether another lane can run beside the turn, for long enough to repay a thread.
    fn is_shared(&self, turn: Turn) -> bool {
        let is_brief = |lane: &Lane<'_>| {
            let own = lane.standing().filter(|own| lane.method.is_steady() && own.turns > 0);
            own.is_some_and(|own| own.seconds_per_step * own.steps_to(self.goal) < MIN_SHARED_SECONDS)
        };
        let is_beside = |lane: &Lane<'_>| Some(lane.method) == turn.beside && lane.standing().is_some();
        self.now.threads > 1 && self.lanes.iter().any(is_beside) && !self.lanes.iter().any(is_brief)
    }

    /// Whether a steady method shares its own work. HashLife does so only in long jumps.
    fn uses_threads(&self, method: Method) -> bool {
        let standing = self.lanes.iter().filter(|lane| lane.method == method).find_map(Lane::standing);
        self.now.threads > 1 && method.is_steady() && standing.is_some_and(|own| own.activity.uses_threads)
    }

    /// Runs the turn until it is over, the goal is reached or the budget is spent.
    fn take_turn(&mut self, turn: Turn, is_shared: bool, budget: Budget<'_>) -> Result<()> {
        let (goal, clock) = (self.goal, self.setting.clock);
        let takes_part = |lane: &&mut Lane<'_>| {
            lane.standing().is_some()
                && (lane.method == turn.method || is_shared && Some(lane.method) == turn.beside)
        };
        // Lanes are in the order of their methods, so HashLife, which can stop at any time, is the second.
        let mut lanes = self.lanes.iter_mut().filter(takes_part);
        let Some(first) = lanes.next() else {
            self.turn = None;
            return Ok(());
        };
        let (method, second) = (first.method, lanes.next());
        let (slice, other) = match second {
            None => (first.run(goal, turn.seconds, budget, clock), None),
            Some(second) => {
                let (slice, outcome) = lane::side_by_side(first, second, goal, turn.seconds, budget, clock);
                (slice, Some((second.method, outcome)))
            }
        };
        if let Ok(slice) = slice {
            self.charge(turn.method, slice.seconds);
            let seconds = turn.seconds - slice.seconds;
            self.turn = (seconds > 0.0 && !slice.is_complete).then_some(Turn { seconds, ..turn });
        }
        for (method, outcome) in [(method, slice.map(drop))].into_iter().chain(other) {
            if self.lanes.iter().any(|lane| lane.method == method) {
                let outcome = outcome.and_then(|()| self.retire_if_exhausted(method));
                outcome.or_else(|error| self.give_up(method, error))?;
            }
        }
        if self.turn.is_none() {
            self.end_turn();
        }
        Ok(())
    }

    fn end_turn(&mut self) {
        for index in 0..self.lanes.len() {
            let start = (self.setting.clock)();
            if self.lanes[index].end_turn() {
                self.charge(self.lanes[index].method, (self.setting.clock)() - start);
            }
        }
        let steady = self.lanes.iter().filter(|lane| lane.method.is_steady()).filter_map(Lane::standing);
        if let Some(activity) =
            steady.max_by_key(|own| own.position()).filter(|own| own.turns > 0).map(|own| own.activity)
        {
            // A block of ash holds about one small object.
            let blocks = activity.population.map_or(f64::INFINITY, |population| population / 4.0);
            self.now.size.blocks = self.now.size.blocks.min(blocks);
            self.measure_extent(activity.extent);
        }
        if self.setting.is_whole && log::log_enabled!(log::Level::Debug) {
            let live = self.lanes.iter().filter(|lane| lane.standing().is_some());
            log::debug!(
                "{:.4} s: {}",
                self.now.spent,
                live.map(Lane::to_string).collect::<Vec<_>>().join("; ")
            );
        }
    }
}
