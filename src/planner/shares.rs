//! Weighs the evidence: what share of the time each method deserves. Times are in seconds.
//!
//! Two lanes matter most. The *favourite* is the steady method that should finish first, judged by its pace.
//! HashLife's pace says little, since it is slow until it has met most things once, and then may finish at
//! once. So it is given time for as long as that costs little beside what the favourite still needs.

use super::estimate::Size;
use super::forecast::{Trend, hashlife_work};
use super::lane::{Lane, TRIAL_TURNS};
use super::method::{Method, SHORT_RUN};
use super::situation::Situation;
use crate::engine::SECONDS_PER_WORK;

/// The least share of the favourite and of HashLife, and of any other method. They set the worst case, and
/// together they are what the bound costs when the evidence is right: 1/32 + 3/128, or 5%.
pub(super) const MAJOR_FLOOR: f64 = 1.0 / 32.0;
pub(super) const MINOR_FLOOR: f64 = 1.0 / 128.0;
/// HashLife's share while it may yet win. It is above half, since it more often does on patterns that
/// people run for long, and a steady method's progress is then all wasted.
const HOPEFUL_SHARE: f64 = 2.0 / 3.0;
/// The same, if the pattern is calming, so that the favourite too may finish early, or if hope is fading.
const DOUBTFUL_SHARE: f64 = 1.0 / 3.0;
/// The same for a crowd of parts, whose clusters may yet be alike enough for it to win.
const CROWD_SHARE: f64 = 1.0 / 8.0;
/// The same for a large soup, where it can win only on the ash, and for a crowd on which it has had its chance.
const SOUP_SHARE: f64 = 1.0 / 16.0;
/// Hope fades once HashLife has had this much of the time that the favourite still needs, since from its first
/// signs of reuse it takes about as long again.
const HOPE: f64 = 1.0 / 2.0;
/// It ends here, which allows for a pattern that comes to cost twice its forecast.
const END_OF_HOPE: f64 = 2.0;
/// Few patterns repeat enough for HashLife to gain within this many steps.
const STEPS_BEFORE_REUSE: u128 = 256;
/// A jump and a look at its result pass over the tree from the root, however little has changed.
const MIN_JUMP_SECONDS: f64 = 50e-6;
/// Forecasts are compared only up to this many times the present generation. Further ahead, a small error
/// in HashLife's exponent would decide.
const FORESIGHT: u128 = 16;
/// HashLife leads if it is forecast to take less than this share of the favourite's time, which is as much as
/// its jumps vary. The favourite may yet settle, so it keeps half of that ratio as its share.
const LEAD: f64 = 2.0 / 3.0;
/// Bookkeeping takes up to a third of the time of `Parts`, and in a longer run it may skip most of the rest.
const SKIPPING_BONUS: f64 = 1.5;
/// The same for small regions, whose first strides are mostly bookkeeping and whose ships `Tiles` would go on stepping.
const SCATTERED_BONUS: f64 = 3.5;
/// The same where all but the start of the run is beyond the forecasts. Many small parts that are all still
/// active cost up to three times what their tiles do.
const LONG_SKIPPING_BONUS: f64 = 4.0;
/// The ships of a soup in open space widen its patch, while ever fewer of its tiles are awake.
const SPREADING_BONUS: f64 = 1.5;
/// The least share of `Parts` while it may yet settle beyond the forecasts, since its cost is not growing.
const SETTLING_SHARE: f64 = 1.0 / 8.0;
const MAX_SETTLING_GROWTH: f64 = 1.5;
/// Hardly any machine has this many separate parts. They are ships and soups, which nearly always settle, so
/// `Parts` then has at least half of the time.
const CROWD_OF_PARTS: usize = 256;
/// A crowd that is this many times as fast as its tiles would be is skipping nearly all steps.
const SKIPPING_GAIN: f64 = 32.0;
/// Within these times for its start and its run, HashLife takes little from a crowd's run or from the memory.
pub(super) const CHEAP_START: f64 = 0.04;
const CHEAP_RUN: f64 = 0.1;
/// Paces that differ by less than this are noise.
const INCUMBENCY: f64 = 0.9;

/// What has been learnt about the job.
#[derive(Default)]
pub(super) struct Evidence {
    trend: Trend,
    favourite: Option<Method>,
    /// The favourite's awake and resting tiles.
    tiles: Option<(f64, f64)>,
    /// How much slower than nominal this processor does the favourite's work.
    slowness: Option<f64>,
    /// For methods that have run and been stopped: their measured pace over their estimated one.
    corrections: Vec<(Method, f64)>,
}

/// The share of each method.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shares {
    /// `None` if no steady method can hold the job.
    pub favourite: Option<Method>,
    /// A steady method that is not live and should be faster than the favourite, with its gain from 0 to 1.
    pub challenger: Option<(Method, f64)>,
    /// The time that the favourite is forecast to need.
    pub favourite_needs: f64,
    /// The time that it would take to reach the front from where it is.
    pub favourite_lag: f64,
    pub hashlife: Stake,
}

/// How much is put on HashLife.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stake {
    share: f64,
    /// Whether it is forecast to finish first.
    pub leads: bool,
    /// Whether it and the favourite should each have a thread.
    pub side_by_side: bool,
    /// Whether the favourite has so many parts that moving HashLife up to it would cost more than it could gain.
    pub stays_behind: bool,
}

impl Shares {
    /// They sum to a little more than 1, or up to 2 with a challenger.
    pub fn of(&self, method: Method) -> f64 {
        let steady = 1.0 - self.hashlife.share;
        match self.challenger {
            _ if method == Method::HashLife => self.hashlife.share,
            _ if Some(method) == self.favourite => steady,
            // It starts once the favourite has lost about what the start wastes, which is a third of its price.
            Some((challenger, gain)) if challenger == method => {
                ((3.0 * gain).min(1.0) * steady).max(MINOR_FLOOR)
            }
            _ => MINOR_FLOOR,
        }
    }
}

impl Evidence {
    /// The size that the race has measured, and the activity that the favourite has.
    pub fn size(&self, now: &Situation) -> Size {
        let (awake_tiles, resting_tiles) = self.tiles.unzip();
        let blocks = now.size.blocks.max(awake_tiles.unwrap_or(0.0));
        Size { blocks, awake_tiles, resting_tiles: resting_tiles.unwrap_or(0.0), ..now.size }
    }

    pub fn trial_seconds(&self, method: Method, now: &Situation) -> f64 {
        self.size(now).trial(method, now.left()) * self.slowness.unwrap_or(1.0)
    }

    fn start_seconds(&self, method: Method, now: &Situation) -> f64 {
        self.size(now).start(method, now.left()) * self.slowness.unwrap_or(1.0)
    }

    /// Remembers the pace of a lane that is about to be stopped.
    pub fn remember(&mut self, lane: &Lane<'_>, now: &Situation) {
        if let Some(standing) = lane.standing() {
            let correction = standing.seconds_per_step / self.size(now).step(lane.method, now.threads);
            self.corrections.retain(|(method, _)| *method != lane.method);
            self.corrections.push((lane.method, correction));
        }
    }

    fn estimated_pace(&self, method: Method, now: &Situation) -> f64 {
        let correction = self.corrections.iter().find(|entry| entry.0 == method).map(|entry| entry.1);
        self.size(now).step(method, now.threads) * correction.or(self.slowness).unwrap_or(1.0)
    }

    /// The time that the caller's looks at the cells will take, in a lane that leads until `generation`.
    fn export_seconds(&self, lane: &Lane<'_>, generation: u128, now: &Situation) -> f64 {
        let looks = if now.is_looked_at { (generation - now.front) / now.usual_stretch() } else { 0 };
        looks as f64 * lane.export_seconds.unwrap_or_else(|| self.size(now).export(lane.method))
    }

    /// The time that a steady lane would take to reach `generation`, if a step came to cost `growth` times
    /// what it does.
    fn seconds_to(&self, lane: &Lane<'_>, generation: u128, growth: f64, now: &Situation) -> f64 {
        let stepping = match lane.standing() {
            Some(standing) => standing.seconds_per_step * growth * standing.steps_to(generation),
            None => {
                let pace = self.estimated_pace(lane.method, now);
                self.start_seconds(lane.method, now) + pace * growth * (generation - now.front) as f64
            }
        };
        stepping + self.export_seconds(lane, generation, now)
    }

    /// The steady lane that should be first at `generation`, among those that are `live` or are not.
    pub fn best<'l, 'a>(
        &self,
        lanes: &'l [Lane<'a>],
        live: bool,
        generation: u128,
        now: &Situation,
    ) -> Option<(&'l Lane<'a>, f64)> {
        let is_eligible = |lane: &&Lane<'_>| match lane.standing() {
            Some(_) => live,
            None => !live && lane.can_start_at(now.front),
        };
        let cost = |lane: &Lane<'_>| {
            let handicap = match lane.method {
                // A failure is no guess, and outweighs any estimate.
                _ if !live && lane.failed_at.is_some() => return f64::MAX,
                // What stays awake for long on a whole grid is oscillators and ships.
                Method::Dense
                    if lane.standing().is_some_and(|own| own.activity.skips_quiet_tiles)
                        && horizon(now.front, now) < now.end
                        && !self.trend.is_calming() =>
                {
                    LONG_SKIPPING_BONUS
                }
                Method::Dense if now.size.dense_cells < now.size.grid_cells && self.trend.has_decayed() => {
                    SPREADING_BONUS
                }
                Method::Tiles if horizon(now.front, now) < now.end => LONG_SKIPPING_BONUS,
                Method::Tiles if now.left() > SHORT_RUN && now.size.is_scattered() => SCATTERED_BONUS,
                Method::Tiles if now.left() > SHORT_RUN => SKIPPING_BONUS,
                Method::Parts if now.left() <= SHORT_RUN => SKIPPING_BONUS,
                _ => 1.0,
            };
            let incumbency = if Some(lane.method) == self.favourite { INCUMBENCY } else { 1.0 };
            self.seconds_to(lane, generation, handicap, now) * incumbency
        };
        let steady = lanes.iter().filter(|lane| lane.method.is_steady()).filter(is_eligible);
        steady.map(|lane| (lane, cost(lane))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether HashLife's start should cost nothing to speak of beside a run of `method`, neither having run.
    pub fn is_long_for(&self, method: Method, now: &Situation) -> bool {
        let run = self.estimated_pace(method, now) * now.left() as f64;
        method != Method::Split && self.trial_seconds(Method::HashLife, now) < MAJOR_FLOOR * run
    }

    /// Takes in the lanes' last turns. Every live steady lane must have had its trial.
    pub fn weigh(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Shares {
        let live = self.best(lanes, true, now.end, now);
        if let Some((lane, _)) = live {
            self.observe(lane, now);
        }
        let idle = self.best(lanes, false, now.end, now);
        let challenger = live.zip(idle).map(|(live, idle)| (idle.0.method, 1.0 - idle.1 / live.1));
        let favourite = live.or(idle).map(|(lane, _)| lane);
        self.favourite = favourite.map(|lane| lane.method);
        let hashlife = lanes.iter().find(|lane| !lane.method.is_steady());
        let hashlife = match (hashlife, favourite) {
            (Some(hashlife), Some(favourite)) => self.weigh_hashlife(hashlife, favourite, now),
            (Some(_), None) => Stake { share: 1.0 - MAJOR_FLOOR, leads: true, ..Stake::default() },
            (None, _) => Stake::default(),
        };
        let seconds_to = |generation| {
            live.map(|(lane, _)| self.seconds_to(lane, generation, self.trend.growth_until(generation), now))
        };
        // Over the first few steps between goals, a pace is mostly the cost of stopping.
        let knows_pace = !now.stretches_grow || now.stretch >= SHORT_RUN.min(now.left());
        Shares {
            favourite: self.favourite,
            challenger: challenger.filter(|(_, gain)| *gain > 0.0 && knows_pace),
            favourite_needs: live.map_or(f64::INFINITY, |(_, seconds)| seconds),
            favourite_lag: seconds_to(now.front).unwrap_or(0.0),
            hashlife,
        }
    }

    fn observe(&mut self, favourite: &Lane<'_>, now: &Situation) {
        let Some(standing) = favourite.standing() else { return };
        debug_assert!(standing.turns >= TRIAL_TURNS);
        let activity = standing.activity;
        self.tiles = Some((activity.awake_tiles, activity.resting_tiles));
        self.trend.record(standing.generation, activity);
        let speedup = self.size(now).speedup(favourite.method, now.threads);
        // Beyond this range the count of work is at fault, and says nothing of other methods.
        self.slowness = Some((favourite.seconds_per_work * speedup / SECONDS_PER_WORK).clamp(1.0, 4.0));
    }

    fn weigh_hashlife(&self, hashlife: &Lane<'_>, favourite: &Lane<'_>, now: &Situation) -> Stake {
        // If it has fallen behind, it could start again from the front.
        let favourite_to = |generation: u128, growth: f64| {
            let ahead = favourite
                .standing()
                .map(|own| own.seconds_per_step * growth * (generation - now.front) as f64);
            let afresh = ahead.map(|seconds| {
                seconds
                    + self.trial_seconds(favourite.method, now)
                    + self.export_seconds(favourite, generation, now)
            });
            self.seconds_to(favourite, generation, growth, now).min(afresh.unwrap_or(f64::INFINITY))
        };
        let position = favourite.standing().map_or(0, |standing| standing.position()).max(now.front);
        let horizon = horizon(position, now);
        let forecast = hashlife.standing().and_then(|standing| {
            let work =
                hashlife_work(standing.activity.jumps, horizon - standing.generation, now.usual_stretch())?;
            Some(work * hashlife.seconds_per_work + self.export_seconds(hashlife, horizon, now))
        });
        let growth = self.trend.growth_until(horizon);
        let is_level = favourite.method == Method::Parts && growth < MAX_SETTLING_GROWTH;
        let may_settle = is_level && horizon < now.end;
        let crowd = favourite.standing().filter(|own| own.activity.parts >= CROWD_OF_PARTS);
        let is_skipping = crowd
            .is_some_and(|own| SKIPPING_GAIN * own.seconds_per_step < self.size(now).step(Method::Tiles, 1));
        // Parts that started from HashLife's cells are mostly the ships of streams, which it has no trouble with.
        let has_led = crowd.zip(hashlife.standing()).is_some_and(|(own, theirs)| {
            (theirs.first_generation + 1..=theirs.generation).contains(&own.first_generation)
        });
        let is_crowd = crowd.is_some() && is_level && !has_led || is_skipping;
        let ratio = forecast.map(|seconds| seconds / favourite_to(horizon, growth));
        let is_cheap =
            self.trial_seconds(Method::HashLife, now) < CHEAP_START && hashlife.seconds < CHEAP_RUN;
        let is_held_back = !is_cheap && (is_skipping || now.size.has_soups);
        // Such a crowd's cost is in meetings, of which HashLife's jumps say nothing until it has got through them.
        let may_lead = !is_held_back || hashlife.generation() >= Some(position);
        if let Some(ratio) = ratio.filter(|&ratio| ratio < LEAD && may_lead) {
            let least = if is_crowd {
                0.5
            } else if may_settle {
                SETTLING_SHARE
            } else {
                MAJOR_FLOOR
            };
            let rest = (ratio / 2.0).max(least);
            return Stake {
                share: 1.0 - rest,
                leads: true,
                side_by_side: rest > SETTLING_SHARE,
                stays_behind: false,
            };
        }

        let age = hashlife.standing().map_or(0, |standing| standing.generation - standing.first_generation);
        let before_reuse =
            STEPS_BEFORE_REUSE.saturating_sub(age) as f64 * self.estimated_pace(Method::HashLife, now);
        let jumps = (now.left() / now.usual_stretch()) as f64;
        let to_come = before_reuse + jumps * MIN_JUMP_SECONDS + self.export_seconds(hashlife, now.end, now);
        // A fall in its cost may not last, and has its say below.
        let favourite_needs = favourite_to(now.end, self.trend.growth_until(now.end).max(1.0));
        // The jobs of a split try HashLife themselves.
        if favourite.method == Method::Split || to_come > favourite_needs {
            return Stake { share: MAJOR_FLOOR, ..Stake::default() };
        }
        let is_soup = self.trend.has_decayed()
            || now.size.has_soups
            || now.size.is_crowded && now.front < STEPS_BEFORE_REUSE;
        let share = match (hashlife.seconds + to_come) / favourite_needs {
            END_OF_HOPE.. => 0.0,
            _ if is_soup => SOUP_SHARE,
            _ if is_held_back => SOUP_SHARE,
            _ if is_crowd => CROWD_SHARE,
            ..HOPE if !self.trend.is_calming() => HOPEFUL_SHARE,
            _ => DOUBTFUL_SHARE,
        };
        let has_idle_thread = favourite.standing().is_some_and(|standing| !standing.activity.uses_threads);
        // A crowd would fill HashLife's memory long before it gained.
        let side_by_side = has_idle_thread && !is_held_back || share == HOPEFUL_SHARE;
        Stake {
            share: (share * now.hashlife_record).max(MAJOR_FLOOR),
            leads: false,
            side_by_side,
            stays_behind: is_held_back,
        }
    }
}

/// The generation up to which forecasts from `position` are compared.
fn horizon(position: u128, now: &Situation) -> u128 {
    position.max(STEPS_BEFORE_REUSE).saturating_mul(FORESIGHT).min(now.end)
}
