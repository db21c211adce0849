//! Soups that go quiet, beside the dense engine, which steps every cell.

use anyhow::{Result, ensure};

use crate::Bench;
use crate::report::{heading, median, row, significant, times};

/// Rows, columns, topology, density and steps.
const SOUPS: [(u64, u64, &str, &str, u64); 7] = [
    (4096, 4096, "walled", "50%", 2000),
    (4096, 4096, "walled", "50%", 5000),
    (4096, 4096, "walled", "50%", 20_000),
    (3001, 2999, "torus", "50%", 20_000),
    (12, 500_000, "walled", "50%", 20_000),
    (6000, 6000, "torus", "3%", 10_000),
    (20_000, 20_000, "walled", "1%", 1000),
];

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### Ageing soups\n");
    println!("Both runs must reach the same population.");
    heading(&["Soup", "Steps", "lifewarp", "`--engine dense`", "Gain"]);
    for (rows, cols, topology, density, steps) in SOUPS {
        let name = format!("{rows} × {cols} {topology} soup at {density}");
        if !bench.wants(&name) {
            continue;
        }
        let [rows, cols] =
            [rows, cols].map(|side| if bench.options.quick { side.div_ceil(32) } else { side });
        let (grid, seed, steps) =
            (format!("{rows}x{cols}"), bench.options.seed.to_string(), steps.to_string());
        let job = ["--soup", density, "--grid", &grid, "--topology", topology, "--seed", &seed, "-n", &steps];
        let [auto, dense] = ["auto", "dense"]
            .map(|engine| bench.lifewarp(engine, bench.threads).args(job).args(["--to", "population"]));
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..bench.options.runs {
            let (auto, dense) = (auto.timed()?, dense.timed()?);
            ensure!(auto.1 == dense.1, "{name}: auto leaves {} cells, and dense {}", auto.1, dense.1);
            ours.push(auto.0);
            theirs.push(dense.0);
        }
        let (ours, theirs) = (median(ours), median(theirs));
        row([name, steps, significant(ours), significant(theirs), times(Some(theirs / ours))]);
    }
    Ok(())
}
