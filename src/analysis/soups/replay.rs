//! The exact lifespan of a soup: its parts are run backwards, and compared with a replay of its last steps.

use std::rc::Rc;

use super::dish::{Dish, ROUND, Snapshot, Tools};
use super::species::Specimen;
use crate::Result;
use crate::analysis::analyser::Analyser;
use crate::engine::strips::Tape;

/// Snapshots are at least so many steps apart, and further as the soup ages.
const MIN_INTERVAL: i32 = 64;
const INTERVAL_DIVISOR: i32 = 16;

/// Snapshots of a dish, in order. Those beyond `len` keep their memory for the next soup.
#[derive(Default)]
pub(super) struct Record {
    snapshots: Vec<Snapshot>,
    len: usize,
    due: i32,
}

impl Record {
    pub fn clear(&mut self) {
        (self.len, self.due) = (0, 0);
    }

    pub fn keep_up(&mut self, dish: &Dish) {
        if dish.time >= self.due {
            self.snapshots.resize_with(self.snapshots.len().max(self.len + 1), Snapshot::default);
            dish.save(&mut self.snapshots[self.len]);
            (self.len, self.due) = (self.len + 1, dish.time + MIN_INTERVAL.max(dish.time / INTERVAL_DIVISOR));
        }
    }

    /// The first time from which the dish always has the cells of these parts. `None` if the replay leaves the field.
    pub fn lifespan(
        &self,
        analyser: &mut Analyser<'_>,
        dish: &mut Dish,
        (tape, tools): (&mut Tape<'_>, &mut Tools),
        parts: &[Specimen],
    ) -> Result<Option<i32>> {
        let mut before = None;
        for snapshot in self.snapshots[..self.len].iter().rev() {
            dish.restore(snapshot);
            if !matches(dish, parts, dish.time) {
                before = Some(snapshot);
                break;
            }
        }
        // A cell that is wrong at the start of the last round that is skipped bounds the lifespan from below.
        let (mut lifespan, mut skipped) = (0, dish.time);
        if let Some(snapshot) = before {
            loop {
                tape.advance(std::slice::from_mut(dish));
                if !dish.end_round(analyser, tools)? {
                    return Ok(None);
                } else if matches(dish, parts, dish.time) {
                    break;
                }
            }
            (lifespan, skipped) = (dish.time - ROUND + 1, dish.time - ROUND);
            dish.restore(snapshot);
        }
        // Once the cells match, only a ship that is near another part can spoil that.
        let end = last_approach(parts).max(if before.is_some() { skipped + ROUND } else { 0 });
        while dish.time < end {
            if dish.time < skipped {
                tape.advance(std::slice::from_mut(dish));
            } else {
                dish.field.wake_all();
                if !dish.field.has_room() {
                    return Ok(None);
                }
                tape.advance_watched(dish, |dish, step| {
                    let time = dish.time + step as i32;
                    lifespan = if matches(dish, parts, time) { lifespan } else { time + 1 };
                });
            }
            if !dish.end_round(analyser, tools)? {
                return Ok(None);
            }
        }
        Ok(Some(lifespan))
    }
}

/// No ship is near another part from this time on.
fn last_approach(parts: &[Specimen]) -> i32 {
    let mut last = 0;
    for ship in parts.iter().filter(|part| part.is_ship()).map(Specimen::track) {
        for other in parts.iter().map(Specimen::track).filter(|other| other.velocity != ship.velocity) {
            let times = ship.times_near(&other);
            last = last.max(if times.is_empty() { 0 } else { times.end });
        }
    }
    last as i32
}

/// Whether the field and the ships of a dish, at `time`, are these parts, of which no two claim one cell.
fn matches(dish: &mut Dish, parts: &[Specimen], time: i32) -> bool {
    let Dish { field, flights, .. } = dish;
    let is_flying = |part: &&Specimen| {
        let is_it = |ship: &Specimen| {
            Rc::ptr_eq(&ship.species, &part.species) && ship.figure(time) == part.figure(time)
        };
        flights.iter().any(|flight| is_it(&flight.ship))
    };
    let figures = || parts.iter().filter(|part| !is_flying(part)).map(|part| part.figure(time));
    if parts.iter().filter(is_flying).count() != flights.len() || !figures().all(|figure| field.has(figure)) {
        return false;
    }
    // A cell that two parts claim would be left alive.
    figures().for_each(|figure| field.toggle_quietly(figure));
    let is_all = field.is_empty();
    figures().for_each(|figure| field.toggle_quietly(figure));
    is_all
}
