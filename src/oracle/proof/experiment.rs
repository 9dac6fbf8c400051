//! Makes the runs that answer questions, in two batches a backend: one records and one replays.

use super::compare::Suspects;
use super::instrument::{Instrumentation, Instrumented, Script};
use super::log::{Event, Log};
use super::removal::without_sites;
use super::scope::{Pair, signs};
use crate::compiler::{Backend, Ending, Request, Run, Session, Stage};
use crate::oracle::behaviour::{Behaviour, have_same_ending};
use crate::oracle::case::{Against, Answer, Case, Question, Variant, returns_ok};
use crate::oracle::trace::trace_for_batches;
use crate::portable::{Rule, Source, Test, hazards};
use crate::syntax::{Platform, Program, Tree};
use anyhow::Result;
use std::collections::BTreeMap;

/// Answers the questions of each case.
pub fn answer_questions(
    session: &mut Session,
    cases: &mut [Case],
    questions: Vec<Vec<Question>>,
    backends: &[Backend],
) -> Result<()> {
    let mut settings = Vec::new();
    for (index, questions) in questions.into_iter().enumerate() {
        for question in questions {
            let odd = &backends[question.odd];
            settings.push(Setting::new(session, index, &cases[index], question, odd, backends)?);
        }
    }
    while !settings.is_empty() {
        let answers = run_experiments(session, cases, &settings)?;
        for (setting, answer) in std::mem::take(&mut settings).into_iter().zip(answers) {
            let Setting { case, question, witness, .. } = setting;
            match answer {
                Some(answer) => drop(cases[case].answers.insert(question, answer)),
                None => settings.push(Setting::new(
                    session,
                    case,
                    &cases[case],
                    question,
                    &witness,
                    backends,
                )?),
            }
        }
    }
    Ok(())
}

/// No answer means that the JVM, as the reference, fails alike: what holds for it holds for both.
fn run_experiments(
    session: &mut Session,
    cases: &[Case],
    settings: &[Setting],
) -> Result<Vec<Option<Answer>>> {
    let mut experiments: Vec<_> =
        settings.iter().map(|it| Experiment::new(&cases[it.case], it)).collect();
    for side in [Side::Recording, Side::Replaying] {
        let mut trials: Vec<&mut Trial> = Vec::new();
        for experiment in experiments.iter_mut().flatten() {
            experiment.plan(session, side)?;
            trials.extend(experiment.trials.values_mut().filter(|trial| trial.side == side));
        }
        run_all(session, trials)?;
    }
    let answer = |experiment: Result<Experiment, Answer>| match experiment {
        Ok(experiment) => (!experiment.jvm_fails_alike()).then(|| experiment.answer()),
        Err(answer) => Some(answer),
    };
    Ok(experiments.into_iter().map(answer).collect())
}

/// What a question needs besides its case.
struct Setting {
    case: usize,
    question: Question,
    odd: Backend,
    /// The odd backend again, if there is no other.
    witness: Backend,
    /// The backends on which a test from before Wasm is known to fail.
    ignored: Vec<Backend>,
    parent_tree: Option<Tree>,
}

impl Setting {
    fn new(
        session: &mut Session,
        index: usize,
        case: &Case,
        question: Question,
        odd: &Backend,
        backends: &[Backend],
    ) -> Result<Self> {
        let (odd, program) = (odd.clone(), case.program());
        let mut parent_tree = None;
        let witness = match question.against {
            Against::Witness(witness) => Some(backends[witness].clone()),
            Against::Equivalent => {
                let parents = Vec::from_iter(case.program_in(Variant::Equivalent));
                parent_tree = session.parse(&parents)?.pop().flatten();
                None
            }
            // The JVM is the oldest and the cheapest. JS is the cheapest of the others.
            Against::Reference => {
                let is_first = odd.platform == Platform::Jvm && !odd.is_variant;
                let order = [Platform::Jvm, Platform::Js, Platform::Native, Platform::Wasm];
                let able = order
                    .into_iter()
                    .skip(is_first.into())
                    .filter(|&it| program.platforms().contains(it));
                able.take(1).find_map(|platform| session.default_backend(&odd, platform))
            }
        };
        let ignored = program.targeted_platforms().without(program.platforms());
        let ignored = [Platform::Js, Platform::Native]
            .into_iter()
            .filter(|&it| odd.platform == Platform::Wasm && ignored.contains(it));
        let ignored =
            ignored.filter_map(|platform| session.default_backend(&odd, platform)).collect();
        Ok(Self {
            case: index,
            question,
            witness: witness.unwrap_or(odd.clone()),
            odd,
            ignored,
            parent_tree,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Recording,
    Replaying,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Logged,
    /// With portable constructs in place of those that have one.
    Replaced,
    /// Without the statements that hold its sites.
    Removed,
    /// Whether the reference passes the self-check at all.
    Unchanged,
    /// On one of `Setting::ignored`.
    Ignored(usize),
}

/// One run of one program.
struct Trial<'a> {
    side: Side,
    backend: &'a Backend,
    program: Program,
    /// For each trace statement, whether it is in the program's own code.
    own_points: Vec<bool>,
    run: Option<Run>,
}

struct Experiment<'a> {
    case: &'a Case<'a>,
    setting: &'a Setting,
    suspects: Suspects<'a>,
    /// The program that it must behave as, if the question is about that.
    parent: Option<Suspects<'a>>,
    fails_self_check: bool,
    script: Script,
    trials: BTreeMap<(Side, Purpose), Trial<'a>>,
}

impl<'a> Experiment<'a> {
    /// The error is the answer, if that needs no run.
    fn new(case: &'a Case<'a>, setting: &'a Setting) -> Result<Self, Answer> {
        const UNTYPED: Answer = Answer::Untested(None, "the program could not be typed");
        let Setting { question, odd, witness, .. } = setting;
        let pair = Pair::new(case, *question, odd, witness);
        let fails_self_check = pair.fails_self_check();
        let other = match question.against {
            Against::Witness(witness) => case.run(question.variant, witness),
            Against::Equivalent => case.run(Variant::Equivalent, question.odd),
            Against::Reference => None,
        };
        let endings =
            [case.run(question.variant, question.odd), other].map(|run| Some(&run?.ending));
        let suspects = |source: Source<'a>| {
            let signs = signs(endings, source.may_catch(), fails_self_check);
            let hazards =
                hazards(&source, |rule: &Rule| pair.may_differ(rule) && (rule.sign)(&signs));
            let instrumentation = Instrumentation::new(&hazards, !source.has_own_collections());
            Suspects { source, hazards, instrumentation }
        };
        // Too few rules can excuse the JVM from a self-check to doubt it for want of types.
        let is_binding = fails_self_check && odd.platform == Platform::Jvm;
        let own =
            suspects(case.source().ok_or(if is_binding { Answer::Stands } else { UNTYPED })?);
        if own.hazards.is_empty() {
            return Err(Answer::Stands);
        }
        let parent = case.subject.equivalent.filter(|_| question.against == Against::Equivalent);
        let parent = parent.map(|entry| match (&entry.skeleton, &setting.parent_tree) {
            (Some(skeleton), Some(tree)) => {
                Ok(suspects(Source::new(&entry.program, skeleton, tree)))
            }
            _ => Err(Answer::Untested(Some(own.hazards[0].rule), "its parent has no types")),
        });
        let (parent, trials) = (parent.transpose()?, BTreeMap::new());
        Ok(Self { case, setting, suspects: own, parent, fails_self_check, script: vec![], trials })
    }

    /// The JVM records if it can: it throws where the others go on, and that can be replayed.
    fn side_of_odd(&self) -> Side {
        let Setting { odd, witness, .. } = self.setting;
        let records = odd.platform == Platform::Jvm && witness.platform != Platform::Jvm;
        if records { Side::Recording } else { Side::Replaying }
    }

    fn run(&self, side: Side, purpose: Purpose) -> Option<&Run> {
        self.trials.get(&(side, purpose))?.run.as_ref()
    }

    fn log(&self, side: Side) -> Option<Log> {
        let trial = self.trials.get(&(side, Purpose::Logged))?;
        Some(Log::read(trial.run.as_ref()?, |point| trial.own_points.get(point) == Some(&true)))
    }

    fn has(&self, test: impl Fn(&Test) -> bool) -> Option<&'static Rule> {
        self.suspects
            .hazards
            .iter()
            .find(|hazard| test(&hazard.site.test))
            .map(|hazard| hazard.rule)
    }

    /// Whether the recording shows that no site can have had a part in it.
    fn is_idle(&self) -> bool {
        let is_silent = |log: Log| log.events.iter().all(|event| matches!(event, Event::Output(_)));
        let has_sites = !self.suspects.instrumentation.sites.is_empty();
        self.has(|test| *test == Test::Ending).is_none()
            && (!has_sites || self.log(Side::Recording).is_some_and(is_silent))
    }

    /// Adds the runs of one side.
    fn plan(&mut self, session: &mut Session, side: Side) -> Result<()> {
        let is_odd = side == self.side_of_odd();
        let backend = if is_odd { &self.setting.odd } else { &self.setting.witness };
        if side == Side::Replaying && self.parent.is_none() {
            let recorded = self.log(Side::Recording);
            self.script = recorded.map_or(vec![], |log| self.suspects.instrumentation.script(&log));
        }
        let Suspects { source, hazards, instrumentation } =
            self.parent.as_ref().filter(|_| !is_odd).unwrap_or(&self.suspects);
        let plain = |program| Instrumented { program, added: vec![] };
        let mut programs = Vec::new();
        if !self.is_idle() {
            let logged = instrumentation.apply(source.program);
            programs.extend(logged.map(|it| (Purpose::Logged, backend, it)));
        }
        let replaced = instrumentation.replace(source.program);
        programs.extend(replaced.map(|it| (Purpose::Replaced, backend, plain(it))));
        if self.fails_self_check && !self.is_idle() && self.parent.is_none() {
            let removed = without_sites(source, hazards);
            programs.extend(removed.map(|it| (Purpose::Removed, backend, plain(it))));
        }
        if self.fails_self_check && !is_odd && !programs.is_empty() {
            programs.push((Purpose::Unchanged, backend, plain(source.program.clone())));
        }
        if is_odd && self.has(|test| *test == Test::IgnoredPlatform).is_some() {
            let ignored = self.setting.ignored.iter().enumerate();
            programs.extend(
                ignored.map(|(n, it)| (Purpose::Ignored(n), it, plain(source.program.clone()))),
            );
        }
        for (purpose, backend, Instrumented { mut program, added }) in programs {
            let mut own_points = Vec::new();
            if self.setting.question.variant == Variant::Traced
                && let Some(tree) = session.parse(&[&program])?.pop().flatten()
                && let Some(traced) = trace_for_batches(&tree)
            {
                let is_added = |offset| added.iter().any(|span| span.range().contains(&offset));
                own_points = traced.points.iter().map(|point| !is_added(point.offset)).collect();
                program = traced.program;
            }
            if purpose == Purpose::Logged {
                let whole = instrumentation.with_loggers(source.program, &program, &self.script);
                let Some(whole) = whole else { continue };
                program = whole;
            }
            self.trials
                .insert((side, purpose), Trial { side, backend, program, own_points, run: None });
        }
        Ok(())
    }

    fn jvm_fails_alike(&self) -> bool {
        let Setting { odd, witness, question, .. } = self.setting;
        let own = self.case.run(question.variant, question.odd);
        let reference = self.run(Side::Recording, Purpose::Unchanged);
        witness.platform == Platform::Jvm
            && (odd.platform != Platform::Jvm || odd.is_variant && !witness.is_variant)
            && own.zip(reference).is_some_and(|(a, b)| have_same_ending(&a.ending, &b.ending))
    }

    fn answer(&self) -> Answer {
        let odd = self.side_of_odd();
        let witness = if odd == Side::Recording { Side::Replaying } else { Side::Recording };
        let agree = |a: Option<&Run>, b: Option<&Run>| {
            let [Some(a), Some(b)] = [a, b].map(|run| run.map(|run| Behaviour::of(run, &[])))
            else {
                return false;
            };
            a.has_ended() && b.has_ended() && a.divergence(&b).is_none()
        };
        let own = self.case.run(self.setting.question.variant, self.setting.question.odd);
        let fails_alike = |n| {
            self.run(odd, Purpose::Ignored(n)).is_some_and(|run| {
                if self.fails_self_check { !returns_ok(run) } else { agree(Some(run), own) }
            })
        };
        if let Some(rule) = self.has(|test| *test == Test::IgnoredPlatform)
            && let Some(n) = (0..self.setting.ignored.len()).find(|&n| fails_alike(n))
        {
            return Answer::Excused(
                rule,
                format!("it fails on {} too", self.setting.ignored[n].name),
            );
        }
        let [on_odd, on_witness] = [odd, witness].map(|side| self.run(side, Purpose::Removed));
        if let (Some(removed), Some(own)) = (on_odd, own)
            && (matches!(own.ending, Ending::Returned(_))
                || self.has(|it| *it == Test::Ending).is_none())
            && self.has(|test| *test == Test::IgnoredPlatform).is_none()
            && removed.ending == own.ending
            && on_witness.is_some_and(returns_ok)
        {
            return Answer::Stands;
        }
        // Agreeing with a witness that fails the self-check too proves nothing.
        let is_witness_right =
            !self.fails_self_check || self.run(witness, Purpose::Unchanged).is_some_and(returns_ok);
        let replaced = [odd, witness].map(|side| self.run(side, Purpose::Replaced));
        let replacing = self.has(|test| matches!(test, Test::Replace(_)));
        if let Some(rule) = replacing
            && (self.fails_self_check && replaced[0].is_some_and(returns_ok)
                || is_witness_right && agree(replaced[0], replaced[1]))
        {
            return Answer::Excused(
                rule,
                "the difference goes once that construct is replaced".into(),
            );
        }
        let has_witness_failed = self.fails_self_check
            && self.run(witness, Purpose::Unchanged).is_some()
            && !is_witness_right;
        if has_witness_failed {
            return Answer::Stands;
        }
        let answer =
            match ([Side::Recording, Side::Replaying].map(|side| self.log(side)), &self.parent) {
                _ if self.is_idle() => Answer::Stands,
                ([Some(recorded), Some(own)], Some(parent)) => {
                    self.suspects.compare_with_parent(&own, parent, &recorded)
                }
                ([Some(recorded), Some(replayed)], None) => {
                    self.suspects.compare(&recorded, &replayed, &self.script)
                }
                // The witness cannot build even the program itself.
                _ if !is_witness_right => Answer::Stands,
                _ => Answer::Untested(
                    Some(self.suspects.hazards[0].rule),
                    "the instrumented program does not compile",
                ),
            };
        let untested =
            self.has(|test| *test == Test::None).or(replacing.filter(|_| replaced[0].is_none()));
        match (answer, untested) {
            (Answer::Stands, Some(rule)) => {
                Answer::Untested(Some(rule), "its construct cannot be taken out")
            }
            (answer, _) => answer,
        }
    }
}

fn run_all(session: &mut Session, mut trials: Vec<&mut Trial>) -> Result<()> {
    trials.sort_by_key(|trial| &trial.backend.name);
    let is_same =
        |a: &Backend, b: &Backend| a.name == b.name && a.toolchain.spec == b.toolchain.spec;
    for batch in trials.chunk_by_mut(|a, b| is_same(a.backend, b.backend)) {
        let programs: Vec<&Program> = batch.iter().map(|trial| &trial.program).collect();
        let outcomes = session.compile(batch[0].backend, &programs, Request::to(Stage::Run))?;
        for (trial, outcome) in batch.iter_mut().zip(outcomes) {
            trial.run = outcome.run;
        }
    }
    Ok(())
}
