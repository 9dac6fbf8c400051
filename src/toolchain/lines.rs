//! Where in the compiler's sources its probes are.
//!
//! The table has a line for each class, with its internal name and its file. Each of its methods
//! follows on an indented line, with its name, its first probe and the source lines of each block.

use super::instrument::Instrumented;
use anyhow::{Context, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct SourceClass {
    /// Dotted.
    pub name: String,
    /// The package's directories, and the file's name.
    pub file: String,
    pub methods: Vec<SourceMethod>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SourceMethod {
    pub name: String,
    pub first_probe: usize,
    /// For each probe in turn, the lines of its block.
    pub blocks: Vec<Vec<u32>>,
}

impl Instrumented {
    pub fn sources(&self) -> Result<Vec<SourceClass>> {
        let table = std::fs::read_to_string(&self.line_table).ok();
        (table.as_deref().and_then(read))
            .with_context(|| format!("{} is damaged; delete its folder", self.line_table.display()))
    }
}

fn read(table: &str) -> Option<Vec<SourceClass>> {
    let mut classes: Vec<SourceClass> = Vec::new();
    for line in table.lines() {
        match Vec::from_iter(line.split('\t'))[..] {
            ["", name, first_probe, blocks] => {
                let lines = |block: &str| block.split(',').flat_map(str::parse).collect();
                classes.last_mut()?.methods.push(SourceMethod {
                    name: name.into(),
                    first_probe: first_probe.parse().ok()?,
                    blocks: blocks.split(';').map(lines).collect(),
                })
            }
            [name, file] => {
                let (package, simple) = name.rsplit_once('/')?;
                let file = format!("{package}/{}", if file.is_empty() { simple } else { file });
                classes.push(SourceClass { name: name.replace('/', "."), file, methods: vec![] })
            }
            _ => return None,
        }
    }
    Some(classes)
}
