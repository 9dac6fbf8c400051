//! Which declarations a part of a program needs, going by names alone.

use super::index::{Outline, identifiers, name_node, name_of};
use crate::syntax::{Node, Token, Tree};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Outline<'a> {
    /// The outermost declarations that nothing leads to. One for which `is_wanted` holds is needed
    /// as soon as the code round it is.
    pub fn unreachable(&self, is_wanted: impl Fn(Node<'a>) -> bool) -> Vec<Node<'a>> {
        let mut seen = self.foreign_words.clone();
        // The declarations in live code whose name has not been seen.
        let mut waiting: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        let mut live = Vec::from_iter(self.tree.files());
        while let Some(node) = live.pop() {
            if node.kind() == "IDENTIFIER" && seen.insert(node.text()) {
                live.extend(waiting.remove(node.text()).unwrap_or_default());
            }
            // A name that is merely declared keeps no namesake alive, but an override keeps its base.
            let is_declared = node.is_declaration() && self.is_listed(node);
            let own_name =
                node.child("IDENTIFIER").filter(|_| is_declared && !node.has_modifier("override"));
            for child in node.children().filter(|&child| Some(child) != own_name) {
                let trigger = self.is_listed(child).then(|| self.trigger(child)).flatten();
                match trigger.filter(|name| !seen.contains(name) && !is_wanted(child)) {
                    Some(name) => waiting.entry(name).or_default().push(child),
                    None => live.push(child),
                }
            }
        }
        let mut dead = Vec::from_iter(waiting.into_values().flatten());
        dead.sort_by_key(|declaration| declaration.span());
        dead
    }

    /// The names in `code` and in the top-level declarations that they lead to.
    pub fn names_reached(&self, code: Node<'a>) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::from_iter(identifiers(code).map(Node::text));
        let mut unseen =
            Vec::from_iter(self.declarations.iter().copied().filter(|it| it.is_top_level()));
        while let Some(found) = (unseen.iter())
            .position(|&it| names.contains(name_of(it)) || it.has_modifier("operator"))
        {
            names.extend(identifiers(unseen.swap_remove(found)).map(Node::text));
        }
        names
    }

    fn is_listed(&self, node: Node) -> bool {
        let at = self.declarations.binary_search_by_key(&node.span().start, |it| it.span().start);
        at.is_ok_and(|at| self.declarations[at] == node)
    }

    /// The name whose use makes the declaration needed: for a top-level operator, a class that it is
    /// about. `None` if it can be used without any name.
    fn trigger(&self, declaration: Node<'a>) -> Option<&'a str> {
        let name = name_node(declaration)?.text();
        let Some(modifiers) = declaration.child("MODIFIER_LIST") else { return Some(name) };
        if declaration.is_top_level() && declaration.has_modifier("operator") {
            let head = declaration.receiver().into_iter().chain(declaration.parameters());
            let mut classes = head.flat_map(identifiers).map(Node::text);
            return classes.find(|word| {
                word.starts_with(char::is_uppercase)
                    && self.declarations_named(word).any(|own| own.receiver().is_none())
            });
        }
        let is_implicit = |word| ["override", "operator", "companion", "actual"].contains(&word);
        (!modifiers.tokens().any(|(word, _)| is_implicit(word))).then_some(name)
    }
}

/// The tokens of all that `box()` leads to, joined.
pub fn live_text(tree: &Tree) -> String {
    let outline = Outline::new(tree);
    let dead = outline.unreachable(|it| outline.entry.is_none() || name_of(it) == "box");
    let is_live = |token: &&Token| !dead.iter().any(|dead| dead.code_span().contains(token.span()));
    outline.tokens.iter().filter(is_live).map(|token| token.text).collect()
}
