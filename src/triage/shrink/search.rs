//! Which changes to try next, and what to make of the answers.
//!
//! A compile costs a thousand times what a candidate does, so the search ranks every possible change
//! by its likely gain, skips those that cannot compile, and remembers each answer.

use super::base::Base;
use super::change::{Change, Pass};
use super::odds::{Odds, survival};
use super::{Answer, Costs, Draft, Goal, Size, names};
use crate::skeleton::Skeleton;
use crate::syntax::{Edit, Program, Span};
use crate::triage::outline::{Layout, Outline};
use std::collections::{HashMap, HashSet};

const LARGEST_BATCH: usize = 48;
/// What a program adds to a compile beyond its text, in bytes.
const PROGRAM_COST: usize = 150;
/// Unless the search is thorough, a try must be expected to remove a token for so many bytes compiled.
const BYTES_A_TOKEN: f64 = 5000.0;
/// The chance of a change that has worked, once others have been made.
const PROVEN: f64 = 0.95;
/// The chance that a change which has given a valid program does so again.
const STILL_VALID: f64 = 0.9;
/// What is left of the chance of a change that has failed, once others have been made.
const STALE: f64 = 0.3;
/// Changes with this chance are also tried together.
const LIKELY: f64 = 0.45;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub draft: Draft,
    size: Size,
    /// Of the one change that made it.
    key: Option<Key>,
}

/// A change, wherever other changes have moved it to.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Key {
    pass: Pass,
    places: Vec<(usize, usize, String)>,
    /// What the change leaves unused goes too.
    cleans_up: bool,
}

/// A change with its prospects.
struct Bet<'c> {
    change: &'c Change,
    key: Key,
    chance: f64,
    gain: f64,
}

/// The edits of a candidate, with their prospects.
#[derive(Clone)]
struct Wager {
    edits: Vec<Edit>,
    chance: f64,
    gain: f64,
}

impl Bet<'_> {
    fn worth(&self) -> f64 {
        self.chance * self.gain
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Formatting and dropping what is unreachable, which nearly always works.
    Prune,
    Format,
    Shrink,
    Rename,
    Finished,
}

pub struct Search {
    goal: Goal,
    costs: Costs,
    best: Draft,
    skeleton: Option<Skeleton>,
    phase: Phase,
    layout: Layout,
    may_format_again: bool,
    odds: Odds,
    answers: HashMap<Key, Answer>,
    /// The changes that failed on an earlier program, and may be tried again.
    stale: HashSet<Key>,
    /// Something was accepted since the failed changes last became stale.
    has_progressed: bool,
    tried: HashSet<blake3::Hash>,
}

impl Search {
    /// Each of `suspects` is a part of the program that the bug is thought to need.
    pub fn new(program: Program, suspects: &[Vec<Span>], goal: Goal, costs: Costs) -> Self {
        let best = Draft::new(program);
        Self {
            goal,
            costs,
            odds: Odds::new(&best, suspects),
            best,
            skeleton: None,
            phase: Phase::Prune,
            layout: Layout::Compact,
            may_format_again: true,
            answers: HashMap::new(),
            stale: HashSet::new(),
            has_progressed: false,
            tried: HashSet::new(),
        }
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether the batch at hand only formats the original and drops what it never reaches.
    pub fn is_opening(&self) -> bool {
        matches!(self.phase, Phase::Prune | Phase::Format)
    }

    /// Leaves only the names to shorten.
    pub fn hurry(&mut self) {
        if self.phase == Phase::Shrink {
            self.phase = Phase::Rename;
        }
    }

    /// The smallest first; empty once no change is left to try. Each batch must be answered before
    /// the next.
    pub fn next_batch(&mut self) -> Vec<Candidate> {
        while self.phase != Phase::Finished {
            let best = self.best.clone();
            let outline = Outline::new(&best.program);
            let mut batch = match self.phase {
                Phase::Prune | Phase::Format => Vec::from_iter(self.opening(&outline)),
                _ => self.choose(&outline),
            };
            if !batch.is_empty() {
                batch.sort_by_key(|candidate| candidate.size);
                return batch;
            }
            self.phase = match self.phase {
                Phase::Prune => Phase::Format,
                Phase::Shrink if std::mem::take(&mut self.has_progressed) => {
                    self.stale.extend(self.answers.drain().map(|(key, _)| key));
                    self.odds.soften();
                    Phase::Shrink
                }
                // What could not be formatted may be gone by now.
                Phase::Shrink
                    if self.layout == Layout::Untouched
                        && std::mem::take(&mut self.may_format_again) =>
                {
                    self.layout = Layout::KeepLines;
                    Phase::Format
                }
                Phase::Format => Phase::Shrink,
                Phase::Shrink => Phase::Rename,
                Phase::Rename | Phase::Finished => Phase::Finished,
            };
        }
        vec![]
    }

    /// Returns the index of the new best candidate, if any.
    pub fn answer(&mut self, batch: &[Candidate], answers: &[Answer]) -> Option<usize> {
        for (candidate, &answer) in batch.iter().zip(answers) {
            let removes = candidate.key.as_ref().is_none_or(|key| key.pass.removes_code());
            if answer == Answer::Lost && removes {
                self.odds.blame(&self.best, &candidate.draft);
            }
            if let Some(key) = &candidate.key {
                let is_success = answer != Answer::Invalid && (removes || answer != Answer::Lost);
                self.odds.count(key.pass, is_success);
                self.answers.insert(key.clone(), answer);
            }
        }
        let winner = answers.iter().position(|&answer| answer == Answer::Kept);
        match (self.phase, winner) {
            (Phase::Prune, None) => self.phase = Phase::Format,
            (Phase::Format, None) => (self.phase, self.layout) = (Phase::Shrink, Layout::Untouched),
            (Phase::Prune | Phase::Format, Some(_)) => self.phase = Phase::Shrink,
            // Names seldom matter, but shorter ones let lines be joined, as other changes may have.
            (Phase::Rename, None)
                if self.layout == Layout::Compact && answers == [Answer::Lost] =>
            {
                (self.phase, self.layout) = (Phase::Shrink, Layout::KeepLines);
                self.answers.clear();
                self.odds.soften();
            }
            _ => self.has_progressed |= winner.is_some(),
        }
        let winner = winner?;
        if let Some(key) = &batch[winner].key {
            self.answers.remove(key);
        }
        (self.best, self.skeleton) = (batch[winner].draft.clone(), None);
        Some(winner)
    }

    /// The types of the best program, which let the next changes fit.
    pub fn set_skeleton(&mut self, skeleton: Option<Skeleton>) {
        self.skeleton = skeleton;
    }

    /// For when one compile turns out to answer for every candidate after all.
    pub fn expect_every_answer(&mut self) {
        self.costs.is_success_costly = false;
    }

    fn opening(&self, outline: &Outline) -> Option<Candidate> {
        let edits = match self.phase {
            Phase::Prune => self.goal.pruning(&self.best, outline)?,
            _ => vec![],
        };
        let (draft, size) = self.goal.finish(self.best.edited(&edits)?, self.layout)?;
        Some(Candidate { draft, size, key: None })
    }

    /// Likely changes together, then the most promising alone, until more would not repay the compile.
    fn choose(&mut self, outline: &Outline) -> Vec<Candidate> {
        let base = Base::new(outline, &self.odds.risks(&self.best, outline));
        let mut changes = Vec::new();
        match self.phase {
            Phase::Rename => {
                names::changes(outline, !matches!(self.goal, Goal::Compile), &mut changes);
            }
            _ => changes = self.goal.changes(&self.best, outline, self.skeleton.as_ref()),
        }
        let mut bets: Vec<Bet> = changes.iter().filter_map(|it| self.bet(&base, it)).collect();
        bets.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
        if let Some(all) = bets.iter().find(|bet| bet.change.pass == Pass::RenameAll)
            && let Some(candidate) = self.single(&base, all)
        {
            return vec![candidate];
        }

        let (mut batch, mut chosen) = self.combinations(&base, &bets);
        let cost = outline.program.text().len() + PROGRAM_COST;
        let is_choosy = !self.costs.is_thorough && self.phase == Phase::Shrink;
        let least_worth = if is_choosy { cost as f64 / BYTES_A_TOKEN } else { 0.0 };
        // The larger the fixed cost, the less likely a try need be to matter.
        let least_need = (2.0 * cost as f64 / (cost + self.costs.fixed) as f64).powi(2).min(0.4);
        let mut worth: f64 = chosen.iter().map(|wager| wager.chance * wager.gain).sum();
        let mut bytes = 0;
        for bet in bets.iter().take_while(|bet| bet.worth() >= least_worth) {
            if batch.len() >= LARGEST_BATCH || bytes > 2 * self.costs.fixed {
                break;
            }
            let rivals = chosen.iter().filter(|rival| {
                rival.gain >= bet.gain
                    && (self.costs.is_success_costly || clash(&rival.edits, &bet.change.edits))
            });
            if rivals.map(|rival| 1.0 - rival.chance).product::<f64>() < least_need {
                continue;
            }
            if let Some(candidate) = self.single(&base, bet) {
                bytes += candidate.draft.program.text().len() + PROGRAM_COST;
                worth += bet.worth();
                batch.push(candidate);
                chosen.push(Wager {
                    edits: bet.change.edits.clone(),
                    chance: bet.chance,
                    gain: bet.gain,
                });
            }
        }
        if is_choosy && worth < self.costs.fixed as f64 / BYTES_A_TOKEN / 4.0 {
            batch.drain(..).for_each(|it| _ = self.tried.remove(&it.draft.program.hash()));
        }
        batch
    }

    /// The change with what it leaves unused and, once that has failed, without.
    fn bet<'c>(&self, base: &Base, change: &'c Change) -> Option<Bet<'c>> {
        let (direct, with_unused) = base.stakes(change);
        let tidy = self.key(change, true);
        let has_failed =
            |key: &Key| matches!(self.answers.get(key), Some(Answer::Lost | Answer::Invalid));
        let (key, stake, discount) = if change.pass == Pass::Slice {
            // A slice's root has just lost its callers, and must not go after them.
            (Key { cleans_up: false, ..tidy }, direct, 1.0)
        } else if !has_failed(&tidy) {
            (tidy, with_unused, 1.0)
        } else if with_unused.weight > direct.weight && !matches!(self.goal, Goal::KeepMeaning) {
            let discount = if self.answers[&tidy] == Answer::Lost { 1.0 } else { 0.1 };
            (Key { cleans_up: false, ..tidy }, direct, discount)
        } else {
            return None;
        };
        let spares = if change.pass.removes_code() { survival(stake.risk, base.risk) } else { 1.0 };
        let chance = match self.answers.get(&key) {
            Some(Answer::Lost | Answer::Invalid) => return None,
            Some(Answer::Kept) => PROVEN,
            Some(Answer::Valid) => STILL_VALID * spares,
            None if self.stale.contains(&key) => STALE * self.odds.of_pass(change.pass) * spares,
            None => discount * self.odds.of_pass(change.pass) * spares,
        };
        Some(Bet { change, key, chance, gain: stake.weight })
    }

    /// The likely changes that do not clash, in ever shorter runs.
    fn combinations(&mut self, base: &Base, bets: &[Bet]) -> (Vec<Candidate>, Vec<Wager>) {
        let (least_chance, most) =
            if self.costs.favour_large_batches() { (0.01, 10) } else { (0.25, 2) };
        let mut likely: Vec<&Bet> =
            bets.iter().filter(|bet| bet.chance >= LIKELY && bet.key.cleans_up).collect();
        let gain_for_risk = |bet: &Bet| bet.gain / -bet.chance.ln();
        likely.sort_by(|a, b| gain_for_risk(b).total_cmp(&gain_for_risk(a)));
        let (mut edits, mut chance, mut gain) = (Vec::new(), 1.0, 0.0);
        let mut runs = Vec::new();
        for bet in likely {
            if !clash(&edits, &bet.change.edits) && chance * bet.chance >= least_chance {
                edits.extend(bet.change.edits.clone());
                (chance, gain) = (chance * bet.chance, gain + bet.gain);
                runs.push(Wager { edits: edits.clone(), chance, gain });
            }
        }
        let counts = std::iter::successors(Some(runs.len()), |count| Some(count * 2 / 3));
        let longest_first = counts.take_while(|&count| count > 1).map(|count| &runs[count - 1]);
        let built = longest_first.filter_map(|run| {
            Some((self.candidate(base, &run.edits, true, Pass::Statements)?, run.clone()))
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

    fn single(&mut self, base: &Base, Bet { change, key, .. }: &Bet) -> Option<Candidate> {
        let candidate = self.candidate(base, &change.edits, key.cleans_up, change.pass);
        if candidate.is_none() {
            self.answers.insert(key.clone(), Answer::Invalid);
        }
        Some(Candidate { key: Some(key.clone()), ..candidate? })
    }

    /// `None` if the result is hopeless or has been tried.
    fn candidate(
        &mut self,
        base: &Base,
        edits: &[Edit],
        cleans_up: bool,
        pass: Pass,
    ) -> Option<Candidate> {
        let mut draft = self.best.edited(edits)?;
        if cleans_up && self.phase == Phase::Shrink {
            draft = self.goal.without_newly_unused(base, &draft)?;
        }
        if self.goal.is_hopeless(base, &draft, pass) {
            return None;
        }
        let (draft, size) = self.goal.finish(draft, self.layout)?;
        self.tried.insert(draft.program.hash()).then_some(Candidate { draft, size, key: None })
    }
}

fn clash(made: &[Edit], further: &[Edit]) -> bool {
    further.iter().any(|new| {
        made.iter().any(|old| old.span.overlaps(new.span) || (old == new && !new.span.is_empty()))
    })
}
