//! Putting types in place of type parameters.

use super::{
    Argument, FunctionType, Nullability, ParameterId, Shape, Type, TypeParameter, Variance,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Substitution(Vec<(ParameterId, Argument)>);

impl Substitution {
    /// What a class type's `arguments` say of its class's `parameters`.
    pub fn of(parameters: &[TypeParameter], arguments: &[Argument]) -> Self {
        let pairs = parameters.iter().zip(arguments).map(|(parameter, argument)| {
            let argument = match argument {
                // A projection that repeats the declared variance says nothing.
                Argument::Type(variance, ty) if *variance == parameter.variance => {
                    Argument::invariant(ty.clone())
                }
                other => other.clone(),
            };
            (parameter.id.clone(), argument)
        });
        Self(pairs.collect())
    }

    /// Replaces any earlier binding of `parameter`.
    pub fn bind(&mut self, parameter: &ParameterId, ty: Type) {
        self.0.retain(|(bound, _)| bound != parameter);
        self.0.push((parameter.clone(), Argument::invariant(ty)));
    }

    pub fn get(&self, parameter: &ParameterId) -> Option<&Argument> {
        self.0.iter().find(|(bound, _)| bound == parameter).map(|(_, argument)| argument)
    }

    /// A parameter that is bound to a projection becomes [`Shape::Unknown`], as a captured type
    /// does, unless it is itself an argument of `ty`, where the projection can stand.
    pub fn apply(&self, ty: &Type) -> Type {
        let Shape::Class { id, arguments } = &ty.shape else { return self.capture(ty) };
        let arguments = arguments.iter().map(|argument| {
            let Argument::Type(variance, inner) = argument else { return Argument::Star };
            match inner.as_parameter().and_then(|parameter| self.get(parameter)) {
                Some(Argument::Star) => Argument::Star,
                Some(Argument::Type(projection, bound)) if *variance == Variance::Invariant => {
                    Argument::Type(*projection, with_mark(bound, inner.nullability))
                }
                _ => Argument::Type(*variance, self.capture(inner)),
            }
        });
        let shape = Shape::Class { id: id.clone(), arguments: arguments.collect() };
        Type { shape, nullability: ty.nullability }
    }

    /// Like [`apply`](Self::apply), with every projection captured: right for a parameter's type.
    pub fn capture(&self, ty: &Type) -> Type {
        let Some(parameter) = ty.as_parameter() else {
            return ty.map_parts(&mut |part| self.capture(part));
        };
        match self.get(parameter) {
            None => ty.clone(),
            Some(Argument::Type(Variance::Invariant, bound)) => with_mark(bound, ty.nullability),
            Some(_) => Shape::Unknown.into(),
        }
    }
}

/// What `T?`, `T & Any` or `T!` is when `T` is `ty`.
fn with_mark(ty: &Type, mark: Nullability) -> Type {
    match mark {
        Nullability::Plain => ty.clone(),
        Nullability::Platform if ty.is_nullable() => ty.clone(),
        Nullability::DefinitelyNotNull if ty.as_parameter().is_none() => ty.non_null(),
        mark => ty.with_nullability(mark),
    }
}

impl Type {
    /// The same type with `change` applied to each of its [`parts`](Self::parts).
    pub fn map_parts(&self, change: &mut dyn FnMut(&Type) -> Type) -> Type {
        let shape = match &self.shape {
            Shape::Class { id, arguments } => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Star => Argument::Star,
                    Argument::Type(variance, ty) => Argument::Type(*variance, change(ty)),
                });
                Shape::Class { id: id.clone(), arguments: arguments.collect() }
            }
            Shape::Function(function) => Shape::Function(Box::new(FunctionType {
                is_suspend: function.is_suspend,
                contexts: function.contexts.iter().map(&mut *change).collect(),
                receiver: function.receiver.as_ref().map(&mut *change),
                parameters: function.parameters.iter().map(&mut *change).collect(),
                result: change(&function.result),
            })),
            Shape::Intersection(parts) => Shape::Intersection(parts.iter().map(change).collect()),
            Shape::Parameter(_) | Shape::Unknown => self.shape.clone(),
        };
        Type { shape, nullability: self.nullability }
    }

    /// With `String!` taken as `String`, at any depth.
    pub fn without_platform_marks(&self) -> Type {
        let ty = self.map_parts(&mut Type::without_platform_marks);
        if ty.nullability == Nullability::Platform { ty.non_null() } else { ty }
    }

    pub fn is_known(&self) -> bool {
        !self.contains(&|part| part.shape == Shape::Unknown)
    }
}
