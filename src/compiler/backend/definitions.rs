//! The table of built-in backends, and the user's own.

use super::capabilities::Capabilities;
use super::model::FIRST_K2;
use crate::config::{BackendConfig, Config, Treatment};
use crate::syntax::Platform;
use crate::toolchain::Version;
use anyhow::{Result, ensure};

const FIRST_WITH_JVM_IR_BY_DEFAULT: Version = Version(1, 5, 0);

/// A backend before its tools have been looked for.
pub struct Definition {
    pub name: String,
    pub is_variant: bool,
    pub config: BackendConfig,
}

impl Definition {
    fn new(name: &str, kind: Platform, is_variant: bool, flags: &[&str]) -> Self {
        let flags = flags.iter().map(|&flag| flag.into()).collect();
        Self { name: name.into(), is_variant, config: BackendConfig::new(kind, flags) }
    }

    pub fn default_of(platform: Platform) -> Self {
        Self::new(platform.name(), platform, false, &[])
    }
}

/// The backends that come with `tce`, without the variants whose flags this release lacks.
fn built_in(version: Version, capabilities: &Capabilities) -> Vec<Definition> {
    use Platform::{Js, Jvm, Native};
    let mut definitions = Vec::from(Platform::ALL.map(Definition::default_of));
    if version < FIRST_WITH_JVM_IR_BY_DEFAULT {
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
    if version >= FIRST_K2 {
        variant("js-es2015", Js, &["-target", "es2015", "-Xir-dce"]);
    }
    let mut treated = |name, platform, treatment, flags: &[&str]| {
        let mut definition = Definition::new(name, platform, true, flags);
        definition.config.treatment = treatment;
        definitions.push(definition);
    };
    treated("jvm-reflect", Jvm, Treatment::Reflect, &[]);
    treated("jvm-modules", Jvm, Treatment::Modules, &[]);
    if version >= FIRST_K2 {
        // Without it, the linker refuses an exported Long and names no file.
        let big_longs = ["-Xes-long-as-bigint"].into_iter().filter(|it| capabilities.has(Js, it));
        treated("js-export", Js, Treatment::Export, &Vec::from_iter(big_longs));
    }
    definitions
}

/// The built-in backends and the user's, which replace those of the same name.
pub fn definitions(
    config: &Config,
    version: Version,
    capabilities: &Capabilities,
) -> Result<Vec<Definition>> {
    let mut definitions = built_in(version, capabilities);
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
        let wanted = match user.treatment {
            Treatment::Reflect => Platform::Jvm,
            Treatment::Export => Platform::Js,
            Treatment::None | Treatment::Modules => user.kind,
        };
        ensure!(
            user.kind == wanted,
            "the oracle of the backend `{name}` needs the kind `{wanted}`"
        );
        ensure!(
            is_variant || user.treatment == Treatment::None,
            "the backend `{name}` cannot have an oracle; give it another name"
        );
        ensure!(
            user.library_kotlin.is_none() || user.treatment == Treatment::Modules,
            "the backend `{name}` has a `library_kotlin`, which needs `oracle = \"modules\"`"
        );
        definitions.retain(|definition| definition.name != *name);
        definitions.push(Definition { name: name.clone(), is_variant, config: user.clone() });
    }
    definitions.sort_by_key(|definition| (definition.is_variant, definition.config.kind));
    Ok(definitions)
}
