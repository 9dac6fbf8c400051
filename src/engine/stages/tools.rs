//! What the stages work with. It is set up once, and all workers share it.

use super::repeats::Repeats;
use crate::compiler::{Backend, Backends};
use crate::engine::coverage::Profiler;
use crate::mutate::Resources;
use crate::triage::Triage;

pub struct Tools {
    pub backends: Backends,
    /// Those of them that every kept, failing or traced mutant meets.
    pub primary: Vec<Backend>,
    pub resources: Resources,
    pub profiler: Profiler,
    pub triage: Triage,
    pub repeats: Repeats,
}

impl Tools {
    pub fn is_primary(&self, backend: &Backend) -> bool {
        self.primary.iter().any(|it| it.name == backend.name)
    }

    /// In the order in which they were enabled.
    pub fn backends_where(&self, is_wanted: impl Fn(&Backend) -> bool) -> Vec<Backend> {
        self.backends.enabled.iter().filter(|backend| is_wanted(backend)).cloned().collect()
    }
}
