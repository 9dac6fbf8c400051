//! A campaign under ClusterFuzz, which learns of a finding only when the target fails.

use super::artifact;
use super::reproduce::Reproduce;
use crate::compiler::Session;
use crate::engine::campaign::host::Campaign;
use crate::engine::campaign::socket::Failure;
use crate::skeleton::Entry;
use crate::triage::{Store, libfuzzer_failure};
use anyhow::Result;
use std::collections::BTreeSet;

/// Watches a campaign's store for new findings.
pub struct Watch {
    store: Store,
    /// The ids of the findings that were there before, or have been tried.
    seen: BTreeSet<String>,
    new_findings: usize,
}

impl Watch {
    pub fn begin(store: Store) -> Result<Self> {
        let seen = store.folders()?.into_iter().map(|finding| finding.id).collect();
        Ok(Self { store, seen, new_findings: 0 })
    }

    /// A new finding. Its report comes from reproducing its artifact as the platform will, so the
    /// two land in one bucket.
    pub fn next_failure(&mut self, campaign: &Campaign) -> Result<Option<Failure>> {
        let new_findings = campaign.tools.triage.summary().new_findings;
        if std::mem::replace(&mut self.new_findings, new_findings) == new_findings {
            return Ok(None);
        }
        let reproduce = Reproduce::new(campaign.config.clone(), campaign.tools.backends.clone())?;
        let mut session = Session::new(&campaign.config)?;
        for finding in self.store.folders()? {
            if !self.seen.insert(finding.id.clone()) || reproduce.is_listed(&finding) {
                continue;
            }
            let entry = Entry::untyped(artifact::of_finding(&finding, &campaign.tools.backends)?);
            if let Some(symptom) = reproduce.symptom(&mut session, &entry, None)? {
                let report = libfuzzer_failure(&symptom);
                return Ok(Some(Failure { artifact: entry.to_text(), report }));
            }
            eprintln!("tce: {} cannot be shown by one file, so fuzzing goes on", finding.id);
        }
        Ok(None)
    }
}
