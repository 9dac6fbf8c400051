//! What the passes that build a skeleton share.

use super::file::File;
use crate::skeleton::{Construct, Crossings, Skeleton, Target};
use crate::syntax::Span;
use crate::types::{ClassId, Name};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A skeleton in the making, with what only the passes that make it need.
#[derive(Default)]
pub struct SkeletonBuilder<'a> {
    pub skeleton: Skeleton,
    /// One for each hole.
    pub notes: Vec<Note<'a>>,
    /// By the span of the declaration.
    pub declared: HashMap<Span, Target>,
    pub classes: HashMap<Span, usize>,
    /// By the plugin's key: first with the file that declares it, then with none.
    pub keys: HashMap<(Option<usize>, &'a str), Target>,
    /// By callable and name.
    pub parameters: HashMap<(usize, Name), Target>,
    /// The variables and properties that get their first value by assignment.
    pub unassigned: HashSet<Span>,
    /// Variables with the holes that initialise them.
    pub initialisers: Vec<(usize, usize)>,
    pub ties: Vec<Tie>,
}

#[derive(Default)]
pub struct Note<'a> {
    /// `?.` for a safe call.
    pub operator: &'a str,
    /// Where the name of what it reads or calls is written.
    pub name: Option<Span>,
    pub is_const_read: bool,
    /// It calls something whose contract can cause a smart cast.
    pub implies: bool,
    pub is_smart_cast: bool,
    pub is_contract: bool,
    /// Its descendants must stay as they are.
    pub pins_operands: bool,
    pub is_endless_loop: bool,
    /// The holes of each part that may not run.
    pub branches: Vec<Range<usize>>,
    /// One of the branches does run.
    pub is_exhaustive: bool,
}

/// Code at `at` that relies on `owner`, and so crosses every hole that holds it without `owner`.
pub struct Tie {
    pub at: Span,
    pub owner: Option<Span>,
    pub mark: fn(&mut Crossings),
}

impl Tie {
    pub fn apply(&self, skeleton: &mut Skeleton) {
        let mut next = skeleton.holes_round(self.at).next();
        while let Some(hole) = next.map(|index| &mut skeleton.holes[index]) {
            if self.owner.is_some_and(|owner| hole.span.contains(owner)) {
                break;
            }
            (self.mark)(&mut hole.crossings);
            next = hole.parent;
        }
    }
}

impl<'a> SkeletonBuilder<'a> {
    pub fn add_declarations(&mut self, file: &File<'a>) {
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

    pub fn callable_at(&self, declaration: Span) -> Option<usize> {
        match self.declared.get(&declaration)? {
            Target::Callable(index) => Some(*index),
            _ => None,
        }
    }

    /// What a key of the plugin's means in `file`; `None` for something that the compiler made up.
    pub fn target(&self, file: &File, key: &'a str) -> Option<Target> {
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

    /// What a hole that is a variable or a property reads or writes.
    pub fn accessed_by(&self, hole: usize) -> Option<&Target> {
        let is_access = matches!(
            self.skeleton.holes[hole].construct,
            Construct::Variable | Construct::Property
        );
        let name = self.notes[hole].name.filter(|_| is_access)?;
        let mut references = self.skeleton.references_in(name);
        references.find(|reference| !reference.is_implicit).map(|reference| &reference.target)
    }
}
