//! What reduction asks of a generator's model, whichever generator made it.

use crate::call::{self, Calls};
use crate::hierarchy::{self, Resolved, Words};
use crate::routine::{self, Routine};
use crate::skeleton::Entry;

#[derive(Clone)]
pub enum Model {
    Hierarchy(Box<Resolved>),
    Routine(Box<Routine>),
    Calls(Box<Calls>),
}

#[derive(Clone, PartialEq)]
pub enum Simplification {
    Hierarchy(hierarchy::Simplification),
    Routine(routine::Simplification),
    Calls(call::Simplification),
}

impl Model {
    pub fn of_entry(entry: &Entry) -> Option<Self> {
        let hierarchy = Resolved::of_entry(entry).map(|it| Self::Hierarchy(it.into()));
        (hierarchy.or_else(|| Routine::of_entry(entry).map(|it| Self::Routine(it.into()))))
            .or_else(|| Calls::of_entry(entry).map(|it| Self::Calls(it.into())))
    }

    pub fn text(&self) -> String {
        match self {
            Self::Hierarchy(it) => it.text(),
            Self::Routine(it) => it.text().into(),
            Self::Calls(it) => it.text(),
        }
    }

    pub fn shape(&self) -> Words {
        match self {
            Self::Hierarchy(it) => it.shape(),
            Self::Routine(it) => it.shape(),
            Self::Calls(it) => it.shape(),
        }
    }

    /// The larger ones first.
    pub fn simplifications(&self) -> Vec<Simplification> {
        match self {
            Self::Hierarchy(it) => {
                it.simplifications().into_iter().map(Simplification::Hierarchy).collect()
            }
            Self::Routine(it) => {
                it.simplifications().into_iter().map(Simplification::Routine).collect()
            }
            Self::Calls(it) => {
                it.simplifications().into_iter().map(Simplification::Calls).collect()
            }
        }
    }

    /// Changes that shorten the text of the simplest model, and say nothing of the bug.
    pub fn abbreviations(&self) -> Vec<Simplification> {
        match self {
            Self::Hierarchy(it) => {
                it.abbreviations().into_iter().map(Simplification::Hierarchy).collect()
            }
            Self::Routine(_) | Self::Calls(_) => vec![],
        }
    }

    pub fn simplified(&self, change: &Simplification) -> Option<Self> {
        Some(match (self, change) {
            (Self::Hierarchy(it), Simplification::Hierarchy(change)) => {
                Self::Hierarchy(it.simplified(change)?.into())
            }
            (Self::Routine(it), Simplification::Routine(change)) => {
                Self::Routine(it.simplified(change)?.into())
            }
            (Self::Calls(it), Simplification::Calls(change)) => {
                Self::Calls(it.simplified(change)?.into())
            }
            _ => return None,
        })
    }
}
