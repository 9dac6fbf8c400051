//! Proof that the type plugin understands a compiler. The plugin reaches the frontend by reflection,
//! where a getter that has been renamed gives no error, only fewer facts. A kind of syntax node that
//! has been renamed would be passed over as quietly.

use super::cache::{Cache, Item};
use super::programs::java;
use super::task::{self, Task};
use crate::syntax::RawTree;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A program that draws every kind of fact.
const SAMPLE: &str = include_str!("plugin_check/sample.kt");
/// Those kinds, a line each.
const EXPECTED: &str = include_str!("plugin_check/facts.txt");
const VERDICT: &str = "missing";

/// Fails unless `plugin` reports every kind of fact. The verdict is cached with the plugin.
pub fn check(cache: &Cache, plugin: &Item, class_path: &[PathBuf]) -> Result<Item> {
    let name = plugin.path.file_name().unwrap_or_default().to_string_lossy();
    let sample = blake3::hash([SAMPLE, EXPECTED].concat().as_bytes()).to_hex();
    let verdict = cache.item(&format!("checked-{name}-{}", &sample[..8]), |directory| {
        let _task = Task::start("trying the type plugin");
        let found = facts_of_sample(&plugin.path.join("plugin.jar"), class_path)?;
        let missing = Vec::from_iter(EXPECTED.lines().filter(|kind| !found.contains(*kind)));
        Ok(fs::write(directory.join(VERDICT), missing.join("\n"))?)
    })?;
    let missing = fs::read_to_string(verdict.path.join(VERDICT))?;
    match Vec::from_iter(missing.lines())[..] {
        [] => Ok(verdict),
        ref kinds => bail!(
            "the type plugin misses facts on this compiler, such as {}",
            kinds[..kinds.len().min(3)].join(", ")
        ),
    }
}

/// The compiler's own class path serves as the standard library, so nothing is fetched.
fn facts_of_sample(plugin: &Path, class_path: &[PathBuf]) -> Result<BTreeSet<String>> {
    let directory = tempfile::tempdir()?;
    let (source, class_path) =
        (directory.path().join("sample.kt"), std::env::join_paths(class_path)?);
    fs::write(&source, SAMPLE)?;
    let mut command = Command::new(java()?);
    command.args(["-XX:TieredStopAtLevel=1", "-Dtce.facts=on", "-cp"]).arg(&class_path);
    command.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect"]);
    command.args(["-nowarn", "-classpath"]).arg(&class_path).arg("-d").arg(directory.path());
    command.arg(format!("-Xplugin={}", plugin.display())).arg(&source);
    let finished = task::run(&mut command, || {})?;
    let mut kinds = BTreeSet::new();
    match fs::read(source.with_extension("kt.facts.json")) {
        Ok(json) => {
            let facts: Value =
                serde_json::from_slice(&json).context("the type plugin wrote no JSON")?;
            add_kinds(&facts, "", &mut kinds);
            let tree = RawTree::deserialize(&facts["syntax"]).unwrap_or_default();
            kinds.extend(tree.kinds().map(|it| format!("syntax/kinds/{it}")));
        }
        // A compile that failed may have been killed, so that verdict is not cached.
        Err(_) => ensure!(
            finished.succeeded,
            "a compile with the type plugin fails: {}",
            finished.output.lines().next().unwrap_or_default()
        ),
    }
    Ok(kinds)
}

/// The paths of keys that lead to something other than an empty or false value.
fn add_kinds(value: &Value, path: &str, kinds: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| add_kinds(it, &format!("{path}/{key}"), kinds))
        }
        Value::Array(items) => items.iter().for_each(|item| add_kinds(item, path, kinds)),
        Value::Null | Value::Bool(false) => {}
        _ if value == "" || value == -1 => {}
        _ => drop(kinds.insert(path[1.min(path.len())..].into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_that_is_empty_or_false_is_missing() {
        let facts = serde_json::json!({
            "uses": [{ "key": "", "is_const": false }, { "key": "f", "span": [0, 1] }],
            "lambdas": [], "variables": [{ "ty": -1, "is_var": true, "name": null }],
        });
        let mut kinds = BTreeSet::new();
        add_kinds(&facts, "", &mut kinds);
        assert_eq!(Vec::from_iter(kinds), ["uses/key", "uses/span", "variables/is_var"]);
    }
}
