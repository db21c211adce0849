//! Animated GIF files, a frame at a time.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::layout::Layout;
use super::{paint, palette};
use crate::{Error, Result, Universe};

/// Browsers play anything quicker at a tenth of a second.
const MIN_DELAY: Duration = Duration::from_millis(20);
const MAX_DELAY: Duration = Duration::from_secs(600);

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
}

impl<W: Write> Animation<W> {
    pub(super) fn start(layout: Layout, first: &Universe, delay: Duration, out: W) -> Result<Self> {
        if !(MIN_DELAY..=MAX_DELAY).contains(&delay) {
            return Err(Error::input(format!("a frame lasts from 20 ms to 10 minutes, found {delay:?}")));
        }
        let (width, height) = (layout.cols.pixels as u16, layout.rows.pixels as u16);
        let mut encoder =
            gif::Encoder::new(BufWriter::new(out), width, height, &palette::colours()).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        let hundredths = ((delay.as_millis() + 5) / 10) as u16;
        let mut animation = Self { encoder, layout, hundredths, shown: Vec::new() };
        animation.add_frame(first)?;
        Ok(animation)
    }

    /// Adds a frame that shows `universe`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn add_frame(&mut self, universe: &Universe) -> Result<()> {
        let pixels = paint::paint(universe, &self.layout)?;
        // Leaving out what has not changed makes most files several times smaller.
        let mut changes = pixels.clone();
        for (new, old) in changes.iter_mut().zip(&self.shown) {
            *new = if new == old { palette::UNCHANGED } else { *new };
        }
        let frame = gif::Frame {
            delay: self.hundredths,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(palette::UNCHANGED),
            width: self.layout.cols.pixels as u16,
            height: self.layout.rows.pixels as u16,
            buffer: changes.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(io_error)?;
        self.shown = pixels;
        Ok(())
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
