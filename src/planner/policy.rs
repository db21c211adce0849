//! Decides which lane runs next. It sees only measurements: no pattern, no engine and no clock.
//!
//! Every method has an account of seconds, and each round pays into it the method's [share](super::shares).
//! A live lane spends its account on turns. Any other saves until it can pay for a start, and each start
//! costs twice the last. No share is ever zero, so whatever the evidence says, every method gets a fixed part
//! of the time, in runs that grow without limit. `docs/planner.md` has the argument.

use super::lane::{Lane, TRIAL_TURNS};
use super::method::{Method, SHORT_RUN};
use super::shares::{CHEAP_START, Evidence, Shares};
use super::situation::Situation;

/// A round lasts this share of the time spent, which is the most that is lost by the order of its turns.
const ROUND: f64 = 1.0 / 8.0;
/// Long enough for waking a thread and measuring a lane to be a small part of it.
const MIN_ROUND: f64 = 1e-3;
/// Short enough for a method that has become slow to be noticed soon.
const MAX_ROUND: f64 = 0.25;
/// HashLife takes about this long to find its place again.
const MIN_TURN: f64 = 100e-6;
/// The least price of a start. It covers mapping memory, and spares a tiny job any second method.
const MIN_PRICE: f64 = 500e-6;
/// The most that a start on credit may cost, over the time spent and over the time that is still needed.
const MAX_CREDIT: f64 = 2.0;
const MAX_CREDIT_AHEAD: f64 = 1.0 / 16.0;
/// Putting off HashLife's start delays it by a few rounds, so only a much longer start is worth putting off.
const LONG_LOAD: f64 = 10.0 * MIN_ROUND;
/// How many times its price a method must have saved to start when the end is in sight.
const LAST_MINUTE: f64 = 2.0;
/// The time in which an engine fills a byte with what it learns, and so the cost of taking that away.
const SECONDS_PER_BYTE: f64 = 5e-9;
/// HashLife moves up to the front if the awake tiles have fallen to this share of those that it started
/// with, and the time spent has grown by the factor after it.
const CALMED: f64 = 0.5;
const TIME_PER_RESTART: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// Starts a method from the front, or else from the last state that was saved. If the state then proves
    /// so large that the estimated cost is above `limit`, nothing is started.
    Start { method: Method, from_front: bool, limit: f64, why: &'static str },
    /// Frees a lane that is not the only live one.
    Stop(Method),
    /// Gives a lane a turn, and meanwhile another a thread if there is one.
    Run { method: Method, seconds: f64, beside: Option<Method> },
    /// No method is left that could hold the job.
    GiveUp,
}

pub(super) trait Policy: Send {
    fn decide(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Action;

    /// Tells it that the race has spent time on a method, other than beside another's turn.
    fn charge(&mut self, _method: Method, _seconds: f64) {}
}

/// The policy of `--engine auto`.
#[derive(Default)]
pub(super) struct FairShares {
    evidence: Evidence,
    /// Indexed by [`Method`].
    accounts: [Account; Method::HashLife as usize + 1],
    /// The time spent when HashLife was last started, and the awake tiles as soon after that as they were known.
    hashlife_start: (f64, Option<f64>),
    hashlife_led: bool,
    was_side_by_side: bool,
}

#[derive(Clone, Copy, Default)]
struct Account {
    balance: f64,
    /// Of its last start. Its trial then lasts as long again.
    price: f64,
    was_live: bool,
}

impl Policy for FairShares {
    fn decide(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Action {
        for lane in lanes.iter().filter(|lane| lane.standing().is_none()) {
            // What was dealt to it for turns is not savings.
            let account = &mut self.accounts[lane.method as usize];
            if std::mem::take(&mut account.was_live) {
                account.balance = account.balance.min(0.0);
            }
        }
        if lanes.iter().all(|lane| lane.standing().is_none()) {
            return self.first(lanes, now);
        }
        let is_on_trial = |lane: &&Lane<'_>| {
            lane.method.is_steady() && lane.standing().is_some_and(|own| own.turns < TRIAL_TURNS)
        };
        if let Some(&Lane { method, .. }) = lanes.iter().find(is_on_trial) {
            return self.try_out(method, lanes, now);
        }
        let shares = self.evidence.weigh(lanes, now);
        (self.hashlife_led, self.was_side_by_side) = (shares.hashlife.leads, shares.hashlife.side_by_side);
        self.hashlife_start.1 = self.hashlife_start.1.or(self.evidence.size(now).awake_tiles);
        if let Some(lane) = lanes.iter().find(|lane| is_beaten(lane, lanes, &shares)) {
            self.evidence.remember(lane, now);
            return Action::Stop(lane.method);
        }
        // Side by side no lane waits for its turn, so a round can be longer.
        let factor = if shares.hashlife.side_by_side && now.threads > 1 { 2.0 } else { 1.0 };
        let round = (factor * (now.spent * ROUND).max(MIN_ROUND)).min(MAX_ROUND);
        loop {
            if let Some(action) = lanes.iter().find_map(|lane| self.spend(lane, lanes, &shares, round, now)) {
                return action;
            }
            for lane in lanes {
                self.accounts[lane.method as usize].balance += shares.of(lane.method) * round;
            }
        }
    }

    fn charge(&mut self, method: Method, seconds: f64) {
        self.accounts[method as usize].balance -= seconds;
    }
}

impl FairShares {
    /// No lane is live, so one must start whatever it costs.
    fn first(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Action {
        // How busy the pattern will be is unknown, so only the first steps count.
        let steady = self.evidence.best(lanes, false, now.front + now.left().min(SHORT_RUN), now);
        let has_hashlife = lanes.iter().any(|lane| !lane.method.is_steady() && lane.can_start_at(now.front));
        let (method, why) = match steady.map(|(lane, _)| lane.method) {
            _ if has_hashlife && self.hashlife_led => (Method::HashLife, "it was in the lead"),
            _ if has_hashlife && now.size.is_repetitive() => (Method::HashLife, "the pattern repeats itself"),
            Some(method @ (Method::Dense | Method::Gpu)) => (method, "the cells are crowded"),
            Some(method) => (method, "the cells are sparse"),
            None if has_hashlife => (Method::HashLife, "no other method can hold the job"),
            None => return Action::GiveUp,
        };
        // A start that there is no choice about does not raise the price, and needs no long trial.
        let price = self.accounts[method as usize].price;
        self.start(method, 0.0, now);
        self.accounts[method as usize].price = price;
        Action::Start { method, from_front: true, limit: f64::INFINITY, why }
    }

    /// A turn of a steady method whose pace is not yet known.
    fn try_out(&mut self, method: Method, lanes: &[Lane<'_>], now: &Situation) -> Action {
        let is_first = self.evidence.size(now).awake_tiles.is_none();
        let is_untried = |lane: &Lane<'_>| lane.method == Method::HashLife && lane.seconds == 0.0;
        // HashLife's run is the longer one to get going, so with a thread to spare it does not wait for the trial.
        // But a trial shows at once whether a large field dies out, or scattered parts are all formulas.
        let longest_start = match method {
            Method::Dense => LONG_LOAD,
            _ if now.size.is_scattered() => CHEAP_START,
            _ => f64::INFINITY,
        };
        if is_first
            && now.threads > 1
            && !now.size.is_crowded
            && self.evidence.trial_seconds(Method::HashLife, now) <= longest_start
            && lanes.iter().any(is_untried)
            && self.evidence.is_long_for(method, now)
        {
            self.start(Method::HashLife, 0.0, now);
            return Action::Start {
                method: Method::HashLife,
                from_front: false,
                limit: f64::INFINITY,
                why: "a trial",
            };
        }
        let seconds = self.accounts[method as usize].price / f64::from(TRIAL_TURNS);
        // A later trial has as many threads as the pace that it is compared with had.
        let beside = Some(Method::HashLife).filter(|_| is_first || self.was_side_by_side);
        Action::Run { method, seconds: seconds.max(MIN_TURN), beside }
    }

    /// Savings beyond the price lapse, so that a method cannot hoard while it is unable to start.
    fn start(&mut self, method: Method, price: f64, now: &Situation) {
        self.accounts[method as usize] = Account { balance: price, price, was_live: true };
        if method == Method::HashLife {
            self.hashlife_start = (now.spent, self.evidence.size(now).awake_tiles);
        }
    }

    /// What `lane` must have saved to start.
    fn price(&self, lane: &Lane<'_>, lanes: &[Lane<'_>], now: &Situation) -> f64 {
        let eviction = if evicts(lane, lanes) { now.claimed_bytes * SECONDS_PER_BYTE } else { 0.0 };
        let estimate = self.evidence.trial_seconds(lane.method, now) + eviction;
        estimate.max(2.0 * self.accounts[lane.method as usize].price).max(MIN_PRICE)
    }

    /// Whether a live lane should start again from the front: the favourite if that is quicker than catching up,
    /// and HashLife if it is still at work on a busy past. While HashLife leads, neither does.
    fn is_stale(&self, lane: &Lane<'_>, lanes: &[Lane<'_>], shares: &Shares, now: &Situation) -> bool {
        let (started, awake_tiles) = self.hashlife_start;
        match lane.method {
            _ if shares.hashlife.leads || lane.generation() == Some(now.front) => false,
            Method::HashLife => {
                !shares.hashlife.stays_behind
                    && now.spent > TIME_PER_RESTART * started
                    && self.evidence.size(now).awake_tiles < awake_tiles.map(|tiles| CALMED * tiles)
            }
            method => {
                Some(method) == shares.favourite && shares.favourite_lag > 2.0 * self.price(lane, lanes, now)
            }
        }
    }

    /// What `lane` can afford, if anything.
    fn spend(
        &mut self,
        lane: &Lane<'_>,
        lanes: &[Lane<'_>],
        shares: &Shares,
        round: f64,
        now: &Situation,
    ) -> Option<Action> {
        let (method, balance) = (lane.method, self.accounts[lane.method as usize].balance);
        let is_live = lane.standing().is_some();
        if is_live && !self.is_stale(lane, lanes, shares, now) {
            let beside = match method {
                _ if method.is_steady() && (shares.hashlife.side_by_side || shares.hashlife.leads) => {
                    Some(Method::HashLife)
                }
                Method::HashLife if shares.hashlife.side_by_side || !shares.hashlife.leads => {
                    shares.favourite
                }
                _ => None,
            };
            return (balance >= MIN_TURN).then_some(Action::Run {
                method,
                seconds: balance.min(round),
                beside,
            });
        }
        let price = self.price(lane, lanes, now);
        let has_credit = match method {
            // On a thread of its own HashLife costs the favourite only its start.
            Method::HashLife => {
                let most = (MAX_CREDIT * now.spent).min(MAX_CREDIT_AHEAD * shares.favourite_needs);
                lane.seconds == 0.0 && shares.hashlife.side_by_side && now.threads > 1 && price < most
            }
            // It takes the place of a favourite that no longer applies.
            _ => {
                let is_vacant = Some(method) == shares.favourite && !is_live && !shares.hashlife.leads;
                let is_cheap = price < MAX_CREDIT * now.spent && !evicts(lane, lanes);
                is_vacant && is_cheap && lane.failed_at.is_none()
            }
        };
        if balance < price && !has_credit || !lane.can_start_at(now.front) {
            return None;
        }
        // The run should be over before the start and its trial are, but that is only a forecast.
        if !is_live && shares.favourite_needs < 2.0 * price && balance < LAST_MINUTE * price {
            return None;
        }
        let why = match shares.challenger {
            _ if is_live => "it moves up to the front",
            Some((challenger, _)) if challenger == method => "it should be faster",
            _ if Some(method) == shares.favourite => "it should be the fastest that takes every step",
            _ => "a trial",
        };
        self.start(method, price, now);
        // Early in a run, the first state is as good for HashLife as any, and may be a tree already.
        let from_front = method.is_steady() || lane.seconds > 0.0 || now.spent > TIME_PER_RESTART * price;
        Some(Action::Start { method, from_front, limit: 2.0 * price, why })
    }
}

/// Whether starting `lane` would stop all others.
fn evicts(lane: &Lane<'_>, lanes: &[Lane<'_>]) -> bool {
    lane.needs_all_memory || lanes.iter().any(|lane| lane.needs_all_memory && lane.holds_memory())
}

/// Whether a steady lane is slower than the favourite, which has caught up with it.
fn is_beaten(lane: &Lane<'_>, lanes: &[Lane<'_>], shares: &Shares) -> bool {
    let is_rival = lane.method.is_steady() && Some(lane.method) != shares.favourite;
    let favourite = lanes.iter().find(|lane| Some(lane.method) == shares.favourite).and_then(Lane::standing);
    let both = lane.standing().filter(|_| is_rival).zip(favourite);
    both.is_some_and(|(own, favourite)| {
        favourite.generation >= own.generation && favourite.position() >= own.position()
    })
}

#[cfg(test)]
mod tests;
