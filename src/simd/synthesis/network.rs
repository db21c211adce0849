//! A circuit that is being made, with the value of each signal in every neighbourhood.

use super::truth::Truth;
use crate::simd::tally::{COUNTS, NEIGHBOURS, tally};

pub(in crate::simd) const CELLS: usize = 9;
/// The cells in reading order, and then their [counts](tally).
pub(in crate::simd) const INPUTS: usize = CELLS + COUNTS;

/// A bit for each of the first 128 signals. Later ones are rare, and are not searched.
pub(super) type Signals = u128;

#[derive(Clone, Copy, Default)]
pub(in crate::simd) struct Gate {
    pub operands: [usize; 3],
    /// Bit `4a + 2b + c`.
    pub table: u8,
}

impl Gate {
    /// The same function, where case `n` of the new table is case `old_case(n)` of this one.
    fn relabelled(self, operands: [usize; 3], old_case: impl Fn(u8) -> u8) -> Self {
        Self { operands, table: (0..8).map(|case| (self.table >> old_case(case) & 1) << case).sum() }
    }

    /// The same function of an operand that is inverted.
    pub(super) fn with_inverted(self, place: usize) -> Self {
        self.relabelled(self.operands, |case| case ^ 4 >> place)
    }

    /// The same function, with this operand exchanged for the first.
    pub fn with_first(self, place: usize) -> Self {
        let (mut operands, both) = (self.operands, 4 | 4 >> place);
        operands.swap(0, place);
        self.relabelled(
            operands,
            |case| if case & both == 0 || case & both == both { case } else { case ^ both },
        )
    }
}

#[derive(Clone)]
pub(super) struct Network {
    pub values: Vec<Truth>,
    /// One for each signal. Those of the inputs mean nothing.
    pub gates: Vec<Gate>,
    /// For each neighbourhood, the signals that are true in it.
    pub columns: Vec<Signals>,
    /// The gates that the result needs, each after its operands. The last is the result.
    pub order: Vec<usize>,
}

pub(super) fn bit(signal: usize) -> Signals {
    (1 as Signals).unbounded_shl(signal as u32)
}

impl Network {
    /// Neighbours that are not `counted` are taken to be dead in the counts.
    pub fn new(counted: [bool; 8]) -> Self {
        let mut values: Vec<_> = (0..CELLS).map(Truth::of_cell).collect();
        values.extend(tally(std::array::from_fn(|i| {
            if counted[i] { values[NEIGHBOURS[i]] } else { Truth::default() }
        })));
        let mut columns = vec![0; 512];
        for (signal, value) in values.iter().enumerate() {
            value.for_each(|cells| columns[cells] |= bit(signal));
        }
        Self { values, gates: vec![Gate::default(); INPUTS], columns, order: Vec::new() }
    }

    /// Returns the new signal.
    pub fn add(&mut self, gate: Gate) -> usize {
        self.values.push(Truth::default());
        self.gates.push(gate);
        self.evaluate(self.gates.len() - 1);
        self.gates.len() - 1
    }

    /// Brings a signal's value up to date with its gate and operands.
    pub fn evaluate(&mut self, signal: usize) {
        let Gate { operands, table } = self.gates[signal];
        let value = Truth::of_gate(table, operands.map(|operand| &self.values[operand]));
        (value ^ self.values[signal]).for_each(|cells| self.columns[cells] ^= bit(signal));
        self.values[signal] = value;
    }

    /// Lists the gates that `result` needs, depth first.
    pub fn keep_needed(&mut self, result: usize) {
        self.order.clear();
        self.list(result, &mut [false; 512]);
    }

    fn list(&mut self, signal: usize, is_listed: &mut [bool]) {
        if signal >= INPUTS && !std::mem::replace(&mut is_listed[signal], true) {
            self.gates[signal].operands.into_iter().for_each(|operand| self.list(operand, is_listed));
            self.order.push(signal);
        }
    }

    /// The needed gates, numbered in order and each inverted if it gave 1 in empty space.
    pub fn normal_gates(&self) -> Vec<Gate> {
        let number =
            |signal| self.order.iter().position(|&other| other == signal).map_or(signal, |at| INPUTS + at);
        let normal = |&signal: &usize| {
            let old = self.gates[signal];
            let inverted = (0..3).filter(|&place| self.values[old.operands[place]].contains(0));
            let Gate { table, .. } = inverted.fold(old, Gate::with_inverted);
            match if table & 1 == 1 { !table } else { table } {
                // The exclusive or of a cell with itself.
                0 => Gate { operands: [0; 3], table: 0x3c },
                table => Gate { operands: old.operands.map(number), table },
            }
        };
        self.order.iter().map(normal).collect()
    }
}
