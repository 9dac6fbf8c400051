//! The `// NAME: value` comments of the compiler's test data.

use super::additions::{Additions, LIBRARY, PLUGIN};
use super::conditions::{Configuration, OnNative, on_native};
use super::{Platform, Platforms, free_flags};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Says that `box()` need not return `OK`, since a mutation may have changed the meaning.
pub const NOT_SELF_CHECKING: &str = "TCE_NOT_SELF_CHECKING";
/// Says that the program must never be run.
pub const COMPILE_ONLY: &str = "TCE_COMPILE_ONLY";
/// Says that the program uses no permitted difference, so that none can excuse it.
pub const PORTABLE: &str = "TCE_PORTABLE";
/// Says that the program is valid, so that a rejection is the compiler's fault.
pub const MUST_COMPILE: &str = "TCE_MUST_COMPILE";
/// Names flags for the compiler.
pub const FLAGS: &str = "TCE_FLAGS";
/// Says that the directives after a `MODULE` line are for the whole program all the same.
pub const SHARED_DIRECTIVES: &str = "TCE_SHARED_DIRECTIVES";

/// The message of the `AssertionError` that a form throws where no correct compiler can take it.
pub const WRONG_BRANCH: &str = "tce: wrong branch";

/// Directives that select a mode of the compiler which the test depends on.
const MODES: [&str; 7] = [
    "JVM_TARGET",
    "LAMBDAS",
    "SAM_CONVERSIONS",
    "STRING_CONCAT",
    "JVM_DEFAULT_MODE",
    "ASSERTIONS_MODE",
    "WHEN_EXPRESSIONS",
];
/// Modes that take no value.
const MODE_SWITCHES: [&str; 7] = [
    "DISABLE_PARAM_ASSERTIONS",
    "DISABLE_CALL_ASSERTIONS",
    "NO_UNIFIED_NULL_CHECKS",
    "PARAMETERS_METADATA",
    "EMIT_JVM_TYPE_ANNOTATIONS",
    "INHERIT_MULTIFILE_PARTS",
    "SANITIZE_PARENTHESES",
];
const LANGUAGE_SETTINGS: [&str; 3] = ["LANGUAGE", "LANGUAGE_VERSION", "API_VERSION"];

/// The names of the directives that are read, each with whether it takes a value.
pub fn known_directives() -> impl Iterator<Item = (&'static str, bool)> {
    let switches = [
        NOT_SELF_CHECKING,
        COMPILE_ONLY,
        PORTABLE,
        MUST_COMPILE,
        SHARED_DIRECTIVES,
        "WITH_REFLECT",
        "IGNORE_NATIVE",
        "DISABLE_NATIVE",
    ];
    let with_values = [
        LIBRARY,
        PLUGIN,
        FLAGS,
        "FILE",
        "MODULE",
        "OPT_IN",
        "USE_EXPERIMENTAL",
        "TARGET_BACKEND",
        "DONT_TARGET_EXACT_BACKEND",
        "IGNORE_BACKEND",
        "IGNORE_BACKEND_K2",
        "IGNORE_BACKEND_FIR",
        "IGNORE_BACKEND_WITHOUT_CHECK",
        "JDK_KIND",
        "FREE_COMPILER_ARGS",
    ];
    let with_values = with_values.into_iter().chain(LANGUAGE_SETTINGS).chain(MODES);
    let switches = switches.into_iter().chain(MODE_SWITCHES).map(|name| (name, false));
    switches.chain(with_values.map(|name| (name, true)))
}

/// What a program asks of the compiler. Programs with equal flags can share a compile.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Flags {
    /// Language features, on (`true`) or off.
    pub features: BTreeMap<String, bool>,
    pub language_version: Option<String>,
    pub api_version: Option<String>,
    pub opt_ins: BTreeSet<String>,
    /// Directive name to value, such as `LAMBDAS` to `CLASS`.
    pub modes: BTreeMap<String, String>,
    /// Whether `kotlin-reflect` belongs on the JVM class path.
    pub reflect: bool,
    pub additions: Additions,
    /// Flags for each platform that has them, each with its value.
    pub free: Vec<Vec<String>>,
    /// The flags of each module, if they differ. Then a feature is on above only if it is in all.
    pub by_module: Vec<Flags>,
}

impl Flags {
    pub fn of_module(&self, module: usize) -> &Self {
        self.by_module.get(module).unwrap_or(self)
    }

    /// The directives for its libraries, plugins and free flags, without their slashes.
    pub fn set_up(&self) -> Vec<String> {
        let free = self.free.iter().map(|flag| format!("{FLAGS}: {}", flag.join(" ")));
        self.additions.directives().into_iter().chain(free).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Directive<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl<'a> Directive<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^//[ \t]*!?([A-Z][A-Z0-9_]+)[ \t]*(?::(.*))?$").expect("valid pattern")
        });
        let line = line.trim();
        if !line.starts_with("//") {
            return None;
        }
        let parts = PATTERN.captures(line)?;
        let value = parts.get(2).map_or("", |value| value.as_str().trim());
        Some(Self { name: parts.get(1)?.as_str(), value })
    }

    fn values(self) -> impl Iterator<Item = &'a str> {
        self.value.split([',', ' ', '\t']).filter(|value| !value.is_empty())
    }

    fn platforms(self) -> Platforms {
        self.values().map(platforms_named).fold(Platforms::NONE, Platforms::union)
    }

    /// Whether the compiler's tests apply it to one module, if it follows that module's line.
    pub fn can_be_of_a_module(self) -> bool {
        [&LANGUAGE_SETTINGS[..], &MODES, &MODE_SWITCHES].iter().any(|it| it.contains(&self.name))
    }
}

const ES2015: &str = "JS_IR_ES6";
const NATIVE: Platforms = Platforms::only(Platform::Native);

fn platforms_named(backend: &str) -> Platforms {
    match backend {
        "ANY" => Platforms::ALL,
        "JVM" | "JVM_IR" => Platforms::only(Platform::Jvm),
        "JS" | "JS_IR" | "JS_IR_ES6" => Platforms::only(Platform::Js),
        "WASM" | "WASM_JS" => Platforms::only(Platform::Wasm),
        "NATIVE" => Platforms::only(Platform::Native),
        _ => Platforms::NONE,
    }
}

/// The sum of a program's directives, other than those that divide it into files and modules.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Directives {
    pub flags: Flags,
    targeted: Option<Platforms>,
    excluded: Platforms,
    pub ignored: Platforms,
    pub excluded_configurations: BTreeSet<Configuration>,
    targets_es5: bool,
    /// The oldest JDK that has all that the program uses.
    pub jdk: Option<u32>,
    pub shares_directives: bool,
    pub not_self_checking: bool,
    pub compile_only: bool,
    pub portable: bool,
    pub must_compile: bool,
}

impl Directives {
    /// Takes in one directive. Those that only concern the compiler's test runner are passed over.
    pub fn add(&mut self, directive: Directive) -> Result<(), String> {
        let first = || directive.values().next().map(plain_word).transpose();
        match directive.name {
            "LANGUAGE" => {
                for feature in directive.values() {
                    let (name, on) = match feature.split_at_checked(1) {
                        Some(("+", name)) => (name, true),
                        Some(("-", name)) => (name, false),
                        _ => {
                            return Err(format!(
                                "the feature `{feature}` needs a + or - before it"
                            ));
                        }
                    };
                    self.flags.features.insert(plain_word(name)?, on);
                }
            }
            "LANGUAGE_VERSION" => self.flags.language_version = first()?,
            "API_VERSION" => self.flags.api_version = first()?,
            "OPT_IN" | "USE_EXPERIMENTAL" => {
                for marker in directive.values() {
                    self.flags.opt_ins.insert(plain_word(marker)?);
                }
            }
            "WITH_REFLECT" => self.flags.reflect = true,
            "TARGET_BACKEND" => {
                self.targeted =
                    Some(self.targeted.unwrap_or_default().union(directive.platforms()));
                let is_es5 = |it: &str| it != ES2015 && platforms_named(it).contains(Platform::Js);
                self.targets_es5 |= directive.values().any(is_es5);
            }
            "DONT_TARGET_EXACT_BACKEND" => {
                self.excluded = self.excluded.union(self.whole_platforms(directive));
            }
            "IGNORE_BACKEND"
            | "IGNORE_BACKEND_K2"
            | "IGNORE_BACKEND_FIR"
            | "IGNORE_BACKEND_WITHOUT_CHECK" => {
                self.ignored = self.ignored.union(self.whole_platforms(directive));
            }
            "IGNORE_NATIVE" | "DISABLE_NATIVE" => match on_native(directive.value) {
                OnNative::Always => self.ignored = self.ignored.union(NATIVE),
                OnNative::WhenOptimised => {
                    self.excluded_configurations.insert(Configuration::Optimised);
                }
                OnNative::Never => {}
            },
            "JDK_KIND" => {
                self.jdk = directive.value.rsplit('_').next().and_then(|it| it.parse().ok())
            }
            LIBRARY => add_new(&mut self.flags.additions.libraries, [directive.value.parse()?]),
            PLUGIN => add_new(&mut self.flags.additions.plugins, [directive.value.parse()?]),
            FLAGS => add_new(&mut self.flags.free, free_flags::parse(directive.value)?),
            // Native's tests use it, and some for flags that no program may name here.
            "FREE_COMPILER_ARGS" => match free_flags::parse(directive.value) {
                Ok(flags) => add_new(&mut self.flags.free, flags),
                Err(_) => self.ignored = self.ignored.union(NATIVE),
            },
            SHARED_DIRECTIVES => self.shares_directives = true,
            NOT_SELF_CHECKING => self.not_self_checking = true,
            COMPILE_ONLY => self.compile_only = true,
            PORTABLE => self.portable = true,
            MUST_COMPILE => self.must_compile = true,
            mode if MODES.contains(&mode) => {
                self.flags.modes.extend(first()?.map(|value| (mode.to_owned(), value)));
            }
            mode if MODE_SWITCHES.contains(&mode) => {
                self.flags.modes.insert(mode.into(), "ON".into());
            }
            _ => {}
        }
        Ok(())
    }

    /// The platforms that an exclusion names. `JS_IR_ES6` is only one configuration of its own.
    fn whole_platforms(&mut self, directive: Directive) -> Platforms {
        let (partial, whole): (Vec<_>, Vec<_>) = directive.values().partition(|&it| it == ES2015);
        self.excluded_configurations.extend(partial.first().map(|_| Configuration::Es2015));
        whole.into_iter().map(platforms_named).fold(Platforms::NONE, Platforms::union)
    }

    pub fn excludes(&self, configuration: Configuration) -> bool {
        self.excluded_configurations.contains(&configuration)
            || configuration == Configuration::Es5 && self.targeted.is_some() && !self.targets_es5
    }

    pub fn targeted(&self) -> Platforms {
        self.targeted.unwrap_or(Platforms::ALL).without(self.excluded)
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, values: impl IntoIterator<Item = T>) {
    for value in values {
        if !list.contains(&value) {
            list.push(value);
        }
    }
}

/// Values end up on a compiler's command line and in scripts, so they must be inert there.
fn plain_word(value: &str) -> Result<String, String> {
    let is_plain = value.starts_with(|c: char| c.is_alphanumeric())
        && value.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    if is_plain {
        Ok(value.to_owned())
    } else {
        Err(format!("`{value}` is not a name or a version"))
    }
}
