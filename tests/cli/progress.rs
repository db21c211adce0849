//! The line of progress on a terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};

use crate::lifewarp;

#[test]
fn a_terminal_shows_progress_until_an_interrupt_replaces_it() {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, []).unwrap();
    let terminal = File::options().write(true).open(std::ffi::OsStr::from_bytes(name.as_bytes())).unwrap();
    let args = "--soup 0.4 --grid 500x500 --rule B34/S34 -n 1e15 --engine dense --threads 1";
    let mut child = lifewarp(args).stderr(terminal).spawn().unwrap();

    let mut screen = BufReader::new(File::from(screen));
    let line =
        (&mut screen).split(b'\r').map(|line| String::from_utf8(line.unwrap()).unwrap()).nth(1).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    for part in ["generation ", "(0%), population ", "/s, dense, "] {
        assert!(line.contains(part), "{line:?}");
    }
    let kibibytes = line.split(", ").nth(4).and_then(|memory| memory.strip_suffix('K')?.parse::<f64>().ok());
    assert!(kibibytes.is_some_and(|size| size >= 500.0 * 500.0 / 8.0 / 1024.0), "{line:?}");
    let mut last = String::new();
    screen.take(4096).read_line(&mut last).unwrap();
    assert!(last.contains("\x1b[2Klifewarp: interrupted at generation "), "{last:?}");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
