//! The programs that a user would pick instead. Each reads its own kind of input and prints no cells.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::Process;
use crate::race::{Answer, Entrant, Role, Time};

/// Each is `None` if it is not installed.
pub struct Peers {
    golly: Option<Process>,
    gol_engines: Option<Process>,
    lifelib: Option<Process>,
    pub sweep: Option<Process>,
}

impl Peers {
    /// Drivers are compiled into `cache`.
    pub fn find(cache: &Path, lifelib: Option<&Path>) -> Result<Self> {
        let headers = lifelib.map(Path::to_owned).or_else(lifelib_package);
        let lifelib = match installed("c++").zip(headers) {
            Some((compiler, headers)) => {
                let compiler = compiler.args(["-std=c++11", "-I"]).args([headers]);
                Some(compiled(&compiler, cache, "lifelib.cpp", include_str!("../peers/lifelib.cpp"))?)
            }
            None => None,
        };
        let sweep =
            installed("cc").map(|cc| compiled(&cc, cache, "sweep.c", include_str!("../peers/sweep.c")));
        Ok(Self {
            golly: installed("bgolly"),
            gol_engines: installed("gol_engines_cli"),
            lifelib,
            sweep: sweep.transpose()?,
        })
    }

    pub fn missing(&self) -> impl Iterator<Item = &str> {
        let peers = [
            (&self.golly, "Golly (`apt-get install golly`)"),
            (&self.lifelib, "lifelib (`pip install python-lifelib`, and a C++ compiler)"),
            (&self.gol_engines, "gol_engines (`cargo install gol_engines --features cli_deps`)"),
            (&self.sweep, "sweep (a C compiler)"),
        ];
        peers.into_iter().filter(|peer| peer.0.is_none()).map(|peer| peer.1)
    }

    pub fn golly_quick(&self, rle: Option<&str>, steps: u64) -> Entrant {
        let args = rle.map(|rle| golly_args("QuickLife", steps, &[rle]));
        entrant("golly-quick", &self.golly, args, Answer::Untold)
    }

    pub fn golly_hash(&self, macrocell: &str, steps: u64) -> Entrant {
        let args = golly_args("HashLife", steps, &[macrocell]);
        entrant("golly-hash", &self.golly, Some(args), Answer::WrittenOnRequest(result_file(macrocell)))
    }

    /// HashLife with walls as a third state; the rule's file is in the folder `rules`.
    pub fn golly_walls(&self, macrocell: &str, rules: &str, steps: u64) -> Entrant {
        let args = golly_args("RuleLoader", steps, &["-s", rules, macrocell]);
        entrant("golly-walls", &self.golly, Some(args), Answer::WrittenOnRequest(result_file(macrocell)))
    }

    pub fn lifelib_tiles(&self, blocks: Option<&str>, steps: u64) -> Entrant {
        let args = blocks
            .filter(|_| steps.is_multiple_of(2))
            .map(|file| strings(["tiles", file, &steps.to_string()]));
        entrant("lifelib-tiles", &self.lifelib, args, Answer::Printed)
    }

    pub fn lifelib_hash(&self, macrocell: Option<&str>, steps: u64) -> Entrant {
        let args = macrocell.map(|file| strings(["hash", file, &steps.to_string()]));
        entrant("lifelib-hash", &self.lifelib, args, Answer::PrintedModulo(1_000_000_007))
    }

    pub fn gol_engines(&self, macrocell: Option<&str>, steps: u64, threads: usize) -> Entrant {
        let result = result_file(macrocell.unwrap_or_default());
        let args = macrocell.filter(|_| steps.is_power_of_two()).map(|file| {
            let (workers, exponent) = (threads.to_string(), steps.ilog2().to_string());
            strings(["update", file, "-o", &result, "-m", "1", "-w", &workers, "-g", &exponent])
        });
        entrant("gol-engines", &self.gol_engines, args, Answer::Written(result))
    }

    pub fn sweep(&self, pbm: Option<&str>, steps: u64) -> Entrant {
        entrant("sweep", &self.sweep, pbm.map(|file| strings([file, &steps.to_string()])), Answer::Printed)
    }
}

/// `args` is `None` for a job that the peer cannot do.
fn entrant(
    name: &'static str,
    program: &Option<Process>,
    args: Option<Vec<String>>,
    answer: Answer,
) -> Entrant {
    let process =
        args.ok_or(Time::Unable).and_then(|args| Ok(program.as_ref().ok_or(Time::Missing)?.args(args)));
    Entrant { name, process, answer, role: Role::Peer }
}

fn strings<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

fn golly_args(algorithm: &str, steps: u64, rest: &[&str]) -> Vec<String> {
    strings([&["-q", "-q", "-M", "8000", "-m", &steps.to_string(), "-a", algorithm], rest].concat())
}

fn result_file(input: &str) -> String {
    format!("{input}.result.mc")
}

fn installed(program: &str) -> Option<Process> {
    let process = Process::new(program);
    process.args(["--help"]).run(60.0).is_ok().then_some(process)
}

fn lifelib_package() -> Option<PathBuf> {
    let script = "import importlib.util as u; print(u.find_spec('lifelib').submodule_search_locations[0])";
    Some(Process::new("python3").args(["-c", script]).output().ok()?.trim().into())
}

/// Compiles again only when the source or the command has changed.
fn compiled(compiler: &Process, cache: &Path, name: &str, source: &str) -> Result<Process> {
    let file = cache.join(name);
    let (binary, stamp) = (file.with_extension(""), file.with_extension("stamp"));
    let build = compiler.args(["-O3", "-march=native", "-w", "-o"]).args([&binary, &file]);
    let recipe = format!("{build}\n{}\n{source}", crate::processor());
    if !binary.exists() || !fs::read_to_string(&stamp).is_ok_and(|old| old == recipe) {
        fs::create_dir_all(cache)?;
        fs::write(&file, source)?;
        build.output()?;
        fs::write(stamp, recipe)?;
    }
    Ok(Process::new(binary))
}
