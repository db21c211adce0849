//! What signals do to the command, and to the shell around it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::{lifewarp, names, script};

const ENDLESS: &str = "--soup 0.4 --grid 300 --topology torus --rule B34/S34 -n 1e15 -v";

/// None of these would end within minutes, nor come to look for a signal.
#[test]
fn every_subcommand_ends_in_the_midst_of_work_that_cannot_pause() {
    let jobs = [
        "settle --soup 50% --grid 1e7",
        "settle --soup 50% --grid 1e7 --seeds 0..4",
        "trace --soup 50% --grid 1e7 -n 1",
        "info --soup 50% --grid 1e7",
        "--soup 50% --grid 1e7 --to population -o a",
        "--soup 50% --grid 1e7 --checkpoint c",
        "render --soup 1e-12 --grid 1e7 -o a.png",
        "render --soup 1e-12 --grid 1e7 --window grid -o a.gif",
    ];
    let folder = tempdir().unwrap();
    let start = |args| {
        lifewarp(args).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let children = jobs.map(start);
    std::thread::sleep(Duration::from_secs(1));
    children.iter().for_each(|child| kill_process(Pid::from_child(child), Signal::INT).unwrap());
    for (mut child, args) in children.into_iter().zip(jobs) {
        assert_eq!(child.wait().unwrap().code(), Some(130), "{args}");
    }
    assert_eq!(names(&folder), [""; 0]);
}

#[test]
fn ctrl_c_saves_and_then_ends_a_shells_loop() {
    let folder = tempdir().unwrap();
    let (mut terminal, pts) = pty_process::blocking::open().unwrap();
    let shell = script(
        &folder,
        &format!(
            "for job in 1 2; do lifewarp {ENDLESS} --checkpoint c --checkpoint-every 0; echo went on; exit; done"
        ),
    );
    let command = pty_process::blocking::Command::new(shell.get_program()).args(shell.get_args());
    let mut child = command.current_dir(&folder).spawn(pts).unwrap();
    BufReader::new(&terminal)
        .lines()
        .find(|line| line.as_ref().unwrap().contains("saved generation"))
        .unwrap()
        .unwrap();
    terminal.write_all(b"\x03").unwrap();
    let mut rest = Vec::new();
    // Reading ends with an error once the terminal is closed.
    let _ = terminal.read_to_end(&mut rest);
    let rest = String::from_utf8_lossy(&rest);
    assert!(rest.contains("c holds generation") && !rest.contains("went on"), "{rest}");
    assert!(!child.wait().unwrap().success());
    assert_eq!(names(&folder), ["c"]);
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = tempdir().unwrap();
    let text = "trap '' INT HUP; exec lifewarp trace --soup 0.4 --grid 16 -n 100000";
    let mut child = script(&folder, text).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    // It cannot end before the rest is read.
    lines.next().unwrap().unwrap();
    [Signal::INT, Signal::HUP]
        .into_iter()
        .for_each(|signal| kill_process(Pid::from_child(&child), signal).unwrap());
    assert_eq!((lines.count(), child.wait().unwrap().code()), (100_001, Some(0)));
}
