//! The cells of one pattern, and which groups of them are awake.

use bytemuck::{Pod, Zeroable};

use super::figure::bits;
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
/// The spare group takes what is written to nowhere, and keeps the strips out of each other's cache lines.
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
    /// The groups that may have had a live cell at some time.
    pub(super) touched: [u64; STRIPS],
}

/// The cells of a field, in little memory.
#[derive(Default)]
pub(crate) struct Saved {
    groups: Vec<(usize, Group)>,
    awake: [u64; STRIPS],
}

/// Groups of one strip that follow each other, and have changes.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    strip: usize,
    groups: u64,
    columns: u64,
}

fn indices(masks: [u64; STRIPS]) -> impl Iterator<Item = usize> {
    (0..STRIPS).flat_map(move |strip| bits(masks[strip]).map(move |group| strip * PITCH + group))
}

impl Spot {
    /// Holds its changes.
    pub fn bounds(&self) -> Rect {
        let span = |mask: u64| (i128::from(mask.trailing_zeros()), i128::from(64 - mask.leading_zeros()));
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

    pub fn new() -> Self {
        let (groups, changes) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self { groups, changes, awake: [0; STRIPS], touched: [0; STRIPS] }
    }

    pub fn clear(&mut self) {
        indices(self.touched)
            .for_each(|index| (self.groups[index], self.changes[index]) = (Group::zeroed(), 0));
        (self.awake, self.touched) = Default::default();
    }

    /// Whether all cells have period 1 or 2.
    pub fn is_asleep(&self) -> bool {
        self.awake.iter().fold(0, |all, mask| all | mask) == 0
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

    /// For changes in these columns of a group. The strip is not an outermost one.
    #[inline(always)]
    pub(super) fn wake(&mut self, strip: usize, group: usize, columns: u64) {
        const FIRST: u64 = ((1 << MARGIN) - 1) << MARGIN;
        let flag = |mask: u64| u64::from(columns & mask != 0) << (group % GROUPS);
        self.awake[(strip - 1) % STRIPS] |= flag(FIRST);
        self.awake[strip % STRIPS] |= flag(CORE);
        self.awake[(strip + 1) % STRIPS] |= flag(FIRST << (WIDTH - MARGIN));
    }

    /// Holds every cell that has been alive.
    pub fn extent(&self) -> Rect {
        let groups = self.touched.iter().fold(0, |all, mask| all | mask);
        let is_used = |&mask: &u64| mask != 0;
        let Some((first, last)) =
            self.touched.iter().position(is_used).zip(self.touched.iter().rposition(is_used))
        else {
            return Rect::of_cell(Self::CENTRE.map(i128::from));
        };
        Spot { strip: first, groups, columns: CORE }
            .bounds()
            .union(Spot { strip: last, groups, columns: CORE }.bounds())
    }

    fn strip(&self, strip: usize) -> &[u64] {
        bytemuck::cast_slice(&self.groups[strip * PITCH..][..GROUPS])
    }

    /// Whether no cell in the area is alive.
    pub fn is_clear(&self, area: Rect) -> bool {
        let area = area.intersection(Rect::at(0, 0, ROWS as i128, (STRIPS * WIDTH) as i128));
        let [top, left, bottom, right] =
            [area.top, area.left, area.bottom, area.right].map(|edge| edge as usize);
        area.is_empty()
            || (left / WIDTH..right.div_ceil(WIDTH)).all(|strip| {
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
                self.touched[strip] |= 1 << group;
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
        self.touched.iter_mut().zip(other.touched).for_each(|(own, mask)| *own |= mask);
    }

    /// Where its changes are. Returns a number that depends on nothing else.
    pub fn find_spots(&self, spots: &mut Vec<Spot>) -> u64 {
        let mut signature = 0u64;
        spots.clear();
        for strip in (0..STRIPS).filter(|&strip| self.awake[strip] != 0) {
            let changes = &self.changes[strip * PITCH..][..GROUPS];
            let mut changed =
                bits(self.awake[strip]).fold(0, |all, group| all | u64::from(changes[group] != 0) << group);
            while changed != 0 {
                let (groups, mut columns) =
                    (changed & !changed.wrapping_add(changed & changed.wrapping_neg()), 0);
                for group in bits(groups) {
                    columns |= changes[group];
                    signature = (signature.rotate_left(23) ^ changes[group] ^ group as u64)
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                }
                spots.push(Spot { strip, groups, columns });
                changed ^= groups;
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
        for strip in (0..STRIPS).filter(|&strip| self.touched[strip] != 0) {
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
        saved.awake = self.awake;
    }

    /// Whether it has the cells that were saved.
    pub fn equals(&self, saved: &Saved) -> bool {
        self.occupied().eq(saved.groups.iter().copied())
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.clear();
        for &(index, group) in &saved.groups {
            self.groups[index] = group;
            self.touched[index / PITCH] |= 1 << (index % PITCH);
        }
        self.awake = saved.awake;
    }
}
