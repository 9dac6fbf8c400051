//! From the plugin's facts to a skeleton.
//!
//! The compiler's syntax tree decides what is a hole and where it stands; its resolved tree, which
//! is desugared, only answers questions about spans.

mod builder;
mod control;
mod crossings;
mod declarations;
mod expressions;
mod file;
mod java;
mod names;
mod operands;
mod refine;
mod smart_casts;
mod walker;

use super::facts::Report;
use super::{FileFacts, Skeleton};
use crate::syntax::{Language, Program, Tree};
use anyhow::{Result, ensure};
use builder::SkeletonBuilder;
use file::File;
use walker::Walker;

impl Skeleton {
    /// Needs the facts of every Kotlin file.
    pub fn build(program: &Program, facts: &[FileFacts]) -> Result<Self> {
        let mut reports = Vec::new();
        for (index, file) in program.files().iter().enumerate() {
            let found = facts.iter().find(|facts| facts.file == index);
            let is_needed = file.language == Language::Kotlin;
            ensure!(found.is_some() || !is_needed, "the type plugin did not see {}", file.name);
            reports.extend(found.map(|facts| Report::read(program, facts)).transpose()?);
        }
        let tree = Tree::new(program, reports.iter().flat_map(|report| report.nodes.clone()))?;
        let files: Vec<File> = (reports.iter().zip(tree.files()).enumerate())
            .map(|(index, (report, root))| File::new(index, report, root))
            .collect();

        let mut builder = SkeletonBuilder::default();
        files.iter().for_each(|file| builder.add_declarations(file));
        tree.with_enough_stack(|| files.iter().for_each(|file| Walker::walk(&mut builder, file)))?;
        names::add_references(&mut builder, &files);
        crossings::mark(&mut builder, &files);
        smart_casts::mark(&mut builder, &files);
        refine::refine(&mut builder);
        java::add_declarations(&mut builder.skeleton, program, &reports);
        builder.skeleton.validate(program)?;
        Ok(builder.skeleton)
    }
}
