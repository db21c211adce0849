//! Runs gates that are known only at run time, on eight vectors at once so that choosing a gate costs little.
//!
//! The last gate's eight results stay in registers, as the *accumulator*. All other values are in *slots*.

use super::Bits;
use super::bits::{BATCH, each, for_table};
use super::tally::{COUNTS, tally};

/// In place of a slot.
pub(super) const NO_SLOT: u16 = u16::MAX;

/// Where the counts are, a batch each. Before them are the nine cells.
pub(super) const FIRST_COUNT: usize = 9 * BATCH;
/// Where gates keep their results. The last gate's is left in the first of these batches.
pub(super) const FIRST_RESULT: usize = FIRST_COUNT + COUNTS * BATCH;

/// A batch of the widest vectors, in which no cell is alive.
#[repr(align(64))]
struct Dead([u64; 8 * BATCH]);
static DEAD: Dead = Dead([0; 8 * BATCH]);

pub(crate) struct Code {
    /// If it starts with a [`tally`], the batches of the neighbours. One that has none is dead.
    pub(super) neighbours: Option<[u16; 8]>,
    /// The first has a batch to load.
    pub(super) instructions: Vec<Instruction>,
}

/// Sets the accumulator to a function of itself and two batches. A batch starts at any slot.
#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    /// The batch that is first loaded into the accumulator.
    pub(super) load: u16,
    pub(super) operands: [u16; 2],
    /// As for [`for_table`].
    pub(super) function: u8,
    /// Where the result is also kept.
    pub(super) store: u16,
}

/// # Safety
/// Each batch that the code names must lie within `slots`, and must have been written before it is read. `B` must be
/// plain words, and at most eight.
#[inline(always)]
pub(super) unsafe fn interpret<B: Bits>(code: &Code, slots: *mut B) {
    // SAFETY: the caller's promise.
    unsafe {
        let batch = |slot: u16| slots.add(slot.into()).cast::<[B; BATCH]>();
        if let Some(starts) = code.neighbours {
            let cells = each!(i => if starts[i] == NO_SLOT { DEAD.0.as_ptr().cast() } else { batch(starts[i]).cast_const() });
            for index in 0..BATCH {
                let counts = tally::<B>(each!(i => (*cells[i])[index]));
                each!(i => slots.add(FIRST_COUNT + i * BATCH + index).write(counts[i]); 0 1 2 3 4 5 6 7 8 9);
            }
        }
        let mut sum = batch(code.instructions[0].load).read();
        for &Instruction { load, operands: [b, c], function, store } in &code.instructions {
            if load != NO_SLOT {
                sum = each!(i => (*batch(load))[i]);
            }
            let (b, c) = (&*batch(b), &*batch(c));
            sum = for_table!(function, TABLE => B::ternaries::<TABLE>(sum, b, c));
            if store != NO_SLOT {
                each!(i => (*batch(store))[i] = sum[i]);
            }
        }
        each!(i => (*batch(FIRST_RESULT as u16))[i] = sum[i]);
    }
}
