//! The files that stand for libraries and plugins, and where a script can get them again.

use crate::toolchain::Toolchain;
use crate::toolchain::maven::{self, Artifact, Order};
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Resolved {
    /// With all that they depend on, except what comes with the compiler.
    pub libraries: Vec<AddedFile>,
    pub plugins: Vec<AddedFile>,
    /// What to pass with `-P`.
    pub plugin_options: Vec<String>,
    /// Whether a library depends on `kotlin-reflect`.
    pub needs_reflect: bool,
}

#[derive(Debug, Clone)]
pub struct AddedFile {
    pub path: PathBuf,
    pub origin: Origin,
}

#[derive(Debug, Clone)]
pub enum Origin {
    User,
    /// `GROUP:NAME:VERSION:EXTENSION[:CLASSIFIER]`.
    Maven(String),
    /// Its path in a Kotlin/Native distribution.
    Native(String),
    /// Its path in a `kotlinc` directory, and the artifact for the compiler of Kotlin/Native.
    Plugin {
        in_kotlinc: String,
        for_native: String,
    },
}

pub fn notation(Artifact { group, name, version, extension, classifier }: &Artifact) -> String {
    format!("{group}:{name}:{version}:{extension}:{classifier}").trim_end_matches(':').into()
}

impl Toolchain {
    /// The cache item that `make` fills for these artifacts.
    pub(super) fn item_of(
        &self,
        kind: &str,
        artifacts: &[Artifact],
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let hash = blake3::hash(
            String::from_iter(artifacts.iter().map(|it| notation(it) + " ")).as_bytes(),
        );
        self.item(&format!("{kind}-{}", &hash.to_hex()[..16]), make)
    }

    /// Exactly these files, without what they depend on.
    pub(super) fn fetch_files(
        &self,
        title: &str,
        artifacts: &[Artifact],
    ) -> Result<Vec<AddedFile>> {
        if artifacts.is_empty() {
            return Ok(Vec::new());
        }
        // Two groups can have a library of one name, and Maven would keep only one of them.
        let namesake = |(index, it): (usize, &Artifact)| {
            artifacts[..index].iter().any(|earlier| earlier.file_name() == it.file_name())
        };
        if let Some(index) = artifacts.iter().enumerate().position(namesake) {
            let (before, after) = artifacts.split_at(index);
            return Ok([self.fetch_files(title, before)?, self.fetch_files(title, after)?].concat());
        }
        let order = Order { title, artifacts, with_dependencies: false };
        let directory =
            self.item_of("files", artifacts, |it| maven::fetch(&self.cache, &order, it))?;
        let file = |it: &Artifact| AddedFile {
            path: directory.join(it.file_name()),
            origin: Origin::Maven(notation(it)),
        };
        Ok(artifacts.iter().map(file).collect())
    }
}
