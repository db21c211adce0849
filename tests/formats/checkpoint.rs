//! The checkpoint format, and the `Checkpoint` type.

use std::fs;

use lifewarp::{Checkpoint, Engine, ErrorKind, Format, Grid, Options, Reader, Universe};

use crate::{GLIDER, assert_has, cells, read, read_with, written};

/// Version 1, with the cells as blocks, as rows and as a tree. Each is 100 steps into [`start`].
const FIXTURES: [&[u8]; 3] = [
    include_bytes!("../written/version-1-tiles.checkpoint"),
    include_bytes!("../written/version-1-dense.checkpoint"),
    include_bytes!("../written/version-1-hashlife.checkpoint"),
];

/// The same cells under another rule and on a shifted torus, 100 steps on.
const VERSION_2: &[u8] = include_bytes!("../written/version-2.checkpoint");

fn start() -> Universe {
    Universe::soup(Grid::walled(30, 70).unwrap(), (30, 70), 0.5, 1)
        .unwrap()
        .with_rule("B36/S23".parse().unwrap())
}

fn later(mut universe: Universe, steps: u128, engine: Engine) -> Universe {
    universe.advance_with(steps, &Options::new().engine(engine)).unwrap();
    universe
}

#[track_caller]
fn assert_same(a: &Universe, b: &Universe) {
    assert_eq!(
        (a.grid(), a.rule(), a.generation(), cells(a)),
        (b.grid(), b.rule(), b.generation(), cells(b))
    );
}

#[test]
fn version_1_opens_and_resumes() {
    let (folder, expected) = (tempfile::tempdir().unwrap(), later(start(), 100, Engine::Naive));
    for bytes in FIXTURES {
        let input = read_with(&Reader::new(), bytes);
        assert_eq!(input.format, Format::Checkpoint);
        assert_same(&input.universe, &expected);
        fs::write(folder.path().join("c"), bytes).unwrap();
        let checkpoint = Checkpoint::new(folder.path().join("c"), &start(), &Options::new()).unwrap();
        assert_same(&checkpoint.load().unwrap().unwrap(), &expected);
    }
}

#[test]
fn version_2_opens_and_resumes() {
    let (rule, grid) = lifewarp::Rule::parse_with_grid("B2-a/S12:T70-9,30").unwrap();
    let (folder, start) =
        (tempfile::tempdir().unwrap(), start().with_grid(grid.unwrap()).unwrap().with_rule(rule));
    fs::write(folder.path().join("c"), VERSION_2).unwrap();
    let checkpoint = Checkpoint::new(folder.path().join("c"), &start, &Options::new()).unwrap();
    assert_same(&checkpoint.load().unwrap().unwrap(), &later(start, 100, Engine::Naive));
    let plain =
        Checkpoint::new(folder.path().join("c"), &self::start().with_rule(rule), &Options::new()).unwrap();
    assert_has(plain.load().unwrap_err(), "of another job, with the grid :T70-9,30");
    assert_eq!((VERSION_2[13], written(&self::start(), Format::Checkpoint)[13]), (2, 1));
}

#[test]
fn it_holds_any_universe() {
    let (most, huge) = (i64::MAX, Grid::torus(i64::MAX as u64, i64::MAX as u64).unwrap());
    let soup = |rows, cols, density| {
        Universe::soup(Grid::walled(rows, cols).unwrap(), (rows, cols), density, 2).unwrap()
    };
    let scatter = Universe::new(huge, (0..70_000).map(|i| (i * 9, (i * i) << 20))).unwrap();
    for universe in [
        Universe::new(Grid::walled(0, 5).unwrap(), []).unwrap(),
        Universe::new(Grid::INFINITE, [(i64::MIN, most), (most, i64::MIN), (0, 0)]).unwrap(),
        later(Universe::new(huge, GLIDER).unwrap(), u128::MAX, Engine::Auto),
        later(Universe::new(Grid::INFINITE, [(0, 0)]).unwrap(), 9, Engine::HashLife),
        // Each of these takes several records.
        read(written(&scatter.clone().with_grid(Grid::INFINITE).unwrap(), Format::Macrocell)),
        scatter,
        Universe::new(Grid::sphere(0).unwrap(), []).unwrap().with_rule("W30".parse().unwrap()),
        Universe::new(Grid::INFINITE, GLIDER).unwrap().with_rule("B0/S".parse().unwrap()),
        soup(3000, 2001, 0.01),
        soup(2, 9_000_001, 0.001),
    ] {
        assert_same(&read(written(&universe, Format::Checkpoint)), &universe);
    }
}

#[test]
fn every_changed_byte_and_every_cut_is_refused() {
    for bytes in FIXTURES.into_iter().chain([VERSION_2]) {
        for index in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[index] ^= 1 << (index % 8);
            for damaged in [&changed[..], &bytes[..index]] {
                assert!(Reader::new().format(Format::Checkpoint).read(damaged).is_err(), "byte {index}");
            }
        }
        assert_has(
            Reader::new().read(&[bytes, b"\n"].concat()[..]).unwrap_err(),
            "something follows its end",
        );
        let mut later_version = bytes.to_vec();
        later_version[13] = 3;
        assert_has(Reader::new().read(&later_version[..]).unwrap_err(), "has version 3");
    }
    assert_has(Reader::new().size(5, 5).read(FIXTURES[0]).unwrap_err(), "does not fit the 5x5 grid");
}

#[test]
fn a_job_is_its_cells_rule_and_grid_in_any_form() {
    let folder = tempfile::tempdir().unwrap();
    let open = |start: &Universe| Checkpoint::new(folder.path().join("c"), start, &Options::new()).unwrap();
    assert!(open(&start()).load().unwrap().is_none());
    open(&start()).save(&later(start(), 7, Engine::Auto)).unwrap();
    for format in [Format::Rle, Format::Macrocell, Format::Checkpoint] {
        assert_eq!(open(&read(written(&start(), format))).load().unwrap().unwrap().generation(), 7);
    }
    let dated = String::from_utf8(written(&start(), Format::Rle)).unwrap().replacen('\n', " Gen=100\n", 1);
    assert_eq!(open(&read(dated)).load().unwrap().unwrap().generation(), 107);

    let fewer = Universe::new(start().grid(), start().cells().skip(1)).unwrap().with_rule(start().rule());
    for (other, difference) in [
        (fewer, "other starting cells"),
        (start().with_rule(lifewarp::Rule::LIFE), "the rule B36/S23"),
        (start().with_grid(Grid::torus(30, 70).unwrap()).unwrap(), "a 30x70 walled grid"),
    ] {
        assert_has(open(&other).load().unwrap_err(), &format!("of another job, with {difference}"));
    }
    let refusal = open(&start()).save(&start().with_grid(Grid::INFINITE).unwrap()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Input);
}
