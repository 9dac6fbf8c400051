//! How likely a change is to keep the bug: it must leave a valid program, and spare what the bug needs.
//!
//! As in probabilistic delta debugging, each token has a risk: the number of needed places that it is
//! expected to hold. A valid candidate that loses the bug raises the risk of what it removed.

use super::Draft;
use super::change::Pass;
use crate::syntax::Span;
use crate::triage::outline::Outline;
use std::collections::{BTreeMap, BTreeSet};

/// The risk of a whole program, and again of each place that is under suspicion.
const RISK: f64 = 1.5;
/// The smaller a program, the more of it is needed: one of so many tokens has twice the risk.
const SMALL_PROGRAM: f64 = 50.0;
/// How many tries a pass's prior is worth.
const TRUST: f64 = 6.0;

#[derive(Default)]
pub struct Odds {
    /// By a token's origin.
    risks: BTreeMap<usize, f64>,
    /// Successes and tries.
    record: BTreeMap<Pass, (f64, f64)>,
}

impl Odds {
    /// `suspects` are places in the draft, which must be the first.
    pub fn new(draft: &Draft, suspects: &[Vec<Span>]) -> Self {
        let outline = Outline::new(&draft.program);
        let mut odds = Self::default();
        let whole = vec![Span::new(0, draft.program.text().len())];
        for spans in suspects.iter().chain([&whole]) {
            let tokens = Vec::from_iter(spans.iter().flat_map(|&span| outline.within(span)));
            for &token in &tokens {
                let risk = odds.risks.entry(origin(draft, &outline, token)).or_default();
                *risk += RISK / tokens.len() as f64;
            }
        }
        odds
    }

    /// For each token. New text shares the risk of the token that it replaced.
    pub fn risks(&mut self, draft: &Draft, outline: &Outline) -> Vec<f64> {
        let origins = Vec::from_iter(outline.all().map(|token| origin(draft, outline, token)));
        let mut sharers: BTreeMap<usize, f64> = BTreeMap::new();
        origins.iter().for_each(|&origin| *sharers.entry(origin).or_default() += 1.0);
        let tokens = origins.len() as f64;
        let least = RISK * (1.0 + SMALL_PROGRAM / tokens) / tokens / 2.0;
        for (&origin, count) in &sharers {
            let risk = self.risks.entry(origin).or_default();
            *risk = risk.max(least * count);
        }
        origins.iter().map(|origin| self.risks[origin] / sharers[origin]).collect()
    }

    /// How often the pass gives a valid program or, if it only moves code, keeps the bug.
    pub fn of_pass(&self, pass: Pass) -> f64 {
        let (successes, tries) = self.record.get(&pass).copied().unwrap_or_default();
        (successes + TRUST * pass.prior()) / (tries + TRUST)
    }

    pub fn count(&mut self, pass: Pass, is_success: bool) {
        let (successes, tries) = self.record.entry(pass).or_default();
        (*successes, *tries) = (*successes + f64::from(u8::from(is_success)), *tries + 1.0);
    }

    /// Takes in that the bug needs something of `before` that `after` lacks.
    pub fn blame(&mut self, before: &Draft, after: &Draft) {
        let removed = &origins(before) - &origins(after);
        let risk: f64 = removed.iter().filter_map(|origin| self.risks.get(origin)).sum();
        for origin in removed {
            self.risks.entry(origin).and_modify(|own| *own /= 1.0 - (-risk).exp());
        }
    }

    /// What the bug needed in one program it may not need in a much changed one.
    pub fn soften(&mut self) {
        self.risks.values_mut().for_each(|risk| *risk /= 2.0);
    }
}

/// The chance that all the needed places, of which there is at least one, lie outside what is removed.
pub fn survival(removed: f64, whole: f64) -> f64 {
    let holds_any = |risk: f64| 1.0 - (-risk).exp();
    let removed = removed.min(whole * 0.98);
    (-removed).exp() * holds_any(whole - removed) / holds_any(whole).max(f64::EPSILON)
}

fn origin(draft: &Draft, outline: &Outline, token: usize) -> usize {
    draft.origin(outline.span(token..token + 1).start)
}

fn origins(draft: &Draft) -> BTreeSet<usize> {
    let outline = Outline::new(&draft.program);
    outline.all().map(|token| origin(draft, &outline, token)).collect()
}
