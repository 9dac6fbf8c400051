//! What generated code may use at one hole.

use super::{CallGraph, Code, Kind};
use crate::skeleton::{ScopeKind, Skeleton, VariableKind};
use crate::syntax::{Program, Span};
use crate::types::{Callable, Class, ClassId, ClassKind, ClassTable, Library, Modifier};
use crate::types::{Type, TypeWriter, Visibility, identifier};

/// A typed program, with what is worked out once for all its holes.
pub struct World<'a> {
    pub program: &'a Program,
    pub skeleton: &'a Skeleton,
    pub table: ClassTable<'a>,
    pub graph: CallGraph,
    /// Code that was merged in. Fills prefer its declarations, which nothing else calls.
    pub merged: Option<Span>,
}

impl<'a> World<'a> {
    pub fn new(program: &'a Program, skeleton: &'a Skeleton, library: &'a Library) -> Self {
        let table = ClassTable::new(library, &skeleton.declarations);
        Self { program, skeleton, table, graph: CallGraph::new(program, skeleton), merged: None }
    }

    /// Whether the program gives this name to a function, a property or a variable.
    pub(super) fn declares(&self, name: &str) -> bool {
        self.skeleton.declarations.callables.iter().any(|callable| *callable.name == *name)
            || self.skeleton.variables.iter().any(|variable| *variable.name == *name)
    }

    /// How to write a top-level function of the library so that it means that one.
    pub fn library_function(&self, package: &str, name: &str) -> String {
        if self.declares(name) { format!("{package}.{name}") } else { name.to_owned() }
    }
}

/// A variable or a receiver.
#[derive(Debug, Clone)]
pub(super) struct Value {
    pub text: String,
    pub ty: Type,
    pub is_assignable: bool,
}

impl Value {
    pub fn code(&self) -> Code {
        Code::new(&self.text, &self.ty, Kind::Variable)
    }
}

/// One of the program's callables that may be used at the hole.
#[derive(Debug, Clone, Copy)]
pub(super) struct Usable<'a> {
    pub index: usize,
    pub callable: &'a Callable,
    pub may_fail: bool,
    pub needs_small_numbers: bool,
}

pub(super) struct Site<'a> {
    pub writer: TypeWriter<'a>,
    /// Innermost first.
    pub values: Vec<Value>,
    /// The names of all variables in scope, readable or not.
    pub variable_names: Vec<&'a str>,
    /// Every implicit receiver, readable or not.
    pub receivers: Vec<Type>,
    pub callables: Vec<Usable<'a>>,
    /// The program's classes that can be named here.
    pub classes: Vec<&'a Class>,
    /// Those of them whose initialisation may be started from here.
    pub initialisable: Vec<&'a ClassId>,
    /// The code may run while a top-level property or an object is initialised.
    pub runs_at_start: bool,
    /// What a `return` takes here. `None` in `box` and constructors too, which are to run to their end.
    pub returned: Option<&'a Type>,
}

impl<'a> Site<'a> {
    pub fn new(world: &'a World<'a>, hole: usize) -> Self {
        let World { program, skeleton, graph, .. } = world;
        let (span, declarations) = (skeleton.holes[hole].span, &skeleton.declarations);
        let writer = TypeWriter::new(program, declarations, span.start);
        let is_among = |nodes: Vec<bool>| graph.node_at(span).is_none_or(|node| nodes[node]);
        let runs_at_start = is_among(graph.run_by([]));
        let (leading_here, using_globals) = (graph.leading_to(span), graph.using_globals());
        let may_run = |node: usize| !(leading_here[node] || runs_at_start && using_globals[node]);
        let access = Access {
            skeleton,
            writer: &writer,
            hole,
            is_public_inline: skeleton.is_in_public_inline_function(hole),
            may_suspend: skeleton.may_suspend(hole),
        };
        let (may_fail, needing_small) = (graph.may_fail(), graph.needing_small_numbers());
        let callables = (declarations.callables.iter().enumerate())
            .filter(|&(index, callable)| may_run(index) && access.allows_callable(callable))
            .map(|(index, callable)| Usable {
                index,
                callable,
                may_fail: may_fail[index],
                needs_small_numbers: needing_small[index],
            });
        let classes = (declarations.classes.iter().zip(declarations.callables.len()..))
            .filter(|(class, _)| access.allows_class(class));
        let initialisable = classes.clone().filter(|&(_, node)| may_run(node));
        let variables = skeleton.variables_in_scope(hole).into_iter();
        let must_finish = skeleton.enclosing_scopes(hole).any(|scope| {
            let ScopeKind::Function { callable, .. } = scope.kind else { return false };
            let callable = &declarations.callables[callable];
            callable.name.starts_with("box") || callable.is_constructor()
        });
        Self {
            values: values_at(skeleton, hole, is_among(graph.during_construction())),
            variable_names: variables.map(|index| &*skeleton.variables[index].name).collect(),
            receivers: implicit_receivers(skeleton, hole),
            callables: callables.collect(),
            initialisable: initialisable.map(|(class, _)| &class.id).collect(),
            classes: classes.map(|(class, _)| class).collect(),
            runs_at_start,
            returned: skeleton.return_type(hole).filter(|_| !must_finish),
            writer,
        }
    }
}

/// The language's rules on what may be named at a hole.
struct Access<'s> {
    skeleton: &'s Skeleton,
    writer: &'s TypeWriter<'s>,
    hole: usize,
    is_public_inline: bool,
    may_suspend: bool,
}

impl Access<'_> {
    const OFF_LIMITS: [Modifier; 4] =
        [Modifier::Deprecated, Modifier::NeedsOptIn, Modifier::Expect, Modifier::External];

    fn allows_class(&self, class: &Class) -> bool {
        let outer = class.outer.as_ref().and_then(|outer| self.skeleton.class(outer));
        let is_public = |class: &Class| class.visibility == Visibility::Public;
        (!self.is_public_inline || is_public(class) && outer.is_none_or(is_public))
            && !Self::OFF_LIMITS.iter().any(|modifier| class.modifiers.contains(modifier))
            && self.writer.class_name(&class.id).is_some()
    }

    fn allows_callable(&self, callable: &Callable) -> bool {
        let owner = callable.owner.as_ref().and_then(|owner| self.skeleton.class(owner));
        let Some(span) = callable.span.or(owner.and_then(|owner| owner.span)) else { return false };
        let is_visible = match (callable.visibility, owner) {
            (Visibility::Local, None) => self.skeleton.sees_local(self.hole, span),
            (visibility, _) => self.writer.can_see(visibility, callable.owner.as_ref(), span),
        };
        // The members of an anonymous object are there for whoever holds it.
        let is_owner_allowed = |class: &Class| {
            class.kind == ClassKind::Anonymous && !callable.is_constructor()
                || self.allows_class(class)
        };
        is_visible
            && owner.is_none_or(is_owner_allowed)
            && (!self.is_public_inline || callable.visibility == Visibility::Public)
            && (self.may_suspend || !callable.has(Modifier::Suspend))
            && !Self::OFF_LIMITS.iter().any(|&modifier| callable.has(modifier))
            && !callable.has(Modifier::Lateinit)
// A `companion` extension is called on a class name, not on an instance.
&& !(callable.has(Modifier::Static) && callable.receiver.is_some())
            && !callable.result.is_nothing()
            && !["box", "main", "valueOf", "hashCode"]
                .contains(&callable.name.trim_end_matches(char::is_numeric))
            && !(callable.has(Modifier::Synthetic) && *callable.name == *"toString")
    }
}

/// An object under construction is left out, since its later members have no values yet.
fn values_at(skeleton: &Skeleton, hole: usize, is_constructing: bool) -> Vec<Value> {
    let variables = skeleton.readable_variables(hole).into_iter().map(|index| {
        let variable = &skeleton.variables[index];
        Value {
            text: identifier(&variable.name).into(),
            ty: variable.ty.clone(),
            is_assignable: variable.kind == VariableKind::Var && !variable.is_smart_cast,
        }
    });
    let receivers = skeleton.receivers(hole);
    let receivers = receivers.iter().enumerate().filter_map(|(depth, receiver)| {
        let is_instance = skeleton.enclosing_scopes(hole).any(|scope| {
            matches!(scope.kind, ScopeKind::Class(_)) && scope.receiver.as_ref() == Some(receiver)
        });
        let namesakes = receivers.iter().filter(|other| other.label == receiver.label).count();
        let text = match &receiver.label {
            _ if is_instance && is_constructing => return None,
            _ if depth == 0 => "this".to_owned(),
            Some(label) if namesakes == 1 => format!("this@{}", identifier(label)),
            _ => return None,
        };
        Some(Value { text, ty: receiver.ty.clone(), is_assignable: false })
    });
    let is_usable = |value: &Value| {
        super::is_workable(&value.ty)
            && !value.ty.is_class("kotlin/Nothing")
            && !value.text.starts_with("`<")
            && value.text != "_"
    };
    variables.chain(receivers).filter(is_usable).collect()
}

/// With the companions of the classes round the hole, and erring towards more.
fn implicit_receivers(skeleton: &Skeleton, hole: usize) -> Vec<Type> {
    let mut receivers: Vec<Type> = (skeleton.enclosing_scopes(hole))
        .filter_map(|scope| Some(scope.receiver.as_ref()?.ty.clone()))
        .collect();
    if !receivers.is_empty() {
        let classes = skeleton.declarations.classes.iter();
        let companions = classes.filter(|class| class.modifiers.contains(&Modifier::Companion));
        receivers.extend(companions.map(Class::own_type));
    }
    receivers
}
