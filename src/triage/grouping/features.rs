//! What grouping reads of a program, and when two programs show one bug.

use crate::compiler::Session;
use crate::syntax::Program;
use crate::triage::ask::parse;
use crate::triage::constructs::{Makeup, SAME_BUG, constructs, misread};
use crate::triage::outline::live_text;
use crate::triage::store::{Finding, Record, Trigger, read_entry, short_hash};
use crate::triage::symptom::{Failure, STACK_OVERFLOW};
use crate::triage::tuning::SIMILARITY_OF_RELATED;
use anyhow::Result;

/// The default is that of a program which cannot be parsed, and is like no other.
#[derive(Default)]
pub struct Features {
    /// The most telling first.
    pub constructs: Vec<&'static str>,
    /// Further names that a signature of format 1 may list for this program.
    pub(super) misread: Vec<&'static str>,
    /// The same for all programs that differ only in layout and in what `box()` never reaches.
    pub trigger: Option<Trigger>,
    makeup: Option<Makeup>,
}

impl Features {
    pub fn of(session: &mut Session, program: &Program) -> Result<Self> {
        Ok(parse(session, program)?.map_or_else(Self::default, |tree| Self {
            constructs: constructs(&tree),
            misread: misread(&tree),
            trigger: Some(Trigger::Program(short_hash(&live_text(&tree)))),
            makeup: Some(Makeup::of(&tree)),
        }))
    }

    /// Those of its smallest program.
    pub fn of_finding(session: &mut Session, finding: &Finding) -> Result<Self> {
        read_entry(&finding.smallest_file())
            .map_or(Ok(Self::default()), |it| Self::of(session, &it.program))
    }

    /// From 0 to 1.
    pub fn similarity(&self, other: &Self) -> f64 {
        self.makeup
            .as_ref()
            .zip(other.makeup.as_ref())
            .map_or(0.0, |(own, other)| own.similarity(other))
    }

    /// Nearly any program contains a plain one, so that alone does not make them alike.
    pub(super) fn is_like(&self, other: &Self, enough: f64) -> bool {
        let (own, others) = (&self.constructs, &other.constructs);
        match own.iter().any(|name| others.contains(name)) {
            true => own == others || self.similarity(other) >= enough,
            false => own == others && self.similarity(other) >= enough,
        }
    }
}

/// How alike the programs of two records with one failure must be to show one bug. Less is enough
/// if the same wrappers brought them about, or a checker has the same complaint of both.
pub fn similarity_needed(one: &Record, other: &Record) -> f64 {
    let has_same_complaint = match &one.signature.failure {
        Failure::BadOutput { class } => class != STACK_OVERFLOW && one.summary == other.summary,
        failure => failure.is_crash(),
    };
    if has_same_complaint || !one.causes.is_disjoint(&other.causes) {
        SIMILARITY_OF_RELATED
    } else {
        SAME_BUG
    }
}

impl Finding {
    /// Whether another finding, or a pending program, is this bug or may turn out to be.
    pub fn may_recur_as(&self, session: &mut Session, other: &Self) -> Result<bool> {
        let Some(shared) = other.record.signatures().find(|it| self.record.could_be(it)) else {
            return Ok(false);
        };
        let enough = similarity_needed(&other.record, &self.record);
        Ok(shared.failure.identifies_a_bug()
            || !other.record.reduced
            || Features::of_finding(session, self)?
                .is_like(&Features::of_finding(session, other)?, enough))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::parse_signature;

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
