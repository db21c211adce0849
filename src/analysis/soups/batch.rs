//! Soups that are stepped side by side. As soon as one is over, the next takes its dish.

use super::ash::{Sieve, Verdict};
use super::dish::{Dish, Tools};
use super::replay::{Record, Replay};
use super::source::Source;
use super::species::{Bestiary, Specimen};
use crate::Result;
use crate::analysis::analyser::Analyser;
use crate::engine::strips::{Field, Tape, Tracer};
use crate::motion::Simulator;
use crate::simd::Logic;

/// Their awake groups about fill a tape.
const DISHES: usize = 6;
/// A soup that lasts longer is left to the general method.
const MAX_STEPS: i32 = 1 << 16;
/// A round of all dishes takes about as long as the general method's work on so many cells.
const CELLS_PER_ROUND: usize = 64;

/// What a soup has left.
pub(super) struct Ash<'a> {
    pub parts: &'a [Specimen],
    /// A time from which the parts hold. It is the first, if that was asked for.
    pub time: i32,
}

struct Slot {
    soup: u64,
    dish: Dish,
    record: Record,
}

impl AsMut<Field> for Slot {
    fn as_mut(&mut self) -> &mut Field {
        &mut self.dish.field
    }
}

pub(super) struct Batch<'a> {
    tape: Tape<'a>,
    tools: Tools,
    sieve: Sieve,
    replay: Replay,
    slots: Vec<Slot>,
}

impl<'a> Batch<'a> {
    /// With as much again for records and known shapes.
    pub const BYTES: usize = 2 * (Tape::BYTES + (DISHES + 4) * Field::BYTES);

    pub fn new(logic: &'a Logic) -> Self {
        let tools = Tools { bestiary: Bestiary::default(), tracer: Tracer::new(), spots: Vec::new() };
        let slots =
            (0..DISHES).map(|_| Slot { soup: 0, dish: Dish::new(), record: Record::default() }).collect();
        Self { tape: Tape::new(logic), tools, sieve: Sieve::new(), replay: Replay::new(), slots }
    }

    pub fn bestiary(&mut self) -> &mut Bestiary {
        &mut self.tools.bestiary
    }

    /// Tells `found` of each soup, in any order, with no ash if it is too hard.
    pub fn run(
        &mut self,
        analyser: &mut Analyser<'_>,
        (source, mut soups): (&Source, impl Iterator<Item = u64>),
        finds_lifespans: bool,
        mut found: impl FnMut(u64, Option<Ash<'_>>),
    ) -> Result<()> {
        let Self { tape, tools, sieve, replay, slots } = self;
        let mut busy = 0;
        loop {
            for (slot, soup) in slots[busy..].iter_mut().zip(&mut soups) {
                slot.dish.clear();
                slot.record.clear();
                source.fill(soup, &mut slot.dish.field);
                (slot.soup, busy) = (soup, busy + 1);
            }
            if busy == 0 {
                return Ok(());
            }
            if finds_lifespans {
                slots[..busy].iter_mut().for_each(|slot| slot.record.keep_up(&slot.dish));
            }
            analyser.account(CELLS_PER_ROUND)?;
            tape.advance(&mut slots[..busy]);
            for index in (0..busy).rev() {
                let Slot { soup, dish, record } = &mut slots[index];
                let can_go_on = dish.end_round(analyser, tools)? && dish.time < MAX_STEPS;
                let time = match if can_go_on {
                    sieve.judge(analyser, dish, (tape, tools))?
                } else {
                    Verdict::TooHard
                } {
                    Verdict::GoesOn => continue,
                    Verdict::TooHard => None,
                    Verdict::Over if finds_lifespans => {
                        replay.lifespan(analyser, (dish, record), (tape, tools), &sieve.parts)?
                    }
                    Verdict::Over => Some(dish.time),
                };
                found(*soup, time.map(|time| Ash { parts: &sieve.parts, time }));
                busy -= 1;
                slots.swap(index, busy);
            }
        }
    }
}
