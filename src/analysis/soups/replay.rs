//! The exact lifespan of a soup: its parts are run backwards, and compared with a replay of its last steps.

use std::rc::Rc;

use super::dish::{Dish, ROUND, Snapshot, Tools};
use super::species::Specimen;
use crate::analysis::analyser::Analyser;
use crate::engine::strips::{Field, Tape};
use crate::{Error, Result};

/// Snapshots are at least so many steps apart, and further as the soup ages.
const MIN_INTERVAL: i32 = 96;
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
}

/// The parts of a soup that is over, at any time.
pub(super) struct Replay {
    /// The parts of period 1 or 2, at even times and at odd ones.
    ash: [Field; 2],
    others: Vec<Specimen>,
}

impl Replay {
    pub fn new() -> Self {
        Self { ash: [Field::new(), Field::new()], others: Vec::new() }
    }

    /// The first time from which a dish that is over always has the cells of these parts. `None` if the replay goes astray.
    pub fn lifespan(
        &mut self,
        analyser: &mut Analyser<'_>,
        (dish, record): (&mut Dish, &Record),
        (tape, tools): (&mut Tape<'_>, &mut Tools),
        parts: &[Specimen],
    ) -> Result<Option<i32>> {
        self.ash.iter_mut().for_each(Field::clear);
        self.others.clear();
        for part in parts {
            if part.is_ship() || part.species.orbit.cycle.period > 2 {
                self.others.push(part.clone());
            } else {
                (0..).zip(&mut self.ash).for_each(|(time, field)| field.add(part.figure(time)));
            }
        }
        let (over, last_lift) =
            (dish.time, dish.flights.iter().map(|flight| flight.since).max().unwrap_or(0));
        let before = record.snapshots[..record.len].iter().rev().find(|snapshot| {
            dish.restore(snapshot);
            !self.matches(dish, dish.time)
        });
        // Ships that have been learnt since may be lifted in other groups, and would never be seen to match.
        let last = over + 2 * ROUND;
        let mut end_round =
            |dish: &mut Dish| Ok::<_, Error>(dish.end_round(analyser, tools)? && dish.time <= last);
        // The steps up to the last round that starts with a wrong cell need no look.
        let (mut lifespan, mut skipped, mut end) = (0, 0, 0);
        if let Some(snapshot) = before {
            while end == 0 {
                tape.advance(std::slice::from_mut(dish));
                if !end_round(dish)? {
                    return Ok(None);
                } else if self.matches(dish, dish.time) {
                    (lifespan, skipped, end) = (dish.time - ROUND + 1, dish.time - ROUND, dish.time);
                }
            }
            dish.restore(snapshot);
        }
        // Once the cells match, only a ship that is near another part can spoil that, and none that is out of the field does.
        if last_lift > end {
            end = end.max(last_approach(parts).min(last_lift));
        }
        while dish.time < end.max(lifespan) {
            if dish.time < skipped {
                tape.advance(std::slice::from_mut(dish));
            } else {
                dish.field.wake_all();
                if !dish.field.has_room() {
                    return Ok(None);
                }
                tape.advance_watched(dish, |dish, step| {
                    let time = dish.time + step as i32;
                    lifespan = if self.matches(dish, time) { lifespan } else { time + 1 };
                });
            }
            if !end_round(dish)? {
                return Ok(None);
            }
        }
        Ok(Some(lifespan))
    }

    /// Whether the field and the ships of a dish, at `time`, are the parts, of which no two claim one cell.
    fn matches(&self, Dish { field, flights, .. }: &mut Dish, time: i32) -> bool {
        let is_flying = |part: &Specimen| {
            let is_it = |ship: &Specimen| {
                Rc::ptr_eq(&ship.species, &part.species) && ship.figure(time) == part.figure(time)
            };
            flights.iter().any(|flight| is_it(&flight.ship))
        };
        // Each that is found is taken out of the field for the moment.
        let (mut found, mut flying) = (0, 0);
        for part in &self.others {
            match part.figure(time) {
                _ if is_flying(part) => flying += 1,
                figure if field.has(figure) => field.toggle_quietly(figure),
                _ => break,
            }
            found += 1;
        }
        let is_match = found == self.others.len()
            && flying == flights.len()
            && field.has_cells_of(&self.ash[time as usize % 2]);
        self.others[..found]
            .iter()
            .filter(|part| !is_flying(part))
            .for_each(|part| field.toggle_quietly(part.figure(time)));
        is_match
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
