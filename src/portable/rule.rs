//! What a row of the table is made of.

use super::observation::{Observation, Signs};
use super::site::Site;
use super::source::Source;
use crate::syntax::Platform;
use std::fmt;

/// One permitted difference.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub reason: &'static str,
    pub scope: Scope,
    /// JetBrains treats it as a bug, so what it excuses is `known`.
    pub is_known_bug: bool,
    pub fix: Fix,
    pub(super) find: fn(&Source) -> Vec<Site>,
    /// Whether the plain runs leave room for it.
    pub sign: fn(&Signs) -> bool,
    /// Whether two backends treated a site differently in the way that it permits.
    pub permits: fn(&Observation, &Source) -> bool,
    /// Whether all is unspecified after a site has ended so, even on both backends alike.
    pub taints: fn(&Observation, &Source) -> bool,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.reason)
    }
}

/// Which runs may differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those of this platform, from any other run.
    Platform(Platform),
    /// Those of different platforms.
    AcrossPlatforms,
    /// Any two; but a self-check was written to pass regardless, so it holds within a platform.
    Unstable,
    AnyTwoRuns,
}

/// What ends a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fix {
    /// No release so far.
    None,
    /// This release, as major and minor.
    Release(u32, u32),
    /// This language feature.
    Feature(&'static str),
    /// The range checks that every built-in Wasm backend has.
    RangeChecks,
}

/// A site with its rule.
#[derive(Debug, Clone)]
pub struct Hazard {
    pub rule: &'static Rule,
    pub site: Site,
}
