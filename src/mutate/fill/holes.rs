//! Which holes can be filled, with what type, and how likely each is to run.

use super::failure::reports_failure;
use super::fragile::{direct_targets, fragile_holes, is_in_open_loop};
use crate::generate::{Binding, Fit, World, is_workable};
use crate::skeleton::{Construct, Hole, Place, ScopeKind, Target};
use crate::syntax::Span;
use crate::types::{CallableKind, Type};

/// The likelihood of code that is sure to run.
const CERTAIN: u32 = 1000;
/// The likelihood given to code that nothing calls. It is still compiled, and a fill may call it.
const UNREACHED: u32 = 15;

/// What may be done to a hole.
#[derive(Debug, Clone, PartialEq)]
pub struct Opening {
    pub ty: Type,
    pub fit: Fit,
    pub can_replace: bool,
    /// A fill may take the hole's code as an operand.
    pub can_keep: bool,
    /// Its code runs more of the program, which would not run if it were replaced.
    pub leads_on: bool,
}

pub struct Holes<'a> {
    world: &'a World<'a>,
    pub targets: Vec<Vec<&'a Target>>,
    is_fragile: Vec<bool>,
    under_contract: Vec<Span>,
    /// A guess at how many runs in [`CERTAIN`] reach each hole.
    likelihood: Vec<u32>,
}

impl<'a> Holes<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let skeleton = world.skeleton;
        let runs = skeleton.entry_point().map(|entry| world.graph.run_by([entry.callable]));
        let mut likelihood: Vec<u32> = vec![];
        for (index, hole) in skeleton.holes.iter().enumerate() {
            let node = world.graph.node_at(hole.span);
            let is_reached = runs.as_ref().zip(node).is_none_or(|(runs, node)| runs[node]);
            let outer = hole.parent.map_or(CERTAIN, |parent| likelihood[parent]);
            let own = outer * percent_of_parent(world, index) / 100;
            likelihood.push(if is_reached { own } else { own.min(UNREACHED) });
        }
        Self {
            world,
            targets: direct_targets(skeleton),
            is_fragile: fragile_holes(world),
            under_contract: skeleton.under_contract(world.program),
            likelihood,
        }
    }

    pub fn is_reached(&self, hole: usize) -> bool {
        self.likelihood[hole] > UNREACHED
    }

    pub fn is_under_contract(&self, hole: usize) -> bool {
        self.under_contract.iter().any(|span| span.contains(self.world.skeleton.holes[hole].span))
    }

    /// How much a fill is wanted here.
    pub fn weight(&self, index: usize) -> u32 {
        let hole = &self.world.skeleton.holes[index];
        let appeal = match (hole.construct, hole.place) {
            (_, Place::AssignmentTarget | Place::Statement) => 1,
            _ if hole.must_be_constant => 1,
            (Construct::Lambda | Construct::If | Construct::When | Construct::Try, _) => 1,
            (_, Place::Condition) => 2,
            (Construct::Literal, _) => 5,
            _ => 4,
        };
        appeal * self.likelihood[index]
    }

    /// How much a new statement is wanted before this one.
    pub fn statement_weight(&self, index: usize) -> u32 {
        let is_open = starts_statement(self.world, index)
            && !is_in_open_loop(self.world, index)
            && !self.is_under_contract(index);
        if is_open { self.likelihood[index] } else { 0 }
    }

    pub fn opening(&self, index: usize) -> Option<Opening> {
        let skeleton = self.world.skeleton;
        let hole = &skeleton.holes[index];
        let is_statement = matches!(
            hole.construct,
            Construct::Jump | Construct::Assignment | Construct::Loop | Construct::Declaration
        );
        if is_statement
            || !hole.expected.iter().chain([&hole.ty]).all(is_workable)
            || self.is_tied(index)
            || hole.ty.is_nothing()
            || hole.ty.is_unit()
        {
            return None;
        }
        let own = hole.ty.without_platform_marks();
        let has_own_type = !hole.needs_expected_type && !own.is_class("kotlin/Nothing");
        let (ty, fit) = match hole.expected.as_ref().map(Type::without_platform_marks) {
            Some(expected) if !hole.must_be_constant && self.takes_any_subtype(hole) => {
                (expected, Fit::Expected)
            }
            _ if has_own_type => (own, Fit::Exact),
            expected => (expected?, Fit::Exact),
        };
        let inside = || std::iter::once(index).chain(skeleton.descendants(index));
        let leads_on = inside().any(|inner| {
            let runs_code = |target: &&Target| matches!(target, Target::Callable(callee) if !matches!(skeleton.declarations.callables[*callee].kind, CallableKind::Val | CallableKind::Var | CallableKind::EnumEntry));
            matches!(skeleton.holes[inner].construct, Construct::Lambda | Construct::Object | Construct::Assignment | Construct::Jump)
                || self.targets[inner].iter().any(runs_code)
        });
        let is_step_of_loop = !hole.is_constant && is_in_open_loop(self.world, index);
        let can_replace = !is_step_of_loop
            && !hole.crossings.uses_field
            && inside().all(|inner| {
                !skeleton.holes[inner].is_pinned && !self.is_fragile[inner]
                    || hole.place == Place::LoopRange
            });
        let can_keep = has_own_type
            && !hole.must_be_constant
            && !matches!(
                hole.place,
                Place::AssignmentTarget | Place::TrailingLambda | Place::LoopRange
            )
            && !matches!(hole.construct, Construct::Lambda | Construct::CallableReference);
        (can_replace || can_keep).then_some(Opening { ty, fit, can_replace, can_keep, leads_on })
    }

    /// Whether code round the hole relies on more than its type.
    fn is_tied(&self, index: usize) -> bool {
        let World { skeleton, program, .. } = self.world;
        let hole = &skeleton.holes[index];
        let before = program.text()[..hole.span.start].trim_end();
        let is_selector =
            before.ends_with('.') && !before.ends_with("..") || before.ends_with("::");
        let after = program.text()[hole.span.end..].trim_start_matches(' ');
        let is_callee = hole.place == Place::Receiver && after.starts_with(['(', '{', '<']);
        let tied_by = |outer: &Hole| {
            // The `1` of `val l: Long = 1 + 2` or of `-2147483648` is not what it seems.
            let is_converted = outer.is_constant
                && (outer.needs_expected_type
                    || outer.ty != hole.ty && program.slice(outer.span).starts_with('-'));
            is_converted || outer.is_pinned && outer.is_constant
        };
        let parent = hole.parent.map(|parent| &skeleton.holes[parent]);
        let is_identity = hole.place == Place::Operand
            && parent.is_some_and(|parent| {
                ["===", "!=="].iter().any(|sign| program.slice(parent.span).contains(sign))
            });
        let is_first_value = hole.place == Place::AssignmentTarget
            && parent.is_some_and(|parent| {
                parent.crossings.initialises || parent.crossings.smart_cast_out
            });
        hole.is_pinned
            || self.is_fragile[index]
            || self.is_under_contract(index)
            || hole.crossings.smart_cast_out
            || hole.crossings.initialises
            || matches!(hole.place, Place::TrailingLambda | Place::Other)
            || is_selector
            || is_callee
|| hole.must_be_constant && self.is_in_library_annotation(hole)
|| hole.place == Place::DefaultValue && hole.ty.as_function().is_some() && skeleton.is_in_inline_function(index)
// A type test that is sure to fail is an error, and a smart cast may be all that prevents it.
|| hole.crossings.smart_cast_in && parent.is_some_and(|it| it.construct == Construct::TypeTest)
            || is_identity
            || is_first_value
            || skeleton.ancestors(index).any(|outer| tied_by(&skeleton.holes[outer]))
    }

    /// The compiler reads the arguments of `@Suppress`, `@JvmName` and their like.
    fn is_in_library_annotation(&self, hole: &Hole) -> bool {
        let line = self.world.program.text()[..hole.span.start].rsplit('\n').next();
        line.and_then(|line| line.rsplit_once('@')).is_some_and(|(_, annotation)| {
            let mut classes = self.world.skeleton.declarations.classes.iter();
            !classes.any(|class| annotation.starts_with(class.id.simple_name()))
        })
    }

    /// Whether nothing is inferred from the hole's own type, and no overload chosen by it.
    fn takes_any_subtype(&self, hole: &Hole) -> bool {
        let callables = &self.world.skeleton.declarations.callables;
        let is_only_candidate = |target: &&Target| {
            let Target::Callable(callee) = target else { return false };
            let callee = &callables[*callee];
            let namesakes = callables.iter().filter(|other| {
                other.name == callee.name
                    && (!callee.is_constructor() || other.owner == callee.owner)
            });
            namesakes.count() == 1
                && (callee.is_constructor()
                    || self.world.table.library.named(&callee.name).next().is_none())
        };
        match (hole.place, hole.parent) {
            (Place::Initialiser | Place::Result | Place::DefaultValue, _) => true,
            (Place::Argument, Some(call)) => self.targets[call].iter().any(is_only_candidate),
            _ => false,
        }
    }
}

/// How often a hole runs when its parent does.
fn percent_of_parent(world: &World, index: usize) -> u32 {
    let hole = &world.skeleton.holes[index];
    let before = world.program.text()[..hole.span.start].trim_end_matches([' ', '(', '\n']);
    let is_in_catch = || {
        hole.parent.is_some_and(|parent| {
            let head = before.get(world.skeleton.holes[parent].span.start..).unwrap_or_default();
            head.rfind("catch") > head.rfind("finally")
        })
    };
    match (hole.parent.map(|parent| world.skeleton.holes[parent].construct), hole.place) {
        _ if reports_failure(world, index) => 0,
        (_, Place::DefaultValue) => 60,
        (Some(Construct::If), Place::Condition) | (_, Place::WhenSubject) => 100,
        (Some(Construct::If | Construct::When), _) => 25,
        (Some(Construct::Try), _) if is_in_catch() => 15,
        (Some(Construct::Try | Construct::Loop), _) => 85,
        (Some(Construct::Lambda), _) => 80,
        _ if before.ends_with("?:") => 20,
        _ if before.ends_with("&&") || before.ends_with("||") => 50,
        _ => 100,
    }
}

/// Whether the hole is a statement between braces, so that another can go before it.
pub fn starts_statement(world: &World, index: usize) -> bool {
    let hole = &world.skeleton.holes[index];
    let scope = &world.skeleton.scopes[hole.scope];
    let before = world.program.slice(crate::syntax::Span::new(scope.span.start, hole.span.start));
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
    let is_in_braces = match scope.kind {
        ScopeKind::Lambda { .. } => before.starts_with('{'),
        ScopeKind::Block | ScopeKind::Loop { .. } | ScopeKind::Function { .. } => {
            before.contains('{')
        }
        _ => false,
    };
    let is_direct =
        hole.parent.is_none_or(|parent| world.skeleton.holes[parent].scope != hole.scope);
    let is_last_of_lambda =
        hole.place == Place::Result && matches!(scope.kind, ScopeKind::Lambda { .. });
    let is_ambiguous = world.program.slice(hole.span).starts_with(['{', '(', '[', ':']);
    (hole.place == Place::Statement || is_last_of_lambda)
        && starts_line
        && is_in_braces
        && is_direct
        && !is_ambiguous
        && !hole.is_pinned
}

/// How tightly a seed's own text binds: loosely, unless it is names, brackets and dots alone.
pub fn binding_of(text: &str) -> Binding {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let is_word =
        text.len() > 1 && text.starts_with('"') && text[1..].find('"') == Some(text.len() - 2);
    let mut depth = 0;
    let is_path = text.starts_with(is_name) && !text.contains("..");
    let is_flat = text.chars().all(|c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth > 0 || is_name(c) || ".)]".contains(c)
    });
    if is_word || is_path && is_flat { Binding::Tight } else { Binding::Loose }
}
