//! Golly's large patterns, far ahead on the infinite plane.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::Bench;
use crate::process::Process;
use crate::race::{Entrant, Role, lead, race, witnesses};
use crate::report::{Ratios, heading, row};

const FOLDER: &str = "/usr/share/golly/Patterns/HashLife";

/// Each file with the base-2 logarithm of its steps. The first two start small.
const PATTERNS: [(&str, u32); 7] = [
    ("gotts-dots.mc", 36),
    ("metacatacryst.mc", 36),
    ("unlimited-novelty.mc", 20),
    ("metapixel-galaxy.mc.gz", 20),
    ("hexadecimal.mc.gz", 20),
    ("linear-propagator-p237228340.mc.gz", 24),
    ("demonoid-c512-hashlife-friendly.mc.gz", 22),
];

const MIN_MEMORY: u64 = 32 << 20;

#[derive(Default)]
struct Totals {
    leads: Ratios,
    one_thread_leads: Ratios,
    memory_rows: Vec<[String; 6]>,
}

/// Starts a section on Golly's patterns, and returns whether their `folder` is there.
pub fn introduce(bench: &Bench, title: &str, folder: &str) -> bool {
    println!("\n### {title}\n");
    let is_there = Path::new(folder).is_dir();
    if is_there {
        println!("lifewarp runs with `--engine {}`. Golly and lifelib use one thread.", bench.options.engine);
    } else {
        println!("Missing: Golly's patterns (`apt-get install golly`).");
    }
    is_there
}

pub fn run(bench: &Bench) -> Result<()> {
    if !introduce(bench, "Large patterns", FOLDER) {
        return Ok(());
    }
    heading(&[
        "Pattern",
        "Steps",
        "lifewarp",
        "One thread",
        "Golly",
        "lifelib",
        "gol_engines",
        "Lead",
        "One thread's lead",
        "Population",
        "Confirmed by",
    ]);
    let mut totals = Totals::default();
    let quick = bench.options.quick;
    for &(file, exponent) in PATTERNS[..if quick { 2 } else { 7 }].iter().filter(|entry| bench.wants(entry.0))
    {
        measure(bench, file, if quick { 7 } else { exponent }, &mut totals).context(file)?;
    }
    println!("\nLead over the fastest peer: {}.", totals.leads.summary());
    println!("One thread's lead over Golly and lifelib: {}.", totals.one_thread_leads.summary());

    println!("\nWith `--memory` at a quarter of the free run's peak, and at least 32 MiB:");
    heading(&["Pattern", "Free time", "Free peak (MiB)", "Limit (MiB)", "Time", "Peak (MiB)"]);
    totals.memory_rows.into_iter().for_each(row);
    Ok(())
}

fn measure(bench: &Bench, file: &str, exponent: u32, totals: &mut Totals) -> Result<()> {
    let name = file.split('.').next().unwrap_or(file);
    let (options, peers, steps) = (&bench.options, &bench.peers, 1 << exponent);
    // Not every peer reads gzip.
    let plain = bench.file("pattern.mc");
    fs::write(&plain, Process::new("gzip").args(["-dcf", &format!("{FOLDER}/{file}")]).output()?)?;
    let lifewarp =
        |threads| bench.lifewarp(&options.engine, threads).args([&plain, "-n", &steps.to_string()]);

    let peak_of = |ours: &Process| ours.args(["--to", "population"]).peak_memory(bench.limit());
    let free = lifewarp(bench.threads);
    let free_peak = peak_of(&free)?;
    let memory = (free_peak.unwrap_or(0) / 4).max(MIN_MEMORY);
    let confined = free.args(["--memory", &format!("{}M", memory >> 20)]);
    let entrants = [
        Entrant::ours("lifewarp", Role::of(&options.engine), &free),
        Entrant::ours("lifewarp in less memory", Role::Restricted, &confined),
        Entrant::ours("lifewarp on one thread", Role::of(&options.engine), &lifewarp(1)),
        peers.golly_hash(&plain, steps),
        peers.lifelib_hash(Some(&plain), steps),
        peers.gol_engines(Some(&plain), steps, bench.threads),
    ];
    let finishes = race(&entrants, options.runs, bench.limit())?;

    let time = |index: usize| finishes[index].time.to_string();
    let leads = [
        totals.leads.add(name, lead(&finishes[0], &finishes[3..])),
        totals.one_thread_leads.add(name, lead(&finishes[2], &finishes[3..5])),
    ];
    let label = [format!("`{name}`"), format!("2^{exponent}")];
    row(label
        .into_iter()
        .chain([0, 2, 3, 4, 5].map(time))
        .chain(leads)
        .chain(witnesses(&finishes[0], &finishes[3..])));

    let confined_peak = if finishes[1].agrees { peak_of(&confined)? } else { None };
    let [free_peak, memory, confined_peak] = [free_peak, Some(memory), confined_peak]
        .map(|bytes| bytes.map_or("–".to_owned(), |bytes| (bytes >> 20).to_string()));
    totals.memory_rows.push([format!("`{name}`"), time(0), free_peak, memory, time(1), confined_peak]);
    Ok(())
}
