//! Whether a compiler can target the JVM on this JDK. Older ones cannot parse a later JDK's version,
//! and would fail on every program with an exception that names no cause.

use super::cache::Cache;
use super::programs::{java, java_version};
use super::task::output_of;
use anyhow::Result;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// Every compiler knows the JDKs up to this one, so only later ones cost a question.
const KNOWN_TO_ALL: u32 = 21;
const QUESTION: &str = include_str!("jdk_check/KnowsJdk.java");
const ANSWER: &str = "answer";

pub fn knows_jdk(cache: &Cache, class_path: &[PathBuf], compiler_hash: &str) -> Result<bool> {
    let jdk = java_version()?;
    if jdk <= KNOWN_TO_ALL {
        return Ok(true);
    }
    let item = cache.item(&format!("jdk-{jdk}-{}", &compiler_hash[..16]), |directory| {
        let source = directory.join("KnowsJdk.java");
        fs::write(&source, QUESTION)?;
        let mut command = Command::new(java()?);
        command.arg("-cp").arg(std::env::join_paths(class_path)?).arg(source);
        Ok(fs::write(directory.join(ANSWER), output_of(&mut command)?)?)
    })?;
    Ok(fs::read_to_string(item.path.join(ANSWER))?.lines().all(|line| line != "no"))
}
