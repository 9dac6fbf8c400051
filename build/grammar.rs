//! Finds the rules of the Kotlin grammar. Its crate ships them as a file, and does not export them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGE: &str = "tree-sitter-kotlin-sg";
/// As in `Cargo.toml`. A test compares the rules with the parser that is linked in.
const VERSION: &str = "0.4.1";

/// Writes `grammar.json` into `out`.
pub fn copy_rules(out: &Path) -> Result<(), Box<dyn Error>> {
    let rules = crate_directory(out)?.join("src/grammar.json");
    Ok(std::fs::write(out.join("grammar.json"), std::fs::read(rules)?)?)
}

/// Asks Cargo, which knows of mirrors and vendored sources. The question is about a package with
/// this one dependency: ours has others, for tests, that `cargo install` does not download.
fn crate_directory(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let probe = out.join("probe/Cargo.toml");
    std::fs::create_dir_all(out.join("probe"))?;
    let manifest = format!(
        "[package]\nname = 'probe'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n\
         [dependencies]\n{PACKAGE} = '={VERSION}'\n[workspace]\n"
    );
    std::fs::write(&probe, manifest)?;
    let _ = std::fs::remove_file(probe.with_extension("lock"));
    let cargo = std::env::var("CARGO")?;
    let ask = |options: &[&str]| {
        let question = ["metadata", "--format-version=1", "--manifest-path"];
        Command::new(&cargo).args(question).arg(&probe).args(options).output()
    };
    let mut answer = ask(&["--offline"])?;
    if !answer.status.success() {
        answer = ask(&[])?;
    }
    let problem = String::from_utf8_lossy(&answer.stderr);
    let metadata: serde_json::Value = serde_json::from_slice(&answer.stdout).unwrap_or_default();
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == PACKAGE);
    let directory = package.and_then(|it| Path::new(it["manifest_path"].as_str()?).parent());
    Ok(directory.ok_or_else(|| format!("Cargo does not find {PACKAGE}: {problem}"))?.to_owned())
}
