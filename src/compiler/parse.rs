//! The JVM that parses programs with the compiler's own parser.
//!
//! It is apart from the JVMs that compile, so that parsing adds nothing to their coverage and a
//! text that the parser chokes on does not cost a warm compiler.

use super::host::java_command;
use super::process::{CpuMeter, Limits, Worker};
use super::scratch::Scratch;
use crate::config::DEFAULT_KOTLIN;
use crate::syntax::{Program, RawTree, Tree};
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use std::sync::Arc;
use std::time::Duration;

/// The largest program takes a second or two. Some nestings take exponential time.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(10), resident_bytes: 1 << 30 };

/// Starts its JVM on first use.
pub struct Parser {
    kotlin: String,
    toolchain: Option<Arc<Toolchain>>,
    worker: Option<Worker>,
}

impl Parser {
    pub fn new(kotlin: &str) -> Self {
        Self { kotlin: kotlin.into(), toolchain: None, worker: None }
    }

    /// `None` if the parser gives up on the program. A syntax error is a node of the tree.
    pub fn parse(
        &mut self,
        program: &Program,
        scratch: &Scratch,
        meter: &CpuMeter,
    ) -> Result<Option<Tree>> {
        let texts: Vec<_> = program.kotlin_files().map(|file| program.slice(file.span)).collect();
        let mut worker = match self.worker.take().and_then(|mut it| it.is_alive().then_some(it)) {
            Some(worker) => worker,
            None => self.start(scratch, meter)?,
        };
        let Ok(answer) = worker.ask(&texts, LIMITS)? else { return Ok(None) };
        self.worker = Some(worker);
        let json = answer.last().and_then(|done| done.get(1)).context("the parser gave no tree")?;
        let trees: Vec<Option<RawTree>> = serde_json::from_str(json)?;
        let mut nodes = Vec::new();
        for (file, tree) in program.kotlin_files().zip(trees) {
            let Some(tree) = tree else { return Ok(None) };
            nodes.extend(tree.read(program, file.span, &[])?.0);
        }
        Ok(Tree::new(program, nodes).ok())
    }

    fn start(&mut self, scratch: &Scratch, meter: &CpuMeter) -> Result<Worker> {
        let toolchain = match &self.toolchain {
            Some(toolchain) => toolchain,
            None => self.toolchain.insert(typing_toolchain(&self.kotlin)?),
        };
        let directory = scratch.subdirectory()?;
        let mut command = java_command(directory.path())?;
        command.args(["-Xms16m", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp"]);
        let class_path = toolchain.class_path.iter().chain([&toolchain.host_jar]);
        command.arg(std::env::join_paths(class_path)?).arg("tce.host.Parser");
        Worker::start(command, directory, meter)
            .with_context(|| format!("cannot start the parser of Kotlin {}", toolchain.spec))
    }
}

/// The compiler that types programs also parses them, so that both give the same tree.
fn typing_toolchain(kotlin: &str) -> Result<Arc<Toolchain>> {
    let toolchain = Toolchain::prepare(kotlin)?;
    match toolchain.plugin_jar {
        Some(_) => Ok(toolchain),
        None => Toolchain::prepare(DEFAULT_KOTLIN),
    }
}
