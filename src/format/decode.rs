//! Undoes gzip and UTF-16, and drops a byte order mark. Each is recognised by its first bytes.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

use super::limits::{MOST_GZIP_LAYERS, MOST_UNPACKED_BYTES};
use crate::memory::size_text;
use crate::{Error, ErrorKind, Result};

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// Containers that are not opened, by their first bytes.
const PACKED: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a zip archive"),
    (b"\xfd7zX", "an xz file"),
    (b"BZh", "a bzip2 file"),
    (b"\x28\xb5\x2f\xfd", "a zstd file"),
    (b"7z\xbc\xaf", "a 7z archive"),
];

pub(super) fn decoded(mut source: Bytes<'_>) -> Result<Bytes<'_>> {
    for _ in 0..=MOST_GZIP_LAYERS {
        let mut start = Vec::new();
        source.by_ref().take(4).read_to_end(&mut start)?;
        if let Some((_, kind)) = PACKED.iter().find(|packed| start.starts_with(packed.0)) {
            return Err(Error::new(ErrorKind::Unsupported, format!("this is {kind}; unpack it first")));
        }
        let after = |skip: usize| Cursor::new(start[skip..].to_vec()).chain(source);
        source = match start[..] {
            [0x1f, 0x8b, ..] => Box::new(Gunzip { decoder: MultiGzDecoder::new(after(0)), total: 0 }),
            [0xef, 0xbb, 0xbf, ..] => return Ok(Box::new(after(3))),
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
                return Err(Error::new(ErrorKind::Unsupported, "this is UTF-32 text; save it as UTF-8"));
            }
            [0xff, 0xfe, ..] => return Ok(Utf16::boxed(after(2), u16::from_le_bytes)),
            [0xfe, 0xff, ..] => return Ok(Utf16::boxed(after(2), u16::from_be_bytes)),
            [1..=0x7f, 0, 1..=0x7f, 0] => return Ok(Utf16::boxed(after(0), u16::from_le_bytes)),
            [0, 1..=0x7f, 0, 1..=0x7f] => return Ok(Utf16::boxed(after(0), u16::from_be_bytes)),
            _ => return Ok(Box::new(after(0))),
        };
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("the file is inside more than {MOST_GZIP_LAYERS} layers of gzip"),
    ))
}

struct Gunzip<R> {
    decoder: MultiGzDecoder<R>,
    total: u64,
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(Error::input("the gzip stream ends early")),
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                io::Error::other(Error::input(format!("the gzip stream is damaged ({error})")))
            }
            _ => error,
        })?;
        self.total += count as u64;
        if self.total > MOST_UNPACKED_BYTES {
            let message =
                format!("the gzip stream unpacks to more than {}", size_text(MOST_UNPACKED_BYTES.into()));
            let error = Error::new(ErrorKind::Limit, message).with_hint("pipe it through `gzip -dc`");
            return Err(io::Error::other(error));
        }
        Ok(count)
    }
}

/// Gives UTF-8. Surrogates become U+FFFD: characters that need them occur only in comments.
struct Utf16<R> {
    source: R,
    unit: fn([u8; 2]) -> u16,
    ready: Cursor<String>,
}

impl<'a, R: Read + Send + 'a> Utf16<R> {
    fn boxed(source: R, unit: fn([u8; 2]) -> u16) -> Bytes<'a> {
        Box::new(Self { source, unit, ready: Cursor::default() })
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let mut bytes = Vec::new();
            self.source.by_ref().take(1 << 16).read_to_end(&mut bytes)?;
            let (units, odd) = bytes.as_chunks();
            // Tools that know nothing of UTF-16 add these single bytes.
            if !matches!(odd, [] | [b'\n' | 0x1a]) {
                return Err(io::Error::other(Error::input("the UTF-16 text ends inside a character")));
            }
            let letter =
                |&unit| char::from_u32((self.unit)(unit).into()).unwrap_or(char::REPLACEMENT_CHARACTER);
            self.ready = Cursor::new(units.iter().map(letter).collect());
        }
        self.ready.read(buffer)
    }
}
