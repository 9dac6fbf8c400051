//! Where the value of a hole can go. It goes forward only: to the code round it, to the readers of
//! a variable that takes it, into a function's parameters and out to the function's callers.

use super::source::Source;
use crate::skeleton::{Construct, Place, ScopeKind, Target};
use crate::syntax::Span;
use crate::types::Modifier;
use std::collections::BTreeSet;

/// `start`, and the holes that its value goes to through those that `carries` accepts.
pub fn reach(source: &Source, start: usize, carries: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(hole) = pending.pop() {
        for next in successors(source, hole) {
            if reached.insert(next) && carries(next) {
                pending.push(next);
            }
        }
    }
    reached
}

/// Whether a hole's value is dropped wherever it goes.
pub fn is_unused(source: &Source, hole: usize) -> bool {
    let is_dropped = |hole: usize| match source.hole(hole).place {
        Place::Statement | Place::Branch => true,
        // A runner calls `box`, and the library calls overrides and lambdas.
        Place::Result => receivers_of_result(source, hole).all(|scope| match scope {
            (ScopeKind::Function { callable, .. }, _) => {
                let callable = source.callable(*callable);
                &*callable.name != "box" && !callable.has(Modifier::Override)
            }
            _ => false,
        }),
        _ => false,
    };
    reach(source, hole, is_dropped).into_iter().all(is_dropped)
}

fn successors(source: &Source, hole: usize) -> Vec<usize> {
    let code = source.hole(hole);
    match (code.place, code.parent) {
        (Place::Statement, _) => vec![],
        (Place::Result, _) => (receivers_of_result(source, hole))
            .flat_map(|scope| match scope {
                (ScopeKind::Function { callable, .. }, _) => {
                    readers(source, &[Target::Callable(*callable)])
                }
                (_, lambda) => source.skeleton.holes_round(lambda).take(1).collect(),
            })
            .collect(),
        (Place::Initialiser | Place::DefaultValue | Place::Delegate, _) => {
            let declaration = source.node(hole).and_then(|node| {
                node.ancestors().find(|it| it.is_declaration() || it.kind() == "VALUE_PARAMETER")
            });
            let head = declaration.map(|it| Span::new(it.span().start, code.span.start));
            readers(source, &head.map(|head| declared_in(source, head)).unwrap_or_default())
        }
        (_, Some(parent)) => {
            let mut next = readers(source, &stores_of(source, hole, parent));
            next.push(parent);
            next
        }
        (_, None) => vec![],
    }
}

/// The function, and the lambdas within it, that a result can leave.
fn receivers_of_result<'a>(
    source: &Source<'a>,
    hole: usize,
) -> impl Iterator<Item = (&'a ScopeKind, Span)> {
    let parent = source.hole(hole).parent;
    let is_jump = parent.is_some_and(|parent| source.hole(parent).construct == Construct::Jump);
    let scopes = source.skeleton.enclosing_scopes(hole).map(|scope| (&scope.kind, scope.span));
    let bodies = scopes
        .filter(|(kind, _)| matches!(kind, ScopeKind::Function { .. } | ScopeKind::Lambda { .. }));
    bodies.take(if is_jump { usize::MAX } else { 1 })
}

/// The variables and properties in which `parent` can leave the value of its operand.
fn stores_of(source: &Source, operand: usize, parent: usize) -> Vec<Target> {
    // The variables of a loop, a `when` or a lambda beside the operand.
    let mut stores = declared_in(source, source.hole(parent).span);
    for target in source.targets(parent) {
        if let Target::Callable(callee) = target
            && let Some(span) = source.callable(*callee).span
        {
            stores.extend(declared_in(source, span));
        }
    }
    // What is assigned to, or a container that is told to take the value.
    let first = source.operands(parent).into_iter().next().filter(|&first| first != operand);
    if let Some(first) = first.map(|first| source.hole(first))
        && matches!(first.place, Place::AssignmentTarget | Place::Receiver)
    {
        stores.extend(source.skeleton.references_in(first.span).map(|it| it.target.clone()));
    }
    stores.retain(|target| matches!(target, Target::Variable(_) | Target::Callable(_)));
    stores
}

fn declared_in(source: &Source, span: Span) -> Vec<Target> {
    let named = source.skeleton.references_in(span).filter(|it| it.is_declaration);
    // An implicit `it` has no name to be found by.
    let variables = source.skeleton.variables.iter().enumerate();
    let variables = variables.filter(|(_, variable)| span.contains(variable.span));
    let is_function = |target: &Target| match target {
        Target::Callable(index) => !source.callable(*index).is_value(),
        _ => false,
    };
    let named = named.map(|it| it.target.clone()).filter(|target| !is_function(target));
    named.chain(variables.map(|(index, _)| Target::Variable(index))).collect()
}

/// The holes that read or call one of `targets`, or a member that one of them overrides.
fn readers(source: &Source, targets: &[Target]) -> Vec<usize> {
    let is_wanted = |used: &Target| {
        targets.iter().any(|target| match (target, used) {
            (Target::Callable(own), Target::Callable(called)) if own != called => {
                let own = source.callable(*own);
                own.has(Modifier::Override) && own.name == source.callable(*called).name
            }
            _ => target == used,
        })
    };
    if targets.is_empty() {
        return vec![];
    }
    source.holes_where(|hole| source.targets(hole).any(is_wanted)).collect()
}
