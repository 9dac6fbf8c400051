//! File operations that every layer with I/O shares.

use anyhow::{Context, Result};
use include_dir::Dir;
use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Writes `path` whole or not at all, making its directory first.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let directory =
            path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(directory)?;
        let readable = Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(readable).tempfile_in(directory)?;
        file.write_all(contents.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Copies what `is_wanted` of the files below `source`. Links are followed, and the copies are
/// writable.
pub fn copy_tree(source: &Path, copy: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
    let copy_all = || -> Result<()> {
        let walk = walkdir::WalkDir::new(source).follow_links(true).into_iter();
        for found in walk.filter_entry(|found| is_wanted(found.path())) {
            let found = found?;
            let path = copy.join(found.path().strip_prefix(source)?);
            if found.file_type().is_dir() {
                std::fs::create_dir_all(path)?;
            } else {
                std::fs::copy(found.path(), &path)?;
                let mode = path.metadata()?.permissions().mode() | 0o200;
                std::fs::set_permissions(path, Permissions::from_mode(mode))?;
            }
        }
        Ok(())
    };
    copy_all().with_context(|| format!("cannot copy {} to {}", source.display(), copy.display()))
}

/// An error if the disk under `directory` is nearly full.
pub fn ensure_room(directory: &Path) -> Result<()> {
    const RESERVE_BYTES: u64 = 16 << 20;
    // Some file systems give no size.
    let disk = rustix::fs::statvfs(directory).ok().filter(|disk| disk.f_blocks > 0);
    let is_full =
        disk.is_some_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < RESERVE_BYTES);
    anyhow::ensure!(!is_full, "the disk that holds {} is full", directory.display());
    Ok(())
}

/// The programs that `paths` name, in a fixed order: a file as given, and from a directory its
/// `.kt` files and the entries that libFuzzer named by hash.
pub fn program_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if !metadata.is_dir() {
            files.push(path.clone());
            continue;
        }
        let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for found in walk.filter_entry(|found| found.depth() == 0 || !is_hidden(found.path())) {
            match found {
                Ok(found) if found.file_type().is_file() && is_program_name(found.path()) => {
                    files.push(found.into_path());
                }
                Ok(_) => {}
                Err(error) => eprintln!("tce: skipping: {error}"),
            }
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_program_name(path: &Path) -> bool {
    match path.extension() {
        Some(extension) => extension.eq_ignore_ascii_case("kt"),
        None => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let hash = name.rsplit('-').next().unwrap_or_default();
            hash.len() >= 32 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
    }
}

/// Every file below an embedded directory, in name order.
pub fn embedded_files(root: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    let mut files: Vec<_> = root.files().chain(root.dirs().flat_map(embedded_files)).collect();
    files.sort_by_key(|file| file.path());
    files
}
