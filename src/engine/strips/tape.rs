//! The groups of many fields, laid end to end.
//!
//! Each run of groups that may change comes with one more group at each end, and with its neighbours' nearest columns. What
//! is wrong at the edges spreads by a cell a step, so in a round it spoils only those additions.

use bytemuck::Zeroable;

use super::field::{CORE, GROUPS, PITCH, STRIPS, WIDTH};
use super::figure::bits;
use super::{Field, ROUND_STEPS};
use crate::simd::strips::transposed_words;
use crate::simd::{Circuit, Kernel, Logic, MAX_QUADS, Vector, each};

/// The groups in the widest vector.
const LANES: usize = 2 * MAX_QUADS;
/// No field is added to so many groups. Fewer would leave lanes empty, and more would not stay in the cache.
const FULL: usize = 128;
const CAPACITY: usize = FULL + (STRIPS - 2) * GROUPS;

/// For each of the eight rows, that row of every group, after an empty vector. The length keeps rows out of each other's
/// cache lines.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Generation([[u64; CAPACITY + 3 * LANES]; ROUND_STEPS]);

/// Where a group comes from.
#[derive(Clone, Copy, Zeroable)]
struct Origin {
    field: u16,
    strip: u8,
    group: u8,
    /// The indices in the field that it is read from and written to.
    source: u16,
    target: u16,
}

#[derive(Zeroable)]
struct Buffers {
    generations: [Generation; 3],
    origins: [Origin; CAPACITY + LANES],
}

pub(crate) struct Tape<'a> {
    logic: &'a Logic,
    buffers: Box<Buffers>,
    len: usize,
}

/// The buffer that has each generation of a round. The last must leave the one of two steps before.
const BUFFER_OF: [usize; ROUND_STEPS + 1] = [0, 1, 0, 1, 0, 1, 0, 1, 2];

impl<'a> Tape<'a> {
    pub const BYTES: usize = size_of::<Buffers>();

    pub fn new(logic: &'a Logic) -> Self {
        Self { logic, buffers: bytemuck::zeroed_box(), len: 0 }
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
        let (Buffers { generations, origins }, mut len, mut count) = (&mut *tape.buffers, 0, 0);
        let spread = |mask: u64| mask | mask << 1 | mask >> 1;
        while count < fields.len() && len <= FULL {
            let field = fields[count].as_mut();
            let mut strips = 0;
            for strip in 0..STRIPS {
                strips |= u64::from(field.awake[strip] != 0) << strip;
            }
            for strip in bits(strips) {
                let written = spread(field.awake[strip % STRIPS]);
                field.touched[strip % STRIPS] |= written;
                for group in bits(spread(written)) {
                    let slot = if written >> group & 1 == 1 { group } else { GROUPS };
                    let [source, target] = [group, slot].map(|group| (strip * PITCH + group) as u16);
                    origins[len] = Origin {
                        field: count as u16,
                        strip: strip as u8,
                        group: group as u8,
                        source,
                        target,
                    };
                    len += 1;
                }
            }
            field.awake = [0; STRIPS];
            count += 1;
        }
        // The last group is never written, so copies of it fill the last vector.
        let filler = origins[len.max(1) - 1];
        origins[len..][..LANES].fill(filler);
        tape.len = len.next_multiple_of(V::WORDS).min(CAPACITY);

        for at in (0..tape.len).step_by(V::WORDS) {
            for first in (0..ROUND_STEPS).step_by(V::WORDS) {
                let rows = transposed_words(each!(lane => {
                    let Origin { field, source, .. } = origins[at + lane % V::WORDS];
                    let groups = &fields[usize::from(field)].as_mut().groups[usize::from(source) - PITCH..][..=2 * PITCH];
                    let [left, own, right] = each!(strip => V::load(&groups[strip * PITCH].0[first..]); 0 1 2);
                    left.shr64(WIDTH as u32).or(own).or(right.shl64(WIDTH as u32))
                }));
                each!(row => if row < V::WORDS { rows[row].store(&mut generations[0].0[first + row][LANES + at..]) });
            }
        }
        count
    }
}

/// Takes these steps of a round.
struct Steps<'t, 'a>(&'t mut Tape<'a>, std::ops::Range<usize>);

impl Kernel for Steps<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        let Self(tape, steps) = self;
        for step in steps {
            let Ok([source, target]) =
                tape.buffers.generations.get_disjoint_mut([BUFFER_OF[step], BUFFER_OF[step + 1]])
            else {
                unreachable!("a step changes buffers")
            };
            let mut at = LANES;
            while at < LANES + tape.len.min(CAPACITY) {
                let rows = each!(row => V::load(&source.0[(row + 7) % 8][at + row.div_ceil(8) - 1..]); 0 1 2 3 4 5 6 7 8 9);
                let next = circuit.stepped_group(rows);
                each!(row => next[row].store(&mut target.0[row][at..]));
                at += V::WORDS;
            }
        }
    }
}

/// Writes a generation back to the fields. The last of a round also wakes what has changed.
struct Store<'t, 'a, T>(&'t mut Tape<'a>, &'t mut [T], usize);

impl<T: AsMut<Field>> Kernel for Store<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, _: &C) {
        let Self(tape, fields, step) = self;
        let Buffers { generations, origins } = &*tape.buffers;
        let (now, before) = (&generations[BUFFER_OF[step]].0, &generations[BUFFER_OF[ROUND_STEPS - 2]].0);
        for at in (0..tape.len.min(CAPACITY)).step_by(V::WORDS) {
            let rows = each!(row => V::load(&now[row][LANES + at..]).and(V::splat(CORE)));
            let (mut differences, mut changes) = (V::splat(0), [0; LANES]);
            each!(row => differences = differences.or(rows[row].xor(V::load(&before[row][LANES + at..]))));
            differences.and(V::splat(CORE)).store(&mut changes);
            // Each has some rows of every lane's group.
            let parts =
                each!(part => transposed_words(each!(row => rows[(part * V::WORDS + row) % 8])); 0 1 2 3);
            each!(lane => if lane < V::WORDS {
                let Origin { field, strip, group, source, target } = origins[at + lane];
                let (field, index) = (fields[usize::from(field)].as_mut(), usize::from(target));
                each!(part => if part * V::WORDS < ROUND_STEPS {
                    parts[part][lane].store(&mut field.groups[index].0[part * V::WORDS..]);
                }; 0 1 2 3);
                if step == ROUND_STEPS {
                    field.changes[index] = changes[lane];
                    field.wake(strip.into(), group.into(), changes[lane] & u64::from(source == target).wrapping_neg());
                }
            });
        }
    }
}
