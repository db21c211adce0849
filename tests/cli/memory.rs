//! The whole process keeps to `--memory` and to `ulimit -v`.

use std::process::Stdio;

use tempfile::tempdir;

use crate::{finish, lifewarp, run, script};

/// The most resident memory in KiB, with and without the program's code, and the exit status. What `wait4` tells would
/// include this process's memory.
fn peak_of(command: &mut std::process::Command) -> (u64, u64, i32) {
    let (mut child, mut peak, mut data) = (command.spawn().unwrap(), 0, 0);
    loop {
        let facts = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let size = |key| -> Option<u64> {
            facts.lines().find_map(|line| line.strip_prefix(key)?.trim_end_matches("kB").trim().parse().ok())
        };
        if let (true, Some(all), Some(code)) =
            (facts.starts_with("Name:\tlifewarp\n"), size("VmHWM:"), size("RssFile:"))
        {
            (peak, data) = (all, data.max(all.saturating_sub(code)));
        }
        if let Some(status) = child.try_wait().unwrap() {
            return (peak, data, status.code().unwrap());
        }
        std::thread::sleep(std::time::Duration::from_micros(500));
    }
}

#[test]
fn every_subcommand_keeps_to_the_limit_or_says_that_it_cannot() {
    for (args, megabytes, fits) in [
        ("render --soup 50% --grid 8000 -n 1 -o a.png", 30, true),
        ("render --soup 5% --grid 6000 --cell-size 1 -o a.png", 10, true),
        ("render --soup 50% --grid 8000 -n 2 -o a.gif", 30, true),
        ("render --soup 50% --grid 8000 --cell-size 1 -o a.gif", 30, false),
        ("settle --soup 50% --grid 8000 -n 900", 30, true),
        ("settle --soup 1e-4 --grid 30000", 25, false),
        ("--soup 1e-4 --grid 50000 -o a.mc", 25, false),
        ("--soup 50% --grid 8192 -o a.mc", 64, false),
        ("--soup 50% --grid 4096 -o a.mc", 64, true),
        ("--soup 50% --grid 8192 --engine hashlife -n 1 --to population", 64, false),
        ("--soup 50% --grid 1x2^30 --to population", 4, true),
        ("info --soup 50% --grid 1x2^29 --checkpoint c", 4, true),
        ("--soup 1e-6 --grid 1x2^29", 4, true),
    ] {
        let folder = tempdir().unwrap();
        let messages = folder.path().join("messages");
        let mut command = lifewarp(&format!("{args} --threads 2 --memory {megabytes}M"));
        command.current_dir(&folder).stdout(Stdio::null()).stderr(std::fs::File::create(&messages).unwrap());
        let ((peak, data, status), messages) =
            (peak_of(&mut command), std::fs::read_to_string(messages).unwrap());
        assert!(
            status == 0 || !fits && status == 1 && messages.contains("memory limit"),
            "{args}: {messages}"
        );
        let allowed = 1024 * megabytes * 12 / 10;
        assert!(peak <= allowed + 8 * 1024, "{args}: {peak} KiB");
        // How much code is mapped depends on the build and on the page cache, and must not hide a growth in data.
        assert!(data <= allowed + 2 * 1024, "{args}: {data} KiB of data");
    }
}

#[test]
fn a_limit_on_the_address_space_aborts_nothing() {
    let folder = tempdir().unwrap();
    let limited =
        |args: &str| finish(script(&folder, &format!("ulimit -v 200000; exec lifewarp {args}")), "");
    let job = "--soup 50% --grid 4000 -n 50 --to population --threads 64";
    assert_eq!(limited(job).result(), run(job, "").result());
    limited("render --soup 1% --grid 12000 --cell-size 1 -o a.png").result();
    limited("render --soup 50% --grid 12000 --cell-size 1 -o a.gif").assert_failed(1, "memory limit");
    limited("--soup 50% --grid 16000 -o a.mc").assert_failed(1, "memory limit");
}
