//! Backends as data.

use super::capabilities::Capabilities;
use super::native;
use crate::config::{BackendConfig, Config};
use crate::interrupt;
use crate::syntax::Platform;
use crate::toolchain::{Toolchain, Version, node};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::PathBuf;
use std::sync::Arc;

const FIRST_WITH_JVM_IR_BY_DEFAULT: Version = Version(1, 5, 0);
const FIRST_WITH_JS_IR_BY_DEFAULT: Version = Version(1, 9, 0);
pub(super) const FIRST_K2: Version = Version(2, 0, 0);
const OLDEST_NODE_FOR_JS: u32 = 16;
const OLDEST_NODE_FOR_WASM: u32 = 22;

#[derive(Debug, Clone)]
pub struct Backend {
    /// `native`, `jvm`, `js`, `wasm`, or a variant's name.
    pub name: String,
    pub platform: Platform,
    pub toolchain: Arc<Toolchain>,
    /// What sets it apart from its platform's default.
    pub flags: Vec<String>,
    /// Not the default configuration of its platform.
    pub is_variant: bool,
    /// Why its programs cannot be run on this machine, if they cannot.
    pub cannot_run: Option<String>,
    pub(super) capabilities: Arc<Capabilities>,
    /// The standard library, then `kotlin.test`, then on the JVM `kotlin-reflect`.
    pub(super) libraries: Vec<PathBuf>,
    /// What running takes besides a JVM: the root of LLVM for Native, else Node.
    pub(super) run_tool: Option<PathBuf>,
}

/// The backends in use.
#[derive(Debug, Clone)]
pub struct Backends {
    /// The compiler under test.
    pub toolchain: Arc<Toolchain>,
    /// Never empty. Defaults come before variants, in the order Native, JVM, JS, Wasm.
    pub enabled: Vec<Backend>,
    /// What is not being checked and why, a sentence each.
    pub notices: Vec<String>,
}

/// A compiler, and what it understands.
#[derive(Clone)]
struct Release(Arc<Toolchain>, Arc<Capabilities>);

impl Release {
    fn prepare(spec: &str) -> Result<Self> {
        let toolchain = Toolchain::prepare(spec)?;
        let capabilities = Capabilities::of(&toolchain)?;
        Ok(Self(toolchain, capabilities.into()))
    }
}

/// A backend before its tools have been looked for.
struct Definition {
    name: String,
    is_variant: bool,
    config: BackendConfig,
}

impl Definition {
    fn new(name: &str, kind: Platform, is_variant: bool, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|&flag| flag.into()).collect();
        Self { name: name.into(), is_variant, config: BackendConfig { kind, kotlin: None, flags } }
    }

    fn default_of(platform: Platform) -> Self {
        Self::new(platform.name(), platform, false, &[])
    }
}

/// The backends that come with `tce`, without the variants whose flags this release lacks.
fn built_in(Release(toolchain, capabilities): &Release) -> Vec<Definition> {
    use Platform::{Js, Jvm, Native};
    let mut definitions = Vec::from(Platform::ALL.map(Definition::default_of));
    if toolchain.version < FIRST_WITH_JVM_IR_BY_DEFAULT {
        definitions.push(Definition::new("jvm-ir", Jvm, false, &["-Xuse-ir"]));
        return definitions;
    }
    let mut variant = |name, platform, flags: &[&str]| {
        if flags.iter().all(|flag| !flag.starts_with('-') || capabilities.has(platform, flag)) {
            definitions.push(Definition::new(name, platform, true, flags));
        }
    };
    variant("native-opt", Native, &["-opt"]);
    // Where the flag is a mere switch, the inliner is off by default.
    if capabilities.values_of(Native, "-Xklib-ir-inliner") == Some("") {
        variant("native-inliner", Native, &["-Xklib-ir-inliner"]);
    } else {
        variant("native-inliner", Native, &["-Xklib-ir-inliner=full"]);
        variant("native-no-inliner", Native, &["-Xklib-ir-inliner=disabled"]);
    }
    variant("jvm-no-opt", Jvm, &["-Xno-optimize"]);
    variant("jvm-class-lambdas", Jvm, &["-Xlambdas=class", "-Xsam-conversions=class"]);
    if toolchain.version >= FIRST_K2 {
        variant("js-es2015", Js, &["-target", "es2015", "-Xir-dce"]);
    }
    definitions
}

/// The built-in backends and the user's, which replace those of the same name.
fn definitions(config: &Config, release: &Release) -> Result<Vec<Definition>> {
    let mut definitions = built_in(release);
    for (name, user) in &config.backend {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.+".contains(c);
        ensure!(
            !name.is_empty() && name.chars().all(is_plain),
            "`{name}` cannot name a backend: use letters, digits and - _ . +"
        );
        let is_variant = Platform::ALL.iter().all(|platform| platform.name() != name);
        ensure!(
            is_variant || user.kind.name() == name,
            "the backend `{name}` cannot be of the kind `{}`; give it another name",
            user.kind
        );
        definitions.retain(|definition| definition.name != *name);
        definitions.push(Definition { name: name.clone(), is_variant, config: user.clone() });
    }
    definitions.sort_by_key(|definition| (definition.is_variant, definition.config.kind));
    Ok(definitions)
}

impl Backend {
    /// Whether its link costs seconds however small the program is.
    pub fn has_dear_link(&self) -> bool {
        matches!(self.platform, Platform::Js | Platform::Wasm) || native::optimises_the_whole(self)
    }

    fn new(definition: Definition, under_test: &Release) -> Result<Self> {
        let Definition { name, is_variant, config: BackendConfig { kind, kotlin, flags } } =
            definition;
        let Release(toolchain, capabilities) = match kotlin {
            Some(spec) => Release::prepare(&spec)?,
            None => under_test.clone(),
        };
        let version = &toolchain.build;
        ensure!(
            kind != Platform::Native || toolchain.native_home.is_some(),
            "Kotlin {} comes without Kotlin/Native",
            toolchain.spec
        );
        ensure!(
            kind != Platform::Wasm || toolchain.version >= FIRST_K2,
            "Kotlin {version} has no Wasm backend"
        );
        // The compiler would only warn, and the variant would test nothing.
        let is_unknown = |flag: &&String| {
            flag.starts_with('-') && !flag.starts_with("-XX") && !capabilities.has(kind, flag)
        };
        if let Some(flag) = flags.iter().find(is_unknown) {
            bail!("Kotlin {version} has no flag `{flag}` for {kind}");
        }
        let libraries = toolchain.libraries(kind)?;
        let run_tool = match kind {
            Platform::Native => native::find_llvm(&toolchain).map(Some),
            Platform::Jvm => Ok(None),
            Platform::Js => node(OLDEST_NODE_FOR_JS).map(Some),
            Platform::Wasm => node(OLDEST_NODE_FOR_WASM).map(Some),
        };
        Ok(Self {
            name,
            platform: kind,
            toolchain,
            flags,
            is_variant,
            cannot_run: run_tool.as_ref().err().map(|reason| format!("{reason:#}")),
            capabilities,
            libraries,
            run_tool: run_tool.unwrap_or_default(),
        })
    }

    /// The default backend of `platform` in the compiler that `spec` names.
    pub(super) fn default_of(spec: &str, platform: Platform) -> Result<Self> {
        Self::new(Definition::default_of(platform), &Release::prepare(spec)?)
    }

    /// Whether it is the JS backend from before the IR, which has no klibs.
    pub(super) fn is_old_js(&self) -> bool {
        self.platform == Platform::Js && self.toolchain.version < FIRST_WITH_JS_IR_BY_DEFAULT
    }

    /// Whether a language feature is on, by this compiler's default or by the backend's flags.
    pub fn has_feature(&self, name: &str) -> bool {
        let setting =
            |flag: &String| flag.strip_prefix("-XXLanguage:")?.strip_suffix(name).map(String::from);
        match self.flags.iter().rev().filter_map(setting).find(|sign| sign.len() == 1) {
            Some(sign) => sign == "+",
            None => self.capabilities.features.get(name) == Some(&true),
        }
    }

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.capabilities.has(self.platform, flag)
    }
}

impl Backends {
    /// Prepares the toolchains that `config` names.
    pub fn resolve(config: &Config) -> Result<Self> {
        let release = Release::prepare(&config.kotlin)?;
        let mut definitions = definitions(config, &release)?;
        let names: Vec<&str> = definitions.iter().map(|known| known.name.as_str()).collect();
        if let Some(unknown) = config.backends.iter().find(|name| !names.contains(&name.as_str())) {
            let (version, names) = (&release.0.build, names.join(", "));
            bail!("there is no backend `{unknown}` for Kotlin {version}; choose from {names}");
        }
        let is_chosen = !config.backends.is_empty();
        definitions.retain(|definition| !is_chosen || config.backends.contains(&definition.name));

        let (mut enabled, mut notices, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for definition in definitions {
            let (name, platform) = (definition.name.clone(), definition.config.kind);
            let is_required = is_chosen || config.backend.contains_key(&name);
            if !is_required && missing.contains(&platform) {
                continue;
            }
            match Backend::new(definition, &release) {
                Ok(backend) => enabled.push(backend),
                Err(error) if is_required => {
                    return Err(error).with_context(|| format!("cannot use the backend `{name}`"));
                }
                Err(error) => {
                    interrupt::check()?;
                    missing.push(platform);
                    notices.push(format!("{platform} is not checked: {error:#}"));
                }
            }
        }
        if enabled.is_empty() {
            return Err(anyhow!(notices.join("\n")).context("no backend can be used"));
        }
        for Backend { platform, cannot_run, .. } in &enabled {
            let notice = cannot_run
                .as_ref()
                .map(|reason| format!("{platform} programs are compiled but not run: {reason}"));
            notices.extend(notice.filter(|notice| !notices.contains(notice)));
        }
        Ok(Self { toolchain: release.0, enabled, notices })
    }
}
