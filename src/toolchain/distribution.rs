//! Where a compiler's files are: in a directory that the user names, or fetched by version.

use super::cache::{Cache, Item};
use super::maven::{self, Artifact, NotPublished, Order};
use super::task::Task;
use super::{Version, programs};
use crate::interrupt;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

const NATIVE_JAR: &str = "konan/lib/kotlin-native-compiler-embeddable.jar";
const KOTLINC_JAR: &str = "lib/kotlin-compiler.jar";
/// Before a version, it asks for the plain compiler, which is a quarter of the download.
const PLAIN: &str = "kotlinc-";
/// Where a checkout's builds put the two distributions.
const BUILT_KOTLINC: &str = "dist/kotlinc";
const BUILT_NATIVE: &str = "kotlin-native/dist";
/// How much later than its Native distribution one run of Gradle may finish a checkout's `kotlinc`.
const ONE_BUILD: Duration = Duration::from_secs(3600);
/// The starts of the names of the jars that a compiler may need beyond those that its manifest names.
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
        let plain = spec.strip_prefix(PLAIN).filter(|rest| Version::parse(rest).is_some());
        match (Version::parse(spec), plain) {
            (Some(version), _) => Self::fetch(cache, spec, version),
            _ if Path::new(spec).is_dir() => Self::in_directory(&fs::canonicalize(spec)?),
            (_, Some(release)) => Self::fetch_plain(cache, &format!("plain-{release}"), release),
            _ => bail!("the compiler `{spec}` is neither a version such as 2.4.20 nor a directory"),
        }
    }

    /// Also looks where a build of the Kotlin repository puts its results. Native's jar holds
    /// every backend, so it comes first, unless it has been left out of the latest build.
    fn in_directory(directory: &Path) -> Result<Self> {
        let built = |root, jar| directory.join(root).join(jar).metadata().ok()?.modified().ok();
        let times = built(BUILT_NATIVE, NATIVE_JAR).zip(built(BUILT_KOTLINC, KOTLINC_JAR));
        let mut places = vec!["", "kotlinc", BUILT_NATIVE, BUILT_KOTLINC];
        if times.is_some_and(|(native, kotlinc)| native + ONE_BUILD < kotlinc) {
            places.retain(|&place| place != BUILT_NATIVE);
            static NOTICE: std::sync::Once = std::sync::Once::new();
            NOTICE.call_once(|| {
                eprintln!("tce: {BUILT_NATIVE} is older than {BUILT_KOTLINC}, and is left out until it is built again")
            });
        }
        for root in places.into_iter().map(|below| directory.join(below)) {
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

    fn fetch(cache: &Cache, release: &str, version: Version) -> Result<Self> {
        let without_native = format!("kotlinc-{release}");
        if version >= Version(2, 0, 0) && !cache.contains(&without_native) {
            let fetch = |directory: &Path| fetch_native(cache, release, directory);
            match cache.item(&format!("native-{release}"), fetch) {
                Err(error) if error.is::<NotPublished>() => {}
                fetched => return Ok(Self::cached(fetched?, true)),
            }
        }
        Self::fetch_plain(cache, &without_native, release)
    }

    fn fetch_plain(cache: &Cache, item: &str, release: &str) -> Result<Self> {
        match cache.item(item, |directory| fetch_kotlinc(cache, release, directory)) {
            Err(error) if error.is::<NotPublished>() && release.contains("-dev-") => bail!(
                "{error}; set TCE_REPOSITORIES to the URL of the repository with JetBrains' dev builds"
            ),
            Err(error) if error.is::<NotPublished>() => {
                bail!("{error}; give --kotlin a released version such as 2.4.20, or a directory")
            }
            fetched => Ok(Self::cached(fetched?, false)),
        }
    }

    fn cached(item: Item, is_native: bool) -> Self {
        Self { root: item.path.clone(), is_native, cached: Some(item) }
    }

    pub fn compiler_jar(&self) -> PathBuf {
        self.root.join(if self.is_native { NATIVE_JAR } else { KOTLINC_JAR })
    }

    /// The compiler's jar, then what it needs.
    pub fn class_path(&self, manifest: &str) -> Result<Vec<PathBuf>> {
        let jar = self.compiler_jar();
        let manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
        let named = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:"));
        let is_companion = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            named.unwrap_or_default().split_whitespace().any(|named| named == name)
                || name.ends_with(".jar") && COMPANIONS.iter().any(|start| name.starts_with(start))
        };
        let beside =
            fs::read_dir(jar.parent().unwrap_or(&self.root))?.flatten().map(|file| file.path());
        let mut class_path: Vec<PathBuf> = beside.filter(is_companion).collect();
        class_path.sort();
        class_path.insert(0, jar);
        Ok(class_path)
    }

    /// A user's build of a library: in this directory, in the `kotlinc` of the same checkout, or
    /// installed in the local Maven repository.
    pub fn own_library(&self, artifact: &Artifact) -> Option<PathBuf> {
        let checkout = self.root.ancestors().nth(2).filter(|_| self.root.ends_with(BUILT_NATIVE));
        let roots = [Some(self.root.clone()), checkout.map(|it| it.join(BUILT_KOTLINC))];
        let files = roots.into_iter().flatten().map(|it| it.join("lib").join(artifact.file_name()));
        files.chain(artifact.installed()).find(|file| self.cached.is_none() && file.exists())
    }
}

/// The setting `kotlin` that gives this release with the least to download.
pub fn smallest_download(release: &str, needs_native: bool) -> Result<String> {
    let cache = Cache::open()?;
    let is_at_hand =
        ["native", "kotlinc"].iter().any(|it| cache.contains(&format!("{it}-{release}")));
    let stays = needs_native || is_at_hand || Version::parse(release).is_none();
    Ok(if stays { release.into() } else { format!("{PLAIN}{release}") })
}

pub fn fetch_native(cache: &Cache, version: &str, directory: &Path) -> Result<()> {
    programs::require_jdk()?;
    let archive = Artifact::kotlin("kotlin-native-prebuilt", version, "tar.gz");
    let artifacts = &[Artifact { classifier: "linux-x86_64".into(), ..archive }];
    let title = &format!("Kotlin/Native {version}");
    maven::fetch(cache, &Order { title, artifacts, with_dependencies: false }, directory)?;
    let archive = directory.join(artifacts[0].file_name());
    let _task = Task::start(format!("unpacking {title}"));
    unpack(&archive, directory)
        .with_context(|| format!("cannot unpack {title} into {}", directory.display()))?;
    Ok(fs::remove_file(archive)?)
}

/// Unpacks the archive's one top directory as `directory`, less other targets' system bindings.
fn unpack(archive: &Path, directory: &Path) -> Result<()> {
    let staging = directory.join(".unpacked");
    fs::create_dir(&staging)?;
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?)).entries()? {
        interrupt::check()?;
        let mut entry = entry?;
        let path: PathBuf = entry.path()?.components().skip(1).collect();
        if !path.starts_with("klib/platform") || path.starts_with("klib/platform/linux_x64") {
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
    let artifacts = &[Artifact::kotlin("kotlin-compiler", version, "jar")];
    let lib = directory.join("lib");
    fs::create_dir(&lib)?;
    maven::fetch(
        cache,
        &Order { title: &format!("Kotlin {version}"), artifacts, with_dependencies: true },
        &lib,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write_atomically;
    use std::time::SystemTime;

    fn checkout() -> tempfile::TempDir {
        let checkout = tempfile::tempdir().unwrap();
        for file in [
            "dist/kotlinc/lib/kotlin-compiler.jar",
            "dist/kotlinc/lib/kotlin-stdlib.jar",
            "dist/kotlinc/lib/new-companion.jar",
            "dist/kotlinc/lib/allopen-compiler-plugin.jar",
            "kotlin-native/dist/konan/lib/kotlin-native-compiler-embeddable.jar",
        ] {
            write_atomically(&checkout.path().join(file), "").unwrap();
        }
        checkout
    }

    #[test]
    fn a_checkout_with_both_builds_has_native_and_the_libraries_unless_native_is_stale() {
        let checkout = checkout();
        let both = Distribution::in_directory(checkout.path()).unwrap();
        assert!(both.is_native);
        let library = both.own_library(&Artifact::kotlin("kotlin-stdlib", "0", "jar"));
        assert_eq!(library, Some(checkout.path().join("dist/kotlinc/lib/kotlin-stdlib.jar")));

        let jar = File::options().write(true).open(both.compiler_jar()).unwrap();
        jar.set_modified(SystemTime::now() - 2 * ONE_BUILD).unwrap();
        assert!(!Distribution::in_directory(checkout.path()).unwrap().is_native);
    }

    #[test]
    fn the_class_path_has_what_the_manifest_names() {
        let checkout = checkout();
        let kotlinc = Distribution::in_directory(&checkout.path().join("dist")).unwrap();
        let jars = kotlinc.class_path("Class-Path: gone.jar new-com\r\n panion.jar\r\n").unwrap();
        let names = Vec::from_iter(jars.iter().filter_map(|jar| jar.file_name()));
        assert_eq!(names, ["kotlin-compiler.jar", "kotlin-stdlib.jar", "new-companion.jar"]);
    }
}
