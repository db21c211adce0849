//! Rules other than Life, beside Golly, and grids other than a torus, beside one.

use anyhow::Result;

use crate::Bench;
use crate::race::{Entrant, Role, lead, race, witnesses};
use crate::report::{Ratios, heading, row, times};

const RULES: [&str; 8] = [
    "B368/S245",
    "B3/S2-i34q",
    "B2-a/S12",
    "B2cek3i/S12cei",
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "B245/S3H",
    "B2/S013V",
    "MAPFgFoF2gXgH5oF4B+gH4A6A",
];
/// `#` stands for the side. The first is the one that the others are compared with.
const GRIDS: [&str; 7] =
    ["Life:T#,#", "Life:K#*,#", "Life:C#,#", "Life:S#", "Life:T#+7,#", "Life:T0,#", "Life:P0,#"];
const STEPS: u64 = 1024;

pub fn run(bench: &Bench) -> Result<()> {
    let (options, steps) = (&bench.options, STEPS.to_string());
    let [soup_side, grid_side] =
        if options.quick { [48, 64] } else { [1536, 4096] }.map(|side: u32| side.to_string());
    let seed = options.seed.to_string();
    let ours = |name, engine: &str, source: &[&str]| {
        Entrant::ours(
            name,
            Role::of(engine),
            &bench.lifewarp(engine, bench.threads).args(source).args(["-n", &steps]),
        )
    };

    println!(
        "\n### Other rules\n\nA {soup_side}² soup on the infinite plane, read from RLE, for {steps} steps."
    );
    heading(&["Rule", "lifewarp", "QuickLife", "Lead", "Confirmed by"]);
    let mut leads = Ratios::default();
    for rule in RULES.into_iter().filter(|rule| bench.wants(rule)) {
        let soup = [
            "--soup",
            "50%",
            "--seed",
            &seed,
            "--grid",
            &soup_side,
            "--topology",
            "infinite",
            "--rule",
            rule,
        ];
        let [rle, macrocell] = [bench.convert(&soup, "soup.rle")?, bench.convert(&soup, "soup.mc")?];
        let peers = &bench.peers;
        let entrants = [
            ours("lifewarp", "auto", &[&rle]),
            peers.golly_quick(Some(&rle), STEPS),
            peers.golly_hash(&macrocell, STEPS),
        ];
        let finishes = race(&entrants, options.runs, bench.limit())?;
        let [own, quick] = [0, 1].map(|index| finishes[index].time.to_string());
        let [_, confirmed] = witnesses(&finishes[0], &finishes[1..]);
        row([
            format!("`{rule}`"),
            own,
            quick,
            leads.add(rule, lead(&finishes[0], &finishes[1..])),
            confirmed,
        ]);
    }
    println!("\nLead over the faster of QuickLife and HashLife: {}.", leads.summary());

    println!("\n### Other grids\n\nA {grid_side}² soup for {steps} steps.");
    heading(&["Rule and grid", "lifewarp", "Time beside the torus's", "Confirmed by"]);
    let mut torus = None;
    for rule in GRIDS.map(|rule| rule.replace('#', &grid_side)).into_iter().filter(|rule| bench.wants(rule)) {
        let soup = ["--soup", "50%", "--seed", &seed, "--grid", &grid_side, "--rule", &rule];
        let finishes = race(
            &[ours("lifewarp", "auto", &soup), ours("tiles", "tiles", &soup)],
            options.runs,
            bench.limit(),
        )?;
        let (time, [_, confirmed]) = (finishes[0].time, witnesses(&finishes[0], &finishes[1..]));
        torus = torus.or(time.seconds());
        row([
            format!("`{rule}`"),
            time.to_string(),
            times(time.seconds().zip(torus).map(|(own, torus)| own / torus)),
            confirmed,
        ]);
    }
    Ok(())
}
