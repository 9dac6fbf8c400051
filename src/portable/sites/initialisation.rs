//! The order of initialisation, and what can be seen of it.

use crate::portable::names;
use crate::portable::site::{Site, Test};
use crate::portable::source::{Source, can_be_wrapped};
use crate::skeleton::{Construct, Place, Scope, ScopeKind, Target};
use crate::syntax::{Edit, Node, Span};
use crate::types::{Callable, CallableKind, Class, ClassId, ClassKind, Modifier, TypeWriter};
use std::collections::BTreeSet;

/// Code that runs while a class or a file is being initialised.
struct Initialiser<'a> {
    span: Span,
    /// `None` for a file.
    owner: Option<&'a Class>,
    /// It is in the header of its class.
    is_first: bool,
}

impl Initialiser<'_> {
    fn runs_once(&self) -> bool {
        self.owner.is_none_or(|class| matches!(class.kind, ClassKind::Object | ClassKind::Enum))
            || self.is_in_enum_entry()
    }

    fn is_in_enum_entry(&self) -> bool {
        self.owner.is_some_and(|class| class.kind == ClassKind::Anonymous && !class.id.is_local())
    }
}

fn initialisers<'a>(source: &Source<'a>) -> Vec<Initialiser<'a>> {
    let skeleton = source.skeleton;
    let initialiser = |(index, scope): (usize, &Scope)| {
        let is_first = scope.kind == ScopeKind::ClassHeader;
        let runs = match scope.kind {
            ScopeKind::Initialiser { callable: Some(it) } => {
                !source.callable(it).has(Modifier::Const)
            }
            ScopeKind::Initialiser { callable: None } => true,
            _ => is_first,
        };
        let owner = skeleton.scope_chain(index).find_map(|it| match &skeleton.scopes[it].kind {
            ScopeKind::Class(id) => skeleton.class(id),
            _ => None,
        });
        runs.then_some(Initialiser { span: scope.span, owner, is_first })
    };
    skeleton.scopes.iter().enumerate().filter_map(initialiser).collect()
}

/// The holes that running the code in `span` could evaluate, through any number of calls.
fn evaluated(source: &Source, span: Span) -> BTreeSet<usize> {
    let declarations = &source.skeleton.declarations;
    let all = initialisers(source);
    let of_class = |id: &ClassId| {
        let own = all.iter().filter(|it| it.owner.is_some_and(|class| class.id == *id));
        own.map(|it| it.span).collect::<Vec<_>>()
    };
    let (mut holes, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::from([span]), vec![span]);
    while let Some(span) = pending.pop() {
        let inside = source.holes_where(|hole| span.contains(source.hole(hole).span));
        let inside: Vec<usize> = inside.filter(|&hole| holes.insert(hole)).collect();
        let mut called: Vec<Span> = Vec::new();
        for reference in source.skeleton.references_in(span).filter(|it| !it.is_declaration) {
            match &reference.target {
                Target::Callable(index) => called.extend(bodies(source, source.callable(*index))),
                Target::Class(index) if !inside.is_empty() => {
                    called.extend(of_class(&declarations.classes[*index].id));
                }
                _ => {}
            }
        }
        pending.extend(called.into_iter().filter(|span| seen.insert(*span)));
    }
    holes
}

/// The functions and accessors that a use of `callable` can run, overrides included.
fn bodies(source: &Source, callable: &Callable) -> Vec<Span> {
    let functions = source.skeleton.scopes.iter().filter_map(|scope| match scope.kind {
        ScopeKind::Function { callable, .. } => Some((source.callable(callable), scope.span)),
        _ => None,
    });
    let is_run = |other: &Callable| {
        std::ptr::eq(other, callable)
            || other.has(Modifier::Override) && other.name == callable.name
    };
    functions.filter(|(other, _)| is_run(other)).map(|(_, span)| span).collect()
}

/// Whether the code in `span` could print, or change or read what can change.
pub fn has_effects(source: &Source, span: Span) -> bool {
    evaluated(source, span).into_iter().any(|hole| {
        let is_shared = |target: &Target| match target {
            Target::Callable(index) => source.callable(*index).kind == CallableKind::Var,
            Target::Variable(index) => {
                let variable = &source.skeleton.variables[*index];
                source.hole(hole).place == Place::AssignmentTarget && !span.contains(variable.span)
            }
            _ => false,
        };
        source.targets(hole).any(is_shared) || source.uses(hole, names::ACTING)
    })
}

fn inherits(source: &Source, class: &ClassId, from: &ClassId) -> bool {
    let supertypes = source.skeleton.class(class).into_iter().flat_map(|it| &it.supertypes);
    let mut ids = supertypes.filter_map(|ty| ty.class_id()).filter(|id| *id != class);
    ids.any(|id| id == from || inherits(source, id, from))
}

/// The reads of a property or an object that an initialiser could make before it has its value.
pub fn early_reads(source: &Source) -> Vec<Site> {
    let declarations = &source.skeleton.declarations;
    let mut reads = BTreeSet::new();
    for initialiser in initialisers(source) {
        let owner = initialiser.owner.map(|class| &class.id);
        let is_unset = |property: &Callable| {
            let is_later = property.span.is_some_and(|it| it.end > initialiser.span.start);
            let is_stored = property.is_value()
                && ![Modifier::Const, Modifier::Lateinit].iter().any(|&it| property.has(it));
            let class = property.owner.as_ref().and_then(|id| source.skeleton.class(id));
            is_stored
                && match (property.owner.as_ref(), owner) {
                    (own, running) if own == running => is_later || initialiser.is_first,
                    (Some(own), Some(running)) if inherits(source, own, running) => true,
                    _ => {
                        initialiser.runs_once()
                            && (property.kind == CallableKind::EnumEntry
                                || class.is_some_and(|it| it.kind == ClassKind::Object))
                    }
                }
        };
        let is_early = |target: &Target| match target {
            Target::Callable(index) => {
                let read = source.callable(*index);
                let mut overrides = (declarations.callables.iter())
                    .filter(|it| it.has(Modifier::Override) && it.name == read.name);
                is_unset(read) || overrides.any(is_unset)
            }
            Target::Class(index) => {
                initialiser.runs_once() && declarations.classes[*index].kind == ClassKind::Object
            }
            _ => false,
        };
        reads.extend(evaluated(source, initialiser.span).into_iter().filter(|&hole| {
            source.hole(hole).construct == Construct::Property
                && can_be_wrapped(source.hole(hole))
                && !source.hole(hole).crossings.smart_cast_out
                && source.targets(hole).any(is_early)
        }));
    }
    let read = |hole: usize| {
        let (code, operands) = (source.hole(hole), vec![]);
        let value = Some(code.ty.clone());
        Site::new(code.span, Test::Watch { operands, value, is_replayed: true })
    };
    reads.into_iter().map(read).collect()
}

/// The initialisers that run once and could throw.
pub fn static_code(source: &Source) -> Vec<Site> {
    let once: Vec<Span> =
        initialisers(source).iter().filter(|it| it.runs_once()).map(|it| it.span).collect();
    let is_run = |span: Span| once.iter().any(|outer| outer.contains(span));
    let values = source.holes_where(|hole| {
        let code = source.hole(hole);
        let scope = &source.skeleton.scopes[code.scope];
        matches!(scope.kind, ScopeKind::Initialiser { .. } | ScopeKind::ClassHeader)
            && once.contains(&scope.span)
            && code.parent.is_none()
            && can_be_wrapped(code)
            && !(code.is_constant || code.place == Place::Delegate && code.needs_expected_type)
            && !matches!(code.construct, Construct::Object | Construct::CallableReference)
    });
    let blocks = source.nodes(&["CLASS_INITIALIZER"]).filter(|block| is_run(block.span()));
    let blocks = blocks.filter_map(|block| source.block_region(block.child("BLOCK")?));
    values.map(|hole| source.region(source.hole(hole).span)).chain(blocks).collect()
}

fn box_function<'a>(source: &Source<'a>) -> Option<Node<'a>> {
    let span = source.callable(source.skeleton.entry_point()?.callable).span?;
    source.nodes(&["FUN"]).find(|function| function.span() == span)
}

/// The test of an order is to fix it: `box` begins with `statements`, which initialise everything.
fn forced_order(
    source: &Source,
    span: Span,
    statements: Option<String>,
    mut edits: Vec<Edit>,
) -> Site {
    let body = box_function(source).and_then(|function| function.operands().next_back());
    let (Some(body), Some(statements)) = (body, statements) else {
        return Site::new(span, Test::None);
    };
    edits.push(match body.kind() {
        "BLOCK" => Edit::insert(body.span().start + 1, statements),
        _ => Edit::wrap(body.span(), format!("when {{ else -> {{ {statements}"), " } }"),
    });
    Site::new(span, Test::Replace(edits))
}

/// The file of `box` is initialised before it runs on every platform; other files are not.
pub fn top_level_effects(source: &Source) -> Vec<Site> {
    let program = source.program;
    let box_file = box_function(source).and_then(|it| program.file_at(it.span().start));
    let acting = initialisers(source).into_iter().filter(|it| {
        it.owner.is_none()
            && program.file_at(it.span.start) != box_file
            && has_effects(source, it.span)
    });
    let acting: Vec<Span> = acting.map(|it| it.span).collect();
    let Some(&first) = acting.first() else { return vec![] };
    let (mut statements, mut edits) = (String::new(), Vec::new());
    for (index, file) in source.nodes(&["PACKAGE_DIRECTIVE"]).filter_map(Node::parent).enumerate() {
        if acting.iter().any(|&span| file.span().contains(span)) {
            let package = file.child("PACKAGE_DIRECTIVE").and_then(|it| it.operands().next());
            let package = package.map_or(String::new(), |name| format!("{}.", name.text()));
            statements += &format!("{package}tceFile{index}.size; ");
            let last = file.span().end - 1;
            edits.push(Edit::insert(last, format!("\nval tceFile{index} = kotlin.IntArray(0)")));
        }
    }
    vec![forced_order(source, first, Some(statements), edits)]
}

pub fn companion_effects(source: &Source) -> Vec<Site> {
    let declarations = &source.skeleton.declarations;
    let has_constants = |class: &Class| {
        let mut members =
            declarations.callables.iter().filter(|it| it.owner.as_ref() == Some(&class.id));
        members.any(|member| member.has(Modifier::Const))
    };
    let mut objects: Vec<&Class> = (initialisers(source).into_iter())
        .filter_map(|it| {
            it.owner.filter(|class| class.kind == ClassKind::Object).map(|class| (class, it.span))
        })
        .filter(|(class, _)| class.modifiers.contains(&Modifier::Companion) || has_constants(class))
        .filter_map(|(class, span)| has_effects(source, span).then_some(class))
        .collect();
    objects.dedup_by_key(|class| &class.id);
    // The JVM initialises a superclass, with its companion, first.
    objects.sort_by_cached_key(|object| {
        let above = |class: &&Class| {
            object.outer.as_ref().is_some_and(|it| inherits(source, it, &class.id))
        };
        declarations.classes.iter().filter(above).count()
    });
    let Some(first) = objects.first().and_then(|class| class.span) else { return vec![] };
    let offset = box_function(source).map_or(0, |it| it.span().start);
    let writer = TypeWriter::new(source.program, declarations, offset);
    let touch = |class: &&Class| {
        Some(format!("kotlin.arrayOf<kotlin.Any>({}); ", writer.class_name(&class.id)?))
    };
    vec![forced_order(source, first, objects.iter().map(touch).collect(), vec![])]
}
