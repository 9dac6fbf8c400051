//! The JSON files in which an evaluation keeps its state.

use crate::files::write_atomically;
use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    path.exists().then(read).transpose().with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, serde_json::to_string_pretty(value)? + "\n")
}
