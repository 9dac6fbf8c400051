//! The bugs that the user has listed in `tce.toml`.

use super::{describe, signature};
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

    /// The ticket of the listed bug that `program` shows with this symptom.
    pub fn ticket(&self, symptom: &Symptom, _program: &Program) -> Option<&str> {
        self.ticket_of_text(&signature(symptom).to_string(), &describe::detail(symptom))
    }

    pub fn ticket_of_text(&self, signature: &str, detail: &str) -> Option<&str> {
        let listed = self.0.iter().find(|(matcher, _)| match matcher {
            Matcher::Signature(listed) => listed == signature,
            Matcher::Pattern(pattern) => pattern.is_match(signature) || pattern.is_match(detail),
        });
        listed.map(|(_, ticket)| ticket.as_str())
    }
}
