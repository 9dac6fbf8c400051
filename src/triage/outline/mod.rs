//! What the reducer looks up in a program's tree: declarations, names, statements and layout. No I/O.

mod format;
mod index;
mod reach;
mod statements;

pub use format::{Layout, directive_lines, formatting};
pub use index::{Outline, functions_named, has_box, identifiers, name_node, name_of, tokens_of};
pub use reach::live_text;
pub use statements::{braces, content, delete_item, java_statements, statements};

// BRIDGE: the callers pass a `Tree`.
pub trait AsTree {
    fn tree(&self) -> crate::syntax::Tree;
}
impl AsTree for crate::syntax::Tree {
    fn tree(&self) -> Self {
        self.clone()
    }
}
impl AsTree for crate::syntax::Program {
    fn tree(&self) -> crate::syntax::Tree {
        bridge_parse(self)
            .ok()
            .flatten()
            .unwrap_or_else(|| crate::syntax::Tree::new(self, []).unwrap())
    }
}
pub fn bridge_parse(
    program: &crate::syntax::Program,
) -> anyhow::Result<Option<crate::syntax::Tree>> {
    use crate::compiler::Session;
    thread_local!(static SESSION: std::cell::RefCell<Session> = Session::new(&Default::default()).unwrap().into());
    SESSION.with_borrow_mut(|session| Ok(session.parse(&[program])?.remove(0)))
}
