//! The jars of the compiler plugins that are released with the compiler.

use super::files::{AddedFile, Origin, notation};
use crate::toolchain::Toolchain;
use crate::toolchain::maven::Artifact;
use anyhow::Result;

impl Toolchain {
    /// Kotlin/Native's compiler has its libraries under other names, and so needs other jars.
    pub(super) fn plugin_jar_named(&self, name: &str) -> Result<AddedFile> {
        let release = self.build.split("-release").next().unwrap_or_default();
        let [plain, embeddable] = ["", "-embeddable"].map(|end| {
            Artifact::kotlin(&format!("kotlin-{name}-compiler-plugin{end}"), release, "jar")
        });
        let prefix = if name == "serialization" { "kotlinx-" } else { "" };
        let in_kotlinc = format!("lib/{prefix}{name}-compiler-plugin.jar");
        let for_native = notation(&embeddable);
        let wanted = if self.distribution.is_native { embeddable } else { plain };
        let own = Some(self.distribution.root.join(&in_kotlinc)).filter(|jar| jar.is_file());
        let path = match own.or_else(|| self.distribution.own_library(&wanted)) {
            Some(path) => path,
            None => {
                let title = format!("plugin {name} for Kotlin {release}");
                self.fetch_files(&title, &[wanted])?.remove(0).path
            }
        };
        Ok(AddedFile { path, origin: Origin::Plugin { in_kotlinc, for_native } })
    }
}
