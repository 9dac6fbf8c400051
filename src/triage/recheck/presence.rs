//! Whether a compiler has a bug, and what counts as proof that it has not.

use crate::compiler::Compilation;
use crate::oracle::{Judgement, Symptom, Verdict};
use anyhow::Result;
use std::fmt;

/// Ordered so that the least of several programs' results is that of them all.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Present,
    /// The program fails in this other way.
    Changed(String),
    /// Two tries gave no outcome that could be judged, for this reason.
    Unknown(String),
    /// With the first error. That fixes a crash on invalid code, and says nothing of other bugs.
    Rejected(String),
    /// The set-up lacks what it takes to tell, such as a backend.
    Untried(String),
    Absent,
}

/// A program's symptom, or else why it has none.
pub type Search = Result<Symptom, Presence>;

/// A compiler that was killed once says nothing of the program.
pub fn with_retry(mut search: impl FnMut() -> Result<Search>) -> Result<Search> {
    match search()? {
        Err(Presence::Unknown(_) | Presence::Untried(_)) => search(),
        found => Ok(found),
    }
}

impl Presence {
    /// What one compile says of a bug in compiling, which the oracle did not see.
    pub(super) fn after_compile(compilation: &Compilation) -> Self {
        match compilation {
            Compilation::Accepted => Self::Absent,
            Compilation::Rejected(errors) => Self::Rejected(
                errors.first().map(|it| format!("{} {}", it.name, it.message)).unwrap_or_default(),
            ),
            Compilation::Exhausted(reason) | Compilation::Unsupported(reason) => {
                Self::Unknown(reason.clone())
            }
            _ => Self::Unknown("the compiler fails on it, but not as a finding".into()),
        }
    }

    /// What a judgement without symptoms says of a bug in running, which these backends can show.
    pub(super) fn after_run(judgement: &Judgement, needed: &[&str]) -> Self {
        let missing = needed.iter().find(|&name| !judgement.ran.iter().any(|ran| ran == name));
        match (judgement.verdict, judgement.reason.clone(), judgement.excused.first(), missing) {
            (Verdict::Rejected, error, ..) => Self::Rejected(error.unwrap_or_default()),
            (_, Some(reason), ..) => Self::Unknown(reason),
            (.., Some(rule), _) => Self::Unknown(format!("the rule {rule} excuses a difference")),
            (.., Some(backend)) => Self::Unknown(format!("it was not run on {backend}")),
            (Verdict::Ok, ..) => Self::Absent,
            (verdict, ..) => Self::Unknown(format!("the verdict is {verdict}")),
        }
    }

    /// One word, for scripts.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Present => "present",
            Self::Changed(_) => "changed",
            Self::Absent => "absent",
            Self::Rejected(_) => "rejected",
            Self::Unknown(_) | Self::Untried(_) => "unknown",
        }
    }

    pub fn fails(&self) -> bool {
        matches!(self, Self::Present | Self::Changed(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }
}

impl fmt::Display for Presence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (words, text) = match self {
            Self::Present => ("has the bug", ""),
            Self::Changed(how) => ("fails in another way: ", how.as_str()),
            Self::Absent => ("ok", ""),
            Self::Rejected(error) => ("rejects the program: ", error.as_str()),
            Self::Unknown(reason) => ("unknown, cannot tell: ", reason.as_str()),
            Self::Untried(reason) => ("cannot tell: ", reason.as_str()),
        };
        write!(f, "{words}{}", text.lines().next().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passed_on_both() -> Judgement {
        Judgement {
            verdict: Verdict::Ok,
            reason: None,
            ran: vec!["jvm".into(), "js".into()],
            compared: true,
            symptoms: vec![],
            excused: vec![],
            excuses: vec![],
            proving: Default::default(),
            overflowed: false,
            is_incomplete: false,
        }
    }

    #[test]
    fn only_an_accepted_compile_proves_a_crash_gone() {
        assert_eq!(Presence::after_compile(&Compilation::Accepted), Presence::Absent);
        for lost in [Compilation::Exhausted("killed".into()), Compilation::Unsupported("no".into())]
        {
            assert!(Presence::after_compile(&lost).is_unknown(), "{lost:?}");
        }
        assert_eq!(Presence::after_compile(&Compilation::Rejected(vec![])).name(), "rejected");
    }

    #[test]
    fn only_a_clean_run_on_every_needed_backend_proves_a_miscompilation_gone() {
        assert_eq!(Presence::after_run(&passed_on_both(), &["js", "jvm"]), Presence::Absent);
        assert!(Presence::after_run(&passed_on_both(), &["native"]).is_unknown());
        for doubtful in [
            Judgement { excused: vec!["float-text"], ..passed_on_both() },
            Judgement { reason: Some("js differs".into()), ..passed_on_both() },
            Judgement { verdict: Verdict::Inconclusive, ..passed_on_both() },
        ] {
            assert!(Presence::after_run(&doubtful, &["js"]).is_unknown(), "{doubtful:?}");
        }
        let rejected = Judgement { verdict: Verdict::Rejected, ..passed_on_both() };
        assert_eq!(Presence::after_run(&rejected, &["js"]).name(), "rejected");
    }
}
