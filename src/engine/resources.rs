//! Gathering what mutators draw on.

use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::mutate::{Forms, Resources};
use crate::syntax::decode;
use crate::types::Library;
use anyhow::{Context, Result};
use std::path::PathBuf;

pub fn load_resources(
    session: &mut Session,
    backends: &Backends,
    config: &Config,
) -> Result<Resources> {
    let forms = Forms::load(&own_forms(&config.forms)?)?;
    let mut platforms: Vec<_> = backends.enabled.iter().collect();
    platforms.sort_by_key(|backend| (backend.platform, backend.toolchain.version));
    platforms.dedup_by_key(|backend| (backend.platform, backend.toolchain.version));
    let libraries =
        platforms.into_iter().map(|backend| session.library(backend)).collect::<Result<_>>()?;
    let version = backends.toolchain.version;
    Ok(Resources {
        library: Library::shared_by(libraries),
        forms,
        language_version: (version.0, version.1),
    })
}

/// The (file name, text) of each `.kt` file in a user's directories of forms.
pub fn own_forms(directories: &[PathBuf]) -> Result<Vec<(String, String)>> {
    let read = |path: PathBuf| {
        let text = || Ok::<_, anyhow::Error>(decode(&std::fs::read(&path)?)?);
        Ok((
            path.display().to_string(),
            text().with_context(|| format!("cannot read the form {}", path.display()))?,
        ))
    };
    crate::files::program_files(directories)?.into_iter().map(read).collect()
}
