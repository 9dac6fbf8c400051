//! Backends as data.

use crate::config::Config;
use crate::syntax::Platform;
use crate::toolchain::Toolchain;
use anyhow::Result;
use std::sync::Arc;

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

impl Backends {
    /// Prepares the toolchains that `config` names.
    pub fn resolve(_config: &Config) -> Result<Self> {
        anyhow::bail!("not built yet")
    }
}
