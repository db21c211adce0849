//! Proves that a soup is over, and cuts what is left into known shapes.

use super::dish::{Dish, ROUND, Tools};
use super::species::Specimen;
use crate::Result;
use crate::analysis::analyser::Analyser;
use crate::engine::strips::{Field, Tape};
use crate::geometry::Rect;

/// A field with a longer period is left to the general method, which finds at least this under any bound.
const MAX_PERIOD: i32 = 1024;

pub(super) enum Verdict {
    GoesOn,
    /// Its parts are in the [`Sieve`].
    Over,
    /// It is left to the general method.
    TooHard,
}

pub(super) struct Sieve {
    /// They repeat, and never meet, from the dish's time on.
    pub parts: Vec<Specimen>,
    /// Every cell that is alive at some time of a period.
    envelope: Field,
    start: Field,
    boxes: Vec<Rect>,
}

impl Sieve {
    pub fn new() -> Self {
        Self { parts: Vec::new(), envelope: Field::new(), start: Field::new(), boxes: Vec::new() }
    }

    /// For a dish that has ended a round. One that is over is spoilt.
    pub fn judge(
        &mut self,
        analyser: &mut Analyser<'_>,
        dish: &mut Dish,
        (tape, tools): (&mut Tape<'_>, &mut Tools),
    ) -> Result<Verdict> {
        let is_asleep = dish.field.is_asleep();
        let beat = dish.beat.filter(|_| is_asleep || dish.departure() <= dish.time);
        if !is_asleep && beat.is_none() {
            return Ok(Verdict::GoesOn);
        }
        if is_asleep {
            if let Some(verdict) = fly_away(dish, |_| ()) {
                return Ok(verdict);
            }
            if self.sift(analyser, dish, tools, None)? {
                return Ok(Verdict::Over);
            }
        }
        let steps = beat.filter(|_| !is_asleep).map_or(ROUND, |beat| beat.min(MAX_PERIOD as u128) as i32);
        let period = match self.trace(dish, tape, steps) {
            Ok(period) => period,
            Err(verdict) => {
                dish.forget_changes();
                return Ok(verdict);
            }
        };
        if let Some(verdict) = fly_away(dish, |dish| tape.advance(std::slice::from_mut(dish))) {
            return Ok(verdict);
        }
        Ok(if self.sift(analyser, dish, tools, Some(period))? { Verdict::Over } else { Verdict::TooHard })
    }

    /// Steps until the field is as it was, and finds the envelope. Returns the steps taken, if they were at most so many.
    fn trace(&mut self, dish: &mut Dish, tape: &mut Tape<'_>, max_steps: i32) -> Result<i32, Verdict> {
        let (first, ships) = (dish.time, dish.flights.len());
        self.start.clear();
        self.start.add_all(&dish.field);
        self.envelope.clear();
        while dish.time - first < max_steps && dish.flights.len() == ships {
            dish.field.wake_all();
            if !dish.field.has_room() {
                return Err(Verdict::TooHard);
            }
            tape.advance_watched(dish, |dish, _| self.envelope.add_all(&dish.field));
            dish.time += ROUND;
            if !(dish.land_ships() && dish.field.has_room()) {
                return Err(Verdict::TooHard);
            } else if dish.flights.len() == ships && dish.field.has_cells_of(&self.start) {
                return Ok(dish.time - first);
            }
        }
        Err(if dish.time - first == MAX_PERIOD { Verdict::TooHard } else { Verdict::GoesOn })
    }

    /// Finds the parts, and returns whether all are known. Otherwise the field is as it was.
    ///
    /// With a period, they are the clusters of the envelope, which are never near each other. Without, the field has period 2,
    /// and they are its own clusters. Those take one step apart, and if each has period 2, they take the next as all do together.
    fn sift(
        &mut self,
        analyser: &mut Analyser<'_>,
        dish: &mut Dish,
        Tools { bestiary, tracer, spots }: &mut Tools,
        period: Option<i32>,
    ) -> Result<bool> {
        self.parts.clear();
        let (envelope, field) = (&mut self.envelope, &mut dish.field);
        if period.is_some() { &*envelope } else { &*field }.find_occupied(spots);
        let rounds = (period.unwrap_or(ROUND) / ROUND) as u128;
        for &spot in &*spots {
            while let Some(cell) = if period.is_some() { &*envelope } else { &*field }.cell_in(spot) {
                let figure = match period {
                    None => tracer.cluster(field, cell),
                    Some(_) => {
                        let cluster =
                            tracer.cluster(envelope, cell).map(|cluster| envelope.toggle_quietly(cluster));
                        cluster.and_then(|()| tracer.within(field))
                    }
                };
                let part = figure
                    .map(|figure| bestiary.identify(analyser, figure, dish.time, rounds))
                    .transpose()?;
                let has_period = |part: &Specimen| {
                    !part.is_ship()
                        && (period.unwrap_or(2) as u32).is_multiple_of(part.species.orbit.cycle.period as u32)
                };
                let Some((part, figure)) = part.flatten().filter(has_period).zip(figure) else {
                    return Ok(self.put_back(dish));
                };
                field.toggle_quietly(figure);
                self.parts.push(part);
            }
        }
        if period.is_none() && self.may_touch_at(dish.time + 1) {
            return Ok(self.put_back(dish));
        }
        self.parts.extend(dish.flights.iter().map(|flight| flight.ship.clone()));
        Ok(true)
    }

    /// Returns false, for a sifting that has failed.
    fn put_back(&self, dish: &mut Dish) -> bool {
        self.parts.iter().for_each(|part| dish.field.toggle_quietly(part.figure(dish.time)));
        false
    }

    /// Parts that touch are one object. Two that were not near a step before can do so only if both have grown.
    fn may_touch_at(&mut self, time: i32) -> bool {
        self.boxes.clear();
        self.parts.iter().filter(|part| part.species.orbit.cycle.period > 1).any(|part| {
            let bounds = part.figure(time).bounds();
            let may_touch = self.boxes.iter().any(|other| other.gap(bounds) <= 0);
            self.boxes.push(bounds);
            may_touch
        })
    }
}

/// Lets the ships leave a field that repeats, and whose rounds `advance` takes. `None` if they all do.
fn fly_away(dish: &mut Dish, mut advance: impl FnMut(&mut Dish)) -> Option<Verdict> {
    let (departure, ships) = (dish.departure(), dish.flights.len());
    while dish.time < departure {
        advance(dish);
        dish.time += ROUND;
        if !(dish.land_ships() && dish.field.has_room()) {
            return Some(Verdict::TooHard);
        } else if dish.flights.len() < ships {
            return Some(Verdict::GoesOn);
        }
    }
    None
}
