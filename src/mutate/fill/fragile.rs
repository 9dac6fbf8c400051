//! The holes whose values keep a program alive: sizes, indices, divisors, what ends a loop or a
//! recursion, what is cast, and whatever flows into those.

use super::failure::reports_failure;
use crate::generate::{World, limits_its_operands};
use crate::skeleton::{Construct, Place, ScopeKind, Skeleton, Target};
use crate::types::Type;

/// For each hole, whether it is one of them.
pub fn fragile_holes(world: &World) -> Vec<bool> {
    let skeleton = world.skeleton;
    let mut flow = Flow {
        skeleton,
        targets: direct_targets(skeleton),
        is_fragile: vec![false; skeleton.holes.len()],
        followed: vec![],
        pending: vec![],
    };
    let callables = 0..skeleton.declarations.callables.len();
    let is_recursive: Vec<bool> = callables.map(|node| world.graph.is_recursive(node)).collect();
    for (index, hole) in skeleton.holes.iter().enumerate() {
        let limits = |target: &&Target| match target {
            Target::Library(name) => limits_its_operands(name),
            Target::Callable(callee) => is_recursive[*callee],
            _ => false,
        };
        let is_operation = !matches!(hole.construct, Construct::Declaration | Construct::Loop);
        if hole.construct == Construct::Cast
            || world.program.slice(hole.span).ends_with("!!")
                && hole.construct == Construct::Operator
            || is_operation && flow.targets[index].iter().any(limits)
        {
            flow.pending.extend(skeleton.children(index));
        }
        let in_recursion = || {
            world.graph.node_at(hole.span).is_some_and(|node| is_recursive.get(node) == Some(&true))
        };
        let is_decision =
            matches!(hole.place, Place::Condition | Place::WhenSubject | Place::WhenCondition);
        // A check that causes a smart cast cannot be softened, so it has to pass.
        let is_firm_check = || {
            hole.parent.is_some_and(|check| {
                skeleton.holes[check].crossings.smart_cast_out
                    && skeleton.children(check).any(|branch| reports_failure(world, branch))
            })
        };
        if is_decision && (in_recursion() || is_in_open_loop(world, index) || is_firm_check()) {
            flow.pending.push(index);
        }
    }
    flow.spread();
    flow.is_fragile
}

/// Whether the hole is in a loop that only its own code ends.
pub fn is_in_open_loop(world: &World, hole: usize) -> bool {
    let skeleton = world.skeleton;
    skeleton.ancestors(hole).any(|outer| {
        skeleton.holes[outer].construct == Construct::Loop
            && skeleton.children(outer).all(|child| skeleton.holes[child].place != Place::LoopRange)
    })
}

/// For each hole, what it refers to outside the holes within it.
pub fn direct_targets(skeleton: &Skeleton) -> Vec<Vec<&Target>> {
    let mut targets = vec![vec![]; skeleton.holes.len()];
    for reference in skeleton.references.iter().filter(|reference| !reference.is_declaration) {
        if let Some(hole) = skeleton.holes_round(reference.span).next() {
            targets[hole].push(&reference.target);
        }
    }
    targets
}

/// Follows values backwards, from where they are used to where they come from.
struct Flow<'a> {
    skeleton: &'a Skeleton,
    targets: Vec<Vec<&'a Target>>,
    is_fragile: Vec<bool>,
    followed: Vec<&'a Target>,
    pending: Vec<usize>,
}

impl<'a> Flow<'a> {
    fn spread(&mut self) {
        while let Some(index) = self.pending.pop() {
            if std::mem::replace(&mut self.is_fragile[index], true) {
                continue;
            }
            let hole = &self.skeleton.holes[index];
            // A collection's size matters and its elements do not.
            let is_container = hole.construct == Construct::Call
                && (!hole.ty.arguments().is_empty()
                    || hole.ty.builtin_name().is_some_and(|name| name.ends_with("Array")));
            if !is_container && !matches!(hole.construct, Construct::Lambda | Construct::Object) {
                self.pending.extend(self.skeleton.children(index));
            }
            for target in self.targets[index].clone() {
                if !matches!(target, Target::Library(_)) && !self.followed.contains(&target) {
                    self.followed.push(target);
                    self.follow(target);
                }
            }
        }
    }

    /// Queues the holes that give `target` its value.
    fn follow(&mut self, target: &'a Target) {
        let skeleton = self.skeleton;
        let callables = &skeleton.declarations.callables;
        let constructs = |class, callee: usize| {
            callables[callee].is_constructor() && callables[callee].owner.as_ref() == Some(class)
        };
        let (declaration, ty, takes_it): (_, &Type, Box<dyn Fn(usize) -> bool>) = match *target {
            Target::Variable(index) => {
                let variable = &skeleton.variables[index];
                let is_parameter = |callee: usize| {
                    callables[callee].parameters.iter().any(|it| it.name == variable.name)
                };
                (
                    Some(variable.span),
                    &variable.ty,
                    Box::new(move |callee| match &skeleton.scopes[variable.scope].kind {
                        ScopeKind::Function { callable, .. } => {
                            *callable == callee && is_parameter(callee)
                        }
                        ScopeKind::Class(class) => constructs(class, callee),
                        _ => false,
                    }),
                )
            }
            Target::Callable(index) => {
                let callable = &callables[index];
                let owner = callable.owner.as_ref().filter(|_| callable.is_value());
                (
                    callable.span,
                    &callable.result,
                    Box::new(move |callee| owner.is_some_and(|class| constructs(class, callee))),
                )
            }
            _ => return,
        };
        for (index, hole) in skeleton.holes.iter().enumerate() {
            let is_source = match (hole.place, hole.parent) {
                (Place::Initialiser | Place::Result | Place::DefaultValue, _) => {
                    declaration.is_some_and(|span| span.contains(hole.span))
                }
                (Place::AssignmentTarget, Some(parent))
                    if self.targets[index].contains(&target) =>
                {
                    self.pending.push(parent);
                    false
                }
                (Place::Argument, Some(parent)) => {
                    let calls = |target: &&Target| matches!(target, Target::Callable(callee) if takes_it(*callee));
                    (hole.expected.as_ref().unwrap_or(&hole.ty) == ty || ty.mentions_parameters())
                        && self.targets[parent].iter().any(calls)
                }
                _ => false,
            };
            self.pending.extend(is_source.then_some(index));
        }
    }
}
