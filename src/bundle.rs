//! A build that carries its toolchain, as OSS-Fuzz needs. It is moved before it runs, is read-only
//! and has no network, so all of it is found beside the executable.

use anyhow::{Context, Result, ensure};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const DIRECTORY: &str = "tce-toolchain";

#[derive(Debug)]
pub struct Bundle(PathBuf);

impl Bundle {
    /// The bundle of an executable in `directory`.
    pub fn within(directory: &Path) -> Self {
        Self(directory.join(DIRECTORY))
    }

    /// The one that this executable came with.
    pub fn own() -> Option<&'static Self> {
        static OWN: LazyLock<Option<Bundle>> = LazyLock::new(|| {
            Some(Bundle::within(std::env::current_exe().ok()?.parent()?))
                .filter(|bundle| bundle.0.is_dir())
        });
        OWN.as_ref()
    }

    /// Items of the cache, by name.
    pub fn items(&self) -> PathBuf {
        self.0.join("cache")
    }

    /// A compiler that was given as a directory.
    pub fn compiler(&self) -> PathBuf {
        self.0.join("compiler")
    }

    /// Names the compiler otherwise.
    pub fn version_file(&self) -> PathBuf {
        self.0.join("kotlin-version")
    }

    /// `.clusterfuzzlite/build.sh` copies the settings, `jdk` and `node`.
    pub fn part(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.join(name)).filter(|path| path.exists())
    }

    /// The compiler that it was built with, as a value for the setting `kotlin`.
    pub fn kotlin(&self) -> Result<String> {
        if self.compiler().is_dir() {
            return Ok(self.compiler().display().to_string());
        }
        std::fs::read_to_string(self.version_file())
            .with_context(|| format!("{} holds no compiler; build it again", self.0.display()))
    }

    /// Where it may write. ClusterFuzz gives each merge a new `TMPDIR`, and the coverage that a
    /// campaign remembered spares the merge after it all compiling, so that variable is ignored.
    pub fn writable_directory() -> Result<PathBuf> {
        let user = rustix::process::geteuid().as_raw();
        let path = PathBuf::from(format!("/tmp/tce-{user}"));
        let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&path);
        let metadata = made.and_then(|()| path.symlink_metadata());
        let metadata = metadata.with_context(|| format!("cannot make {}", path.display()))?;
        ensure!(
            metadata.is_dir() && metadata.uid() == user,
            "{} is another user's; remove it, or set TCE_CACHE and TCE_OUT",
            path.display()
        );
        Ok(path)
    }
}
