//! Which changes to try next.
//!
//! A compile costs far more than a candidate does, so every possible change is ranked by its likely
//! gain, those that cannot compile are skipped, and each answer is remembered.

use super::base::Base;
use super::candidates::{Candidate, Key};
use super::change::{Change, Pass};
use super::goal::{Answer, Costs, Goal};
use super::probabilities::{Probabilities, survival};
use super::tracked::{Read, Tracked};
use super::tuning::*;
use crate::syntax::{Edit, Span};
use crate::triage::outline::{Layout, Outline};
use std::collections::{HashMap, HashSet};

/// What the tries so far have shown.
#[derive(Default)]
pub struct Memory {
    pub probabilities: Probabilities,
    pub answers: HashMap<Key, Answer>,
    /// The changes that failed on an earlier program, and may be tried again.
    pub stale: HashSet<Key>,
    pub tried: HashSet<blake3::Hash>,
}

/// The choice of one batch of changes to `best`.
pub struct Batch<'b, 'a, 'r> {
    pub goal: &'b Goal,
    pub costs: Costs,
    pub layout: Layout,
    pub is_renaming: bool,
    pub best: &'b Tracked,
    pub base: &'b Base<'b, 'a>,
    pub memory: &'b mut Memory,
    pub read: &'b mut Read<'r>,
}

/// A change with its chance of keeping the bug and the size that it would save.
struct ScoredChange<'c> {
    change: &'c Change,
    key: Key,
    chance: f64,
    gain: f64,
}

/// The edits of a candidate, scored in the same way.
#[derive(Clone)]
struct ScoredEdits {
    edits: Vec<Edit>,
    chance: f64,
    gain: f64,
}

impl ScoredChange<'_> {
    fn expected_gain(&self) -> f64 {
        self.chance * self.gain
    }
}

impl Batch<'_, '_, '_> {
    /// Likely changes together, then the most promising alone, until more would not repay the compile.
    pub fn choose(&mut self, changes: &[Change]) -> Vec<Candidate> {
        let mut ranked: Vec<ScoredChange> =
            changes.iter().filter_map(|it| self.score(it)).collect();
        ranked.sort_by(|a, b| b.expected_gain().total_cmp(&a.expected_gain()));
        if let Some(all) = ranked.iter().find(|scored| scored.change.pass == Pass::RenameAll)
            && let Some(candidate) = self.single(all)
        {
            return vec![candidate];
        }

        let (mut batch, mut chosen) = self.combinations(&ranked);
        let cost = self.best.program.text().len() + PROGRAM_COST;
        let is_choosy = !self.costs.is_thorough && !self.is_renaming;
        let least_gain = if is_choosy { cost as f64 / BYTES_A_TOKEN } else { 0.0 };
        // The larger the fixed cost, the less likely a try need be to matter.
        let least_need =
            (2.0 * cost as f64 / (cost + self.costs.fixed) as f64).powi(2).min(NEEDED_FOR_SURE);
        let mut expected: f64 = chosen.iter().map(|edits| edits.chance * edits.gain).sum();
        let mut bytes = 0;
        for scored in ranked.iter().take_while(|scored| scored.expected_gain() >= least_gain) {
            if batch.len() >= LARGEST_BATCH || bytes > BATCH_COST_RATIO * self.costs.fixed {
                break;
            }
            let rivals = chosen.iter().filter(|rival| {
                rival.gain >= scored.gain
                    && (self.costs.is_success_costly || clash(&rival.edits, &scored.change.edits))
            });
            if rivals.map(|rival| 1.0 - rival.chance).product::<f64>() < least_need {
                continue;
            }
            if let Some(candidate) = self.single(scored) {
                bytes += candidate.tracked.program.text().len() + PROGRAM_COST;
                expected += scored.expected_gain();
                batch.push(candidate);
                chosen.push(ScoredEdits {
                    edits: scored.change.edits.clone(),
                    chance: scored.chance,
                    gain: scored.gain,
                });
            }
        }
        if is_choosy && expected < self.costs.fixed as f64 / BYTES_A_TOKEN * LEAST_REPAID_SHARE {
            batch.drain(..).for_each(|it| _ = self.memory.tried.remove(&it.tracked.program.hash()));
        }
        batch
    }

    /// The change with what it leaves unused and, once that has failed, without.
    fn score<'c>(&self, change: &'c Change) -> Option<ScoredChange<'c>> {
        let (direct, with_unused) = self.base.removal(change);
        let tidy = self.key(change, true);
        let has_failed = |key: &Key| {
            matches!(self.memory.answers.get(key), Some(Answer::Lost | Answer::Invalid))
        };
        let (key, removal, discount) = if change.pass == Pass::Slice {
            // A slice's root has just lost its callers, and must not go after them.
            (Key { cleans_up: false, ..tidy }, direct, 1.0)
        } else if !has_failed(&tidy) {
            (tidy, with_unused, 1.0)
        } else if with_unused.weight > direct.weight && !matches!(self.goal, Goal::KeepMeaning) {
            let discount = if self.memory.answers[&tidy] == Answer::Lost {
                1.0
            } else {
                INVALID_WITH_CLEAN_UP
            };
            (Key { cleans_up: false, ..tidy }, direct, discount)
        } else {
            return None;
        };
        let spares =
            if change.pass.removes_code() { survival(removal.risk, self.base.risk) } else { 1.0 };
        let chance = match self.memory.answers.get(&key) {
            Some(Answer::Lost | Answer::Invalid) => return None,
            Some(Answer::Kept) => PROVEN,
            Some(Answer::Valid) => STILL_VALID * spares,
            None if self.memory.stale.contains(&key) => {
                STALE * self.memory.probabilities.of_pass(change.pass) * spares
            }
            None => discount * self.memory.probabilities.of_pass(change.pass) * spares,
        };
        Some(ScoredChange { change, key, chance, gain: removal.weight })
    }

    /// The likely changes that do not clash, in ever shorter runs.
    fn combinations(&mut self, ranked: &[ScoredChange]) -> (Vec<Candidate>, Vec<ScoredEdits>) {
        let (least_chance, most) =
            if self.costs.favour_large_batches() { MANY_COMBINATIONS } else { FEW_COMBINATIONS };
        let mut likely: Vec<&ScoredChange> = ranked
            .iter()
            .filter(|scored| scored.chance >= LIKELY && scored.key.cleans_up)
            .collect();
        let gain_for_risk = |scored: &ScoredChange| scored.gain / -scored.chance.ln();
        likely.sort_by(|a, b| gain_for_risk(b).total_cmp(&gain_for_risk(a)));
        let (mut edits, mut chance, mut gain) = (Vec::new(), 1.0, 0.0);
        let mut runs = Vec::new();
        for scored in likely {
            if !clash(&edits, &scored.change.edits) && chance * scored.chance >= least_chance {
                edits.extend(scored.change.edits.clone());
                (chance, gain) = (chance * scored.chance, gain + scored.gain);
                runs.push(ScoredEdits { edits: edits.clone(), chance, gain });
            }
        }
        let counts = std::iter::successors(Some(runs.len()), |count| Some(count * 2 / 3));
        let longest_first = counts.take_while(|&count| count > 1).map(|count| &runs[count - 1]);
        let built = longest_first.filter_map(|run| {
            Some((self.candidate(&run.edits, true, Pass::Statements)?, run.clone()))
        });
        built.take(most).unzip()
    }

    fn key(&self, change: &Change, cleans_up: bool) -> Key {
        let place = |span: Span, text: &str| {
            (self.best.origin(span.start), self.best.origin(span.end.max(1) - 1), text.to_owned())
        };
        let places = match change.anchor {
            Some(anchor) => vec![place(anchor, "")],
            None => change.edits.iter().map(|edit| place(edit.span, &edit.text)).collect(),
        };
        Key { pass: change.pass, places, cleans_up }
    }

    fn single(&mut self, ScoredChange { change, key, .. }: &ScoredChange) -> Option<Candidate> {
        let candidate = self.candidate(&change.edits, key.cleans_up, change.pass);
        if candidate.is_none() {
            self.memory.answers.insert(key.clone(), Answer::Invalid);
        }
        Some(Candidate { key: Some(key.clone()), ..candidate? })
    }

    /// `None` if the result is hopeless or has been tried.
    fn candidate(&mut self, edits: &[Edit], cleans_up: bool, pass: Pass) -> Option<Candidate> {
        let tracked = self.best.edited(edits)?;
        let mut parsed = (self.read)(&tracked.program).map(|tree| (tracked, tree))?;
        if cleans_up && !self.is_renaming {
            parsed = self.goal.without_newly_unused(self.base, parsed, self.read)?;
        }
        let outline = Outline::new(&parsed.1);
        if self.goal.is_hopeless(self.base, &outline, pass) {
            return None;
        }
        let candidate = self.goal.finish(&parsed.0, &outline, self.layout)?;
        self.memory.tried.insert(candidate.tracked.program.hash()).then_some(candidate)
    }
}

fn clash(made: &[Edit], further: &[Edit]) -> bool {
    further.iter().any(|new| {
        made.iter().any(|old| old.span.overlaps(new.span) || (old == new && !new.span.is_empty()))
    })
}
