//! The bugs that the user has listed in `tce.toml`.

use super::features::Features;
use crate::config::Config;
use crate::oracle::Symptom;
use crate::triage::store::{
    Finding, Mark, Record, check_ticket, former_signature, parse_signature,
};
use crate::triage::symptom::{Signature, describe, signature};
use anyhow::{Context, Result, bail};
use regex::Regex;

/// Each with its ticket.
#[derive(Debug, Default)]
pub struct KnownBugs(Vec<(Matcher, String)>);

#[derive(Debug, Clone)]
enum Matcher {
    Signature(Signature),
    Pattern(Regex),
}

impl KnownBugs {
    pub fn new(config: &Config) -> Result<Self> {
        let mut bugs = Vec::new();
        for bug in &config.known {
            let ticket = &bug.ticket;
            check_ticket(ticket).context("cannot use an entry of [[known]]")?;
            let matcher = match (bug.signature.as_deref().map(str::trim), &bug.pattern) {
                (Some(text), None) if !text.is_empty() => Matcher::Signature(parse_signature(text)),
                (None, Some(pattern)) if !pattern.is_empty() => Matcher::Pattern(
                    Regex::new(pattern)
                        .with_context(|| format!("the known bug {ticket} has a bad pattern"))?,
                ),
                _ => bail!("the known bug {ticket} needs either a `signature` or a `pattern`"),
            };
            bugs.push((matcher, ticket.clone()));
        }
        Ok(Self(bugs))
    }

    /// The ticket of the listed bug that a program shows with this symptom. A signature that lists
    /// constructs stands for every program that has them all.
    pub fn ticket_of_program(&self, symptom: &Symptom, features: &Features) -> Option<&str> {
        let has = |name: &String| {
            features.constructs.contains(&&**name) || features.misread.contains(&&**name)
        };
        let (own, detail) =
            (signature(symptom).of_reduced(&features.constructs), describe::detail(symptom));
        self.ticket_of(&own, &detail).or_else(|| {
            self.find(&own, &detail, |listed, own| {
                let names = listed.constructs.as_deref().unwrap_or_default();
                listed.could_be(own) && !names.is_empty() && names.iter().all(has)
            })
        })
    }

    pub fn ticket_of_finding(&self, record: &Record) -> Option<&str> {
        record.signatures().find_map(|signature| self.ticket_of(signature, &record.detail))
    }

    /// Why a finding fails no run, if the user has marked or listed it.
    pub fn why_settled(&self, finding: &Finding) -> Option<String> {
        match finding.mark() {
            Mark::Open => {
                self.ticket_of_finding(&finding.record).map(|it| format!("known as {it}"))
            }
            mark => Some(mark.to_string()),
        }
    }

    /// The tickets of the entries that match none of these records.
    pub fn unmatched<'r>(&self, records: impl Iterator<Item = &'r Record> + Clone) -> Vec<&str> {
        let is_unmatched = |entry: &&(Matcher, String)| {
            let alone = Self(vec![(*entry).clone()]);
            !records.clone().any(|record| {
                alone.ticket_of_finding(record).is_some()
                    || record.placement.as_ref().is_some_and(|it| it.to == entry.1)
            })
        };
        self.0.iter().filter(is_unmatched).map(|(_, ticket)| ticket.as_str()).collect()
    }

    /// The ticket of the bug that is listed with this signature, with or without its constructs.
    pub fn ticket_of(&self, signature: &Signature, detail: &str) -> Option<&str> {
        self.find(signature, detail, |listed, own| {
            let bare = Signature { constructs: None, ..own.clone() };
            [own, &bare].map(Signature::to_string).contains(&listed.to_string())
        })
    }

    fn find(
        &self,
        signature: &Signature,
        detail: &str,
        covers: impl Fn(&Signature, &Signature) -> bool,
    ) -> Option<&str> {
        let former = former_signature(signature, detail);
        let is_match = |matcher: &Matcher, own: &Signature| match matcher {
            Matcher::Signature(listed) => covers(listed, own),
            Matcher::Pattern(pattern) => {
                pattern.is_match(&own.to_string()) || pattern.is_match(detail)
            }
        };
        let own = || former.iter().chain([signature]);
        let listed = self.0.iter().find(|(matcher, _)| own().any(|own| is_match(matcher, own)));
        listed.map(|(_, ticket)| ticket.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::symptom::stack::BOILERPLATE;

    #[test]
    fn an_entry_with_the_validators_boilerplate_matches_only_what_it_did() {
        let signature = |words| {
            parse_signature(&format!("crash in validation: IrValidationError ({words}) [try]"))
        };
        let known = KnownBugs(vec![(
            Matcher::Signature(signature("The frontend generated invalid")),
            "KT-1".into(),
        )]);
        let ticket = |detail: &str| known.ticket_of(&signature("Orphaned property"), detail);
        assert_eq!(ticket(&format!("{BOILERPLATE}Orphaned property: x")), Some("KT-1"));
        assert_eq!(ticket("[IR VALIDATION] Lowering: Orphaned property: x"), None);
    }
}
