//! Circuits as lists of gates.

use std::fmt::Write;

use crate::table::Table;

/// Inputs are numbered first, then gates.
pub type Signal = usize;

pub const AND: u8 = 0x88;
pub const XOR: u8 = 0x66;

/// Bit `4a + 2b + c` of `function` is the output for operands `[a, b, c]`.
///
/// A two-input gate ignores `a` and repeats `b` there. Bit 0 is always clear. That loses no circuit, as
/// a negation can be pushed into the gates that read it, and leaves only and, or, xor and and-not.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Gate {
    pub operands: [Signal; 3],
    pub function: u8,
}

impl Gate {
    pub fn evaluate<const WORDS: usize>(self, tables: &[Table<WORDS>]) -> Table<WORDS> {
        let [a, b, c] = self.operands.map(|signal| tables[signal]);
        let bit = |index: u8| Table::splat(self.function >> index & 1 == 1);
        let half = |at| b.select(c.select(bit(at + 3), bit(at + 2)), c.select(bit(at + 1), bit(at)));
        if self.is_two_input() { half(0) } else { a.select(half(4), half(0)) }
    }

    fn is_two_input(self) -> bool {
        self.function >> 4 == self.function & 15
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Netlist {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl Netlist {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::with_capacity(32), outputs: Vec::new() }
    }

    /// Adds `gate` unless it is there already.
    fn add(&mut self, gate: Gate) -> Signal {
        let index = self.gates.iter().position(|&old| old == gate).unwrap_or_else(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        });
        self.inputs + index
    }

    pub fn add_two_input(&mut self, function: u8, b: Signal, c: Signal) -> Signal {
        self.add(Gate { operands: [b, b, c], function })
    }

    /// Adds the gates and outputs of `other`, whose inputs are the signals in `names`.
    pub fn append(&mut self, other: &Self, mut names: Vec<Signal>) {
        for &gate in &other.gates {
            names.push(self.add(Gate { operands: gate.operands.map(|operand| names[operand]), ..gate }));
        }
        self.outputs.extend(other.outputs.iter().map(|&output| names[output]));
    }

    /// Every signal's table. Gates must come after their operands.
    pub fn simulate<const WORDS: usize>(&self, inputs: &[Table<WORDS>]) -> Vec<Table<WORDS>> {
        let mut tables = Vec::with_capacity(self.inputs + self.gates.len());
        tables.extend(inputs);
        for gate in &self.gates {
            tables.push(gate.evaluate(&tables));
        }
        tables
    }

    /// Only the gates that an output needs, each after its operands, with `from` read as `to`.
    pub fn redirected(&self, from: Signal, to: Signal) -> Self {
        let mut copy = Self::new(self.inputs);
        let mut names: Vec<_> = (0..self.inputs).map(Some).collect();
        names.resize(self.inputs + self.gates.len(), None);
        for &output in &self.outputs {
            let output = self.copy_cone(output, (from, to), &mut names, &mut copy);
            copy.outputs.push(output);
        }
        copy
    }

    fn copy_cone(
        &self,
        signal: Signal,
        (from, to): (Signal, Signal),
        names: &mut [Option<Signal>],
        copy: &mut Self,
    ) -> Signal {
        let signal = if signal == from { to } else { signal };
        if let Some(name) = names[signal] {
            return name;
        }
        let gate = self.gates[signal - self.inputs];
        let operands = gate.operands.map(|operand| self.copy_cone(operand, (from, to), names, copy));
        copy.gates.push(Gate { operands, ..gate });
        *names[signal].insert(copy.inputs + copy.gates.len() - 1)
    }

    /// For each signal, whether it depends on one of `sources`.
    pub fn reached_from(&self, sources: impl Fn(Signal) -> bool) -> Vec<bool> {
        let mut reached: Vec<_> = (0..self.inputs + self.gates.len()).map(sources).collect();
        for (index, gate) in self.gates.iter().enumerate() {
            reached[self.inputs + index] |= gate.operands.iter().any(|&operand| reached[operand]);
        }
        reached
    }

    pub fn depth(&self) -> usize {
        let mut depths = vec![0; self.inputs];
        for gate in &self.gates {
            depths.push(1 + gate.operands.iter().fold(0, |depth, &operand| depths[operand].max(depth)));
        }
        depths.into_iter().fold(0, usize::max)
    }

    /// Statements in terms of lifewarp's `Bits`.
    pub fn to_rust(&self, input_names: &[&str]) -> String {
        let mut names: Vec<_> = input_names.iter().map(|&name| name.to_owned()).collect();
        let mut code = String::new();
        for (index, gate) in self.gates.iter().enumerate() {
            let [a, b, c] = gate.operands.map(|operand| &names[operand]);
            let value = match gate.function {
                AND => format!("{b}.and({c})"),
                XOR => format!("{b}.xor({c})"),
                0xee => format!("{b}.or({c})"),
                0x44 => format!("{b}.and_not({c})"),
                0x22 => format!("{c}.and_not({b})"),
                function => format!("B::ternary::<{function:#04x}>({a}, {b}, {c})"),
            };
            writeln!(code, "let g{index} = {value};").expect("a string takes any text");
            names.push(format!("g{index}"));
        }
        let outputs: Vec<_> = self.outputs.iter().map(|&output| names[output].as_str()).collect();
        format!("{code}[{}]", outputs.join(", "))
    }
}
