//! Turns a universe into a stream of bytes.

use std::io::Write;

use crate::{Format, Options, Result, Universe, analysis, format};

impl Format {
    /// Checks that this format can be written, and can hold the universe's grid and rule. Those do
    /// not change, so a long run need not end in a refusal.
    ///
    /// ```
    /// use lifewarp::{Format, Grid, Universe};
    ///
    /// let torus = Universe::new(Grid::torus(8, 8)?, [(0, 0)])?;
    /// assert!(Format::Rle.check(&torus).is_ok() && Format::Job.check(&torus).is_err());
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the output would read back as another universe. The message names a format that serves.
    pub fn check(self, universe: &Universe) -> Result<()> {
        format::check(self, &universe.state)
    }
}

impl Universe {
    /// Writes the universe with the default [`Options`].
    ///
    /// ```
    /// use lifewarp::{Format, Grid, Universe};
    ///
    /// let mut text = Vec::new();
    /// Universe::new(Grid::walled(4, 4)?, [(1, 2), (1, 1)])?.write(Format::Pairs, &mut text)?;
    /// assert_eq!(text, b"1 1\n1 2\n");
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Universe::write_with`].
    pub fn write(&self, format: Format, out: impl Write + Send) -> Result<()> {
        self.write_with(format, out, &Options::new())
    }

    /// Writes the universe to `out`, which needs no buffering, and flushes it.
    ///
    /// # Errors
    /// If [`Format::check`] fails or the output would pass a limit, or an apgcode is asked of what is not
    /// periodic, in which cases nothing is written; or if writing fails.
    pub fn write_with(&self, format: Format, mut out: impl Write + Send, options: &Options) -> Result<()> {
        if format == Format::Apgcode {
            writeln!(out, "{}", analysis::apgcode(self, options)?)?;
            return Ok(out.flush()?);
        }
        format::write(&self.state, format, &mut out, options)
    }
}
