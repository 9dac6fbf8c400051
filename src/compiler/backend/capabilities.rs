//! What one release of the compiler understands, as it says itself.

use crate::compiler::host::{CompilerHost, HostRequest};
use crate::files::write_atomically;
use crate::syntax::Platform;
use crate::toolchain::Toolchain;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const NATIVE: &str = "cli.bc.K2Native";
const JVM: &str = "cli.jvm.K2JVMCompiler";
const JS: &str = "cli.js.K2JSCompiler";
const WASM: &str = "cli.js.KotlinWasmCompiler";

#[derive(Serialize, Deserialize)]
pub struct Capabilities {
    /// For each compiler class, its flags and what values they take.
    flags: BTreeMap<String, BTreeMap<String, String>>,
    /// Each language feature, and whether it is on by default.
    pub features: BTreeMap<String, bool>,
    pub language_versions: BTreeSet<String>,
}

impl std::fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Capabilities").finish_non_exhaustive()
    }
}

impl Capabilities {
    /// Asks the compiler on first use.
    pub fn of(toolchain: &Toolchain) -> Result<Self> {
        let path = toolchain.derived.join("capabilities.json");
        let cached = std::fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(cached) = cached {
            return Ok(cached);
        }
        let request = HostRequest::Describe { compilers: &[NATIVE, JVM, JS, WASM] };
        let found = CompilerHost::ask_once(toolchain, &request)?;
        // A read-only cache only costs asking again.
        let _ = write_atomically(&path, serde_json::to_vec(&found)?);
        Ok(found)
    }

    /// The entry point for `platform`, below `org.jetbrains.kotlin`.
    pub fn compiler_class(&self, platform: Platform) -> &'static str {
        match platform {
            Platform::Native => NATIVE,
            Platform::Jvm => JVM,
            Platform::Wasm if self.has_wasm_compiler() => WASM,
            Platform::Js | Platform::Wasm => JS,
        }
    }

    /// Older releases reach Wasm through a flag of the JS compiler.
    pub fn has_wasm_compiler(&self) -> bool {
        self.flags.contains_key(WASM)
    }

    /// The values that `flag` takes, in the words of the compiler's help; empty for a switch.
    pub fn values_of(&self, platform: Platform, flag: &str) -> Option<&str> {
        let name = flag.split('=').next()?;
        self.flags.get(self.compiler_class(platform))?.get(name).map(String::as_str)
    }

    /// Takes `-name` or `-name=value`.
    pub fn has(&self, platform: Platform, flag: &str) -> bool {
        self.values_of(platform, flag).is_some()
    }
}
