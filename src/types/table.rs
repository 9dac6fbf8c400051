//! The classes of a program and of the library together: subtyping and unification.

use super::{Argument, Callable, Class, ClassId, Declarations, Library, Nullability, ParameterId};
use super::{Shape, Substitution, Type, TypeParameter, Variance};
use std::collections::HashMap;

/// Subtyping with expansive inheritance need not end; deeper than this the answer is no.
const MAX_DEPTH: usize = 16;
/// No walk up a hierarchy visits more classes, whatever a damaged entry claims.
const MAX_ANCESTORS: usize = 64;

/// Its answers are sound and not complete: "no" may mean "not known".
pub struct ClassTable<'a> {
    pub library: &'a Library,
    pub program: &'a Declarations,
    classes: HashMap<&'a ClassId, &'a Class>,
    parameters: HashMap<&'a ParameterId, &'a TypeParameter>,
}

/// Which side of a subtyping the pattern of a unification is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Subtype,
    Supertype,
}

impl Side {
    fn flipped_if(self, flip: bool) -> Self {
        match (self, flip) {
            (side, false) => side,
            (Self::Subtype, true) => Self::Supertype,
            (Self::Supertype, true) => Self::Subtype,
        }
    }
}

impl<'a> ClassTable<'a> {
    pub fn new(library: &'a Library, program: &'a Declarations) -> Self {
        let of_classes = program.classes.iter().flat_map(|class| &class.type_parameters);
        let of_callables = program.callables.iter().flat_map(|callable| &callable.type_parameters);
        Self {
            library,
            program,
            classes: program.classes.iter().map(|class| (&class.id, class)).collect(),
            parameters: of_classes.chain(of_callables).map(|found| (&found.id, found)).collect(),
        }
    }

    pub fn class(&self, id: &ClassId) -> Option<&'a Class> {
        self.classes.get(id).copied().or_else(|| self.library.class(id))
    }

    pub fn class_of(&self, ty: &Type) -> Option<&'a Class> {
        self.class(ty.class_id()?)
    }

    /// What the class itself declares, usable or not.
    pub fn members(&self, id: &ClassId) -> Vec<&'a Callable> {
        if !self.classes.contains_key(id) {
            return self.library.members(id).collect();
        }
        self.program.callables.iter().filter(|member| member.owner.as_ref() == Some(id)).collect()
    }

    /// What a class type's arguments say of its class's parameters.
    pub fn bindings(&self, ty: &Type) -> Substitution {
        let parameters = self.class_of(ty).map_or(&[][..], |class| &class.type_parameters);
        Substitution::of(parameters, ty.arguments())
    }

    /// The direct supertypes or bounds, whatever the nullability of `ty`.
    fn parents(&self, ty: &Type) -> Vec<Type> {
        match &ty.shape {
            Shape::Class { id, .. } => {
                let bindings = self.bindings(ty);
                let supertypes = self.class(id).into_iter().flat_map(|class| &class.supertypes);
                supertypes.map(|supertype| bindings.apply(supertype)).collect()
            }
            Shape::Parameter(id) => match self.parameters.get(id) {
                Some(parameter) if !parameter.bounds.is_empty() => parameter.bounds.clone(),
                _ => vec![Type::any().nullable()],
            },
            Shape::Function(function) => {
                vec![Type::generic("kotlin/Function", [function.result.clone()])]
            }
            Shape::Intersection(parts) => parts.clone(),
            Shape::Unknown => vec![],
        }
    }

    /// `ty` and every type above it, without `?`, nearest first and each class once.
    pub fn ancestors(&self, ty: &Type) -> Vec<Type> {
        let mut found = vec![ty.non_null()];
        let mut next = 0;
        while next < found.len().min(MAX_ANCESTORS) {
            for parent in self.parents(&found[next]) {
                let id = parent.class_id();
                if id.is_none() || found.iter().all(|known| known.class_id() != id) {
                    found.push(parent.non_null());
                }
            }
            next += 1;
        }
        found
    }

    /// `ty` seen as one of its superclasses: `List<Int>` as `Iterable` is `Iterable<Int>`.
    pub fn view_as(&self, ty: &Type, class: &ClassId) -> Option<Type> {
        let mut view = ty.non_null();
        for _ in 0..MAX_DEPTH {
            if view.class_id() == Some(class) {
                return Some(view.non_null());
            }
            view = self.parents(&view).into_iter().find(|parent| self.inherits(parent, class))?;
        }
        None
    }

    /// Whether [`view_as`](Self::view_as) would find `class`, without the cost of substituting.
    pub fn inherits(&self, ty: &Type, class: &ClassId) -> bool {
        let mut fuel = MAX_ANCESTORS;
        self.inherits_within(ty, class, &mut fuel)
    }

    fn inherits_within(&self, ty: &Type, class: &ClassId, fuel: &mut usize) -> bool {
        let parents: &[Type] = match &ty.shape {
            _ if *fuel == 0 => return false,
            Shape::Class { id, .. } if id == class => return true,
            Shape::Class { id, .. } => self.class(id).map_or(&[], |found| &found.supertypes),
            Shape::Parameter(id) => self.parameters.get(id).map_or(&[], |found| &found.bounds),
            Shape::Intersection(parts) => parts,
            Shape::Function(_) => return *class.0 == *"kotlin/Function",
            Shape::Unknown => return false,
        };
        *fuel -= 1;
        parents.iter().any(|parent| self.inherits_within(parent, class, fuel))
    }

    pub fn is_subtype(&self, sub: &Type, of: &Type) -> bool {
        self.is_subtype_within(sub, of, MAX_DEPTH)
    }

    /// Whether no value of `ty` is null.
    pub fn excludes_null(&self, ty: &Type) -> bool {
        self.is_subtype(ty, &Type::any())
    }

    fn is_subtype_within(&self, sub: &Type, of: &Type, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        let holds = |sub: &Type, of: &Type| self.is_subtype_within(sub, of, depth);
        let takes_null = matches!(of.nullability, Nullability::Nullable | Nullability::Platform);
        if sub.is_nullable() && !takes_null {
            return false;
        }
        if sub.is_class("kotlin/Nothing") || takes_null && of.is_class("kotlin/Any") {
            return true;
        }
        match (&sub.shape, &of.shape) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => false,
            (_, Shape::Intersection(parts)) => parts
                .iter()
                .all(|part| holds(sub, &if takes_null { part.nullable() } else { part.clone() })),
            (_, Shape::Parameter(id)) if of.nullability == Nullability::DefinitelyNotNull => {
                holds(sub, &Type::parameter(id)) && holds(sub, &Type::any())
            }
            (Shape::Parameter(own), Shape::Parameter(other)) if own == other => true,
            (Shape::Parameter(_) | Shape::Intersection(_), _) => {
                let is_present = sub.nullability == Nullability::DefinitelyNotNull;
                self.parents(sub).iter().any(|bound| match bound.as_parameter() {
                    Some(_) if is_present => holds(&bound.with_nullability(sub.nullability), of),
                    None if is_present => holds(&bound.non_null(), of),
                    _ => holds(bound, of),
                })
            }
            (_, Shape::Parameter(_)) => false,
            (_, Shape::Class { .. }) if of.is_class("kotlin/Any") => true,
            (Shape::Function(own), Shape::Function(other)) => {
                own.is_suspend == other.is_suspend
                    && own.inputs().count() == other.inputs().count()
                    && own.inputs().zip(other.inputs()).all(|(own, other)| holds(other, own))
                    && holds(&own.result, &other.result)
            }
            (_, Shape::Function(_)) => self.parents(sub).iter().any(|parent| holds(parent, of)),
            (_, Shape::Class { id, arguments }) if arguments.is_empty() => self.inherits(sub, id),
            (_, Shape::Class { id, arguments }) => self.view_as(sub, id).is_some_and(|view| {
                let pairs = view.arguments().iter().zip(arguments).enumerate();
                view.arguments().len() == arguments.len()
                    && pairs.into_iter().all(|(index, (own, other))| {
                        is_contained(own, other, self.variance(id, index), &holds)
                    })
            }),
        }
    }

    fn variance(&self, class: &ClassId, index: usize) -> Variance {
        let parameter = self.class(class).and_then(|class| class.type_parameters.get(index));
        parameter.map_or(Variance::Invariant, |parameter| parameter.variance)
    }

    /// Whether each of `parameters` is bound to a type within its bounds.
    pub fn respects_bounds(&self, parameters: &[&TypeParameter], bindings: &Substitution) -> bool {
        parameters.iter().all(|parameter| {
            bindings.get(&parameter.id).and_then(Argument::ty).is_some_and(|ty| {
                parameter.bounds.iter().all(|bound| self.is_subtype(ty, &bindings.capture(bound)))
            })
        })
    }

    /// Binds those of `variables` that `other` determines, so that `pattern` may be on the given
    /// side of `other`. The first binding of a variable stays, so check the result by subtyping.
    pub fn unify(
        &self,
        pattern: &Type,
        side: Side,
        other: &Type,
        variables: &[&TypeParameter],
        bindings: &mut Substitution,
    ) {
        match &pattern.shape {
            Shape::Parameter(id)
                if bindings.get(id).is_none() && variables.iter().any(|free| free.id == *id) =>
            {
                let ty = if pattern.is_nullable() { other.non_null() } else { other.clone() };
                bindings.bind(id, ty);
            }
            Shape::Function(own) => {
                let Some(theirs) = other.as_function() else { return };
                self.unify(&own.result, side, &theirs.result, variables, bindings);
                for (own, theirs) in own.inputs().zip(theirs.inputs()) {
                    self.unify(own, side.flipped_if(true), theirs, variables, bindings);
                }
            }
            Shape::Class { id, arguments } if !arguments.is_empty() => {
                let upper = if side == Side::Subtype { other.class_id() } else { Some(id) };
                let Some(upper) = upper else { return };
                let views = self.view_as(pattern, upper).zip(self.view_as(other, upper));
                let Some((own, theirs)) = views else { return };
                for (index, pair) in own.arguments().iter().zip(theirs.arguments()).enumerate() {
                    if let (Argument::Type(first, own), Argument::Type(second, theirs)) = pair {
                        let variances = [*first, *second, self.variance(upper, index)];
                        let side = side.flipped_if(variances.contains(&Variance::In));
                        self.unify(own, side, theirs, variables, bindings);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Whether every type that the argument `own` stands for is one that `other` allows.
fn is_contained(
    own: &Argument,
    other: &Argument,
    declared: Variance,
    is_subtype: &dyn Fn(&Type, &Type) -> bool,
) -> bool {
    let Argument::Type(projection, outer) = other else { return true };
    let wanted = if *projection == Variance::Invariant { declared } else { *projection };
    match (own, wanted) {
        (Argument::Type(Variance::Invariant | Variance::Out, inner), Variance::Out) => {
            is_subtype(inner, outer)
        }
        (_, Variance::Out) => is_subtype(&Type::any().nullable(), outer),
        (Argument::Type(Variance::Invariant | Variance::In, inner), Variance::In) => {
            is_subtype(outer, inner)
        }
        (_, Variance::In) => is_subtype(outer, &Type::nothing()),
        (Argument::Type(Variance::Invariant, inner), Variance::Invariant) => {
            inner == outer && inner.is_known()
                || is_subtype(inner, outer) && is_subtype(outer, inner)
        }
        _ => false,
    }
}

impl Class {
    /// The class applied to its own parameters, as `this` is typed.
    pub fn own_type(&self) -> Type {
        let parameters = self.type_parameters.iter();
        Type::applied(self.id.clone(), parameters.map(|parameter| Type::parameter(&parameter.id)))
    }
}
