//! The harness: its sources are part of the binary, and are compiled for each compiler.

use super::cache::{Cache, Item};
use super::programs::{jdk_tool, require_jdk};
use super::task::{Task, output_of};
use anyhow::{Context, Result};
use include_dir::{Dir, File, include_dir};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness");

/// The sources that the host and the runner both have.
const SHARED: &str = "shared";

/// The embedded files below `part`, which may be empty for all, in name order.
fn files(part: &str) -> Vec<&'static File<'static>> {
    let mut files = crate::files::embedded_files(&SOURCES);
    let is_process = matches!(part, "host" | "runner");
    files.retain(|file| {
        file.path().starts_with(part) || (is_process && file.path().starts_with(SHARED))
    });
    files
}

/// A short name for the sources of `part` as built against the compiler with `compiler_hash`.
pub fn fingerprint(part: &str, compiler_hash: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(compiler_hash.as_bytes());
    for file in files(part) {
        hasher.update(file.path().as_os_str().as_encoded_bytes()).update(file.contents());
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

/// Writes the sources of `part` below `directory`.
pub fn extract(part: &str, directory: &Path) -> Result<Vec<PathBuf>> {
    let write = |file: &File| {
        let path = directory.join(file.path());
        crate::files::write_atomically(&path, file.contents()).map(|()| path)
    };
    files(part).into_iter().map(write).collect()
}

/// An item with the file `PART.jar`: the classes of `harness/PART`, and its other files as resources.
pub fn jar(cache: &Cache, part: &str, class_path: &[PathBuf], compiler_hash: &str) -> Result<Item> {
    cache.item(&format!("{part}-{}", fingerprint(part, compiler_hash)), |directory| {
        require_jdk()?;
        let _task = Task::start(format!("building the harness: {part}"));
        let mut sources = extract(part, directory)?;
        sources.retain(|path| path.extension().is_some_and(|extension| extension == "java"));
        let classes = directory.join(part);
        fs::create_dir_all(&classes)?;
        if !sources.is_empty() {
            let mut javac = Command::new(jdk_tool("javac")?);
            javac.args([
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-proc:none",
                "-nowarn",
            ]);
            javac.args(["--release", "11", "-encoding", "UTF-8", "-d"]).arg(&classes);
            javac
                .arg("-cp")
                .arg(std::env::join_paths(class_path.iter().chain([&classes]))?)
                .args(&sources);
            output_of(&mut javac).with_context(|| {
                format!("the harness's {part} does not build with this compiler")
            })?;
        }
        let mut jar = Command::new(jdk_tool("jar")?);
        output_of(
            jar.arg("cf")
                .arg(directory.join(format!("{part}.jar")))
                .arg("-C")
                .arg(&classes)
                .arg("."),
        )?;
        let _ = fs::remove_dir_all(directory.join(SHARED));
        Ok(fs::remove_dir_all(classes)?)
    })
}
