//! Finding out which of the compiler's classes are worth a class-data archive.

use super::backend::Backends;
use super::batch::ordinary_code;
use super::build::{Compilers, Options};
use super::host::{CompilerHost, HostKind};
use super::plan::Prepared;
use super::process::Workspace;
use super::request::{Request, Stage};
use super::tuning::COLD_START;
use crate::syntax::Program;
use crate::toolchain::Task;
use anyhow::Result;

/// Writes the archives for the stock and the instrumented compiler, unless they exist. They hold
/// what one compile on each platform loads, and save each later JVM about two seconds.
pub fn archive_classes(Backends { toolchain, enabled, .. }: &Backends) -> Result<()> {
    let class_paths = [toolchain.class_path.clone(), toolchain.instrumented_class_path()?];
    if class_paths.iter().all(|it| !toolchain.archive_options(it).is_empty()) {
        return Ok(());
    }
    let _task = Task::start(format!("archiving the classes of Kotlin {}", toolchain.build));
    let workspace = Workspace::new()?;
    let directory = workspace.subdirectory()?;
    let list = directory.path().join("classes");
    let fingerprint = toolchain.fingerprint.clone();
    let kind = HostKind { fingerprint, is_instrumented: true, ..HostKind::default() };
    let mut compilers = Compilers::new(COLD_START, workspace.clone());
    compilers.campaign_on = Some(toolchain.spec.clone());
    compilers.hosts.put(CompilerHost::start(toolchain, kind, &workspace, Some(&list))?);
    let program = Program::parse(ordinary_code(100))?;
    let prepared = Prepared::new(&program);
    for backend in enabled.iter().filter(|it| !it.is_variant && it.toolchain.spec == toolchain.spec)
    {
        let stage = if backend.has_expensive_link() { Stage::Check } else { Stage::Compile };
        let request = Request { types: toolchain.plugin_jar.is_some(), ..Request::to(stage) };
        compilers.build_and_link(Options::new(backend, request), &[(&prepared).into()])?;
    }
    drop(compilers);
    class_paths.iter().try_for_each(|it| toolchain.write_archive(it, &list))
}
