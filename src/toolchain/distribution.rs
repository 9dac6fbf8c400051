//! Where a compiler's files are: in a directory that the user names, or fetched by version.

use super::cache::{Cache, Item};
use super::maven::{self, Artifact, NotPublished, Order};
use super::task::Task;
use super::{Version, programs};
use crate::interrupt;
use crate::syntax::Platform;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const NATIVE_JAR: &str = "konan/lib/kotlin-native-compiler-embeddable.jar";
const KOTLINC_JAR: &str = "lib/kotlin-compiler.jar";
/// The starts of the names of the jars that a compiler's jar may need beside it.
const COMPANIONS: [&str; 7] = [
    "kotlin-stdlib.jar",
    "kotlin-reflect.jar",
    "kotlin-script-runtime.jar",
    "kotlin-build-tools-api",
    "kotlinx-coroutines-core",
    "trove4j",
    "annotations",
];

#[derive(Debug)]
pub struct Distribution {
    pub root: PathBuf,
    pub is_native: bool,
    pub cached: Option<Item>,
}

impl Distribution {
    pub fn find(cache: &Cache, spec: &str) -> Result<Self> {
        match Version::parse(spec) {
            Some(version) => Self::fetch(cache, spec, version),
            None if Path::new(spec).is_dir() => Self::in_directory(&fs::canonicalize(spec)?),
            None => {
                bail!("the compiler `{spec}` is neither a version such as 2.4.20 nor a directory")
            }
        }
    }

    /// Also looks where a build of the Kotlin repository puts its results.
    fn in_directory(directory: &Path) -> Result<Self> {
        for root in
            ["", "kotlinc", "dist/kotlinc", "kotlin-native/dist"].map(|below| directory.join(below))
        {
            let is_native = root.join(NATIVE_JAR).is_file();
            if is_native || root.join(KOTLINC_JAR).is_file() {
                return Ok(Self { root: root.components().collect(), is_native, cached: None });
            }
        }
        bail!(
            "there is no Kotlin compiler in {}; name a Kotlin/Native distribution (with {NATIVE_JAR}) \
             or a kotlinc directory (with {KOTLINC_JAR})",
            directory.display()
        )
    }

    fn fetch(cache: &Cache, spec: &str, version: Version) -> Result<Self> {
        let cached =
            |item: Item, is_native| Self { root: item.path.clone(), is_native, cached: Some(item) };
        let without_native = format!("kotlinc-{spec}");
        if version >= Version(2, 0, 0) && !cache.contains(&without_native) {
            match cache
                .item(&format!("native-{spec}"), |directory| fetch_native(cache, spec, directory))
            {
                Err(error) if error.is::<NotPublished>() => {}
                fetched => return Ok(cached(fetched?, true)),
            }
        }
        match cache.item(&without_native, |directory| fetch_kotlinc(cache, spec, directory)) {
            Err(error) if error.is::<NotPublished>() => {
                bail!("{error}; give --kotlin a released version such as 2.4.20, or a directory")
            }
            fetched => Ok(cached(fetched?, false)),
        }
    }

    /// The compiler's jar, then what it needs.
    pub fn class_path(&self) -> Result<Vec<PathBuf>> {
        let jar = self.root.join(if self.is_native { NATIVE_JAR } else { KOTLINC_JAR });
        let is_companion = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".jar") && COMPANIONS.iter().any(|start| name.starts_with(start))
        };
        let beside =
            fs::read_dir(jar.parent().unwrap_or(&self.root))?.flatten().map(|file| file.path());
        let mut class_path: Vec<PathBuf> = beside.filter(is_companion).collect();
        class_path.sort();
        class_path.insert(0, jar);
        Ok(class_path)
    }
}

fn fetch_native(cache: &Cache, version: &str, directory: &Path) -> Result<()> {
    programs::require_jdk()?;
    let artifacts = &[Artifact {
        name: "kotlin-native-prebuilt",
        extension: "tar.gz",
        classifier: "linux-x86_64",
    }];
    let title = &format!("Kotlin/Native {version}");
    maven::fetch(cache, &Order { title, artifacts, version, with_dependencies: false }, directory)?;
    let archive = directory.join("kotlin-native-prebuilt-linux-x86_64.tar.gz");
    let _task = Task::start(format!("unpacking {title}"));
    unpack(&archive, directory)
        .with_context(|| format!("cannot unpack {title} into {}", directory.display()))?;
    Ok(fs::remove_file(archive)?)
}

/// Unpacks the archive's one top directory as `directory`, less 550 MB of system bindings.
fn unpack(archive: &Path, directory: &Path) -> Result<()> {
    let staging = directory.join(".unpacked");
    fs::create_dir(&staging)?;
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?)).entries()? {
        interrupt::check()?;
        let mut entry = entry?;
        if !entry.path()?.components().skip(1).collect::<PathBuf>().starts_with("klib/platform") {
            entry.unpack_in(&staging)?;
        }
    }
    let top = fs::read_dir(&staging)?.next().context("the archive is empty")??.path();
    for file in fs::read_dir(top)? {
        let file = file?;
        fs::rename(file.path(), directory.join(file.file_name()))?;
    }
    Ok(fs::remove_dir_all(staging)?)
}

fn fetch_kotlinc(cache: &Cache, version: &str, directory: &Path) -> Result<()> {
    programs::require_jdk()?;
    let artifacts = &[Artifact { name: "kotlin-compiler", extension: "jar", classifier: "" }];
    let lib = directory.join("lib");
    fs::create_dir(&lib)?;
    maven::fetch(
        cache,
        &Order { title: &format!("Kotlin {version}"), artifacts, version, with_dependencies: true },
        &lib,
    )
}

/// A platform's libraries, the standard one first.
pub fn library_artifacts(platform: Platform, version: Version) -> Vec<Artifact> {
    let (names, extension): (&[&str], _) = match platform {
        Platform::Native => (&[], ""),
        Platform::Jvm => (&["kotlin-stdlib", "kotlin-test", "kotlin-reflect"], "jar"),
        Platform::Js => {
            (&["kotlin-stdlib-js", "kotlin-test-js"], if version.0 < 2 { "jar" } else { "klib" })
        }
        Platform::Wasm => (&["kotlin-stdlib-wasm-js", "kotlin-test-wasm-js"], "klib"),
    };
    names.iter().map(|&name| Artifact { name, extension, classifier: "" }).collect()
}
