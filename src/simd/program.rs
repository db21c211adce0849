//! Any rule, as its [`Formula`] in code for the [interpreter](super::interpreter), and as a table to look cells up in.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Vector;
use super::bits::{BATCH, each};
use super::interpreter::{Code, FIRST_COUNT, FIRST_RESULT, Instruction, NO_SLOT, interpret};
use super::lookup::Lookup;
use super::synthesis::{CELLS, Formula, INPUTS, MAX_GATES};
use super::tally::{self, COUNTS, NEIGHBOURS};
use crate::rule::Table;

const SLOTS: usize = FIRST_RESULT + MAX_GATES * BATCH;
/// The slots of a row or column that a batch of cells lies along, with one more cell at each end.
pub(super) const STRAND: usize = BATCH + 2;
/// A process often starts many runs under the same few rules.
const MAX_KEPT: usize = 16;

/// Where a kernel puts the cells around a batch.
#[derive(Clone, Copy)]
pub(super) enum Inputs {
    /// The batch lies along a row. The strands are the row above, its own and the one below.
    Rows,
    /// It lies down a column. The strands are the column to the left, its own and the one to the right.
    Columns,
    /// Each of the nine cells, in reading order, has a batch of its own.
    Apart,
}

impl Inputs {
    const ALL: [Self; 3] = [Self::Rows, Self::Columns, Self::Apart];

    /// Where the batch of each of the nine cells starts.
    const fn starts(self) -> [u16; CELLS] {
        const S: u16 = STRAND as u16;
        match self {
            Self::Rows => [0, 1, 2, S, S + 1, S + 2, 2 * S, 2 * S + 1, 2 * S + 2],
            Self::Columns => [0, S, 2 * S, 1, S + 1, 2 * S + 1, 2, S + 2, 2 * S + 2],
            Self::Apart => each!(cell => (cell * BATCH) as u16; 0 1 2 3 4 5 6 7 8),
        }
    }
}

pub(crate) struct Program {
    table: Table,
    pub(super) lookup: Lookup,
    /// It is derived only if looking up may not be quicker.
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    formula: Formula,
    /// For each kind of [`Inputs`].
    code: [Code; 3],
    /// As many interpreted gates as take as long as the code.
    price: usize,
}

/// The interpreter's memory. A kernel keeps it on its stack, where only what a program uses is touched.
pub(super) struct Slots<V>([MaybeUninit<V>; SLOTS]);

impl<V: Vector> Slots<V> {
    pub const NEW: Self = Self([MaybeUninit::uninit(); SLOTS]);

    #[inline(always)]
    pub fn set(&mut self, slot: usize, cells: V) {
        self.0[slot].write(cells);
    }
}

impl Compiled {
    fn new(table: Table) -> Self {
        let formula = Formula::of(table);
        let price = formula.gates.len() + usize::from(formula.uses_counts()) * tally::GATES;
        let compiled = Self { code: Inputs::ALL.map(|inputs| compile(&formula, inputs)), formula, price };
        assert!(compiled.gives(table), "the circuit that was derived for the rule is wrong");
        log::debug!("the rule's circuit has {} gates", compiled.formula.gates.len());
        compiled
    }

    /// Runs the code on all 512 neighbourhoods, which are one batch of words.
    fn gives(&self, table: Table) -> bool {
        let mut slots = [0; SLOTS];
        for (cell, batch) in slots.chunks_exact_mut(BATCH).take(CELLS).enumerate() {
            batch.copy_from_slice(&Table::of(|cells| cells >> cell & 1 == 1).words());
        }
        // SAFETY: `compile` keeps to the slots, and all are written.
        unsafe { interpret::<u64>(&self.code[Inputs::Apart as usize], slots.as_mut_ptr()) };
        each!(i => slots[FIRST_RESULT + i] ^ self.inversion()) == table.words()
    }

    fn inversion(&self) -> u64 {
        u64::from(self.formula.is_inverted).wrapping_neg()
    }
}

impl Program {
    pub fn of(table: Table) -> Arc<Self> {
        static KEPT: Mutex<Vec<Arc<Program>>> = Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|program| program.table == table).cloned().unwrap_or_else(|| {
            kept.truncate(MAX_KEPT - 1);
            kept.insert(0, Arc::new(Self { table, lookup: Lookup::new(table), compiled: OnceLock::new() }));
            kept[0].clone()
        })
    }

    #[inline]
    fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| Compiled::new(self.table))
    }

    #[cfg(any(test, feature = "gpu"))]
    pub(super) fn formula(&self) -> &Formula {
        &self.compiled().formula
    }

    /// Whether a look-up at this price is quicker than the code. Hardly any circuit is quicker than its counts.
    #[inline]
    pub(super) fn looks_up(&self, price: usize) -> bool {
        price <= tally::GATES || price < self.compiled().price
    }

    /// That of a look-up or of the code, whichever is used.
    pub(super) fn price(&self, lookup: usize) -> usize {
        if self.looks_up(lookup) { lookup } else { self.compiled().price }
    }

    /// The next state of a batch of cells.
    ///
    /// # Safety
    /// All the slots of the `inputs` must have been set.
    #[inline(always)]
    pub(super) unsafe fn next<V: Vector>(&self, inputs: Inputs, slots: &mut Slots<V>) -> [V; BATCH] {
        // SAFETY: `compile` keeps to the slots, and reads only the inputs and what it has stored.
        unsafe {
            let (first, mut inversion) = (slots.0.as_mut_ptr().cast::<V>(), 0);
            if self.looks_up(V::lookup_prices().run) {
                let cells =
                    each!(cell => first.add(inputs.starts()[cell].into()).cast_const(); 0 1 2 3 4 5 6 7 8);
                V::look_up_run(&self.lookup, cells, first.add(FIRST_RESULT), 1, BATCH);
            } else {
                V::interpret(&self.compiled().code[inputs as usize], first);
                inversion = self.compiled().inversion();
            }
            each!(i => first.add(FIRST_RESULT + i).read().xor(V::splat(inversion)))
        }
    }
}

/// A gate takes the last result from the accumulator where it can. Batches are reused, to stay in the cache.
fn compile(formula: &Formula, inputs: Inputs) -> Code {
    assert!(formula.gates.len() <= MAX_GATES);
    let gates: Vec<_> = (INPUTS..)
        .zip(&formula.gates)
        .map(|(signal, gate)| {
            gate.with_first(gate.operands.iter().position(|&own| own + 1 == signal).unwrap_or(0))
        })
        .collect();
    // The operands that a gate reads from slots.
    let loaded = |index: usize| {
        &gates[index].operands[usize::from(index > 0 && gates[index].operands[0] + 1 == INPUTS + index)..]
    };
    let last_load = |signal: usize| (0..gates.len()).rfind(|&index| loaded(index).contains(&signal));
    let mut slots: Vec<u16> = inputs.starts().into();
    let neighbours = each!(i => if formula.counted[i] { slots[NEIGHBOURS[i]] } else { NO_SLOT });
    slots.extend((0..COUNTS).map(|count| (FIRST_COUNT + count * BATCH) as u16));
    // For each batch, the gate that last reads it.
    let mut taken_until: Vec<usize> = Vec::new();
    let instruction = |index: usize| {
        let [first, operands @ ..] = gates[index].operands.map(|operand| slots[operand]);
        let store = last_load(INPUTS + index).map_or(NO_SLOT, |until| {
            let batch = taken_until.iter().position(|&taken| taken <= index).unwrap_or(taken_until.len());
            taken_until.resize(taken_until.len().max(batch + 1), 0);
            taken_until[batch] = until;
            (FIRST_RESULT + batch * BATCH) as u16
        });
        slots.push(store);
        let load = if loaded(index).len() == 3 { first } else { NO_SLOT };
        Instruction { load, operands, function: gates[index].table / 2, store }
    };
    let instructions = (0..gates.len()).map(instruction).collect();
    Code { neighbours: formula.uses_counts().then_some(neighbours), instructions }
}
