//! Which declarations a part of a program needs, going by names alone.

use super::{Declaration, Outline, Tokens};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Outline<'a> {
    /// The outermost declarations that nothing leads to. One for which `is_wanted` holds is needed
    /// as soon as the code round it is.
    pub fn unreachable(&self, is_wanted: impl Fn(&Declaration) -> bool) -> Vec<&Declaration> {
        let mut walk = Walk::new(self);
        for (index, declaration) in self.declarations.iter().enumerate() {
            walk.is_wanted[index] =
                is_wanted(declaration) || self.is_used_without_name(declaration);
        }
        walk.visit(self.all(), None);
        let mut dead: Vec<usize> = walk.waiting.into_values().flatten().collect();
        dead.sort_unstable();
        dead.into_iter().map(|index| &self.declarations[index]).collect()
    }

    /// The names in `tokens` and in the top-level declarations that they lead to.
    pub fn names_reached(&self, tokens: Tokens) -> BTreeSet<&'a str> {
        let mut names: BTreeSet<&str> = self.words(tokens).collect();
        let mut unseen: Vec<&Declaration> =
            self.declarations.iter().filter(|d| self.is_top_level(d)).collect();
        while let Some(found) = unseen.iter().position(|declaration| {
            names.contains(self.name(declaration)) || self.has_modifier(declaration, "operator")
        }) {
            names.extend(self.words(unseen.swap_remove(found).tokens.clone()));
        }
        names
    }

    fn is_used_without_name(&self, declaration: &Declaration) -> bool {
        let implicit = ["override", "operator", "companion", "actual"];
        let is_implicit = implicit.iter().any(|modifier| self.has_modifier(declaration, modifier));
        self.trigger(declaration).is_empty()
            || (is_implicit && self.trigger(declaration) == self.name(declaration))
    }

    /// The name whose use makes the declaration needed: for an operator, a class that it is about.
    fn trigger(&self, declaration: &Declaration) -> &'a str {
        let is_own_class = |word: &&str| {
            self.declarations.iter().any(|own| own.receiver.is_empty() && self.name(own) == *word)
        };
        if self.is_top_level(declaration) && self.has_modifier(declaration, "operator") {
            let head = declaration.receiver.start..declaration.types.start;
            let classes = self.words(head).filter(|word| word.starts_with(char::is_uppercase));
            return classes.into_iter().find(is_own_class).unwrap_or(self.name(declaration));
        }
        self.name(declaration)
    }
}

struct Walk<'o, 'a> {
    outline: &'o Outline<'a>,
    /// Declarations by their first token.
    starts: BTreeMap<usize, usize>,
    is_wanted: Vec<bool>,
    seen: BTreeSet<&'a str>,
    /// Declarations that lie in live code but whose name has not been seen.
    waiting: BTreeMap<&'a str, Vec<usize>>,
}

impl<'o, 'a> Walk<'o, 'a> {
    fn new(outline: &'o Outline<'a>) -> Self {
        let starts = outline.declarations.iter().enumerate().map(|(i, d)| (d.tokens.start, i));
        Self {
            outline,
            starts: starts.collect(),
            is_wanted: vec![false; outline.declarations.len()],
            seen: BTreeSet::new(),
            waiting: BTreeMap::new(),
        }
    }

    fn visit(&mut self, tokens: Tokens, owner: Option<usize>) {
        let outline = self.outline;
        let whole = |index: usize| (outline.declarations[index].tokens.clone(), Some(index));
        let mut live = vec![(tokens, owner)];
        while let Some((mut tokens, owner)) = live.pop() {
            // A name that is merely declared keeps no namesake alive, but an override keeps its base.
            let own = owner.map(|index| &outline.declarations[index]);
            let own_name =
                own.filter(|own| !outline.has_modifier(own, "override")).and_then(|own| own.name);
            while let Some(token) = tokens.next() {
                if let Some(&inner) = self.starts.get(&token).filter(|&&inner| Some(inner) != owner)
                {
                    let trigger = outline.trigger(&outline.declarations[inner]);
                    if self.is_wanted[inner] || self.seen.contains(trigger) {
                        live.push(whole(inner));
                    } else {
                        self.waiting.entry(trigger).or_default().push(inner);
                    }
                    tokens.start = outline.declarations[inner].tokens.end;
                } else if outline.is_word(token)
                    && Some(token) != own_name
                    && self.seen.insert(outline.text(token))
                {
                    let woken = self.waiting.remove(outline.text(token)).unwrap_or_default();
                    live.extend(woken.into_iter().map(whole));
                }
            }
        }
    }
}
