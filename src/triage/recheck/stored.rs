//! Looking for a stored finding's bug in all of its programs.

use super::bug::Bug;
use super::presence::Presence;
use crate::compiler::{Backends, Session};
use crate::oracle::{Subject, Symptom};
use crate::skeleton::Entry;
use crate::toolchain::age;
use crate::triage::store::{EQUIVALENT, Finding, read_entry};
use crate::triage::symptom::describe::{fails_alike, summary};
use crate::triage::symptom::telling_backends;
use anyhow::Result;

impl Finding {
    /// Whether it was found in a later compiler than this one, which then cannot have fixed it.
    pub fn is_newer_than(&self, backends: &Backends) -> bool {
        age(&self.record.build) > age(&backends.toolchain.build)
    }

    /// Whether the compiler has this bug. It is absent only if every stored program passes on every
    /// backend that had it. To reject invalid code is to have fixed a crash on it.
    pub fn recheck(&self, session: &mut Session, backends: &Backends) -> Result<Presence> {
        let bug = Bug::of_record(&self.record);
        Ok(bug.presence(self.search(session, backends, &bug)?.map(|(_, symptom)| symptom)))
    }

    /// Whether `baseline` fails as `backends` do on this finding's smallest failing program.
    pub fn recheck_on_baseline(
        &self,
        session: &mut Session,
        backends: &Backends,
        baseline: &Backends,
    ) -> Result<Presence> {
        let (entry, symptom) =
            match self.search(session, backends, &Bug::of_record(&self.record))? {
                Ok(failure) => failure,
                Err(_) => {
                    return Ok(Presence::Unknown("no failure repeated to compare with".into()));
                }
            };
        let bug = Bug::of_symptom(&symptom);
        Ok(match bug.search(session, baseline, &Subject::new(&entry))? {
            Ok(there)
                if bug.is_shown_by(&there) && !fails_alike(&symptom.evidence, &there.evidence) =>
            {
                Presence::Changed(summary(&there))
            }
            search => bug.presence(search),
        })
    }

    /// The first stored program that shows the bug, or else one that fails in another way.
    fn search(
        &self,
        session: &mut Session,
        backends: &Backends,
        bug: &Bug,
    ) -> Result<Result<(Entry, Symptom), Presence>> {
        let is_enabled = |name: &String| backends.enabled.iter().any(|it| it.name == *name);
        let mut best =
            Err(match telling_backends(&bug.backends).iter().find(|it| !is_enabled(it)) {
                Some(name) => Presence::Untried(format!("it has no backend {name}")),
                None => Presence::Absent,
            });
        for file in self.program_files() {
            let is_original = file == self.original_file();
            let equivalent =
                read_entry(&self.directory.join(EQUIVALENT)).ok().filter(|_| is_original);
            let found = match read_entry(&file) {
                Ok(entry) => {
                    let subject =
                        Subject { equivalent: equivalent.as_ref(), ..Subject::new(&entry) };
                    bug.search(session, backends, &subject)?.map(|symptom| (entry.clone(), symptom))
                }
                Err(error) => Err(Presence::Unknown(format!("{error:#}"))),
            };
            best = match (best, found) {
                (_, Ok(failure)) if bug.is_shown_by(&failure.1) => return Ok(Ok(failure)),
                (Ok(failure), _) | (_, Ok(failure)) => Ok(failure),
                (best, Err(Presence::Rejected(_))) if self.record.on_invalid_code => best,
                (Err(one), Err(other)) => Err(one.min(other)),
            };
        }
        Ok(best)
    }
}
