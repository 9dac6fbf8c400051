//! The declarations that some code reaches. Names decide, within the rules of packages and imports;
//! where the compiler has resolved the calls, those tell overloads apart.

use super::source::{Declaration, Import, Source, Uses};
use super::text::code_of;
use crate::skeleton::{Skeleton, Target};
use crate::syntax::Program;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

#[derive(Debug, Clone)]
pub struct File {
    pub name: String,
    pub is_common: bool,
    /// It is of another module than the test, and so gives way to a namesake.
    pub is_distant: bool,
    pub source: Rc<Source>,
}

/// The indices of a file and of a declaration in it.
pub type Id = (usize, usize);

/// Pairs of a declaration and of one that it calls.
pub struct Calls(HashSet<(Id, Id)>);

impl Calls {
    /// `files` are those of `program`.
    pub fn new(files: &[File], program: &Program, skeleton: &Skeleton) -> Self {
        let id_at = |offset: usize| {
            let file = program.file_at(offset)?;
            let within = offset - program.files()[file].span.start;
            Some((file, files[file].source.declaration_at(within)?))
        };
        let calls = skeleton.references.iter().filter(|it| !it.is_declaration).filter_map(|it| {
            let Target::Callable(index) = it.target else { return None };
            let callee = skeleton.declarations.callables.get(index)?.span?;
            Some((id_at(it.span.start)?, id_at(callee.end.checked_sub(1)?)?))
        });
        Self(calls.collect())
    }
}

/// What is left of a file.
pub struct Part {
    pub name: String,
    pub is_common: bool,
    pub has_expect: bool,
    pub text: String,
    /// The dotted names that it imports or spells, and that the project does not declare.
    pub foreign_names: BTreeSet<String>,
}

pub struct Slicer<'a> {
    files: &'a [File],
    calls: Option<&'a Calls>,
    by_name: HashMap<&'a str, Vec<Id>>,
    live: BTreeSet<Id>,
    /// Named, and live as soon as the class round it is.
    wanted: BTreeSet<Id>,
    /// The files with something live, each with the names that its live code uses.
    used: HashMap<usize, HashSet<&'a str>>,
}

impl<'a> Slicer<'a> {
    pub fn new(files: &'a [File], calls: Option<&'a Calls>) -> Self {
        let mut by_name: HashMap<&str, Vec<Id>> = HashMap::new();
        for (at, file) in files.iter().enumerate() {
            for (index, declaration) in file.source.declarations.iter().enumerate() {
                by_name.entry(&declaration.name).or_default().push((at, index));
            }
        }
        let (live, wanted, used) = Default::default();
        Self { files, calls, by_name, live, wanted, used }
    }

    /// What `roots` reach, common code first.
    pub fn slice(mut self, roots: impl IntoIterator<Item = Id>) -> Vec<Part> {
        self.wanted.extend(roots);
        loop {
            let is_ready = |&id: &Id| {
                self.get(id).parent.is_none_or(|parent| self.live.contains(&(id.0, parent)))
            };
            let ready =
                Vec::from_iter(self.wanted.difference(&self.live).copied().filter(is_ready));
            if ready.is_empty() {
                break;
            }
            ready.into_iter().for_each(|id| self.take(id));
        }
        let mut files = Vec::from_iter(self.used.keys().copied());
        files.sort_by_key(|&file| (!self.files[file].is_common, file));
        files.into_iter().map(|file| self.part(file)).collect()
    }

    fn source(&self, file: usize) -> &'a Source {
        &self.files[file].source
    }

    fn get(&self, (file, index): Id) -> &'a Declaration {
        &self.source(file).declarations[index]
    }

    fn named(&self, name: &str) -> impl Iterator<Item = Id> + use<'_> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    fn members(&self, (file, class): Id) -> impl Iterator<Item = Id> + use<'a> {
        let all = self.source(file).declarations.iter().enumerate();
        all.filter(move |(_, it)| it.parent == Some(class)).map(move |(index, _)| (file, index))
    }

    fn take(&mut self, id: Id) {
        self.live.insert(id);
        let source = self.source(id.0);
        if !self.used.contains_key(&id.0) {
            self.follow(id, &source.uses);
            for import in source.imports.iter().filter(|it| it.name.is_none()) {
                self.want(id, self.along(&import.path));
            }
        }
        self.follow(id, &self.get(id).uses);
        // A library may call the override of what it declares, such as `toString`.
        let is_needed = |&member: &Id| {
            let member = self.get(member);
            member.is_essential || member.is_override && !self.inherits(id, member)
        };
        self.wanted.extend(Vec::from_iter(self.members(id).filter(is_needed)));
    }

    /// Whether a supertype in the project is the first to declare `member`.
    fn inherits(&self, class: Id, member: &Declaration) -> bool {
        let (mut open, mut seen) = (vec![class], BTreeSet::from([class]));
        while let Some(next) = open.pop() {
            let is_base = |it: &Declaration| {
                (&it.name, it.parameters) == (&member.name, member.parameters) && !it.is_override
            };
            if next != class && self.members(next).any(|it| is_base(self.get(it))) {
                return true;
            }
            let supertypes = self.get(next).supertypes.iter().flat_map(|name| self.named(name));
            open.extend(supertypes.filter(|&it| seen.insert(it)));
        }
        false
    }

    fn follow(&mut self, from: Id, uses: &'a Uses) {
        let source = self.source(from.0);
        self.used.entry(from.0).or_default().extend(uses.names.iter().map(String::as_str));
        for name in &uses.names {
            let mut found = Vec::from_iter(self.named(name).filter(|&it| self.sees(source, it)));
            for import in source.imports.iter().filter(|it| it.name.as_ref() == Some(name)) {
                found.extend(self.along(&import.path));
            }
            self.want(from, found);
        }
        for path in &uses.paths {
            self.want(from, self.along(path));
        }
    }

    /// Whether a bare name in `from` could mean the declaration, single imports aside.
    fn sees(&self, from: &Source, id: Id) -> bool {
        let package = &self.source(id.0).package;
        self.get(id).parent.is_some()
            || from.is_java
            || from.package == *package
            || from.imports.iter().any(|it| it.name.is_none() && it.path == *package)
    }

    /// What a qualified name passes through: top-level declarations, then their members.
    fn along(&self, path: &[String]) -> Vec<Id> {
        let mut found: Vec<Id> = Vec::new();
        for (at, name) in path.iter().enumerate() {
            let continues = |&id: &Id| match self.get(id).parent {
                Some(parent) => found.contains(&(id.0, parent)),
                None => self.source(id.0).package == path[..at],
            };
            found.extend(Vec::from_iter(self.named(name).filter(continues)));
        }
        found
    }

    fn want(&mut self, from: Id, candidates: Vec<Id>) {
        let is_called = |id: Id| self.calls.is_some_and(|calls| calls.0.contains(&(from, id)));
        let has_types = self.calls.is_some() && !self.source(from.0).is_java;
        let is_wanted = |&id: &Id| {
            let (declaration, file) = (self.get(id), &self.files[id.0]);
            let namesakes =
                || candidates.iter().filter(|&&it| self.get(it).name == declaration.name);
            // Not every use of a convention is reported as a call.
            let is_resolved = has_types
                && declaration.is_final_function
                && (!declaration.is_operator || namesakes().any(|&it| is_called(it)));
            let hides = |&other: &Id| {
                !self.files[other.0].is_distant
                    && self.get(other).parent.is_none()
                    && !self.get(other).is_private
                    && self.source(other.0).package == file.source.package
            };
            let is_hidden = file.is_distant
                && declaration.parent.is_none()
                && !declaration.is_final_function
                && namesakes().any(hides);
            let may_be_used = file.is_common
                || !self.files[from.0].is_common
                || declaration.is_actual
                || declaration.parent.is_some();
            may_be_used
                && !is_hidden
                && (!declaration.is_private || id.0 == from.0)
                && (!is_resolved || is_called(id))
        };
        self.wanted.extend(Vec::from_iter(candidates.iter().copied().filter(is_wanted)));
    }

    fn keeps(&self, file: usize, import: &Import) -> bool {
        let Some(name) = &import.name else {
            let is_there = |file: &usize| self.source(*file).package == import.path;
            return self.used.keys().any(is_there)
                || !(0..self.files.len()).any(|it| is_there(&it));
        };
        let mut targets = self.along(&import.path);
        let is_live = |id: &Id| self.live.contains(id);
        let is_named = |id: &Id| Some(&self.get(*id).name) == import.path.last();
        // An enum's entry is no declaration of its own, and stays with its class.
        if targets.iter().any(is_named) {
            targets.retain(is_named);
        }
        self.used[&file].contains(name.as_str())
            && (targets.is_empty() || targets.iter().any(is_live))
    }

    fn part(&self, file: usize) -> Part {
        let File { name, is_common, source, .. } = &self.files[file];
        let (kept, unused): (Vec<&Import>, _) =
            source.imports.iter().partition(|it| self.keeps(file, it));
        let gone = Vec::from_iter(unused.iter().map(|it| it.span).chain(source.dropped.clone()));
        let is_kept = |offset: usize| {
            source.declaration_at(offset).is_none_or(|index| self.live.contains(&(file, index)))
                && !gone.iter().any(|span| span.range().contains(&offset))
        };
        let live = || self.live.range((file, 0)..(file + 1, 0)).map(|&id| self.get(id));
        let spelled = live().flat_map(|it| &it.uses.paths).chain(&source.uses.paths);
        // Any other path may as well start with a variable.
        let spelled = spelled.filter(|it| ["kotlin", "kotlinx", "java", "org"].contains(&&*it[0]));
        let is_foreign = |path: &&Vec<String>| {
            self.along(path).is_empty() && self.files.iter().all(|it| it.source.package != **path)
        };
        let foreign = kept.iter().map(|it| &it.path).chain(spelled).filter(is_foreign);
        // Of the annotations that some platforms lack, this one alone needs no import.
        let throws = self.used[&file].contains("Throws").then(|| "kotlin.Throws".to_owned());
        Part {
            name: name.clone(),
            is_common: *is_common,
            has_expect: live().any(|it| it.is_expect),
            text: code_of(&source.text, is_kept),
            foreign_names: foreign.map(|path| path.join(".")).chain(throws).collect(),
        }
    }
}
