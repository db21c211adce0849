use std::fs;
use std::io::Read;
use std::process::Stdio;

use tempfile::tempdir;

use crate::{EXAMPLE, EXAMPLE_RESULT, GLIDER, lifewarp, names, run, run_in};

/// Would never end, so a failure must come before the run.
const ENDLESS: &str = "--soup 0.5 --grid 500x500 --topology torus --rule B2/S -n 1e30 --engine naive";

#[test]
fn the_name_chooses_the_format_and_compression() {
    let folder = tempdir().unwrap();
    for (name, format) in [
        ("a.rle", "rle"),
        ("a.MC", "mc"),
        ("a.cells", "plaintext"),
        ("a.lif", "life106"),
        ("a.pbm", "pbm"),
        ("a.board", "board"),
        ("a.csv", "csv"),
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
    assert_eq!(names(&folder).len(), 16);
    run_in(&folder, "-o a.job", EXAMPLE).result();
    assert_eq!(fs::read_to_string(folder.path().join("a.job")).unwrap(), "4 4\n2\n1 1\n1 2\n0\n");
}

#[test]
fn the_name_of_a_picture_never_gets_text() {
    let folder = tempdir().unwrap();
    for (name, signature) in [("a.png", &b"\x89PNG"[..]), ("a.GIF", b"GIF89a")] {
        run_in(&folder, &format!("-o {name}"), EXAMPLE).result();
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(signature));
    }
    for args in ["-o b.png --to rle", "-o b.jpg", "-o b.gif.gz"] {
        run_in(&folder, args, EXAMPLE).assert_failed(2, "picture");
    }
    assert_eq!(names(&folder), ["a.GIF", "a.png"]);
}

#[test]
fn a_result_that_does_not_fit_is_kept_as_a_checkpoint() {
    let gun = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gun.rle");
    let soup = "--soup 0.5 --grid 3000 -n 2";
    for (command, job, args) in [
        ("", &format!("{gun} -n 1e12")[..], ""),
        ("", &format!("{gun} -n 1e7"), "-o a.cells"),
        ("", soup, "--memory 4M -o a.mc"),
        ("render", &format!("{gun} -n 1e6"), "--cell-size 5 -o a.png"),
    ] {
        let folder = tempdir().unwrap();
        let ran = run_in(&folder, &format!("{command} {job} {args}"), "");
        let [name] = &names(&folder)[..] else { panic!("{ran:?}") };
        ran.assert_failed(1, name);
        let facts = |args: &str| {
            run_in(&folder, &format!("info {args}"), "").result().split_once('\n').unwrap().1.to_owned()
        };
        assert_eq!(facts(name), facts(job));
    }
    let folder = tempdir().unwrap();
    run_in(&folder, &format!("{gun} -n 1e12 --checkpoint c"), "")
        .assert_failed(1, "kept in the checkpoint \"c\"");
    assert_eq!(names(&folder), ["c"]);
}

#[test]
fn what_golly_would_misread_earns_a_warning() {
    for (args, cells, warning) in [
        ("--to plaintext", "0 0\n0 19999", ""),
        ("--to plaintext", "0 0\n0 20000", "Golly splits plaintext lines"),
        ("--to life106", "-2147483648 2147483647", ""),
        ("--to life106", "0 2147483648", "beyond 32 bits"),
    ] {
        let ran = run(&format!("--from pairs {args}"), cells);
        assert!(
            ran.status == Some(0)
                && ran.stderr.contains(warning)
                && ran.stderr.is_empty() == warning.is_empty()
        );
    }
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
    use crate::{finish, script};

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
    fn a_redirected_stream_keeps_its_order() {
        let folder = tempdir().unwrap();
        let text = "{ echo a; lifewarp --soup 1 --grid 1 -o /dev/stdout; echo b; lifewarp --soup 1 --grid 1 -o /dev/fd/3 3>&1; echo c; } >log";
        finish(script(&folder, text), "").result();
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), "a\n0 0\nb\n0 0\nc\n");
        finish(script(&folder, &format!("lifewarp {ENDLESS} -o /dev/fd/3 3<log")), "")
            .assert_failed(1, "cannot write");
    }

    #[test]
    fn a_file_that_may_not_grow_is_left_as_it_was() {
        for (command, name) in [("", "a.rle"), ("", "a.gz"), ("render", "a.png"), ("render", "a.gif")] {
            let folder = tempdir().unwrap();
            fs::write(folder.path().join(name), "old").unwrap();
            let text = format!("ulimit -f 1; lifewarp {command} --soup 0.5 --grid 300 -n 1 -o {name}");
            finish(script(&folder, &text), "").assert_failed(1, &format!("cannot write \"{name}\""));
            assert_eq!(
                (names(&folder), fs::read(folder.path().join(name)).unwrap()),
                (vec![name.into()], b"old".into())
            );
        }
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
