//! A place that can be wrapped, and which forms keep its meaning.

use crate::mutate::preserve::forms::form::{Brings, Form, Need, Runs};
use crate::syntax::Span;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// What kind of text a site holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    /// A postfix expression.
    Tight,
    Loose,
    /// An expression that only reads the same between parentheses: a lambda, or operators at the
    /// start of a line.
    Fragile,
    /// It may end a block that is used as a `Unit`, but is no expression.
    Assignment,
    Statement,
}

#[derive(Debug, Clone)]
pub struct Site {
    pub span: Span,
    /// The kind of place, for steps and guidance.
    pub place: &'static str,
    /// The type, as written there.
    pub ty: String,
    pub code: Code,
    /// The needs that it meets.
    pub offers: BTreeSet<Need>,
    /// The farthest that its code may be taken.
    pub reach: Runs,
    /// What would change its meaning if a form put that round it.
    pub refuses: BTreeSet<Brings>,
    /// The labels that it refers to, which a form's lambdas must not take over.
    pub labels: BTreeSet<String>,
    /// A jump leaves its code.
    pub has_jump: bool,
    /// The text round it would run into any wrapper that is not between parentheses.
    pub needs_parentheses: bool,
}

impl Site {
    pub fn admits(&self, form: &Form) -> bool {
        form.runs <= self.reach
            && (form.runs == Runs::Body) == (self.reach == Runs::Body)
            && form.needs.is_subset(&self.offers)
            && form.brings.is_disjoint(&self.refuses)
            && (form.types.is_empty() || form.types.contains(&self.ty))
            && self.labels.is_disjoint(&form.vocabulary.at_hole)
    }

    /// The kind of the step that puts `form` here. A jump makes it a kind of its own: many bugs
    /// need one, and backing off from those must leave the form in use elsewhere.
    pub fn kind<'f>(&self, form: &'f Form) -> Cow<'f, str> {
        if self.has_jump { format!("{}+jump", form.name).into() } else { Cow::from(&form.name) }
    }

    /// Makes this the site that lies inside `form`.
    pub fn enter(&mut self, form: &Form) {
        if form.before.starts_with("when (") && !form.before.contains(") {") {
            self.offers.remove(&Need::Variables);
        }
        match form.may_suspend() {
            Some(true) => self.offers.insert(Need::Suspend),
            Some(false) => self.offers.remove(&Need::Suspend),
            None => false,
        };
    }
}

impl Form {
    /// Whether the code inside may call suspend functions; `None` if that is as it is outside.
    pub fn may_suspend(&self) -> Option<bool> {
        let decides = self.runs >= Runs::Closure || self.brings.contains(&Brings::Lock);
        decides.then(|| self.brings.contains(&Brings::Suspend))
    }
}
