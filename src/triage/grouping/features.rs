//! What grouping reads of a program, and when two programs show one bug.

use super::cause::{are_shapes_alike, have_one_cause};
use crate::compiler::Session;
use crate::syntax::{Program, tokenize};
use crate::triage::ask::parse;
use crate::triage::constructs::{Makeup, SAME_BUG, constructs, misread};
use crate::triage::outline::live_text;
use crate::triage::store::{Finding, Record, Trigger, read_entry, short_hash};
use crate::triage::symptom::{Failure, STACK_OVERFLOW};
use crate::triage::tuning::*;
use anyhow::Result;

/// The default is that of a program which cannot be parsed, and is like no other.
#[derive(Debug, Clone, Default)]
pub struct Features {
    /// The most telling first.
    pub constructs: Vec<&'static str>,
    /// Further names that a signature of format 1 may list for this program.
    pub(super) misread: Vec<&'static str>,
    /// Of all its tokens, and of those that `box()` leads to.
    triggers: Option<[Trigger; 2]>,
    makeup: Option<Makeup>,
    pub lines: usize,
}

impl Features {
    pub fn of(session: &mut Session, program: &Program) -> Result<Self> {
        let whole = String::from_iter(tokenize(program.text()).iter().map(|it| it.text));
        Ok(parse(session, program)?.map_or_else(Self::default, |tree| Self {
            constructs: constructs(&tree),
            misread: misread(&tree),
            triggers: Some([&whole, &live_text(&tree)].map(|it| Trigger::Program(short_hash(it)))),
            makeup: Some(Makeup::of(&tree)),
            lines: program.text().lines().count(),
        }))
    }

    /// Those of its smallest program.
    pub fn of_finding(session: &mut Session, finding: &Finding) -> Result<Self> {
        read_entry(&finding.smallest_file())
            .map_or(Ok(Self::default()), |it| Self::of(session, &it.program))
    }

    /// The same for all programs that differ only in layout and, if the failure takes a run, in what
    /// `box()` never reaches.
    pub fn trigger(&self, failure: &Failure) -> Option<&Trigger> {
        self.triggers
            .as_ref()
            .map(|[whole, live]| if failure.shows_in_compiling() { whole } else { live })
    }

    /// From 0 to 1.
    pub fn similarity(&self, other: &Self) -> f64 {
        self.makeup
            .as_ref()
            .zip(other.makeup.as_ref())
            .map_or(0.0, |(own, other)| own.similarity(other))
    }

    pub fn has(&self, name: &str) -> bool {
        self.makeup.as_ref().is_some_and(|makeup| makeup.has(name))
    }

    pub(super) fn has_essence_of(&self, bug: &Record) -> bool {
        bug.essence.iter().all(|name| self.has(name))
    }

    /// Nearly any program contains a plain one, so that alone does not make them alike.
    fn is_like(&self, other: &Self, enough: f64) -> bool {
        let (own, others) = (&self.constructs, &other.constructs);
        match own.iter().any(|name| others.contains(name)) {
            true => own == others || self.similarity(other) >= enough,
            false => own == others && self.similarity(other) >= enough,
        }
    }
}

/// Whether two reduced programs with one failure show one bug.
pub fn are_alike(one: (&Record, &Features), other: (&Record, &Features)) -> bool {
    let similarity = one.1.similarity(other.1);
    if one.0.signature.failure.identifies_a_bug() {
        return similarity >= SIMILARITY_WITH_ONE_CAUSE || one.1.constructs == other.1.constructs;
    }
    // Hierarchies differ in their members and types more than in their constructs.
    match (one.0.shape(), other.0.shape()) {
        (None, None) => one.1.is_like(other.1, similarity_needed(one.0, other.0)),
        (Some(own), Some(others)) => are_shapes_alike(own, others) && similarity >= SAME_BUG,
        _ => similarity >= SIMILARITY_TO_A_MODEL,
    }
}

/// Less is enough if the same wrappers brought them about, or a checker has the same complaint of both.
fn similarity_needed(one: &Record, other: &Record) -> f64 {
    let has_same_complaint = match &one.signature.failure {
        Failure::BadOutput { class } => class != STACK_OVERFLOW && complains_alike(one, other),
        failure => failure.is_shared(),
    };
    match one.causes.is_disjoint(&other.causes) {
        false => SIMILARITY_WITH_ONE_CAUSE,
        true if has_same_complaint => SIMILARITY_WITH_ONE_COMPLAINT,
        true => SAME_BUG,
    }
}

/// False if the platform refuses the two programs' code in different words.
pub fn complains_alike(one: &Record, other: &Record) -> bool {
    !matches!(one.signature.failure, Failure::BadOutput { .. })
        || complaint(&one.summary) == complaint(&other.summary)
}

/// The first words of a message, without those that could be names from the program.
fn complaint(summary: &str) -> Vec<&str> {
    let unquoted = summary.split(['\'', '"']).step_by(2);
    let words = unquoted.flat_map(str::split_whitespace).take_while(|word| !word.starts_with('('));
    let is_plain = |word: &&str| word.len() > 2 && word.bytes().all(|it| it.is_ascii_lowercase());
    words.filter(is_plain).take(WORDS_OF_A_REFUSAL).collect()
}

impl Finding {
    /// Whether another finding, or a pending program, is this bug or may turn out to be.
    pub fn may_recur_as(&self, session: &mut Session, other: &Self) -> Result<bool> {
        if have_one_cause(&self.record, &other.record) {
            return Ok(true);
        }
        let Some(shared) = other.record.signatures().find(|it| self.record.could_be(it)) else {
            return Ok(false);
        };
        Ok(shared.failure.identifies_a_bug()
            || !other.record.reduced
            || are_alike(
                (&self.record, &Features::of_finding(session, self)?),
                (&other.record, &Features::of_finding(session, other)?),
            ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::parse_signature;

    #[test]
    fn a_complaint_leaves_out_the_programs_names() {
        let access =
            |from| format!("IllegalAccessError: class {from} tried to access private field");
        assert_eq!(complaint(&access("a.MainKt")), complaint(&access("B$1")));
        assert_eq!(complaint("NoSuchMethodError: 'void foo.bar int'"), [""; 0]);
        assert_ne!(
            complaint("VerifyError: Bad type on operand stack"),
            complaint("VerifyError: Method expects a return value")
        );
    }

    #[test]
    fn programs_with_one_cause_or_complaint_need_to_be_less_alike() {
        let needs_less = |signature: &str, cause: &str| {
            let signature = parse_signature(signature);
            let one =
                Record { signature, causes: [["cell".into()].into()].into(), ..Record::default() };
            let other = Record { causes: [[cause.into()].into()].into(), ..one.clone() };
            similarity_needed(&one, &other) < SAME_BUG
        };
        assert!(needs_less("wrong result on js", "cell"));
        assert!(needs_less("bad output (VerifyError) on jvm", "try"));
        assert!(!needs_less("wrong result on js", "try"));
        assert!(!needs_less("bad output (StackOverflowError) on jvm", "try"));
    }
}
