//! A mutant after its first compile.

use super::assess::Assessment;
use super::produce::Origin;
use crate::compiler::Probes;
use crate::engine::coverage::Compiled;

/// A mutant that has met at least one backend.
pub struct Tested {
    pub compiled: Compiled,
    pub origin: Origin,
    /// `None` if it was rejected with nothing to vouch for it, or there was nothing to compare its run with.
    pub assessment: Option<Assessment>,
}

impl Tested {
    pub fn is_fit_parent(&self) -> bool {
        self.compiled.is_sound() && !self.assessment.unwrap_or_default().is_unfit_parent()
    }
}

/// A sound mutant that hit new probes, and is kept once it is typed and measured on the covering backends.
pub struct Provisional {
    pub tested: Tested,
    pub new_probes: Probes,
    pub returns_ok: bool,
}
