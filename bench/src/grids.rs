//! The main job on finite grids.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use crate::race::{Entrant, Role, lead, race, same_cells, witnesses};
use crate::report::{Ratios, heading, row};
use crate::workloads::{Maker, RECIPES, Recipe, Workload};
use crate::{Bench, macrocell};

/// More cell updates than this are beyond a peer that visits the whole grid at every step.
const MAX_UPDATES: f64 = 1e12;

pub fn run(bench: &Bench) -> Result<()> {
    println!("\n### Finite grids\n");
    println!(
        "lifewarp runs with `--engine {}` and prints the population; on `dust`, every cell.",
        bench.options.engine
    );
    println!("Golly's HashLife has a wall state where cells reach a wall.");
    heading(&[
        "Workload",
        "lifewarp",
        "Golly QuickLife",
        "Golly HashLife",
        "lifelib tiles",
        "lifelib hash",
        "gol_engines",
        "sweep",
        "Lead",
        "Population",
        "Confirmed by",
        "Same cells as",
    ]);
    let mut leads = Ratios::default();
    for recipe in RECIPES.into_iter().filter(|recipe| bench.wants(recipe.0)) {
        measure(bench, recipe, &mut leads).context(recipe.0)?;
    }
    println!("\nLead over the fastest peer: {}.", leads.summary());
    Ok(())
}

fn measure(bench: &Bench, (name, engines, make): Recipe, leads: &mut Ratios) -> Result<()> {
    let options = &bench.options;
    let work = make(Maker { seed: options.seed, quick: options.quick });
    let job = bench.file("job.txt");
    fs::write(&job, work.job())?;
    let lifewarp = |engine| bench.lifewarp(engine, bench.threads).args([&job]);

    let ours = lifewarp(&options.engine);
    let entrant = if name == "dust" { Entrant::ours_listing } else { Entrant::ours };
    let mut entrants = vec![entrant("lifewarp", Role::of(&options.engine), &ours)];
    entrants.extend(peers(bench, &work, &job)?);
    let finishes = race(&entrants, options.runs, bench.limit())?;
    let (first, peers) = (&finishes[0], &finishes[1..]);

    let second = engines[usize::from(engines[0] == options.engine)];
    let is_checked = first.agrees && same_cells(&ours, &lifewarp(second), bench.limit())?;
    let [population, witnesses] = witnesses(first, peers);
    let checks = [population, witnesses, if is_checked { format!("`{second}`") } else { "none".to_owned() }];
    let times = finishes.iter().map(|finish| finish.time.to_string());
    row([format!("`{name}`")]
        .into_iter()
        .chain(times)
        .chain([leads.add(name, lead(first, peers))])
        .chain(checks));
    Ok(())
}

/// In the order of the table's columns.
fn peers(bench: &Bench, work: &Workload, job: &str) -> Result<[Entrant; 6]> {
    let (peers, steps) = (&bench.peers, work.steps);
    if !work.touches_wall {
        let open = [job, "--topology", "infinite"];
        let (rle, macrocell) = (bench.convert(&open, "open.rle")?, bench.convert(&open, "open.mc")?);
        let blocks = bench.file("blocks");
        fs::write(&blocks, lifelib_blocks(work))?;
        return Ok([
            peers.golly_quick(Some(&rle), steps),
            peers.golly_hash(&macrocell, steps),
            peers.lifelib_tiles(Some(&blocks), steps),
            peers.lifelib_hash(Some(&macrocell), steps),
            peers.gol_engines(Some(&macrocell), steps, bench.threads),
            peers.sweep(None, steps),
        ]);
    }

    let can_sweep =
        work.rows * work.cols <= 1 << 30 && (work.rows * work.cols) as f64 * steps as f64 <= MAX_UPDATES;
    let convert = |file| can_sweep.then(|| bench.convert(&[job], file)).transpose();
    let walls = bench.file("walls.mc");
    fs::write(&walls, macrocell::with_walls(work))?;
    fs::write(bench.file(macrocell::WALL_RULE_FILE), macrocell::wall_rule())?;
    Ok([
        peers.golly_quick(convert("walled.rle")?.as_deref(), steps),
        peers.golly_walls(&walls, &bench.file(""), steps),
        peers.lifelib_tiles(None, steps),
        peers.lifelib_hash(None, steps),
        peers.gol_engines(None, steps, bench.threads),
        peers.sweep(convert("walled.pbm")?.as_deref(), steps),
    ])
}

/// The records that `peers/lifelib.cpp` reads.
fn lifelib_blocks(work: &Workload) -> Vec<u8> {
    let mut blocks = BTreeMap::<_, u64>::new();
    for (row, col) in &work.cells {
        *blocks.entry(((row / 8) as i32, (col / 8) as i32)).or_default() |= 1 << (row % 8 * 8 + col % 8);
    }
    let record = |((y, x), bits): ((i32, i32), u64)| {
        [&x.to_ne_bytes()[..], &y.to_ne_bytes(), &bits.to_ne_bytes()].concat()
    };
    blocks.into_iter().flat_map(record).collect()
}
