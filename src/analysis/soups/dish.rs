//! One soup on its way: the cells in its field, and the ships that fly by formula while nothing is near them.

use super::species::{Bestiary, Specimen};
use crate::analysis::analyser::Analyser;
use crate::analysis::census::{joined, objects_of};
use crate::engine::strips::{Field, ROUND_STEPS, Saved, Spot, Tracer};
use crate::geometry::{Point, Rect};
use crate::motion::{Constellation, CycleFinder, MIN_GAP, Part, Track};
use crate::{Grid, Result};

pub(super) const ROUND: i32 = ROUND_STEPS as i32;
/// The steps between looks for ships and for a cycle.
const LOOK_EVERY: i32 = 32;
/// A spot of changes is tried as a ship if it is at most this large.
const MAX_SHIP_SPOT: [i128; 2] = [16, 6];
/// Little but ships gets this near the edge of the field, so there every spot is tried.
const OUTSKIRTS: i128 = 128;
/// And this near, unknown shapes are stepped to see whether they are ships, for so many rounds, until so many were not.
const BRINK: i128 = 48;
const ROUNDS_FOR_A_SHIP: u128 = 64;
const MAX_FAILED_SHIPS: u8 = 8;
/// Far from all changes, a ship is cleared for so many steps at once.
const LONG_FLIGHT: i32 = 5 * ROUND;
/// Fine enough for the rounding of a pace to add up to less than a cell.
const SCALE: i64 = 1 << 24;

#[derive(Clone)]
pub(super) struct Flight {
    pub ship: Specimen,
    /// When it was taken out of the field.
    pub since: i32,
    /// Holds it during the round from time 0 on, and moves so far in each round. They count in 1/[`SCALE`] of a cell.
    path: [[i64; 2]; 2],
    pace: [i64; 2],
    /// No cell of the field can come near it before this time.
    clear_until: i32,
}

impl Flight {
    fn new(ship: Specimen, time: i32) -> Self {
        let (track, scaled) = (ship.track(), |point: Point| point.map(|edge| edge as i64 * SCALE));
        let pace = track
            .velocity
            .shift
            .map(|shift| shift as i64 * SCALE * i64::from(ROUND) / track.velocity.time as i64);
        let path = track.sweep(0, ROUND.into());
        Self {
            ship,
            since: time,
            path: [scaled(path.corner()), scaled(path.last())],
            pace,
            clear_until: time,
        }
    }

    /// Steps for which no cell of the field can come near it: a round or more, or none. Both move by at most a cell a step.
    fn clearance(&self, field: &Field, time: i32) -> i32 {
        let around = |time: i32| {
            let [[top, left], [bottom, right]] = self.path.map(|corner| {
                [0, 1].map(|axis| {
                    i128::from(
                        (corner[axis] + self.pace[axis] * i64::from(time / ROUND)).div_euclid(SCALE) as i32
                    )
                })
            });
            Rect { top, left, bottom: bottom + 2, right: right + 2 }.grown(MIN_GAP)
        };
        let path = around(time);
        let flight = path.union(around(time + LONG_FLIGHT - ROUND));
        match path.gap(field.extent()) as i32 / 2 {
            steps @ ROUND.. => steps,
            // What sleeps stays within a cell of where it is.
            _ if field.is_calm(flight.grown((LONG_FLIGHT + 2).into())) && field.is_clear(flight.grown(1)) => {
                LONG_FLIGHT
            }
            _ if field.is_clear(path.grown(ROUND.into())) => ROUND,
            _ => 0,
        }
    }
}

/// What the dishes of a thread share.
pub(super) struct Tools {
    pub bestiary: Bestiary,
    pub tracer: Tracer,
    pub spots: Vec<Spot>,
}

pub(super) struct Dish {
    pub field: Field,
    pub time: i32,
    pub flights: Vec<Flight>,
    changes: CycleFinder<u64>,
    /// After the latest round: the steps after which the changes seem to repeat.
    pub beat: Option<u128>,
    failed_ships: u8,
}

#[derive(Default)]
pub(super) struct Snapshot {
    cells: Saved,
    time: i32,
    flights: Vec<Flight>,
}

impl AsMut<Field> for Dish {
    fn as_mut(&mut self) -> &mut Field {
        &mut self.field
    }
}

impl Dish {
    pub fn new() -> Self {
        let (flights, changes) = Default::default();
        Self { field: Field::new(), time: 0, flights, changes, beat: None, failed_ships: 0 }
    }

    pub fn clear(&mut self) {
        self.field.clear();
        self.flights.clear();
        (self.time, self.changes, self.beat, self.failed_ships) = Default::default();
    }

    pub fn save(&self, snapshot: &mut Snapshot) {
        self.field.save(&mut snapshot.cells);
        snapshot.flights.clone_from(&self.flights);
        snapshot.time = self.time;
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.field.restore(&snapshot.cells);
        self.flights.clone_from(&snapshot.flights);
        self.time = snapshot.time;
    }

    /// After its field has taken a round. Returns whether it can take another.
    pub fn end_round(&mut self, analyser: &mut Analyser<'_>, tools: &mut Tools) -> Result<bool> {
        (self.time, self.beat) = (self.time + ROUND, None);
        if self.time % LOOK_EVERY == 0 {
            let signature = self.field.find_spots(&mut tools.spots);
            self.beat = self.changes.observe(LOOK_EVERY as u128, signature);
            self.lift_ships(analyser, tools)?;
        }
        Ok(self.land_ships() && self.field.has_room())
    }

    /// The changes only seemed to repeat.
    pub fn forget_changes(&mut self) {
        self.changes = CycleFinder::default();
    }

    /// The time from which no ship is near any place where the field has had life.
    pub fn departure(&self) -> i32 {
        let home = Track::still(self.field.extent());
        let ends = self.flights.iter().map(|flight| flight.ship.track().times_near(&home));
        ends.filter(|times| !times.is_empty()).map(|times| times.end as i32).max().unwrap_or(0)
    }

    /// Takes ships out of the field, unless they might meet one that is out.
    fn lift_ships(
        &mut self,
        analyser: &mut Analyser<'_>,
        Tools { bestiary, tracer, spots }: &mut Tools,
    ) -> Result<()> {
        for spot in spots {
            let bounds = spot.bounds();
            let is_small = bounds.rows() <= MAX_SHIP_SPOT[0] && bounds.cols() <= MAX_SHIP_SPOT[1];
            let is_beyond = |margin: i128| !Field::ROOM.grown(-margin).contains(bounds);
            let is_far_out = is_beyond(OUTSKIRTS);
            for part in spot.groups().take_while(|_| is_small || is_far_out) {
                while let Some(figure) = self.field.cell_in(part).and_then(|cell| {
                    if is_far_out {
                        tracer.cluster(&self.field, cell)
                    } else {
                        tracer.small_cluster(&self.field, cell)
                    }
                }) {
                    let mut found = bestiary.recall(figure, self.time);
                    if found.is_none() && is_beyond(BRINK) && self.failed_ships < MAX_FAILED_SHIPS {
                        found = bestiary.identify(analyser, figure, self.time, ROUNDS_FOR_A_SHIP)?;
                        self.failed_ships += u8::from(found.is_none());
                    }
                    let Some(ship) = found.filter(Specimen::is_ship) else { break };
                    if !self.is_left_alone(analyser, &ship, is_far_out)? {
                        break;
                    }
                    self.field.toggle(figure);
                    self.flights.push(Flight::new(ship, self.time));
                }
            }
        }
        Ok(())
    }

    /// Whether a ship will never meet one that is out. If their tracks come near, it takes a `close_look` to know.
    fn is_left_alone(
        &mut self,
        analyser: &mut Analyser<'_>,
        ship: &Specimen,
        close_look: bool,
    ) -> Result<bool> {
        let (track, others) = (ship.track(), self.flights.iter().map(|flight| &flight.ship));
        if others
            .clone()
            .all(|other| track.meeting(&other.track(), Grid::INFINITE, self.time.into()).is_none())
        {
            return Ok(true);
        } else if !close_look || self.failed_ships >= MAX_FAILED_SHIPS {
            return Ok(false);
        }
        let parts = others.chain([ship]).map(|ship| ship.part().delayed((-self.time).into())).collect();
        let constellation = Constellation::new(analyser, Grid::INFINITE, parts)?;
        let mut is_left_alone = constellation.end(analyser)?.is_none();
        if is_left_alone {
            // Ships that touch are one object.
            let together = joined(analyser, &constellation)?;
            let mut count = |parts: &[Part]| {
                parts.iter().map(|part| Ok(objects_of(analyser, &part.orbit)?.len())).sum::<Result<usize>>()
            };
            is_left_alone = count(&together)? == count(&constellation.parts)?;
        }
        self.failed_ships += u8::from(!is_left_alone);
        Ok(is_left_alone)
    }

    /// Puts back each ship that a cell could come near in the next round. Returns whether the field has room for them.
    pub fn land_ships(&mut self) -> bool {
        let mut index = 0;
        while let Some(flight) = self.flights.get_mut(index) {
            index += 1;
            if flight.clear_until >= self.time + ROUND {
                continue;
            }
            flight.clear_until = self.time + flight.clearance(&self.field, self.time);
            if flight.clear_until == self.time {
                let figure = flight.ship.figure(self.time);
                if !Field::ROOM.contains(figure.bounds()) {
                    return false;
                }
                self.field.toggle(figure);
                self.flights.swap_remove(index - 1);
                // The others may be near it.
                self.flights.iter_mut().for_each(|other| other.clear_until = self.time);
                index = 0;
            }
        }
        true
    }
}
