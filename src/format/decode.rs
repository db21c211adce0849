//! Undoes gzip and UTF-16, and drops a byte order mark. Each is recognised by its first bytes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::foreign;
use super::limits::{MAX_GZIP_LAYERS, MAX_UNPACKED_BYTES};
use crate::text::size_text;
use crate::{Error, ErrorKind, Result};

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

pub(super) fn decoded(mut source: Bytes<'_>) -> Result<Bytes<'_>> {
    for _ in 0..=MAX_GZIP_LAYERS {
        let mut start = Vec::new();
        source.by_ref().take(foreign::START_BYTES).read_to_end(&mut start)?;
        foreign::refuse(&start)?;
        source = Box::new(Cursor::new(start.clone()).chain(source));
        // Without a byte order mark, UTF-16 must start with two ASCII characters.
        let encoding = match start[..] {
            [0x1f, 0x8b, ..] => {
                source = Box::new(Gunzip { decoder: MultiGzDecoder::new(source), total: 0 });
                continue;
            }
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(encoding_rs::UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(encoding_rs::UTF_16BE),
            _ => None,
        };
        if encoding.is_some() {
            source = Box::new(WholeUnits { source: BufReader::new(source), is_odd: false });
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        return Ok(Box::new(decoder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(source)));
    }
    Err(Error::new(
        ErrorKind::Limit,
        format!("the file is inside more than {MAX_GZIP_LAYERS} layers of gzip"),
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
        if self.total > MAX_UNPACKED_BYTES {
            let message =
                format!("the gzip stream unpacks to more than {}", size_text(MAX_UNPACKED_BYTES.into()));
            let error = Error::new(ErrorKind::Limit, message).with_hint("pipe it through `gzip -dc`");
            return Err(io::Error::other(error));
        }
        Ok(count)
    }
}

/// Drops the single newline or Ctrl-Z with which tools that know nothing of UTF-16 end it.
struct WholeUnits<R> {
    source: BufReader<R>,
    is_odd: bool,
}

impl<R: Read> Read for WholeUnits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.is_odd ^= count % 2 == 1;
        match buffer[..count].last() {
            Some(_) if !self.is_odd || !self.source.fill_buf()?.is_empty() => Ok(count),
            Some(b'\n' | 0x1a) | None => Ok(count.saturating_sub(1)),
            Some(_) => Err(io::Error::other(Error::input("the UTF-16 text ends inside a character"))),
        }
    }
}
