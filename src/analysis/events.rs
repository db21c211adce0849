//! When and where parts that were apart and periodic meet each other or a wall.

use std::ops::ControlFlow;

use super::analyser::{Analyser, WATCH_EVERY, analyse};
use super::census::names_near;
use crate::engine::Budget;
use crate::planner::{Encounter, Knowledge, Survey};
use crate::{Error, ErrorKind, Options, Progress, Result, Universe, motion};

/// While a torus has no room for separate parts it is stepped, for this long and then for twice as long each time.
const FIRST_PAUSE: u128 = 64;

/// A meeting of parts that were apart and periodic. See [`Universe::events`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// The first generation at which the cells are not those that the parts would have had on their own.
    pub generation: u128,
    /// The row of a cell that differs then. Where a wall stops a birth, it is that of the nearest cell of the grid.
    pub row: i64,
    /// Its column.
    pub col: i64,
    /// The apgcodes of the parts in ASCII order, and then `wall` if one takes part. An object that lasts only
    /// against a wall is named by its RLE, as in [`Settled::wall_census`](crate::Settled::wall_census).
    pub parts: Vec<String>,
}

impl Universe {
    /// The first `limit` meetings within `max_steps` steps, in order of time, of parts that were apart and
    /// periodic. Parts that pass each other and leave every cell as it was do not meet.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let glider = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    /// let events = Universe::new(Grid::walled(1_000_000, 2_000_000)?, glider)?.events(u128::MAX, 100)?;
    /// assert_eq!((events.len(), events[0].generation, events[0].row), (1, 3_999_989, 999_999));
    /// assert_eq!(events[0].parts, ["xq4_153", "wall"]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::advance_with`], or if a list of the cells would pass the memory limit. If the rule has B0, or
    /// the grid is none of the plane, a walled one and a torus.
    pub fn events(&self, max_steps: u128, limit: usize) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        let collect = |event| {
            events.push(event);
            if events.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if limit > 0 {
            let _ =
                self.events_watched(max_steps, &Options::new(), collect, |_| ControlFlow::Continue(()))?;
        }
        Ok(events)
    }

    /// As [`Universe::events`], but gives each to `found` as soon as it is known, and calls `watch` about every
    /// 50 ms. Both run on this thread. If either breaks, the search ends and its value is returned.
    ///
    /// # Errors
    /// As [`Universe::events`].
    pub fn events_watched<B>(
        &self,
        max_steps: u128,
        options: &Options,
        mut found: impl FnMut(Event) -> ControlFlow<B>,
        watch: impl FnMut(Progress) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        if !motion::holds(self.grid(), &self.rule()) {
            let message =
                "events are listed only on the plane, between walls and on a torus, and not under B0";
            return Err(Error::unsupported(message).with_hint("settle and trace take every grid and rule"));
        }
        let end = self.generation().saturating_add(max_steps);
        Ok(match analyse(self, options, watch, |analyser| list(analyser, self.clone(), end, &mut found))? {
            ControlFlow::Continue(outcome) => outcome,
            ControlFlow::Break(reason) => ControlFlow::Break(reason),
        })
    }
}

fn list<B>(
    analyser: &mut Analyser<'_>,
    mut universe: Universe,
    end: u128,
    found: &mut impl FnMut(Event) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    let mut pause = FIRST_PAUSE;
    loop {
        let mut reached = universe.generation();
        match follow(analyser, &universe, (&mut reached, end), found) {
            Err(error) if error.kind() == ErrorKind::Unsupported && end - reached > pause => {
                universe = analyser.advanced(&universe, reached - universe.generation() + pause)?;
                pause = pause.saturating_mul(2);
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(ControlFlow::Continue(())),
            outcome => return outcome,
        }
    }
}

/// Keeps `reached` at the generation up to which all events have been given.
fn follow<B>(
    analyser: &mut Analyser<'_>,
    universe: &Universe,
    (reached, end): (&mut u128, u128),
    found: &mut impl FnMut(Event) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    let knowledge = Knowledge::default();
    let mut survey = Survey::watching(&universe.state.pattern, analyser.context, &knowledge)?;
    while *reached < end && !survey.is_final() {
        *reached += survey.advance(end - *reached, Budget::UNLIMITED.lasting(WATCH_EVERY))?;
        let encounters = survey.take_encounters().into_iter();
        let mut events =
            encounters.map(|own| describe(analyser, own, *reached + 1)).collect::<Result<Vec<_>>>()?;
        events.sort_unstable_by_key(|event| (event.row, event.col));
        if let ControlFlow::Break(reason) = events.into_iter().try_for_each(&mut *found) {
            return Ok(ControlFlow::Break(reason));
        }
        analyser.report(*reached, || survey.population().ok())?;
    }
    Ok(ControlFlow::Continue(()))
}

fn describe(analyser: &mut Analyser<'_>, encounter: Encounter, generation: u128) -> Result<Event> {
    let (Encounter { time, place, parts, is_at_wall }, grid) = (encounter, analyser.context.grid);
    let mut names = Vec::new();
    for part in parts {
        names.extend(names_near(analyser, &part, time - 1, place)?);
    }
    names.sort_unstable();
    names.extend(is_at_wall.then(|| "wall".to_owned()));
    let within = grid.addressable();
    let [row, col] = match grid.cell_at(place) {
        Some(cell) if within.has_cell(cell) => cell,
        Some(_) => return Err(Error::beyond_coordinates()),
        None => [0, 1].map(|axis| place[axis].clamp(within.corner()[axis], within.last()[axis])),
    };
    Ok(Event { generation, row: row as i64, col: col as i64, parts: names })
}
