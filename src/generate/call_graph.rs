//! What may run what. It errs towards more calls, so that a fill adds no recursion and reads
//! nothing before it is initialised.

use super::limits_its_operands;
use crate::skeleton::{Construct, Skeleton, Target};
use crate::syntax::{Program, Span};
use crate::types::{Callable, CallableKind, Class, ClassKind, Modifier};
use std::collections::BTreeMap;

/// The library's ways to fail on purpose, by how their names start.
const FAILING: [&str; 5] = ["assert", "fail", "require", "check", "TODO"];

/// A node is a callable, by its index, or after those a class's initialisation.
/// The sets say for each node whether it is in them.
pub struct CallGraph {
    callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
    /// The nodes that have code, the shortest first.
    spans: Vec<(Span, usize)>,
    first_class: usize,
    /// Top-level properties with a field, objects and enums.
    globals: Vec<usize>,
    failing: Vec<usize>,
    /// Nodes with a loop, a size, an index or a divisor.
    counting: Vec<usize>,
}

impl CallGraph {
    pub fn new(program: &Program, skeleton: &Skeleton) -> Self {
        let (callables, classes) =
            (&skeleton.declarations.callables, &skeleton.declarations.classes);
        let is_written = |callable: &Callable| !callable.has(Modifier::Synthetic);
        let spans =
            (callables.iter().map(|callable| callable.span.filter(|_| is_written(callable))))
                .chain(classes.iter().map(|class| class.span));
        let mut spans: Vec<_> =
            spans.enumerate().filter_map(|(node, span)| Some((span?, node))).collect();
        spans.sort_by_key(|&(span, node)| (span.len(), std::cmp::Reverse(node)));
        let nodes = vec![vec![]; callables.len() + classes.len()];
        let mut graph = Self {
            callees: nodes.clone(),
            callers: nodes,
            spans,
            first_class: callables.len(),
            globals: vec![],
            failing: vec![],
            counting: vec![],
        };
        graph.link_declarations(skeleton);
        graph.link_references(skeleton);
        for hole in &skeleton.holes {
            let text = program.slice(hole.span);
            match hole.construct {
                Construct::Loop => graph.counting.extend(graph.node_at(hole.span)),
                Construct::Jump if text.starts_with("throw") => {
                    graph.failing.extend(graph.node_at(hole.span))
                }
                Construct::Cast => graph.failing.extend(graph.node_at(hole.span)),
                _ if text.ends_with("!!") => graph.failing.extend(graph.node_at(hole.span)),
                _ => {}
            }
        }
        graph
    }

    fn link_declarations(&mut self, skeleton: &Skeleton) {
        let classes = &skeleton.declarations.classes;
        let nodes: BTreeMap<_, _> =
            classes.iter().map(|class| &class.id).zip(self.first_class..).collect();
        for (node, callable) in skeleton.declarations.callables.iter().enumerate() {
            let has_field = callable.is_value() && !callable.has(Modifier::Computed);
            let Some(&class) = callable.owner.as_ref().and_then(|owner| nodes.get(owner)) else {
                self.globals.extend(has_field.then_some(node));
                continue;
            };
            if has_field || callable.kind == (CallableKind::Constructor { is_primary: true }) {
                self.link(class, node);
            }
            let owner = &classes[class - self.first_class];
            if callable.dispatch_class().is_none() || owner.kind == ClassKind::Object {
                self.link(node, class);
            }
        }
        for (class, node) in classes.iter().zip(self.first_class..) {
            self.globals.extend(is_singleton(class).then_some(node));
            for parent in class.supertypes.iter().filter_map(|ty| nodes.get(ty.class_id()?)) {
                self.link(node, *parent);
            }
            if let Some(&outer) = class.outer.as_ref().and_then(|outer| nodes.get(outer))
                && class.modifiers.contains(&Modifier::Companion)
            {
                self.link(outer, node);
            }
            // An anonymous object is made where it is written, and may be handed to anything.
            if let Some(span) = class.span.filter(|_| class.kind == ClassKind::Anonymous) {
                let round =
                    self.spans.iter().find(|(other, at)| *at != node && other.contains(span));
                if let Some(&(_, maker)) = round {
                    self.link(maker, node);
                }
            }
        }
    }

    fn link_references(&mut self, skeleton: &Skeleton) {
        let callables = &skeleton.declarations.callables;
        let mut overrides: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (node, callable) in callables.iter().enumerate() {
            if callable.has(Modifier::Override) {
                overrides.entry(&callable.name).or_default().push(node);
            }
        }
        let overriding = |name: &str| overrides.get(name).into_iter().flatten().copied();
        for (node, callable) in callables.iter().enumerate() {
            let is_virtual =
                [Modifier::Abstract, Modifier::Open].iter().any(|&it| callable.has(it));
            for other in overriding(&callable.name).filter(|&other| is_virtual && other != node) {
                self.link(node, other);
            }
        }
        for reference in skeleton.references.iter().filter(|reference| !reference.is_declaration) {
            let Some(user) = self.node_at(reference.span) else { continue };
            match &reference.target {
                Target::Callable(callee) => self.link(user, *callee),
                Target::Class(class) if is_singleton(&skeleton.declarations.classes[*class]) => {
                    self.link(user, self.first_class + class);
                }
                Target::Library(dotted) => {
                    let name = dotted.rsplit('.').next().unwrap_or_default();
                    overriding(name).for_each(|callee| self.link(user, callee));
                    if name == "error" || FAILING.iter().any(|start| name.starts_with(start)) {
                        self.failing.push(user);
                    }
                    self.counting.extend(limits_its_operands(dotted).then_some(user));
                }
                _ => {}
            }
        }
    }

    fn link(&mut self, caller: usize, callee: usize) {
        if !self.callees[caller].contains(&callee) {
            self.callees[caller].push(callee);
            self.callers[callee].push(caller);
        }
    }

    /// Records that new code at `span` uses these callables.
    pub fn add_calls(&mut self, span: Span, callees: &[usize]) {
        if let Some(caller) = self.node_at(span) {
            callees.iter().for_each(|&callee| self.link(caller, callee));
        }
    }

    /// The innermost declaration that holds `span`.
    pub fn node_at(&self, span: Span) -> Option<usize> {
        self.spans.iter().find(|(declared, _)| declared.contains(span)).map(|&(_, node)| node)
    }

    /// What may run when `roots` do, or when the program starts.
    pub fn run_by(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        closure(&self.callees, roots.into_iter().chain(self.globals.iter().copied()))
    }

    pub fn is_recursive(&self, node: usize) -> bool {
        let is_code = |callee: &usize| *callee < self.first_class;
        closure(&self.callees, self.callees[node].iter().copied().filter(is_code))[node]
    }

    /// What may run the code at `span`, with the declarations round it.
    pub(super) fn leading_to(&self, span: Span) -> Vec<bool> {
        let round = self.spans.iter().filter(|(declared, _)| declared.contains(span));
        let callables = round.map(|&(_, node)| node).filter(|&node| node < self.first_class);
        closure(&self.callers, callables.chain(self.node_at(span)))
    }

    pub(super) fn during_construction(&self) -> Vec<bool> {
        closure(&self.callees, self.first_class..self.callees.len())
    }

    pub(super) fn using_globals(&self) -> Vec<bool> {
        closure(&self.callers, self.globals.iter().copied())
    }

    pub(super) fn may_fail(&self) -> Vec<bool> {
        closure(&self.callers, self.failing.iter().copied())
    }

    /// What a large number may keep busy or make fail.
    pub(super) fn needing_small_numbers(&self) -> Vec<bool> {
        let recursive = (0..self.first_class).filter(|&node| self.callees[node].contains(&node));
        closure(&self.callers, self.counting.iter().copied().chain(recursive))
    }
}

fn is_singleton(class: &Class) -> bool {
    matches!(class.kind, ClassKind::Object | ClassKind::Enum)
}

fn closure(edges: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut reached = vec![false; edges.len()];
    let mut pending: Vec<usize> = roots.into_iter().collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(&edges[node]);
        }
    }
    reached
}
