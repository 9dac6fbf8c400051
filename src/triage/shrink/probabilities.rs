//! How likely a change is to keep the bug: it must leave a valid program, and spare what the bug needs.
//!
//! As in probabilistic delta debugging, each token has a risk: the number of needed places that it is
//! expected to hold. A valid candidate that loses the bug raises the risk of what it removed.

use super::change::Pass;
use super::tracked::Tracked;
use super::tuning::*;
use crate::syntax::Span;
use crate::triage::outline::tokens_of;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Probabilities {
    /// By a token's origin.
    risks: BTreeMap<usize, f64>,
    /// Successes and tries.
    record: BTreeMap<Pass, (f64, f64)>,
}

impl Probabilities {
    /// `suspects` are places in the program, which must be the first.
    pub fn new(first: &Tracked, suspects: &[Vec<Span>]) -> Self {
        let (mut this, starts) = (Self::default(), origins(first));
        let whole = vec![Span::new(0, first.program.text().len())];
        for spans in suspects.iter().chain([&whole]) {
            let within = |span: &Span| {
                let range = span.range();
                starts.iter().copied().filter(move |start| range.contains(start))
            };
            let tokens = Vec::from_iter(spans.iter().flat_map(within));
            for &token in &tokens {
                *this.risks.entry(token).or_default() += RISK / tokens.len() as f64;
            }
        }
        this
    }

    /// For each token. New text shares the risk of the token that it replaced.
    pub fn risks(&mut self, tracked: &Tracked) -> Vec<f64> {
        let origins = origins(tracked);
        let mut sharers: BTreeMap<usize, f64> = BTreeMap::new();
        origins.iter().for_each(|&origin| *sharers.entry(origin).or_default() += 1.0);
        let tokens = origins.len() as f64;
        let least = RISK * (1.0 + SMALL_PROGRAM / tokens) / tokens * LEAST_RISK_SHARE;
        for (&origin, count) in &sharers {
            let risk = self.risks.entry(origin).or_default();
            *risk = risk.max(least * count);
        }
        origins.iter().map(|origin| self.risks[origin] / sharers[origin]).collect()
    }

    /// How often the pass gives a valid program or, if it only moves code, keeps the bug.
    pub fn of_pass(&self, pass: Pass) -> f64 {
        let (successes, tries) = self.record.get(&pass).copied().unwrap_or_default();
        (successes + PRIOR_TRIES * prior(pass)) / (tries + PRIOR_TRIES)
    }

    pub fn count(&mut self, pass: Pass, is_success: bool) {
        let (successes, tries) = self.record.entry(pass).or_default();
        (*successes, *tries) = (*successes + f64::from(u8::from(is_success)), *tries + 1.0);
    }

    /// Takes in that the bug needs something of `before` that `after` lacks.
    pub fn blame(&mut self, before: &Tracked, after: &Tracked) {
        let removed = &BTreeSet::from_iter(origins(before)) - &BTreeSet::from_iter(origins(after));
        let risk: f64 = removed.iter().filter_map(|origin| self.risks.get(origin)).sum();
        for origin in removed {
            self.risks.entry(origin).and_modify(|own| *own /= 1.0 - (-risk).exp());
        }
    }

    /// What the bug needed in one program it may not need in a much changed one.
    pub fn soften(&mut self) {
        self.risks.values_mut().for_each(|risk| *risk *= RISK_AFTER_ROUND);
    }
}

/// The chance that all the needed places, of which there is at least one, lie outside what is removed.
pub fn survival(removed: f64, whole: f64) -> f64 {
    let holds_any = |risk: f64| 1.0 - (-risk).exp();
    let removed = removed.min(whole * MOST_RISK_REMOVED);
    (-removed).exp() * holds_any(whole - removed) / holds_any(whole).max(f64::EPSILON)
}

/// The origin of each token.
fn origins(tracked: &Tracked) -> Vec<usize> {
    tokens_of(&tracked.program).iter().map(|token| tracked.origin(token.start)).collect()
}
