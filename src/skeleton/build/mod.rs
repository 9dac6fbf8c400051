//! From the plugin's facts to a skeleton.
//!
//! The compiler's syntax tree decides what is a hole and where it stands; its resolved tree, which
//! is desugared, only answers questions about spans.

mod control;
mod crossings;
mod declarations;
mod expressions;
mod file;
mod names;
mod operands;
mod refine;
mod smart_casts;
mod walker;

use super::facts::Report;
use super::{FileFacts, Skeleton, Target};
use crate::syntax::{Language, Program, RawNode, Span, Tree};
use crate::types::{ClassId, Name};
use anyhow::{Result, ensure};
use file::File;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use walker::Walker;

/// A skeleton in the making, with what only the passes that make it need.
#[derive(Default)]
struct Draft<'a> {
    skeleton: Skeleton,
    /// One for each hole.
    notes: Vec<Note<'a>>,
    /// By the span of the declaration.
    declared: HashMap<Span, Target>,
    classes: HashMap<Span, usize>,
    /// By the plugin's key: first with the file that declares it, then with none.
    keys: HashMap<(Option<usize>, &'a str), Target>,
    /// By callable and name.
    parameters: HashMap<(usize, Name), Target>,
    /// The variables and properties that get their first value by assignment.
    unassigned: HashSet<Span>,
    /// Variables with the holes that initialise them.
    initialisers: Vec<(usize, usize)>,
    ties: Vec<crossings::Tie>,
}

#[derive(Default)]
struct Note<'a> {
    /// `?.` for a safe call.
    operator: &'a str,
    /// Where the name of what it reads or calls is written.
    name: Option<Span>,
    is_const_read: bool,
    /// It calls something whose contract can cause a smart cast.
    implies: bool,
    is_smart_cast: bool,
    is_contract: bool,
    /// Its descendants must stay as they are.
    pins_operands: bool,
    is_endless_loop: bool,
    /// The holes of each part that may not run.
    branches: Vec<Range<usize>>,
    /// One of the branches does run.
    is_exhaustive: bool,
}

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
        // BRIDGE: `node.clone()` once the report holds `syntax::RawNode`s.
        let nodes = (reports.iter().flat_map(|report| &report.nodes)).map(|node| RawNode {
            kind: node.kind.clone(),
            span: node.span,
            depth: node.depth,
        });
        let tree = Tree::new(program, nodes)?;
        let files: Vec<File> = (reports.iter().zip(tree.files()).enumerate())
            .map(|(index, (report, root))| File::new(index, report, root))
            .collect();

        let mut draft = Draft::default();
        files.iter().for_each(|file| draft.add_declarations(file));
        tree.with_enough_stack(|| files.iter().for_each(|file| Walker::walk(&mut draft, file)))?;
        names::add_references(&mut draft, &files);
        crossings::mark(&mut draft, &files);
        smart_casts::mark(&mut draft, &files);
        refine::refine(&mut draft);
        draft.skeleton.validate(program)?;
        Ok(draft.skeleton)
    }
}

impl<'a> Draft<'a> {
    fn add_declarations(&mut self, file: &File<'a>) {
        let Skeleton { declarations, aliases, .. } = &mut self.skeleton;
        for class in &file.report.classes {
            let index = declarations.classes.len();
            self.classes.extend(class.span.map(|span| (span, index)));
            self.declared.extend(class.span.map(|span| (span, Target::Class(index))));
            declarations.classes.push(class.clone());
        }
        for alias in &file.report.aliases {
            self.declared.insert(alias.span, Target::Alias(aliases.len()));
            aliases.push(alias.clone());
        }
        for keyed in &file.report.callables {
            let target = Target::Callable(declarations.callables.len());
            self.declared.extend(keyed.callable.span.map(|span| (span, target.clone())));
            self.keys.insert((Some(file.index), &keyed.key), target.clone());
            self.keys.insert((None, &keyed.key), target);
            declarations.callables.push(keyed.callable.clone());
        }
    }

    fn callable_at(&self, declaration: Span) -> Option<usize> {
        match self.declared.get(&declaration)? {
            Target::Callable(index) => Some(*index),
            _ => None,
        }
    }

    /// What a key of the plugin's means in `file`; `None` for something that the compiler made up.
    fn target(&self, file: &File, key: &'a str) -> Option<Target> {
        let own = self.keys.get(&(Some(file.index), key)).or_else(|| self.keys.get(&(None, key)));
        if own.is_some() {
            return own.cloned();
        }
        let path = key.rsplit_once(' ').map_or(key, |(path, _)| path);
        // The compiler adds these to a data or value class without declaring them.
        if let Some((owner, member @ ("equals" | "hashCode" | "toString"))) = path.rsplit_once('.')
            && self.skeleton.class(&ClassId::new(owner)).is_some()
        {
            return Some(Target::Library(format!("kotlin.Any.{member}").into()));
        }
        (!key.starts_with("<local>")).then(|| Target::Library(path.replace('/', ".").into()))
    }
}
