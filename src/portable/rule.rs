//! What a row of the table is made of.

use super::RULES;
use super::reach::{Parts, Reach};
use super::source::Source;
use crate::skeleton::Skeleton;
use crate::syntax::{Platform, Program, Span, SyntaxTree};
use std::collections::BTreeSet;
use std::fmt;

/// One permitted difference.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub reason: &'static str,
    pub effect: Effect,
    /// JetBrains treats it as a bug, so what it excuses is `known`.
    pub is_known_bug: bool,
    /// The first release, as (major, minor), that no longer has it.
    pub fixed_in: Option<(u32, u32)>,
    /// It can also end a run with a signal or a trap.
    pub is_fatal: bool,
    /// A self-check that relies on it can have gone out of date on every platform.
    pub changes_between_releases: bool,
    /// The places in a program that could cause it.
    pub(super) find: fn(&Source) -> Vec<Span>,
    /// Whether the runs look as they would if it were the cause.
    pub fits: fn(&Observed) -> bool,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.reason)
    }
}

/// Which runs can no longer be compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Those of this platform, with any other run.
    LeaveOut(Platform),
    /// Those of different platforms.
    AcrossPlatforms,
    /// Any two; but a self-check was written to pass regardless, so it holds within a platform.
    Unstable,
    /// Any two.
    AnyTwoRuns,
}

/// A place where a rule could come into play.
#[derive(Debug, Clone)]
pub struct Hazard {
    pub rule: &'static Rule,
    pub span: Span,
    pub reach: Reach,
    /// It only words the report of a failure, so it cannot be why a self-check fails.
    pub words_a_failure: bool,
}

/// What the runs of one program showed.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// What is to be excused is a failed self-check.
    pub fails_self_check: bool,
    /// The standard exception classes that ended a run, were caught, or are named in the program.
    pub exceptions: BTreeSet<String>,
    /// The program may have caught an exception that no trace shows.
    pub may_hide_exceptions: bool,
    /// Where the two runs part, each has an exception, of these classes.
    pub rival_exceptions: Option<[String; 2]>,
    /// What the two runs printed, returned or held where they part.
    pub texts: Vec<String>,
    /// The platforms' own words on every exception, trap and exhaustion.
    pub failures: String,
    /// A run went on for long enough to use up a stack.
    pub is_long: bool,
}

impl Observed {
    pub(super) fn may_have_thrown(&self, class: &str) -> bool {
        self.may_hide_exceptions || self.exceptions.contains(class)
    }

    pub(super) fn failed_with(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.failures.contains(phrase))
    }
}

/// Every hazard of a program, in the table's order. Without a skeleton they are found by syntax.
pub fn hazards(program: &Program, skeleton: Option<&Skeleton>) -> Vec<Hazard> {
    let trees = SyntaxTree::parse_all(program);
    let source = Source::new(program, skeleton, &trees);
    let parts = Parts::of(&source);
    let reports = source.failure_reports();
    let mut found = Vec::new();
    for rule in RULES {
        found.extend((rule.find)(&source).into_iter().map(|span| Hazard {
            rule,
            span,
            reach: parts.reach_of(span),
            words_a_failure: reports.iter().any(|report| report.contains(span)),
        }));
    }
    found
}

/// The names of the rules that have a hazard in a program. A reduction must not add to them.
pub fn rules_in(program: &Program, skeleton: Option<&Skeleton>) -> BTreeSet<&'static str> {
    let trees = SyntaxTree::parse_all(program);
    let source = Source::new(program, skeleton, &trees);
    RULES.iter().filter(|rule| !(rule.find)(&source).is_empty()).map(|rule| rule.name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(rule: &str, text: &str) -> bool {
        rules_in(&Program::parse(text).unwrap(), None).contains(rule)
    }

    #[test]
    fn a_class_on_one_line_has_its_hazards() {
        assert!(has(
            "initialiser-exception",
            "object A { val n: Int = \"x\".toInt() }\nfun box() { A.n }"
        ));
    }

    #[test]
    fn only_a_later_property_is_read_early() {
        assert!(has("early-read", "class A {\nval a = f()\nval b = 1\nfun f() = b\n}"));
        assert!(!has("early-read", "class A {\nval b = 1\nval a = f()\nfun f() = b\n}"));
    }
}
