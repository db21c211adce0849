//! What a search has found.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Kind, Settled};

const MAX_SAMPLES: usize = 10;
const MAX_LONGEST: usize = 10;
const MAX_UNSETTLED: usize = 10_000;

/// The sum of the first soups of a [`Search`](crate::Search). The default is that of none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Haul {
    /// How many soups it covers, from soup 0 on.
    pub soups: u64,
    /// How many of each object the soups that settled have left, by apgcode. Ships that escaped are included.
    pub census: BTreeMap<String, u64>,
    /// For each object, the first ten soups that have left it.
    pub samples: BTreeMap<String, Vec<u64>>,
    /// The ten soups that took longest to settle, longest first. Among equals, the earlier comes first.
    pub longest: Vec<LongLived>,
    /// The first 10,000 soups that grow for ever or passed a bound.
    pub unsettled: Vec<Unsettled>,
    /// How many such soups there are in all.
    pub unsettled_count: u64,
}

/// A soup that took long to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LongLived {
    /// Its number.
    pub soup: u64,
    /// As [`Settled::lifespan`].
    pub lifespan: u128,
}

/// A soup that did not settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Unsettled {
    /// Its number.
    pub soup: u64,
    /// A gun, a puffer or a rake if it is proved to grow for ever, and otherwise [`Kind::Unknown`].
    pub kind: Kind,
}

/// Adds a soup to a sorted list of samples.
pub(super) fn add_sample(samples: &mut Vec<u64>, soup: u64) {
    if samples.get(MAX_SAMPLES - 1).is_none_or(|&last| soup < last)
        && let Err(place) = samples.binary_search(&soup)
    {
        samples.insert(place, soup);
        samples.truncate(MAX_SAMPLES);
    }
}

impl Haul {
    /// The least lifespan that could get a soup among the longest.
    pub(super) fn threshold(&self) -> u128 {
        self.longest.get(MAX_LONGEST - 1).map_or(0, |last| last.lifespan)
    }

    pub(super) fn add_objects(&mut self, name: &str, count: u64, soups: &[u64]) {
        if !self.census.contains_key(name) {
            self.census.insert(name.to_owned(), 0);
            self.samples.insert(name.to_owned(), Vec::new());
        }
        self.census.get_mut(name).into_iter().for_each(|total| *total += count);
        if let Some(samples) = self.samples.get_mut(name) {
            soups.iter().for_each(|&soup| add_sample(samples, soup));
        }
    }

    fn add_long_lived(&mut self, soup: LongLived) {
        let rank = |own: &LongLived| (Reverse(own.lifespan), own.soup);
        self.longest.insert(self.longest.partition_point(|other| rank(other) < rank(&soup)), soup);
        self.longest.truncate(MAX_LONGEST);
    }

    /// Does not count the soup.
    pub(super) fn add(&mut self, soup: u64, fate: Result<Settled, Kind>) {
        match fate {
            Ok(Settled { lifespan, census, wall_census, .. }) => {
                census
                    .iter()
                    .chain(&wall_census)
                    .for_each(|(name, &count)| self.add_objects(name, count, &[soup]));
                self.add_long_lived(LongLived { soup, lifespan });
            }
            Err(kind) => {
                self.unsettled.insert(
                    self.unsettled.partition_point(|other| other.soup < soup),
                    Unsettled { soup, kind },
                );
                self.unsettled_count += 1;
            }
        }
    }

    /// Adds the sum of the soups that come next.
    pub(crate) fn append(&mut self, next: Self) {
        self.soups += next.soups;
        for ((name, &count), soups) in next.census.iter().zip(next.samples.values()) {
            self.add_objects(name, count, soups);
        }
        next.longest.into_iter().for_each(|soup| self.add_long_lived(soup));
        let room = MAX_UNSETTLED.saturating_sub(self.unsettled.len());
        self.unsettled.extend(next.unsettled.into_iter().take(room));
        self.unsettled_count += next.unsettled_count;
    }
}
