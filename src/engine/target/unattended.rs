//! A campaign under ClusterFuzz, which learns of a finding only when the target fails.

use super::reproduce::Reproduce;
use super::{artifact, waiting};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::engine::campaign::host::Campaign;
use crate::engine::campaign::socket::Failure;
use crate::skeleton::Entry;
use crate::triage::{Finding, Store, libfuzzer_failure};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const LOOK_INTERVAL: Duration = Duration::from_secs(3);

/// Watches a campaign's store for bugs that are new.
pub struct Watch {
    out: PathBuf,
    /// Where libFuzzer writes new entries.
    corpus: PathBuf,
    build: String,
    reproduce: Reproduce,
    /// The ids of the findings that were there before, or have been tried.
    seen: BTreeSet<String>,
    looked: Instant,
}

impl Watch {
    /// Takes up what an earlier run left in `corpora`, so it must come before the campaign.
    pub fn begin(config: &Config, backends: &Backends, corpora: &[PathBuf]) -> Result<Self> {
        let out = config.out();
        let seen = Store::of(&out).folders()?.into_iter().map(|finding| finding.id).collect();
        let reproduce = Reproduce::new(config.clone(), backends.clone())?;
        if let count @ 1.. = waiting::restore(corpora, &out) {
            eprintln!("tce: findings taken over from an earlier run: {count}");
        }
        let (corpus, build) = (corpora[0].clone(), backends.toolchain.build.clone());
        Ok(Self { out, corpus, build, reproduce, seen, looked: Instant::now() })
    }

    /// A catalogue names a finding only if this compiler has the entry's bug.
    fn may_be_new(&self, finding: &Finding) -> bool {
        !self.seen.contains(&finding.id)
            && finding.record.trophy.is_none()
            && !self.reproduce.is_listed(finding)
    }

    /// A new finding, once it is reduced: until then it may turn out to be a trophy. Its report
    /// comes from reproducing its artifact as the platform will, so the two land in one bucket.
    pub fn next_failure(&mut self, campaign: &Campaign) -> Result<Option<Failure>> {
        if self.looked.elapsed() < LOOK_INTERVAL {
            return Ok(None);
        }
        self.looked = Instant::now();
        for finding in Store::of(&self.out).folders()? {
            if !finding.record.reduced || !self.may_be_new(&finding) || campaign.is_out_of_time() {
                continue;
            }
            // Triage may have merged it with another since it was listed.
            let program = match artifact::of_finding(&finding, &campaign.tools.backends) {
                Err(_) if !finding.directory.exists() => continue,
                program => program?,
            };
            let (entry, mut session) = (Entry::untyped(program), Session::new(&campaign.config)?);
            let symptom = self.reproduce.symptom(&mut session, &entry, None)?;
            self.seen.insert(finding.id.clone());
            if let Some(symptom) = symptom {
                let report = libfuzzer_failure(&symptom);
                return Ok(Some(Failure { artifact: entry.to_text(), report }));
            }
            eprintln!("tce: {} cannot be shown by one file, so fuzzing goes on", finding.id);
            eprintln!("{}", entry.program.text());
        }
        Ok(None)
    }

    /// Leaves in the corpus whatever may be new and has not been reported.
    pub fn end(&self) -> Result<()> {
        let store = Store::of(&self.out);
        let mut left = [store.folders()?, store.pending().folders()?].concat();
        left.retain(|finding| self.may_be_new(finding) && finding.record.build == self.build);
        if !left.is_empty() {
            eprintln!("tce: findings left in the corpus for the next run: {}", left.len());
        }
        left.iter().try_for_each(|it| waiting::save(&self.out, &it.directory, &self.corpus))
    }
}
