//! Class-data archives, from which a JVM maps the compiler's classes in place of parsing them.

use super::task::output_of;
use super::{Toolchain, java};
use anyhow::{Result, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const ARCHIVE: &str = "classes.jsa";

/// A JVM passes over an archive that another JVM wrote, or whose jars have been touched since.
fn item_name(class_path: &[PathBuf]) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for file in class_path.iter().chain([&java()?.canonicalize()?]) {
        hasher.update(format!("{file:?} {:?}", file.metadata()?.modified()?).as_bytes());
    }
    Ok(format!("archive-{}", &hasher.finalize().to_hex()[..16]))
}

fn option(name: &str, path: &Path) -> OsString {
    [OsString::from(format!("-XX:{name}=")), path.into()].into_iter().collect()
}

impl Toolchain {
    /// The JVM's options for the archive of a class path that starts with these jars, if there is one.
    pub fn archive_options(&self, class_path: &[PathBuf]) -> Vec<OsString> {
        let name = item_name(class_path).ok().filter(|name| self.cache.contains(name));
        let item = name.and_then(|it| self.cache.item(&it, |_| bail!("it is evicted")).ok());
        let Some(item) = item else { return Vec::new() };
        // At the address for which it was written, the archive is shared between JVMs.
        let in_place = ["-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"];
        let file = option("SharedArchiveFile", &item.path.join(ARCHIVE));
        in_place.map(OsString::from).into_iter().chain([file]).collect()
    }

    /// Archives the classes of `list`, as `-XX:DumpLoadedClassList` writes it.
    pub fn write_archive(&self, class_path: &[PathBuf], list: &Path) -> Result<()> {
        let dump = |directory: &Path| {
            let mut command = Command::new(java()?);
            // The size of the heap decides the width of pointers, which the hosts must share.
            command.args(["-Xshare:dump", "-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]);
            command.arg(option("SharedClassListFile", list));
            command.arg(option("SharedArchiveFile", &directory.join(ARCHIVE)));
            output_of(command.arg("-cp").arg(std::env::join_paths(class_path)?)).map(drop)
        };
        self.cache.item(&item_name(class_path)?, dump).map(drop)
    }
}
