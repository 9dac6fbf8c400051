//! The ways to make a routine simpler. Each result is checked and run again, so it is a valid
//! program that expects the right log.

use super::entry::Routine;
use super::iteration::{Iteration, RangeForm, Source};
use super::model::*;
use super::operator::Operator;
use super::value::{Exception, Type, Value};

/// It names its place by ids, so it still applies after others.
#[derive(Debug, Clone, PartialEq)]
pub enum Simplification {
    /// Of statements, arms and clauses. Uses of what they declare become constants.
    Drop(Vec<Id>),
    /// Puts the second, which lies inside the first, in its place.
    Hoist(Id, Id),
    Constant(Id, Value),
    Change(Id, Kind),
}

/// How far a part may rise at once. Later steps take it further.
const HOISTED_LEVELS: usize = 4;

impl Routine {
    /// The larger ones first.
    pub fn simplifications(&self) -> Vec<Simplification> {
        let mut all = Vec::new();
        for node in self.root.all() {
            let size = node.all().len();
            all.extend(removals(node));
            if node.id == self.root.id || node.is_clause() {
                continue;
            }
            let parts = below(node, HOISTED_LEVELS).into_iter().filter(|it| can_replace(it, node));
            all.extend(
                parts.map(|it| (size - it.all().len(), Simplification::Hoist(node.id, it.id))),
            );
            if node.ty != Type::Unit && node.kind != Kind::Block {
                let own = self
                    .run
                    .values
                    .get(&node.id)
                    .filter(|_| !matches!(node.kind, Kind::Literal(_)));
                let values = own.cloned().into_iter().chain([node.ty.plainest_value()]);
                let values = values.filter(|it| node.kind != Kind::Literal(it.clone()));
                all.extend(values.map(|it| (size - 1, Simplification::Constant(node.id, it))));
            }
            all.extend(
                plainer(&node.kind).into_iter().map(|it| (1, Simplification::Change(node.id, it))),
            );
        }
        all.sort_by_key(|(gain, _)| std::cmp::Reverse(*gain));
        all.dedup();
        all.into_iter().map(|(_, change)| change).collect()
    }

    pub fn simplified(&self, change: &Simplification) -> Option<Self> {
        let mut root = self.root.clone();
        match change {
            Simplification::Drop(ids) => {
                visit(&mut root, &mut |node| node.children.retain(|it| !ids.contains(&it.id)))
            }
            Simplification::Hoist(outer, inner) => {
                let part = root.all().into_iter().find(|it| it.id == *inner)?.clone();
                edit(&mut root, *outer, |node| *node = in_place_of(node, part.clone()));
            }
            Simplification::Constant(id, value) => {
                edit(&mut root, *id, |node| make_constant(node, value.clone()))
            }
            Simplification::Change(id, kind) => {
                edit(&mut root, *id, |node| node.kind = kind.clone())
            }
        }
        self.mend_uses(&mut root);
        visit(&mut root, &mut flatten);
        Self::new(root).filter(|it| it.root != self.root)
    }

    /// Gives each use of a variable or function that is gone the value that it had.
    fn mend_uses(&self, root: &mut Node) {
        let declared = Vec::from_iter(root.all().into_iter().flat_map(declared_by));
        let is_dangling = |node: &Node| node.target().is_some_and(|it| !declared.contains(&it));
        visit(root, &mut |node| {
            if node.kind == Kind::Block {
                let last = node.children.last().map(|it| it.id).filter(|_| node.ty != Type::Unit);
                node.children.retain(|it| !is_dangling(it) || Some(it.id) == last);
            } else if is_dangling(node) && node.ty != Type::Unit {
                let value = self.run.values.get(&node.id).cloned();
                make_constant(node, value.unwrap_or(node.ty.plainest_value()));
            }
        });
    }
}

fn declared_by(node: &Node) -> Vec<Id> {
    let further = match &node.kind {
        Kind::Function(signature) => signature.parameters.iter().map(|it| it.0).collect(),
        Kind::For { iteration, index } if iteration.has_index() => vec![*index],
        _ => vec![],
    };
    let declares = matches!(
        node.kind,
        Kind::Declare(_)
            | Kind::Function(_)
            | Kind::For { .. }
            | Kind::While { .. }
            | Kind::When
            | Kind::Lambda(_)
    );
    further.into_iter().chain(declares.then_some(node.id)).collect()
}

/// Each with the number of nodes that it removes.
fn removals(node: &Node) -> Vec<(usize, Simplification)> {
    let (children, is_statement) = (&node.children[..], node.ty == Type::Unit);
    let optional = match (&node.kind, children) {
        (Kind::Block, all) if is_statement => all,
        (Kind::Block, [statements @ .., _]) => statements,
        (Kind::When, [_, arms @ .., _]) => arms,
        (Kind::Try | Kind::Arm(_), [_, rest @ ..]) => rest,
        (Kind::If, [_, _, rest @ ..]) | (Kind::IfIs(..), [_, rest @ ..]) if is_statement => rest,
        _ => &[],
    };
    let halves = optional.chunks(optional.len().div_ceil(2).max(2)).filter(|it| it.len() > 1);
    let removal = |nodes: &[Node]| {
        let size = nodes.iter().map(|it| it.all().len()).sum();
        (size, Simplification::Drop(nodes.iter().map(|it| it.id).collect()))
    };
    halves.chain(optional.chunks(1)).map(removal).collect()
}

fn below(node: &Node, levels: usize) -> Vec<&Node> {
    let children = node.children.iter().filter(|_| levels > 0);
    children.flat_map(|it| [vec![it], below(it, levels - 1)].concat()).collect()
}

/// A statement can also give way to any value, which is then logged.
fn can_replace(part: &Node, whole: &Node) -> bool {
    let is_plain = matches!(part.kind, Kind::Literal(_) | Kind::Read(_));
    !part.is_clause()
        && whole.kind != Kind::Block
        // That would only give the same again.
        && !(part.kind == Kind::Block && whole.kind == Kind::Lambda(Caller::Run) && whole.ty != Type::Unit)
        && !(whole.kind == Kind::Note && whole.ty == Type::Unit && whole.children.contains(part))
        && (part.ty == whole.ty || whole.ty == Type::Unit && part.ty.is_printable() && !is_plain)
}

fn in_place_of(old: &Node, mut part: Node) -> Node {
    let noted =
        |value| Node { id: old.id, kind: Kind::Note, ty: Type::Unit, children: vec![value] };
    match (&part.kind, &part.ty, &old.ty) {
        (Kind::Block, Type::Unit, _) => part,
        (Kind::Block, _, Type::Unit) => {
            let last = part.children.pop().map(|it| if it.completes() { noted(it) } else { it });
            part.children.extend(last);
            Node { ty: Type::Unit, ..part }
        }
        (Kind::Block, ..) => Node {
            id: old.id,
            kind: Kind::Lambda(Caller::Run),
            ty: part.ty.clone(),
            children: vec![part],
        },
        (_, own, wanted) if own == wanted => part,
        _ => noted(part),
    }
}

fn make_constant(node: &mut Node, value: Value) {
    (node.kind, node.children) = (Kind::Literal(value), vec![]);
}

fn plainer(kind: &Kind) -> Vec<Kind> {
    match kind {
        Kind::Declare(Storage::Val) => vec![],
        Kind::Declare(Storage::Var) => vec![Kind::Declare(Storage::Val)],
        Kind::Declare(_) => vec![Kind::Declare(Storage::Var)],
        Kind::Assign(id, Some(_)) => vec![Kind::Assign(*id, None)],
        Kind::Later => vec![Kind::Note],
        Kind::While { is_do: true } => vec![Kind::While { is_do: false }],
        Kind::Catch(Exception::Halt) => vec![Kind::Catch(Exception::Stop)],
        Kind::Catch(Exception::Stop) => vec![Kind::Catch(Exception::Library)],
        Kind::Throw(Exception::Halt) => vec![Kind::Throw(Exception::Stop)],
        Kind::Lambda(Caller::Run) => vec![],
        Kind::Lambda(Caller::Call) | Kind::Defer => vec![Kind::Lambda(Caller::Run)],
        Kind::Lambda(caller) if caller.is_inline() => vec![Kind::Lambda(Caller::Run)],
        Kind::Lambda(_) => vec![Kind::Lambda(Caller::Run), Kind::Lambda(Caller::Call)],
        Kind::Arm(Test::OneOf(values)) if values.len() > 1 => {
            values.iter().map(|it| Kind::Arm(Test::OneOf(vec![it.clone()]))).collect()
        }
        Kind::Apply(Operator::In { form, is_negated: true }) => {
            vec![Kind::Apply(Operator::In { form: *form, is_negated: false })]
        }
        Kind::Function(own) => {
            let plain = [
                Signature { home: Home::TopLevel, ..own.clone() },
                Signature { is_suspend: false, ..own.clone() },
            ];
            plain.into_iter().filter(|it| it != own).map(Kind::Function).collect()
        }
        Kind::For { iteration, index } => {
            let with = |iteration| Kind::For { iteration, index: *index };
            plainer_iterations(iteration).into_iter().map(with).collect()
        }
        _ => vec![],
    }
}

fn plainer_iterations(own: &Iteration) -> Vec<Iteration> {
    let without = |at| {
        let mut fewer = own.clone();
        fewer.adapters.remove(at);
        fewer
    };
    let source = match own.source {
        Source::Range(RangeForm::RangeTo) => None,
        Source::Range(_) => Some(Source::Range(RangeForm::RangeTo)),
        Source::Array => Some(Source::List),
        _ => None,
    };
    let other = source.map(|source| Iteration { source, ..own.clone() });
    (0..own.adapters.len()).map(without).chain(other).collect()
}

/// Kotlin has no block that stands as a statement.
fn flatten(node: &mut Node) {
    while let Some(at) = node
        .children
        .iter()
        .position(|it| it.kind == Kind::Block)
        .filter(|_| node.kind == Kind::Block)
    {
        let inner = node.children.remove(at);
        node.children.splice(at..at, inner.children);
    }
}

fn visit(node: &mut Node, change: &mut impl FnMut(&mut Node)) {
    change(node);
    node.children.iter_mut().for_each(|it| visit(it, change));
}

fn edit(root: &mut Node, id: Id, change: impl Fn(&mut Node)) {
    let mut is_done = false;
    visit(root, &mut |node| {
        if node.id == id && !std::mem::replace(&mut is_done, true) {
            change(node)
        }
    });
}
