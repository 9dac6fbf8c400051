//! Whether a model is a valid program without unreachable code. Types are right by construction.

use super::model::{Kind, Node};
use super::scope::Scope;

pub fn is_valid(root: &Node) -> bool {
    root.completes() && is_valid_in(root, &Scope::default())
}

fn is_valid_in(node: &Node, scope: &Scope) -> bool {
    let is_fit = |(index, child): (usize, &Node)| {
        (child.completes() || may_end_abruptly(node, index))
            && (node.kind == Kind::Block || !is_only_a_statement(child))
            && is_valid_in(child, &scope.inside(node, index))
    };
    scope.admits(node)
        && (node.kind != Kind::Try || node.children.len() > 1)
        && node.children.iter().enumerate().all(is_fit)
}

fn may_end_abruptly(parent: &Node, index: usize) -> bool {
    match parent.kind {
        Kind::Block => index + 1 == parent.children.len(),
        Kind::If | Kind::When | Kind::Elvis => index > 0,
        Kind::Arm(_) => index == 0,
        Kind::IfIs(..) | Kind::Try | Kind::Catch(_) => true,
        _ => false,
    }
}

fn is_only_a_statement(node: &Node) -> bool {
    matches!(node.kind, Kind::Declare(_) | Kind::Function(_))
}
