//! The groups of many fields, laid end to end.
//!
//! Each run of groups that may change comes with one more group at each end, and with its neighbours' nearest columns. What
//! is wrong at the edges spreads by a cell a step, so in a round it spoils only those additions.

use std::ops::Range;

use bytemuck::Zeroable;

use super::field::{CORE, GROUPS, Group, PITCH, STRIPS, WIDTH};
use super::figure::{bits, runs};
use super::{Field, ROUND_STEPS};
use crate::simd::strips::transposed_words;
use crate::simd::{Circuit, Kernel, Logic, MAX_QUADS, Vector, each};

/// The groups in the widest vector.
const LANES: usize = 2 * MAX_QUADS;
/// No field is added to so many groups. Fewer would leave lanes empty, and more would not stay in the cache.
const FULL: usize = 168;
const CAPACITY: usize = FULL + (STRIPS - 2) * GROUPS;

/// For each of the eight rows, that row of every group, with a spare vector at each end.
type Generation = [[u64; CAPACITY + 3 * LANES]; ROUND_STEPS];

// The rows start an eighth of a page apart, and so share the sets of the first cache evenly.
const _: () = assert!(size_of::<Generation>() / ROUND_STEPS % 4096 == 512);

#[derive(Zeroable)]
#[repr(C, align(64))]
struct Buffer {
    rows: Generation,
    /// A load would wait for a store to the same place in another page.
    gap: [u64; 4 * LANES],
}

/// Groups of a strip that follow each other, and may change.
struct Run {
    field: usize,
    strip: usize,
    groups: Range<usize>,
    /// Of the first, on the tape.
    index: usize,
}

#[derive(Zeroable)]
struct Buffers {
    /// After an even number of steps, and after an odd one.
    generations: [Buffer; 2],
    /// On their way from the fields and back.
    groups: [Group; CAPACITY + LANES],
    /// For each group, the columns that the latest step has left unlike two steps before.
    changes: [u64; CAPACITY + LANES],
}

pub(crate) struct Tape<'a> {
    logic: &'a Logic,
    buffers: Box<Buffers>,
    runs: Vec<Run>,
    len: usize,
}

impl<'a> Tape<'a> {
    pub const BYTES: usize = size_of::<Buffers>();

    pub fn new(logic: &'a Logic) -> Self {
        Self { logic, buffers: bytemuck::zeroed_box(), runs: Vec::new(), len: 0 }
    }

    /// Takes a round of each field. All must [have room](Field::has_room).
    pub fn advance<T: AsMut<Field>>(&mut self, mut fields: &mut [T]) {
        while !fields.is_empty() {
            let count = self.logic.platform().run_without_rule(Load(self, fields));
            self.logic.run(Steps(self, 0..ROUND_STEPS));
            self.logic.platform().run_without_rule(Store(self, fields, ROUND_STEPS));
            fields = &mut fields[count..];
        }
    }

    /// Takes a round of one field that is [wholly awake](Field::wake_all), and shows it after each step.
    /// `watch` must leave the cells as they are.
    pub fn advance_watched<T: AsMut<Field>>(&mut self, field: &mut T, mut watch: impl FnMut(&mut T, usize)) {
        self.logic.platform().run_without_rule(Load(self, std::slice::from_mut(field)));
        for step in 0..ROUND_STEPS {
            self.logic.run(Steps(self, step..step + 1));
            self.logic.platform().run_without_rule(Store(self, std::slice::from_mut(field), step + 1));
            watch(field, step + 1);
        }
    }
}

/// Fills the tape from the first fields, and returns their number.
struct Load<'t, 'a, T>(&'t mut Tape<'a>, &'t mut [T]);

impl<T: AsMut<Field>> Kernel for Load<'_, '_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) -> usize {
        let Self(tape, fields) = self;
        let (Buffers { generations, groups: staged, .. }, mut len, mut count) = (&mut *tape.buffers, 0, 0);
        tape.runs.clear();
        while count < fields.len() && len <= FULL {
            let field = fields[count].as_mut();
            for strip in bits(std::mem::take(&mut field.awake_strips)) {
                let awake = std::mem::take(&mut field.awake[strip]);
                let changing = awake | awake << 1 | awake >> 1;
                // Runs that are a group apart would need it twice.
                let changing = changing | changing << 1 & changing >> 1;
                field.touch(strip, changing);
                for groups in runs(changing) {
                    let read = groups.len() + 2;
                    let [left, own, right] = each!(side => &field.groups[(strip + side - 1) * PITCH + groups.start - 1..][..read]; 0 1 2);
                    for (index, group) in staged[len..][..read].iter_mut().enumerate() {
                        for first in (0..ROUND_STEPS).step_by(V::WORDS) {
                            let [left, own, right] =
                                each!(side => V::load(&[left, own, right][side][index].0[first..]); 0 1 2);
                            left.shr64(WIDTH as u32)
                                .or(own)
                                .or(right.shl64(WIDTH as u32))
                                .store(&mut group.0[first..]);
                        }
                    }
                    tape.runs.push(Run { field: count, strip, groups, index: len + 1 });
                    len += read;
                }
            }
            count += 1;
        }
        tape.len = len;
        for at in (0..len.min(CAPACITY)).step_by(V::WORDS) {
            for first in (0..ROUND_STEPS).step_by(V::WORDS) {
                let rows = transposed_words(each!(lane => V::load(&staged[at + lane % V::WORDS].0[first..])));
                each!(row => if row < V::WORDS { rows[row].store(&mut generations[0].rows[first + row][LANES + at..]) });
            }
        }
        count
    }
}

/// Takes these steps of a round.
struct Steps<'t, 'a>(&'t mut Tape<'a>, Range<usize>);

impl Kernel for Steps<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let (Buffers { generations: [even, odd], changes, .. }, len) =
            (&mut *self.0.buffers, self.0.len.min(CAPACITY));
        for step in self.1 {
            let (source, target) =
                if step % 2 == 0 { (&even.rows, &mut odd.rows) } else { (&odd.rows, &mut even.rows) };
            let mut at = 0;
            while at < len {
                let rows = each!(row => V::load(&source[(row + 7) % 8][LANES + at + row.div_ceil(8) - 1..]); 0 1 2 3 4 5 6 7 8 9);
                let next = circuit.stepped_group(rows);
                if step == ROUND_STEPS - 1 {
                    let mut differences = V::splat(0);
                    each!(row => differences = differences.or(next[row].xor(V::load(&target[row][LANES + at..]))));
                    differences.and(V::splat(CORE)).store(&mut changes[at..]);
                }
                each!(row => next[row].store(&mut target[row][LANES + at..]));
                at += V::WORDS;
            }
        }
    }
}

/// Writes the cells after so many steps back to the fields. At the end of a round it also wakes what has changed.
struct Store<'t, 'a, T>(&'t mut Tape<'a>, &'t mut [T], usize);

impl<T: AsMut<Field>> Kernel for Store<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let Self(tape, fields, steps) = self;
        let Buffers { generations, groups: staged, changes } = &mut *tape.buffers;
        for at in (0..tape.len.min(CAPACITY)).step_by(V::WORDS) {
            for first in (0..ROUND_STEPS).step_by(V::WORDS) {
                let rows =
                    each!(row => V::load(&generations[steps % 2].rows[first + row % V::WORDS][LANES + at..]));
                let groups = transposed_words(rows);
                each!(lane => if lane < V::WORDS { groups[lane].store(&mut staged[at + lane].0[first..]) });
            }
        }
        for &Run { field, strip, ref groups, index } in &tape.runs {
            let (field, first, len) = (fields[field].as_mut(), strip * PITCH + groups.start, groups.len());
            let (targets, noted) = (&mut field.groups[first..][..len], &mut field.changes[first..][..len]);
            let (sources, changes, mut masks) = (&staged[index..][..len], &changes[index..][..len], [0; 3]);
            for index in (0..len).rev() {
                for first in (0..ROUND_STEPS).step_by(V::WORDS) {
                    V::load(&sources[index].0[first..])
                        .and(V::splat(CORE))
                        .store(&mut targets[index].0[first..]);
                }
                noted[index] = changes[index];
                masks = each!(side => 2 * masks[side] + u64::from(changes[index] & Field::SEEN[side] != 0); 0 1 2);
            }
            if steps == ROUND_STEPS {
                field.wake_groups(strip, each!(side => masks[side] << groups.start; 0 1 2));
            }
        }
    }
}
