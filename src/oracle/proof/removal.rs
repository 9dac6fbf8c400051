//! The program without the statements that hold its sites. Logs cannot be compared past a result
//! that cannot be replayed, so only this shows a bug that comes after one.

use crate::portable::{Hazard, Source};
use crate::syntax::{Edit, Node, Program, Span};
use std::collections::BTreeSet;

/// `None` unless each site lies in a statement that can go.
pub fn without_sites(source: &Source, hazards: &[Hazard]) -> Option<Program> {
    let is_removable = |node: &Node| {
        node.is_in("BLOCK") && !["PROPERTY", "RETURN", "FUN", "CLASS"].contains(&node.kind())
    };
    let statement = |span: Span| {
        let around = source.tree.nodes().filter(|it| it.span().contains(span)).filter(is_removable);
        around.map(Node::span).min_by_key(|it| it.len())
    };
    // A site without code stands for how the run ends, which the caller compares.
    let spans = hazards.iter().map(|hazard| hazard.site.span).filter(|span| !span.is_empty());
    let statements: BTreeSet<Span> = spans.map(statement).collect::<Option<_>>()?;
    let outermost =
        statements.iter().filter(|&&it| !statements.iter().any(|&o| o != it && o.contains(it)));
    let edits = Vec::from_iter(outermost.map(|&span| Edit::delete(span)));
    source.program.edited(&edits).filter(|_| !edits.is_empty())
}
