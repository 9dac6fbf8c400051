//! The ways to make a model simpler. One that would break a rule gives nothing.

use super::entry::Calls;
use super::model::*;
use crate::specimen::{Nulls, simpler};
use crate::types::Type;

/// It names its call and its input by ids, so it still applies after others.
#[derive(Debug, Clone, PartialEq)]
pub enum Simplification {
    KeepOnly(usize),
    Drop(usize),
    Carry(Type),
    SetNulls(Nulls),
    OneFile,
    Change(usize, Change),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Callee(Callee),
    Home(Home),
    View(View),
    Supertype(Option<Supertype>),
    Access(Access),
    Clear(Flag),
    DropInput(usize),
    Input(Input),
}

impl Calls {
    /// The larger ones first.
    pub fn simplifications(&self) -> Vec<Simplification> {
        use Simplification::*;
        let Model { carried, nulls, calls, layout } = &self.model;
        let ids = calls.iter().map(|it| it.id).filter(|_| calls.len() > 1);
        let mut all = Vec::from_iter(ids.clone().map(KeepOnly).chain(ids.map(Drop)));
        all.extend((*layout != Layout::OneFile).then_some(OneFile));
        all.extend(simpler(carried).into_iter().map(Carry));
        for call in calls {
            all.extend(changes(call).into_iter().map(|it| Change(call.id, it)));
        }
        all.extend(nulls.outermost.then_some(SetNulls(Nulls { outermost: false, ..*nulls })));
        all.extend(nulls.nested.then_some(SetNulls(Nulls { nested: false, ..*nulls })));
        all
    }

    pub fn simplified(&self, simplification: &Simplification) -> Option<Self> {
        let mut model = self.model.clone();
        match simplification {
            Simplification::KeepOnly(id) => model.calls.retain(|it| it.id == *id),
            Simplification::Drop(id) => model.calls.retain(|it| it.id != *id),
            Simplification::Carry(ty) => model.carried = ty.clone(),
            Simplification::SetNulls(nulls) => model.nulls = *nulls,
            Simplification::OneFile => model.layout = Layout::OneFile,
            Simplification::Change(id, change) => {
                apply(model.calls.iter_mut().find(|it| it.id == *id)?, change.clone())?;
            }
        }
        model.calls.last_mut()?.options.remove(&Flag::HoldsTheRest);
        Self::new(model).filter(|it| it.model != self.model)
    }
}

fn apply(call: &mut Call, change: Change) -> Option<()> {
    match change {
        Change::Callee(callee) => call.callee = callee,
        Change::Home(home) => call.home = home,
        Change::View(view) => call.view = view,
        Change::Supertype(supertype) => call.supertype = supertype,
        Change::Access(access) => call.access = access,
        Change::Clear(flag) => drop(call.options.remove(&flag)),
        Change::DropInput(id) => call.inputs.retain(|it| it.id != id),
        Change::Input(input) => {
            *call.inputs.iter_mut().find(|it| it.id == input.id)? = input.clone()
        }
    }
    Some(())
}

/// The choices before `own` in a list that goes from the plainest on; all of them if it is not there.
fn plainer<T: PartialEq + Copy>(order: &[T], own: T) -> impl Iterator<Item = T> {
    order.iter().copied().take_while(move |it| *it != own)
}

fn changes(call: &Call) -> Vec<Change> {
    let mut all = Vec::from_iter(call.options.iter().copied().map(Change::Clear));
    let callees = match call.callee {
        Callee::Function => vec![],
        Callee::Property(it) => {
            plainer(&[Storage::Computed, Storage::Field], it).map(Callee::Property).collect()
        }
        Callee::Constructor(it) => {
            plainer(&[Making::Primary, Making::Subclass], it).map(Callee::Constructor).collect()
        }
    };
    all.extend(plainer(&[Callee::Function], call.callee).chain(callees).map(Change::Callee));
    all.extend(
        plainer(&[Home::TopLevel, Home::Class, Home::Object, Home::Local], call.home)
            .map(Change::Home),
    );
    all.extend(plainer(&[Access::Direct], call.access).map(Change::Access));
    if let Access::Value(maker, via) = call.access {
        let makers =
            plainer(&[Maker::Lambda, Maker::Reference], maker).map(|it| Access::Value(it, via));
        let vias = plainer(&[Via::Variable, Via::Function], via).map(|it| Access::Value(maker, it));
        all.extend(makers.chain(vias).map(Change::Access));
    }
    if let Some(own) = call.supertype {
        let throughs = plainer(&[Through::Home, Through::Interface], own.through);
        let others = throughs.map(|through| Supertype { through, ..own });
        let others = others.chain(own.is_generic.then_some(Supertype { is_generic: false, ..own }));
        all.extend([None].into_iter().chain(others.map(Some)).map(Change::Supertype));
    }
    all.extend(plainer(&[View::Exact], call.view).map(Change::View));
    if let View::Parameter(owner, bound, mark) = call.view {
        let owners = plainer(&[Owner::Callee], owner).map(|it| View::Parameter(it, bound, mark));
        let bounds = plainer(&[Bound::Absent], bound).map(|it| View::Parameter(owner, it, mark));
        let marks = plainer(&[Mark::Plain], mark).map(|it| View::Parameter(owner, bound, it));
        all.extend(owners.chain(bounds).chain(marks).map(Change::View));
    }
    for input in &call.inputs {
        all.push(Change::DropInput(input.id));
        let roles =
            plainer_roles(input.role).into_iter().map(|role| Input { role, ..input.clone() });
        let types = input.ty.iter().flat_map(simpler).map(Some);
        // A value of the carried type can go elsewhere, so that its type is no longer blamed.
        let types = types.chain(input.ty.is_none().then(|| Some(Type::string())));
        all.extend(roles.chain(types.map(|ty| Input { ty, ..input.clone() })).map(Change::Input));
    }
    all
}

fn plainer_roles(role: Role) -> Vec<Role> {
    let mut order = vec![Role::Plain];
    match role {
        Role::Default { .. } => order.push(Role::Default { is_omitted: false }),
        Role::Vararg { count, .. } => {
            order.extend([1, count].map(|count| Role::Vararg { count, is_spread: false }))
        }
        _ => {}
    }
    plainer(&order, role).collect()
}
