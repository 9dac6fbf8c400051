//! One compiler with its harness and libraries.

use super::cache::{Cache, Item};
use super::distribution::{self, Distribution};
use super::maven::{self, NotPublished, Order};
use super::programs::{self, java};
use super::version::Version;
use super::{harness, task};
use crate::config::DEFAULT_KOTLIN;
use crate::interrupt::Interrupted;
use crate::syntax::Platform;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How long to believe that a library is not published, rather than ask Maven at every start.
const ABSENCE_MEMORY: Duration = Duration::from_secs(24 * 3600);
const VERSION_RESOURCE: &str = "META-INF/compiler.version";

/// One Kotlin compiler, ready to start.
#[derive(Debug)]
pub struct Toolchain {
    /// As the user gave it: a version or a directory.
    pub spec: String,
    /// As the compiler gives it, such as `2.5.0-dev-123`.
    pub build: String,
    pub version: Version,
    /// Changes whenever the compiler's jar or the harness does.
    pub fingerprint: String,
    /// For files derived from this compiler; it lasts as long as the fingerprint.
    pub derived: PathBuf,
    /// The compiler's jar, then what it needs.
    pub class_path: Vec<PathBuf>,
    /// The root of the Kotlin/Native distribution, if it is one.
    pub native_home: Option<PathBuf>,
    pub host_jar: PathBuf,
    pub runner_jar: PathBuf,
    /// `None` before Kotlin 2.0, and for a compiler whose plugin API has moved.
    pub plugin_jar: Option<PathBuf>,
    /// A copy of `harness/`, for its scripts and Kotlin sources.
    pub harness: PathBuf,
    pub(super) compiler_hash: String,
    pub(super) distribution: Distribution,
    pub(super) cache: Cache,
    pub(super) in_use: Mutex<Vec<Item>>,
}

impl Toolchain {
    /// Finds or fetches the compiler and builds the harness for it, unless the cache has that.
    pub fn prepare(spec: &str) -> Result<Arc<Self>> {
        crate::linux::require_supported_processor()?;
        java()?;
        let cache = Cache::open()?;
        let distribution = Distribution::find(&cache, spec)?;
        let class_path = distribution.class_path()?;
        let compiler_hash = hash_of(&class_path[0])?;
        let fingerprint = harness::fingerprint("", &compiler_hash);
        let derived = cache.writable_item(&format!("derived-{fingerprint}"), |directory| {
            harness::extract("", &directory.join("harness"))?;
            extract_version(&class_path[0], directory)
        })?;
        let build = fs::read_to_string(derived.path.join(VERSION_RESOURCE))?.trim().to_owned();
        let version = Version::parse(&build)
            .or_else(|| Version::parse(&build.replacen('-', ".0-", 1)))
            .with_context(|| format!("the compiler in {spec} gives its version as `{build}`"))?;
        let host = harness::jar(&cache, "host", &class_path, &compiler_hash)?;
        let runner = harness::jar(&cache, "runner", &[], "")?;
        let plugin = match (version.0 >= 2)
            .then(|| harness::jar(&cache, "plugin", &class_path, &compiler_hash))
        {
            Some(Err(error)) if spec != DEFAULT_KOTLIN && !error.is::<Interrupted>() => {
                eprintln!("tce: Kotlin {DEFAULT_KOTLIN} will type the programs, since {error:#}");
                None
            }
            built => built.transpose()?,
        };
        Ok(Arc::new(Self {
            spec: spec.to_owned(),
            build,
            version,
            fingerprint,
            derived: derived.path.clone(),
            class_path,
            native_home: distribution.is_native.then(|| distribution.root.clone()),
            host_jar: host.path.join("host.jar"),
            runner_jar: runner.path.join("runner.jar"),
            plugin_jar: plugin.as_ref().map(|plugin| plugin.path.join("plugin.jar")),
            harness: derived.path.join("harness"),
            compiler_hash,
            distribution,
            cache,
            in_use: Mutex::new([derived, host, runner].into_iter().chain(plugin).collect()),
        }))
    }

    /// The standard library, then `kotlin.test`, then on the JVM `kotlin-reflect`; fetched on first
    /// use. Empty for Native. An error says why this compiler cannot target the platform.
    pub fn libraries(&self, platform: Platform) -> Result<Vec<PathBuf>> {
        let artifacts = &distribution::library_artifacts(platform, self.version);
        let files_in = |directory: &Path| -> Vec<PathBuf> {
            artifacts
                .iter()
                .map(|artifact| directory.join(format!("{}.{}", artifact.name, artifact.extension)))
                .collect()
        };
        let bundled = files_in(&self.distribution.root.join("lib"));
        if bundled.iter().all(|file| file.exists()) {
            return Ok(bundled);
        }
        let version = self.build.split("-release").next().unwrap_or_default();
        let title = &format!("{platform} libraries for Kotlin {version}");
        let absence = self.derived.join(format!("no-{platform}-libraries"));
        let fetched = self.item(&format!("libraries-{platform}-{version}"), |directory| {
            let age = absence
                .metadata()
                .and_then(|mark| mark.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            ensure!(age.is_none_or(|age| age > ABSENCE_MEMORY), NotPublished(title.clone()));
            let order = Order { title, artifacts, version, with_dependencies: false };
            maven::fetch(&self.cache, &order, directory).inspect_err(|error| {
                if error.is::<NotPublished>() {
                    let _ = fs::write(&absence, title);
                }
            })
        })?;
        Ok(files_in(&fetched))
    }

    /// The harness's walker, built against this release's kotlin-reflect.
    pub fn reflection_jar(&self) -> Result<PathBuf> {
        let libraries = self.libraries(Platform::Jvm)?;
        let item = harness::jar(&self.cache, "reflection", &libraries, &self.compiler_hash)?;
        Ok(self.hold(item).join("reflection.jar"))
    }

    /// A cache item that stays for as long as this toolchain does.
    pub fn item(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        Ok(self.hold(self.cache.item(name, make)?))
    }

    fn hold(&self, item: Item) -> PathBuf {
        let path = item.path.clone();
        let mut in_use = self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        if in_use.iter().all(|held| held.path != path) {
            in_use.push(item);
        }
        path
    }
}

fn hash_of(jar: &Path) -> Result<String> {
    let hash = || {
        Ok::<_, std::io::Error>(
            blake3::Hasher::new().update_reader(fs::File::open(jar)?)?.finalize(),
        )
    };
    Ok(hash().with_context(|| format!("cannot read {}", jar.display()))?.to_string())
}

fn extract_version(jar: &Path, directory: &Path) -> Result<()> {
    let mut extract = Command::new(programs::jdk_tool("jar")?);
    task::run(extract.arg("xf").arg(jar).arg(VERSION_RESOURCE).current_dir(directory), || {})?;
    let is_compiler = directory.join(VERSION_RESOURCE).is_file();
    ensure!(
        is_compiler,
        "{} is damaged or is not a Kotlin compiler; build or unpack it again",
        jar.display()
    );
    Ok(())
}
