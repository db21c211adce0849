//! The boxes on a few lanes, in order along them.

use std::cmp::Ordering;
use std::collections::BTreeSet;

/// A longer list would take longer to shift than a tree does to search. Debris along a wall makes such lanes.
const MAX_LISTED: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub along: i64,
    pub key: u32,
    pub id: u32,
}

impl Ord for Entry {
    /// One number compares without a branch.
    fn cmp(&self, other: &Self) -> Ordering {
        let order =
            |entry: &Self| i128::from(entry.along) << 64 | i128::from(entry.id) << 32 | i128::from(entry.key);
        order(self).cmp(&order(other))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone)]
pub(super) enum Bucket {
    List(Vec<Entry>),
    Tree(BTreeSet<Entry>),
}

impl Bucket {
    pub const EMPTY: Self = Self::List(Vec::new());

    pub fn insert(&mut self, entry: Entry) {
        match self {
            Self::List(list) if list.len() < MAX_LISTED => {
                if list.len() == list.capacity() {
                    list.reserve_exact(3 + list.len() / 4);
                }
                list.insert(list.partition_point(|other| *other < entry), entry);
            }
            Self::List(list) => *self = Self::Tree(list.iter().copied().chain([entry]).collect()),
            Self::Tree(tree) => _ = tree.insert(entry),
        }
    }

    pub fn remove(&mut self, entry: Entry) {
        let was_there = match self {
            Self::List(list) => list.remove(list.partition_point(|other| *other < entry)) == entry,
            Self::Tree(tree) => tree.remove(&entry),
        };
        debug_assert!(was_there);
    }

    /// Its entries, if there are no more than so many.
    pub fn few(&self, most: usize) -> Option<&[Entry]> {
        if let Self::List(list) = self { Some(&list[..]).filter(|list| list.len() <= most) } else { None }
    }

    /// Goes through the entries from a place on, or else back, for as long as `visit` returns true.
    pub fn read(&self, along: i64, is_forward: bool, visit: impl FnMut(&Entry) -> bool) {
        let bound = if is_forward { u32::MIN } else { u32::MAX };
        let first = Entry { along, key: bound, id: bound };
        match (self, is_forward) {
            (Self::List(list), true) => {
                list[list.partition_point(|entry| entry.along < along)..].iter().all(visit)
            }
            (Self::List(list), false) => {
                list[..list.partition_point(|entry| entry.along <= along)].iter().rev().all(visit)
            }
            (Self::Tree(tree), true) => tree.range(first..).all(visit),
            (Self::Tree(tree), false) => tree.range(..=first).rev().all(visit),
        };
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        let (list, tree) = match self {
            Self::List(list) => (&list[..], None),
            Self::Tree(tree) => (&[][..], Some(tree)),
        };
        list.iter().chain(tree.into_iter().flatten())
    }
}
