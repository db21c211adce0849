//! A sample of Golly's own Life patterns, at the step counts that people usually ask for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::Bench;
use crate::patterns::introduce;
use crate::process::Process;
use crate::race::{Entrant, Role, fastest, lead, race, witnesses};
use crate::report::{Ratios, heading, row};

const FOLDER: &str = "/usr/share/golly/Patterns/Life";
/// The sample is taken blindly, in the order of the files' names.
const FILES_PER_SAMPLE: usize = 8;
/// Base-2 logarithms of the steps. Only the first is tried on engines that take every step.
const EXPONENTS: [u32; 2] = [14, 20];
const QUICK_EXPONENTS: [u32; 1] = [7];

pub fn run(bench: &Bench) -> Result<()> {
    if !introduce(bench, "Everyday patterns", FOLDER) {
        return Ok(());
    }
    heading(&[
        "Pattern",
        "Steps",
        "lifewarp",
        "Fastest peer",
        "Lead",
        "Best engine",
        "Speed beside it",
        "Population",
        "Confirmed by",
    ]);
    let mut files = Vec::new();
    list(Path::new(FOLDER), &mut files)?;
    files.sort();
    files.retain(|file| is_plain_life(bench, file));
    let quick = bench.options.quick;
    let mut totals = [Ratios::default(), Ratios::default()];
    for file in files.iter().step_by(FILES_PER_SAMPLE).take(if quick { 2 } else { usize::MAX }) {
        let name = file.file_prefix().unwrap_or_default().to_string_lossy();
        let exponents = if quick { &QUICK_EXPONENTS[..] } else { &EXPONENTS };
        for &exponent in exponents.iter().filter(|_| bench.wants(&name)) {
            measure(bench, file, &name, exponent, &mut totals).with_context(|| name.to_string())?;
        }
    }
    println!("\nLead over the fastest peer: {}.", totals[0].summary());
    println!("Speed beside lifewarp's best single engine: {}.", totals[1].summary());
    Ok(())
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => list(&path, files)?,
            path => files.push(path),
        }
    }
    Ok(())
}

/// Whether every peer can run it. The folder also has scripts, bounded grids and other rules.
fn is_plain_life(bench: &Bench, file: &Path) -> bool {
    let facts = Process::new(&bench.program).args(["info", "-q", "--json"]).args([file]).output();
    facts.is_ok_and(|facts| facts.contains(r#""rule":"B3/S23","topology":"infinite""#))
}

fn measure(bench: &Bench, file: &Path, name: &str, exponent: u32, totals: &mut [Ratios; 2]) -> Result<()> {
    let (options, peers, steps) = (&bench.options, &bench.peers, 1 << exponent);
    let (file, is_short) = (&*file.to_string_lossy(), exponent <= EXPONENTS[0]);
    let [macrocell, rle] = [bench.convert(&[file], "pattern.mc")?, bench.convert(&[file], "pattern.rle")?];
    let ours = |label: &'static str, engine: &str| {
        let process = bench.lifewarp(engine, bench.threads).args([file, "-n", &steps.to_string()]);
        Entrant::ours(label, Role::of(engine), &process)
    };
    let mut entrants = vec![
        ours("lifewarp", &options.engine),
        peers.golly_quick(is_short.then_some(&rle), steps),
        peers.golly_hash(&macrocell, steps),
        peers.lifelib_hash(Some(&macrocell), steps),
        ours("hashlife", "hashlife"),
    ];
    entrants.extend(is_short.then(|| ours("tiles", "tiles")));
    let finishes = race(&entrants, options.runs, bench.limit())?;

    let (rivals, label) = ([&finishes[1..4], &finishes[4..]], format!("{name} 2^{exponent}"));
    let comparisons = rivals.into_iter().zip(totals).flat_map(|(rivals, total)| {
        let best = fastest(rivals).and_then(|(name, _)| rivals.iter().find(|rival| rival.name == name));
        let best = best.map_or("–".to_owned(), |best| format!("{}, {}", best.name, best.time));
        [best, total.add(&label, lead(&finishes[0], rivals))]
    });
    row([format!("`{name}`"), format!("2^{exponent}"), finishes[0].time.to_string()]
        .into_iter()
        .chain(comparisons)
        .chain(witnesses(&finishes[0], rivals[0])));
    Ok(())
}
