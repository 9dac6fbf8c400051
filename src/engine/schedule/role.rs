//! What a campaign uses a backend for.

use crate::compiler::Backend;
use crate::engine::coverage::BatchKey;
use crate::engine::tuning::{BATCH, LINKED_BATCH};
use crate::syntax::{Platform, Platforms};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy)]
pub struct Role {
    pub platform: Platform,
    /// Every kept, failing or traced mutant meets it.
    pub is_primary: bool,
    /// It is given new mutants. An oracle or a reference gets only those that have passed elsewhere.
    pub is_route: bool,
    has_expensive_link: bool,
}

impl Role {
    /// `fingerprint` is that of the compiler under test.
    pub fn of(backend: &Backend, is_primary: bool, fingerprint: &str) -> Self {
        let is_under_test = backend.toolchain.fingerprint == fingerprint;
        Self {
            platform: backend.platform,
            is_primary,
            is_route: is_under_test && (is_primary || !backend.is_oracle()),
            has_expensive_link: backend.has_expensive_link(),
        }
    }

    /// A mutant that does not check itself is traced on the primary backends, so it starts on one
    /// if it is for any.
    pub fn takes(&self, key: &BatchKey, platforms: Platforms, all: &[Self]) -> bool {
        let is_traced = || all.iter().any(|it| it.is_primary && platforms.contains(it.platform));
        self.is_route
            && platforms.contains(self.platform)
            && (key.returns_ok || self.is_primary || !is_traced())
    }

    /// The least that is worth a compile, and a full batch.
    pub fn batch_sizes(&self) -> RangeInclusive<usize> {
        if self.has_expensive_link { BATCH / 2..=LINKED_BATCH } else { 1..=BATCH }
    }
}
