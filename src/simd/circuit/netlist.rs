//! Circuits as data, for a compiler other than Rust's: running one on [`Wire`]s records its gates.

use std::array;
use std::cell::RefCell;

use super::{Choice, Counting, DayAndNight, HighLife, Life, Line};
use crate::Rule;
use crate::simd::Bits;
use crate::simd::synthesis::Formula;
use crate::simd::tally::{NEIGHBOURS, tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Constant(bool),
    Input(usize),
    Gate(usize),
}

/// A function of up to three distinct signals, none of them constant. It depends on all that it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    pub operands: Vec<Signal>,
    /// Bit `i` is the value when operand `k` is bit `k` of `i`.
    pub table: u8,
}

/// Each gate reads only those before it. None is repeated, but some may be unused.
#[derive(Debug)]
pub(crate) struct Netlist {
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl Netlist {
    /// A rule's two stages. The first takes three cells in a row to the planes of a line. The second takes the planes
    /// of four lines, one below the other, and then the two middle cells, to the next state of those.
    pub fn stages<const TERNARY: bool>(rule: &Rule) -> [Self; 2] {
        match Choice::of(rule) {
            Choice::Life => Self::counting::<TERNARY>(Life),
            Choice::HighLife => Self::counting::<TERNARY>(HighLife),
            Choice::DayAndNight => Self::counting::<TERNARY>(DayAndNight),
            Choice::AnyRule(circuit) => Self::counting::<TERNARY>(circuit),
            Choice::Program(program) => Self::derived(program.formula()),
        }
    }

    fn counting<const TERNARY: bool>(circuit: impl Counting) -> [Self; 2] {
        let gates = RefCell::default();
        let [first, centre, last] = Wire::<TERNARY>::inputs(&gates);
        let line = Line::of(first, centre, last);
        let line = Self { outputs: vec![line.odd.signal, line.mixed.signal], gates: gates.take() };
        let inputs: [_; 10] = Wire::<TERNARY>::inputs(&gates);
        let lines = array::from_fn(|line| Line { odd: inputs[2 * line], mixed: inputs[2 * line + 1] });
        let next = circuit.next(lines, [inputs[8], inputs[9]]);
        [line, Self { outputs: next.map(|wire| wire.signal).into(), gates: gates.take() }]
    }

    /// A line's planes are its three cells.
    fn derived(formula: &Formula) -> [Self; 2] {
        let gates = RefCell::default();
        let cells: [_; 12] = Wire::<true>::inputs(&gates);
        let next = |around: &[Wire<true>]| {
            let neighbours =
                array::from_fn(|i| if formula.counted[i] { around[NEIGHBOURS[i]] } else { Wire::splat(0) });
            let mut wires = [around, &tally(neighbours)].concat();
            for gate in &formula.gates {
                wires.push(Wire::gate(gate.table.into(), gate.operands.map(|operand| wires[operand])));
            }
            wires[wires.len() - 1].xor(Wire::splat(u64::from(formula.is_inverted).wrapping_neg())).signal
        };
        let line = Self { outputs: (0..3).map(Signal::Input).collect(), gates: Vec::new() };
        [line, Self { outputs: vec![next(&cells[..9]), next(&cells[3..])], gates: gates.take() }]
    }
}

#[derive(Clone, Copy)]
struct Wire<'a, const TERNARY: bool> {
    signal: Signal,
    /// Where gates are recorded. A constant has nowhere.
    gates: Option<&'a RefCell<Vec<Gate>>>,
}

impl<'a, const TERNARY: bool> Wire<'a, TERNARY> {
    fn inputs<const N: usize>(gates: &'a RefCell<Vec<Gate>>) -> [Self; N] {
        array::from_fn(|index| Self { signal: Signal::Input(index), gates: Some(gates) })
    }

    fn gate(table: i32, [a, b, c]: [Self; 3]) -> Self {
        let signals = [a.signal, b.signal, c.signal];
        let mut variables: Vec<_> =
            signals.into_iter().filter(|s| !matches!(s, Signal::Constant(_))).collect();
        variables.sort();
        variables.dedup();
        let whole = Gate::over(variables, table, signals);
        let needed = whole.operands.iter().enumerate().filter(|operand| whole.depends_on(operand.0));
        let gate = Gate::over(needed.map(|operand| *operand.1).collect(), table, signals);
        let gates = a.gates.or(b.gates).or(c.gates);
        let signal = match (&gate.operands[..], gates) {
            ([], _) | (_, None) => Signal::Constant(gate.table != 0),
            (&[only], _) if gate.table == 0xaa => only,
            (_, Some(gates)) => {
                let mut gates = gates.borrow_mut();
                Signal::Gate(gates.iter().position(|old| *old == gate).unwrap_or_else(|| {
                    gates.push(gate);
                    gates.len() - 1
                }))
            }
        };
        Self { signal, gates }
    }
}

impl Gate {
    /// Bit `4a + 2b + c` of `table`, as a function of `operands`. Any other signal is taken to be dead.
    fn over(operands: Vec<Signal>, table: i32, signals: [Signal; 3]) -> Self {
        let value = |case: u8, signal: Signal| match operands.iter().position(|&operand| operand == signal) {
            Some(place) => case >> place & 1,
            None => u8::from(signal == Signal::Constant(true)),
        };
        let entry = |case: u8| signals.iter().fold(0, |entry, &signal| 2 * entry + value(case, signal));
        let table = (0..8).map(|case| ((table >> entry(case) & 1) as u8) << case).sum();
        Self { operands, table }
    }

    fn depends_on(&self, place: usize) -> bool {
        (0..8).any(|case| self.table >> case & 1 != self.table >> (case ^ 1 << place) & 1)
    }
}

impl<const TERNARY: bool> Bits for Wire<'_, TERNARY> {
    const TERNARY: bool = TERNARY;

    fn splat(word: u64) -> Self {
        debug_assert!(word == 0 || word == u64::MAX);
        Self { signal: Signal::Constant(word != 0), gates: None }
    }

    fn and(self, other: Self) -> Self {
        Self::ternary::<0x88>(self, self, other)
    }

    fn or(self, other: Self) -> Self {
        Self::ternary::<0xee>(self, self, other)
    }

    fn xor(self, other: Self) -> Self {
        Self::ternary::<0x66>(self, self, other)
    }

    fn and_not(self, other: Self) -> Self {
        Self::ternary::<0x44>(self, self, other)
    }

    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::gate(TABLE, [a, b, c])
    }
}
