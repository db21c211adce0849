//! What a circuit must compute, as truth tables over the cases that can occur.
//!
//! The *whole* form has the kernels' four lines and two centres. The *half* form has one centre and its
//! three lines; its tables are far smaller, and two copies of a solution make a whole one, sharing the
//! gates that read only the two inner lines.

use std::str::FromStr;

use crate::netlist::Netlist;
use crate::table::Table;

/// The inputs of the whole form. Those of the half form are the first `HALF_INPUTS`.
pub const INPUT_NAMES: [&str; 10] = [
    "a.odd",
    "a.mixed",
    "b.odd",
    "b.mixed",
    "outer.odd",
    "outer.mixed",
    "centre",
    "outer2.odd",
    "outer2.mixed",
    "centre2",
];
pub const INNER_INPUTS: usize = 4;
pub const HALF_INPUTS: usize = 7;

/// What is wanted for each centre.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// Its next state. Each field is a set of neighbour counts.
    Rule { birth: u32, survival: u32 },
    /// The four bits of the population of its 3 × 3 square.
    Total,
}

impl Target {
    pub fn outputs(self) -> usize {
        if matches!(self, Self::Total) { 4 } else { 1 }
    }

    /// All outputs as the bits of a number.
    pub fn value(self, total: u32, alive: bool) -> u32 {
        match self {
            Self::Total => total,
            Self::Rule { survival, .. } if alive => survival << 1 >> total & 1,
            Self::Rule { birth, .. } => birth >> total & 1,
        }
    }
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let counts =
            |digits: &str| digits.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?));
        let rule = || {
            let (birth, survival) = text.strip_prefix('B')?.split_once("/S")?;
            let (birth, survival) = (counts(birth)?, counts(survival)?);
            (birth & 1 == 0 && birth | survival != 0).then_some(Self::Rule { birth, survival })
        };
        match text {
            "total" => Ok(Self::Total),
            _ => rule().ok_or("expected `total`, or a rule such as B36/S23 with some counts but without B0"),
        }
    }
}

/// A function of the inner lines that a circuit may use for free: the set of their sums that make it true.
#[derive(Clone, Copy)]
pub struct Gift(u32);

impl Gift {
    /// All that do not tell apart two sums which `target` treats alike.
    pub fn all_for(target: Target) -> Vec<Self> {
        let effect =
            |sum| [false, true].map(|alive| [0, 1, 2, 3].map(|outer| target.value(sum + outer, alive)));
        let is_useful = |gift: &Self| {
            (0..6).all(|sum| effect(sum) != effect(sum + 1) || gift.value(sum) == gift.value(sum + 1))
        };
        (1..64).map(|sums| Self(sums << 1)).filter(is_useful).collect()
    }

    pub fn value(self, sum: u32) -> bool {
        self.0 >> sum & 1 == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Case {
    /// The live cells in each line.
    inner: [u32; 2],
    outer: [u32; 2],
    centres: [bool; 2],
}

impl Case {
    /// Empty space comes first.
    fn all() -> impl Iterator<Item = Self> {
        let cases = (0..1 << 10).map(|bits: u32| Self {
            inner: [bits & 3, bits >> 2 & 3],
            outer: [bits >> 4 & 3, bits >> 6 & 3],
            centres: [bits >> 8 & 1 == 1, bits >> 9 == 1],
        });
        cases.filter(|case| (0..2).all(|side| case.inner[side] != if case.centres[side] { 0 } else { 3 }))
    }

    fn inner_sum(self) -> u32 {
        self.inner[0] + self.inner[1]
    }
}

#[derive(Clone, Copy)]
pub struct Task {
    pub target: Target,
    pub ternary: bool,
}

impl Task {
    /// The planes of a line as lifewarp's `Line` has them, `odd` in bit 0. This is its own inverse.
    pub fn recode(self, count: u32) -> u32 {
        if self.ternary { count } else { count ^ (count & 1) << 1 }
    }

    pub fn whole(self) -> Problem<9> {
        self.over(&Case::all().collect::<Vec<_>>(), INPUT_NAMES.len(), 2)
    }

    /// The half form, with one more input for each of `gifts`.
    pub fn half(self, gifts: &[Gift]) -> Problem<2> {
        // The centre may lie in either inner line.
        let mut cases: Vec<_> = Case::all()
            .filter(|case| case.outer[1] == 0)
            .flat_map(|case| case.centres.map(|centre| Case { centres: [centre; 2], ..case }))
            .collect();
        cases.sort();
        cases.dedup();
        let mut problem = self.over(&cases, HALF_INPUTS, 1);
        problem
            .inputs
            .extend(gifts.iter().map(|gift| Table::of(&cases, |case| gift.value(case.inner_sum()))));
        problem
    }

    fn over<const WORDS: usize>(self, cases: &[Case], inputs: usize, centres: usize) -> Problem<WORDS> {
        let input_bits = |case: &Case| {
            let side = |side: usize| self.recode(case.outer[side]) | u32::from(case.centres[side]) << 2;
            self.recode(case.inner[0]) | self.recode(case.inner[1]) << 2 | side(0) << 4 | side(1) << 7
        };
        let output_bits = |case: &Case| {
            let side =
                |side: usize| self.target.value(case.inner_sum() + case.outer[side], case.centres[side]);
            side(0) | side(1) << self.target.outputs()
        };
        let tables = |count: usize, bits: &dyn Fn(&Case) -> u32| {
            (0..count).map(|index| Table::of(cases, |case| bits(case) >> index & 1 == 1)).collect()
        };
        Problem {
            inputs: tables(inputs, &input_bits),
            outputs: tables(centres * self.target.outputs(), &output_bits),
        }
    }
}

pub struct Problem<const WORDS: usize> {
    pub inputs: Vec<Table<WORDS>>,
    outputs: Vec<Table<WORDS>>,
}

impl<const WORDS: usize> Problem<WORDS> {
    pub fn is_solved_by(&self, netlist: &Netlist) -> bool {
        let tables = netlist.simulate(&self.inputs);
        netlist.outputs.iter().map(|&output| &tables[output]).eq(&self.outputs)
    }
}
