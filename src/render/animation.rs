//! Animated GIF files, a frame at a time.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::layout::Layout;
use super::{paint, palette};
use crate::sys::Memory;
use crate::{Error, Result, Universe};

/// Browsers play anything quicker at a tenth of a second.
const MIN_DELAY: Duration = Duration::from_millis(20);
const MAX_DELAY: Duration = Duration::from_secs(600);
/// The last frame, the changes, and those compressed.
const BYTES_PER_PIXEL: u128 = 4;
/// A picture of the usual size is drawn under any limit.
const UNCOUNTED_PIXELS: u128 = 1_300_000;

/// A GIF file that is being written, from [`Picture::start_gif`](super::Picture::start_gif).
///
/// ```
/// use std::time::Duration;
/// use lifewarp::{Grid, Picture, Universe};
///
/// let mut blinker = Universe::new(Grid::walled(5, 5)?, [(2, 1), (2, 2), (2, 3)])?;
/// let mut gif = Vec::new();
/// let mut animation = Picture::new().start_gif(&blinker, Duration::from_millis(250), &mut gif)?;
/// blinker.advance(1)?;
/// animation.add_frame(&blinker)?;
/// animation.finish()?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[must_use = "call `finish` to learn whether the file was written"]
pub struct Animation<W: Write> {
    encoder: gif::Encoder<BufWriter<W>>,
    layout: Layout,
    hundredths: u16,
    /// The pixels of the last frame.
    shown: Vec<u8>,
    /// What counts towards the memory limit.
    pub(crate) bytes: u128,
}

impl<W: Write> Animation<W> {
    pub(super) fn start(
        layout: Layout,
        first: &Universe,
        delay: Duration,
        memory: &Memory,
        out: W,
    ) -> Result<Self> {
        if !(MIN_DELAY..=MAX_DELAY).contains(&delay) {
            return Err(Error::input(format!("a frame lasts from 20 ms to 10 minutes, found {delay:?}")));
        }
        let (width, height) = (layout.cols.pixels as u16, layout.rows.pixels as u16);
        let pixels = usize::from(width) * usize::from(height);
        let bytes = (pixels as u128).saturating_sub(UNCOUNTED_PIXELS) * BYTES_PER_PIXEL;
        if bytes > 0 {
            memory.hold(first.state.pattern.bytes());
            memory.check("a GIF of this size", bytes)?;
        }
        let mut encoder =
            gif::Encoder::new(BufWriter::new(out), width, height, &palette::colours()).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        let hundredths = ((delay.as_millis() + 5) / 10) as u16;
        let mut animation =
            Self { encoder, layout, hundredths, shown: vec![palette::UNCHANGED; pixels], bytes };
        animation.add_frame(first)?;
        Ok(animation)
    }

    /// Adds a frame that shows `universe`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn add_frame(&mut self, universe: &Universe) -> Result<()> {
        let mut changes = Vec::with_capacity(self.shown.len());
        paint::paint(universe, &self.layout, |pixels| {
            // Leaving out what has not changed makes most files several times smaller.
            let change = |(&new, old): (&u8, &mut u8)| {
                if std::mem::replace(old, new) == new { palette::UNCHANGED } else { new }
            };
            let shown = &mut self.shown[changes.len()..];
            changes.extend(pixels.iter().zip(shown).map(change));
            Ok(())
        })?;
        let frame = gif::Frame {
            delay: self.hundredths,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(palette::UNCHANGED),
            width: self.layout.cols.pixels as u16,
            height: self.layout.rows.pixels as u16,
            buffer: changes.into(),
            ..gif::Frame::default()
        };
        Ok(self.encoder.write_frame(&frame).map_err(io_error)?)
    }

    /// Ends the file, flushes it, and returns the writer.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(self) -> Result<W> {
        let buffered = self.encoder.into_inner().map_err(io_error)?;
        let mut out = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
        out.flush()?;
        Ok(out)
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

impl<W: Write> fmt::Debug for Animation<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation").finish_non_exhaustive()
    }
}
