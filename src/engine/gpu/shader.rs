//! Writes the shaders, in WGSL. The fixed parts are in `wgsl/`, and the rule is the processor's circuit.

use std::sync::LazyLock;

use crate::Rule;
use crate::simd::{Netlist, Signal};

const BAND: &str = include_str!("wgsl/band.wgsl");

/// What one lane holds in registers: five words for each word of its unit and each generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// In a unit: 2 or 4.
    pub words: u32,
    /// The generations in a pass.
    pub depth: u32,
    /// Whether the circuit has three-input gates. WGSL has none, but some cards fuse them again.
    pub ternary: bool,
}

/// All that a stepping shader depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Program {
    pub shape: Shape,
    pub rule: Rule,
    pub walled: bool,
    pub subgroups: bool,
    /// In a workgroup: a power of two.
    pub lanes: u32,
}

pub(super) fn chores() -> String {
    [BAND, include_str!("wgsl/chores.wgsl")].concat()
}

impl Program {
    pub fn source(self) -> String {
        let unit = match self.shape.words {
            2 => include_str!("wgsl/two_words.wgsl"),
            _ => include_str!("wgsl/four_words.wgsl"),
        };
        let (team, lane_parameter, lane) = if self.subgroups {
            (include_str!("wgsl/subgroup.wgsl"), "@builtin(subgroup_invocation_id) lane: u32,", "lane")
        } else {
            (include_str!("wgsl/workgroup.wgsl"), "", "index")
        };
        // Masks cost a fifth of the time, so workgroups that are clear of the walls have a copy without them.
        let (sweep, by_wall) = if self.walled {
            (
                "if is_near_wall(first) { by_wall(place); } else { inland(place); }",
                self.sweep("by_wall", true),
            )
        } else {
            ("inland(place);", String::new())
        };
        let [line, rule] = if self.shape.ternary {
            Netlist::stages::<true>(&self.rule)
        } else {
            Netlist::stages::<false>(&self.rule)
        };
        let fields =
            |prefix: &'static str| (0..line.outputs.len()).map(move |plane| format!("{prefix}plane{plane}"));
        let planes =
            ["first.", "a.", "b.", "last."].into_iter().flat_map(fields).collect::<Vec<_>>().join(" ");
        let step = include_str!("wgsl/step.wgsl")
            .replace("$depth", &format!("{}u", self.shape.depth))
            .replace("$lanes", &format!("{}u", self.lanes))
            .replace("$planes", &fields("").map(|field| field + ": Unit,").collect::<String>())
            .replace("$line", &body(&line, "first centre last", "Line"))
            .replace("$rule", &body(&rule, &format!("{planes} centres.upper centres.lower"), "Pair"))
            .replace("$lane_parameter", lane_parameter)
            .replace("$lane", lane)
            .replace("$sweep", sweep);
        [BAND, unit, team, &step, &self.sweep("inland", false), &by_wall].concat()
    }

    /// The generations are written out, each with a variable of its own: an array might not stay in registers.
    fn sweep(self, name: &str, masked: bool) -> String {
        let mask = |lag: u32| masked.then(|| format!("rows = within_walls(rows, row - {lag}u, place.live);"));
        let step = |stage: u32| [Some(format!("rows = generation(&stage{stage}, rows);")), mask(stage + 1)];
        let stages: Vec<_> = (0..self.shape.depth).map(|stage| format!("var stage{stage}: Stage;")).collect();
        let generations: Vec<_> =
            [mask(0)].into_iter().chain((0..self.shape.depth).flat_map(step)).flatten().collect();
        let turn = include_str!("wgsl/turn.wgsl").replace("$generations", &generations.join("\n"));
        // Over two turns a stage's lines return to the registers that they began in. With one turn they must
        // be copied back, and a deep pass runs out of registers.
        let turns = if self.shape.depth < 4 { 1 } else { 2 };
        include_str!("wgsl/sweep.wgsl")
            .replace("$name", name)
            .replace("$stages", &stages.join("\n"))
            .replace("$turns", &turn.repeat(turns))
    }
}

/// The statements of a function that returns a circuit's outputs in the struct called `result`.
fn body(netlist: &Netlist, inputs: &str, result: &str) -> String {
    let inputs: Vec<_> = inputs.split(' ').collect();
    let name = |signal: Signal| match signal {
        Signal::Constant(alive) => format!("Unit({}u)", if alive { u32::MAX } else { 0 }),
        Signal::Input(index) => inputs[index].to_owned(),
        Signal::Gate(index) => format!("g{index}"),
    };
    let mut text = String::new();
    for (index, gate) in netlist.gates.iter().enumerate() {
        let operands = (0..).zip(&gate.operands);
        let formula = operands
            .fold(FORMULAS[usize::from(gate.table)].clone(), |formula, (place, &operand)| {
                formula.replace(&format!("${place}"), &name(operand))
            });
        text += &format!("let g{index} = {formula};\n");
    }
    let outputs: Vec<_> = netlist.outputs.iter().copied().map(name).collect();
    text + &format!("return {result}({});", outputs.join(", "))
}

/// For each truth table, a cheapest formula in `$0`, `$1` and `$2`.
///
/// Exclusive or is counted a little dearer than it is. That keeps it out of the majority, which would
/// otherwise share a term with the parity beside it and stop both from being fused.
static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut formulas = vec![String::new(); 256];
    // The tables found so far, by cost.
    let mut levels: Vec<Vec<u8>> = vec![vec![0xaa, 0xcc, 0xf0]];
    for (place, table) in levels[0].iter().enumerate() {
        formulas[usize::from(*table)] = format!("${place}");
    }
    type Operator = (char, usize, fn(u8, u8) -> u8);
    let operators: [Operator; 3] = [('&', 3, |a, b| a & b), ('|', 3, |a, b| a | b), ('^', 4, |a, b| a ^ b)];
    while formulas.iter().any(String::is_empty) {
        let (cost, mut found) = (levels.len(), Vec::new());
        let mut offer = |table: u8, write: &dyn Fn(&[String]) -> String| {
            if formulas[usize::from(table)].is_empty() {
                formulas[usize::from(table)] = write(&formulas);
                found.push(table);
            }
        };
        for &a in &levels[cost - 1] {
            offer(!a, &|known| format!("~{}", known[usize::from(a)]));
        }
        for (symbol, price, apply) in operators.into_iter().filter(|operator| operator.1 <= cost) {
            for (left, right) in levels.iter().zip(levels[..=cost - price].iter().rev()) {
                for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
                    offer(apply(a, b), &|known| {
                        format!("({} {symbol} {})", known[usize::from(a)], known[usize::from(b)])
                    });
                }
            }
        }
        levels.push(found);
    }
    formulas
});
