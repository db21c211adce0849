//! Checks and times lifewarp beside other Life programs, and prints Markdown tables.

mod ageing;
mod cluster;
mod dense;
mod everyday;
mod gpu;
mod grids;
mod macrocell;
mod meetings;
mod patterns;
mod peak;
mod peers;
mod process;
mod race;
mod report;
mod rules;
mod search;
mod spread;
mod watching;
mod workloads;

use std::path::{Path, PathBuf};
use std::{env, fs, process::Command, thread};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use tempfile::TempDir;

use peers::Peers;
use process::Process;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// A sample of Golly's own patterns, at ordinary step counts
    Everyday,
    /// The main job on eleven finite grids
    Grids,
    /// Golly's large patterns, far ahead on the infinite plane
    Patterns,
    /// The dense engine's cell updates per second, and the core's limit
    Dense,
    /// The planner against the best single engine
    Spread,
    /// Large sparse grids whose parts meet, and how a meeting's cost grows with their number
    Meetings,
    /// Soups that go quiet, beside the dense engine
    Ageing,
    /// Other rules beside Golly, and other grids beside a torus
    Rules,
    /// Soups settled in a second, side by side and one at a time
    Search,
    /// The GPU engine's cell updates per second
    Gpu,
    /// What progress and a checkpoint cost
    Watching,
    /// One rank beside two and four; needs --lifewarp with the feature `mpi`
    Cluster,
}

const USUAL_SECTIONS: [Section; 5] =
    [Section::Everyday, Section::Grids, Section::Patterns, Section::Dense, Section::Spread];

/// Checks and times lifewarp beside the other Life programs that are installed. Fails on a wrong answer.
#[derive(Parser)]
struct Options {
    /// Default: the first five
    sections: Vec<Section>,
    /// Tiny sizes and one run each: tests the benchmark, measures nothing of use
    #[arg(long)]
    quick: bool,
    /// Only the rows of `everyday`, `grids`, `patterns`, `spread`, `meetings`, `ageing`, `rules`, `search` and `gpu` whose name contains one of these
    #[arg(long, value_delimiter = ',', value_name = "TEXT")]
    only: Vec<String>,
    /// The seed of every random input
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Timed runs for each median
    #[arg(long, default_value_t = 3, default_value_if("quick", "true", "1"), value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Seconds after which a run is stopped
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// lifewarp's engine in `everyday`, `grids` and `patterns`
    #[arg(long, default_value = "auto")]
    engine: String,
    /// Threads for lifewarp and gol_engines [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    /// Add a 131,072 x 131,072 soup to `dense` and `gpu`
    #[arg(long)]
    huge: bool,
    /// The program to measure [default: a fresh release build]
    #[arg(long, value_name = "FILE")]
    lifewarp: Option<PathBuf>,
    /// The folder of lifelib's headers [default: that of the Python package]
    #[arg(long, env = "LIFELIB", value_name = "FOLDER")]
    lifelib: Option<PathBuf>,
}

/// What every section needs.
struct Bench {
    options: Options,
    program: PathBuf,
    threads: usize,
    peers: Peers,
    scratch: TempDir,
}

impl Bench {
    fn lifewarp(&self, engine: &str, threads: usize) -> Process {
        Process::new(&self.program).args(["-q", "--engine", engine, "--threads", &threads.to_string()])
    }

    /// A path in a folder that is removed at the end.
    fn file(&self, name: &str) -> String {
        self.scratch.path().join(name).display().to_string()
    }

    /// Has lifewarp write what `source` names to `file`, in the format of its extension.
    fn convert(&self, source: &[&str], file: &str) -> Result<String> {
        let path = self.file(file);
        self.lifewarp("auto", self.threads).args(source).args(["-n", "0", "-o", &path]).output()?;
        Ok(path)
    }

    fn limit(&self) -> f64 {
        self.options.limit.into()
    }

    fn wants(&self, row: &str) -> bool {
        self.options.only.is_empty() || self.options.only.iter().any(|text| row.contains(text))
    }
}

fn release_build(target: &Path, with_gpu: bool) -> Result<PathBuf> {
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--package", "lifewarp", "--target-dir"])
        .arg(target)
        .args(with_gpu.then_some("--features=gpu"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .status()
        .context("cannot run cargo; name a lifewarp binary with --lifewarp")?;
    ensure!(status.success(), "cannot build lifewarp");
    Ok(target.join("release").join("lifewarp"))
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(env::consts::ARCH, |name| name.1.trim()).to_owned()
}

fn main() -> Result<()> {
    let options = Options::parse();
    let own_path = env::current_exe()?;
    let target = own_path.ancestors().nth(3).context("the benchmark runs from cargo's target folder")?;
    let with_gpu = options.sections.contains(&Section::Gpu);
    let bench = Bench {
        program: options.lifewarp.clone().map_or_else(|| release_build(target, with_gpu), Ok)?,
        threads: options.threads.unwrap_or(thread::available_parallelism()?.get()),
        peers: Peers::find(&target.join("bench-peers"), options.lifelib.as_deref())?,
        scratch: tempfile::tempdir()?,
        options,
    };

    let Options { sections, seed, runs, quick, .. } = &bench.options;
    let version = Process::new(&bench.program).args(["--version"]).output()?;
    let simd = peak::best_vectors().map_or("no vectors", |vectors| vectors.name);
    println!("{} on {} with {simd}. Threads: {}. Seed: {seed}.", version.trim(), processor(), bench.threads);
    println!("Times are seconds for the whole process: the median of {runs}, the programs taking turns.");
    println!("`≈` marks a single run of a peer far behind the fastest, and `–` a job that it cannot do.");
    if *quick {
        println!("This is a quick run: its figures mean nothing.");
    }
    for missing in bench.peers.missing() {
        println!("Missing: {missing}.");
    }

    for section in if sections.is_empty() { &USUAL_SECTIONS } else { &sections[..] } {
        match section {
            Section::Everyday => everyday::run(&bench),
            Section::Grids => grids::run(&bench),
            Section::Patterns => patterns::run(&bench),
            Section::Dense => dense::run(&bench),
            Section::Spread => spread::run(&bench),
            Section::Meetings => meetings::run(&bench),
            Section::Ageing => ageing::run(&bench),
            Section::Rules => rules::run(&bench),
            Section::Search => search::run(&bench),
            Section::Gpu => gpu::run(&bench),
            Section::Watching => watching::run(&bench),
            Section::Cluster => cluster::run(&bench),
        }?;
    }
    Ok(())
}
