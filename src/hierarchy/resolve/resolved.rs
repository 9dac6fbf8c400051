//! A model with its inheritance worked out.

use crate::hierarchy::model::*;
use crate::types::Type;
use std::collections::{BTreeMap, BTreeSet};

/// Where a declaration is.
pub type Site = (NodeId, MemberId);

/// A valid hierarchy.
#[derive(Debug, Clone)]
pub struct Resolved {
    pub(in crate::hierarchy) model: Hierarchy,
    /// Each node is among its own.
    pub(in crate::hierarchy) ancestors: BTreeMap<NodeId, BTreeSet<NodeId>>,
    /// Whether a node's stage for each slot shows in its type, and so binds its subtypes.
    pub(in crate::hierarchy) uses: BTreeMap<NodeId, [bool; SLOTS]>,
    /// The declarations that a member of a node stands for: its own, or those that it inherits.
    pub(in crate::hierarchy) nearest: BTreeMap<Site, BTreeSet<Site>>,
}

impl Resolved {
    pub(super) fn empty(model: Hierarchy) -> Self {
        let (ancestors, uses, nearest) = Default::default();
        Self { model, ancestors, uses, nearest }
    }

    pub(in crate::hierarchy) fn node(&self, id: NodeId) -> &Node {
        &self.model.nodes[&id]
    }

    pub(in crate::hierarchy) fn member(&self, id: MemberId) -> &Member {
        &self.model.members[&id]
    }

    pub(in crate::hierarchy) fn declaration(&self, (node, member): Site) -> Declaration {
        self.node(node).declarations[&member]
    }

    pub(in crate::hierarchy) fn is_subtype(&self, id: NodeId, of: NodeId) -> bool {
        self.ancestors.get(&id).is_some_and(|ancestors| ancestors.contains(&of))
    }

    pub(in crate::hierarchy) fn members_of(&self, id: NodeId) -> impl Iterator<Item = MemberId> {
        self.nearest.range((id, MemberId::MIN)..=(id, MemberId::MAX)).map(|(site, _)| site.1)
    }

    pub(in crate::hierarchy) fn sites(&self, at: Site) -> impl Iterator<Item = Site> {
        self.nearest.get(&at).into_iter().flatten().copied()
    }

    pub(in crate::hierarchy) fn implementation(&self, at: Site) -> Option<Site> {
        self.sites(at).find(|&site| self.declaration(site).body != Body::Abstract)
    }

    /// Every declaration that a member of a node is or overrides.
    pub(in crate::hierarchy) fn lineage(&self, (id, member): Site) -> BTreeSet<Site> {
        let group = self.group(id, member);
        let all = self.ancestors[&id].iter().flat_map(|&it| group.iter().map(move |&m| (it, m)));
        all.filter(|(node, member)| self.node(*node).declarations.contains_key(member)).collect()
    }

    /// The members that have this one's signature in the node. Overloads can meet as types are
    /// substituted.
    pub(in crate::hierarchy) fn group(&self, id: NodeId, member: MemberId) -> Vec<MemberId> {
        let (stages, own) = (self.node(id).stages, self.member(member));
        let inputs = |member: &Member| -> Vec<(Role, Type)> {
            member.inputs.iter().map(|it| (it.role, self.model.at(&it.ty, stages))).collect()
        };
        let is_same = |(other, it): &(&MemberId, &Member)| {
            **other == member || it.name == own.name && inputs(it) == inputs(own)
        };
        self.model.members.iter().filter(is_same).map(|(&id, _)| id).collect()
    }

    pub(in crate::hierarchy) fn is_var(&self, at: Site) -> bool {
        self.sites(at).any(|site| self.declaration(site).is_var)
    }

    pub(in crate::hierarchy) fn width(&self, at: Site) -> usize {
        self.sites(at).map(|site| self.declaration(site).width).min().unwrap_or_default()
    }

    pub(in crate::hierarchy) fn is_override(&self, site: Site) -> bool {
        self.lineage(site).iter().any(|other| other.0 != site.0)
    }

    pub(in crate::hierarchy) fn is_overridden(&self, site: Site) -> bool {
        let below = self.model.nodes.iter().filter(|(id, _)| **id != site.0);
        let mut sites = below.flat_map(|(&id, it)| it.declarations.keys().map(move |&m| (id, m)));
        sites.any(|other| self.is_subtype(other.0, site.0) && self.lineage(other).contains(&site))
    }

    /// The one abstract member of an interface that a lambda can implement.
    pub(in crate::hierarchy) fn single_abstract_function(&self, id: NodeId) -> Option<MemberId> {
        let mut open = self.members_of(id).filter(|&it| self.implementation((id, it)).is_none());
        let only = open.next().filter(|_| open.next().is_none())?;
        let has_default =
            self.lineage((id, only)).iter().any(|&it| self.declaration(it).has_default);
        (!self.member(only).is_property && !has_default).then_some(only)
    }
}
