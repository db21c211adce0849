//! Golly's bounded-grid suffixes, such as the `:T30,20` of `B3/S23:T30,20`.

use std::str::FromStr;

use super::spelling;
use crate::geometry::Twist;
use crate::text::quoted;
use crate::{Error, Grid, Result, Rule, Topology};

impl Rule {
    /// Parses a rule that may end in one of Golly's grid suffixes, which give the columns first.
    ///
    /// ```
    /// use lifewarp::{Grid, Rule};
    ///
    /// assert_eq!(Rule::parse_with_grid("B3/S23:T30,20")?, (Rule::LIFE, Some(Grid::torus(20, 30)?)));
    /// assert_eq!(Rule::parse_with_grid("Life")?, (Rule::LIFE, None));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is malformed, or names a rule that is not supported.
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Grid>)> {
        Ok((spelling::parse(text)?, parse(text)?))
    }

    /// The rule with Golly's suffix for the grid, which the infinite plane has none of. Golly takes a side of 0 to
    /// be infinite, so an empty grid does not read back.
    ///
    /// ```
    /// use lifewarp::{Grid, Rule};
    ///
    /// assert_eq!(Rule::LIFE.to_string_with_grid(Grid::klein_bottle(20, 30)?), "B3/S23:K30*,20");
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    pub fn to_string_with_grid(&self, grid: Grid) -> String {
        format!("{self}{}", spelled(grid))
    }
}

/// Takes `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `Life` and the like, without a grid suffix.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::parse_with_grid(text)? {
            (rule, None) => Ok(rule),
            _ => Err(Error::input(format!("expected a rule without a grid suffix, found {text:?}"))),
        }
    }
}

/// A side as a suffix gives it, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    /// 0 is infinite.
    cells: u64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let cells = text.strip_suffix('*').unwrap_or(text);
        let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        Some(Self { cells: cells.parse().ok()?, is_twisted: cells != text, shift })
    }
}

/// The grid that a rule's suffix names, if it has one.
pub(crate) fn parse(text: &str) -> Result<Option<Grid>> {
    let suffix = text.split_once(':').map_or("", |parts| parts.1);
    let words: Vec<_> = suffix.split_whitespace().collect();
    let splits_number = words
        .windows(2)
        .any(|pair| pair[0].ends_with(char::is_numeric) && pair[1].starts_with(char::is_numeric));
    let suffix = words.concat().to_ascii_uppercase();
    let Some(letter) = suffix.chars().next() else { return Ok(None) };
    let shown = quoted(text.trim());
    let malformed = || {
        let examples = ":P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 or :S30";
        Error::input(format!("expected a grid suffix such as {examples}, found {shown}"))
    };
    let sides =
        suffix.strip_prefix(['P', 'T', 'K', 'C', 'S']).filter(|_| !splits_number).ok_or_else(malformed)?;
    let [rows, cols] = match sides.split_once(',') {
        Some((cols, rows)) => [rows, cols].map(Side::parse),
        None => {
            [Side::parse(sides).map(|side| Side { is_twisted: false, shift: 0, ..side }), Side::parse(sides)]
        }
    };
    let sides = [rows.ok_or_else(malformed)?, cols.ok_or_else(malformed)?];
    let (topology, axis) = kind(letter, sides)
        .map_err(|fault| Error::input(format!("the grid of the rule {shown} is wrong: {fault}")))?;
    let twist = Twist { axis: axis as u8, shift: sides[axis].shift };
    Grid::twisted(topology, sides.map(|side| side.cells), twist).map(Some)
}

/// The topology, and the axis of its [`Twist`].
fn kind(letter: char, sides: [Side; 2]) -> Result<(Topology, usize), &'static str> {
    let axes = |has: fn(Side) -> bool| (0..2).filter(|&axis| has(sides[axis])).collect::<Vec<_>>();
    let [twisted, shifted, infinite] =
        [axes(|side| side.is_twisted), axes(|side| side.shift != 0), axes(|side| side.cells == 0)];
    Ok(match (letter, &twisted[..], &shifted[..], &infinite[..]) {
        ('K' | 'C' | 'S', _, _, [_, ..]) => {
            return Err("only :P and :T can have an infinite side, which 0 stands for");
        }
        ('K', [_, _], ..) => {
            return Err("a Klein bottle has one twist, and with two it is the cross-surface :C");
        }
        ('K', ..) => {
            let axis = twisted.first().copied().unwrap_or(0);
            if shifted.contains(&(1 - axis)) {
                return Err("a Klein bottle can have a shift only on the side that has the *");
            }
            (Topology::KleinBottle, axis)
        }
        (_, [_, ..], ..) => return Err("only a Klein bottle, :K, is written with a *"),
        ('T', _, &[axis], []) => (Topology::ShiftedTorus, axis),
        ('T', _, [_, ..], _) => {
            return Err("a torus can have a shift only on one side, and only if both are finite");
        }
        (_, _, [_, ..], _) => return Err("only a torus or a Klein bottle can have a shift"),
        (.., [_, _]) => (Topology::Infinite, 0),
        ('T', .., &[axis]) => (Topology::Tube, axis),
        (.., &[axis]) => (Topology::Strip, axis),
        ('T', ..) => (Topology::Torus, 0),
        ('C', ..) => (Topology::CrossSurface, 0),
        ('S', ..) => (Topology::Sphere, 0),
        _ => (Topology::Walled, 0),
    })
}

/// With its colon. It is empty for the infinite plane.
pub(crate) fn spelled(grid: Grid) -> String {
    let (mut sides, Twist { axis, shift }) =
        (grid.sides().map(|side| side.unwrap_or(0).to_string()), grid.twist());
    let letter = match grid.topology() {
        Topology::Infinite => return String::new(),
        Topology::Sphere => return format!(":S{}", sides[0]),
        Topology::Walled | Topology::Strip => 'P',
        Topology::Torus | Topology::ShiftedTorus | Topology::Tube => 'T',
        Topology::CrossSurface => 'C',
        Topology::KleinBottle => {
            sides[usize::from(axis)].push('*');
            'K'
        }
    };
    if shift != 0 {
        sides[usize::from(axis)] += &format!("{shift:+}");
    }
    format!(":{letter}{},{}", sides[1], sides[0])
}
