//! Finding, fetching and instrumenting compilers.

use crate::syntax::Platform;
use anyhow::Result;
use std::path::PathBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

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
    /// `harness/host/**/*.java`, compiled. It sees the compiler by reflection or against its own jar.
    pub host_jar: PathBuf,
    /// `harness/runner/**/*.java`, compiled without the compiler.
    pub runner_jar: PathBuf,
    /// `harness/plugin/**`, compiled against this compiler; `None` before Kotlin 2.0.
    pub plugin_jar: Option<PathBuf>,
    /// A copy of `harness/`, for its scripts and Kotlin sources.
    pub harness: PathBuf,
}

/// The compiler's jar with probes.
#[derive(Debug, Clone)]
pub struct Instrumented {
    pub jar: PathBuf,
    pub probes: usize,
    /// A line a class, in probe order: its first probe, a tab, its dotted name.
    pub class_table: PathBuf,
}

impl Toolchain {
    /// Finds or fetches the compiler and builds the harness for it, unless the cache has that.
    pub fn prepare(_spec: &str) -> Result<std::sync::Arc<Self>> {
        anyhow::bail!("not built yet")
    }

    /// Instruments on first use.
    pub fn instrumented(&self) -> Result<Instrumented> {
        anyhow::bail!("not built yet")
    }

    /// The standard library, then `kotlin.test`, then on the JVM `kotlin-reflect`; fetched on first
    /// use. Empty for Native. An error says why this compiler cannot target the platform.
    pub fn libraries(&self, _platform: Platform) -> Result<Vec<PathBuf>> {
        anyhow::bail!("not built yet")
    }
}

/// The `java` launcher.
pub fn java() -> Result<PathBuf> {
    anyhow::bail!("not built yet")
}

/// A Node.js of at least this major version. The error names the cure.
pub fn node(_major: u32) -> Result<PathBuf> {
    anyhow::bail!("not built yet")
}

/// A directory with `bin/clang++` and `bin/ld.lld` of at least this major version.
pub fn llvm(_major: u32) -> Result<PathBuf> {
    anyhow::bail!("not built yet")
}
