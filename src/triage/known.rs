//! The bugs that the user has listed in `tce.toml`.

use super::constructs::constructs;
use super::signature::split_constructs;
use super::{Record, Signature, describe, signature};
use crate::config::Config;
use crate::oracle::Symptom;
use crate::syntax::Program;
use anyhow::{Context, Result, bail};
use regex::Regex;

#[derive(Debug, Default)]
pub struct KnownBugs(Vec<(Matcher, String)>);

#[derive(Debug)]
enum Matcher {
    Signature(String),
    Pattern(Regex),
}

impl KnownBugs {
    pub fn new(config: &Config) -> Result<Self> {
        let mut bugs = Vec::new();
        for bug in &config.known {
            let ticket = &bug.ticket;
            let matcher = match (bug.signature.as_deref().map(str::trim), &bug.pattern) {
                (Some(signature), None) if !signature.is_empty() => {
                    Matcher::Signature(signature.to_owned())
                }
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

    /// The ticket of the listed bug that `program` shows with this symptom. A signature that lists
    /// constructs stands for every program that has them all.
    pub fn ticket(&self, symptom: &Symptom, program: &Program) -> Option<&str> {
        if self.0.is_empty() {
            return None;
        }
        let (cheap, present) = (signature(symptom), constructs(program));
        let has_them_all = |listed: &str| match split_constructs(listed) {
            (start, Some(names)) if !names.is_empty() => {
                // A program is not always run on every backend, so sharing one is enough.
                let listed = Signature::parse(start);
                listed.is_same_kind(&cheap)
                    && listed.shares_a_backend(&cheap)
                    && names.iter().all(|name| present.contains(name))
            }
            _ => false,
        };
        self.ticket_of_text(&cheap.with_constructs(&present), &describe::detail(symptom)).or_else(|| {
            let mut bugs = self.0.iter();
            let bug = bugs.find(|(matcher, _)| matches!(matcher, Matcher::Signature(listed) if has_them_all(listed)));
            bug.map(|(_, ticket)| ticket.as_str())
        })
    }

    pub fn ticket_of_finding(&self, record: &Record) -> Option<&str> {
        let mut signatures = std::iter::once(&record.signature).chain(&record.aliases);
        signatures.find_map(|signature| self.ticket_of_text(signature, &record.detail))
    }

    pub(super) fn ticket_of_text(&self, signature: &str, detail: &str) -> Option<&str> {
        let listed = self.0.iter().find(|(matcher, _)| match matcher {
            Matcher::Signature(listed) => {
                listed == signature || listed == split_constructs(signature).0
            }
            Matcher::Pattern(pattern) => pattern.is_match(signature) || pattern.is_match(detail),
        });
        listed.map(|(_, ticket)| ticket.as_str())
    }
}
