//! A routine's shape: the words for what it has. Those that reduction cannot take away say what a
//! bug needs.

use super::iteration::{Adapter, Source};
use super::model::*;
use super::operator::{Arithmetic, Operator};
use super::value::{Holder, Integer, Type};
use std::collections::BTreeSet;

pub fn shape(root: &Node) -> BTreeSet<String> {
    let words = |node: &Node| kind_words(&node.kind).into_iter().chain(type_word(&node.ty));
    let all = root.all();
    let race = all.iter().any(|it| writes_what_it_has_read(it)).then_some("write after read");
    let label = all.iter().any(|it| has_label_in_header(it)).then_some("label in loop header");
    all.into_iter().flat_map(words).chain(race).chain(label).map(String::from).collect()
}

fn has_label_in_header(node: &Node) -> bool {
    let (Kind::For { .. } | Kind::While { .. }, [header @ .., _]) =
        (&node.kind, &node.children[..])
    else {
        return false;
    };
    header.iter().flat_map(Node::all).any(Node::is_labelled)
}

/// Whether an operand assigns a variable whose value an earlier one has given.
fn writes_what_it_has_read(node: &Node) -> bool {
    let writes = |operands: &[Node], id| {
        let mut inside = operands.iter().flat_map(Node::all);
        inside.any(|it| {
            matches!(it.kind, Kind::Assign(..) | Kind::Increment { .. }) && it.target() == Some(id)
        })
    };
    match node.kind {
        Kind::Assign(id, Some(_)) => writes(&node.children, id),
        // Its range is evaluated first.
        Kind::Apply(Operator::In { .. }) => {
            let mut ends = node.children.iter().skip(1);
            ends.any(|it| matches!(it.kind, Kind::Read(id) if writes(&node.children, id)))
        }
        Kind::Apply(_) | Kind::Call { .. } | Kind::For { .. } => node.children.iter().enumerate().any(
            |(at, it)| matches!(it.kind, Kind::Read(id) if writes(&node.children[at + 1..], id)),
        ),
        _ => false,
    }
}

/// Nearly every routine has conditions, variables and sums, so those have no word.
fn kind_words(kind: &Kind) -> Vec<&'static str> {
    let word = match kind {
        Kind::Declare(Storage::Property) => "generic property",
        Kind::Declare(Storage::Element) => "array element",
        Kind::Declare(Storage::Delegated) => "local delegated property",
        Kind::Apply(operator) => return Vec::from_iter(operator_word(operator)),
        Kind::Later => "suspension",
        Kind::IfIs(..) | Kind::Arm(Test::Is(..)) => "type test",
        Kind::When => "when",
        Kind::Catch(_) | Kind::Lambda(Caller::Retried) => "catch",
        Kind::Finally | Kind::Lambda(Caller::Guarded) => "finally",
        Kind::For { iteration, .. } => {
            let adapters = iteration.adapters.iter().filter_map(|adapter| match adapter {
                Adapter::Step(_) => Some("step"),
                Adapter::Reversed => Some("reversed"),
                Adapter::WithIndex => Some("withIndex"),
                Adapter::Hidden => None,
            });
            let source = (!matches!(iteration.source, Source::Range(_))).then_some("collection");
            return adapters.chain(source).chain(["loop"]).collect();
        }
        Kind::While { is_do: true } => return vec!["loop", "do-while"],
        Kind::While { .. } | Kind::Lambda(Caller::Twice) => "loop",
        Kind::Lambda(Caller::Drive | Caller::Relay) => "coroutine",
        Kind::Lambda(Caller::Checked) => "reified",
        Kind::Lambda(Caller::Nested) => "crossinline",
        Kind::Lambda(Caller::Run) | Kind::Function(Signature { home: Home::Inline, .. }) => {
            "inlining"
        }
        Kind::Lambda(_) | Kind::Function(Signature { home: Home::Local, .. }) => "closure",
        Kind::Call { is_backwards: true, .. } => "named argument",
        Kind::Defer => "stored closure",
        Kind::Break(_) | Kind::Continue(_) | Kind::Return(_) => "jump",
        _ => return vec![],
    };
    vec![word]
}

fn operator_word(operator: &Operator) -> Option<&'static str> {
    use Arithmetic::{Div, FloorDiv, Mod, Rem, RotateLeft, Shl, Shr, Ushr};
    Some(match operator {
        Operator::Arithmetic(Div | Rem | FloorDiv | Mod) => "division",
        Operator::Arithmetic(Shl | Shr | Ushr | RotateLeft) => "shift",
        Operator::Convert => "conversion",
        Operator::In { .. } => "range check",
        Operator::Template => "string template",
        Operator::Is(_) | Operator::SafeCast | Operator::Cast => "type test",
        _ => return None,
    })
}

fn type_word(ty: &Type) -> Option<&'static str> {
    Some(match ty.non_null() {
        Type::Integer(Integer::Int) => return None,
        Type::Integer(Integer::Long) => "Long",
        Type::Integer(Integer::Char) => "Char",
        Type::Integer(integer) if integer.is_signed() => "narrow integer",
        Type::Integer(_) => "unsigned",
        Type::Double => "Double",
        Type::Mode => "enum",
        Type::Holder(holder) if *holder != Holder::Item => "value class",
        _ => return None,
    })
}
