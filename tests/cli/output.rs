use std::fs;
use std::io::Read;
use std::process::Stdio;

use tempfile::{TempDir, tempdir};

use crate::{EXAMPLE, EXAMPLE_RESULT, GLIDER, lifewarp, run, run_in};

/// Would never end, so a failure must come before the run.
const ENDLESS: &str = "--soup 0.5 --grid 500x500 --topology torus --rule B2/S -n 1e30 --engine naive";

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_name_chooses_the_format_and_compression() {
    let folder = tempdir().unwrap();
    for (name, format) in [
        ("a.rle", "rle"),
        ("a.MC", "mc"),
        ("a.cells", "plaintext"),
        ("a.lif", "life106"),
        ("a.pbm", "pbm"),
        ("a.txt", "pairs"),
    ] {
        let expected = run(&format!("--to {format} -o -"), GLIDER).result();
        assert_eq!(run_in(&folder, &format!("-o {name}"), GLIDER).result(), "");
        assert_eq!(run_in(&folder, &format!("-o {name}.gz"), GLIDER).result(), "");
        let plain = fs::read(folder.path().join(name)).unwrap();
        let (packed, mut unpacked) =
            (fs::File::open(folder.path().join(format!("{name}.gz"))).unwrap(), Vec::new());
        flate2::read::GzDecoder::new(packed).read_to_end(&mut unpacked).unwrap();
        assert_eq!((String::from_utf8_lossy(&plain), &unpacked), (expected.into(), &plain), "{name}");
    }
    run_in(&folder, "-o a.rle --to population", GLIDER).result();
    assert_eq!(fs::read_to_string(folder.path().join("a.rle")).unwrap(), "5\n");
    assert_eq!(names(&folder).len(), 12);
}

#[test]
fn a_file_can_be_its_own_input() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("job"), EXAMPLE).unwrap();
    run_in(&folder, "job -o job --to job", "").result();
    assert_eq!(fs::read_to_string(folder.path().join("job")).unwrap(), "4 4\n2\n1 1\n1 2\n0\n");
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.cells"), "kept").unwrap();
    let far_apart = "#Life 1.06\n0 0\n1e15 1e15\n";
    run_in(&folder, "-o old.cells", "nonsense").assert_failed(1, "format not recognised");
    run_in(&folder, "-o old.cells", far_apart).assert_failed(1, "cannot hold");
    run_in(&folder, "-o new.rle --strict", far_apart).assert_failed(1, "Golly cannot open");
    assert_eq!(fs::read_to_string(folder.path().join("old.cells")).unwrap(), "kept");
    assert_eq!(names(&folder), ["old.cells"]);
}

#[test]
fn an_unwritable_path_fails_before_the_run() {
    let folder = tempdir().unwrap();
    for path in ["missing/out", ".", "missing/"] {
        run_in(&folder, &format!("{ENDLESS} -o {path}"), "")
            .assert_failed(1, &format!("cannot write \"{path}\""));
    }
    assert!(names(&folder).is_empty());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = lifewarp("--soup 0.5 --grid 2000x2000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let mode = |name: &str| fs::metadata(path(name)).unwrap().permissions().mode();
        fs::write(path("usual"), "").unwrap();
        fs::write(path("private"), "old").unwrap();
        fs::set_permissions(path("private"), fs::Permissions::from_mode(0o600)).unwrap();
        for (link, target) in [("link", "private"), ("dangling", "new")] {
            symlink(target, path(link)).unwrap();
            run_in(&folder, &format!("-o {link}"), EXAMPLE).result();
            assert!(path(link).is_symlink());
            assert_eq!(fs::read_to_string(path(target)).unwrap(), EXAMPLE_RESULT);
        }
        assert_eq!((mode("private") & 0o777, mode("new")), (0o600, mode("usual")));
    }

    #[test]
    fn a_pipe_is_written_in_place() {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
        run_in(&folder, "-o pipe", EXAMPLE).result();
        assert!(!folder.path().join("pipe").is_file());
        assert_eq!(reader.join().unwrap(), EXAMPLE_RESULT);
    }

    #[test]
    fn an_open_descriptor_is_written_in_place() {
        let mut log = tempfile::NamedTempFile::new().unwrap();
        log.write_all(b"before\n").unwrap();
        assert!(
            lifewarp("--soup 1 --grid 1x1 -o /dev/fd/1")
                .stdout(log.reopen().unwrap())
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(fs::read_to_string(log.path()).unwrap(), "before\n0 0\n");
    }

    #[test]
    fn an_interrupt_while_writing_leaves_no_file() {
        let folder = tempdir().unwrap();
        let mut child =
            lifewarp("--soup 0.5 --grid 90000x90000 -o out.gz").current_dir(&folder).spawn().unwrap();
        let has_bytes =
            |name: &String| fs::metadata(folder.path().join(name)).is_ok_and(|file| file.len() > 0);
        while !names(&folder).iter().any(has_bytes) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(names(&folder).is_empty());
    }

    #[test]
    fn an_interrupt_has_status_130_and_leaves_no_file() {
        let folder = tempdir().unwrap();
        // The warning shows that the command is under way.
        let mut command = lifewarp("-o out --topology torus --engine naive");
        let mut child =
            command.current_dir(&folder).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"9 9\n5\n0 1\n1 2\n2 0\n2 1\n2 2\n1e30 steps\n").unwrap();
        BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(names(&folder).is_empty());
    }
}
