//! What the reducer looks up in a program's tree: declarations, names, statements and layout. No I/O.

mod format;
mod index;
mod reach;
mod statements;

pub use format::{Layout, directive_lines, formatting};
pub use index::{Outline, functions_named, has_box, identifiers, name_node, name_of, tokens_of};
pub use reach::live_text;
pub use statements::{braces, content, delete_item, java_statements, statements};
