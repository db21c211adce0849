//! `--window`: the region that is shown, written or counted. It never changes the run.

use lifewarp::{BoundingBox, Grid, Options, Universe, frontend};

use crate::failure::{Failure, Outcome};
use crate::values::{Parsed, coordinates};

#[derive(clap::Args, Clone, Copy, Default)]
#[group(skip)]
pub struct Args {
    /// Keep to the cells in MIN_ROW,MIN_COL,MAX_ROW,MAX_COL. The run stays the same
    #[arg(long, value_name = "CELLS", value_parser = window, allow_hyphen_values = true)]
    pub window: Option<Window>,
}

#[derive(Clone, Copy)]
pub enum Window {
    Grid,
    Cells(BoundingBox),
}

impl Args {
    pub fn on(self, grid: Grid) -> Outcome<Option<BoundingBox>> {
        let cells = |window| match window {
            Window::Cells(cells) => Ok(cells),
            Window::Grid => all_of(grid).ok_or(Failure::Usage("--window grid needs a finite grid".into())),
        };
        self.window.map(cells).transpose()
    }

    /// For a command to which the whole grid is no limit.
    pub fn cells(self) -> Option<BoundingBox> {
        self.window.and_then(|window| if let Window::Cells(cells) = window { Some(cells) } else { None })
    }

    /// Only the live cells in the window, if there is one.
    pub fn crop(self, universe: &Universe, options: &Options) -> Outcome<Universe> {
        match self.cells() {
            Some(window) => Ok(frontend::cropped(universe, window, options)?),
            None => Ok(universe.clone()),
        }
    }
}

/// As `info` prints a bounding box, with or without the brackets.
fn window(text: &str) -> Parsed<Window> {
    if text.eq_ignore_ascii_case("grid") {
        return Ok(Window::Grid);
    }
    let [top, left, bottom, right] =
        coordinates(text, "MIN_ROW,MIN_COL,MAX_ROW,MAX_COL, such as 0,0,99,199, or \"grid\"")?;
    if top > bottom || left > right {
        return Err("expected MIN_ROW,MIN_COL,MAX_ROW,MAX_COL, found a minimum above its maximum".into());
    }
    Ok(Window::Cells(BoundingBox::new((top, left), (bottom, right))))
}

/// The cells of a finite grid, or its corner if it has none.
pub fn all_of(grid: Grid) -> Option<BoundingBox> {
    let last = |side: u64| side.saturating_sub(1) as i64;
    grid.size().map(|(rows, cols)| BoundingBox::new((0, 0), (last(rows), last(cols))))
}
