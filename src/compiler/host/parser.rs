//! The JVM that parses programs with the compiler's own parser.
//!
//! It is apart from the JVMs that compile, so that parsing adds nothing to their coverage and a
//! text that the parser chokes on does not cost a warm compiler.

use crate::compiler::process::{Limits, Pool, Server, Workspace, java_command};
use crate::config::DEFAULT_KOTLIN;
use crate::syntax::{Program, RawTree, Tree};
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use serde::Serialize;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The largest program takes a second or two. Some nestings take exponential time.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(10), resident_bytes: 1 << 30 };

/// Starts a JVM on first use. Clones share the idle ones.
#[derive(Clone)]
pub struct Parser {
    kotlin: String,
    toolchain: OnceLock<Arc<Toolchain>>,
    servers: Pool<Server>,
    /// Last, so that it goes after the processes that use it.
    pub workspace: Workspace,
}

#[derive(Serialize)]
struct ParseRequest<'a> {
    files: Vec<&'a str>,
}

impl Parser {
    pub fn new(kotlin: &str, workspace: Workspace) -> Self {
        Self {
            kotlin: kotlin.into(),
            toolchain: OnceLock::new(),
            servers: Pool::default(),
            workspace,
        }
    }

    /// `None` if the parser gives up on the program. A syntax error is a node of the tree.
    pub fn parse(&self, program: &Program) -> Result<Option<Tree>> {
        let files = program.kotlin_files().map(|file| program.slice(file.span)).collect();
        let idle = self.servers.take(|_| Some(())).and_then(|it| it.if_fit(LIMITS.resident_bytes));
        let mut server = idle.map_or_else(|| self.start(), Ok)?;
        let reply = server.ask(&ParseRequest { files }, LIMITS, &self.workspace.meter)?;
        let Ok::<Vec<Option<RawTree>>, _>(trees) = reply else { return Ok(None) };
        self.servers.put(server);
        let mut nodes = Vec::new();
        for (file, tree) in program.kotlin_files().zip(trees) {
            let Some(tree) = tree else { return Ok(None) };
            nodes.extend(tree.read(program, file.span, &[])?.0);
        }
        Ok(Tree::new(program, nodes).ok())
    }

    fn start(&self) -> Result<Server> {
        let toolchain = match self.toolchain.get() {
            Some(toolchain) => toolchain.clone(),
            None => typing_toolchain(&self.kotlin)?,
        };
        let toolchain = self.toolchain.get_or_init(|| toolchain);
        let directory = self.workspace.subdirectory()?;
        let mut command = java_command(directory.path())?;
        command.args(["-Xms16m", "-Xmx512m", "-XX:TieredStopAtLevel=1"]);
        command.args(toolchain.archive_options(&toolchain.class_path)).arg("-cp");
        let class_path = toolchain.class_path.iter().chain([&toolchain.host_jar]);
        command.arg(std::env::join_paths(class_path)?).arg("tce.host.Parser");
        Server::start(command, directory, &self.workspace.meter)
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
