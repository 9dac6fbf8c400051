//! A campaign's findings as the user sees them: marked, named and ranked.

use super::assess::inherit;
use super::grouping::{Catalogue, KnownBugs};
use super::store::{Finding, Listing, Mark, Need, Record, Store, Unreadable};
use super::symptom::Failure;
use crate::config::Config;
use crate::oracle::Verdict;
use anyhow::{Result, bail};
use std::cmp::Reverse;
use std::path::Path;

pub struct Overview {
    /// The one that matters most first.
    pub findings: Vec<Finding>,
    pub unreadable: Vec<Unreadable>,
    pub known: KnownBugs,
    store: Store,
}

impl Overview {
    pub fn of(out: &Path, config: &Config) -> Result<Self> {
        let (store, known) = (Store::of(out), KnownBugs::new(config)?);
        let Listing { mut findings, unreadable } = store.list()?;
        let catalogue = Catalogue::load(config)?;
        for Finding { record, .. } in findings.iter_mut().filter(|it| it.record.trophy.is_none()) {
            if let Some(entry) = catalogue.with_whole_signature(record) {
                (record.trophy, record.ticket) =
                    (Some(entry.id.clone()), entry.record.ticket.clone());
                inherit(&catalogue, record);
            }
        }
        findings.sort_by_cached_key(|it| (known.why_settled(it).is_some(), rank(&it.record)));
        Ok(Self { findings, unreadable, known, store })
    }

    /// By its id or a twin's, its trophy's name, or a start of an id or of an id's hash that no other has.
    pub fn find(&self, name: &str) -> Result<&Finding> {
        let with = |fits: &dyn Fn(&Finding) -> bool| {
            Vec::from_iter(self.findings.iter().filter(|it| fits(it) || it.twins.iter().any(fits)))
        };
        let starts = |id: &str| {
            id.starts_with(name) || id.rsplit('-').take(1).any(|it| it.starts_with(name))
        };
        let mut found = with(&|it| it.id == name);
        if found.is_empty() && !name.is_empty() {
            found = with(&|it| it.record.trophy.as_deref() == Some(name) || starts(&it.id));
        }
        match found[..] {
            [only] => return Ok(only),
            [] => {}
            _ => {
                let ids = Vec::from_iter(found.iter().map(|it| it.id.as_str()));
                bail!("`{name}` could be any of {}", ids.join(", "))
            }
        }
        if let Some(folder) = self.unreadable.iter().find(|it| it.id == name) {
            bail!("{}", folder.problem);
        }
        let placed = self.store.placed().folders()?;
        let placement =
            placed.iter().find(|it| it.id == name).and_then(|it| it.record.placement.as_ref());
        match placement.and_then(|it| it.finding()) {
            Some(other) => bail!("{name} has turned out to be the same bug as {other}"),
            None => bail!("there is no finding `{name}`; `tce findings --all` lists them"),
        }
    }

    /// The ticket under which it is filed, listed or catalogued.
    pub fn ticket_of<'a>(&'a self, finding: &'a Finding) -> Option<&'a str> {
        match finding.mark() {
            Mark::Filed { ticket } => Some(ticket),
            _ => self.known.ticket_of_finding(&finding.record).or(finding.record.ticket.as_deref()),
        }
    }

    /// A sentence for each entry of `[[known]]` that matches nothing, since it may be mistyped.
    pub fn unmatched(&self) -> Result<Vec<String>> {
        let records = self.findings.iter().map(|it| &it.record);
        if self.known.unmatched(records.clone()).is_empty() {
            return Ok(vec![]);
        }
        let placed = self.store.placed().folders()?;
        let unmatched = self.known.unmatched(records.chain(placed.iter().map(|it| &it.record)));
        let say = |it| format!("the [[known]] entry for {it} matches nothing in this campaign");
        Ok(unmatched.into_iter().map(say).collect())
    }
}

/// The less, the sooner a compiler team would want to see it. It takes new bugs in code that people
/// write and compile first, and of those the ones that a user cannot see.
fn rank(record: &Record) -> impl Ord + use<> {
    let assessment = &record.assessment;
    let (variants, obstacles): (Vec<_>, Vec<_>) =
        assessment.needs.iter().partition(|need| matches!(need, Need::Variant(_)));
    let harm = match (&record.signature.failure, record.verdict()) {
        (Failure::WrongResult, _) => 0,
        (_, Verdict::Miscompilation) => 1,
        (_, Verdict::Hang) => 3,
        _ => 2,
    };
    // People do inline small functions, and suppress this warning.
    let is_warned = assessment.warning_names().iter().any(|&name| name != "NOTHING_TO_INLINE");
    let oddity = (record.on_invalid_code, !obstacles.is_empty(), is_warned);
    let is_old = assessment.regressed_after(&record.build).is_none();
    (record.trophy.is_some(), oddity, harm, !variants.is_empty(), is_old, Reverse(record.hits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::store::{Release, parse_signature};

    #[test]
    fn a_new_silent_wrong_result_in_plain_code_comes_first_and_a_trophy_last() {
        let with = |signature: &str, change: fn(&mut Record)| {
            let (signature, build) = (parse_signature(signature), "2.4.20".into());
            let mut record = Record { signature, build, ..Record::default() };
            change(&mut record);
            rank(&record)
        };
        let (wrong, crash) = ("wrong result on jvm", "crash in codegen: Error at A.b");
        let ranks = [
            with(wrong, |_| {}),
            with("bad output (VerifyError) on jvm", |_| {}),
            with(crash, |it| {
                let (name, build) = ("2.2.0".into(), "2.2.0".into());
                it.assessment.add_release(Release { name, build, result: "absent".into() })
            }),
            with(crash, |it| it.hits = 9),
            with(crash, |it| it.assessment.needs.push(Need::Variant("jvm-no-opt".into()))),
            with(wrong, |it| it.assessment.warnings.push("UNREACHABLE_CODE".into())),
            with(crash, |it| it.assessment.needs.push(Need::Assertions)),
            with(crash, |it| it.on_invalid_code = true),
            with(wrong, |it| it.trophy = Some("old".into())),
        ];
        assert!(ranks.is_sorted_by(|a, b| a < b));
    }
}
