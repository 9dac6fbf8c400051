//! A typed program as the rules look at it. Holes are named by their indices.

use super::names::{self, Patterns, matches};
use super::site::{Joint, Operand, Site, Test};
use crate::skeleton::{Construct, Hole, Place, Reference, Skeleton, Target, VariableKind};
use crate::syntax::{Node, Program, Span, Tree};
use crate::types::{Callable, Type};
use std::collections::{HashMap, HashSet};

pub struct Source<'a> {
    pub program: &'a Program,
    pub(super) skeleton: &'a Skeleton,
    pub tree: &'a Tree,
    /// The outermost expression or declaration of each span.
    code: HashMap<Span, Node<'a>>,
    /// For each hole, what it reads or calls itself.
    used: Vec<Vec<&'a Reference>>,
}

impl<'a> Source<'a> {
    pub fn new(program: &'a Program, skeleton: &'a Skeleton, tree: &'a Tree) -> Self {
        let mut code = HashMap::new();
        for node in tree.nodes().filter(|node| node.is_code() && node.kind() != "BLOCK") {
            code.entry(node.span()).or_insert(node);
        }
        let types = tree.nodes().filter(|node| node.kind() == "USER_TYPE");
        let type_names: HashSet<Span> =
            types.filter_map(|ty| Some(ty.child("REFERENCE_EXPRESSION")?.span())).collect();
        let mut used = vec![vec![]; skeleton.holes.len()];
        for reference in &skeleton.references {
            if !reference.is_declaration
                && !type_names.contains(&reference.span)
                && let Some(hole) = skeleton.holes_round(reference.span).next()
            {
                used[hole].push(reference);
            }
        }
        Self { program, skeleton, tree, code, used }
    }

    /// Whether the program can stop an exception on its way out of `box`.
    pub fn may_catch(&self) -> bool {
        self.nodes(&["TRY"]).next().is_some()
            || self.calls(names::CATCHING).chain(self.calls(names::COROUTINES)).next().is_some()
    }

    /// Whether some of its classes could be collections, whose members run its own code.
    pub fn has_own_collections(&self) -> bool {
        let supertypes = self.skeleton.declarations.classes.iter().flat_map(|it| &it.supertypes);
        let mut ids = supertypes.filter_map(Type::class_id);
        self.program.kotlin_files().count() < self.program.files().len()
            || ids.any(|id| matches(names::CONTAINERS, &id.dotted()))
    }

    pub(super) fn nodes(&self, kinds: &'static [&str]) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.tree.nodes().filter(|node| kinds.contains(&node.kind()))
    }

    pub(super) fn hole(&self, hole: usize) -> &'a Hole {
        &self.skeleton.holes[hole]
    }

    pub(super) fn holes_where(&self, test: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        (0..self.skeleton.holes.len()).filter(move |&hole| test(hole))
    }

    /// The hole of an expression, which may stand in parentheses.
    pub(super) fn hole_of(&self, mut node: Node) -> Option<usize> {
        while node.kind() == "PARENTHESIZED" {
            node = node.operands().next()?;
        }
        self.hole_at(node.span())
    }

    pub(super) fn hole_at(&self, span: Span) -> Option<usize> {
        self.skeleton.holes_round(span).next().filter(|&hole| self.hole(hole).span == span)
    }

    pub(super) fn node(&self, hole: usize) -> Option<Node<'a>> {
        self.code.get(&self.hole(hole).span).copied()
    }

    pub(super) fn operator(&self, hole: usize) -> &'a str {
        self.node(hole).map_or("", Node::operator)
    }

    pub(super) fn operands(&self, hole: usize) -> Vec<usize> {
        self.skeleton.children(hole).collect()
    }

    pub(super) fn operand_types(&self, hole: usize) -> impl Iterator<Item = &'a Type> {
        self.skeleton.children(hole).map(|operand| &self.hole(operand).ty)
    }

    pub(super) fn targets(&self, hole: usize) -> impl Iterator<Item = &'a Target> {
        self.used[hole].iter().map(|reference| &reference.target)
    }

    pub(super) fn callable(&self, index: usize) -> &'a Callable {
        &self.skeleton.declarations.callables[index]
    }

    /// The dotted names of the library declarations that a hole reads or calls.
    pub(super) fn library_names(&self, hole: usize) -> impl Iterator<Item = &'a str> {
        self.targets(hole).filter_map(|target| match target {
            Target::Library(name) => Some(&**name),
            _ => None,
        })
    }

    pub(super) fn uses(&self, hole: usize, patterns: Patterns) -> bool {
        self.library_names(hole).any(|name| matches(patterns, name))
    }

    pub(super) fn uses_library(&self, hole: usize) -> bool {
        self.library_names(hole).next().is_some()
    }

    /// The holes that read or call a library declaration that matches.
    pub(super) fn calls(&self, patterns: Patterns) -> impl Iterator<Item = usize> {
        self.holes_where(move |hole| self.uses(hole, patterns))
    }

    /// Whether a value of one of these built-in types occurs anywhere.
    pub(super) fn has_values_of(&self, names: &[&str]) -> bool {
        let is_named = |ty: &Type| {
            ty.builtin_name().is_some_and(|name| names.contains(&name.trim_end_matches("Array")))
        };
        self.skeleton.holes.iter().any(|hole| hole.ty.contains(&is_named))
    }

    pub(super) fn has_floats(&self) -> bool {
        self.has_values_of(&["Float", "Double"])
    }

    /// Whether a hole is a variable or a constant, so that evaluating it again changes nothing.
    pub(super) fn is_simple(&self, hole: usize) -> bool {
        let is_plain = |target: &Target| match target {
            Target::Variable(index) => {
                let kind = self.skeleton.variables[*index].kind;
                matches!(kind, VariableKind::Val | VariableKind::Var | VariableKind::Parameter)
            }
            _ => false,
        };
        match self.hole(hole).construct {
            Construct::Variable => self.targets(hole).all(is_plain),
            construct => matches!(construct, Construct::This | Construct::Literal),
        }
    }

    /// The site that shows a hole's value, and on which another backend's can be replayed.
    pub(super) fn value_site(&self, hole: usize) -> Site {
        let operands = self.operands(hole);
        let code = self.hole(hole);
        if code.crossings.smart_cast_out
            && code.ty.is_boolean()
            && let Some(&first) = operands.first()
            && operands.iter().all(|&operand| self.is_simple(operand))
        {
            let joint = if self.operator(hole).starts_with('!') { Joint::Or } else { Joint::And };
            let [input, text] =
                [first, hole].map(|it| self.program.slice(self.hole(it).span).into());
            return Site::new(code.span, Test::Evaluate { input, code: text, joint });
        }
        let has_value = !code.ty.is_unit() && !code.ty.is_nothing();
        self.watch(hole, has_value.then(|| code.ty.clone()), true)
    }

    /// The site that shows only whether a hole throws. `is_replayed` suits one without effects.
    pub(super) fn exception_site(&self, hole: usize, is_replayed: bool) -> Site {
        self.watch(hole, None, is_replayed)
    }

    /// The site that shows whether some statements throw, whatever they are made of.
    pub(super) fn region(&self, span: Span) -> Site {
        Site::new(span, Test::Watch { operands: vec![], value: None, is_replayed: false })
    }

    pub(super) fn block_region(&self, block: Node) -> Option<Site> {
        let (first, last) = (block.operands().next()?, block.operands().next_back()?);
        Some(self.region(Span::new(first.span().start, last.span().end)))
    }

    fn watch(&self, hole: usize, value: Option<Type>, is_replayed: bool) -> Site {
        let code = self.hole(hole);
        if code.construct == Construct::CallableReference || !can_be_wrapped(code) {
            return Site::new(code.span, Test::None);
        }
        let mut operands = Vec::new();
        for operand in self.skeleton.children(hole) {
            match self.hole(operand).place {
                Place::AssignmentTarget => operands.extend(self.skeleton.children(operand)),
                _ => operands.push(operand),
            }
        }
        // A call round these would change what they mean.
        operands.retain(|&operand| {
            let operand = self.hole(operand);
            can_be_wrapped(operand)
                && !(operand.is_constant || operand.needs_expected_type || operand.ty.is_nothing())
                && !matches!(operand.place, Place::Statement | Place::Branch)
        });
        let operand =
            |hole| Operand { span: self.hole(hole).span, is_variable: self.is_simple(hole) };
        let operands = operands.into_iter().map(operand).collect();
        Site::new(code.span, Test::Watch { operands, value, is_replayed })
    }
}

pub(super) fn can_be_wrapped(hole: &Hole) -> bool {
    use Place::{AssignmentTarget, SpreadArgument, TrailingLambda};
    !(hole.must_be_constant
        || hole.is_pinned
        || matches!(hole.place, AssignmentTarget | TrailingLambda | SpreadArgument)
        || matches!(hole.construct, Construct::Declaration | Construct::Lambda))
}
