//! What must hold for any bytes given to any reader.

use lifewarp::{Format, Input, Options, Reader, Result, Topology, Universe};

/// Few enough cells, and a small enough area, to write out thousands of times a second.
const SMALL: u128 = 4096;

/// Reads `bytes` as `format`, or as whatever they look like.
pub fn check(format: Option<Format>, bytes: &[u8]) {
    let plain = Reader::new().options(&Options::new().threads(1).memory(4 << 20));
    let reader = match bytes.len() % 8 {
        0 => plain.clone().size(41, 1000),
        1 => plain.clone().size(i64::MAX as u64, i64::MAX as u64).topology(Topology::Torus),
        2 => plain.clone().topology(Topology::Infinite),
        3 => plain.clone().steps_optional(true),
        4 if format == Some(Format::Board) => plain.clone().alive("o"),
        _ => plain.clone(),
    };
    let reader = format.into_iter().fold(reader, Reader::format);
    let read = reader.read(bytes);
    if matches!(format, Some(Format::Job | Format::Pairs | Format::Life106)) && bytes.is_ascii() {
        agrees_with_general_parser(&reader, bytes, &read);
    }
    match read {
        Err(error) => assert_printable(&error.to_string()),
        Ok(input) => {
            input.warnings.iter().for_each(|warning| assert_printable(warning));
            reads_back(&plain, &input.universe);
        }
    }
}

fn assert_printable(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

/// A space at the start of each line keeps it off the fast paths.
fn agrees_with_general_parser(reader: &Reader, bytes: &[u8], fast: &Result<Input>) {
    if bytes.contains(&0) || bytes.starts_with(b"BZh") || bytes.starts_with(b"PK") {
        return;
    }
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace(['\r', '\n'], "\n ");
    match (fast, reader.read(format!(" {text}").as_bytes())) {
        (Ok(fast), Ok(general)) => {
            assert!(fast.universe.cells().eq(general.universe.cells()));
            assert_eq!((fast.steps, &fast.warnings), (general.steps, &general.warnings));
        }
        (fast, general) => assert!(fast.is_err() && general.is_err()),
    }
}

fn reads_back(reader: &Reader, universe: &Universe) {
    let facts = |u: &Universe| (u.grid(), u.rule(), u.generation(), u.population(), u.bounding_box());
    let small = universe.population() <= SMALL;
    let copy = |format: Format, reader: &Reader| {
        let mut text = Vec::new();
        universe.write(format, &mut text).unwrap();
        let input = reader.read(&text[..]).unwrap();
        assert!(input.warnings.is_empty(), "{:?}", input.warnings);
        input.universe
    };
    for format in [Format::Macrocell, Format::Rle, Format::Job, Format::Checkpoint] {
        if format.check(universe).is_ok() && small {
            let copy = copy(format, reader);
            assert!(copy.cells().eq(universe.cells()), "{format}");
            assert!(format == Format::Job || facts(&copy) == facts(universe), "{format}");
        }
    }
    let narrow = |first: i64, last: i64| last.abs_diff(first) < 256;
    let Some(corner) = universe.bounding_box() else { return };
    if small && narrow(corner.min_row, corner.max_row) && narrow(corner.min_col, corner.max_col) {
        let shape = || universe.cells().map(|(row, col)| (row - corner.min_row, col - corner.min_col));
        assert!(copy(Format::Plaintext, reader).cells().eq(shape()));
        for format in [Format::Pbm, Format::Board, Format::Csv] {
            match universe.grid().size() {
                None => assert!(copy(format, reader).cells().eq(shape()), "{format}"),
                Some((..256, ..256)) => {
                    assert!(copy(format, reader).cells().eq(universe.cells()), "{format}")
                }
                Some(_) => {}
            }
        }
    }
}
