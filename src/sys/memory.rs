//! The memory limit, and the ledger that holds a job to it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::available;
use crate::text::size_text;
use crate::{Error, ErrorKind, Result};

/// A job this small is let through without asking the system how much memory there is.
const ALWAYS_AVAILABLE: u64 = 4 << 20;

/// Counts the bytes of every large allocation of one job, across threads.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    limit: OnceLock<u64>,
    claimed: AtomicU64,
    /// The part of that which is outside the job.
    held: AtomicU64,
}

impl Memory {
    /// Without a limit, half of what is available to the process.
    pub fn new(limit: Option<u64>) -> Self {
        Self { limit: limit.map(OnceLock::from).unwrap_or_default(), ..Self::default() }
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
        self.claim(what, bytes).map(drop)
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
        self.memory.claimed.fetch_sub(self.bytes, Relaxed);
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
