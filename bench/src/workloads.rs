//! Jobs on finite grids. Each is a function of a seed, so no input is stored.

use std::fmt::Write;

/// Row and column.
pub type Cell = (i64, i64);

pub struct Workload {
    pub rows: i64,
    pub cols: i64,
    pub cells: Vec<Cell>,
    pub steps: u64,
    /// If not, a peer that knows only the infinite plane gets the same answer.
    pub touches_wall: bool,
}

impl Workload {
    pub fn job(&self) -> String {
        let mut text = format!("{} {}\n{}\n", self.rows, self.cols, self.cells.len());
        for (row, col) in &self.cells {
            writeln!(text, "{row} {col}").expect("a string takes any text");
        }
        text + &format!("{}\n", self.steps)
    }
}

pub const HUGE: i64 = 1_000_000_000;

pub const GLIDER: &str = ".O./..O/OOO";
const LIDKA: &str = "......O/......OOO//...OO...O/...O....O/OOO.....O";
const SWITCH_ENGINE: &str = "......O/....O.OO/....O.O/....O/..O/O.O";
pub const GOSPER_GUN: &str = "........................O/......................O.O/............OO......OO............OO/\
    ...........O...O....OO............OO/OO........O.....O...OO/OO........O...O.OO....O.O/\
    ..........O.....O.......O/...........O...O/............OO";

/// Output `index` of SplitMix64.
fn random(seed: u64, index: u64) -> u64 {
    let mut z = (index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(seed);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

pub fn soup(seed: u64, (rows, cols): Cell, density: f64) -> Vec<Cell> {
    let threshold = (density * 2_f64.powi(64)) as u64;
    let alive = (0..rows * cols).filter(|&index| random(seed, index as u64) < threshold);
    alive.map(|index| (index / cols, index % cols)).collect()
}

pub fn places(seed: u64, count: i64, low: i64, high: i64) -> Vec<Cell> {
    let coordinate = |index: i64| low + (random(seed, index as u64) % (high - low) as u64) as i64;
    (0..count).map(|index| (coordinate(2 * index), coordinate(2 * index + 1))).collect()
}

pub fn picture(drawing: &str) -> Vec<Cell> {
    let lines = (0..).zip(drawing.split('/'));
    lines.flat_map(|(row, line)| line.match_indices('O').map(move |(col, _)| (row, col as i64))).collect()
}

/// `shape(i)` at the `i`th place, in order and without repeats.
pub fn stamped(places: &[Cell], shape: impl Fn(u64) -> Vec<Cell>) -> Vec<Cell> {
    let moved =
        |(index, at): (u64, Cell)| shape(index).into_iter().map(move |cell| (at.0 + cell.0, at.1 + cell.1));
    let mut cells: Vec<_> = (0..).zip(places.iter().copied()).flat_map(moved).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

#[derive(Clone, Copy)]
pub struct Maker {
    pub seed: u64,
    pub quick: bool,
}

/// A workload's name, lifewarp's engines that can finish it, and how to make it.
pub type Recipe = (&'static str, [&'static str; 2], fn(Maker) -> Workload);

/// The first engine is unlike the one that the planner would choose, where another is fast enough.
pub const RECIPES: [Recipe; 11] = [
    ("soup-young", ["tiles", "dense"], |maker| maker.full_soup(4096, 4096, 2048)),
    ("soup-settling", ["dense", "tiles"], |maker| maker.full_soup(2000, 2000, 32768)),
    ("soup-forever", ["hashlife", "auto"], |maker| maker.full_soup(500, 700, 10_u64.pow(18))),
    ("soup-open", ["hashlife", "tiles"], Maker::soup_open),
    ("methuselah", ["hashlife", "tiles"], |maker| maker.inland(1, 32768, |_| picture(LIDKA))),
    ("islands", ["tiles", "hashlife"], |maker| maker.inland(4096, 4096, |index| maker.patch(index, 16))),
    ("fleet", ["hashlife", "auto"], Maker::fleet),
    ("dust", ["count", "tiles"], Maker::dust),
    ("growth", ["hashlife", "tiles"], |maker| maker.inland(256, 1 << 16, |_| picture(SWITCH_ENGINE))),
    ("guns-wall", ["hashlife", "auto"], Maker::guns_wall),
    ("shore", ["hashlife", "auto"], Maker::shore),
];

impl Maker {
    const DENSITY: f64 = 0.375;

    /// A side or a number of objects.
    pub fn size(self, full: i64) -> i64 {
        if self.quick { full.min(20 + full % 23) } else { full }
    }

    pub fn steps(self, full: u64) -> u64 {
        if self.quick { full.min(128 + full % 2) } else { full }
    }

    fn patch(self, index: u64, side: i64) -> Vec<Cell> {
        soup(self.seed.wrapping_add(1 + index), (side, side), Self::DENSITY)
    }

    fn workload(self, (rows, cols): Cell, cells: Vec<Cell>, steps: u64, touches_wall: bool) -> Workload {
        Workload { rows, cols, cells, steps: self.steps(steps), touches_wall }
    }

    fn full_soup(self, rows: i64, cols: i64, steps: u64) -> Workload {
        let size = (self.size(rows), self.size(cols));
        self.workload(size, soup(self.seed, size, Self::DENSITY), steps, true)
    }

    fn soup_open(self) -> Workload {
        let side = self.size(1024);
        let cells = stamped(&[(500_000, 500_000)], |_| soup(self.seed, (side, side), Self::DENSITY));
        self.workload((1_000_000, 1_000_000), cells, 16384, false)
    }

    /// Objects far from every wall of a huge grid.
    fn inland(self, count: i64, steps: u64, shape: impl Fn(u64) -> Vec<Cell>) -> Workload {
        let cells = stamped(&places(self.seed, self.size(count), HUGE / 10, HUGE / 10 * 9), shape);
        self.workload((HUGE, HUGE), cells, steps, false)
    }

    fn fleet(self) -> Workload {
        self.inland(20_000, 1 << 20, |index| {
            let (down, right) = [(1, 1), (1, -1), (-1, 1), (-1, -1)][index as usize % 4];
            picture(GLIDER).into_iter().map(|(row, col)| (row * down, col * right)).collect()
        })
    }

    /// Tiny far-apart objects in no order, two steps: the cost is reading and writing.
    fn dust(self) -> Workload {
        let mut work = self.inland(600_000, 2, |index| picture(["O", "OOO", "OO/O"][index as usize % 3]));
        let mut keyed: Vec<_> =
            (0..).map(|index| random(self.seed.wrapping_add(1), index)).zip(work.cells).collect();
        keyed.sort_unstable();
        work.cells = keyed.into_iter().map(|entry| entry.1).collect();
        work
    }

    /// Glider guns that fire into the far walls for a trillion steps.
    fn guns_wall(self) -> Workload {
        let spaced = (0..).zip(places(self.seed, self.size(48), 100, 600));
        let at: Vec<_> = spaced.map(|(index, (row, col))| (row, col + 2000 * index)).collect();
        self.workload((50_000, 100_003), stamped(&at, |_| picture(GOSPER_GUN)), 10_u64.pow(12), true)
    }

    /// Soups against all four walls and inland, run until every glider has met a wall.
    fn shore(self) -> Workload {
        let far = HUGE - 32;
        let to_wall = |(index, (row, col)): (usize, Cell)| {
            [(0, col), (far, col), (row, 0), (row, far), (row, col)][index % 5]
        };
        let at: Vec<_> =
            places(self.seed, self.size(400), 0, far).into_iter().enumerate().map(to_wall).collect();
        self.workload((HUGE, HUGE), stamped(&at, |index| self.patch(index, 32)), 10_u64.pow(15) + 1, true)
    }
}
