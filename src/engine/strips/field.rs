//! The cells of one pattern, and which groups of them are awake.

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
    groups: Vec<(usize, Group)>,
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
        indices(self.touched)
            .for_each(|index| (self.groups[index], self.changes[index]) = (Group::zeroed(), 0));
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

    pub fn is_empty(&self) -> bool {
        indices(self.touched).all(|index| self.groups[index].columns() == 0)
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
        let [top, left] = figure.corner.map(|edge| edge as usize);
        let (strip, offset) = (left / WIDTH, left % WIDTH);
        let columns = figure.rows.iter().fold(0, |all, row| all | row);
        let halves =
            [(strip, columns << offset << MARGIN & CORE), (strip + 1, columns >> (WIDTH - offset) << MARGIN)];
        for (strip, columns) in halves.into_iter().filter(|half| half.1 != 0) {
            for group in top / ROUND_STEPS..(top + figure.rows.len()).div_ceil(ROUND_STEPS) {
                self.touch(strip, 1 << group);
                self.changes[strip * PITCH + group] |= columns;
                self.wake(strip, group, columns);
            }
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

    fn occupied(&self) -> impl Iterator<Item = (usize, Group)> {
        indices(self.touched).map(|index| (index, self.groups[index])).filter(|own| own.1.columns() != 0)
    }

    pub fn save(&self, saved: &mut Saved) {
        saved.groups.clear();
        self.occupied().for_each(|group| saved.groups.push(group));
        saved.awake = (self.awake, self.awake_strips);
    }

    /// Whether it has the cells that were saved.
    pub fn equals(&self, saved: &Saved) -> bool {
        self.occupied().eq(saved.groups.iter().copied())
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.clear();
        for &(index, group) in &saved.groups {
            self.groups[index] = group;
            self.touch(index / PITCH, 1 << (index % PITCH));
        }
        (self.awake, self.awake_strips) = saved.awake;
    }
}
