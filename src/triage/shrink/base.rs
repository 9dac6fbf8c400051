//! What the search needs to know of its best program to rank and to screen changes.

use super::change::Change;
use super::tracked::{Size, token_weight};
use super::tuning::{DIRECTIVE_BYTES_A_TOKEN, NEW_BYTES_A_TOKEN};
use crate::syntax::Node;
use crate::triage::outline::{Outline, name_of};
use std::collections::{BTreeMap, BTreeSet};

/// What some tokens add to a program's size, and their risk of being needed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Removal {
    pub weight: f64,
    pub risk: f64,
}

impl Removal {
    fn plus(self, other: Self, times: f64) -> Self {
        Self { weight: self.weight + times * other.weight, risk: self.risk + times * other.risk }
    }
}

pub struct Base<'o, 'a> {
    pub outline: &'o Outline<'a>,
    pub size: Size,
    /// Of the whole program.
    pub risk: f64,
    pub declared: BTreeSet<&'a str>,
    /// The names of declarations that nothing mentions.
    pub unused: BTreeSet<&'a str>,
    /// For each token, the total of those before it, without and with their shares of the
    /// declarations that they mention.
    totals_before: Vec<(Removal, Removal)>,
}

impl<'o, 'a> Base<'o, 'a> {
    /// `risks` has one for each token.
    pub fn new(outline: &'o Outline<'a>, risks: &[f64]) -> Self {
        let own = |token: usize| Removal {
            weight: token_weight(outline.tokens[token]) as f64,
            risk: risks[token],
        };
        let mut shares: BTreeMap<&str, Removal> = BTreeMap::new();
        let mut unused = BTreeSet::new();
        for &declaration in &outline.declarations {
            let (name, span) = (name_of(declaration), declaration.span());
            let outside = outline.mentions(name).iter().filter(|it| !span.contains(it.span()));
            match outside.count() + usize::from(outline.foreign_words.contains(name)) {
                0 => drop(unused.insert(name)),
                uses => {
                    let share = shares.entry(name).or_default();
                    for token in outline.within(span) {
                        *share = share.plus(own(token), 1.0 / uses as f64);
                    }
                }
            }
        }
        let binders = BTreeSet::from_iter(outline.binders().map(Node::span));
        let mut totals_before = vec![(Removal::default(), Removal::default())];
        for (index, token) in outline.tokens.iter().enumerate() {
            let (direct, shared) = totals_before[index];
            let share = shares.get(token.text).filter(|_| !binders.contains(&token.span()));
            let shared = shared.plus(share.copied().unwrap_or_default(), 1.0);
            totals_before.push((direct.plus(own(index), 1.0), shared.plus(own(index), 1.0)));
        }
        let (size, declared) = (Size::of(outline.program), declared_names(outline));
        Self { outline, size, risk: risks.iter().sum(), declared, unused, totals_before }
    }

    /// An estimate of what a change removes, without and with what it leaves unused.
    pub fn removal(&self, change: &Change) -> (Removal, Removal) {
        let (mut direct, mut shared) = (Removal::default(), Removal::default());
        for edit in &change.edits {
            let tokens = self.outline.within(edit.span);
            let (from, to) = (self.totals_before[tokens.start], self.totals_before[tokens.end]);
            // A directive has no tokens.
            let removed = if tokens.is_empty() {
                edit.span.len() as f64 / DIRECTIVE_BYTES_A_TOKEN
            } else {
                0.0
            };
            let added =
                Removal { weight: edit.text.len() as f64 / NEW_BYTES_A_TOKEN - removed, risk: 0.0 };
            direct = direct.plus(to.0, 1.0).plus(from.0, -1.0).plus(added, -1.0);
            shared = shared.plus(to.1, 1.0).plus(from.1, -1.0).plus(added, -1.0);
        }
        let most = self.size.weight.max(1) as f64;
        let bounded =
            |removal: Removal| Removal { weight: removal.weight.clamp(1.0, most), ..removal };
        (bounded(direct), bounded(shared))
    }
}

/// Overrides aside, whose names a library may declare.
pub fn declared_names<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let is_override = |name: &Node| name.parent().is_some_and(|it| it.has_modifier("override"));
    outline.binders().filter(|name| !is_override(name)).map(Node::text).collect()
}
