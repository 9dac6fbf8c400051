//! One backend, and what follows from its compiler and flags.

use super::capabilities::Capabilities;
use crate::config::Treatment;
use crate::syntax::Platform;
use crate::toolchain::{Toolchain, Version};
use std::path::PathBuf;
use std::sync::Arc;

const FIRST_WITH_JS_IR_BY_DEFAULT: Version = Version(1, 9, 0);
/// Earlier Wasm linkers cannot be told to leave out the phase that calls `main`.
const FIRST_WITH_WASM_PHASES: Version = Version(2, 2, 0);
pub const FIRST_K2: Version = Version(2, 0, 0);
pub const RELEASE_CACHE: &str = "-Xbinary=enableReleaseBinaryCache";
/// The flag of the compiler's JVM that makes its own assertions crashes too.
pub const ASSERTIONS: &str = "-ea";
/// The flags that turn bad IR, bad bytecode and bad links into crashes.
pub const VERIFICATION: [&str; 3] =
    ["-Xverify-ir=error", "-Xvalidate-bytecode", "-Xpartial-linkage-loglevel=error"];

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
    pub treatment: Treatment,
    /// What builds every module but the last, if this backend does not.
    pub(in crate::compiler) library_backend: Option<Arc<Backend>>,
    /// The jar that walks programs with reflection, if that is its treatment.
    pub(in crate::compiler) walker: Option<PathBuf>,
    /// Why its programs cannot be run on this machine, if they cannot.
    pub cannot_run: Option<String>,
    /// Flags that the harness passes to every other compile, but not to this backend's.
    pub(in crate::compiler) omitted: Vec<String>,
    pub(in crate::compiler) capabilities: Arc<Capabilities>,
    /// The standard library, then `kotlin.test`, then on the JVM `kotlin-reflect`.
    pub(in crate::compiler) libraries: Vec<PathBuf>,
    /// What running takes besides a JVM: the root of LLVM for Native, else Node.
    pub(in crate::compiler) run_tool: Option<PathBuf>,
}

impl Backend {
    /// Whether it is one of the oracles that do more with a program than compile and run it.
    pub fn is_oracle(&self) -> bool {
        self.treatment != Treatment::None
    }

    /// Whether the compiler gets another text than the program's.
    pub(in crate::compiler) fn rewrites(&self) -> bool {
        matches!(self.treatment, Treatment::Export | Treatment::Modules)
    }

    pub(in crate::compiler) fn untreated(&self) -> Self {
        Self { treatment: Treatment::None, library_backend: None, walker: None, ..self.clone() }
    }

    /// The same backend without these of the harness's flags, such as [`VERIFICATION`].
    pub fn without(&self, flags: &[&str]) -> Self {
        Self { omitted: flags.iter().map(|&flag| flag.into()).collect(), ..self.clone() }
    }

    pub(in crate::compiler) fn omits(&self, flag: &str) -> bool {
        self.omitted.iter().any(|omitted| omitted == flag)
    }

    /// Node, if its programs run on that.
    pub fn node(&self) -> Option<&PathBuf> {
        self.run_tool.as_ref().filter(|_| self.platform != Platform::Native)
    }

    /// Whether its link costs seconds however small the program is.
    pub fn has_expensive_link(&self) -> bool {
        matches!(self.platform, Platform::Js | Platform::Wasm) || self.optimises_the_whole()
    }

    pub(in crate::compiler) fn is_optimised(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-opt")
    }

    /// Whether Native compiles the standard library with each program, as for a release, so that
    /// devirtualisation and escape analysis see the whole.
    pub(in crate::compiler) fn optimises_the_whole(&self) -> bool {
        self.is_optimised() && self.flags.contains(&format!("{RELEASE_CACHE}=false"))
    }

    pub(in crate::compiler) fn compiler_class(&self) -> &'static str {
        self.capabilities.compiler_class(self.platform)
    }

    /// Whether it is the JS backend from before the IR, which has no klibs.
    pub(in crate::compiler) fn is_old_js(&self) -> bool {
        self.platform == Platform::Js && self.toolchain.version < FIRST_WITH_JS_IR_BY_DEFAULT
    }

    /// Whether any `main` of a batch runs as the batch loads.
    pub(in crate::compiler) fn always_runs_main(&self) -> bool {
        self.platform == Platform::Wasm && self.toolchain.version < FIRST_WITH_WASM_PHASES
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

    pub(in crate::compiler) fn has_flag(&self, flag: &str) -> bool {
        self.capabilities.has(self.platform, flag)
    }
}
