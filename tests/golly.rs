//! Agreement with Golly, whose `bgolly` and patterns must be installed: `cargo test --test golly`.
//!
//! `GOLLY_DIR` is the folder that holds `Patterns` and `Rules`, if it is not `/usr/share/golly`.

#[path = "conformance/draws.rs"]
mod draws;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use draws::{FAMILIES, HENSEL_LETTERS, SURFACES};
use fastrand::Rng;
use lifewarp::{ErrorKind, Format, Grid, Identity, Kind, Reader, Rule, Universe};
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

/// Whether it has two states and the 3×3 neighbourhood, is no table, and has a finite grid if it has B0. This covers
/// the spellings in Golly's collection.
fn is_supported(rule: &str) -> bool {
    let name = rule.split(':').next().unwrap();
    let has_lists = name.len() > 1 && name.starts_with(['B', 'S']) && name.as_bytes()[1].is_ascii_digit();
    has_lists && name.matches('/').count() < 2 && !name.contains("B0")
        || ["LifeHistory", "w22"].contains(&name)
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
    let ([rows, cols], half) =
        ([Grid::rows, Grid::cols].map(|side| side(universe.grid()).unwrap_or(0)), (1 << root.level) / 2);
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
    assert!(supported.len() >= 190, "only {} patterns were found", supported.len());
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
    for suffix in
        ["", ":P12,9", ":P11,10", ":T12,9", ":T11,10", ":K12*,9", ":S11", ":T0,10", ":T11,0", ":P0,9"]
    {
        for (x, y) in [(3, 3), (4, 6), (0, 0), (3, 0), (50, 3), (11, 9)] {
            fs::write(&path, format!("x = {x}, y = {y}, rule = B3/S23{suffix}\nbo$2bo$3o!\n")).unwrap();
            assert!(assert_same_future(&path).population() > 0 || suffix.contains(['K', 'S']));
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

/// A soup all over the grid, so that it has cells on every seam and corner.
fn soup_under(rule_with_grid: &str, seed: u64) -> Universe {
    let (rule, grid) = Rule::parse_with_grid(rule_with_grid).unwrap();
    let grid = grid.unwrap_or(Grid::INFINITE);
    let size = (grid.rows().unwrap_or(30), grid.cols().unwrap_or(40));
    Universe::soup(grid, size, 0.5, seed).unwrap().with_rule(rule)
}

/// Golly takes our file so many steps, and must save the cells that we reach, under the same spelling.
fn assert_golly_agrees(start: &Universe, format: Format, steps: u128) {
    let folder = tempdir().unwrap();
    let (path, result) = (folder.path().join(format!("start.{format}")), folder.path().join("result.mc"));
    start.write(format, File::create(&path).unwrap()).unwrap();
    let mut ours = start.clone();
    ours.advance(steps).unwrap();
    bgolly(&path, "HashLife", ours.generation(), Some(&result));
    let macrocell = fs::read_to_string(&result).unwrap();
    let rule = start.rule().to_string_with_grid(start.grid());
    assert!(macrocell.contains(&format!("#R {rule}\n")), "{rule}: {macrocell:.200}");
    assert_has_cells_of(&ours, &macrocell, Path::new(&rule));
    assert_eq!(Reader::new().read(macrocell.as_bytes()).unwrap().universe, ours);
}

#[test]
fn every_family_of_rule_agrees_on_every_kind_of_grid() {
    for seed in 0..3 * FAMILIES * (SURFACES + 3) {
        let rng = &mut Rng::with_seed(seed);
        let (rows, cols) = (rng.u64(1..40), rng.u64(1..70));
        let suffix = match seed / FAMILIES % (SURFACES + 3) {
            0 => String::new(),
            1 => format!(":P{cols},{rows}"),
            2 => format!(":T{cols},{rows}"),
            kind => draws::surface(rng, kind, (rows, cols)),
        };
        let start = soup_under(&(draws::rule(rng, seed) + &suffix), seed);
        // Golly 3.3 runs a `MAP` wrongly from a macrocell file, even its own.
        let format = if rng.bool() || start.rule().to_string().starts_with("MAP") {
            Format::Rle
        } else {
            Format::Macrocell
        };
        assert_golly_agrees(&start, format, rng.u128(1..50));
    }
}

#[test]
fn each_hensel_letter_means_what_it_does_in_golly() {
    let around = |cells: i64| {
        (0..9).filter(move |bit| cells >> bit & 1 == 1).map(move |bit| (bit / 3, 5 * cells + bit % 3))
    };
    let all = Universe::new(Grid::INFINITE, (0..512).flat_map(around)).unwrap();
    for (count, letters) in HENSEL_LETTERS.into_iter().enumerate() {
        for letter in letters.chars() {
            for rule in
                [format!("B{count}{letter}/S"), format!("B/S{count}{letter}"), format!("B{count}-{letter}/S")]
            {
                assert_golly_agrees(&all.clone().with_rule(rule.parse().unwrap()), Format::Rle, 1);
            }
        }
    }
}

/// Only QuickLife runs B0 without S8, and it saves no position. The soup fills the grid, which fixes that.
#[test]
fn b0_files_go_through_golly_and_back() {
    let folder = tempdir().unwrap();
    let (path, result) = (folder.path().join("start.rle"), folder.path().join("result.rle"));
    let mut compared = 0;
    for seed in 0..140 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(8..30), rng.u64(8..30));
        let suffix = if seed % 9 == 8 {
            format!(":T{},{}", size.1, size.0)
        } else {
            draws::surface(rng, seed % 9, size)
        };
        let mut ours = soup_under(&(draws::rule_with_b0(rng, seed) + &suffix), seed);
        ours.advance(rng.u128(0..2)).unwrap();
        ours.write(Format::Rle, File::create(&path).unwrap()).unwrap();
        assert_eq!(Reader::new().read(File::open(&path).unwrap()).unwrap().universe, ours);
        ours.advance(rng.u128(1..6)).unwrap();
        bgolly(&path, "QuickLife", ours.generation(), Some(&result));
        let gollys = fs::read_to_string(&result).unwrap();
        let (rows, cols) = ours.grid().size().unwrap();
        if gollys.contains(&format!("x = {cols}, y = {rows},")) {
            let dated = format!("#CXRLE Gen={}\n{gollys}", ours.generation());
            assert_eq!(Reader::new().read(dated.as_bytes()).unwrap().universe, ours, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 100, "only {compared} results filled their grids");
}

fn identified(name: &str) -> Identity {
    let file = File::open(golly_dir().join("Patterns").join(name)).unwrap();
    Reader::new().read(file).unwrap().universe.identify(1_000_000).unwrap()
}

#[test]
fn patterns_are_what_their_comments_say() {
    for (name, kind, period, speed) in [
        ("Life/Guns/2c5-spaceship-gun-p416.rle", Kind::Gun, 416, ""),
        ("Life/Guns/gun-p165mwss.rle", Kind::Gun, 165, ""),
        ("Life/Guns/p59-gun-with-Snark-reflectors.rle", Kind::Gun, 59, ""),
        ("Life/Guns/period-52-glider-gun.rle", Kind::Gun, 52, ""),
        // These eat their own ships.
        ("Life/Guns/2c5-spaceship-gun-p690.rle", Kind::Oscillator, 690, ""),
        ("Life/Guns/loafer-gun-p210.rle", Kind::Oscillator, 210, ""),
        ("Life/Oscillators/p138.rle", Kind::Oscillator, 138, ""),
        ("Life/Puffers/c4-diagonal-puffer.rle", Kind::Puffer, 4284, "c/4 diagonal"),
        ("Life/Puffers/puffer-2c5.rle", Kind::Puffer, 10_150, "2c/5 orthogonal"),
        ("Life/Rakes/2c5-engineless-rake-p185.rle", Kind::Rake, 185, "2c/5 orthogonal"),
        ("Life/Rakes/2c5-spaceship-rake-p240.rle", Kind::Rake, 240, "c/2 orthogonal"),
        ("Life/Rakes/c2-Cordership-rake.rle", Kind::Rake, 240, "c/2 orthogonal"),
        ("Life/Rakes/c3-forward-rake-p159.rle", Kind::Rake, 159, "c/3 orthogonal"),
        ("Life/Rakes/c5-adjustable-rake.rle", Kind::Rake, 165, "c/5 orthogonal"),
        ("Life/Rakes/forward-LWSS-rake-p90.rle", Kind::Rake, 90, "c/3 orthogonal"),
        ("Life/Rakes/p270-frothing-puffer-rake.rle", Kind::Rake, 270, "c/3 orthogonal"),
        ("Life/Rakes/spider-rake.rle", Kind::Rake, 360, "c/5 orthogonal"),
        ("Life/Rakes/weekender-distaff.rle.gz", Kind::Rake, 16_982, "2c/7 orthogonal"),
        ("Life/Spaceships/Corder-lineship.rle", Kind::Spaceship, 96, "c/12 diagonal"),
        ("Life/Spaceships/short-thin.rle", Kind::Constellation, 420, ""),
        ("Non-Totalistic/p42-knightship.rle", Kind::Spaceship, 42, "(6,2)c/21"),
        ("Non-Totalistic/JustFriends/p137loop.rle", Kind::Oscillator, 137, ""),
        ("Non-Totalistic/JustFriends/p8256c4dirtyrake.rle", Kind::Puffer, 8256, "c/4 orthogonal"),
    ] {
        let found = identified(name);
        assert_eq!(
            (found.kind, found.period, found.speed.as_deref().unwrap_or("")),
            (kind, Some(period), speed),
            "{name}"
        );
    }
    for name in ["Life/Breeders/spacefiller.rle", "Life/Puffers/pi-fuse-puffer.rle"] {
        assert_eq!(identified(name).kind, Kind::Unknown, "{name}");
    }
}

#[test]
fn objects_have_the_periods_and_names_of_the_life_lexicon() {
    // These names are spelt otherwise there.
    let aliases = [
        "HWSS",
        "LWSS",
        "MWSS",
        "figure-8",
        "long long boat",
        "long long ship",
        "long long snake",
        "long snake",
        "octagon II",
        "ship tie boat",
    ];
    let (mut periods, mut names) = (0, 0);
    for page in fs::read_dir(golly_dir().join("Help/Lexicon")).unwrap() {
        for entry in
            String::from_utf8_lossy(&fs::read(page.unwrap().path()).unwrap()).split(":</a><b>").skip(1)
        {
            let (title, rest) = entry.split_once("</b>").unwrap();
            let note = rest.strip_prefix(" (").and_then(|rest| rest.split(')').next());
            let period =
                note.and_then(|note| note.rsplit(' ').next()?.strip_prefix('p')?.parse::<u128>().ok());
            let picture = rest.split("lexpatt:\">").nth(1).and_then(|rest| rest.split('<').next());
            let Some((period, picture)) = period.zip(picture) else { continue };
            let universe =
                Reader::new().format(Format::Plaintext).read(picture.trim().as_bytes()).unwrap().universe;
            // Some pictures show a reaction, and not the object alone.
            let Some(found) = Some(universe.identify(0).unwrap()).filter(|found| found.apgcode.is_some())
            else {
                continue;
            };
            assert_eq!(found.period, Some(period), "{title}");
            periods += 1;
            if let Some(name) = found.name {
                let plain = |name: &str| name.replace([' ', '-'], "");
                assert!(plain(&name) == plain(title) || aliases.contains(&title), "{name} is {title}");
                names += 1;
            }
        }
    }
    assert!(periods > 250 && names > 50, "{periods} periods and {names} names");
}
