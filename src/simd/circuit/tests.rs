use std::cell::RefCell;
use std::{array, iter};

use super::*;
use crate::Rule;
use crate::rule::CENTRE;

fn general(rule: Rule) -> AnyRule {
    AnyRule::new(rule.counts().unwrap())
}

/// The general circuit as the dense engine runs it.
#[derive(Clone, Copy)]
struct Jumping(AnyRule);

impl Counting for Jumping {
    fn next<B: Bits>(&self, [first, a, b, last]: [Line<B>; 4], centres: [B; 2]) -> [B; 2] {
        self.0.next_by_jumps([total(a, b, first), total(a, b, last)], centres)
    }
}

/// A word that takes the three-input circuits.
#[derive(Clone, Copy)]
struct Ternary(u64);

impl Bits for Ternary {
    const TERNARY: bool = true;

    fn splat(word: u64) -> Self {
        Self(word)
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    fn and_not(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

fn step<B: Bits>(circuit: impl Counting, cells: [u64; 12]) -> [B; 2] {
    let cells = cells.map(B::splat);
    let lines = array::from_fn(|line| Line::of(cells[3 * line], cells[3 * line + 1], cells[3 * line + 2]));
    circuit.next(lines, [cells[4], cells[7]])
}

/// Every block of 4 × 3 cells, 64 to a word.
struct Blocks {
    cells: [u64; 12],
    /// For each centre and each neighbour count (plus 9 if the centre is alive), the blocks that have it.
    cases: [[u64; 18]; 2],
}

impl Blocks {
    fn all() -> Vec<Self> {
        let batch = |batch: u32| {
            let word =
                |has: &dyn Fn(u32) -> bool| (0..64).map(|bit| u64::from(has(64 * batch + bit)) << bit).sum();
            let case_of = |square: u32| (square & 0b111_101_111).count_ones() + 9 * (square >> 4 & 1);
            Self {
                cells: array::from_fn(|cell| word(&|block| block >> cell & 1 == 1)),
                cases: [0, 3]
                    .map(|skip| array::from_fn(|case| word(&|block| case_of(block >> skip) == case as u32))),
            }
        };
        (0..64).map(batch).collect()
    }

    fn check(&self, circuit: impl Counting, rule: Rule) {
        let cells = |case: u16| {
            let around = (1 << (case % 9)) - 1;
            around & 0xf | around >> 4 << 5 | (case / 9 * CENTRE)
        };
        let living = (0..18).filter(|&case| rule.next(cells(case)));
        let expected = self.cases.map(|cases| living.clone().map(|case| cases[case as usize]).sum::<u64>());
        assert_eq!(step::<u64>(circuit, self.cells), expected, "{rule} in two-input gates");
        assert_eq!(
            step::<Ternary>(circuit, self.cells).map(|next| next.0),
            expected,
            "{rule} in three-input gates"
        );
    }
}

#[test]
fn the_fixed_circuits_are_right_on_every_neighbourhood() {
    for blocks in Blocks::all() {
        blocks.check(Life, Rule::LIFE);
        blocks.check(HighLife, Rule::HIGHLIFE);
        blocks.check(DayAndNight, Rule::DAY_AND_NIGHT);
    }
}

#[test]
fn the_general_circuit_is_right_for_every_rule_on_every_neighbourhood() {
    let all = Blocks::all();
    for sets in 0..1_u32 << 18 {
        let counts = |set: u32| (0..9).filter(move |count| set >> count & 1 == 1);
        let rule = Rule::new(counts(sets), counts(sets >> 9)).unwrap();
        let circuit = general(rule);
        all.iter().for_each(|blocks| blocks.check(circuit, rule));
        all.iter().skip(sets as usize % 7).step_by(7).for_each(|blocks| blocks.check(Jumping(circuit), rule));
    }
}

thread_local! {
    /// The distinct operations so far, as truth table and operands.
    static OPERATIONS: RefCell<Vec<(i32, [u64; 3])>> = const { RefCell::new(Vec::new()) };
}

/// The name of a value. As in compiled code, repeating an operation on the same operands is free.
#[derive(Clone, Copy)]
struct Counted<const TERNARY: bool>(u64);

impl<const TERNARY: bool> Bits for Counted<TERNARY> {
    const TERNARY: bool = TERNARY;

    fn splat(word: u64) -> Self {
        Self(word)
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
        assert!(TERNARY || a.0 == b.0, "a three-input gate in a two-input circuit");
        let operation = (TABLE, [a.0, b.0, c.0]);
        OPERATIONS.with_borrow_mut(|done| {
            let index = done.iter().position(|&old| old == operation).unwrap_or_else(|| {
                done.push(operation);
                done.len() - 1
            });
            Self(1000 + index as u64)
        })
    }
}

fn inputs<B: Bits>() -> impl FnMut() -> B {
    let mut names = 1..;
    move || B::splat(names.next().unwrap())
}

fn gates<B: Bits>(circuit: impl Counting) -> usize {
    let mut input = inputs::<B>();
    circuit.next(array::from_fn(|_| Line { odd: input(), mixed: input() }), [input(), input()]);
    OPERATIONS.take().len()
}

#[test]
fn gate_counts_are_as_documented() {
    fn both(circuit: impl Counting) -> [usize; 2] {
        [gates::<Counted<false>>(circuit), gates::<Counted<true>>(circuit)]
    }
    assert_eq!(both(Life), [25, 11]);
    assert_eq!(both(HighLife), [28, 13]);
    assert_eq!(both(DayAndNight), [26, 14]);
    // No two of this rule's products are equal, so none is merged.
    assert_eq!(both(general(Rule::new([3, 6, 7, 8], [1, 2, 4, 5, 6]).unwrap())), [60, 31]);
}

#[test]
fn sliding_lines_share_their_differences() {
    fn ten_lines<B: Bits>() -> usize {
        for cells in iter::repeat_with(inputs::<B>()).take(12).collect::<Vec<_>>().windows(3) {
            Line::of(cells[0], cells[1], cells[2]);
        }
        OPERATIONS.take().len()
    }
    assert_eq!([ten_lines::<Counted<false>>(), ten_lines::<Counted<true>>()], [31, 20]);
}

#[cfg(feature = "gpu")]
#[test]
fn the_netlists_for_a_gpu_are_right_on_every_neighbourhood() {
    use netlist::{Netlist, Signal};

    fn evaluate(netlist: &Netlist, inputs: &[u64]) -> Vec<u64> {
        let value = |signal: Signal, gates: &[u64]| match signal {
            Signal::Constant(alive) => u64::from(alive).wrapping_neg(),
            Signal::Input(index) => inputs[index],
            Signal::Gate(index) => gates[index],
        };
        let mut gates = Vec::new();
        for gate in &netlist.gates {
            let term = |case: u8| {
                let literal = |(place, &operand)| {
                    value(operand, &gates) ^ u64::from(case >> place & 1u8).wrapping_sub(1)
                };
                (0u8..).zip(&gate.operands).map(literal).fold(u64::MAX, u64::and)
            };
            gates.push((0..8).filter(|case| gate.table >> case & 1 == 1).map(term).fold(0, u64::or));
        }
        netlist.outputs.iter().map(|&signal| value(signal, &gates)).collect()
    }

    fn check<const TERNARY: bool>(rule: Rule, all: &[Blocks]) {
        let [line, next] = Netlist::stages::<TERNARY>(&rule);
        for Blocks { cells, .. } in all {
            let planes = cells.chunks(3).flat_map(|cells| evaluate(&line, cells));
            let inputs: Vec<_> = planes.chain([cells[4], cells[7]]).collect();
            let around = |skip: usize, bit: u32| {
                (0..9).map(|cell| (cells[skip + cell] >> bit & 1) << cell).sum::<u64>()
            };
            let expected = [0, 3].map(|skip| {
                (0..64).map(|bit| u64::from(rule.next(around(skip, bit) as u16)) << bit).sum::<u64>()
            });
            assert_eq!(evaluate(&next, &inputs), expected, "{rule}");
        }
    }

    let all = Blocks::all();
    let counts = |set: u32| (0..9).filter(move |count| set >> count & 1 == 1);
    let others =
        (0..1_u32 << 18).step_by(267).map(|sets| Rule::new(counts(sets), counts(sets >> 9)).unwrap());
    for rule in others.chain(
        ["Life", "HighLife", "DayNight", "B2-a/S12", "B02/S34H", "W110"].map(|text| text.parse().unwrap()),
    ) {
        check::<false>(rule, &all);
        check::<true>(rule, &all);
    }
}
