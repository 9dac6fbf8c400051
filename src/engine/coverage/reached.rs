//! The probes that the campaigns in a directory have hit, on the compiler that ran there last.

use super::profiler::Profiler;
use crate::compiler::typing::as_given_in;
use crate::compiler::{Backends, Probes, Session};
use crate::config::Config;
use crate::engine::seeds::files_in;
use crate::engine::tuning::INPUTS_AT_ONCE;
use crate::files::write_atomically;
use crate::skeleton::Entry;
use crate::toolchain::Instrumented;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const FILE: &str = ".coverage";

/// Probes are numbered anew for each compiler and instrumenter, as the jar's folder is named.
fn numbering(compiler: &Instrumented) -> String {
    let folder = compiler.jar.parent().and_then(Path::file_name);
    folder.unwrap_or_default().to_string_lossy().into()
}

/// `None` if no campaign on this compiler has left any.
pub fn read_reached(out: &Path, compiler: &Instrumented) -> Option<Probes> {
    let (own, probes): (String, _) =
        postcard::from_bytes(&std::fs::read(out.join(FILE)).ok()?).ok()?;
    (own == numbering(compiler)).then_some(probes)
}

pub fn write_reached(out: &Path, compiler: &Instrumented, probes: &Probes) -> Result<()> {
    write_atomically(&out.join(FILE), postcard::to_stdvec(&(numbering(compiler), probes))?)
}

/// What these programs hit. Only those that this compiler has not yet measured are compiled.
pub fn measure_reached(config: &Config, backends: &Backends, paths: &[PathBuf]) -> Result<Probes> {
    let (profiler, mut session) = (Profiler::new(config, backends)?, Session::new(config)?);
    let (files, mut hit) = (files_in(paths), Probes::default());
    for chunk in files.chunks(INPUTS_AT_ONCE) {
        let mut unknown = Vec::new();
        for file in chunk {
            let bytes = std::fs::read(&file.path)
                .with_context(|| format!("cannot read {}", file.path.display()))?;
            let key = blake3::hash(&bytes);
            if let Some(known) = profiler.cache.profile(&key) {
                known.iter().for_each(|it| hit.add_all(&it.probes));
                continue;
            }
            match Entry::from_bytes(&bytes) {
                Ok(entry) => unknown.push((key, as_given_in(&file.path, entry)?)),
                Err(error) => eprintln!("tce: skipping {}: {error}", file.path.display()),
            }
        }
        let loaded = profiler.load(&mut session, unknown)?;
        let accepted = loaded.iter().filter(|(_, compiled)| compiled.is_accepted());
        accepted.for_each(|(_, compiled)| hit.add_all(&compiled.probes));
    }
    Ok(hit)
}
