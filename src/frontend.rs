//! What the command, the Python package and the page share. It is not part of the library's API: any release may
//! change it.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

pub use crate::analysis::Seeds;
pub use crate::error::{Remedy, explain, needs_finite_grid};
pub use crate::format::{Conflict, Overrides, format_of, is_picture_name};
pub use crate::geometry::Move;
pub use crate::pattern::Gate;
#[cfg(feature = "render")]
pub use crate::render::Plot;
use crate::sys::file::Replacement;
pub use crate::sys::file::Target;
pub use crate::sys::thread_builder;
pub use crate::text::{printable, size_text};
pub use crate::universe::algebra::{combined, components, cropped, excerpt, find, moved};
pub use crate::universe::{Stack, after_brief_steps, common_name, object_after, read_named};
use crate::{BoundingBox, Grid, Options, Reader, Result, Run, Summary, Universe};

/// Hours of viewing. More is a slip, which would fill the disk.
pub const MAX_FRAMES: u128 = 100_000;
/// Unless told otherwise, an animation has at most this many frames after its first.
const USUAL_STAGES: u128 = 100;

/// The generation of each frame of an animation, unless they are too many. The frames are `every` steps apart, or
/// so many `frames` are spread evenly. The last is always the end of the run, which must fit `u128`.
pub fn frame_generations(
    first: u128,
    steps: u128,
    every: Option<u128>,
    frames: Option<u128>,
) -> Option<Vec<u128>> {
    // Gaps that are equal would freeze each oscillator whose period divides them. These are odd, and by turns one
    // less and one more than their mean, so they have no common factor.
    let (every, wobble) = match (every, steps.div_ceil(USUAL_STAGES)) {
        (Some(every), _) => (every, 0),
        (None, ..=1) => (1, 0),
        (None, least) => (least.next_multiple_of(2), 1),
    };
    let stages = frames.map_or(steps.div_ceil(every), |frames| steps.min(frames - 1));
    let steps_before = |stage: u128| match frames {
        Some(_) => steps / stages * stage + steps % stages * stage / stages,
        None => every * stage - wobble * (stage % 2),
    };
    (stages < MAX_FRAMES)
        .then(|| (0..stages).map(steps_before).chain([steps]).map(|steps| first + steps).collect())
}

/// The generations that a trace samples, both ends included: `every` steps apart, or else the powers of two.
pub fn samples(first: u128, last: u128, every: Option<u128>) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(first), move |&now| {
        let next = (now < last).then(|| match every {
            Some(steps) => now.checked_add(steps),
            None => (now + 1).checked_next_power_of_two(),
        })?;
        Some(next.unwrap_or(last).min(last))
    })
}

/// As [`Run::summary`], of only the cells in any window.
///
/// # Errors
/// As [`Run::summary`] and [`cropped`].
pub fn summary(run: &mut Run, window: Option<BoundingBox>, options: &Options) -> Result<Summary> {
    let Some(window) = window else { return run.summary() };
    let cells = cropped(&run.universe()?, window, options)?;
    Ok(Summary { population: cells.population(), bounding_box: cells.bounding_box() })
}

/// A reader of states, not of jobs: it needs no step count, and tells bare pairs by their content too.
pub fn for_states(reader: Reader) -> Reader {
    reader.steps_optional(true).allowing_pairs()
}

/// A reader that also moves the cells. A grid that it sets stays as it is, while the input's own turns with them.
pub fn moving(reader: Reader, moves: &[Move]) -> Reader {
    reader.moving(moves)
}

/// The most threads that work at once under these options.
pub fn thread_count(options: &Options) -> usize {
    options.workers.count()
}

/// The options for one of `jobs` that run at once: its share of the threads, in a pool of its own, and of
/// any memory limit that was set.
pub fn share(options: &Options, jobs: usize) -> Options {
    options.share(jobs)
}

/// The options for work whose caller holds so many bytes of the memory limit meanwhile.
pub fn beside(options: &Options, bytes: u64) -> Options {
    options.beside(bytes.into())
}

/// The memory that its cells take.
pub fn bytes_of(universe: &Universe) -> u64 {
    universe.state.pattern.bytes() as u64
}

/// Whether any algebra on it is over before Ctrl-C would be missed.
pub fn is_small(universe: &Universe) -> bool {
    let pattern = &universe.state.pattern;
    pattern.bytes_once_made() <= 1 << 16 && pattern.rough_block_count() <= 1024.0
}

/// The memory that it takes, as far as that counts towards the limit.
#[cfg(feature = "render")]
pub fn bytes_of_animation(animation: &crate::Animation<impl Write>) -> u64 {
    animation.bytes as u64
}

/// Whether some edge is joined to another.
pub fn has_seams(grid: Grid) -> bool {
    grid.has_seams()
}

/// Golly's suffix for any grid but the plane, a walled one or a torus.
pub fn suffix(grid: Grid) -> Option<String> {
    (!grid.is_basic()).then(|| crate::rule::suffix::spelled(grid))
}

/// Such as `20x30` or `20x∞`, unless it is the plane.
pub fn size_of_grid(grid: Grid) -> Option<String> {
    (!grid.is_plane()).then(|| grid.size_text())
}

/// Bytes on their way to a [`Target`]. A regular file stays as it was until [`Output::finish`].
pub struct Output(Sink);

enum Sink {
    Stream(File),
    File(Replacement),
    Gzip(Box<GzEncoder<Output>>),
}

impl Output {
    /// Starts to write, through gzip if `compress`.
    ///
    /// # Errors
    /// If no file can be made beside the target.
    pub fn new(target: Target, compress: bool) -> io::Result<Self> {
        let plain = Self(match target {
            Target::Stream(file) => Sink::Stream(file),
            Target::File(path) => Sink::File(Replacement::new(&path, ".lifewarp-".as_ref())?),
        });
        Ok(if compress {
            Self(Sink::Gzip(Box::new(GzEncoder::new(plain, Compression::default()))))
        } else {
            plain
        })
    }

    /// The hidden file that is being written, if the target is a regular one.
    pub fn partial_file(&self) -> Option<&Path> {
        match &self.0 {
            Sink::Stream(_) => None,
            Sink::File(file) => Some(file.path()),
            Sink::Gzip(encoder) => encoder.get_ref().partial_file(),
        }
    }

    /// Syncs the file to the disk, and puts it in its place.
    ///
    /// # Errors
    /// If the last bytes cannot be written, or the file cannot be renamed.
    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Sink::Stream(_) => Ok(()),
            Sink::File(file) => file.commit(),
            Sink::Gzip(encoder) => encoder.finish()?.finish(),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Sink::Stream(file) => file.write(bytes),
            Sink::File(file) => file.write(bytes),
            Sink::Gzip(encoder) => encoder.write(bytes),
        }
    }

    /// Files have no buffer, and gzip's is emptied by [`Output::finish`].
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
