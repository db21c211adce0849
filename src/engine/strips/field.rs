//! The cells of one pattern, and which groups of them are awake.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::figure::{bits, runs};
use super::{Figure, Place, ROUND_STEPS};
use crate::geometry::Rect;

pub(super) const MARGIN: usize = ROUND_STEPS;
/// The columns of a strip. They stand in the middle of a word, with the left one lowest.
pub(super) const WIDTH: usize = 64 - 2 * MARGIN;
const _: () = assert!(Figure::MAX_COLS <= WIDTH);
pub(super) const CORE: u64 = ((1 << WIDTH) - 1) << MARGIN;
/// The first and the last stay empty.
pub(super) const STRIPS: usize = 16;
/// In a strip: one for each bit of a mask.
pub(super) const GROUPS: usize = 64;
/// The spare group keeps the strips out of each other's cache lines.
pub(super) const PITCH: usize = GROUPS + 1;
const ROWS: usize = GROUPS * ROUND_STEPS;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Group(pub [u64; ROUND_STEPS]);

impl Group {
    fn columns(&self) -> u64 {
        self.0.iter().fold(0, |all, row| all | row)
    }
}

pub(crate) struct Field {
    pub(super) groups: Box<[Group; STRIPS * PITCH]>,
    /// For each group, the columns in which it differs from two steps ago, or has been edited.
    pub(super) changes: Box<[u64; STRIPS * PITCH]>,
    /// For each strip, the groups that have a change in their rows and within its margins.
    pub(super) awake: [u64; STRIPS],
    /// The strips that have any.
    pub(super) awake_strips: u64,
    /// The groups that may have had a live cell at some time.
    touched: [u64; STRIPS],
    /// Those of any strip, and the strips that have any.
    touched_groups: u64,
    touched_strips: u64,
}

/// The cells of a field, in little memory.
#[derive(Default)]
pub(crate) struct Saved {
    /// Those that were touched, in order.
    groups: Vec<Group>,
    touched: [u64; STRIPS],
    awake: ([u64; STRIPS], u64),
}

/// Some columns of some groups of one strip.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    strip: usize,
    groups: u64,
    columns: u64,
}

fn indices(masks: [u64; STRIPS]) -> impl Iterator<Item = usize> {
    (0..STRIPS).flat_map(move |strip| bits(masks[strip]).map(move |group| strip * PITCH + group))
}

/// The two strips that a figure may lie in, each with the groups and the columns that it takes there.
fn places(figure: Figure<'_>) -> impl Iterator<Item = (usize, Range<usize>, u64)> {
    let [top, left] = figure.corner.map(|edge| edge as usize);
    let (strip, offset, columns) =
        (left / WIDTH, left % WIDTH, figure.rows.iter().fold(0, |all, row| all | row));
    let groups = top / ROUND_STEPS..(top + figure.rows.len()).div_ceil(ROUND_STEPS);
    [
        (strip, groups.clone(), columns << offset << MARGIN & CORE),
        (strip + 1, groups, columns >> (WIDTH - offset) << MARGIN),
    ]
    .into_iter()
}

/// The top, left, bottom and right of the part of an area that is in a field.
#[inline]
fn edges_within(area: Rect) -> [usize; 4] {
    let [row, col] =
        [ROWS, STRIPS * WIDTH].map(|side| move |edge: i128| (edge as i32).clamp(0, side as i32) as usize);
    [row(area.top), col(area.left), row(area.bottom), col(area.right)]
}

/// The first set bit, and the one after the last.
#[inline]
fn span(mask: u64) -> (i128, i128) {
    (mask.trailing_zeros().into(), (64 - mask.leading_zeros()).into())
}

impl Spot {
    /// Holds its changes.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let ((top, bottom), (left, right)) = (span(self.groups), span(self.columns >> MARGIN));
        let (height, first) = (ROUND_STEPS as i128, (self.strip * WIDTH) as i128);
        Rect { top: top * height, left: first + left, bottom: bottom * height, right: first + right }
    }

    /// A spot for each of its groups.
    pub fn groups(self) -> impl Iterator<Item = Self> {
        bits(self.groups).map(move |group| Self { groups: 1 << group, ..self })
    }
}

impl Field {
    pub const BYTES: usize = STRIPS * PITCH * (size_of::<Group>() + size_of::<u64>());
    /// While all changes are in here, a round stays within the field.
    pub const ROOM: Rect = Rect {
        top: 2 * ROUND_STEPS as i128,
        left: (WIDTH + MARGIN) as i128,
        bottom: (ROWS - 2 * ROUND_STEPS) as i128,
        right: ((STRIPS - 1) * WIDTH - MARGIN) as i128,
    };
    /// In the middle of a strip, so that a small pattern there needs only that one.
    pub const CENTRE: Place = [ROWS as i32 / 2, (STRIPS / 2 * WIDTH + WIDTH / 2) as i32];

    /// The columns of a strip that the one to its left sees, that it sees itself, and that the one to its right sees.
    pub(super) const SEEN: [u64; 3] = [CORE & !(CORE << MARGIN), CORE, CORE & !(CORE >> MARGIN)];

    pub fn new() -> Self {
        let (groups, changes) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self {
            groups,
            changes,
            awake: [0; STRIPS],
            awake_strips: 0,
            touched: [0; STRIPS],
            touched_groups: 0,
            touched_strips: 0,
        }
    }

    pub fn clear(&mut self) {
        for strip in bits(self.touched_strips) {
            for run in runs(self.touched[strip]) {
                self.groups[strip * PITCH..][run.clone()].fill(Group::zeroed());
                self.changes[strip * PITCH..][run].fill(0);
            }
        }
        (self.awake, self.awake_strips, self.touched, self.touched_groups, self.touched_strips) =
            Default::default();
    }

    /// Whether all cells have period 1 or 2.
    pub fn is_asleep(&self) -> bool {
        self.awake_strips == 0
    }

    /// Whether it can take another round.
    pub fn has_room(&self) -> bool {
        let groups = self.awake.iter().fold(0, |all, mask| all | mask);
        groups & (0b11 << (GROUPS - 2) | 0b11) | self.awake[0] | self.awake[STRIPS - 1] == 0
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        bits(self.touched_strips | other.touched_strips).all(|strip| {
            runs(self.touched[strip] | other.touched[strip]).all(|run| {
                let rows = run.start * ROUND_STEPS..run.end * ROUND_STEPS;
                self.strip(strip)[rows.clone()] == other.strip(strip)[rows]
            })
        })
    }

    /// Makes the next round step every live cell.
    pub fn wake_all(&mut self) {
        for index in indices(self.touched) {
            self.wake(index / PITCH, index % PITCH, self.groups[index].columns());
        }
    }

    /// For changes in these columns of a group.
    fn wake(&mut self, strip: usize, group: usize, columns: u64) {
        self.wake_groups(strip, Self::SEEN.map(|seen| u64::from(columns & seen != 0) << group));
    }

    /// Wakes these groups in the strip to the left, in one that is not an outermost one, and in that to the right.
    #[inline(always)]
    pub(super) fn wake_groups(&mut self, strip: usize, masks: [u64; 3]) {
        for (side, mask) in masks.into_iter().enumerate() {
            self.awake[(strip + side - 1) % STRIPS] |= mask;
            self.awake_strips |= u64::from(mask != 0) << (strip + side - 1);
        }
    }

    /// Holds every cell that has been alive.
    #[inline]
    pub fn extent(&self) -> Rect {
        let (groups, strips) =
            (self.touched_groups | 1 << (GROUPS / 2), self.touched_strips | 1 << (STRIPS / 2));
        let ((top, bottom), (left, right)) = (span(groups), span(strips));
        let (height, width) = (ROUND_STEPS as i128, WIDTH as i128);
        Rect { top: top * height, left: left * width, bottom: bottom * height, right: right * width }
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, strip: usize, groups: u64) {
        self.touched[strip % STRIPS] |= groups;
        self.touched_groups |= groups;
        self.touched_strips |= 1 << (strip % STRIPS);
    }

    fn strip(&self, strip: usize) -> &[u64] {
        bytemuck::cast_slice(&self.groups[strip * PITCH..][..GROUPS])
    }

    /// Whether no change is in the area, as far as the strips and groups tell.
    #[inline]
    pub fn is_calm(&self, area: Rect) -> bool {
        let [top, left, bottom, right] = edges_within(area);
        let before = |row: usize| u64::MAX.unbounded_shr((GROUPS - row / ROUND_STEPS) as u32);
        let awake = self.awake[left / WIDTH..right.div_ceil(WIDTH)].iter().fold(0, |all, mask| all | mask);
        awake & before(bottom.next_multiple_of(ROUND_STEPS)) & !before(top) == 0
    }

    /// Whether no cell in the area is alive.
    #[inline]
    pub fn is_clear(&self, area: Rect) -> bool {
        let [top, left, bottom, right] = edges_within(area);
        (left / WIDTH..right.div_ceil(WIDTH)).all(|strip| {
            let before = |col: usize| (1 << (col.saturating_sub(strip * WIDTH).min(WIDTH) + MARGIN)) - 1;
            self.strip(strip)[top..bottom].iter().fold(0, |all, row| all | row)
                & before(right)
                & !before(left)
                == 0
        })
    }

    /// For each row, the [`WIDTH`] cells from a column on. Those beyond the field are dead.
    #[inline]
    pub(super) fn window(&self, col: i32) -> impl Fn(i32) -> u64 {
        let (strip, offset) = (col as u32 as usize / WIDTH, col as u32 as usize % WIDTH);
        let strips =
            if strip < STRIPS - 1 { [strip, strip + 1].map(|strip| self.strip(strip)) } else { [&[][..]; 2] };
        move |row| {
            let [first, second] =
                strips.map(|words| words.get(row as usize).map_or(0, |word| word >> MARGIN));
            (first >> offset | second << (WIDTH - offset)) & CORE >> MARGIN
        }
    }

    /// Eight rows of 16 cells, from near a live cell on.
    #[inline]
    pub(super) fn patch(&self, [top, left]: Place) -> u128 {
        let (strip, offset) = (left as usize / WIDTH, left as usize % WIDTH);
        let words: &[u64] = bytemuck::cast_slice(&self.groups[strip * PITCH..][..2 * PITCH]);
        let [first, second] = [0, PITCH * ROUND_STEPS].map(|start| &words[start + top as usize..][..8]);
        let row =
            |row: usize| (first[row] >> MARGIN >> offset | second[row] >> MARGIN << (WIDTH - offset)) as u16;
        (0..8).fold(0, |all, index| all | u128::from(row(index)) << (16 * index))
    }

    /// Whether the cells of a figure are all alive.
    pub fn has(&self, figure: Figure<'_>) -> bool {
        let window = self.window(figure.corner[1]);
        (figure.corner[0]..).zip(figure.rows).all(|(row, &cells)| window(row) & cells == cells)
    }

    /// Changes the state of a figure's cells. They must be alive, or in groups that it has touched.
    pub fn toggle_quietly(&mut self, Figure { corner: [top, left], rows }: Figure<'_>) {
        let (strip, offset) = (left as usize / WIDTH, left as usize % WIDTH);
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.groups[strip * PITCH..]);
        for (row, cells) in (top as usize..).zip(rows) {
            words[row] ^= cells << offset << MARGIN & CORE;
            words[row + PITCH * ROUND_STEPS] ^= cells >> (WIDTH - offset) << MARGIN;
        }
    }

    /// Changes the state of a figure's cells, and wakes them. They must be alive, or within [`Self::ROOM`].
    pub fn toggle(&mut self, figure: Figure<'_>) {
        self.toggle_quietly(figure);
        for (strip, groups, columns) in places(figure).filter(|place| place.2 != 0) {
            for group in groups {
                self.touch(strip, 1 << group);
                self.changes[strip * PITCH + group] |= columns;
                self.wake(strip, group, columns);
            }
        }
    }

    /// Brings a figure's cells to life without waking them. They must be dead, and beside cells that a field has had.
    pub fn add(&mut self, figure: Figure<'_>) {
        self.toggle_quietly(figure);
        for (strip, groups, columns) in places(figure) {
            self.touch(
                strip,
                u64::from(columns != 0) * (u64::MAX >> (GROUPS - groups.len()) << groups.start),
            );
        }
    }

    /// Brings to life the cells that are alive in `other`, without waking them.
    pub fn add_all(&mut self, other: &Self) {
        for index in indices(other.touched) {
            self.groups[index].0.iter_mut().zip(other.groups[index].0).for_each(|(own, row)| *own |= row);
        }
        bits(other.touched_strips).for_each(|strip| self.touch(strip, other.touched[strip]));
    }

    /// Where its changes are. Returns a number that depends on nothing else.
    pub fn find_spots(&self, spots: &mut Vec<Spot>) -> u64 {
        let mut signature = 0u64;
        spots.clear();
        for strip in bits(self.awake_strips) {
            let changes = &self.changes[strip * PITCH..][..GROUPS];
            for run in runs(self.awake[strip]) {
                let mut spot = Spot { strip, groups: 0, columns: 0 };
                for group in run {
                    spot.groups |= u64::from(changes[group] != 0) << group;
                    spot.columns |= changes[group];
                    signature = (signature.rotate_left(23) ^ changes[group] ^ group as u64)
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                }
                spots.extend((spot.groups != 0).then_some(spot));
            }
        }
        signature
    }

    /// A live cell of a spot.
    pub fn cell_in(&self, Spot { strip, groups, columns }: Spot) -> Option<Place> {
        bits(groups).find_map(|group| {
            let rows = &self.groups[strip * PITCH + group].0;
            let row = rows.iter().position(|row| row & columns != 0)?;
            let col = strip * WIDTH + (rows[row] & columns).trailing_zeros() as usize - MARGIN;
            Some([(group * ROUND_STEPS + row) as i32, col as i32])
        })
    }

    /// A spot for each group that has a live cell.
    pub fn find_occupied(&self, spots: &mut Vec<Spot>) {
        spots.clear();
        for strip in bits(self.touched_strips) {
            let is_occupied = |group: usize| self.groups[strip * PITCH + group].columns() != 0;
            let groups =
                bits(self.touched[strip]).fold(0, |all, group| all | u64::from(is_occupied(group)) << group);
            spots.extend(Spot { strip, groups, columns: CORE }.groups());
        }
    }

    pub fn save(&self, saved: &mut Saved) {
        saved.groups.clear();
        for strip in bits(self.touched_strips) {
            runs(self.touched[strip])
                .for_each(|run| saved.groups.extend_from_slice(&self.groups[strip * PITCH..][run]));
        }
        (saved.touched, saved.awake) = (self.touched, (self.awake, self.awake_strips));
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.clear();
        let mut rest = &saved.groups[..];
        for (strip, touched) in saved.touched.into_iter().enumerate().filter(|own| own.1 != 0) {
            for run in runs(touched) {
                let own;
                (own, rest) = rest.split_at(run.len());
                self.groups[strip * PITCH..][run].copy_from_slice(own);
            }
            self.touch(strip, touched);
        }
        (self.awake, self.awake_strips) = saved.awake;
    }
}
