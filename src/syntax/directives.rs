//! The `// NAME: value` comments of the compiler's test data.

use super::{Platform, Platforms};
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

/// The message of the `AssertionError` that a form throws where no correct compiler can take it.
pub const WRONG_BRANCH: &str = "tce: wrong branch";

/// Directives that select a mode of the compiler which the test depends on.
const MODES: [&str; 6] = [
    "JVM_TARGET",
    "LAMBDAS",
    "SAM_CONVERSIONS",
    "STRING_CONCAT",
    "JVM_DEFAULT_MODE",
    "ASSERTIONS_MODE",
];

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
}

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
            }
            "DONT_TARGET_EXACT_BACKEND" => {
                self.excluded = self.excluded.union(directive.platforms())
            }
            "IGNORE_BACKEND"
            | "IGNORE_BACKEND_K2"
            | "IGNORE_BACKEND_FIR"
            | "IGNORE_BACKEND_WITHOUT_CHECK" => {
                self.ignored = self.ignored.union(directive.platforms());
            }
            NOT_SELF_CHECKING => self.not_self_checking = true,
            COMPILE_ONLY => self.compile_only = true,
            PORTABLE => self.portable = true,
            MUST_COMPILE => self.must_compile = true,
            mode if MODES.contains(&mode) => {
                self.flags.modes.extend(first()?.map(|value| (mode.to_owned(), value)));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn targeted(&self) -> Platforms {
        self.targeted.unwrap_or(Platforms::ALL).without(self.excluded)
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
