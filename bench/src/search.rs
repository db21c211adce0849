//! Searches of soups, beside the same soups settled one at a time.

use anyhow::{Result, ensure};

use crate::Bench;
use crate::process::Process;
use crate::report::{heading, median, row, times};

const OPEN_SPACE: &str = "settle --soup 50% --grid 16 --topology infinite";
/// The arguments, and how many soups take a second or two.
const SEARCHES: [(&str, u64); 8] = [
    ("search", 50_000),
    ("search --symmetry C2_4", 50_000),
    ("search --symmetry D8_1", 100_000),
    ("search --rule B36/S23", 50_000),
    ("search --rule B3678/S34678", 400_000),
    ("search --rule B2-a/S12", 10_000),
    ("search --rule B2/S", 400),
    (OPEN_SPACE, 30_000),
];
/// One at a time, only one part in so many of the soups is run.
const PARTS: u64 = 10;

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### Soups a second\n");
    println!("With `--engine tiles` the soups are settled one at a time, and must give the same output.");
    heading(&["Command", "One at a time", "One thread", "Gain", "All threads", "Gain over one"]);
    for (name, soups) in SEARCHES.into_iter().filter(|search| bench.wants(search.0)) {
        let soups = if bench.options.quick { soups / 200 + PARTS } else { soups };
        let command = |engine: &str, threads: usize, soups: u64| {
            let seed = bench.options.seed;
            let extent = match name {
                OPEN_SPACE => format!("--seeds {}..{}", seed << 32, (seed << 32) + soups),
                _ => format!("--json --root k_{seed}_ --soups {soups}"),
            };
            Process::new(&bench.program)
                .args(format!("{name} {extent} -q --engine {engine} --threads {threads}").split(' '))
        };
        let entrants = [("tiles", 1, soups / PARTS), ("auto", 1, soups), ("auto", bench.threads, soups)];
        let (expected, mut rates) = (command("auto", 1, soups / PARTS).output()?, [const { Vec::new() }; 3]);
        for _ in 0..bench.options.runs {
            let mut outputs = Vec::new();
            for ((engine, threads, soups), rates) in entrants.into_iter().zip(&mut rates) {
                let (seconds, output) = command(engine, threads, soups).timed()?;
                rates.push(soups as f64 / seconds);
                outputs.push(output);
            }
            ensure!(
                outputs[0].trim() == expected.trim() && outputs[1] == outputs[2],
                "`{name}` has different results"
            );
        }
        let [alone, one, all] = rates.map(median);
        let [first, second, third] = [alone, one, all].map(|rate| format!("{rate:.0}"));
        row([format!("`{name}`"), first, second, times(Some(one / alone)), third, times(Some(all / one))]);
    }
    Ok(())
}
