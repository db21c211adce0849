//! A random walk among correct circuits.
//!
//! A move picks a gate, finds the cases in which its value reaches an output, and expresses it anew
//! from other signals with no, one or two gates. Gates that nothing reads any longer are dropped.

use fastrand::Rng;

use crate::netlist::{Gate, Netlist, Signal};
use crate::problem::Problem;
use crate::table::Table;

/// The cases in which a signal must be set, and those in which it must be clear.
#[derive(Clone, Copy)]
struct Need<const WORDS: usize> {
    on: Table<WORDS>,
    off: Table<WORDS>,
}

impl<const WORDS: usize> Need<WORDS> {
    fn within(self, cases: Table<WORDS>) -> Self {
        Self { on: self.on & cases, off: self.off & cases }
    }

    fn split(self, by: Table<WORDS>) -> [Self; 2] {
        [self.within(!by), self.within(by)]
    }

    /// Whether no constant meets it.
    fn varies(self) -> bool {
        self.on.any() && self.off.any()
    }
}

/// How many gates longer than the best so far a circuit may become.
const SLACK: usize = 4;

pub struct Walk {
    pub rng: Rng,
    pub ternary: bool,
}

impl Walk {
    /// The last circuit met of the least `rank`, which is a cost and a tie-break. The walk ends after
    /// `patience` moves without a lower cost.
    pub fn run<const WORDS: usize>(
        &mut self,
        problem: &Problem<WORDS>,
        start: Netlist,
        patience: u64,
        rank: impl Fn(&Netlist) -> (usize, usize),
    ) -> Netlist {
        let (mut best, mut best_rank) = (start.clone(), rank(&start));
        let mut tables = start.simulate(&problem.inputs);
        let mut current = start;
        let mut fruitless = 0;
        while fruitless < patience && !current.gates.is_empty() {
            fruitless += 1;
            let Some(next) = self.neighbour(&current, &tables) else { continue };
            let next_rank = rank(&next);
            if next_rank.0 > best_rank.0 + SLACK {
                continue;
            }
            if next_rank.0 < best_rank.0 {
                fruitless = 0;
            }
            if next_rank <= best_rank {
                (best, best_rank) = (next.clone(), next_rank);
            }
            tables = next.simulate(&problem.inputs);
            current = next;
        }
        best
    }

    fn neighbour<const WORDS: usize>(
        &mut self,
        netlist: &Netlist,
        tables: &[Table<WORDS>],
    ) -> Option<Netlist> {
        let old = self.rng.usize(netlist.inputs..tables.len());
        let downstream = netlist.reached_from(|signal| signal == old);
        let need = need_of(old, netlist, tables, &downstream);
        let mut usable: Vec<_> = (0..tables.len()).filter(|&signal| !downstream[signal]).collect();
        self.rng.shuffle(&mut usable);

        let meets = |&&signal: &&Signal| !(need.on & !tables[signal] | need.off & tables[signal]).any();
        if let Some(&equal) = usable.iter().find(meets) {
            return Some(netlist.redirected(old, equal));
        }
        let mut grown = netlist.clone();
        // Two gates lengthen the circuit, which leads out of local minima. Ternary ones are easier to find.
        if self.rng.u32(..if self.ternary { 12 } else { 4 }) == 0 {
            grown.gates.extend((0..8).find_map(|_| self.two_gates(need, &mut usable, tables))?);
        } else {
            grown.gates.push(self.one_gate(need, &usable, tables)?);
        }
        Some(grown.redirected(old, grown.inputs + grown.gates.len() - 1))
    }

    /// The first gate on `usable` that meets `need`.
    fn one_gate<const WORDS: usize>(
        &mut self,
        need: Need<WORDS>,
        usable: &[Signal],
        tables: &[Table<WORDS>],
    ) -> Option<Gate> {
        for (index, &a) in usable.iter().enumerate() {
            let halves = need.split(tables[a]);
            for (index, &b) in usable.iter().enumerate().skip(index + 1) {
                if !self.ternary {
                    if let Some(function) = self.function_for(&halves, tables[b]) {
                        return Some(Gate { operands: [a, a, b], function: function * 0x11 });
                    }
                    continue;
                }
                let quarters = halves.map(|half| half.split(tables[b]));
                for &c in &usable[index + 1..] {
                    if let Some(function) = self.function_for(quarters.as_flattened(), tables[c]) {
                        return Some(Gate { operands: [a, b, c], function });
                    }
                }
            }
        }
        None
    }

    /// A gate's function, given the need for each value of its operands before the `last`.
    fn function_for<const WORDS: usize>(&mut self, parts: &[Need<WORDS>], last: Table<WORDS>) -> Option<u8> {
        if parts.iter().any(|part| part.within(last).varies() || part.within(!last).varies()) {
            return None;
        }
        let entries = parts.iter().flat_map(|part| part.split(last)).enumerate().skip(1);
        Some(entries.fold(0, |function, (index, entry)| {
            function | u8::from(entry.on.any() || !entry.off.any() && self.rng.bool()) << index
        }))
    }

    /// Chooses the second gate and all but its last operand at random; the first must supply that one.
    fn two_gates<const WORDS: usize>(
        &mut self,
        need: Need<WORDS>,
        usable: &mut [Signal],
        tables: &[Table<WORDS>],
    ) -> Option<[Gate; 2]> {
        self.rng.shuffle(usable);
        let (a, b) = (usable[0], usable[usize::from(self.ternary)]);
        let quarters = need.split(tables[a]).map(|half| half.split(tables[b]));
        let mut rest = Need { on: Table::ZERO, off: Table::FIRST_CASE };
        let mut function = 0;
        for (index, part) in quarters.as_flattened().iter().enumerate() {
            let entries = if !part.varies() {
                if part.on.any() { 0b11 } else { 0b00 }
            } else if index == 0 || self.rng.bool() {
                rest = Need { on: rest.on | part.on, off: rest.off | part.off };
                0b10
            } else {
                rest = Need { on: rest.on | part.off, off: rest.off | part.on };
                0b01
            };
            function |= entries << (2 * index);
        }
        if !self.ternary {
            function = (function & 0b11 | function >> 6 << 2) * 0x11;
        }
        let first = self.one_gate(rest, usable, tables)?;
        Some([first, Gate { operands: [a, b, tables.len()], function }])
    }
}

/// Flips `signal` to see in which cases an output notices.
fn need_of<const WORDS: usize>(
    signal: Signal,
    netlist: &Netlist,
    tables: &[Table<WORDS>],
    downstream: &[bool],
) -> Need<WORDS> {
    let mut flipped = tables.to_vec();
    flipped[signal] = !tables[signal];
    for later in (signal + 1..tables.len()).filter(|&later| downstream[later]) {
        flipped[later] = netlist.gates[later - netlist.inputs].evaluate(&flipped);
    }
    let noticed =
        netlist.outputs.iter().fold(Table::ZERO, |any, &output| any | (flipped[output] ^ tables[output]));
    // The first case is empty space, where every gate must give zero.
    Need { on: tables[signal], off: !tables[signal] }.within(noticed | Table::FIRST_CASE)
}
