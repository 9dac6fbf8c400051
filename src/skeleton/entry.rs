//! A corpus entry: a program with its skeleton and its history.

mod lineage;
mod trailer;

pub use lineage::{Lineage, MODEL, Step};

use super::Skeleton;
use crate::syntax::{Expectation, MAX_PROGRAM_BYTES, Program, SyntaxError, decode};
use serde::Serialize;
use std::collections::BTreeSet;
use trailer::Trailer;

/// The largest file that can be an entry: the largest program with its trailer, in UTF-16.
pub const MAX_ENTRY_BYTES: usize = 16 * MAX_PROGRAM_BYTES;

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub program: Program,
    /// `None` until a compiler has typed the program.
    pub skeleton: Option<Skeleton>,
    pub lineage: Lineage,
}

impl Entry {
    pub fn untyped(program: Program) -> Self {
        Self { program, skeleton: None, lineage: Lineage::default() }
    }

    /// A generator's program with its model. Each word of the model's shape is a step, so that triage
    /// treats it as it does a mutation's.
    pub fn modelled(
        source: &str,
        text: String,
        shape: BTreeSet<String>,
        model: &impl Serialize,
    ) -> Option<Self> {
        let step =
            |kind| Step { mutator: source.into(), kind, place: MODEL.into(), ..Step::default() };
        let lineage = Lineage {
            steps: [source.to_owned()].into_iter().chain(shape).map(step).collect(),
            generation: 1,
            model: serde_json::to_string(model).ok(),
            seed: None,
        };
        Some(Self { program: Program::parse(text).ok()?, skeleton: None, lineage })
    }

    /// Reads a plain Kotlin file or a stored entry. A stale or damaged trailer is dropped.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SyntaxError> {
        if bytes.len() > MAX_ENTRY_BYTES {
            return Err(SyntaxError::TooLarge);
        }
        let text = decode(bytes)?;
        let (text, trailer) = Trailer::split_off(&text);
        match trailer {
            // Test markup is gone from a stored program, and what looks like it is code.
            Some(trailer) if trailer.is_of(&text) => {
                let program = Program::parse(text)?;
                let skeleton = trailer.skeleton().filter(|it| it.validate(&program).is_ok());
                let mut lineage = trailer.lineage().unwrap_or_default();
                if !lineage.steps.iter().all(|step| step.lies_in(&program)) {
                    lineage.steps.clear();
                }
                Ok(Self { program, skeleton, lineage })
            }
            stale => {
                let lineage = stale.and_then(|trailer| trailer.lineage()).unwrap_or_default();
                let program = Program::from_bytes(text.as_bytes())?;
                Ok(Self { program, skeleton: None, lineage: Lineage { steps: vec![], ..lineage } })
            }
        }
    }

    /// What the program promises, in the light of its types and its history. Until it is typed, any
    /// `box()` is taken to return a String.
    pub fn expectation(&self) -> Expectation {
        let promised = self.program.expectation();
        let returns_string =
            |skeleton: &Skeleton| skeleton.entry_point().is_some_and(|it| it.returns_string);
        Expectation {
            returns_ok: promised.returns_ok && self.skeleton.as_ref().is_none_or(returns_string),
            // A source that answers for a program's result answers for its validity.
            compiles: promised.compiles || promised.returns_ok && !self.lineage.steps.is_empty(),
            ..promised
        }
    }

    /// The program, then the trailer if there is anything to put in one.
    pub fn to_text(&self) -> String {
        let mut text = self.program.text().to_owned();
        if self.skeleton.is_some() || self.lineage != Lineage::default() {
            text.push_str(&trailer::write(&self.program, &self.lineage, self.skeleton.as_ref()));
        }
        text
    }
}

#[cfg(test)]
mod tests;
