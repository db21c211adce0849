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
/// Most of Golly's patterns have fewer cells.
const MOST_LOOKUPS: u128 = 20_000;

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

/// A line of a macrocell file, read without the code under test, whose faults could otherwise cancel out.
#[derive(Default)]
struct Node {
    level: u32,
    population: u128,
    /// Of a leaf.
    cells: Vec<(i64, i64)>,
    /// Of any other node.
    children: Vec<usize>,
}

/// The nodes by their numbers: the empty one first, and the root last. Odd states are alive.
fn nodes_of(macrocell: &str) -> Vec<Node> {
    let leaf =
        |level, cells: Vec<_>| Node { level, population: cells.len() as u128, cells, children: vec![] };
    let mut nodes = vec![Node::default()];
    for line in macrocell.lines().filter(|line| !line.starts_with(['[', '#'])) {
        let numbers: Vec<usize> = line.split(' ').map_while(|number| number.parse().ok()).collect();
        nodes.push(match numbers.split_first() {
            None => {
                let rows = line.split('$').zip(0..);
                let cells = rows
                    .flat_map(|(text, row)| text.match_indices('*').map(move |(col, _)| (row, col as i64)));
                leaf(3, cells.collect())
            }
            Some((1, states)) => {
                leaf(1, (0..4).filter(|&i| states[i as usize] % 2 == 1).map(|i| (i / 2, i % 2)).collect())
            }
            Some((&level, children)) => {
                let population = children.iter().map(|&child| nodes[child].population).sum();
                Node { level: level as u32, population, cells: vec![], children: children.into() }
            }
        });
    }
    nodes
}

/// Live cell number `index` under `node`, from the node's corner.
fn nth_cell(nodes: &[Node], node: &Node, mut index: u128) -> (i64, i64) {
    for (quarter, child) in (0..).zip(node.children.iter().map(|&child| &nodes[child])) {
        if index < child.population {
            let (row, col) = nth_cell(nodes, child, index);
            return (row + ((quarter / 2) << child.level), col + ((quarter % 2) << child.level));
        }
        index -= child.population;
    }
    node.cells[index as usize]
}

/// The universe has as many cells as the file, and has the file's: all, or an even spread of a large pattern's.
fn assert_has_cells_of(universe: &Universe, macrocell: &str, name: &Path) {
    let nodes = nodes_of(macrocell);
    let root = nodes.last().unwrap();
    assert_eq!(universe.population(), root.population, "{name:?}");
    // Golly centres a grid on x = y = 0, and starts the root's south-east child at x = 0, y = 1.
    let ((rows, cols), half) = (universe.grid().size().unwrap_or((0, 0)), (1 << root.level) / 2);
    let (top, left) = (rows as i64 / 2 + 1 - half, cols as i64 / 2 - half);
    for index in (0..root.population).step_by(1 + (root.population / MOST_LOOKUPS) as usize) {
        let (row, col) = nth_cell(&nodes, root, index);
        assert!(universe.is_alive(top + row, left + col), "{name:?} lacks {:?}", (top + row, left + col));
    }
}

fn assert_reaches_gollys_cells(path: &Path, rule: &str) {
    let input = Reader::new().name(&path.to_string_lossy()).read(File::open(path).unwrap()).unwrap();
    // That file has a later snapshot below its pattern.
    let second_patterns = usize::from(path.ends_with("line-puffer-unstable.rle"));
    assert_eq!(input.warnings.len(), second_patterns, "{path:?}: {:?}", input.warnings);
    let mut universe = input.universe;
    universe.advance(STEPS).unwrap_or_else(|error| panic!("{path:?}: {error}"));

    let folder = tempdir().unwrap();
    // Of the files that `bgolly` writes, only this kind says where the cells are. QuickLife cannot write it.
    let result = folder.path().join("result.mc");
    if rule.starts_with("LifeHistory") {
        // The population that it prints counts the even states too.
        bgolly(path, "RuleLoader", universe.generation(), Some(&result));
    } else {
        let population = bgolly(path, "HashLife", universe.generation(), Some(&result));
        assert_eq!(universe.population(), population, "{path:?}");
    }
    let macrocell = fs::read_to_string(&result).unwrap();
    assert_has_cells_of(&universe, &macrocell, path);
    // This leaves out no cell of a large pattern, but trusts our reader.
    assert_eq!(universe, Reader::new().read(macrocell.as_bytes()).unwrap().universe, "{path:?}");
}

#[test]
fn supported_patterns_reach_gollys_cells() {
    let files =
        pattern_files(&golly_dir().join("Patterns")).into_iter().map(|path| (stated_rule(&path), path));
    let supported: Vec<_> = files.filter(|(rule, _)| is_supported(rule)).collect();
    assert!(supported.len() >= 170, "only {} patterns were found", supported.len());
    std::thread::scope(|scope| {
        for some in supported.chunks(supported.len().div_ceil(4)) {
            scope.spawn(|| some.iter().for_each(|(rule, path)| assert_reaches_gollys_cells(path, rule)));
        }
    });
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
