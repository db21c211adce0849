//! The dense engine's cell updates per second on young soups.

use anyhow::{Context, Result, ensure};

use crate::process::Process;
use crate::race::same_cells;
use crate::report::{heading, median, row, significant};
use crate::{Bench, peak};

#[derive(Clone, Copy)]
struct Soup {
    rows: u64,
    cols: u64,
    steps: u64,
}

const SOUPS: [Soup; 3] = [
    Soup { rows: 4096, cols: 4096, steps: 2048 },
    Soup { rows: 10_000, cols: 15_001, steps: 512 },
    Soup { rows: 32_768, cols: 32_768, steps: 128 },
];
const SMALL_SOUP: Soup = Soup { rows: 200, cols: 300, steps: 100 };
const HUGE_SOUP: Soup = Soup { rows: 131_072, cols: 131_072, steps: 64 };

/// The last has no circuit of its own.
const RULES: [&str; 9] = [
    "B3/S23",
    "B36/S23",
    "B3678/S34678",
    "B357/S1358",
    "B1278/S0246",
    "B245/S3H",
    "B2-a/S12",
    "B2cek3i/S12cei",
    "B2ce3aiy4ekw5-cn/S1c2-k3-ay4ar6n",
];

impl Soup {
    fn scaled(self, bench: &Bench) -> Self {
        if bench.options.quick {
            Self { rows: self.rows / 64, cols: self.cols / 64, steps: 256 }
        } else {
            self
        }
    }

    fn name(self) -> String {
        format!("{} × {}", self.rows, self.cols)
    }

    fn source(self, bench: &Bench) -> [String; 6] {
        let (grid, seed) = (format!("{}x{}", self.rows, self.cols), bench.options.seed.to_string());
        ["--soup", "0.5", "--grid", &grid, "--seed", &seed].map(str::to_owned)
    }

    fn lifewarp(self, bench: &Bench, engine: &str, threads: usize) -> Process {
        bench.lifewarp(engine, threads).args(self.source(bench))
    }

    fn counting(start: &Process, steps: u64) -> Process {
        start.args(["--to", "population", "-n", &steps.to_string()])
    }

    /// For each of `starts`, in turns: its rate less the time of a run of no steps, and its population.
    fn rates<const N: usize>(self, bench: &Bench, starts: &[Process; N]) -> Result<[(f64, String); N]> {
        let mut results = [(); N].map(|()| (Vec::new(), Vec::new(), String::new()));
        for _ in 0..bench.options.runs {
            for (start, (full, empty, population)) in starts.iter().zip(&mut results) {
                let (seconds, output) = Self::counting(start, self.steps).timed()?;
                full.push(seconds);
                empty.push(Self::counting(start, 0).timed()?.0);
                *population = output.trim().to_owned();
            }
        }
        Ok(results.map(|(full, empty, population)| (self.rate(median(full) - median(empty)), population)))
    }

    /// In G cells a second.
    fn rate(self, seconds: f64) -> f64 {
        (self.rows * self.cols * self.steps) as f64 / 1e9 / seconds
    }

    /// The rates on one thread and on all, and the population.
    fn life_rates(self, bench: &Bench) -> Result<([f64; 2], String)> {
        let [one, all] =
            self.rates(bench, &[1, bench.threads].map(|threads| self.lifewarp(bench, "dense", threads)))?;
        ensure!(one.1 == all.1, "one thread has {} cells, all have {}", one.1, all.1);
        Ok(([one.0, all.0], one.1))
    }

    /// The baseline's rate, by its own clock.
    fn sweep_rate(self, bench: &Bench, population: &str) -> Result<Option<f64>> {
        let Some(sweep) = &bench.peers.sweep else { return Ok(None) };
        let pbm = bench.convert(&self.source(bench).each_ref().map(String::as_str), "soup.pbm")?;
        let mut times = Vec::new();
        for _ in 0..bench.options.runs {
            let output = sweep.args([&pbm, &self.steps.to_string()]).output()?;
            let (found, seconds) = output.trim().split_once(' ').context("sweep prints two numbers")?;
            ensure!(found == population, "sweep has {found} cells, lifewarp has {population}");
            times.push(seconds.parse()?);
        }
        Ok(Some(self.rate(median(times))))
    }
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.0}%", 100.0 * part / whole)
}

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### Dense soups\n");
    println!("Rates are G cell updates a second at density 0.5, less the time of a run of no steps.");
    println!("sweep, on one thread, must reach the same population.");
    let limit = peak::best_vectors().map(|vectors| {
        let operations = vectors.operations_per_second() / 1e9;
        let limit = operations * f64::from(vectors.bits) / vectors.life_operations;
        println!("One core does {} G {} logic operations a second.", significant(operations), vectors.name);
        println!(
            "At {} for a vector of cells, its limit is {}.",
            vectors.life_operations,
            significant(limit)
        );
        limit
    });

    heading(&["Grid", "Steps", "One thread", "Share of the limit", "All threads", "sweep"]);
    let measure = |soup: Soup, with_sweep: bool| -> Result<()> {
        let ([one, all], population) = soup.life_rates(bench)?;
        let share = limit.map_or("–".to_owned(), |limit| percent(one, limit));
        let sweep = if with_sweep {
            soup.sweep_rate(bench, &population)?.map_or("missing".to_owned(), significant)
        } else {
            "not run".to_owned()
        };
        row([soup.name(), soup.steps.to_string(), significant(one), share, significant(all), sweep]);
        Ok(())
    };
    for soup in SOUPS.map(|soup| soup.scaled(bench)) {
        measure(soup, true).context(soup.name())?;
    }
    if bench.options.huge {
        let soup = HUGE_SOUP.scaled(bench);
        measure(soup, false).context(soup.name())?;
        let run = Soup::counting(&soup.lifewarp(bench, "dense", bench.threads), soup.steps);
        let bytes = run.peak_memory(600.0)?.context("the huge soup failed")?;
        let bits = 8.0 * bytes as f64 / (soup.rows * soup.cols) as f64;
        println!(
            "\nThe last peaks at {} bits a cell. One thread and all agree on its population.",
            significant(bits)
        );
    }
    other_rules(bench, SOUPS[0].scaled(bench))
}

fn other_rules(bench: &Bench, soup: Soup) -> Result<()> {
    println!("\nOther rules on {}, one thread:", soup.name());
    heading(&["Rule", "Rate", "Share of Life's", "Same cells as"]);
    let rates =
        soup.rates(bench, &RULES.map(|rule| soup.lifewarp(bench, "dense", 1).args(["--rule", rule])))?;
    for (rule, (rate, _)) in RULES.into_iter().zip(&rates) {
        let mut checks = Vec::new();
        // `tiles` runs the same circuit, so only `naive` can show that it is the rule's.
        for (engine, soup) in [("tiles", soup), ("naive", SMALL_SOUP)] {
            let [dense, other] = ["dense", engine].map(|engine| {
                soup.lifewarp(bench, engine, bench.threads).args([
                    "--rule",
                    rule,
                    "-n",
                    &soup.steps.to_string(),
                ])
            });
            if same_cells(&dense, &other, bench.limit())? {
                checks.push(format!("`{engine}` on {}", soup.name()));
            }
        }
        let check = if checks.is_empty() { "none".to_owned() } else { checks.join(", ") };
        row([rule.to_owned(), significant(*rate), percent(*rate, rates[0].0), check]);
    }
    Ok(())
}
