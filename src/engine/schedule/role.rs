//! What a campaign uses a backend for.

use crate::compiler::Backend;
use crate::engine::coverage::BatchKey;
use crate::engine::tuning::{BATCH, LARGE_BATCH, LINKED_BATCH};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy)]
pub struct Role {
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
            is_primary,
            is_route: is_under_test && (is_primary || !backend.is_oracle()),
            has_expensive_link: backend.has_expensive_link(),
        }
    }

    /// The routes that a mutant may take, given the backends that it is for. One that does not
    /// check itself is traced on the primary backends, so it starts on one if it can.
    pub fn routes(all: &[Self], key: &BatchKey, is_for: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut routes =
            Vec::from_iter((0..all.len()).filter(|&at| all[at].is_route && is_for(at)));
        if !key.returns_ok && routes.iter().any(|&at| all[at].is_primary) {
            routes.retain(|&at| all[at].is_primary);
        }
        routes
    }

    /// The least that is worth a compile, and a full batch.
    pub fn batch_sizes(&self, is_early: bool) -> RangeInclusive<usize> {
        match self.has_expensive_link {
            true => BATCH / 2..=LINKED_BATCH,
            false => 1..=if is_early { BATCH } else { LARGE_BATCH },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_self_check_takes_any_route_and_a_trace_a_primary_one_if_it_can() {
        let role =
            |(is_primary, is_route)| Role { is_primary, is_route, has_expensive_link: false };
        let all = [(true, true), (false, true), (false, false)].map(role);
        let routes = |returns_ok, first| {
            Role::routes(&all, &BatchKey { returns_ok, ..BatchKey::default() }, |at| at >= first)
        };
        assert_eq!(
            [routes(true, 0), routes(false, 0), routes(false, 1)],
            [&[0, 1][..], &[0], &[1]]
        );
    }
}
