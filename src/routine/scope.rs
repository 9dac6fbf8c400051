//! What the code at one place of a routine may use. Sampling and checking both go by it.

use super::model::*;
use super::value::Type;

#[derive(Debug, Clone)]
pub struct Variable {
    pub id: Id,
    /// After any smart cast.
    pub ty: Type,
    pub is_assignable: bool,
    /// Whether a test of it gives a smart cast here.
    pub is_stable: bool,
    /// A `var` of a wide type. No closure assigns it, or it could be smart cast nowhere.
    is_guarded: bool,
}

impl Variable {
    fn fixed(id: Id, ty: &Type) -> Self {
        Self { id, ty: ty.clone(), is_assignable: false, is_stable: true, is_guarded: false }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub functions: Vec<(Id, Signature)>,
    pub loops: Vec<Id>,
    /// The functions and lambdas that a `return` can leave, with their result types.
    pub returns: Vec<(Id, Type)>,
    pub may_suspend: bool,
    pub is_in_inline_function: bool,
}

impl Scope {
    pub fn variable(&self, id: Id) -> Option<&Variable> {
        self.variables.iter().find(|it| it.id == id)
    }

    /// The scope of the child of `parent` with this index. The children before it must be there.
    pub fn inside(&self, parent: &Node, index: usize) -> Self {
        let mut scope = self.clone();
        match &parent.kind {
            Kind::Block => parent.children[..index].iter().for_each(|it| scope.declare(it)),
            Kind::IfIs(id, ty) if index == 0 => scope.narrow(*id, ty),
            Kind::Arm(Test::Is(id, ty)) => scope.narrow(*id, ty),
            Kind::When if index > 0 => {
                scope.variables.push(Variable::fixed(parent.id, &parent.children[0].ty))
            }
            Kind::For { iteration, index: second } if index == iteration.operands => {
                scope.variables.push(Variable::fixed(parent.id, &iteration.element));
                scope
                    .variables
                    .extend(iteration.has_index().then(|| Variable::fixed(*second, &Type::INT)));
                scope.loops.push(parent.id);
            }
            Kind::While { .. } if index == 1 => scope.loops.push(parent.id),
            Kind::Lambda(caller) => {
                if !caller.is_inline() {
                    scope.enter_closure(matches!(caller, Caller::Drive | Caller::Relay));
                }
                scope.returns.push((parent.id, parent.ty.clone()));
            }
            Kind::Defer => scope.enter_closure(false),
            Kind::Function(signature) => scope.enter_function(parent.id, signature),
            _ => {}
        }
        scope
    }

    fn declare(&mut self, statement: &Node) {
        match (&statement.kind, statement.children.first()) {
            (Kind::Declare(storage), Some(Node { ty, .. })) => self.variables.push(Variable {
                id: statement.id,
                ty: ty.clone(),
                is_assignable: *storage != Storage::Val,
                is_stable: matches!(storage, Storage::Val | Storage::Var),
                is_guarded: *storage == Storage::Var && ty.is_wide(),
            }),
            (Kind::Function(signature), _) => {
                self.functions.push((statement.id, signature.clone()))
            }
            _ => {}
        }
    }

    fn narrow(&mut self, id: Id, ty: &Type) {
        for variable in self.variables.iter_mut().filter(|it| it.id == id) {
            (variable.ty, variable.is_assignable) = (ty.clone(), false);
        }
    }

    fn enter_closure(&mut self, may_suspend: bool) {
        self.variables.retain(|it| !it.is_guarded || it.ty.is_wide());
        for variable in self.variables.iter_mut().filter(|it| it.is_guarded) {
            (variable.is_assignable, variable.is_stable) = (false, false);
        }
        (self.loops, self.returns, self.may_suspend) = (vec![], vec![], may_suspend);
    }

    fn enter_function(&mut self, id: Id, signature: &Signature) {
        self.enter_closure(signature.is_suspend);
        if signature.home != Home::Local {
            self.variables.clear();
            self.functions.retain(|(_, it)| it.home != Home::Local);
            self.is_in_inline_function = signature.home == Home::Inline;
        }
        self.variables.extend(signature.parameters.iter().map(|(id, ty)| Variable::fixed(*id, ty)));
        self.returns.push((id, signature.result.clone()));
    }

    /// Whether a node may stand here, whatever its children do.
    pub fn admits(&self, node: &Node) -> bool {
        let has = |id, is_fit: fn(&Variable) -> bool| self.variable(id).is_some_and(is_fit);
        match &node.kind {
            Kind::Read(id) => self.variable(*id).is_some_and(|it| it.ty == node.ty),
            Kind::Assign(id, _) | Kind::Increment { variable: id, .. } => {
                has(*id, |it| it.is_assignable)
            }
            Kind::IfIs(id, _) => has(*id, |it| it.is_stable && it.ty.is_wide()),
            Kind::Later | Kind::Lambda(Caller::Relay) => self.may_suspend,
            Kind::Function(signature) => {
                signature.home != Home::Local || !self.is_in_inline_function
            }
            Kind::Call { function: id, .. } => self
                .functions
                .iter()
                .any(|(own, signature)| own == id && (self.may_suspend || !signature.is_suspend)),
            Kind::Break(id) | Kind::Continue(id) => self.loops.contains(id),
            Kind::Return(id) => self.returns.iter().any(|(own, _)| own == id),
            _ => true,
        }
    }
}
