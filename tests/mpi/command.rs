//! `mpirun lifewarp --mpi`, beside `lifewarp` alone.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::mpirun;

const LIFEWARP: &str = env!("CARGO_BIN_EXE_lifewarp");
/// Never settles.
const CHAOS: &str = "--soup 0.4 --grid 600x200 --topology torus --rule B34/S34";

/// With no ranks, without MPI. `<FILE` is standard input.
fn command(folder: &Path, ranks: usize, args: &str) -> Command {
    let mut command = if ranks == 0 { Command::new(LIFEWARP) } else { mpirun(ranks, LIFEWARP) };
    let (args, input) = args.split_once('<').map_or((args, None), |(args, name)| (args, Some(name)));
    command.args((ranks > 0).then_some("--mpi")).args(args.split_whitespace()).current_dir(folder);
    command.stdin(input.map_or(Stdio::null(), |name| File::open(folder.join(name)).unwrap().into()));
    command
}

fn run(folder: &Path, ranks: usize, args: &str) -> (Option<i32>, Vec<u8>, String) {
    let Output { status, stdout, stderr } = command(folder, ranks, args).output().unwrap();
    (status.code(), stdout, String::from_utf8(stderr).unwrap())
}

/// Status, output and messages.
#[track_caller]
fn assert_as_alone(folder: &Path, ranks: usize, args: &str, status: i32) {
    let (shared, alone) = (run(folder, ranks, args), run(folder, 0, args));
    assert_eq!((shared.0, alone.0, &shared.2), (Some(status), Some(status), &alone.2), "{args}");
    assert!(shared.1 == alone.1, "{ranks} ranks: {args}");
}

#[test]
fn a_job_from_a_file_or_standard_input_with_more_ranks_than_rows() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("job"), "3 5\n5\n1 1\n1 2\n1 3\n1 3\n9 9\n7\n").unwrap();
    for (ranks, args) in [(1, "job"), (2, "<job"), (3, "job --to pbm"), (4, "- <job")] {
        assert_as_alone(folder.path(), ranks, args, 0);
    }
}

#[test]
fn inputs_are_combined_and_a_window_is_gathered() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("job"), "30 50\n3\n1 1\n1 2\n1 3\n7\n").unwrap();
    assert_as_alone(folder.path(), 2, "job --flip rows --add acorn --rotate 1 --window 9,0,28,30", 0);
    assert_as_alone(
        folder.path(),
        3,
        "--pattern acorn --grid 1e9 --at 9,9 -n 99 --window 0,0,20,30 --to board",
        0,
    );
}

#[test]
fn large_inputs_are_dealt_and_every_kind_of_output_is_whole() {
    let folder = tempdir().unwrap();
    for made in [
        "0.002 --grid 20000x6000 -o job --to job",
        "0.3 --grid 6000x1500 -o a.pbm",
        "0.3 --grid 6000x1500 -o a.rle",
    ] {
        assert_eq!(run(folder.path(), 0, &format!("--soup {made}")).0, Some(0));
    }
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/gun.rle"), folder.path().join("gun.rle"))
        .unwrap();
    assert_eq!(run(folder.path(), 0, "gun.rle -n 1e9 -o stream.mc").0, Some(0));
    for (ranks, args) in [
        (3, "job"),
        (4, "a.pbm -n 30 --to pbm"),
        (2, "a.rle -n 9 --grid 7001x2001 --topology torus --to population"),
        (3, "stream.mc -n 1e12 --to population"),
        (2, "gun.rle -n 300 --to pbm"),
        (4, "--soup 0.001 --grid 999x9999 --rule B2/S -n 5 --to rle"),
    ] {
        assert_as_alone(folder.path(), ranks, args, 0);
    }
}

#[test]
fn a_checkpoint_too_large_to_gather_is_streamed() {
    let (folder, job) = (tempdir().unwrap(), "--soup 0.5 --grid 4096 -n 10");
    assert_eq!(run(folder.path(), 4, &format!("{job} --memory 3M -o end.checkpoint")).0, Some(0));
    assert!(
        run(folder.path(), 0, "end.checkpoint --to pbm") == run(folder.path(), 0, &format!("{job} --to pbm"))
    );
}

#[test]
fn a_grid_that_has_settled_ends_the_run() {
    // The small limit keeps any rank from taking in the whole grid.
    let args = "--soup 0.3 --grid 60000x64 -n 1e18 --engine dense --memory 1500K --to population";
    let (status, population, log) = run(Path::new("."), 3, &format!("{args} -v"));
    assert!(status == Some(0) && log.contains("the whole grid repeats"), "{log}");
    assert_eq!(population, run(Path::new("."), 0, "--soup 0.3 --grid 60000x64 -n 1e18 --to population").1);
}

#[test]
fn a_failure_is_reported_once() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("job"), "9 9\n2\n1 1\nx\n1\n").unwrap();
    fs::write(folder.path().join("wide.rle"), "99o!\n").unwrap();
    for (args, status) in [("job", 1), ("wide.rle --grid 9", 1), ("job -o no/out", 1), ("--no-such-flag", 2)]
    {
        let (found, _, messages) = run(folder.path(), 3, args);
        assert_eq!((found, messages.matches("error: ").count()), (Some(status), 1), "{args}: {messages}");
    }
    let (status, _, messages) = run(folder.path(), 3, "--soup 0.5 --grid 4000 --memory 1M --to rle -n 1e9");
    assert!(status == Some(1) && messages.contains("gathering the cells needs"), "{messages}");

    // Only the last rank lacks the memory, and the others have no end in sight.
    let job = "--soup 0.4 --grid 4000 --rule B34/S34 -n 1e12 --engine dense";
    let args = format!("{job} : -n 1 {LIFEWARP} --mpi {job} --memory 1M");
    let (status, _, messages) = run(folder.path(), 2, &args);
    assert!(status == Some(1) && messages.starts_with("lifewarp: error: rank 2: "), "{messages}");
    assert_eq!(messages.lines().count(), 1);

    let (status, _, messages) =
        run(folder.path(), 1, &format!("job : -n 1 {LIFEWARP} --mpi job --memory lots"));
    assert!(status == Some(2) && messages.contains("expected a size"), "{messages}");
}

/// Starts a run that has no end in sight, waits until it has saved, and gives one of its ranks.
fn saving_run(folder: &Path, ranks: usize, job: &str) -> (Child, Pid) {
    let before = fs::read(folder.join("c")).ok();
    let args = format!("{job} -n 1e15 --checkpoint c --checkpoint-every 0");
    let mut child = command(folder, ranks, &args).stderr(Stdio::piped()).spawn().unwrap();
    while fs::read(folder.join("c")).ok() == before {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    let children = Command::new("pgrep").args(["-n", "-P", &child.id().to_string()]).output().unwrap().stdout;
    (child, Pid::from_raw(String::from_utf8(children).unwrap().trim().parse().unwrap()).unwrap())
}

#[test]
fn a_run_that_loses_a_rank_resumes_on_any_number_or_alone() {
    let folder = tempdir().unwrap();
    assert_eq!(run(folder.path(), 0, &format!("{CHAOS} -n 10 --checkpoint c")).0, Some(0));
    for (ranks, signal) in [(4, Signal::KILL), (2, Signal::KILL), (3, Signal::TERM)] {
        let (child, rank) = saving_run(folder.path(), ranks, CHAOS);
        kill_process(rank, signal).unwrap();
        let Output { status, stderr, .. } = child.wait_with_output().unwrap();
        let messages = String::from_utf8(stderr).unwrap();
        assert!(!status.success());
        assert!(
            signal == Signal::KILL || (status.code() == Some(130) && messages.contains("c holds")),
            "{messages}"
        );
    }
    let facts = String::from_utf8(run(folder.path(), 0, "info c").1).unwrap();
    let saved: u128 = facts.lines().find_map(|line| line.strip_prefix("generation: ")?.parse().ok()).unwrap();
    for (ranks, steps) in [(2, saved + 100), (0, saved + 200)] {
        let (_, resumed, log) = run(folder.path(), ranks, &format!("{CHAOS} -n {steps} --checkpoint c -v"));
        assert!(log.contains(&format!("resuming from generation {}", steps - 100)), "{log}");
        assert!(resumed == run(folder.path(), 0, &format!("{CHAOS} -n {steps}")).1);
    }
    let (status, _, messages) = run(folder.path(), 2, &format!("{CHAOS} --seed 1 -n 1e15 --checkpoint c"));
    assert!(status == Some(1) && messages.contains("of another job"), "{messages}");
}

#[test]
fn a_rank_with_nothing_to_do_does_not_keep_a_busy_one_from_saving() {
    let (folder, rng) = (tempdir().unwrap(), &mut fastrand::Rng::with_seed(0));
    let blocks =
        (0..300).flat_map(|row| (0..300).map(move |col| (row, col))).filter(|c| c.0 % 3 < 2 && c.1 % 3 < 2);
    let cells = blocks.chain(crate::support::soup(rng, (1 << 40, 0), (300, 300), 40));
    fs::write(
        folder.path().join("cells"),
        cells.map(|(row, col)| format!("{row} {col}\n")).collect::<String>(),
    )
    .unwrap();
    let (mut child, rank) = saving_run(folder.path(), 2, "cells --from pairs --grid 2^41x300 --rule B37/S23");
    kill_process(rank, Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn copies_that_share_nothing_are_pointed_out_once() {
    let output = mpirun(3, LIFEWARP).args("--soup 1 --grid 1".split(' ')).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert_eq!(messages.matches("each of the 3 ranks runs its own copy").count(), 1, "{messages}");
    // Another MPI's launcher sets only variables that this one does not read.
    let folder = tempdir().unwrap();
    let mut alone = command(folder.path(), 0, "--mpi --soup 1 --grid 1");
    let output = alone.env("PMI_RANK", "0").env("PMI_SIZE", "2").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("the launcher is not of the MPI"));
}

#[test]
fn a_result_that_does_not_fit_is_kept() {
    let folder = tempdir().unwrap();
    let (status, _, messages) = run(folder.path(), 2, &format!("{CHAOS} -n 5 --memory 2M --to apgcode"));
    let name =
        fs::read_dir(&folder).unwrap().next().expect(&messages).unwrap().file_name().into_string().unwrap();
    assert!(status == Some(1) && messages.contains(&name), "{messages}");
    assert!(run(folder.path(), 0, &name).1 == run(folder.path(), 0, &format!("{CHAOS} -n 5")).1);
}

#[test]
fn a_search_has_one_result_for_any_ranks_and_resumes_after_an_interrupt() {
    let folder = tempdir().unwrap();
    let search = |ranks: usize, args: &str| {
        let mut command = if ranks == 0 { Command::new(LIFEWARP) } else { mpirun(ranks, LIFEWARP) };
        command
            .args("search --root benchseed1947 --json".split(' ').chain(args.split(' ')))
            .args((ranks > 0).then_some("--mpi"));
        command
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let result = |ranks, args: &str| {
        Some(search(ranks, args).wait_with_output().unwrap())
            .filter(|ran| ran.status.success())
            .unwrap()
            .stdout
    };
    for (ranks, soups) in [(1, 30), (4, 3), (3, 900)] {
        let args = format!("--soups {soups}");
        assert_eq!(result(ranks, &args), result(0, &args), "{ranks} ranks");
    }
    let child = search(3, "--checkpoint c --checkpoint-every 0.1s");
    while !fs::read_to_string(folder.path().join("c")).is_ok_and(|saved| saved.contains("xs4_33")) {
        std::thread::sleep(Duration::from_millis(50));
    }
    let ranks = fs::read_to_string(format!("/proc/{0}/task/{0}/children", child.id())).unwrap();
    kill_process(
        Pid::from_raw(ranks.split_whitespace().last().unwrap().parse().unwrap()).unwrap(),
        Signal::INT,
    )
    .unwrap();
    let ran = child.wait_with_output().unwrap();
    assert_eq!(ran.status.code(), Some(130), "{ran:?}");
    let soups =
        serde_json::from_slice::<serde_json::Value>(&ran.stdout).unwrap()["soups"].as_u64().unwrap() + 100;
    assert_eq!(result(2, &format!("--soups {soups} --checkpoint c")), result(0, &format!("--soups {soups}")));
}
