//! Finds short circuits for lifewarp's kernels; `docs/circuits.md` describes the method.

mod construct;
mod netlist;
mod problem;
mod search;
mod table;
mod walk;

use clap::Parser;

use problem::{INPUT_NAMES, Target, Task};
use search::{rank, search};

/// Searches for a short circuit that serves two neighbouring cells, and prints it as Rust.
#[derive(Parser)]
struct Arguments {
    /// A rule such as B3/S23, or `total` for the population of a 3 x 3 square
    target: Target,
    /// Use three-input gates
    #[arg(long)]
    ternary: bool,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many searches to make, each with the next seed
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    searches: u64,
    /// How many circuits with free shared signals each search tries to complete
    #[arg(long, default_value_t = 20)]
    rounds: u64,
}

fn main() {
    let Arguments { target, ternary, seed, searches, rounds } = Arguments::parse();
    let found = (0..searches).map(|index| {
        let seed = seed.wrapping_add(index);
        let netlist = search(Task { target, ternary }, seed, rounds);
        eprintln!("seed {seed}: {} gates, depth {}", netlist.gates.len(), netlist.depth());
        (seed, netlist)
    });
    let (seed, best) = found.min_by_key(|(_, netlist)| rank(netlist)).expect("there is at least one search");
    println!("// seed {seed}: {} gates, depth {}", best.gates.len(), best.depth());
    println!("{}", best.to_rust(&INPUT_NAMES));
}
