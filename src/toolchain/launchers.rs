//! Making a fetched compiler look like a `kotlinc` directory, so that it can run a `reproduce.sh`.
//! Nothing else depends on these files, so a cache that refuses them is no error.

use super::distribution::Distribution;
use crate::files::write_atomically;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Each with its class below `org.jetbrains.kotlin.cli`.
const LAUNCHERS: [(&str, &str); 3] = [
    ("kotlinc-jvm", "jvm.K2JVMCompiler"),
    ("kotlinc-js", "js.K2JSCompiler"),
    ("kotlinc-wasm", "js.KotlinWasmCompiler"),
];

pub fn add_launchers(distribution: &Distribution, class_path: &[PathBuf]) {
    let root = &distribution.root;
    let jars = class_path.iter().filter_map(|jar| jar.strip_prefix(root).ok());
    let jars = Vec::from_iter(jars.map(|jar| format!("$home/{}", jar.display()))).join(":");
    for (name, class) in LAUNCHERS {
        let path = root.join("bin").join(name);
        if distribution.cached.is_none() || path.exists() {
            continue;
        }
        let script = format!(
            "#!/bin/sh\n\
             home=$(dirname \"$(readlink -f \"$0\")\")/..\n\
             exec \"${{JAVA_HOME:+$JAVA_HOME/bin/}}java\" -XX:TieredStopAtLevel=1 $JAVA_OPTS \
             -Dkotlin.home=\"$home\" -cp \"{jars}\" org.jetbrains.kotlin.cli.{class} \"$@\"\n"
        );
        if write_atomically(&path, script).is_ok() {
            let _ = fs::set_permissions(path, Permissions::from_mode(0o755));
        }
    }
}

/// Maven brings the plain compiler an older kotlin-reflect, which the release's own replaces.
pub fn add_libraries(distribution: &Distribution, libraries: &[PathBuf]) {
    let size = |path: &Path| path.metadata().map(|metadata| metadata.len()).ok();
    for library in libraries.iter().filter(|_| distribution.cached.is_some()) {
        let copy = distribution.root.join("lib").join(library.file_name().unwrap_or_default());
        if size(&copy) != size(library)
            && let Ok(bytes) = fs::read(library)
        {
            let _ = write_atomically(&copy, bytes);
        }
    }
}
