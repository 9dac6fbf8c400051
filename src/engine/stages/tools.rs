//! What the stages work with. It is set up once, and all workers share it.

use super::repeats::Repeats;
use crate::compiler::{Artifact, Backend, Backends, Session};
use crate::engine::coverage::Profiler;
use crate::engine::schedule::role::Role;
use crate::engine::workers::lock;
use crate::mutate::{HelperLibrary, Resources};
use crate::triage::Triage;
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::Mutex;

pub struct Tools {
    pub backends: Backends,
    /// Those of them that every kept, failing or traced mutant meets.
    pub primary: Vec<Backend>,
    /// One for each enabled backend.
    pub roles: Vec<Role>,
    pub resources: Resources,
    pub helpers: Helpers,
    pub profiler: Profiler,
    pub triage: Triage,
    pub repeats: Repeats,
}

impl Tools {
    pub fn is_primary(&self, backend: &Backend) -> bool {
        self.primary.iter().any(|it| it.name == backend.name)
    }

    /// The backends that judge what has failed on this one.
    pub fn primary_and(&self, backend: &Backend) -> Vec<Backend> {
        self.backends_where(|it| self.is_primary(it) || it.name == backend.name)
    }

    /// In the order in which they were enabled.
    pub fn backends_where(&self, is_wanted: impl Fn(&Backend) -> bool) -> Vec<Backend> {
        self.backends.enabled.iter().filter(|backend| is_wanted(backend)).cloned().collect()
    }
}

/// The forms' helpers, and the backends that have built them so far.
pub struct Helpers {
    pub library: HelperLibrary,
    linked: Mutex<BTreeMap<String, Option<(Backend, Artifact)>>>,
}

impl Helpers {
    pub fn of(resources: &Resources) -> Self {
        let library = HelperLibrary::of(&resources.forms, resources.language_version);
        Self { library, linked: Mutex::default() }
    }

    /// The backend with the library among its own. `None` if it cannot build the library.
    pub fn linked_with(&self, backend: &Backend, session: &mut Session) -> Result<Option<Backend>> {
        if !lock(&self.linked).contains_key(&backend.name) {
            let built = self.library.program().map(|it| session.build(backend, &it, &[]));
            let built = built.transpose()?.and_then(Result::ok);
            let linked = built.and_then(|it| Some((backend.with_libraries(it.outputs())?, it)));
            // Another worker may have been quicker, and be using its own.
            lock(&self.linked).entry(backend.name.clone()).or_insert(linked);
        }
        Ok(lock(&self.linked)[&backend.name].as_ref().map(|(linked, _)| linked.clone()))
    }
}
