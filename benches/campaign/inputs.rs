//! The corpora that the campaigns start from.

use anyhow::{Result, ensure};
use std::path::Path;
use tce::internals::compiler::{Backends, Probes};
use tce::internals::config::Config;
use tce::internals::engine::Profiler;
use tce::internals::files::{program_files, write_atomically};

/// Copies the built-in seeds with a comment added, so that no coverage is remembered for them.
pub fn unseen_seeds(directory: &Path) -> Result<()> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let mark = format!("// {}\n", std::time::UNIX_EPOCH.elapsed()?.as_nanos());
    for file in program_files(std::slice::from_ref(&corpus))? {
        let copy = directory.join(file.strip_prefix(&corpus)?);
        write_atomically(&copy, std::fs::read_to_string(file)? + &mark)?;
    }
    Ok(())
}

/// Fills `large` with copies of a campaign's entries, and remembers their coverage as if they had
/// been compiled. Each copy is given a probe of its own, so that libFuzzer keeps it.
pub fn multiply(entries: &Path, large: &Path, count: usize) -> Result<()> {
    let config = Config::load()?;
    let backends = Backends::resolve(&config)?;
    let profiler = Profiler::new(&config, &backends)?;
    let (mut originals, mut hit) = (Vec::new(), Probes::default());
    for file in program_files(&[entries.into()])? {
        let text = std::fs::read_to_string(file)?;
        if let Some(Some(profile)) = profiler.cache.profile(&blake3::hash(text.as_bytes())) {
            hit.add_all(&profile.probes);
            originals.push((text, profile));
        }
    }
    ensure!(!originals.is_empty(), "the campaign kept nothing in {}", entries.display());
    let unused = (0..backends.toolchain.instrumented()?.probes).filter(|&it| !hit.contains(it));
    for (probe, (text, profile)) in unused.zip(originals.iter().cycle()).take(count) {
        let copy = format!("// {probe}\n{text}");
        let key = blake3::hash(copy.as_bytes());
        let mut profile = profile.clone();
        profile.probes.add_all(&Probes::from_iter([probe]));
        profiler.cache.store_accepted(&key, text, &profile)?;
        write_atomically(&large.join(&key.to_hex()[..40]), copy)?;
    }
    Ok(())
}
