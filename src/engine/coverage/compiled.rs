//! What compiling one program for its coverage has given so far.

use crate::compiler::{Backend, Compilation, Ending, Outcome, Probes};
use crate::oracle::Subject;
use crate::skeleton::Entry;

/// An entry on its way through the compilers that give coverage.
#[derive(Debug)]
pub struct Compiled {
    pub entry: Entry,
    /// What its compiles hit, together.
    pub probes: Probes,
    pub has_tried_typing: bool,
    /// By backend name.
    pub outcomes: Vec<(String, Outcome)>,
}

impl Compiled {
    pub fn new(entry: Entry) -> Self {
        let has_tried_typing = entry.skeleton.is_some();
        Self { entry, probes: Probes::default(), has_tried_typing, outcomes: vec![] }
    }

    /// Takes in what a compile gave. A backend's first outcome stands.
    pub fn add(&mut self, backend: &Backend, mut outcome: Outcome) {
        self.probes.add_all(&outcome.coverage.take().unwrap_or_default());
        if !self.has_met(backend) {
            self.outcomes.push((backend.name.clone(), outcome));
        }
    }

    pub fn has_met(&self, backend: &Backend) -> bool {
        self.outcomes.iter().any(|(name, _)| *name == backend.name)
    }

    pub fn has_run_on(&self, backend: &Backend) -> bool {
        self.outcomes.iter().any(|(name, outcome)| *name == backend.name && outcome.run.is_some())
    }

    pub fn is_for(&self, backend: &Backend) -> bool {
        backend.can_take(&self.entry.program)
    }

    fn any(&self, test: impl Fn(&Compilation) -> bool) -> bool {
        self.outcomes.iter().any(|(_, outcome)| test(&outcome.compilation))
    }

    pub fn is_accepted(&self) -> bool {
        self.any(|compilation| *compilation == Compilation::Accepted)
    }

    pub fn is_rejected(&self) -> bool {
        !self.is_accepted()
            && self.any(|compilation| matches!(compilation, Compilation::Rejected(_)))
    }

    /// No backend failed on it, and one accepted it.
    pub fn is_sound(&self) -> bool {
        self.is_accepted() && !self.broke_compiler()
    }

    /// Every backend that could run it returned `OK`, so it needs no second opinion.
    pub fn passes(&self) -> bool {
        self.outcomes.iter().all(|(_, outcome)| passes(outcome))
    }

    /// For the judge, which then need not compile it again.
    pub fn subject<'a>(&'a self, equivalent: Option<&'a Entry>) -> Subject<'a> {
        Subject { entry: &self.entry, known_outcomes: self.outcomes.clone(), equivalent }
    }

    /// The compiler crashed or hung on it.
    pub fn broke_compiler(&self) -> bool {
        self.any(|compilation| {
            matches!(compilation, Compilation::Crashed(_)) || compilation.is_hang()
        })
    }

    /// How many fills made it, and how many of those hold an error: at least one, if it is invalid.
    pub fn count_fills(&self) -> (u64, u64) {
        let fills = || self.entry.lineage.steps.iter().filter(|step| step.is_fill());
        let errors = self.outcomes.iter().flat_map(|(_, outcome)| match &outcome.compilation {
            Compilation::Rejected(errors) => &errors[..],
            _ => &[],
        });
        let offsets: Vec<usize> = errors.filter_map(|error| error.offset).collect();
        let faulty = fills().filter(|step| offsets.iter().any(|at| step.span.range().contains(at)));
        (fills().count() as u64, if self.is_valid() { 0 } else { faulty.count().max(1) as u64 })
    }

    /// Its frontend accepted it, whatever came after.
    pub fn is_valid(&self) -> bool {
        self.is_accepted() || self.any(|compilation| matches!(compilation, Compilation::Crashed(crash) if crash.after_frontend))
    }
}

/// A program that returns `OK` needs no second opinion. Any other ending goes to the judge.
pub fn passes(outcome: &Outcome) -> bool {
    match &outcome.run {
        Some(run) => run.ending == Ending::Returned(Some("OK".into())),
        None => matches!(outcome.compilation, Compilation::Accepted | Compilation::Unsupported(_)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::Run;

    #[test]
    fn an_overflow_and_every_other_ending_but_ok_goes_to_the_judge() {
        let passes = |ending| {
            let run = Some(Run { ending, output: String::new() });
            passes(&Outcome { run, ..Compilation::Accepted.into() })
        };
        let returned = |text: &str| Ending::Returned(Some(text.into()));
        assert!(passes(returned("OK")));
        assert_eq!(
            [Ending::StackOverflow, Ending::TimedOut, returned("fail")].map(passes),
            [false; 3]
        );
    }
}
