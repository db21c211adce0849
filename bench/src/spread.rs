//! The planner against the best single engine, over a wide spread of jobs.

use std::fs;

use anyhow::{Context, Result, bail};

use crate::Bench;
use crate::process::Ending;
use crate::race::{Entrant, Role, fastest, race, same_cells};
use crate::report::{Ratios, heading, row};
use crate::workloads::{HUGE, Maker, Workload, places, soup, stamped};

#[derive(Clone, Copy)]
enum Fill {
    Whole,
    /// So many square soups of this side, anywhere on the grid.
    Patches(i64, i64),
}

use Fill::{Patches, Whole};

/// Side, fill, density, steps, rule and topology.
type Case = (i64, Fill, f64, u64, &'static str, &'static str);

const LIFE: &str = "B3/S23";
const FOREVER: u64 = 10_u64.pow(18);

const CASES: [Case; 28] = [
    (10, Whole, 0.5, 1, LIFE, "walled"),
    (10, Whole, 0.4, FOREVER, LIFE, "walled"),
    (10, Whole, 0.4, FOREVER, LIFE, "torus"),
    (100, Whole, 0.35, 1_000, LIFE, "walled"),
    (100, Whole, 0.35, 1_000_000, LIFE, "torus"),
    (100, Whole, 0.35, FOREVER, "B36/S23", "walled"),
    (100, Whole, 0.1, 100_000, "B2/S", "torus"),
    (256, Whole, 0.5, 1_000_000_000_000, LIFE, "torus"),
    (300, Whole, 0.5, FOREVER, "B3678/S34678", "walled"),
    (1_000, Whole, 0.9, 1_000, LIFE, "walled"),
    (1_000, Whole, 0.35, 1, LIFE, "walled"),
    (1_000, Whole, 0.35, 1_000, LIFE, "torus"),
    (1_000, Whole, 0.35, 100_000, LIFE, "walled"),
    (1_000, Whole, 0.05, 1_000_000_000, LIFE, "walled"),
    (1_000, Whole, 0.5, 3_000, "B357/S1358", "walled"),
    (1_000, Patches(1, 20), 0.4, 2_000, "B34/S34", "torus"),
    (3_000, Whole, 0.5, 2_000, "B3678/S34678", "torus"),
    (10_000, Whole, 0.0001, 1_000, LIFE, "walled"),
    (10_000, Whole, 0.02, 1_000, LIFE, "walled"),
    (10_000, Whole, 0.5, 100, LIFE, "walled"),
    (10_000, Patches(1, 100), 0.35, FOREVER, LIFE, "walled"),
    (100_000, Patches(100, 64), 0.35, 10_000, "B36/S23", "torus"),
    (1_000_000, Patches(1, 1_000), 0.35, 1_000, LIFE, "walled"),
    (1_000_000, Patches(1, 16), 0.3, 500, "B2/S", "walled"),
    (1_000_000, Patches(1, 200), 0.35, 1_000_000_000, LIFE, "walled"),
    (HUGE, Patches(10_000, 8), 0.4, 10, LIFE, "walled"),
    (HUGE, Patches(100, 32), 0.35, 1_000_000, LIFE, "torus"),
    (HUGE, Patches(4, 32), 0.35, FOREVER, LIFE, "walled"),
];

const ENGINES: [&str; 3] = ["dense", "tiles", "hashlife"];

/// The most seconds for the planner's first run.
const LIMIT: f64 = 2.0;

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### The planner\n");
    println!(
        "The ratio is `auto`'s time over the best single engine's; less is better. An engine is stopped"
    );
    println!(
        "at twice `auto`'s time plus 50 ms. Where none finishes, that bound stands in for the best time."
    );
    heading(&["Job", "auto", "dense", "tiles", "hashlife", "Ratio", "Same cells as"]);
    let mut ratios = Ratios::default();
    let mut beyond = Vec::new();
    for case in CASES {
        let name = name_of(case);
        if bench.wants(&name) && !measure(bench, case, &name, &mut ratios).context(name.clone())? {
            beyond.push(name);
        }
    }
    println!("\nRatio: {}.", ratios.summary());
    let beyond = if beyond.is_empty() { "none".to_owned() } else { beyond.join("; ") };
    println!("Unfinished, or beyond 2.5 times the best plus 2 ms: {beyond}.");
    Ok(())
}

fn name_of((side, fill, density, steps, rule, topology): Case) -> String {
    let short = |number: u64| if number < 10_000 { number.to_string() } else { format!("{number:e}") };
    let patches = match fill {
        Whole => String::new(),
        Patches(count, side) => format!(" in {count} × {side}²"),
    };
    let percent = (density * 10_000.0).round() / 100.0;
    format!("{topology}, side {}, {percent}%{patches}, {rule}, n = {}", short(side as u64), short(steps))
}

/// The arguments that give lifewarp the job.
fn source(bench: &Bench, (side, fill, density, steps, rule, topology): Case) -> Result<Vec<String>> {
    let seed = bench.options.seed;
    let maker = Maker { seed, quick: bench.options.quick };
    let mut source = vec![
        format!("--rule={rule}"),
        format!("--topology={topology}"),
        format!("--steps={}", maker.steps(steps)),
    ];
    if let Patches(count, patch) = fill {
        let patch = maker.size(patch);
        let at = places(seed, maker.size(count), 0, side - patch);
        let cells = stamped(&at, |index| soup(seed.wrapping_add(1 + index), (patch, patch), density));
        let job = bench.file("job.txt");
        fs::write(&job, Workload { rows: side, cols: side, cells, steps, touches_wall: true }.job())?;
        source.push(job);
    } else {
        let side = maker.size(side);
        source.extend([
            format!("--soup={density}"),
            format!("--grid={side}x{side}"),
            format!("--seed={seed}"),
        ]);
    }
    Ok(source)
}

/// Whether the planner finished, and within 2.5 times the best engine's time plus 2 ms.
fn measure(bench: &Bench, case: Case, name: &str, ratios: &mut Ratios) -> Result<bool> {
    let source = source(bench, case)?;
    let lifewarp = |engine| bench.lifewarp(engine, bench.threads).args(&source);
    let limit = match lifewarp("auto").args(["--to", "population"]).run(LIMIT)? {
        Ending::Done { seconds, .. } => 2.0 * seconds + 0.05,
        Ending::Stopped => LIMIT,
        Ending::Failed { message, .. } => bail!(message),
    };
    let entrant = |engine| Entrant::ours(engine, Role::of(engine), &lifewarp(engine));
    let entrants: Vec<_> = ["auto"].into_iter().chain(ENGINES).map(entrant).collect();
    let finishes = race(&entrants, bench.options.runs, limit)?;

    let (auto, best) = (finishes[0].time.seconds(), fastest(&finishes[1..]));
    let best_seconds = best.map_or(limit, |best| best.1);
    let ratio = ratios.add(name, auto.map(|auto| auto / best_seconds));
    let check = match best {
        Some((engine, _))
            if auto.is_some() && same_cells(&lifewarp("auto"), &lifewarp(engine), bench.limit())? =>
        {
            format!("`{engine}`")
        }
        _ => "none".to_owned(),
    };
    let ratio = if best.is_none() && auto.is_some() { format!("< {ratio}") } else { ratio };
    let times = finishes.iter().map(|finish| finish.time.to_string());
    row([name.to_owned()].into_iter().chain(times).chain([ratio, check]));
    Ok(auto.is_some_and(|auto| auto <= 2.5 * best_seconds + 0.002))
}
