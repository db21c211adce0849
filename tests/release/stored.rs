//! Files that the release wrote. `tests/formats` has a checkpoint for each inner form of a pattern.

use lifewarp::{Checkpoint, Engine, Format, Grid, Options, Reader, Rule, Universe};

use crate::{Cell, cells, glider_at};

/// The job that the release's command was running, with `--checkpoint`, when it was interrupted.
#[cfg(feature = "cli")]
pub const JOB: &str = "--soup 0.4 --seed 3 --grid 16x24 --topology torus --rule B34/S34 -n 20000";
pub const INTERRUPTED: &[u8] = include_bytes!("../written/release-0.1.0-interrupted.checkpoint");
pub const INTERRUPTED_AT: u128 = 192;

fn start() -> Universe {
    let soup = Universe::soup(Grid::torus(16, 24).unwrap(), (16, 24), 0.4, 3).unwrap();
    soup.with_rule("B34/S34".parse().unwrap())
}

pub fn unbroken(generation: u128) -> Universe {
    let mut universe = start();
    universe.advance_with(generation, &Options::new().engine(Engine::Naive)).unwrap();
    assert!(universe.population() > 100, "the soup still boils, so each generation is unlike the others");
    universe
}

#[test]
fn the_library_resumes_an_interrupted_job() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c");
    std::fs::write(&path, INTERRUPTED).unwrap();
    let checkpoint = Checkpoint::new(path, &start(), &Options::new()).unwrap();
    let mut universe = checkpoint.load().unwrap().unwrap();
    assert_eq!(universe, unbroken(INTERRUPTED_AT));
    assert_eq!(universe, Reader::new().read(INTERRUPTED).unwrap().universe);
    universe.advance(100).unwrap();
    checkpoint.save(&universe).unwrap();
    assert_eq!(checkpoint.load().unwrap(), Some(unbroken(INTERRUPTED_AT + 100)));
}

#[test]
fn saved_patterns_open_with_all_that_their_format_holds() {
    let (walled, plane) = (Grid::walled(9, 12).unwrap(), Grid::INFINITE);
    let saved = [glider_at(1, 1), vec![(7, 10), (7, 11), (8, 10), (8, 11)]].concat();
    for (extension, format, grid, generation, (down, right)) in [
        ("rle", Format::Rle, walled, 4, (0, 0)),
        ("mc", Format::Macrocell, walled, 4, (0, 0)),
        ("job", Format::Job, walled, 0, (0, 0)),
        ("pbm", Format::Pbm, walled, 0, (0, 0)),
        ("pairs", Format::Pairs, plane, 0, (0, 0)),
        // One counts from the middle of the grid, and the other from the corner of the cells.
        ("lif", Format::Life106, plane, 0, (-4, -6)),
        ("cells", Format::Plaintext, plane, 0, (-1, -1)),
    ] {
        let path = format!("{}/tests/written/glider-and-block.{extension}", env!("CARGO_MANIFEST_DIR"));
        let reader = if format == Format::Pairs { Reader::new().format(format) } else { Reader::new() };
        let input = reader.read(std::fs::File::open(path).unwrap()).unwrap();
        assert_eq!((input.format, input.warnings), (format, vec![]));
        let expected: Vec<Cell> = saved.iter().map(|(row, col)| (row + down, col + right)).collect();
        let found = input.universe;
        assert_eq!(
            (found.grid(), found.rule(), found.generation(), cells(&found)),
            (grid, Rule::LIFE, generation, expected),
            "{format}"
        );
    }
}
