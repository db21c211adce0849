//! Garbage collection: keeps the nodes in use, then the results most worth keeping, and compacts.

use std::sync::atomic::Ordering::Relaxed;

use super::store::*;
use crate::engine::Budget;

const MARKED: u8 = 0x80;
const PRIORITIES: usize = 512;

/// When a node was last used, on [`Store::clock`], and in the low four bits in how many earlier ticks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Usage(pub u32);

impl Usage {
    const MAX_REUSES: u32 = 15;

    #[inline]
    pub fn first(now: u32) -> Self {
        Self(now << 4)
    }

    #[inline]
    pub fn again(self, now: u32) -> Self {
        Self(now << 4 | (self.reuses() + u32::from(self.0 > 0)).min(Self::MAX_REUSES))
    }

    fn reuses(self) -> u32 {
        self.0 & Self::MAX_REUSES
    }

    /// Lower is better. Most nodes are never met again and those that were will be, so a reuse is worth
    /// eight ticks of age. Every other level is favoured: what lies between is then one level's work away.
    fn priority(self, now: u32, level: u8) -> usize {
        let age = now.saturating_sub(self.0 >> 4) as usize;
        let handicap = 8 * (Self::MAX_REUSES - self.reuses()) as usize + 32 * usize::from(level % 2);
        if age == 0 { 0 } else { (age + handicap).min(PRIORITIES - 1) }
    }
}

impl Store<'_> {
    /// Keeps `roots`, whose ids it updates, and other results until about `target` entries are kept.
    /// It keeps fewer if `budget` is cancelled. Every other id, and every cursor, is void afterwards.
    pub fn collect(&mut self, roots: &mut [Id], needed: &[Id], target: usize, budget: Budget<'_>) {
        let mut marker = Marker { store: self, pending: Vec::new(), count: FIRST_ENTRY };
        roots.iter().for_each(|&root| marker.mark(root));
        needed.iter().for_each(|&id| marker.mark_with_results(id));
        if marker.count < target {
            for slot in &self.index[..self.rank_results()] {
                marker.mark_with_results(slot.load(Relaxed));
                if marker.count >= target || budget.is_cancelled() {
                    break;
                }
            }
        }
        self.compact(roots);
    }

    /// Lists the branches that have a result in the index's memory, the best first, and counts them.
    fn rank_results(&self) -> usize {
        let now = self.clock();
        let priority = |id: usize| {
            let level = self.levels[id].load(Relaxed) & !MARKED;
            let [full, short] = [2, 3].map(|word| self.entries[id][word].load(Relaxed));
            let has_result = level > LEAF_LEVEL && (full as Id != UNKNOWN || short as Id != UNKNOWN);
            has_result.then(|| Usage((full >> 32) as u32).priority(now, level))
        };
        let mut starts = [0; PRIORITIES + 1];
        (FIRST_ENTRY..self.len()).filter_map(priority).for_each(|priority| starts[priority + 1] += 1);
        (0..PRIORITIES).for_each(|priority| starts[priority + 1] += starts[priority]);
        for id in FIRST_ENTRY..self.len() {
            if let Some(priority) = priority(id) {
                self.index[starts[priority]].store(id as Id, Relaxed);
                starts[priority] += 1;
            }
        }
        starts[PRIORITIES]
    }

    /// Slides the marked entries to the front. Meanwhile the index's memory maps old ids to new.
    fn compact(&mut self, roots: &mut [Id]) {
        let (old_len, mut len) = (self.len(), 0);
        for id in 0..old_len {
            let kept = id < FIRST_ENTRY || self.levels[id].load(Relaxed) & MARKED != 0;
            self.index[id].store(if kept { len as Id } else { UNKNOWN }, Relaxed);
            len += usize::from(kept);
        }
        let renamed = |id: Id| match id {
            FIRST_RESERVED.. => UNKNOWN,
            _ => self.index[(id & !AT_WALL) as usize].load(Relaxed) | id & AT_WALL,
        };
        let low_renamed = |word: u64| word >> 32 << 32 | u64::from(renamed(word as Id));
        for id in FIRST_ENTRY..old_len {
            let level = self.levels[id].load(Relaxed);
            self.levels[id].store(0, Relaxed);
            if level & MARKED == 0 {
                continue;
            }
            let words: [u64; 4] = self.key(id as Id);
            let words = match level & !MARKED {
                LEAF_LEVEL => words,
                CUT_LEAF => [low_renamed(words[0]), words[1], words[2], words[3]],
                _ => {
                    let [north, south] = branch(children([words[0], words[1]]).map(renamed));
                    [north, south, low_renamed(words[2]), low_renamed(words[3])]
                }
            };
            let new = renamed(id as Id) as usize;
            self.entries[new].iter().zip(words).for_each(|(stored, word)| stored.store(word, Relaxed));
            self.levels[new].store(level & !MARKED, Relaxed);
        }
        roots.iter_mut().for_each(|root| *root = renamed(*root));
        *self.handed_out.get_mut() = len;
        self.dropped += old_len - len;
        self.index.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        self.unindexed = Some(FIRST_ENTRY);
    }
}

struct Marker<'s, 'a> {
    store: &'s Store<'a>,
    pending: Vec<Id>,
    count: usize,
}

impl Marker<'_, '_> {
    /// Marks a node and all that it is made of.
    fn mark(&mut self, root: Id) {
        self.visit(root);
        while let Some(id) = self.pending.pop() {
            match self.store.levels[id as usize].load(Relaxed) & !MARKED {
                CUT_LEAF => self.visit(self.store.children(id)[0]),
                _ => self.store.children(id).into_iter().for_each(|child| self.visit(child)),
            }
        }
    }

    #[inline]
    fn visit(&mut self, id: Id) {
        let index = (id & !AT_WALL) as usize;
        if id >= FIRST_RESERVED || index < FIRST_ENTRY {
            return;
        }
        let level = self.store.levels[index].load(Relaxed);
        if level & MARKED == 0 {
            self.store.levels[index].store(level | MARKED, Relaxed);
            self.count += 1;
            if level != LEAF_LEVEL {
                self.pending.push(index as Id);
            }
        }
    }

    fn mark_with_results(&mut self, id: Id) {
        self.mark(id);
        if self.store.levels[(id & !AT_WALL) as usize].load(Relaxed) & !MARKED > LEAF_LEVEL {
            let entry = self.store.entry(id);
            entry[2..].iter().for_each(|word| self.mark(word.load(Relaxed) as Id));
        }
    }
}
