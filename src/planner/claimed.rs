//! A pattern that no engine holds.

use std::ops::Deref;
use std::sync::Arc;

use crate::Result;
use crate::pattern::Pattern;
use crate::sys::{Claim, Memory};

const WHAT: &str = "the pattern";

/// A pattern with its share of the memory limit, once that has been claimed.
#[derive(Default)]
pub(super) struct Claimed<'a> {
    pattern: Arc<Pattern>,
    claim: Option<Arc<Claim<'a>>>,
}

impl<'a> Claimed<'a> {
    pub fn unclaimed(pattern: Arc<Pattern>) -> Self {
        Self { pattern, claim: None }
    }

    pub fn new(pattern: Arc<Pattern>, memory: &'a Memory) -> Result<Self> {
        let mut claimed = Self::unclaimed(pattern);
        claimed.claim(memory).map(|()| claimed)
    }

    /// The same pattern under the same claim.
    pub fn lent(&self) -> Self {
        Self { pattern: self.share(), claim: self.claim.clone() }
    }

    /// Does nothing if it has its claim.
    pub fn claim(&mut self, memory: &'a Memory) -> Result<()> {
        if self.claim.is_none() {
            self.claim = Some(Arc::new(memory.claim(WHAT, self.pattern.bytes())?));
        }
        Ok(())
    }

    pub fn share(&self) -> Arc<Pattern> {
        self.pattern.clone()
    }

    /// Whether dropping it would free nothing.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.pattern) > 1
    }
}

impl Deref for Claimed<'_> {
    type Target = Arc<Pattern>;

    fn deref(&self) -> &Arc<Pattern> {
        &self.pattern
    }
}
