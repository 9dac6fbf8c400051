//! The standard library as an index.

use super::Declarations;

#[derive(Debug, Default)]
pub struct Library {}

impl Library {
    /// What the given platforms' libraries share, less what a generated program must not call.
    pub fn shared_by(_platforms: Vec<Declarations>) -> Self {
        Self {}
    }
}
