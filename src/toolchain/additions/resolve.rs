//! Resolves each set of libraries and plugins once a process.

use super::files::{AddedFile, Origin, Resolved};
use super::klib::platform_of;
use super::libraries::{NoArtifact, comes_with_the_compiler};
use crate::interrupt;
use crate::syntax::{Additions, Library, Platform, Plugin};
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Why a platform cannot have some libraries and plugins.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{reason}")]
pub struct Unavailable {
    pub reason: String,
    /// Nothing is wrong, but for this platform there is no artifact.
    pub is_for_others: bool,
}

type Answer = Result<Arc<Resolved>, Unavailable>;

/// A compiler's fingerprint, and what is wanted of it.
type Question = (String, Platform, Additions);

/// Each with the toolchain that keeps its files in the cache.
static ANSWERS: Mutex<BTreeMap<Question, (Answer, Arc<Toolchain>)>> = Mutex::new(BTreeMap::new());

impl Toolchain {
    /// The files for `wanted` on `platform`, fetched on first use.
    pub fn additions(self: &Arc<Self>, platform: Platform, wanted: &Additions) -> Answer {
        if wanted.is_empty() {
            return Ok(Arc::default());
        }
        let key = (self.fingerprint.clone(), platform, wanted.clone());
        let answers = || ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, _)) = answers().get(&key) {
            return known.clone();
        }
        let answer = self.resolve(platform, wanted).map(Arc::new).map_err(|error| Unavailable {
            reason: format!("{error:#}"),
            is_for_others: error.is::<NoArtifact>(),
        });
        if interrupt::check().is_ok() {
            answers().insert(key, (answer.clone(), self.clone()));
        }
        answer
    }

    fn resolve(&self, platform: Platform, wanted: &Additions) -> Result<Resolved> {
        let mut resolved = Resolved::default();
        let (mut published, mut for_others) = (Vec::new(), None);
        for library in &wanted.libraries {
            match library {
                Library::Maven(it) if comes_with_the_compiler(&it.group, &it.name) => {
                    resolved.needs_reflect |= it.name == "kotlin-reflect";
                }
                Library::Maven(coordinates) => published.push(coordinates.clone()),
                Library::File(path) => match users_file("library", path)? {
                    file if platform_of(&file.path)? == platform => resolved.libraries.push(file),
                    _ => for_others = for_others.or(Some(path)),
                },
            }
        }
        // Several files may be one library, each for its platform.
        if let Some(path) = for_others.filter(|_| resolved.libraries.is_empty()) {
            return Err(NoArtifact(path.clone(), platform).into());
        }
        if platform == Platform::Jvm {
            let (jars, needs_reflect) = self.jars(&published)?;
            resolved.libraries.extend(jars);
            resolved.needs_reflect |= needs_reflect;
        } else {
            resolved.libraries.extend(self.klibs(&published, platform)?);
        }
        if platform == Platform::Native {
            resolved.libraries.extend(self.bindings_for(&resolved.libraries)?);
        }
        for plugin in &wanted.plugins {
            let jar = match plugin {
                // Its constructors are for Java's reflection alone.
                Plugin::Named { name, .. } if name == "noarg" && platform != Platform::Jvm => {
                    continue;
                }
                Plugin::Named { name, .. } => self.plugin_jar_named(name)?,
                Plugin::File(path) => users_file("plugin", path)?,
            };
            resolved.plugin_options.extend(plugin.options());
            if resolved.plugins.iter().all(|loaded| loaded.path != jar.path) {
                resolved.plugins.push(jar);
            }
        }
        Ok(resolved)
    }
}

fn users_file(kind: &str, path: &str) -> Result<AddedFile> {
    let found = std::fs::metadata(path).and_then(|_| std::path::absolute(path));
    let path = found.with_context(|| format!("cannot use the {kind} {path}"))?;
    Ok(AddedFile { path, origin: Origin::User })
}
