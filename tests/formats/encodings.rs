//! What surrounds every format: compression, character encodings and line endings.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use lifewarp::{ErrorKind, Format, Reader};

use crate::{GLIDER, assert_has, assert_refused, cells, read, read_with};

const SAMPLES: [(Format, &str); 8] = [
    (Format::Job, "# é\n3 3\n5\n0 1\n1 2\n2 0\n2 1\n2 2\n0\n"),
    (Format::Rle, "#N é\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    (Format::Macrocell, "[M2] (é)\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n"),
    (Format::Plaintext, "!Name: é\n.O\n..O\nOOO\n"),
    (Format::Life105, "#Life 1.05\n#D é\n#P 0 0\n.*\n..*\n***\n"),
    (Format::Life106, "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
    (Format::Apgcode, "xq4_456\n"),
    (Format::Pbm, "P1\n# é\n3 3\n0 1 0\n001\n111\n"),
];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Gives a byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

#[test]
fn every_format_is_detected_however_it_was_saved() {
    for (format, text) in SAMPLES {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        let (start, end) = text.as_bytes().split_at(5);
        for bytes in [
            text.into(),
            text.trim_end().into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \t\n").into(),
            format!("{text}\n\n\x1a").into(),
            text.chars().map(|c| c as u8).collect(),
            marked.clone().into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            [utf16(&marked, u16::to_be_bytes), b"\n".into()].concat(),
            gzip(text.as_bytes()),
            gzip(&gzip(&utf16(&marked, u16::to_le_bytes))),
            [gzip(start), gzip(end)].concat(),
        ] {
            for input in [read_with(&Reader::new(), &bytes), Reader::new().read(Trickle(&bytes)).unwrap()] {
                assert_eq!(
                    (input.format, cells(&input.universe)),
                    (format, GLIDER.into()),
                    "{}",
                    bytes.escape_ascii()
                );
            }
        }
    }
}

#[test]
fn utf16_that_ends_inside_a_character_is_refused() {
    assert_has(Reader::new().read(&b"\xff\xfeo\0o"[..]).unwrap_err(), "ends inside a character");
}

#[test]
fn a_line_ending_split_between_reads_counts_once() {
    assert_has(Reader::new().read(Trickle(b"4 4\r\n\r\n1\r\r0 x\r\n")).unwrap_err(), "line 5:");
}

#[test]
fn damaged_gzip_is_refused_even_after_the_pattern_has_ended() {
    let whole = gzip(format!("bo$2bo$3o!\n{}", "words\n".repeat(9000)).as_bytes());
    assert_eq!(cells(&read(&whole)), GLIDER);
    assert_has(Reader::new().read(&whole[..whole.len() - 3]).unwrap_err(), "gzip stream ends early");
    let mut wrong_sum = whole.clone();
    wrong_sum[whole.len() - 6] ^= 1;
    let error = Reader::new().read(&wrong_sum[..]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_has(error, "gzip stream is damaged");
    let nested = (0..4).fold(whole, |bytes, _| gzip(&bytes));
    assert_has(Reader::new().read(&nested[..]).unwrap_err(), "more than 4 layers of gzip");
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(&[
        ("PK\x03\x04...", "a zip archive, or a workbook; unpack it first"),
        ("\x7fELF\x02\x01\x01\0\0", "format not recognised"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L A", "\"345/2/4\" is unsupported: Generations"),
        (
            "#MCell 4.20\n#RULE 23/3\n#L A",
            "MCell files are not read; save a Life-like pattern from Golly as RLE",
        ),
        ("\nDear Sir,", "line 2: format not recognised"),
    ]);
    assert_has(Reader::new().read(io::repeat(0)).unwrap_err(), "binary data");
}

#[test]
fn text_from_an_input_cannot_control_a_terminal() {
    let reader = Reader::new().name("a\nb\x1b[2J");
    for text in ["x = 1, y = 1, rule = \x1b]0;title\x07\no!", "4 4\n0\n\u{9b}31m\u{202e}", "\x1b[2J"] {
        let message = reader.read(text.as_bytes()).unwrap_err().to_string();
        assert!(
            message.starts_with("a\\nb\\u{1b}[2J: line ") && message.bytes().all(|b| (32..127).contains(&b)),
            "{message:?}"
        );
    }
    assert!(reader.read("z".repeat(100_000).as_bytes()).unwrap_err().to_string().len() < 400);
}
