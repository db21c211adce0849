//! Every subcommand and flag of the command, and its exit statuses.

use std::fs;
use std::process::{Command, Output};

use lifewarp::{Format, Reader, Simd};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::pictures::{gif_delays, png_size};
use crate::stored::{INTERRUPTED, INTERRUPTED_AT, JOB, unbroken};

const EXAMPLE: &str = "4 4\n3\n0 2\n1 1\n2 2\n1\n";
/// The flags that every subcommand with an input takes, in sets that go together.
const COMMON: [&str; 4] = [
    "--steps 4 --grid 16x16 --topology torus --rule B36/S23 --from rle glider.rle",
    "--until 4 --soup 50% --seed 7 --grid 4 --engine tiles --threads 2 --memory 64M --simd scalar --verbose",
    "glider.rle --strict --quiet",
    "glider.rle -n 4 -q",
];

/// A folder with `glider.rle`, in which the command runs with [`EXAMPLE`] on standard input.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n");
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifewarp"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        command.env_remove("LIFEWARP_THREADS").env_remove("LIFEWARP_MEMORY");
        command
    }

    #[track_caller]
    fn ends_with(&self, status: i32, args: &str) -> Output {
        let output = assert_cmd::Command::from_std(self.command(args)).write_stdin(EXAMPLE).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    #[track_caller]
    fn prints(&self, args: &str) -> String {
        String::from_utf8(self.ends_with(0, args).stdout).unwrap()
    }
}

/// Objects may gain fields.
#[track_caller]
fn assert_fields(line: &str, expected: Value) {
    let found: Value = serde_json::from_str(line).unwrap();
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(name), Some(value), "{name}");
    }
}

#[test]
fn the_main_job() {
    let folder = Folder::new();
    folder.write("pairs.txt", "1 0\n1 1\n1 2\n");
    for (args, expected) in [
        ("", "1 1\n1 2\n"),
        ("- -o -", "1 1\n1 2\n"),
        ("-n 0", "0 2\n1 1\n2 2\n"),
        ("--steps 0 --grid 2x3 --quiet", "0 2\n1 1\n"),
        ("--until 2 --to population", "0\n"),
        ("--rule B/S012", "0 2\n1 1\n2 2\n"),
        ("pairs.txt --from pairs -n 1e12", "1 0\n1 1\n1 2\n"),
        ("glider.rle --rule Life:T8,8 -n 2^5 --to plaintext", ".O\n..O\nOOO\n"),
        ("glider.rle --grid 8 --topology walled -n 99", "6 6\n6 7\n7 6\n7 7\n"),
        ("--topology infinite --to rle", "#CXRLE Pos=1,1 Gen=1\nx = 2, y = 1, rule = B3/S23\n2o!\n"),
        ("--soup 0.5 --seed 7 --grid 3x4", "0 0\n0 1\n0 2\n1 0\n1 1\n2 3\n"),
        ("--threads 0 --memory 1.5GiB --simd auto -vv", "1 1\n1 2\n"),
    ] {
        assert_eq!(folder.prints(args), expected, "{args}");
    }
    for engine in ["auto", "naive", "count", "tiles", "dense", "hashlife"] {
        assert_eq!(folder.prints(&format!("--engine {engine}")), "1 1\n1 2\n");
    }
    for level in [Simd::Scalar, Simd::Avx2, Simd::Avx512, Simd::Neon] {
        folder.ends_with(i32::from(!level.is_available()), &format!("--simd {level}"));
    }
}

#[test]
fn an_output_has_the_format_of_its_name_or_of_the_flag() {
    let folder = Folder::new();
    for (name, flag, format) in [
        ("a.rle", "rle", Format::Rle),
        ("a.mc", "mc", Format::Macrocell),
        ("a.cells", "plaintext", Format::Plaintext),
        ("a.lif", "life106", Format::Life106),
        ("a.life", "life106", Format::Life106),
        ("a.pbm", "pbm", Format::Pbm),
        ("a.checkpoint", "checkpoint", Format::Checkpoint),
    ] {
        assert_eq!(folder.prints(&format!("-o {name}")), "");
        assert_eq!(folder.read(name), folder.ends_with(0, &format!("--to {flag}")).stdout);
        assert_eq!(folder.prints(&format!("{name} --from {flag} --to population")), "2\n");
        folder.prints(&format!("--output {name}.gz"));
        let packed = folder.read(&format!("{name}.gz"));
        assert!(packed.starts_with(b"\x1f\x8b") && Reader::new().read(&packed[..]).unwrap().format == format);
    }
    assert_eq!(folder.prints("--from job --to job"), "4 4\n2\n1 1\n1 2\n0\n");
    for (format, text) in [("apgcode", "xs4_33"), ("life105", "#Life 1.05\n#P 0 0\n**\n**\n")] {
        folder.write("block", text);
        assert_eq!(folder.prints(&format!("block --from {format} --to pairs")), "0 0\n0 1\n1 0\n1 1\n");
    }
}

#[test]
fn every_subcommand_takes_the_common_flags() {
    let folder = Folder::new();
    for flags in COMMON {
        for subcommand in ["", "info", "render -o - --size 20", "settle", "trace"] {
            assert!(!folder.ends_with(0, &format!("{subcommand} {flags}")).stdout.is_empty());
        }
        // It has no terminal. A flag that it did not know would give 2.
        folder.ends_with(1, &format!("view {flags}"));
    }
    folder.ends_with(1, "view -n 1 -v");
}

#[test]
fn info() {
    let folder = Folder::new();
    assert_fields(
        &folder.prints("info --json -n 1 --checkpoint c --checkpoint-every 1h30m -v"),
        json!({"format": "job", "rule": "B3/S23", "topology": "walled", "rows": 4, "cols": 4, "generation": 1,
            "population": 2, "bounding_box": [1, 1, 1, 2]}),
    );
    let text = folder.prints("info c");
    for line in ["format: checkpoint", "generation: 1", "population: 2", "bounding_box: [1, 1, 1, 2]"] {
        assert!(text.lines().any(|found| found == line), "{text}");
    }
}

#[test]
fn render() {
    let folder = Folder::new();
    for flags in [
        "--window grid --checkpoint c --checkpoint-every 30s",
        "--window -1,-1,3,3 --cell-size 12 --neighbour-counts -v",
        "--cell-size 12 --neighbor-counts --to png",
    ] {
        folder.prints(&format!("render --output a.png --size 80x60 {flags}"));
        assert_eq!(png_size(&folder.read("a.png")), (80, 60));
    }
    folder.prints("render glider.rle -o a.gif --size 40 -n 8 --every 4 --delay 50ms");
    assert_eq!(gif_delays(&folder.read("a.gif")), [5; 3]);
    let gif = folder.ends_with(0, "render glider.rle -o - --to gif --size 40 -n 8 --frames 2").stdout;
    assert_eq!(gif_delays(&gif), [10; 2]);
}

#[test]
fn settle() {
    let folder = Folder::new();
    assert_fields(
        &folder.prints("settle glider.rle --json -v"),
        json!({"settled": true, "lifespan": 0, "period": 4, "displacement": [1, 1], "population": 5,
            "census": {"xq4_153": 1}, "wall_census": {}}),
    );
    assert!(folder.prints("settle -n 1").starts_with("settled: false\n"));
    let lines = folder.prints("settle --soup 0.5 --grid 8 --seeds 3..5");
    assert_eq!(lines, folder.prints("settle --soup 0.5 --grid 8 --seeds 3..=4"));
    assert_eq!(lines.lines().count(), 2);
    (3..)
        .zip(lines.lines())
        .for_each(|(seed, line)| assert_fields(line, json!({"seed": seed, "settled": true})));
}

#[test]
fn trace() {
    let folder = Folder::new();
    let expected = "generation,population,min_row,min_col,max_row,max_col\n0,3,0,1,2,2\n2,0,,,,\n3,0,,,,\n";
    assert_eq!(folder.prints("trace -n 3 --every 2 -v"), expected);
    let rows = folder.prints("trace -n 9 --doubling --plot a.svg");
    let generations = rows.lines().skip(1).map(|row| row.split(',').next().unwrap());
    assert_eq!(generations.collect::<Vec<_>>(), ["0", "1", "2", "4", "8", "9"]);
    assert!(String::from_utf8(folder.read("a.svg")).unwrap().contains("<svg"));
}

#[test]
fn help_and_manuals() {
    let folder = Folder::new();
    for args in ["-h", "--help", "help", "help info", "view --help", "man"] {
        assert!(folder.prints(args).contains("steps"), "{args}");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(folder.prints(&format!("completions {shell}")).contains("topology"), "{shell}");
    }
    for flag in ["-V", "--version"] {
        assert_eq!(folder.prints(flag), concat!("lifewarp ", env!("CARGO_PKG_VERSION"), "\n"));
    }
    folder.prints("man pages");
    assert!(!folder.read("pages/lifewarp.1").is_empty() && !folder.read("pages/lifewarp-info.1").is_empty());
}

#[test]
fn a_failure_is_status_1_and_bad_usage_is_2() {
    let folder = Folder::new();
    folder.write("bad.txt", "4 4\n1\n0 zero\n1\n");
    for (status, args) in [
        (1, "missing.txt"),
        (1, "bad.txt"),
        (1, "--grid 2x3 --strict"),
        (1, "--memory 1"),
        (1, "-o missing/a.rle"),
        (1, "glider.rle --to job"),
        (1, "glider.rle -n 1 --engine gpu"),
        (1, "missing.txt --mpi"),
        (2, "--no-such-flag"),
        (2, "-n -1"),
        (2, "-n 1 --until 1"),
        (2, "--seed 1"),
        (2, "--soup 0.5"),
        (2, "--to life105"),
        (2, "--checkpoint-every 1m"),
        (2, "render"),
        (2, "render -o a.png --frames 2"),
    ] {
        let output = folder.ends_with(status, args);
        assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{args}");
    }
}

#[test]
fn the_environment_sets_the_resources() {
    let folder = Folder::new();
    for (name, value, status) in [
        ("LIFEWARP_THREADS", "1", 0),
        ("LIFEWARP_THREADS", "many", 2),
        ("LIFEWARP_MEMORY", "1G", 0),
        ("LIFEWARP_MEMORY", "1", 1),
    ] {
        let output = folder.command("glider.rle -n 4").env(name, value).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{name}={value}");
    }
}

#[test]
fn the_command_resumes_an_interrupted_job() {
    let folder = Folder::new();
    folder.write("c", INTERRUPTED);
    // A run that began afresh would give the same cells, but could also stop earlier.
    folder.ends_with(1, &format!("{JOB} --checkpoint c -n {}", INTERRUPTED_AT - 1));
    assert_eq!(folder.read("c"), INTERRUPTED);
    let printed = folder.prints(&format!("{JOB} --checkpoint c --to rle"));
    let end = unbroken(20_000);
    for bytes in [printed.into_bytes(), folder.read("c")] {
        assert_eq!(Reader::new().read(&bytes[..]).unwrap().universe, end);
    }
}
