//! From a model to a valid program's classes: what each inherits, and what it must override.
//!
//! A choice that its context forbids becomes the plain one, and a compulsory override is added. So a
//! model can be drawn and simplified without regard to the rules, which are all here.

mod classes;
mod java;
mod members;
mod resolved;

pub use resolved::{Resolved, Site};

use super::model::Hierarchy;
use super::tuning::MOST_NODES;

impl Resolved {
    /// `None` if no valid program is near the model.
    pub fn new(mut model: Hierarchy) -> Option<Self> {
        if model.nodes.len() > MOST_NODES || !classes::is_well_formed(&model) {
            return None;
        }
        classes::drop_unused(&mut model);
        let ids = Vec::from_iter(model.nodes.keys().copied());
        let mut resolved = Self::empty(model);
        for id in ids {
            classes::settle(&mut resolved, id)?;
            members::settle(&mut resolved, id)?;
            classes::settle_fun_interface(&mut resolved, id);
            java::check(&resolved, id)?;
        }
        // An overload that has met the other wherever it was declared is no member any more.
        let Hierarchy { members, nodes, .. } = &resolved.model;
        let is_declared = |id| nodes.values().any(|node| node.declarations.contains_key(id));
        if members.keys().all(is_declared) { Some(resolved) } else { Self::new(resolved.model) }
    }
}

pub use java::{is_callable_from_java, unboxed_positions};
