//! Finding a project's sources, and telling from their paths whose they are.

use crate::syntax::{Platform, Platforms};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// What builds write, unless it is a package's name.
const OUTPUT: [&str; 4] = ["build", "target", "out", "node_modules"];
/// Where Gradle projects keep the code of their build.
pub const BUILD_LOGIC: [&str; 3] = ["buildSrc", "build-logic", "gradle"];
const BUILD_FILES: [&str; 5] =
    [".gradle", ".gradle.kts", ".versions.toml", "gradle.properties", "pom.xml"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceSet {
    /// The directory of its Gradle or Maven module, below the project's.
    pub module: PathBuf,
    pub is_test: bool,
    /// Those that its code is written for. A common set has all.
    pub platforms: Platforms,
}

/// Paths are below the project's directory.
#[derive(Default)]
pub struct Layout {
    pub sources: Vec<(PathBuf, SourceSet)>,
    pub build_files: Vec<PathBuf>,
}

impl Layout {
    pub fn scan(root: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read {}", root.display());
        let is_directory = root.metadata().with_context(unreadable)?.is_dir();
        ensure!(is_directory, "{} is not a directory", root.display());
        let is_wanted = |found: &walkdir::DirEntry| {
            let name = found.file_name().to_string_lossy();
            let below = found.path().strip_prefix(root).unwrap_or(found.path());
            let is_output = OUTPUT.contains(&&*name) && source_set(below).is_none();
            found.depth() == 0 || !name.starts_with('.') && !is_output
        };
        let mut layout = Self::default();
        for found in
            walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let found = found.with_context(unreadable)?;
            let (path, name) =
                (found.path().strip_prefix(root)?, found.file_name().to_string_lossy());
            if !found.path().is_file() {
                continue;
            }
            let is_code = name.ends_with(".kt") || name.ends_with(".java");
            let builds = BUILD_LOGIC.iter().any(|it| path.starts_with(it));
            if is_code && builds || BUILD_FILES.iter().any(|end| name.ends_with(end)) {
                layout.build_files.push(path.into());
            } else if let Some(set) = source_set(path).filter(|_| is_code) {
                layout.sources.push((path.into(), set));
            }
        }
        Ok(layout)
    }
}

/// `None` outside the known layouts, and in a set for a target that we do not compile for.
fn source_set(path: &Path) -> Option<SourceSet> {
    let parts = Vec::from_iter(path.parent()?.iter().map(|part| part.to_str().unwrap_or_default()));
    let set = |at: usize, target: &str, is_test| {
        Some(SourceSet {
            module: parts[..at].iter().collect(),
            is_test,
            platforms: platforms(target)?,
        })
    };
    for at in 0..parts.len() {
        let (name, is_nested) = match parts[at..] {
            ["src", name, "kotlin" | "java", ..] => (name, true),
            ["src", name, ..] | [name, "src" | "kotlin", ..] if target_of(name).is_some() => {
                (name, false)
            }
            [name, kind @ ("src" | "test"), ..] if platforms(name).is_some() => {
                return set(at, name, kind == "test");
            }
            [kind @ ("src" | "test"), ..] => return set(at, "jvm", kind == "test"),
            _ => continue,
        };
        return match target_of(name) {
            Some((target, is_test)) => set(at, target, is_test),
            None if is_nested && name == "testFixtures" => set(at, "jvm", true),
            None => None,
        };
    }
    None
}

/// The target in a set's name, and whether it holds tests.
fn target_of(name: &str) -> Option<(&str, bool)> {
    match name {
        "main" | "test" => Some(("jvm", name == "test")),
        _ => (name.strip_suffix("Main").map(|target| (target, false)))
            .or(name.strip_suffix("Test").map(|target| (target, true))),
    }
}

/// Reads the usual names, such as `wasmJs`, `nonJvm` and `jsAndWasmShared`.
fn platforms(target: &str) -> Option<Platforms> {
    use Platform::*;
    if let Some(others) = target.strip_prefix("non") {
        return Some(Platforms::ALL.without(platforms(others)?));
    }
    let named = target.trim_end_matches("Shared").split("And").map(|part| {
        let list: &[Platform] = match part.to_lowercase().as_str() {
            "common" => &Platform::ALL,
            "jvm" | "desktop" => &[Jvm],
            "js" => &[Js],
            "wasm" | "wasmjs" => &[Wasm],
            "web" => &[Js, Wasm],
            "native" | "posix" | "unix" | "linux" | "linuxx64" => &[Native],
            "concurrent" => &[Jvm, Native],
            _ => &[],
        };
        list.iter().copied()
    });
    Some(Platforms::from_iter(named.flatten())).filter(|all| !all.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_layouts_are_read() {
        let read = |path| {
            let SourceSet { module, is_test, platforms } = source_set(Path::new(path))?;
            let names = Vec::from_iter(platforms.iter().map(Platform::name)).join(",");
            Some(format!("{}|{is_test}|{names}", module.display()))
        };
        for (path, expected) in [
            ("src/main/java/test/A.kt", "|false|jvm"),
            ("a/b/src/test/kotlin/A.kt", "a/b|true|jvm"),
            ("a/src/commonTest/kotlin/src/A.kt", "a|true|native,jvm,js,wasm"),
            ("src/nonJvmMain/kotlin/A.kt", "|false|native,js,wasm"),
            ("src/jsAndWasmSharedMain/A.kt", "|false|js,wasm"),
            ("core/wasmJsMain/src/A.kt", "core|false|wasm"),
            ("core/native/test/A.kt", "core|true|native"),
            ("test/a/A.kt", "|true|jvm"),
        ] {
            assert_eq!(read(path).as_deref(), Some(expected), "{path}");
        }
        for path in
            ["src/iosMain/kotlin/A.kt", "wasmWasiMain/src/A.kt", "src/jmh/java/A.kt", "A.kt"]
        {
            assert_eq!(read(path), None, "{path}");
        }
    }
}
