//! One compiler with its harness and libraries.

use super::cache::{Cache, Item};
use super::distribution::Distribution;
use super::programs::{self, java};
use super::version::Version;
use super::{harness, jdk_check, launchers, plugin_check, task};
use crate::config::DEFAULT_KOTLIN;
use crate::interrupt::Interrupted;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

const VERSION_RESOURCE: &str = "META-INF/compiler.version";
const MANIFEST: &str = "META-INF/MANIFEST.MF";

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
    pub(super) knows_jdk: bool,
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
        let jar = distribution.compiler_jar();
        let compiler_hash = hash_of(&jar)?;
        let fingerprint = harness::fingerprint("", &compiler_hash);
        let resources = cache
            .item(&format!("resources-{}", &compiler_hash[..16]), |directory| {
                extract_resources(&jar, directory)
            })?;
        let manifest = fs::read_to_string(resources.path.join(MANIFEST)).unwrap_or_default();
        let class_path = distribution.class_path(&manifest)?;
        let build = fs::read_to_string(resources.path.join(VERSION_RESOURCE))?.trim().to_owned();
        let version = Version::parse(&build)
            .or_else(|| Version::parse(&build.replacen('-', ".0-", 1)))
            .with_context(|| format!("the compiler in {spec} gives its version as `{build}`"))?;
        let knows_jdk = jdk_check::knows_jdk(&cache, &class_path, &compiler_hash)?;
        launchers::add_launchers(&distribution, &class_path);
        let derived = cache.writable_item(&format!("derived-{fingerprint}"), |directory| {
            harness::extract("", &directory.join("harness")).map(drop)
        })?;
        let host = harness::jar(&cache, "host", &class_path, &compiler_hash)?;
        let runner = harness::jar(&cache, "runner", &[], "")?;
        // The tests vouch for the default release, and the check is a compile for the JVM.
        let is_checked = spec != DEFAULT_KOTLIN && knows_jdk;
        let plugin = (version.0 >= 2).then(|| {
            let plugin = harness::jar(&cache, "plugin", &class_path, &compiler_hash)?;
            let check = is_checked.then(|| plugin_check::check(&cache, &plugin, &class_path));
            Ok::<_, anyhow::Error>(Vec::from_iter([plugin].into_iter().chain(check.transpose()?)))
        });
        let plugin = match plugin {
            Some(Err(error)) if spec != DEFAULT_KOTLIN && !error.is::<Interrupted>() => {
                announce_fallback(spec, &error);
                vec![]
            }
            built => built.transpose()?.unwrap_or_default(),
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
            plugin_jar: plugin.first().map(|plugin| plugin.path.join("plugin.jar")),
            harness: derived.path.join("harness"),
            knows_jdk,
            compiler_hash,
            distribution,
            cache,
            in_use: Mutex::new(
                [resources, derived, host, runner].into_iter().chain(plugin).collect(),
            ),
        }))
    }

    /// What `KOTLIN_HOME` is for a finding's scripts.
    pub fn home(&self) -> &Path {
        &self.distribution.root
    }

    /// Whether it came by version, and so lies in the cache.
    pub fn is_fetched(&self) -> bool {
        self.distribution.cached.is_some()
    }

    /// A cache item that stays for as long as this toolchain does.
    pub fn item(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        Ok(self.hold(self.cache.item(name, make)?))
    }

    pub(super) fn hold(&self, item: Item) -> PathBuf {
        let path = item.path.clone();
        let mut in_use = self.in_use.lock().unwrap_or_else(PoisonError::into_inner);
        if in_use.iter().all(|held| held.path != path) {
            in_use.push(item);
        }
        path
    }
}

/// Once for each compiler, however often it is prepared.
fn announce_fallback(spec: &str, reason: &anyhow::Error) {
    static ANNOUNCED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if ANNOUNCED.lock().unwrap_or_else(PoisonError::into_inner).insert(spec.into()) {
        eprintln!("tce: Kotlin {DEFAULT_KOTLIN} will type the programs, since {reason:#}");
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

fn extract_resources(jar: &Path, directory: &Path) -> Result<()> {
    let mut extract = Command::new(programs::jdk_tool("jar")?);
    extract.arg("xf").arg(jar).args([VERSION_RESOURCE, MANIFEST]).current_dir(directory);
    task::run(&mut extract, || {})?;
    let is_compiler = directory.join(VERSION_RESOURCE).is_file();
    ensure!(
        is_compiler,
        "{} is damaged or is not a Kotlin compiler; build or unpack it again",
        jar.display()
    );
    Ok(())
}
