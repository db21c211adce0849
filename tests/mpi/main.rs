//! The conformance suite and the command under MPI, with 1 to 4 ranks on this host. It needs Open MPI's
//! `mpirun`, and fails without it.

mod command;
#[path = "../conformance/draws.rs"]
mod draws;
#[path = "../conformance/facts.rs"]
mod facts;
#[path = "../conformance/long_runs.rs"]
mod long_runs;
#[path = "../conformance/random.rs"]
mod random;
mod ranks;
#[path = "../conformance/shapes.rs"]
mod shapes;
#[expect(dead_code, reason = "the candidates run in other processes")]
#[path = "../conformance/support.rs"]
mod support;
#[path = "../conformance/surfaces.rs"]
mod surfaces;
#[path = "../conformance/vast.rs"]
mod vast;

use std::ffi::OsStr;
use std::process::Command;

use lifewarp::{Engine, Simd, Universe};
use support::{Job, holds};

const FAST_ENGINES: [Engine; 1] = [Engine::Auto];
const RANDOM_RULES: u64 = 20;
const VAST_GRIDS: bool = true;

/// The ranks run the ordinary engines, so a job takes one of them in turn where that is quick.
fn candidate(job: &Job, engine: Engine, _: Simd, threads: usize) -> Universe {
    let other =
        [Engine::Auto, Engine::Tiles, Engine::Dense, Engine::HashLife][(job.seed as usize + threads / 2) % 4];
    let engine = if job.steps < 100 && holds(other, &job.start) { other } else { engine };
    ranks::run([2, 3, 4, 1, 4][threads - 1], job, engine)
}

fn mpirun(ranks: usize, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("mpirun");
    command.args(
        "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader --bind-to none --quiet"
            .split(' '),
    );
    // By default it waits a second before it ends the ranks of a run that has failed.
    command.args(["--mca", "odls_base_sigkill_timeout", "0", "-n", &ranks.to_string()]).arg(program);
    command.env_remove("LIFEWARP_THREADS").env_remove("LIFEWARP_MEMORY");
    command
}
