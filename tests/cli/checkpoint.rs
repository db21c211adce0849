//! Runs that are interrupted, killed and resumed.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::{EXAMPLE, EXAMPLE_RESULT, finish, lifewarp, names, run, run_in, script};

const SOUP: &str = "--soup 0.4 --grid 256x256 --topology torus --rule B34/S34";

fn saved_generation(folder: impl AsRef<Path>) -> u128 {
    let facts = run_in(folder, "info c", "").result();
    assert!(facts.starts_with("format: checkpoint\n"));
    facts.lines().find_map(|line| line.strip_prefix("generation: ")?.parse().ok()).unwrap()
}

/// Starts a run that has no end in sight, and waits until it has saved.
fn saving_run(folder: &Path, args: &str) -> Child {
    let before = fs::read(folder.join("c")).ok();
    let mut command = lifewarp(&format!("{args} -n 1e15 --checkpoint c --checkpoint-every 0"));
    let mut child = command.current_dir(folder).stderr(Stdio::piped()).spawn().unwrap();
    while fs::read(folder.join("c")).ok() == before {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_micros(200));
    }
    child
}

/// It saves all the time, so most kills fall within a save.
#[test]
fn a_run_that_is_killed_again_and_again_ends_in_the_same_bytes() {
    for (seed, engine) in (0..).zip(["dense", "tiles", "hashlife", "auto"]) {
        let (folder, mut rng) = (tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let args = format!("--soup 0.4 --grid 64x64 --topology torus --rule B34/S34 --engine {engine}");
        let mut reached = 0;
        for _ in 0..20 {
            let mut child = saving_run(folder.path(), &args);
            std::thread::sleep(Duration::from_micros(rng.u64(..5000)));
            child.kill().unwrap();
            child.wait().unwrap();
            let before = std::mem::replace(&mut reached, saved_generation(&folder));
            assert!(reached > before, "{engine}");
        }
        let args = format!("{args} -n {} --to rle", reached + 50);
        let resumed = run_in(&folder, &format!("{args} --checkpoint c"), "").result();
        assert_eq!(resumed, run(&format!("{args} --engine dense"), "").result(), "{engine}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "what the kills left is removed");
    }
}

#[test]
fn a_signal_saves_and_says_how_far_the_run_got() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = tempdir().unwrap();
        let child = saving_run(folder.path(), SOUP);
        // As `timeout` does.
        (0..2).for_each(|_| kill_process(Pid::from_child(&child), signal).unwrap());
        let output = child.wait_with_output().unwrap();
        let reached = saved_generation(&folder);
        let expected = format!(
            "lifewarp: interrupted at generation {reached} of 1000000000000000\n\
             lifewarp: c holds generation {reached}; the same command resumes\n"
        );
        assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(130), expected));
        assert_eq!(names(&folder), ["c"]);
    }
}

#[test]
fn a_finished_run_is_repeated_and_extended_from_its_file() {
    let folder = tempdir().unwrap();
    for _ in 0..2 {
        assert_eq!(run_in(&folder, "--checkpoint c", EXAMPLE).result(), EXAMPLE_RESULT);
        assert_eq!(saved_generation(&folder), 1);
    }
    let extended = run_in(&folder, "--checkpoint c -n 5 --engine tiles --to population -v", EXAMPLE);
    assert!(
        extended.stdout == "0\n" && extended.stderr.contains("resuming from generation 1"),
        "{extended:?}"
    );
    assert_eq!(saved_generation(&folder), 5);
    run_in(&folder, "render -o end.png -n 6 --checkpoint c", EXAMPLE).result();
    assert_eq!(saved_generation(&folder), 6);
    run_in(&folder, "render -o way.gif -n 7 --checkpoint c", EXAMPLE).assert_failed(2, "needs the whole way");
}

#[test]
fn a_job_resumes_in_the_memory_that_it_started_in() {
    for engine in ["auto", "dense"] {
        let folder = tempdir().unwrap();
        let args =
            format!("--soup 0.5 --grid 4096 --engine {engine} --threads 1 --memory 5M --to population");
        run_in(&folder, &format!("{args} -n 20 --checkpoint c"), "").result();
        let resumed = run_in(&folder, &format!("{args} -n 40 --checkpoint c"), "").result();
        assert_eq!(resumed, run(&format!("{args} -n 40"), "").result());
    }
}

#[test]
fn a_file_that_cannot_be_resumed_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    run_in(&folder, &format!("{SOUP} -n 10 --checkpoint c"), "").result();
    let good = fs::read(folder.path().join("c")).unwrap();
    for (bytes, args, message) in [
        (&good[..], "-n 9", "c: the checkpoint is at generation 10, past the 9 asked for"),
        (&good, "-n 20 --seed 1", "c: the checkpoint is of another job, with other starting cells"),
        (&good[..good.len() - 1], "-n 20", "c: the checkpoint is damaged"),
        (EXAMPLE.as_bytes(), "-n 20", "c: expected a checkpoint, found another kind of file"),
        (b"", "-n 20", "c: expected a checkpoint, found an empty file"),
    ] {
        fs::write(folder.path().join("c"), bytes).unwrap();
        run_in(&folder, &format!("{SOUP} {args} --checkpoint c"), "").assert_failed(1, message);
        assert_eq!(fs::read(folder.path().join("c")).unwrap(), bytes);
    }
}

#[test]
fn bad_places_and_times_fail_before_the_run() {
    let folder = tempdir().unwrap();
    for (args, status, message) in [
        ("--checkpoint no/c", 1, "cannot write the checkpoint no/c"),
        ("--checkpoint .", 1, "not a regular file"),
        ("--checkpoint c -o ./c", 2, "name the same file"),
        ("--checkpoint -", 2, "needs a file's name"),
        ("--checkpoint-every 1m", 2, "--checkpoint <FILE>"),
        ("--checkpoint c --checkpoint-every often", 2, "expected a time"),
    ] {
        run_in(&folder, &format!("{SOUP} -n 1e15 {args}"), "").assert_failed(status, message);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_full_disk_leaves_the_last_good_file_and_still_gives_the_result() {
    let folder = tempdir().unwrap();
    run_in(&folder, &format!("{SOUP} -n 10 --checkpoint c"), "").result();
    let args = format!("{SOUP} -n 20 --to population");
    let ran = finish(script(&folder, &format!("ulimit -f 1; lifewarp {args} --checkpoint c")), "");
    assert!(ran.status == Some(1) && ran.stderr.contains("cannot write the checkpoint c"), "{ran:?}");
    assert_eq!(ran.stdout, run(&args, "").result());
    assert_eq!((saved_generation(&folder), fs::read_dir(&folder).unwrap().count()), (10, 1));
}

#[test]
fn a_checkpoint_in_use_is_refused_by_any_name() {
    let folder = tempdir().unwrap();
    std::os::unix::fs::symlink("c", folder.path().join("link")).unwrap();
    let mut child = saving_run(folder.path(), SOUP);
    for name in ["c", "link"] {
        run_in(&folder, &format!("{SOUP} -n 1e15 --checkpoint {name}"), "")
            .assert_failed(1, "in use by another run");
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(names(&folder), ["c", "link"]);
}

#[test]
fn a_link_is_written_through_even_before_its_file_exists() {
    let folder = tempdir().unwrap();
    std::os::unix::fs::symlink("c", folder.path().join("link")).unwrap();
    for steps in [1, 2] {
        run_in(&folder, &format!("--checkpoint link -n {steps}"), EXAMPLE).result();
        assert_eq!((saved_generation(&folder), folder.path().join("link").is_symlink()), (steps, true));
    }
}

#[test]
fn its_name_is_escaped_in_messages() {
    let folder = tempdir().unwrap();
    for steps in [5, 6, 1] {
        let ran = run_in(&folder, &format!("--checkpoint a\x1b[2J -v -n {steps}"), EXAMPLE);
        assert!(ran.stderr.contains("[2J") && !ran.stderr.contains('\x1b'), "{ran:?}");
    }
}
