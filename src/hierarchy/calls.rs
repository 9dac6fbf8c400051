//! The calls that a hierarchy allows, and what each must do.

use super::bases;
use super::model::*;
use super::resolve::{Resolved, Site, is_callable_from_java};
use crate::types::Type;

const STYLES: [Style; 7] = [
    Style::Direct,
    Style::DefaultArgument,
    Style::BoundReference,
    Style::UnboundReference,
    Style::Foreign,
    Style::ForeignNull,
    Style::FromJava,
];

pub struct Expected {
    /// The declarations whose bodies run, in order.
    pub trace: Vec<Site>,
    pub result: Answer,
}

pub enum Answer {
    /// The sample of this concrete type.
    Sample(Type),
    /// What a collection says of an argument that is no element.
    Absent(&'static str),
    Unknown,
}

impl Resolved {
    /// Each tested member of each instance, through every supertype and in every style.
    pub(super) fn possible_calls(&self) -> Vec<Call> {
        let mut all = Vec::new();
        for (instance, _) in self.model.own_nodes() {
            for &view in &self.ancestors[&instance] {
                for member in self.members_of(view) {
                    let call = |style, is_write| Call { instance, view, member, style, is_write };
                    all.extend(STYLES.iter().flat_map(|&it| [call(it, false), call(it, true)]));
                }
            }
        }
        all.retain(|&call| self.expected(call).is_some());
        all
    }

    /// `None` if the call cannot be written, or the language leaves open what it does.
    pub(super) fn expected(&self, call: Call) -> Option<Expected> {
        let Call { instance, member: id, style, is_write, .. } = call;
        self.can_write(call).then_some(())?;
        let (member, site) = (self.member(id), self.implementation((instance, id))?);
        if matches!(style, Style::Foreign | Style::ForeignNull) {
            return self
                .foreign_answer(call, site)
                .map(|result| Expected { trace: vec![], result });
        }
        // What a JDK collection's size and views are is its own business, but asking must work.
        if self.node(site.0).is_library() {
            let is_closed = self.node(site.0).kind == Kind::Open && member.is_property;
            return is_closed.then_some(Expected { trace: vec![], result: Answer::Unknown });
        }
        let result = match is_write {
            true => Answer::Unknown,
            false => Answer::Sample(self.model.concrete(&member.result)),
        };
        Some(Expected { trace: self.trace((instance, id), is_write)?, result })
    }

    fn can_write(&self, Call { instance, view, member: id, style, is_write }: Call) -> bool {
        let at = (view, id);
        if !self.is_subtype(instance, view) || !self.nearest.contains_key(&at) {
            return false;
        }
        let (member, kind) = (self.member(id), &self.node(view).kind);
        // Overloads that are still apart here would both take the argument.
        let is_ambiguous = self.members_of(view).any(|other| {
            let (own, other_member) = (&member.inputs, self.member(other));
            other_member.name == member.name
                && other_member.inputs.len() == own.len()
                && self.nearest[&(view, other)] != self.nearest[&at]
        });
        let has_default = || self.lineage(at).iter().any(|&it| self.declaration(it).has_default);
        self.node(instance).is_instantiable()
            && member.is_tested
            && *kind != Kind::Lambda
            && self.model.enum_of(view).is_none()
            && !is_ambiguous
            && (!is_write || self.is_var(at))
            && match style {
                Style::Direct => true,
                Style::DefaultArgument => has_default(),
                Style::BoundReference => member.has_only_parameters(),
                Style::UnboundReference => {
                    let is_function = matches!(&self.node(view).origin, Origin::Library(ty) if ty.as_function().is_some());
                    member.has_only_parameters()
                        && !matches!(kind, Kind::Anonymous | Kind::Object)
                        && !is_function
                }
                Style::Foreign | Style::ForeignNull => {
                    self.node(view).is_library() && kind.is_interface()
                }
                Style::FromJava => is_callable_from_java(self, at),
            }
    }

    /// An override that takes one type is not reached by a value of another.
    fn foreign_answer(&self, call: Call, (owner, id): Site) -> Option<Answer> {
        let (member, node) = (self.member(id), self.node(owner));
        let slot = bases::element_slot(member)?;
        let element = self.model.concrete(&slot_type(slot));
        let is_foreign = match call.style {
            Style::ForeignNull => !element.is_nullable(),
            _ => !element.is_class("kotlin/Any"),
        };
        let absent = match &member.result {
            result if result.is_boolean() => "false",
            result if result.is_nullable() => "null",
            _ => "-1",
        };
        let is_own = self.declaration((owner, id)).body != Body::Library;
        (is_own && is_foreign && node.stages[slot] == Stage::Concrete)
            .then_some(Answer::Absent(absent))
    }

    fn trace(&self, at: Site, is_write: bool) -> Option<Vec<Site>> {
        let site @ (owner, member) = self.implementation(at)?;
        Some(match self.declaration(site).body {
            Body::Abstract | Body::Library => return None,
            Body::Field => vec![],
            Body::Delegated => {
                self.trace((self.node(owner).delegation?.target?, member), is_write)?
            }
            Body::Super(above) if !is_write || self.is_var((above, member)) => {
                [vec![site], self.trace((above, member), is_write)?].concat()
            }
            Body::Plain | Body::Super(_) => vec![site],
        })
    }
}
