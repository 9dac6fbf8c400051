//! One thread's compilers and runners.

use super::{Backend, Outcome};
use crate::config::Config;
use crate::syntax::Program;
use crate::types::Declarations;
use anyhow::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Only as far as diagnostics and types need: to a klib, or to class files.
    Check,
    /// Through every lowering and code generation. Needs no clang or Node.
    Compile,
    /// Also link and run `box()`.
    Run,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    pub stage: Stage,
    pub coverage: bool,
    pub types: bool,
    /// Each program alone, in its own packages, on the stock compiler without probes or plugin.
    pub pristine: bool,
}

impl Request {
    pub fn to(stage: Stage) -> Self {
        Self { stage, coverage: false, types: false, pristine: false }
    }
}

/// Starts child processes on first use, replaces those that die, and ends them when dropped.
pub struct Session {}

impl Session {
    /// For a command: quick to start, on the stock compiler unless coverage is asked for.
    pub fn new(_config: &Config) -> Result<Self> {
        Ok(Self {})
    }

    /// For a campaign: tuned for a long life, with all but pristine requests on the one
    /// instrumented compiler, so that one JVM is kept warm.
    pub fn for_campaign(_config: &Config) -> Result<Self> {
        Ok(Self {})
    }

    /// An outcome a program, in order. Takes any number and mix of programs and batches them.
    /// An error means a broken set-up or an interrupt, never a bad program.
    pub fn compile(
        &mut self,
        _backend: &Backend,
        _programs: &[&Program],
        _request: Request,
    ) -> Result<Vec<Outcome>> {
        anyhow::bail!("not built yet")
    }

    /// The backend's standard library, as the type plugin reports it. Cached on disk.
    pub fn library(&mut self, _backend: &Backend) -> Result<Declarations> {
        anyhow::bail!("not built yet")
    }
}
