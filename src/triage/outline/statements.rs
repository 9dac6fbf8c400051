//! Blocks and lists, and what can be taken out of them.

use super::index::Outline;
use crate::syntax::{Edit, Language, Node, Span, TokenKind};

/// The statements of a block, the members of a class, the branches of a `when` or the declarations
/// of a file, with its header. Any other node has none, and enum entries are none.
pub fn statements(block: Node<'_>) -> Vec<Node<'_>> {
    let mut statements = Vec::new();
    for child in block.children().filter(|child| !child.span().is_empty()) {
        match (block.kind(), child.kind()) {
            ("FILE", "IMPORT_LIST" | "FILE_ANNOTATION_LIST") => statements.extend(child.children()),
            ("CLASS_BODY", "ENUM_ENTRY") => {}
            ("FILE" | "CLASS_BODY" | "BLOCK", _) | ("WHEN", "WHEN_ENTRY") => statements.push(child),
            _ => {}
        }
    }
    statements
}

/// From the first of some statements to the last.
pub fn content(statements: &[Node]) -> Option<Span> {
    Some(Span::new(statements.first()?.span().start, statements.last()?.code_span().end))
}

/// From a block's opening brace to its closing one. Those of a lambda hold its parameters too.
pub fn braces(block: Node) -> Option<Span> {
    let holder = match block.kind() {
        "BLOCK" if block.is_in("FUNCTION_LITERAL") => block.parent()?,
        "BLOCK" | "CLASS_BODY" | "WHEN" => block,
        _ => return None,
    };
    Some(Span::new(holder.token("{")?.start, holder.token("}")?.end))
}

/// Deletes one of a list's items with its comma.
pub fn delete_item(items: &[Node], index: usize) -> Edit {
    let item = items[index].code_span();
    Edit::delete(match (index.checked_sub(1), items.get(index + 1)) {
        (_, Some(next)) => Span::new(item.start, next.span().start),
        (Some(previous), None) => Span::new(items[previous].code_span().end, item.end),
        (None, None) => {
            let own = items[index].token(",");
            let comma = own.or_else(|| items[index].parent()?.token(","));
            Span::new(item.start, comma.map_or(item.end, |comma| comma.end.max(item.end)))
        }
    })
}

/// The statements and members of the Java files. Each ends in a semicolon or a closing brace.
pub fn java_statements(outline: &Outline) -> Vec<Span> {
    let mut statements = Vec::new();
    for file in outline.program.files().iter().filter(|file| file.language == Language::Java) {
        // For each depth, where the statement that is under way began.
        let mut starts: Vec<Option<usize>> = Vec::new();
        for token in outline.tokens_in(file.span) {
            starts.resize(token.depth + 1, None);
            let start = *starts[token.depth].get_or_insert(token.start);
            if token.is(";") || token.is("}") && token.kind == TokenKind::Close {
                statements.push(Span::new(start, token.end()));
                starts[token.depth] = None;
            }
        }
    }
    statements
}
