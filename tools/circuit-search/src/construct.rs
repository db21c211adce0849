//! Correct but long circuits, for walks to start from.

use crate::netlist::{AND, Netlist, Signal, XOR};
use crate::problem::{Gift, HALF_INPUTS, INPUT_NAMES, Task};

/// A solution of the half form that ignores its `gifts`: ripple adders, then the target's normal form.
pub fn plain_solution(task: Task, gifts: &[Gift]) -> Netlist {
    let mut netlist = Netlist::new(HALF_INPUTS + gifts.len());
    let [a, b, outer] = [0, 2, 4]
        .map(|odd| [odd, add_normal_form(&mut netlist, &[odd, odd + 1], |planes| task.recode(planes) >= 2)]);
    let inner = add_sum(&mut netlist, &a, b);
    let mut variables = add_sum(&mut netlist, &inner, outer);
    variables.push(HALF_INPUTS - 1);
    for index in 0..task.target.outputs() {
        let value = |bits| task.target.value(bits & 15, bits >= 16) >> index & 1 == 1;
        let output = add_normal_form(&mut netlist, &variables, value);
        netlist.outputs.push(output);
    }
    netlist
}

/// A solution of the half form that computes the `gifts` which `given` had for free.
pub fn repaid(task: Task, given: &Netlist, gifts: &[Gift]) -> Netlist {
    let mut half = Netlist::new(HALF_INPUTS);
    let mut names: Vec<_> = (0..HALF_INPUTS).collect();
    for gift in gifts {
        let value = |planes| gift.value(task.recode(planes & 3) + task.recode(planes >> 2));
        names.push(add_normal_form(&mut half, &[0, 1, 2, 3], value));
    }
    half.append(given, names);
    half.redirected(0, 0)
}

/// A solution of the whole form.
pub fn doubled(half: &Netlist) -> Netlist {
    let mut whole = Netlist::new(INPUT_NAMES.len());
    whole.append(half, vec![0, 1, 2, 3, 4, 5, 6]);
    whole.append(half, vec![0, 1, 2, 3, 7, 8, 9]);
    whole
}

/// Adds a function as an exclusive or of products of `variables`. It must be false at 0, but not everywhere.
fn add_normal_form(netlist: &mut Netlist, variables: &[Signal], value: impl Fn(u32) -> bool) -> Signal {
    let mut sum = None;
    for product in 1..1 << variables.len() {
        if (0..=product).filter(|&subset| subset & !product == 0 && value(subset)).count() % 2 == 1 {
            let factors =
                (0..variables.len()).filter(|bit| product >> bit & 1 == 1).map(|bit| variables[bit]);
            let term = factors.reduce(|b, c| netlist.add_two_input(AND, b, c));
            sum = sum.into_iter().chain(term).reduce(|b, c| netlist.add_two_input(XOR, b, c));
        }
    }
    sum.expect("the function is true somewhere")
}

/// Numbers have their lowest bit first.
fn add_sum(netlist: &mut Netlist, number: &[Signal], line: [Signal; 2]) -> Vec<Signal> {
    let mut bits = Vec::new();
    let mut carry = None;
    for (place, &first) in number.iter().enumerate() {
        let mut bit = first;
        for addend in line.get(place).copied().into_iter().chain(carry.take()) {
            let overflow = netlist.add_two_input(AND, bit, addend);
            carry = Some(carry.map_or(overflow, |other| netlist.add_two_input(XOR, other, overflow)));
            bit = netlist.add_two_input(XOR, bit, addend);
        }
        bits.push(bit);
    }
    bits.extend(carry);
    bits
}
