//! The compiler's jar with a probe in every basic block.

use super::task::{Task, output_of};
use super::{Toolchain, harness, java};
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const JAR: &str = "compiler.jar";
const CLASS_TABLE: &str = "classes.tsv";
const LINE_TABLE: &str = "lines.tsv";
const PROBE_COUNT: &str = "probes";

#[derive(Debug, Clone)]
pub struct Instrumented {
    pub jar: PathBuf,
    pub probes: usize,
    /// A line a class, in probe order: its first probe, a tab, its dotted name.
    pub class_table: PathBuf,
    pub(super) line_table: PathBuf,
}

impl Instrumented {
    /// Each class's dotted name with its probes.
    pub fn classes(&self) -> Result<Vec<(String, std::ops::Range<usize>)>> {
        let table = fs::read_to_string(&self.class_table)?;
        let mut end = self.probes;
        let mut classes = Vec::new();
        for (first, name) in table.lines().rev().filter_map(|line| line.split_once('\t')) {
            let first = first.parse()?;
            classes.push((name.to_owned(), first..end));
            end = first;
        }
        classes.reverse();
        Ok(classes)
    }
}

impl Toolchain {
    /// Its class path with the instrumented jar in place of the stock one.
    pub fn instrumented_class_path(&self) -> Result<Vec<PathBuf>> {
        Ok([&[self.instrumented()?.jar], &self.class_path[1..]].concat())
    }

    /// Instruments on first use. It is done ahead of time because an agent's probe numbers would
    /// depend on the order in which classes load.
    pub fn instrumented(&self) -> Result<Instrumented> {
        let name =
            format!("instrumented-{}", harness::fingerprint("instrumenter", &self.compiler_hash));
        let directory = self.item(&name, |directory| {
            let instrumenter =
                harness::jar(&self.cache, "instrumenter", &self.class_path, &self.compiler_hash)?;
            let _task = Task::start(format!("instrumenting Kotlin {}", self.build));
            let class_path =
                [instrumenter.path.join("instrumenter.jar"), self.class_path[0].clone()];
            let mut command = Command::new(java()?);
            command.args(["-XX:+UseSerialGC", "-cp"]).arg(std::env::join_paths(class_path)?);
            command.arg("tce.instrumenter.Main").arg(&self.class_path[0]);
            let printed = output_of(
                command.args([JAR, CLASS_TABLE, LINE_TABLE].map(|it| directory.join(it))),
            )?;
            Ok(fs::write(directory.join(PROBE_COUNT), printed.lines().last().unwrap_or_default())?)
        })?;
        let probes = fs::read_to_string(directory.join(PROBE_COUNT))?.parse();
        let probes =
            probes.with_context(|| format!("{} is damaged; delete it", directory.display()))?;
        Ok(Instrumented {
            jar: directory.join(JAR),
            probes,
            class_table: directory.join(CLASS_TABLE),
            line_table: directory.join(LINE_TABLE),
        })
    }
}
