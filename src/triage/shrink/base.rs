//! What the search needs to know of its best program to rank and to screen changes.

use super::Size;
use super::change::Change;
use super::draft::token_weight;
use crate::triage::outline::Outline;
use std::collections::{BTreeMap, BTreeSet};

pub struct Base<'o, 'a> {
    outline: &'o Outline<'a>,
    pub size: Size,
    pub declared: BTreeSet<&'a str>,
    /// The names of declarations that nothing mentions.
    pub unused: BTreeSet<&'a str>,
    /// For each token, the weight of those before it, without and with their shares of the
    /// declarations that they mention.
    weight_before: Vec<(f64, f64)>,
}

impl<'o, 'a> Base<'o, 'a> {
    pub fn new(outline: &'o Outline<'a>) -> Self {
        let mut mentions: BTreeMap<&str, usize> = BTreeMap::new();
        outline.words(outline.all()).for_each(|word| *mentions.entry(word).or_default() += 1);
        let mut shares: BTreeMap<&str, f64> = BTreeMap::new();
        let mut unused = BTreeSet::new();
        for declaration in &outline.declarations {
            let name = outline.name(declaration);
            let inside = outline.mentions(declaration.tokens.clone(), name).len();
            match mentions.get(name).map_or(0, |all| all - inside) {
                0 => drop(unused.insert(name)),
                uses => {
                    *shares.entry(name).or_default() +=
                        1.5 * declaration.tokens.len() as f64 / uses as f64
                }
            }
        }
        let binders = outline.binders();
        let mut weight_before = vec![(0.0, 0.0)];
        for token in outline.all() {
            let (direct, shared) = weight_before[token];
            let weight = token_weight(outline, token) as f64;
            let share = shares.get(outline.text(token)).filter(|_| !binders.contains(&token));
            weight_before.push((direct + weight, shared + weight + share.unwrap_or(&0.0)));
        }
        let (size, declared) = (Size::of(outline), declared_names(outline));
        Self { outline, size, declared, unused, weight_before }
    }

    /// An estimate of the weight that a change removes, without and with what it leaves unused.
    pub fn gain(&self, change: &Change) -> (f64, f64) {
        let (mut direct, mut shared) = (0.0, 0.0);
        for edit in &change.edits {
            let tokens = self.outline.within(edit.span);
            let (from, to) = (self.weight_before[tokens.start], self.weight_before[tokens.end]);
            let added = edit.text.len() as f64 / 3.0;
            direct += to.0 - from.0 - added;
            shared += to.1 - from.1 - added;
        }
        (f64::max(direct, 0.5), shared.clamp(0.5, self.size.weight.max(1) as f64))
    }
}

/// Overrides aside, whose names a library may declare.
pub fn declared_names<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let overrides = outline.declarations.iter().filter(|d| outline.has_modifier(d, "override"));
    let overrides: BTreeSet<usize> = overrides.filter_map(|declaration| declaration.name).collect();
    outline.binders().difference(&overrides).map(|&binder| outline.text(binder)).collect()
}
