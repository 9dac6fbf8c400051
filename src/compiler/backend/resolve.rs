//! From definitions to backends that are ready to use, with their toolchains and tools.

use super::capabilities::Capabilities;
use super::class_path;
use super::definitions::{Definition, definitions};
use super::llvm::find_llvm;
use super::model::{Backend, FIRST_K2};
use crate::config::{BackendConfig, Config, Treatment};
use crate::interrupt;
use crate::syntax::Platform;
use crate::toolchain::{Toolchain, node};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::sync::Arc;

const OLDEST_NODE_FOR_JS: u32 = 16;
const OLDEST_NODE_FOR_WASM: u32 = 22;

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

impl Backend {
    fn new(definition: Definition, under_test: &Release) -> Result<Self> {
        let Definition { name, is_variant, config } = definition;
        let BackendConfig { kind, kotlin, flags, treatment, library_kotlin } = config;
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
        if let Some(absent) = class_path::split(kind, &flags).1.iter().find(|it| !it.exists()) {
            bail!("its flags name the library {}, which is not there", absent.display());
        }
        let libraries = toolchain.libraries(kind)?;
        let library_backend =
            library_kotlin.map(|spec| default_backend(&spec, kind)).transpose()?;
        let walker =
            (treatment == Treatment::Reflect).then(|| toolchain.reflection_jar()).transpose()?;
        let run_tool = match kind {
            Platform::Native => find_llvm(&toolchain).map(Some),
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
            treatment,
            library_backend: library_backend.map(Arc::new),
            walker,
            cannot_run: run_tool.as_ref().err().map(|reason| format!("{reason:#}")),
            omitted: vec![],
            capabilities,
            libraries,
            run_tool: run_tool.unwrap_or_default(),
        })
    }
}

/// The default backend of `platform` in the compiler that `spec` names.
pub fn default_backend(spec: &str, platform: Platform) -> Result<Backend> {
    Backend::new(Definition::default_of(platform), &Release::prepare(spec)?)
}

impl Backends {
    /// Prepares the toolchains that `config` names.
    pub fn resolve(config: &Config) -> Result<Self> {
        let release = Release::prepare(&config.kotlin)?;
        let mut definitions = definitions(config, release.0.version, &release.1)?;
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
            let is_oracle = definition.config.treatment != Treatment::None;
            let is_required = is_chosen || config.backend.contains_key(&name);
            if !is_required && missing.contains(&platform) {
                continue;
            }
            match Backend::new(definition, &release) {
                Ok(backend) => enabled.push(backend),
                Err(error) if is_required => {
                    return Err(error).with_context(|| format!("cannot use the backend `{name}`"));
                }
                Err(error) if is_oracle => {
                    interrupt::check()?;
                    notices.push(format!("{name} is not checked: {error:#}"));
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
        leave_out_for_additions(config, &mut enabled, &mut notices)?;
        for Backend { platform, cannot_run, .. } in &enabled {
            let notice = cannot_run
                .as_ref()
                .map(|reason| format!("{platform} programs are compiled but not run: {reason}"));
            notices.extend(notice.filter(|notice| !notices.contains(notice)));
        }
        Ok(Self { toolchain: release.0, enabled, notices })
    }
}

/// Fetches the settings' libraries and plugins, and drops the backends that a library is not for.
fn leave_out_for_additions(
    config: &Config,
    enabled: &mut Vec<Backend>,
    notices: &mut Vec<String>,
) -> Result<()> {
    let (wanted, mut reasons) = (config.additions()?, Vec::new());
    for backend in std::mem::take(enabled) {
        match backend.toolchain.additions(backend.platform, &wanted) {
            Ok(_) => enabled.push(backend),
            Err(absent) if absent.is_for_others => {
                let reason = format!("{} is not checked: {absent}", backend.platform);
                reasons.extend(Some(reason).filter(|it| !reasons.contains(it)));
            }
            Err(broken) => return interrupt::check().map_err(Into::into).and(Err(broken.into())),
        }
    }
    ensure!(!enabled.is_empty(), "no backend can be used: {}", reasons.join("; "));
    notices.extend(reasons);
    Ok(())
}
