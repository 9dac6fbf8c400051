//! Copying a toolchain into a bundle.

use super::Toolchain;
use crate::bundle::Bundle;
use crate::files::{copy_tree, write_atomically};
use crate::syntax::Platform;
use anyhow::Result;
use std::path::Path;
use std::sync::PoisonError;

impl Toolchain {
    /// Copies the items of the cache that it has used so far.
    pub fn export(&self, bundle: &Bundle) -> Result<()> {
        let in_use = self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        let is_coverage = |path: &Path| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            path.parent() == Some(&self.derived) && name.starts_with(b"coverage-")
        };
        for item in in_use.iter().chain(&self.distribution.cached) {
            let copy = bundle.items().join(item.path.file_name().unwrap_or_default());
            if !copy.exists() {
                copy_tree(&item.path, &copy, |path| !is_coverage(path))?;
            }
        }
        Ok(())
    }

    /// Makes this the compiler that the bundle tests.
    pub fn export_as_compiler_under_test(&self, bundle: &Bundle) -> Result<()> {
        self.export(bundle)?;
        if self.is_fetched() {
            return write_atomically(&bundle.version_file(), &self.spec);
        }
        copy_tree(&self.distribution.root, &bundle.compiler(), |_| true)?;
        // They may have come from elsewhere in the checkout, or from the user's Maven repository.
        for artifact in Platform::ALL.into_iter().flat_map(|it| self.library_artifacts(it)) {
            if let Some(library) = self.distribution.own_library(&artifact) {
                let copy = bundle.compiler().join("lib").join(artifact.file_name());
                write_atomically(&copy, std::fs::read(library)?)?;
            }
        }
        Ok(())
    }
}
