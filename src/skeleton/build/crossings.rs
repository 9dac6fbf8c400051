//! What ties the code in each hole to the code round it.

use super::builder::{SkeletonBuilder, Tie};
use super::file::File;
use crate::skeleton::{
    Crossings, Place, Scope, ScopeKind, Skeleton, Target, Variable, VariableKind,
};
use crate::syntax::Span;
use crate::types::{CallableKind, ParameterId};
use std::collections::HashMap;

pub fn mark(builder: &mut SkeletonBuilder, files: &[File]) {
    let mut ties = std::mem::take(&mut builder.ties);
    tie_variables(&builder.skeleton, &mut ties);
    tie_assignments(builder, &mut ties);
    tie_reified(&builder.skeleton, files, &mut ties);
    files.iter().for_each(|file| tie_surroundings(&builder.skeleton, file, &mut ties));
    ties.iter().for_each(|tie| tie.apply(&mut builder.skeleton));
}

fn tie_variables(skeleton: &Skeleton, ties: &mut Vec<Tie>) {
    let by_span: HashMap<Span, _> = skeleton.variables.iter().map(|it| (it.span, it)).collect();
    for reference in skeleton.references.iter().filter(|reference| !reference.is_declaration) {
        let at = reference.span;
        let variable = match reference.target {
            Target::Variable(index) => Some(&skeleton.variables[index]),
            // In its class's header, a constructor's `val` is a parameter.
            Target::Callable(index) => skeleton.declarations.callables[index]
                .span
                .and_then(|span| by_span.get(&span).copied()),
            _ => None,
        };
        // Where a parameter is not visible, its name is that of a named argument.
        let is_read = |it: &&Variable| {
            it.visible.contains(at)
                || matches!(
                    it.kind,
                    VariableKind::Val | VariableKind::Var | VariableKind::Delegated
                )
        };
        let Some(variable) = variable.filter(is_read) else { continue };
        let mut tie = |mark| ties.push(Tie { at, owner: Some(variable.span), mark });
        tie(|crossings| crossings.captures = true);
        if variable.span.is_empty() {
            tie(|crossings| crossings.uses_it = true);
        }
        if matches!(variable.kind, VariableKind::InlineParameter { .. }) {
            tie(|crossings| crossings.uses_inline_parameter = true);
        }
    }
}

fn tie_assignments(builder: &SkeletonBuilder, ties: &mut Vec<Tie>) {
    let skeleton = &builder.skeleton;
    for (index, hole) in skeleton.holes.iter().enumerate() {
        if hole.place != Place::AssignmentTarget {
            continue;
        }
        let is_plain = hole.parent.is_some_and(|parent| builder.notes[parent].operator == "=");
        let (declaration, may_initialise) = match builder.accessed_by(index) {
            Some(&Target::Variable(variable)) => {
                let variable = &skeleton.variables[variable];
                if variable.kind != VariableKind::Val {
                    let mark = |crossings: &mut Crossings| crossings.writes_local = true;
                    ties.push(Tie { at: hole.span, owner: Some(variable.span), mark });
                }
                (Some(variable.span), true)
            }
            Some(&Target::Callable(property)) => {
                (skeleton.declarations.callables[property].span, is_constructing(skeleton, index))
            }
            _ => continue,
        };
        if is_plain
            && may_initialise
            && declaration.is_some_and(|it| builder.unassigned.contains(&it))
        {
            let mark = |crossings: &mut Crossings| crossings.initialises = true;
            ties.push(Tie { at: hole.span, owner: declaration, mark });
        }
    }
}

fn is_constructing(skeleton: &Skeleton, hole: usize) -> bool {
    skeleton.enclosing_scopes(hole).any(|scope| match scope.kind {
        ScopeKind::Function { callable, .. } => {
            skeleton.declarations.callables[callable].is_constructor()
        }
        ScopeKind::Initialiser { .. } => true,
        _ => false,
    })
}

fn tie_reified(skeleton: &Skeleton, files: &[File], ties: &mut Vec<Tie>) {
    let owners: HashMap<&ParameterId, Option<Span>> = (skeleton.declarations.callables.iter())
        .flat_map(|callable| {
            let reified = callable.type_parameters.iter().filter(|parameter| parameter.is_reified);
            reified.map(|parameter| (&parameter.id, callable.span))
        })
        .collect();
    let written = skeleton.references.iter().filter_map(|reference| match &reference.target {
        Target::TypeParameter(id) => Some((reference.span, id)),
        _ => None,
    });
    let inferred =
        files.iter().flat_map(|file| &file.report.reified).map(|it| (it.span, &it.parameter));
    for (at, id) in written.chain(inferred) {
        if let Some(&owner) = owners.get(id) {
            ties.push(Tie { at, owner, mark: |crossings| crossings.uses_reified = true });
        }
    }
}

fn tie_surroundings(skeleton: &Skeleton, file: &File, ties: &mut Vec<Tie>) {
    for receiver in &file.report.receivers {
        let mark = |crossings: &mut Crossings| crossings.uses_this = true;
        ties.push(Tie { at: receiver.span, owner: receiver.owner, mark });
    }
    let enclosing = |at: Span, test: &dyn Fn(&Scope) -> bool| {
        let hole = skeleton.holes_round(at).next()?;
        skeleton.enclosing_scopes(hole).find(|scope| test(scope)).map(|scope| scope.span)
    };
    let is_suspend = |scope: &Scope| {
        matches!(
            scope.kind,
            ScopeKind::Function { is_suspend: true, .. }
                | ScopeKind::Lambda { is_suspend: true, .. }
        )
    };
    let is_accessor = |scope: &Scope| match scope.kind {
        ScopeKind::Function { callable, .. } => {
            matches!(
                skeleton.declarations.callables[callable].kind,
                CallableKind::Val | CallableKind::Var
            )
        }
        _ => false,
    };
    for used in &file.report.uses {
        let at = used.whole;
        if used.suspends {
            let mark = |crossings: &mut Crossings| crossings.suspends = true;
            ties.push(Tie { at, owner: enclosing(at, &is_suspend), mark });
        }
        if used.is_field {
            let mark = |crossings: &mut Crossings| crossings.uses_field = true;
            ties.push(Tie { at, owner: enclosing(at, &is_accessor), mark });
        }
    }
}
