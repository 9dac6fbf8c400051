//! What a klib's manifest says, and the system bindings that Native's libraries depend on.

use super::files::{AddedFile, Origin};
use crate::syntax::Platform;
use crate::toolchain::{Toolchain, distribution, programs, task};
use anyhow::{Context, Result, bail};
use std::fs;
use std::path::Path;
use std::process::Command;

const MANIFEST: &str = "default/manifest";
const BINDINGS: &str = "klib/platform/linux_x64";
const BINDING_PREFIX: &str = "org.jetbrains.kotlin.native.platform.";

struct Manifest(String);

impl Manifest {
    fn of(klib: &Path) -> Result<Self> {
        let unpacked = tempfile::tempdir()?;
        if klib.is_file() {
            let mut jar = Command::new(programs::jdk_tool("jar")?);
            task::run(jar.arg("xf").arg(klib).arg(MANIFEST).current_dir(&unpacked), || {})?;
        }
        let root = if klib.is_file() { unpacked.path() } else { klib };
        let text = fs::read_to_string(root.join(MANIFEST));
        Ok(Self(text.ok().with_context(|| format!("{} is not a klib", klib.display()))?))
    }

    fn get(&self, key: &str) -> &str {
        self.0
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
            .unwrap_or_default()
    }
}

/// The platform that a jar, a klib or a directory is for.
pub fn platform_of(library: &Path) -> Result<Platform> {
    if library.extension().is_none_or(|it| it != "klib") && !library.join(MANIFEST).is_file() {
        return Ok(Platform::Jvm);
    }
    Ok(match Manifest::of(library)?.get("builtins_platform").trim() {
        "NATIVE" => Platform::Native,
        "JS" => Platform::Js,
        "WASM" => Platform::Wasm,
        _ => bail!("{} holds only metadata; give the klib of a platform", library.display()),
    })
}

impl Toolchain {
    /// The bindings, such as `posix`, that `klibs` need. Programs are built without the default ones.
    pub(super) fn bindings_for(&self, klibs: &[AddedFile]) -> Result<Vec<AddedFile>> {
        let mut open = Vec::from_iter(klibs.iter().map(|klib| klib.path.clone()));
        let mut bindings: Vec<AddedFile> = Vec::new();
        while let Some(klib) = open.pop() {
            let manifest = Manifest::of(&klib)?;
            for name in manifest.get("depends").split_whitespace() {
                let below = format!("{BINDINGS}/{name}");
                if !name.starts_with(BINDING_PREFIX)
                    || bindings.iter().any(|it| it.path.ends_with(name))
                {
                    continue;
                }
                let mut home = self.distribution.root.clone();
                if !home.join(BINDINGS).is_dir() {
                    home = self.fetch_bindings()?;
                }
                open.push(home.join(&below));
                bindings.push(AddedFile { path: home.join(&below), origin: Origin::Native(below) });
            }
        }
        Ok(bindings)
    }

    /// For a distribution that was unpacked or built without them.
    fn fetch_bindings(&self) -> Result<std::path::PathBuf> {
        let release = self.build.split("-release").next().unwrap_or_default();
        self.item(&format!("bindings-{release}"), |directory| {
            let whole = tempfile::tempdir_in(directory)?;
            distribution::fetch_native(&self.cache, release, whole.path())?;
            fs::create_dir_all(directory.join(BINDINGS))?;
            Ok(fs::rename(whole.path().join(BINDINGS), directory.join(BINDINGS))?)
        })
    }
}
