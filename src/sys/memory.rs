//! The memory limit, and the ledger that holds a job to it.

use std::hash::Hash;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use super::available;
use super::pages::trim_heap;
use crate::text::size_text;
use crate::{Error, ErrorKind, Result};

/// A job this small is let through without asking the system how much memory there is.
const ALWAYS_AVAILABLE: u64 = 4 << 20;
/// Less is not worth giving back to the system.
const MIN_TRIMMED: u64 = 2 << 20;

/// Counts the bytes of every large allocation of one job, across threads.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    limit: OnceLock<u64>,
    claimed: AtomicU64,
    /// The part of that which is outside the job.
    held: AtomicU64,
    /// What claims have given up since the heap was last trimmed.
    freed: AtomicU64,
}

impl Memory {
    /// Without a limit, half of what is available to the process.
    pub fn new(limit: Option<u64>) -> Self {
        let [claimed, held, freed] = Default::default();
        Self { limit: limit.map(OnceLock::from).unwrap_or_default(), claimed, held, freed }
    }

    /// Counts so many bytes that the job's caller holds, in place of those that it held before.
    pub fn hold(&self, bytes: u128) {
        let bytes = bytes.min(u128::from(u64::MAX / 2)) as u64;
        self.claimed.fetch_add(bytes.wrapping_sub(self.held.swap(bytes, Relaxed)), Relaxed);
    }

    /// Whether `bytes` are more than one part in so many of the limit.
    pub fn is_large_share(&self, bytes: u128, parts: u32) -> bool {
        !self.allows(u64::try_from(bytes.saturating_mul(parts.into())).unwrap_or(u64::MAX))
    }

    /// What the job itself has claimed.
    pub fn own(&self) -> u64 {
        self.claimed().saturating_sub(self.held.load(Relaxed))
    }

    pub fn limit(&self) -> u64 {
        *self.limit.get_or_init(|| available::bytes() / 2)
    }

    pub fn claimed(&self) -> u64 {
        self.claimed.load(Relaxed)
    }

    /// The share of the limit that is claimed, or 0 if that is too little for the limit to have been looked up.
    pub fn claimed_share(&self) -> f64 {
        self.limit.get().map_or(0.0, |&limit| self.claimed() as f64 / limit.max(1) as f64)
    }

    pub fn unclaimed(&self) -> u64 {
        self.limit().saturating_sub(self.claimed.load(Relaxed))
    }

    /// Reserves `bytes` until the claim is dropped. `what` is the subject of the error's sentence.
    pub fn claim(&self, what: &'static str, bytes: u128) -> Result<Claim<'_>> {
        let mut claim = Claim { memory: self, what, bytes: 0 };
        claim.resize(bytes)?;
        Ok(claim)
    }

    /// Fails unless `bytes` more would fit.
    pub fn check(&self, what: &'static str, bytes: u128) -> Result<()> {
        let mut claim = Claim { memory: self, what, bytes: 0 };
        claim.set(bytes).and_then(|()| claim.set(0))
    }

    /// The allocator keeps what is freed, which would come on top of what the job takes next.
    fn trim_if_due(&self) {
        if self.limit.get().is_some_and(|&limit| self.freed.load(Relaxed) > MIN_TRIMMED.max(limit / 8)) {
            self.freed.store(0, Relaxed);
            trim_heap();
        }
    }

    fn allows(&self, total: u64) -> bool {
        (self.limit.get().is_none() && total <= ALWAYS_AVAILABLE) || total <= self.limit()
    }

    pub fn exceeded(&self, what: &str, needed: u128) -> Error {
        let (needed, limit) = (size_text(needed), size_text(self.limit().into()));
        Error::new(
            ErrorKind::Memory,
            format!("{what} needs at least {needed}, and the memory limit is {limit}"),
        )
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.trim_if_due();
    }
}

/// Bytes reserved in a [`Memory`].
#[derive(Debug)]
pub(crate) struct Claim<'a> {
    memory: &'a Memory,
    what: &'static str,
    bytes: u64,
}

impl Claim<'_> {
    /// On failure the claim keeps its size.
    pub fn resize(&mut self, bytes: u128) -> Result<()> {
        match u128::from(self.bytes).checked_sub(bytes) {
            Some(0) => return Ok(()),
            Some(freed) => _ = self.memory.freed.fetch_add(freed as u64, Relaxed),
            None => self.memory.trim_if_due(),
        }
        self.set(bytes)
    }

    /// Makes room for one more entry of a map, which has this claim together with `other` bytes. While a map grows
    /// to twice its size, it needs its old table too.
    pub fn reserve_in<K: Eq + Hash, V>(&mut self, map: &mut HashMap<K, V>, other: usize) -> Result<()> {
        if map.len() == map.capacity() {
            self.resize((other + 3 * map.allocation_size()) as u128)?;
            map.reserve(1);
            self.resize((other + map.allocation_size()) as u128)?;
        }
        Ok(())
    }

    fn set(&mut self, bytes: u128) -> Result<()> {
        let wanted = u64::try_from(bytes).unwrap_or(u64::MAX);
        let total = |claimed: u64| {
            let total = (claimed - self.bytes).checked_add(wanted)?;
            (wanted <= self.bytes || self.memory.allows(total)).then_some(total)
        };
        if let Err(claimed) = self.memory.claimed.fetch_update(Relaxed, Relaxed, total) {
            return Err(self.memory.exceeded(self.what, bytes.saturating_add((claimed - self.bytes).into())));
        }
        self.bytes = wanted;
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.memory.claimed.fetch_sub(self.bytes, Relaxed);
            self.memory.freed.fetch_add(self.bytes, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_add_up_and_are_returned() {
        let memory = Memory::new(Some(2048));
        let mut first = memory.claim("one", 1024).unwrap();
        let refusal = memory.claim("two", 1536).unwrap_err();
        assert_eq!(refusal.to_string(), "two needs at least 2.5K, and the memory limit is 2K");
        assert!(first.resize(u128::MAX).is_err());
        assert_eq!(memory.unclaimed(), 1024);
        drop(first);
        assert_eq!(memory.unclaimed(), 2048);
    }
}
