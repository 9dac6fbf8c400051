//! The facts of a hole that follow from those of the holes in it or round it.

use super::builder::SkeletonBuilder;
use crate::skeleton::{Construct, Place, Reference, ScopeKind, Skeleton, Target, VariableKind};
use crate::types::{Modifier, Type};

pub fn refine(builder: &mut SkeletonBuilder) {
    let count = builder.skeleton.holes.len();
    let mut children = vec![Vec::new(); count];
    for (index, hole) in builder.skeleton.holes.iter().enumerate() {
        hole.parent.into_iter().for_each(|parent| children[parent].push(index));
    }
    let mut never_completes = vec![false; count];
    for (index, children) in children.iter().enumerate().rev() {
        never_completes[index] = diverges(builder, index, children, &never_completes);
        let is_constant = is_constant(builder, index, children);
        let passes_type_on = passes_expected_type_on(builder, index, children);
        let hole = &mut builder.skeleton.holes[index];
        hole.crossings.smart_cast_out |= never_completes[index] && !hole.ty.is_nothing();
        hole.is_constant = is_constant;
        hole.needs_expected_type |= passes_type_on;
    }
    for index in 0..count {
        pin(builder, index);
    }
}

fn diverges(builder: &SkeletonBuilder, index: usize, children: &[usize], known: &[bool]) -> bool {
    let (skeleton, note) = (&builder.skeleton, &builder.notes[index]);
    let hole = &skeleton.holes[index];
    let body =
        |hole: usize| skeleton.suspension_owner(skeleton.holes[hole].scope).map(|it| it.span);
    let stops: Vec<usize> = children
        .iter()
        .copied()
        .filter(|&child| known[child] && body(child) == body(index))
        .collect();
    let is_optional = |child: &usize| note.branches.iter().any(|branch| branch.contains(child));
    let all_branches_stop =
        || note.branches.iter().all(|branch| stops.iter().any(|child| branch.contains(child)));
    match hole.construct {
        _ if hole.ty.is_nothing() || note.is_endless_loop => true,
        _ if stops.is_empty() => false,
        Construct::Lambda => hole.crossings.returns || hole.crossings.breaks,
        _ => !stops.iter().all(is_optional) || note.is_exhaustive && all_branches_stop(),
    }
}

fn is_constant(builder: &SkeletonBuilder, index: usize, children: &[usize]) -> bool {
    let (skeleton, note) = (&builder.skeleton, &builder.notes[index]);
    let hole = &skeleton.holes[index];
    let is_basic =
        |ty: &Type| (ty.is_primitive() || ty.is_unsigned() || ty.is_string()) && !ty.is_nullable();
    let has_constant_parts =
        !children.is_empty() && children.iter().all(|&child| skeleton.holes[child].is_constant);
    is_basic(&hole.ty)
        && match hole.construct {
            Construct::Literal => true,
            Construct::Property if note.is_const_read => children
                .iter()
                .all(|&child| matches!(builder.accessed_by(child), Some(Target::Class(_)))),
            Construct::Template => has_constant_parts,
            Construct::Operator | Construct::Call | Construct::Property => {
                has_constant_parts
                    && !matches!(note.operator, "?." | "?:" | "!!" | "===" | "!==")
                    && calls_only_builtins(builder, index)
            }
            _ => false,
        }
}

/// Whether the hole's own operation is a member of a basic type that the compiler evaluates.
fn calls_only_builtins(builder: &SkeletonBuilder, index: usize) -> bool {
    const EVALUATED: [&str; 9] =
        ["Int", "Long", "Short", "Byte", "Char", "Boolean", "Float", "Double", "String"];
    callees(builder, index).all(|target| match target {
        Target::Library(name) => name
            .strip_prefix("kotlin.")
            .and_then(|it| it.split_once('.'))
            .is_some_and(|(class, member)| {
                EVALUATED.contains(&class) && !matches!(member, "hashCode" | "inc" | "dec")
            }),
        _ => false,
    })
}

/// Whether a part that gives the hole its value takes its type from the hole's place.
fn passes_expected_type_on(builder: &SkeletonBuilder, index: usize, children: &[usize]) -> bool {
    let holes = &builder.skeleton.holes;
    let gives_value = |child: usize| {
        holes[child].place == Place::Branch || matches!(builder.notes[index].operator, "?:" | "!!")
    };
    children.iter().any(|&child| holes[child].needs_expected_type && gives_value(child))
}

fn pin(builder: &mut SkeletonBuilder, index: usize) {
    let skeleton = &builder.skeleton;
    let mut pinned = Vec::new();
    if builder.notes[index].pins_operands {
        pinned.extend(skeleton.descendants(index));
    }
    if let Some(&Target::Variable(variable)) = builder.accessed_by(index)
        && matches!(skeleton.variables[variable].kind, VariableKind::InlineParameter { .. })
    {
        pinned.push(index);
    }
    if let Some(function) = tail_recursive_function(skeleton, index)
        .filter(|&it| callees(builder, index).any(|target| *target == Target::Callable(it)))
    {
        let body = skeleton.declarations.callables[function].span.unwrap_or_default();
        let is_inside = |&hole: &usize| body.start < skeleton.holes[hole].span.start;
        pinned.extend(skeleton.ancestors(index).take_while(is_inside).chain([index]));
    }
    pinned.into_iter().for_each(|hole| builder.skeleton.holes[hole].is_pinned = true);
}

fn tail_recursive_function(skeleton: &Skeleton, hole: usize) -> Option<usize> {
    match skeleton.suspension_owner(skeleton.holes[hole].scope)?.kind {
        ScopeKind::Function { callable, .. } => {
            skeleton.declarations.callables[callable].has(Modifier::Tailrec).then_some(callable)
        }
        _ => None,
    }
}

/// What the hole itself calls or reads, leaving out its operands.
fn callees<'d>(builder: &'d SkeletonBuilder, hole: usize) -> impl Iterator<Item = &'d Target> {
    let (span, name) = (builder.skeleton.holes[hole].span, builder.notes[hole].name);
    let is_own = move |it: &&Reference| it.span == span || Some(it.span) == name;
    builder.skeleton.references_in(span).filter(is_own).map(|reference| &reference.target)
}
