//! Which holes a smart cast crosses.
//!
//! The compiler says where a value is smart cast but not why, so every earlier test of that value,
//! or of a variable made from it, counts as a cause.

use super::builder::{SkeletonBuilder, Tie};
use super::file::File;
use crate::skeleton::{Construct, Crossings, Place, ScopeKind, Target};
use crate::syntax::Span;

/// What can be smart cast. Receivers are not told apart, nor one property of different objects.
#[derive(Clone, PartialEq)]
enum Value {
    This,
    Named(Target),
}

/// The places in one body where one value is smart cast.
struct Casts {
    value: Value,
    body: Option<usize>,
    uses: Vec<Span>,
}

pub fn mark(builder: &mut SkeletonBuilder, files: &[File]) {
    let casts = casts(builder, files);
    if casts.is_empty() {
        return;
    }
    let values: Vec<Option<Value>> =
        (0..builder.notes.len()).map(|hole| value_of(builder, hole)).collect();
    for cast in casts {
        let ties = ties(builder, &values, &cast);
        ties.iter().for_each(|tie| tie.apply(&mut builder.skeleton));
        if let Value::Named(Target::Variable(variable)) = cast.value {
            builder.skeleton.variables[variable].is_smart_cast = true;
        }
    }
}

fn value_of(builder: &SkeletonBuilder, hole: usize) -> Option<Value> {
    match builder.skeleton.holes[hole].construct {
        Construct::This => Some(Value::This),
        _ => builder.accessed_by(hole).cloned().map(Value::Named),
    }
}

/// The outermost function round a hole; `None` for initialisers, which all run in turn.
fn body_of(builder: &SkeletonBuilder, hole: usize) -> Option<usize> {
    let skeleton = &builder.skeleton;
    let chain = skeleton.scope_chain(skeleton.holes[hole].scope);
    let is_body = |&scope: &usize| {
        matches!(
            skeleton.scopes[scope].kind,
            ScopeKind::Function { .. } | ScopeKind::Initialiser { .. }
        )
    };
    chain
        .filter(is_body)
        .last()
        .filter(|&scope| matches!(skeleton.scopes[scope].kind, ScopeKind::Function { .. }))
}

fn casts(builder: &mut SkeletonBuilder, files: &[File]) -> Vec<Casts> {
    let mut casts: Vec<Casts> = Vec::new();
    for fact in files.iter().flat_map(|file| &file.report.smart_casts) {
        let Some(hole) = builder.skeleton.holes_round(fact.span).next() else { continue };
        let value = if fact.is_implicit_this {
            Some(Value::This)
        } else if builder.notes[hole].is_smart_cast {
            // In `a.b`, the cast holds only for this very `a`.
            builder.notes[hole].pins_operands |=
                builder.skeleton.holes[hole].construct == Construct::Property;
            value_of(builder, hole)
        } else {
            // The `f` of `a.f()` is no hole.
            let mut references = builder.skeleton.references_in(fact.span);
            references.find(|it| !it.is_implicit).map(|it| Value::Named(it.target.clone()))
        };
        let Some(value) = value else { continue };
        let body = body_of(builder, hole);
        match casts.iter_mut().find(|known| known.body == body && known.value == value) {
            Some(known) => known.uses.push(fact.span),
            None => casts.push(Casts { value, body, uses: vec![fact.span] }),
        }
    }
    casts
}

fn ties(builder: &SkeletonBuilder, values: &[Option<Value>], cast: &Casts) -> Vec<Tie> {
    let skeleton = &builder.skeleton;
    let mark_out = |crossings: &mut Crossings| crossings.smart_cast_out = true;
    let Some(&last_use) = cast.uses.iter().max() else { return vec![] };
    let declaration = match cast.value {
        Value::Named(Target::Variable(variable)) => Some(skeleton.variables[variable].span),
        _ => None,
    };
    let (related, aliasing) = related_values(builder, values, &cast.value);
    let mut ties = Vec::new();
    let mut first_cause = None;
    for (index, hole) in skeleton.holes.iter().enumerate() {
        if !values[index].as_ref().is_some_and(|value| related.contains(value))
            || body_of(builder, index) != cast.body
        {
            continue;
        }
        // A write that moves into a lambda makes the variable unstable, even a later one.
        if hole.place == Place::AssignmentTarget && declaration.is_some() {
            ties.push(Tie { at: hole.span, owner: declaration, mark: mark_out });
        }
        if hole.span.end <= last_use.start
            && (aliasing.contains(&index) || is_tested(builder, index))
        {
            first_cause.get_or_insert(hole.span);
            let causes = skeleton.descendants(index).chain([index]).chain(partners(builder, index));
            ties.extend(causes.map(|cause| Tie {
                at: skeleton.holes[cause].span,
                owner: Some(last_use),
                mark: mark_out,
            }));
        }
    }
    for &at in &cast.uses {
        let owner = first_cause.filter(|cause| cause.end <= at.start).or(declaration);
        ties.push(Tie { at, owner, mark: |crossings| crossings.smart_cast_in = true });
    }
    ties
}

/// The values whose tests can tell of `value`, and the holes that make one an alias of another.
fn related_values(
    builder: &SkeletonBuilder,
    values: &[Option<Value>],
    value: &Value,
) -> (Vec<Value>, Vec<usize>) {
    let mut related = vec![value.clone()];
    let mut aliasing = Vec::new();
    let named = |variable| Value::Named(Target::Variable(variable));
    for &(variable, hole) in builder.initialisers.iter().rev() {
        if let Some(source) = values[hole].as_ref().filter(|_| related.contains(&named(variable))) {
            related.push(source.clone());
            aliasing.push(hole);
        }
    }
    for &(variable, hole) in &builder.initialisers {
        let is_related = |hole: usize| values[hole].as_ref().is_some_and(|it| related.contains(it));
        if is_related(hole) {
            aliasing.push(hole);
        } else if !builder
            .skeleton
            .descendants(hole)
            .any(|inner| is_related(inner) && is_tested(builder, inner))
        {
            continue;
        }
        related.push(named(variable));
    }
    (related, aliasing)
}

fn is_tested(builder: &SkeletonBuilder, hole: usize) -> bool {
    let hole = &builder.skeleton.holes[hole];
    let Some(parent) = hole.parent.map(|parent| &builder.notes[parent]) else { return false };
    match hole.place {
        Place::AssignmentTarget | Place::AssignedValue => {
            parent.operator == "=" || hole.place == Place::AssignmentTarget
        }
        Place::Condition | Place::WhenSubject | Place::WhenCondition => true,
        Place::Initialiser => {
            hole.parent.is_some_and(|it| builder.skeleton.holes[it].construct == Construct::When)
        }
        Place::Receiver | Place::CompoundReceiver => parent.implies || parent.operator == "?.",
        _ => {
            parent.implies
                || matches!(
                    parent.operator,
                    "is" | "!is" | "as" | "as?" | "!!" | "?:" | "!" | "&&" | "||"
                )
                || is_equality(parent.operator)
        }
    }
}

fn is_equality(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "===" | "!==")
}

/// The holes that a tested value is compared with or assigned from.
fn partners(builder: &SkeletonBuilder, hole: usize) -> Vec<usize> {
    let skeleton = &builder.skeleton;
    let mut partners = Vec::new();
    let mut tested = hole;
    // `a?.b == 1` tests `a` too.
    while let Some(parent) = skeleton.holes[tested].parent {
        let operator = builder.notes[parent].operator;
        if !matches!(operator, "?." | "as?") {
            let is_pair = operator == "=" || is_equality(operator);
            let is_subject =
                matches!(skeleton.holes[tested].place, Place::WhenSubject | Place::Initialiser);
            let is_partner = |&other: &usize| {
                is_pair || is_subject && skeleton.holes[other].place == Place::WhenCondition
            };
            partners.extend(skeleton.children(parent).filter(is_partner));
            break;
        }
        tested = parent;
    }
    partners
}
