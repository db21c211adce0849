//! What `mpirun`, `mpiexec` or `srun` tells the processes that it starts.

use std::env;
use std::time::Duration;

use crate::messages;

/// The variables for a process's rank and for the number of ranks: Open MPI's, MPICH's, Slurm's and PMIx's.
const VARIABLES: [(&str, &str); 4] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
];

fn number(name: &str) -> Option<u64> {
    env::var(name).ok()?.parse().ok()
}

/// This process's rank, and the number of ranks if that is told.
fn place() -> Option<(u64, Option<u64>)> {
    VARIABLES.iter().find_map(|(rank, size)| Some((number(rank)?, number(size))))
}

/// For a process that works alone. The first of several says so, and why.
pub fn tell_of_copies(cause: &str) {
    if let Some((0, Some(size @ 2..))) = place() {
        messages::note(format_args!("each of the {size} ranks runs its own copy of the job, as {cause}"));
    }
}

/// Among many ranks, the first most likely has the same fault. It reports that once, and the launcher then
/// ends the others. Only a rank whose fault is its own is still there to speak.
pub fn let_first_rank_speak() {
    if env::args_os().any(|word| word == "--mpi") && place().is_some_and(|(rank, _)| rank > 0) {
        std::thread::sleep(Duration::from_secs(4));
    }
}

#[cfg(not(feature = "mpi"))]
pub fn no_mpi() -> crate::failure::Failure {
    crate::failure::Failure::Failed(
        "this build has no MPI; build with `--features mpi`, as docs/cluster.md says".into(),
    )
}
