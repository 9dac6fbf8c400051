//! One reduction, a batch at a time: undo steps, shrink, then check the result on the stock compiler.

use super::history::{History, Reproducer};
use super::interestingness::{InterestingnessTest, Reply};
use super::natural::make_natural;
use super::on_model::ModelSearch;
use super::screen::{is_valid, returns_ok};
use super::setup::seeks_witness;
use crate::compiler::{Backends, Outcome, Request, Session, Stage};
use crate::hierarchy::Words;
use crate::oracle::{Evidence, Symptom};
use crate::skeleton::{Entry, Step};
use crate::syntax::{NOT_SELF_CHECKING, Platform, Program, Span, Tree};
use crate::triage::ask::parse;
use crate::triage::outline::functions_named;
use crate::triage::shrink::{Answer, Candidate, Costs, Goal, Search, StepSearch};
use crate::triage::symptom::is_overflow;
use anyhow::Result;
use std::collections::BTreeSet;
use std::time::Instant;

/// The result of [`reduce`].
#[derive(Debug, Clone)]
pub struct Reduced {
    pub program: Program,
    /// No backend gets the program right, so only changes that keep its meaning were made.
    pub had_no_witness: bool,
}

/// The smallest program found that has the same symptom. `on_progress` sees each new best one.
pub fn reduce(
    session: &mut Session,
    backends: &Backends,
    entry: &Entry,
    symptom: &Symptom,
    deadline: Option<Instant>,
    on_progress: &mut dyn FnMut(&Program) -> Result<()>,
) -> Result<Reduced> {
    let mut reducer = Reducer::new(session, backends, entry, symptom)?;
    (reducer.keeps_backends, reducer.is_thorough) = (true, true);
    while !reducer.is_finished() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if reducer.advance(session, backends)? {
            on_progress(&reducer.best().program)?;
        }
    }
    Ok(Reduced {
        program: reducer.best().program.clone(),
        had_no_witness: reducer.test.wants_same_words && reducer.model.is_none(),
    })
}

pub struct Reducer {
    test: InterestingnessTest,
    history: History,
    steps: StepSearch,
    /// For a generated program, which has this in place of steps to undo.
    model: Option<(ModelSearch, Vec<Step>)>,
    phase: Phase,
    /// The backends that fail must stay the same. A campaign asks them all anew instead.
    keeps_backends: bool,
    is_thorough: bool,
    /// The backends that take a slow link have yet to be asked for a witness.
    may_find_witness: bool,
    is_valid_by_construction: bool,
}

enum Phase {
    Undoing,
    Shrinking(Box<Search>),
    Checking,
    Finished { is_confirmed: bool },
}

impl Reducer {
    pub fn new(
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
        symptom: &Symptom,
    ) -> Result<Self> {
        let test = InterestingnessTest::new(session, backends, entry, symptom)?;
        let model = ModelSearch::new(entry).map(|it| (it, entry.lineage.steps.clone()));
        let is_valid_by_construction = entry.expectation().compiles;
        // Candidates inherit the promise, which only the reduction of a false error keeps true.
        let program = entry.program.promising_validity(test.is_of_false_error())?;
        let entry = &Entry { program, ..entry.clone() };
        Ok(Self {
            history: History::new(entry.program.clone(), test.symptom.clone()),
            steps: StepSearch::new(entry),
            phase: Phase::Undoing,
            keeps_backends: false,
            is_thorough: false,
            may_find_witness: model.is_none() && test.witness.is_none() && seeks_witness(symptom),
            model,
            is_valid_by_construction,
            test,
        })
    }

    pub fn costs(&self) -> Costs {
        self.test.costs(self.is_thorough)
    }

    pub fn best(&self) -> &Reproducer {
        self.history.best()
    }

    /// The steps without which the bug goes, once they are known.
    pub fn needed_steps(&self) -> Option<Vec<&Step>> {
        (!matches!(self.phase, Phase::Undoing)).then(|| match &self.model {
            Some((model, all)) => all
                .iter()
                .filter(|step| step.kind == step.mutator || model.needs(&step.kind))
                .collect(),
            None => self.steps.kept(),
        })
    }

    /// What a generated program has left once its model is as simple as it gets.
    pub fn shape(&self) -> Option<&Words> {
        self.model.as_ref()?.0.shape()
    }

    /// Whether only the checks of the result are left.
    pub fn is_shrunk(&self) -> bool {
        matches!(self.phase, Phase::Checking)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finished { .. })
    }

    /// Whether the best program shows the bug alone on the stock compiler.
    pub fn is_confirmed(&self) -> bool {
        matches!(self.phase, Phase::Finished { is_confirmed: true })
    }

    /// Whether the compiler crashed before accepting a program for whose validity nothing speaks.
    pub fn is_on_invalid_code(&self) -> bool {
        self.history.lacks_a_judge_of_validity(&self.test) && !self.is_valid_by_construction
    }

    /// Stops looking for smaller programs. The best one is still renamed and checked.
    pub fn cut_short(&mut self) {
        self.may_find_witness = false;
        self.model.iter_mut().for_each(|(model, _)| model.hurry());
        if let Phase::Shrinking(search) = &mut self.phase {
            search.hurry();
        }
    }

    /// Does about one batch of work, and says whether the best program changed.
    pub fn advance(&mut self, session: &mut Session, backends: &Backends) -> Result<bool> {
        let before = self.best().program.hash();
        match &mut self.phase {
            Phase::Undoing if self.model.is_some() => self.simplify(session)?,
            Phase::Undoing => self.undo(session)?,
            Phase::Shrinking(search) => {
                // Only dropping what nothing names is sure to leave a program valid.
                if self.test.is_of_false_error() && matches!(search.goal(), Goal::KeepMeaning) {
                    search.hurry();
                }
                let batch = search.next_candidates(&mut |it| parse(session, it))?;
                if batch.is_empty() {
                    if matches!(search.goal(), Goal::Unwrap(_)) && self.test.ignores_meaning() {
                        // Its candidates only had to be valid.
                        let Reproducer { program, symptom } = self.best();
                        let program = match self.test.is_of_false_error() {
                            true => program.with_directive(NOT_SELF_CHECKING)?,
                            false => program.without_self_check()?,
                        };
                        self.history.push(program, symptom.clone());
                    }
                    self.go_on_with_a_witness(session, backends)?;
                } else if let Some((program, symptom)) =
                    shrink(session, &mut self.test, search, &batch)?
                {
                    self.history.push(program, symptom);
                }
            }
            Phase::Checking => self.check(session, backends)?,
            Phase::Finished { .. } => {}
        }
        Ok(self.best().program.hash() != before)
    }

    fn simplify(&mut self, session: &mut Session) -> Result<()> {
        let (Some((model, _)), test) = (&mut self.model, &self.test) else { return Ok(()) };
        if let Some(program) = model.advance(session, (&test.failing, test.stage), &test.symptom)? {
            let program = program.promising_validity(test.is_of_false_error())?;
            self.history.push(program, test.symptom.clone());
        }
        if !model.is_finished() {
            return Ok(());
        }
        // The search has only screened its candidates, so the symptom's words are the original's.
        let program = self.best().program.clone();
        if let Some(Ok(shown)) = test.run(session, &[&program], false)?.pop() {
            self.history.push(program.clone(), shown.symptom);
        }
        // Only the model can vouch for a program that the compiler has not accepted.
        if test.is_of_false_error() || self.history.lacks_a_judge_of_validity(test) {
            self.phase = Phase::Checking;
            return Ok(());
        }
        let goal = if test.stage < Stage::Run { Goal::Compile } else { Goal::KeepMeaning };
        self.start_shrinking(session, program, vec![], goal)
    }

    fn undo(&mut self, session: &mut Session) -> Result<()> {
        let (sets, undone): (Vec<_>, Vec<_>) = self
            .steps
            .next_candidates(self.costs(), &mut |it| parse(session, it))?
            .into_iter()
            .unzip();
        if sets.is_empty() {
            let (program, wrappers) = self.steps.result();
            let must_stay_valid = self.test.lacks_a_witness_of_validity()
                || self.history.lacks_a_judge_of_validity(&self.test)
                    && self.is_valid_by_construction;
            let goal = match wrappers {
                _ if self.test.ignores_meaning() && !must_stay_valid => Goal::Compile,
                _ if self.test.witness.is_some() => Goal::Run,
                Some(wrappers) => Goal::Unwrap(wrappers),
                None => Goal::KeepMeaning,
            };
            return self.start_shrinking(session, program, self.steps.suspects(), goal);
        }
        let programs: Vec<&Program> = undone.iter().map(|it| &it.program).collect();
        let stays_right = self.steps.has_only_wrappers()
            && self.test.witness.is_some()
            && !self.test.symptom.traced
            && matches!(
                self.test.symptom.evidence,
                Evidence::FailedSelfCheck { .. } | Evidence::BadOutput { .. }
            );
        let mut replies = match stays_right {
            true => self.test.run_without_witness(session, &programs)?,
            false => self.test.run(session, &programs, false)?,
        };
        if let Some(winner) = self.steps.answer(&sets, &answers(&replies))
            && let Ok(shown) = replies.swap_remove(winner)
        {
            self.history.push(programs[winner].clone(), shown.symptom);
        }
        Ok(())
    }

    fn check(&mut self, session: &mut Session, backends: &Backends) -> Result<()> {
        let Self { history, test, keeps_backends, .. } = self;
        if std::mem::take(keeps_backends) && history.restore_signature(session, backends, test)?
            || history.restore_validity(session, backends, test)?
        {
            let goal = match test.ignores_meaning() {
                true => Goal::Compile,
                false if test.witness.is_some() => Goal::Run,
                false => Goal::KeepMeaning,
            };
            return self.start_shrinking(session, self.best().program.clone(), vec![], goal);
        }
        make_natural(session, test, history)?;
        self.phase = Phase::Finished { is_confirmed: history.confirm(session, backends)? };
        Ok(())
    }

    fn go_on_with_a_witness(&mut self, session: &mut Session, backends: &Backends) -> Result<()> {
        let (program, asked) =
            (self.best().program.clone(), self.test.failing.platform.max(Platform::Jvm));
        if std::mem::take(&mut self.may_find_witness)
            && self.test.find_witness(session, backends, &program, |it| it.platform > asked)?
        {
            return self.start_shrinking(session, program, vec![], Goal::Run);
        }
        self.phase = Phase::Checking;
        Ok(())
    }

    fn start_shrinking(
        &mut self,
        session: &mut Session,
        mut program: Program,
        mut suspects: Vec<Vec<Span>>,
        goal: Goal,
    ) -> Result<()> {
        if matches!(goal, Goal::KeepMeaning) {
            self.test.insist_on(self.best().symptom.clone());
            if self.test.is_of_missing_member() {
                self.phase = Phase::Checking;
                return Ok(());
            }
        }
        // Backends that differ show a bug whatever `box()` returns, so that is free to change.
        let evidence = &self.best().symptom.evidence;
        if matches!(evidence, Evidence::Difference(_) | Evidence::ProgramHang)
            || is_overflow(evidence) && self.test.witness.is_some()
        {
            program = program.without_self_check()?;
        }
        if suspects.is_empty()
            && let Some(tree) = parse(session, &program)?
        {
            suspects.push(named_functions(&self.best().symptom, &tree));
        }
        let mut search = Search::new(program, &suspects, goal, self.costs());
        if self.model.is_some() {
            search.keep_names();
        }
        self.phase = Phase::Shrinking(Box::new(search));
        Ok(())
    }
}

fn answers(replies: &[Reply]) -> Vec<Answer> {
    replies.iter().map(|reply| reply.as_ref().map_or_else(|no| *no, |_| Answer::Kept)).collect()
}

/// Tries one batch, and returns the new best program if it has one.
fn shrink(
    session: &mut Session,
    test: &mut InterestingnessTest,
    search: &mut Search,
    batch: &[Candidate],
) -> Result<Option<(Program, Symptom)>> {
    let programs: Vec<&Program> =
        batch.iter().map(|candidate| &candidate.tracked.program).collect();
    let is_opening = search.is_opening();
    let mut replies = test.run(session, &programs, !is_opening)?;
    if let Goal::Unwrap(wrappers) = search.goal() {
        let shown = Vec::from_iter((0..batch.len()).filter(|&index| replies[index].is_ok()));
        let bare: Vec<_> = (shown.iter())
            .filter_map(|&index| Some((index, wrappers.unwrap(&batch[index].tracked)?)))
            .collect();
        let programs: Vec<&Program> = bare.iter().map(|(_, bare)| &bare.program).collect();
        let (stage, is_right): (_, fn(&Outcome) -> bool) = match test.ignores_meaning() {
            true => (Stage::Check, is_valid),
            false => (Stage::Run, returns_ok),
        };
        let outcomes = session.compile(&test.failing, &programs, Request::to(stage))?;
        let right = bare.iter().zip(&outcomes).filter(|(_, outcome)| is_right(outcome));
        let right = Vec::from_iter(right.map(|((index, _), _)| *index));
        for index in shown.into_iter().filter(|index| !right.contains(index)) {
            replies[index] = Err(Answer::Invalid);
        }
    }
    let is_crash = matches!(test.symptom.evidence, Evidence::Crash(_));
    if is_crash && replies.iter().flatten().count() > 1 {
        search.expect_every_answer();
    }
    let Some(winner) = search.answer(batch, &answers(&replies)) else { return Ok(None) };
    let Ok(shown) = replies.swap_remove(winner) else { return Ok(None) };
    if is_opening {
        test.allow_rules_of(session, programs[winner], shown.skeleton.as_ref())?;
    }
    search.set_skeleton(shown.skeleton);
    Ok(Some((programs[winner].clone(), shown.symptom)))
}

/// The functions that the start of the compiler's messages names: one is often at fault.
fn named_functions(symptom: &Symptom, tree: &Tree) -> Vec<Span> {
    let messages: Vec<&str> = match &symptom.evidence {
        Evidence::Crash(crash) => crash.causes.iter().map(|cause| cause.message.as_str()).collect(),
        Evidence::BadOutput { detail, .. } => vec![detail],
        _ => vec![],
    };
    let lines = messages.into_iter().flat_map(|message| message.lines().take(3));
    let words: BTreeSet<&str> =
        lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    functions_named(tree, &words)
}
