//! What the search needs to know of its best program to rank and to screen changes.

use super::Size;
use super::change::Change;
use super::draft::token_weight;
use crate::triage::outline::Outline;
use std::collections::{BTreeMap, BTreeSet};

/// What some tokens add to a program's size, and their risk of being needed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stake {
    pub weight: f64,
    pub risk: f64,
}

impl Stake {
    fn plus(self, other: Self, times: f64) -> Self {
        Self { weight: self.weight + times * other.weight, risk: self.risk + times * other.risk }
    }
}

pub struct Base<'o, 'a> {
    outline: &'o Outline<'a>,
    pub size: Size,
    /// Of the whole program.
    pub risk: f64,
    pub declared: BTreeSet<&'a str>,
    /// The names of declarations that nothing mentions.
    pub unused: BTreeSet<&'a str>,
    /// For each token, the stake of those before it, without and with their shares of the
    /// declarations that they mention.
    stakes_before: Vec<(Stake, Stake)>,
}

impl<'o, 'a> Base<'o, 'a> {
    /// `risks` has one for each token.
    pub fn new(outline: &'o Outline<'a>, risks: &[f64]) -> Self {
        let own = |token| Stake { weight: token_weight(outline, token) as f64, risk: risks[token] };
        let mut mentions: BTreeMap<&str, usize> = BTreeMap::new();
        outline.words(outline.all()).for_each(|word| *mentions.entry(word).or_default() += 1);
        let mut shares: BTreeMap<&str, Stake> = BTreeMap::new();
        let mut unused = BTreeSet::new();
        for declaration in &outline.declarations {
            let name = outline.name(declaration);
            let inside = outline.mentions(declaration.tokens.clone(), name).len();
            match mentions.get(name).map_or(0, |all| all - inside) {
                0 => drop(unused.insert(name)),
                uses => {
                    let share = shares.entry(name).or_default();
                    for token in declaration.tokens.clone() {
                        *share = share.plus(own(token), 1.0 / uses as f64);
                    }
                }
            }
        }
        let binders = outline.binders();
        let mut stakes_before = vec![(Stake::default(), Stake::default())];
        for token in outline.all() {
            let (direct, shared) = stakes_before[token];
            let share = shares.get(outline.text(token)).filter(|_| !binders.contains(&token));
            let shared = shared.plus(share.copied().unwrap_or_default(), 1.0);
            stakes_before.push((direct.plus(own(token), 1.0), shared.plus(own(token), 1.0)));
        }
        let (size, declared) = (Size::of(outline), declared_names(outline));
        Self { outline, size, risk: risks.iter().sum(), declared, unused, stakes_before }
    }

    /// An estimate of what a change removes, without and with what it leaves unused.
    pub fn stakes(&self, change: &Change) -> (Stake, Stake) {
        let (mut direct, mut shared) = (Stake::default(), Stake::default());
        for edit in &change.edits {
            let tokens = self.outline.within(edit.span);
            let (from, to) = (self.stakes_before[tokens.start], self.stakes_before[tokens.end]);
            // A directive has no tokens.
            let removed = if tokens.is_empty() { edit.span.len() as f64 / 4.0 } else { 0.0 };
            let added = Stake { weight: edit.text.len() as f64 / 3.0 - removed, risk: 0.0 };
            direct = direct.plus(to.0, 1.0).plus(from.0, -1.0).plus(added, -1.0);
            shared = shared.plus(to.1, 1.0).plus(from.1, -1.0).plus(added, -1.0);
        }
        let most = self.size.weight.max(1) as f64;
        let bounded = |stake: Stake| Stake { weight: stake.weight.clamp(1.0, most), ..stake };
        (bounded(direct), bounded(shared))
    }
}

/// Overrides aside, whose names a library may declare.
pub fn declared_names<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let overrides = outline.declarations.iter().filter(|d| outline.has_modifier(d, "override"));
    let overrides: BTreeSet<usize> = overrides.filter_map(|declaration| declaration.name).collect();
    outline.binders().difference(&overrides).map(|&binder| outline.text(binder)).collect()
}
