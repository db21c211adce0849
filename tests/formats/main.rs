//! The readers and writers, through the public API.

mod boards;
mod checkpoint;
mod encodings;
mod job;
mod large_jobs;
mod limits;
mod macrocell;
mod numbers;
mod pairs;
mod pictures;
mod placement;
mod rle;
mod round_trip;
mod rules;
mod soups;

use lifewarp::{Format, Input, Reader, Universe};

type Cell = (i64, i64);

const GLIDER: [Cell; 5] = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

fn glider_at(top: i64, left: i64) -> [Cell; 5] {
    GLIDER.map(|(row, col)| (top + row, left + col))
}

/// Reads an input that earns no warning.
#[track_caller]
fn read_with(reader: &Reader, bytes: impl AsRef<[u8]>) -> Input {
    let shown = || bytes.as_ref().escape_ascii().to_string();
    let input = reader.read(bytes.as_ref()).unwrap_or_else(|error| panic!("{error}, in {:.300}", shown()));
    assert!(input.warnings.is_empty(), "{:?}, in {:.300}", input.warnings, shown());
    input
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Universe {
    read_with(&Reader::new(), bytes).universe
}

fn cells(universe: &Universe) -> Vec<Cell> {
    universe.cells().collect()
}

fn written(universe: &Universe, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    universe.write(format, &mut bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_has(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} lacks {part:?}");
}

/// Each input fails with a message that contains the text beside it.
#[track_caller]
fn assert_refused(table: &[(&str, &str)]) {
    for (text, message) in table {
        assert_has(Reader::new().read(text.as_bytes()).expect_err(text), message);
    }
}

/// Reads an input that earns one warning, which contains `message`.
#[track_caller]
fn read_warned(bytes: impl AsRef<[u8]>, message: &str) -> Universe {
    let input = Reader::new().read(bytes.as_ref()).unwrap();
    assert_eq!(input.warnings.len(), 1, "{:?}", input.warnings);
    assert_has(&input.warnings[0], message);
    input.universe
}
