//! The seeds that a campaign starts from.

use crate::config::Config;
use crate::files::{embedded_files, write_atomically};
use crate::toolchain::Toolchain;
use anyhow::{Result, ensure};
use arbitrary::Unstructured;
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// The configured directories, or one with the built-in seeds, since libFuzzer reads only files.
pub fn directories(config: &Config, toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
    for directory in &config.seeds {
        ensure!(directory.is_dir(), "the seeds {} are not a directory", directory.display());
    }
    if !config.seeds.is_empty() {
        return Ok(config.seeds.clone());
    }
    let seeds = embedded_files(&BUILT_IN);
    let mut hasher = blake3::Hasher::new();
    for seed in &seeds {
        hasher.update(seed.path().as_os_str().as_encoded_bytes()).update(seed.contents());
    }
    let directory =
        toolchain.item(&format!("seeds-{}", &hasher.finalize().to_hex()[..16]), |directory| {
            seeds.iter().try_for_each(|seed| {
                write_atomically(&directory.join(seed.path()), seed.contents())
            })
        })?;
    Ok(vec![directory])
}

/// As [`directories`], but a strategy that only generates does without the built-in seeds.
pub fn for_campaign(config: &Config, toolchain: &Toolchain) -> Result<Vec<PathBuf>> {
    let are_wanted = config.strategy.needs_seeds() || !config.seeds.is_empty();
    if are_wanted { directories(config, toolchain) } else { Ok(vec![]) }
}

/// A file that libFuzzer will run.
#[derive(Debug, Clone)]
pub struct InputFile {
    pub path: PathBuf,
    /// Its path below the directory that it was found in.
    pub name: String,
}

/// Every file below `directories`, whatever its name, as libFuzzer lists them.
pub fn files_in(directories: &[PathBuf]) -> Vec<InputFile> {
    let below = |directory: &Path| -> Vec<InputFile> {
        let walk =
            walkdir::WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        walk.filter_entry(|found| {
            found.depth() == 0 || !found.file_type().is_dir() || !is_hidden(found.file_name())
        })
        .flatten()
        .filter(|found| found.file_type().is_file())
        .map(|found| {
            let name =
                found.path().strip_prefix(directory).unwrap_or(found.path()).display().to_string();
            InputFile { path: found.into_path(), name }
        })
        .collect()
    };
    directories.iter().flat_map(|directory| below(directory)).collect()
}

/// What bytes that are no program stand for: one of `choices`, and the random seed of its fills.
pub fn chosen_by<'a, T>(bytes: &[u8], choices: &'a [T]) -> Option<(&'a T, u64)> {
    let mut bytes = Unstructured::new(bytes);
    Some((bytes.choose(choices).ok()?, bytes.arbitrary().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_choose_a_seed() {
        let seeds = ["a", "b", "c"];
        assert_eq!(chosen_by(b"", &seeds), Some((&"a", 0)));
        assert_eq!(chosen_by(&[2, 7], &seeds), Some((&"c", 7)));
        assert_eq!(chosen_by::<&str>(b"x", &[]), None);
    }
}
