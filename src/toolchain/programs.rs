//! The programs that we expect the machine to have.

use super::cache::Cache;
use super::task::output_of;
use crate::bundle::Bundle;
use crate::config::variable;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const OLDEST_JDK: u32 = 11;
const JDK_CURE: &str =
    "install a JDK (17 is tested; on Debian, `apt install default-jdk-headless`) or set JAVA_HOME";

fn on_path(name: &str) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path)
        .map(|directory| directory.join(name))
        .filter(|file| file.is_file())
        .collect()
}

/// Where `scripts/install-tools` puts what the system's packages lack.
fn installed_by_script(tool: &str) -> Option<PathBuf> {
    Some(Cache::location().ok()?.join("tools").join(tool))
}

fn bundled(tool: &str) -> Option<PathBuf> {
    Bundle::own()?.part(tool)
}

/// The first number that `program --version` prints.
fn major_version(program: &Path) -> Option<u32> {
    let output =
        output_of(Command::new(program).arg("--version").env_remove("JAVA_TOOL_OPTIONS")).ok()?;
    let words =
        output.split_whitespace().filter_map(|word| word.trim_start_matches('v').split('.').next());
    words.filter_map(|word| word.parse().ok()).next()
}

/// `java`, `javac` or `jar`.
pub fn jdk_tool(name: &str) -> Result<PathBuf> {
    if let Some(home) = bundled("jdk") {
        return Ok(home.join("bin").join(name));
    }
    if let Some(home) = variable("JAVA_HOME") {
        let tool = Path::new(&home).join("bin").join(name);
        ensure!(tool.is_file(), "JAVA_HOME is {home}, which has no bin/{name}; {JDK_CURE}");
        return Ok(tool);
    }
    on_path(name).into_iter().next().with_context(|| format!("`{name}` was not found; {JDK_CURE}"))
}

/// The `java` launcher.
pub fn java() -> Result<PathBuf> {
    jdk_tool("java")
}

/// The major version of [`java`]; 0 if it does not say.
pub fn java_version() -> Result<u32> {
    static VERSION: OnceLock<u32> = OnceLock::new();
    let java = java()?;
    Ok(*VERSION.get_or_init(|| major_version(&java).unwrap_or(0)))
}

/// Fails unless a JDK can build the harness.
pub fn require_jdk() -> Result<()> {
    jdk_tool("javac")?;
    let java = java()?;
    let is_recent = java_version()? >= OLDEST_JDK;
    ensure!(is_recent, "{} is not Java {OLDEST_JDK} or later; {JDK_CURE}", java.display());
    Ok(())
}

pub fn maven() -> Result<PathBuf> {
    let found = on_path("mvn").into_iter().next();
    found.context("`mvn` was not found; install Maven (on Debian, `apt install maven`), or give --kotlin a directory")
}

/// A Node.js of at least this major version.
pub fn node(major: u32) -> Result<PathBuf> {
    let mut candidates = match variable("TCE_NODE") {
        Some(chosen) => vec![chosen.into()],
        None => [bundled("node"), installed_by_script("node/bin/node")]
            .into_iter()
            .flatten()
            .chain(on_path("node"))
            .collect(),
    }
    .into_iter();
    candidates.find(|node| major_version(node) >= Some(major)).with_context(|| {
        format!("Node.js {major} or later was not found; run scripts/install-tools, or set TCE_NODE to one")
    })
}

/// A directory with `bin/clang++` and `bin/ld.lld` of at least this major version.
pub fn llvm(major: u32) -> Result<PathBuf> {
    // A finding must reproduce on every machine that a bundle runs on.
    ensure!(
        Bundle::own().is_none() || variable("TCE_LLVM").is_some(),
        "this build brings no clang"
    );
    ensure!(
        !on_path("cc").is_empty(),
        "`cc` was not found; install one (on Debian, `apt install g++`)"
    );
    let candidates: Vec<PathBuf> = match variable("TCE_LLVM") {
        Some(chosen) => vec![chosen.into()],
        None => {
            let packaged = (major..major + 20)
                .map(|version| PathBuf::from(format!("/usr/lib/llvm-{version}")));
            let default = on_path("clang++")
                .into_iter()
                .filter_map(|clang| Some(clang.parent()?.parent()?.to_owned()));
            packaged.chain(installed_by_script("llvm")).chain(default).collect()
        }
    };
    let fits = |home: &PathBuf| {
        home.join("bin/ld.lld").is_file() && major_version(&home.join("bin/clang++")) >= Some(major)
    };
    candidates.into_iter().find(fits).with_context(|| {
        format!("clang and lld {major} or later were not found; run scripts/install-tools, or set TCE_LLVM to their prefix")
    })
}
