//! The command, as users run it.

mod cases;
#[cfg(unix)]
mod checkpoint;
mod diff;
mod events;
mod identify;
mod info;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod messages;
mod options;
mod output;
#[cfg(unix)]
mod progress;
mod render;
mod scene;
mod search;
mod settle;
#[cfg(unix)]
mod signals;
mod trace;
#[cfg(unix)]
mod view;
mod window;

use assert_cmd::Command;

const EXAMPLE: &str = "4 4\n3\n0 2\n1 1\n2 2\n1\n";
const EXAMPLE_RESULT: &str = "1 1\n1 2\n";
const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    /// The output of a run that succeeded without a message.
    #[track_caller]
    fn result(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn assert_failed(self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.stdout.is_empty() && self.stderr.contains(message),
            "{self:?}"
        );
    }
}

/// The command with these space-separated arguments.
fn lifewarp(args: &str) -> std::process::Command {
    heed_signals();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lifewarp"));
    command.args(args.split_whitespace()).env_remove("LIFEWARP_THREADS").env_remove("LIFEWARP_MEMORY");
    command
}

/// The tests may have been started with signals ignored, as by `nohup` or `&`. Those that have a handler here are
/// not ignored by children.
fn heed_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT};
        static ONCE: std::sync::Once = std::sync::Once::new();
        let heed = |signal| {
            signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into()))
        };
        ONCE.call_once(|| [SIGHUP, SIGINT, SIGQUIT].into_iter().for_each(|signal| _ = heed(signal).unwrap()));
    }
}

/// A Bash script in which `lifewarp` is the command.
#[cfg(unix)]
fn script(folder: impl AsRef<std::path::Path>, text: &str) -> std::process::Command {
    heed_signals();
    let own = std::path::Path::new(env!("CARGO_BIN_EXE_lifewarp")).parent().unwrap();
    let mut command = std::process::Command::new("bash");
    command.arg("-c").arg(format!("PATH=$0:$PATH; {text}")).arg(own).current_dir(folder);
    command.env_remove("LIFEWARP_THREADS").env_remove("LIFEWARP_MEMORY");
    command
}

/// Of all the files in a folder, sorted.
fn names(folder: impl AsRef<std::path::Path>) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn finish(command: std::process::Command, stdin: &str) -> Ran {
    let output = Command::from_std(command).write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

fn run(args: &str, stdin: &str) -> Ran {
    finish(lifewarp(args), stdin)
}

fn run_in(folder: impl AsRef<std::path::Path>, args: &str, stdin: &str) -> Ran {
    let mut command = lifewarp(args);
    command.current_dir(folder);
    finish(command, stdin)
}

/// Once the command has printed a line, interrupts it, or else closes its output.
#[cfg(unix)]
fn after_first_line(args: &str, interrupts: bool) -> Ran {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let mut child = lifewarp(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut stdout) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    pipe.read_line(&mut stdout).unwrap();
    if interrupts {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        pipe.read_to_string(&mut stdout).unwrap();
    }
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    Ran { status: output.status.code(), stdout, stderr: String::from_utf8(output.stderr).unwrap() }
}
