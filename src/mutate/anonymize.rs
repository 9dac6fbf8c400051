//! Renaming a program's top-level declarations so that it can share a file with another.
//!
//! Only names that clash change, so that a merged program still reads as its authors wrote it. A
//! name changes in every token that spells it, which keeps labels and named arguments in step.

use crate::mutate::Typed;
use crate::skeleton::{ScopeKind, Skeleton, Target};
use crate::syntax::{Span, Token, tokenize};
use crate::types::{Callable, ClassId, Library, Modifier, Name, ParameterId, Shape, Type};
use crate::types::{TypeParameter, Visibility};
use std::collections::{BTreeMap, BTreeSet};

/// Identifiers that are keywords in some places.
const SOFT_KEYWORDS: &str = "abstract actual annotation by catch companion const constructor \
    context crossinline data delegate dynamic enum expect external field file final finally get \
    import infix init inline inner internal it lateinit noinline open operator out override param \
    private property protected public receiver reified sealed set suspend tailrec value vararg where";

/// Old names with their new ones.
pub type Renaming = BTreeMap<String, String>;

/// The names to change in `guest`; `None` if the two programs cannot be kept apart that way.
pub fn renaming(host: Typed, guest: Typed, library: &Library) -> Option<Renaming> {
    let (host_words, guest_words) = (words(host), words(guest));
    let (host_names, borrowed) = (top_level_names(host.skeleton), library_names(guest.skeleton));
    if !host_names.is_disjoint(&borrowed) {
        return None;
    }
    let callables = &guest.skeleton.declarations.callables;
    let mut renaming = Renaming::new();
    for name in top_level_names(guest.skeleton) {
        let mut namesakes = callables.iter().filter(|callable| *callable.name == *name);
        if namesakes.clone().any(|callable| callable.has(Modifier::Operator)) {
            // An operator must keep its name, and is used without it.
            let is_apart = |callable: &Callable| {
                let mut types =
                    callable.receiver.iter().chain(callable.parameters.iter().map(|it| &it.ty));
                callable.owner.is_some()
                    || types.any(|ty| {
                        ty.class_id().is_some_and(|id| guest.skeleton.class(id).is_some())
                    })
            };
            let is_used = host_words.contains(name) || library_names(host.skeleton).contains(name);
            if is_used && !namesakes.all(is_apart) {
                return None;
            }
        } else if host_words.contains(name) {
            let overrides_library = library.named(name).next().is_some()
                && namesakes.any(|callable| callable.has(Modifier::Override));
            if overrides_library
                || borrowed.contains(name)
                || SOFT_KEYWORDS.split_whitespace().any(|word| word == name)
            {
                return None;
            }
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let new = (2..).map(|number| format!("{stem}{number}")).find(|new| {
                !host_words.contains(new.as_str())
                    && !guest_words.contains(new.as_str())
                    && renaming.values().all(|taken| taken != new)
            })?;
            renaming.insert(name.to_owned(), new);
        }
    }
    Some(renaming)
}

pub fn words<'a>(typed: Typed<'a>) -> BTreeSet<&'a str> {
    tokenize(typed.program.text()).into_iter().filter_map(Token::word).collect()
}

pub fn top_level_names(skeleton: &Skeleton) -> BTreeSet<&str> {
    let classes = skeleton.declarations.classes.iter().map(|class| &class.id);
    let classes = classes.chain(skeleton.aliases.iter().map(|alias| &alias.id));
    let classes = classes.filter(|id| !id.is_local() && !id.relative_name().contains('.'));
    let callables = (skeleton.declarations.callables.iter())
        .filter(|callable| callable.owner.is_none() && callable.visibility != Visibility::Local);
    classes.map(ClassId::simple_name).chain(callables.map(|callable| &*callable.name)).collect()
}

pub fn library_names(skeleton: &Skeleton) -> BTreeSet<&str> {
    skeleton
        .library_names()
        .filter_map(|dotted| dotted.rsplit('.').next())
        .filter(|name| *name != "<init>")
        .collect()
}

/// Applies `change` to every span of a skeleton.
pub fn move_spans(skeleton: &mut Skeleton, change: impl Fn(Span) -> Span) {
    let declarations = &mut skeleton.declarations;
    let spans = (declarations.classes.iter_mut().filter_map(|class| class.span.as_mut()))
        .chain(declarations.callables.iter_mut().filter_map(|callable| callable.span.as_mut()))
        .chain(skeleton.aliases.iter_mut().map(|alias| &mut alias.span))
        .chain(skeleton.variables.iter_mut().flat_map(|it| [&mut it.span, &mut it.visible]))
        .chain(skeleton.scopes.iter_mut().map(|scope| &mut scope.span))
        .chain(skeleton.holes.iter_mut().map(|hole| &mut hole.span))
        .chain(skeleton.references.iter_mut().map(|reference| &mut reference.span));
    spans.for_each(|span| *span = change(*span));
}

/// Does to a skeleton what a [`Renaming`] and a move to another package do to its program.
pub struct Renamer<'a> {
    renaming: &'a Renaming,
    package: &'a str,
    classes: BTreeSet<ClassId>,
}

impl<'a> Renamer<'a> {
    pub fn apply(skeleton: &mut Skeleton, renaming: &'a Renaming, package: &'a str) {
        let classes = skeleton.declarations.classes.iter().map(|class| class.id.clone()).collect();
        let this = Self { renaming, package, classes };
        for class in &mut skeleton.declarations.classes {
            class.outer.iter_mut().chain([&mut class.id]).for_each(|id| this.class(id));
            this.type_parameters(&mut class.type_parameters);
            class.supertypes.iter_mut().for_each(|ty| this.ty(ty));
        }
        skeleton.declarations.callables.iter_mut().for_each(|callable| this.callable(callable));
        for variable in &mut skeleton.variables {
            this.name(&mut variable.name);
            this.ty(&mut variable.ty);
        }
        for scope in &mut skeleton.scopes {
            this.type_parameters(&mut scope.type_parameters);
            if let Some(receiver) = &mut scope.receiver {
                receiver.label.iter_mut().for_each(|label| this.name(label));
                this.ty(&mut receiver.ty);
            }
            match &mut scope.kind {
                ScopeKind::Class(id) => this.class(id),
                ScopeKind::Function { result, .. } | ScopeKind::Lambda { result, .. } => {
                    this.ty(result)
                }
                _ => {}
            }
        }
        for hole in &mut skeleton.holes {
            hole.expected.iter_mut().chain([&mut hole.ty]).for_each(|ty| this.ty(ty));
        }
        for reference in &mut skeleton.references {
            if let Target::TypeParameter(id) = &mut reference.target {
                this.parameter(id);
            }
        }
    }

    fn renamed<'n>(&'n self, name: &'n str) -> &'n str {
        self.renaming.get(name).map_or(name, String::as_str)
    }

    fn name(&self, name: &mut Name) {
        if let Some(new) = self.renaming.get(&**name) {
            *name = new.as_str().into();
        }
    }

    fn class(&self, id: &mut ClassId) {
        if !self.classes.contains(id) {
            return;
        }
        let parts: Vec<&str> =
            id.relative_name().split('.').map(|part| self.renamed(part)).collect();
        let relative = parts.join(".");
        // The mark after a local class's offset keeps it apart from a namesake at the same offset.
        *id = ClassId::new(&match id.0.split_once('#') {
            Some((_, offset)) => format!("<local>/{relative}#{offset}+"),
            None if self.package.is_empty() => relative,
            None => format!("{}/{relative}", self.package.replace('.', "/")),
        });
    }

    fn parameter(&self, id: &mut ParameterId) {
        id.owner = format!("{}+", id.owner).into();
        self.name(&mut id.name);
    }

    fn type_parameters(&self, parameters: &mut [TypeParameter]) {
        for parameter in parameters {
            self.parameter(&mut parameter.id);
            parameter.bounds.iter_mut().for_each(|ty| self.ty(ty));
        }
    }

    fn callable(&self, callable: &mut Callable) {
        callable.package = self.package.into();
        callable.owner.iter_mut().for_each(|id| self.class(id));
        self.name(&mut callable.name);
        self.type_parameters(&mut callable.type_parameters);
        for parameter in &mut callable.parameters {
            self.name(&mut parameter.name);
            self.ty(&mut parameter.ty);
        }
        let types = callable.contexts.iter_mut().chain(&mut callable.receiver);
        types.chain([&mut callable.result]).for_each(|ty| self.ty(ty));
    }

    fn ty(&self, ty: &mut Type) {
        *ty = ty.map_parts(&mut |part| {
            let mut part = part.clone();
            self.ty(&mut part);
            part
        });
        match &mut ty.shape {
            Shape::Class { id, .. } => self.class(id),
            Shape::Parameter(id) => self.parameter(id),
            _ => {}
        }
    }
}
