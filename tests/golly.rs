//! Agreement with Golly, whose `bgolly` and patterns must be installed: `cargo test --test golly`.
//!
//! `GOLLY_DIR` is the folder that holds `Patterns` and `Rules`, if it is not `/usr/share/golly`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use lifewarp::{ErrorKind, Format, Grid, Reader, Universe};
use tempfile::tempdir;

const STEPS: u128 = 101;

fn golly_dir() -> PathBuf {
    std::env::var_os("GOLLY_DIR").map_or("/usr/share/golly".into(), PathBuf::from)
}

/// Runs to an absolute generation, and returns the last population printed.
fn bgolly(input: &Path, algorithm: &str, generation: u128, output: Option<&Path>) -> u128 {
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-m", &generation.to_string(), "-s"]).arg(golly_dir().join("Rules/"));
    if let Some(output) = output {
        command.arg("-o").arg(output);
    }
    let ran = command.arg(input).output().expect("bgolly must be installed");
    let printed = String::from_utf8_lossy(&ran.stdout).replace(',', "");
    let last = printed.lines().rev().find_map(|line| line.strip_prefix(&format!("{generation}: ")));
    last.and_then(|count| count.trim().parse().ok()).unwrap_or_else(|| panic!("{input:?}: {ran:?}"))
}

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap_or_else(|error| panic!("Golly's patterns must be in {folder:?}: {error}"));
    let is_pattern = |path: &PathBuf| {
        let name = path.to_string_lossy();
        [".rle", ".mc", ".lif", ".mcl"]
            .iter()
            .any(|extension| name.trim_end_matches(".gz").ends_with(extension))
    };
    let files = |path: PathBuf| if path.is_dir() { pattern_files(&path) } else { vec![path] };
    entries.flat_map(|entry| files(entry.unwrap().path())).filter(is_pattern).collect()
}

/// The rule as the file spells it, found without the code under test.
fn stated_rule(path: &Path) -> String {
    let mut bytes = fs::read(path).unwrap();
    if bytes.starts_with(b"\x1f\x8b") {
        flate2::read::GzDecoder::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes).unwrap();
    }
    let text = String::from_utf8_lossy(&bytes);
    let rule = text.split(['\n', '\r']).find_map(|line| {
        let in_header = line.split_once("rule").filter(|_| line.starts_with('x')).map(|parts| parts.1);
        in_header.or(line.strip_prefix("#R ")).or(line.strip_prefix("#RULE "))
    });
    rule.unwrap_or("B3/S23").trim_matches([' ', '=']).into()
}

/// Covers the spellings in Golly's collection.
fn is_supported(rule: &str) -> bool {
    let (name, suffix) = rule.split_once(':').unwrap_or((rule, "T1"));
    let totalistic =
        name.contains('B') && !name.contains("B0") && name.chars().all(|c| "BS/012345678".contains(c));
    let is_side = |side: &str| !side.starts_with('0') && side.chars().all(|c| c.is_ascii_digit());
    (totalistic || name == "LifeHistory")
        && suffix.starts_with(['P', 'T'])
        && suffix[1..].split(',').all(is_side)
}

/// The cells of LifeHistory's odd states in an RLE file.
fn odd_states(rle: &str) -> u128 {
    let body: String = rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
    let runs = body.split_inclusive(|c: char| !c.is_ascii_digit());
    runs.filter_map(|run| run.strip_suffix(['A', 'C', 'E'])).map(|count| count.parse().unwrap_or(1)).sum()
}

#[test]
fn supported_patterns_reach_gollys_population() {
    let folder = tempdir().unwrap();
    let mut checked = 0;
    for path in pattern_files(&golly_dir().join("Patterns")) {
        let rule = stated_rule(&path);
        if !is_supported(&rule) {
            continue;
        }
        let input = Reader::new().name(&path.to_string_lossy()).read(File::open(&path).unwrap()).unwrap();
        assert!(input.warnings.is_empty(), "{:?}", input.warnings);
        let mut universe = input.universe;
        universe.advance(STEPS).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let expected = if rule.starts_with("LifeHistory") {
            let result = folder.path().join("result.rle");
            bgolly(&path, "RuleLoader", universe.generation(), Some(&result));
            odd_states(&fs::read_to_string(result).unwrap())
        } else {
            let algorithm = if input.format == Format::Macrocell { "HashLife" } else { "QuickLife" };
            bgolly(&path, algorithm, universe.generation(), None)
        };
        assert_eq!(universe.population(), expected, "{path:?}");
        checked += 1;
    }
    assert!(checked >= 170, "only {checked} patterns were found");
}

#[test]
fn other_patterns_are_refused_by_their_rule() {
    let mut checked = 0;
    for path in pattern_files(&golly_dir().join("Patterns")) {
        let rule = stated_rule(&path);
        if !is_supported(&rule) {
            let error = Reader::new().read(File::open(&path).unwrap()).expect_err(&rule);
            let start: String = rule.chars().take(80).collect();
            assert!(
                error.kind() == ErrorKind::Unsupported && error.to_string().contains(&start),
                "{path:?}: {error}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 100, "only {checked} patterns were found");
}

/// Every topology, with odd and even sides.
fn grids() -> impl Iterator<Item = Grid> {
    let sizes = [(20, 31), (21, 30), (17, 17), (64, 16)].into_iter();
    sizes
        .flat_map(|(rows, cols)| [Grid::walled(rows, cols).unwrap(), Grid::torus(rows, cols).unwrap()])
        .chain([Grid::INFINITE])
}

/// Golly and we both take the file `STEPS` further, and must reach the same cells at the same place.
fn assert_same_future(path: &Path) -> Universe {
    let read = |path: &Path| Reader::new().read(File::open(path).unwrap()).unwrap().universe;
    let mut ours = read(path);
    ours.advance(STEPS).unwrap();
    let result = path.with_file_name("result.mc");
    bgolly(path, "HashLife", ours.generation(), Some(&result));
    let facts = |u: &Universe| (u.grid(), u.rule(), u.generation(), u.cells().collect::<Vec<_>>());
    assert_eq!(facts(&ours), facts(&read(&result)), "{}", fs::read_to_string(path).unwrap());
    ours
}

#[test]
fn golly_continues_our_files_and_we_continue_its_files() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (seed, grid) in (0..).zip(grids()) {
        let rule = ["B3/S23", "B36/S23", "B34/S34"][seed as usize % 3].parse().unwrap();
        let mut start =
            Universe::soup(grid, grid.size().unwrap_or((30, 40)), 0.4, seed).unwrap().with_rule(rule);
        start.advance(7).unwrap();
        let mut unbroken = start.clone();
        unbroken.advance(STEPS).unwrap();
        assert!(unbroken.population() > 0);
        for (format, name) in [(Format::Rle, "ours.rle"), (Format::Macrocell, "ours.mc")] {
            start.write(format, File::create(path(name)).unwrap()).unwrap();
            assert!(assert_same_future(&path(name)).cells().eq(unbroken.cells()));
        }
        // Golly's RLE has no position here, so it also tests how a pattern is centred.
        for name in ["gollys.rle", "gollys.mc"] {
            bgolly(&path("ours.mc"), "HashLife", 20, Some(&path(name)));
            assert_same_future(&path(name));
        }
    }
}

#[test]
fn rle_without_a_position_lands_where_golly_puts_it() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("placed.rle");
    for suffix in ["", ":P12,9", ":P11,10", ":T12,9", ":T11,10"] {
        for (x, y) in [(3, 3), (4, 6), (0, 0), (3, 0), (50, 3), (11, 9)] {
            fs::write(&path, format!("x = {x}, y = {y}, rule = B3/S23{suffix}\nbo$2bo$3o!\n")).unwrap();
            assert!(assert_same_future(&path).population() > 0);
        }
    }
}

#[test]
fn golly_reads_our_other_files() {
    let folder = tempdir().unwrap();
    let soup = Universe::soup(Grid::INFINITE, (40, 6), 0.3, 1).unwrap();
    let empty = Universe::new(Grid::INFINITE, []).unwrap();
    for format in [Format::Plaintext, Format::Life106, Format::Rle, Format::Macrocell] {
        for universe in [&soup, &empty] {
            let path = folder.path().join("ours");
            universe.write(format, File::create(&path).unwrap()).unwrap();
            assert_same_future(&path);
        }
    }
}
