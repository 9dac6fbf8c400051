//! Making types, and questions that need no class table.

use super::{Argument, ClassId, FunctionType, Nullability, ParameterId, Shape, Type, Variance};

const SIGNED: [&str; 4] = ["Byte", "Short", "Int", "Long"];
const UNSIGNED: [&str; 4] = ["UByte", "UShort", "UInt", "ULong"];
const FLOATING: [&str; 2] = ["Float", "Double"];

impl ClassId {
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    /// Dotted; empty for the root package and `<local>` for a local class.
    pub fn package(&self) -> String {
        self.0.rsplit_once('/').map_or(String::new(), |(package, _)| package.replace('/', "."))
    }

    /// The name within the package: `Map.Entry`.
    pub fn relative_name(&self) -> &str {
        let name = self.0.rsplit('/').next().unwrap_or_default();
        name.split('#').next().unwrap_or_default()
    }

    pub fn simple_name(&self) -> &str {
        self.relative_name().rsplit('.').next().unwrap_or_default()
    }

    /// `kotlin.collections.Map.Entry`.
    pub fn dotted(&self) -> String {
        self.0.trim_start_matches('/').replace('/', ".")
    }

    pub fn is_local(&self) -> bool {
        self.0.starts_with("<local>")
    }
}

impl Argument {
    pub fn invariant(ty: Type) -> Self {
        Self::Type(Variance::Invariant, ty)
    }

    /// `None` for a star.
    pub fn ty(&self) -> Option<&Type> {
        match self {
            Self::Star => None,
            Self::Type(_, ty) => Some(ty),
        }
    }
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Self {
        Self { shape, nullability: Nullability::Plain }
    }
}

impl Type {
    /// A class without type arguments: `Type::class("kotlin/Int")`.
    pub fn class(id: &str) -> Self {
        Self::generic(id, [])
    }

    pub fn generic(id: &str, arguments: impl IntoIterator<Item = Type>) -> Self {
        Self::applied(ClassId::new(id), arguments)
    }

    pub fn applied(id: ClassId, arguments: impl IntoIterator<Item = Type>) -> Self {
        let arguments = arguments.into_iter().map(Argument::invariant).collect();
        Shape::Class { id, arguments }.into()
    }

    pub fn parameter(id: &ParameterId) -> Self {
        Shape::Parameter(id.clone()).into()
    }

    /// `(parameters) -> result`.
    pub fn function(parameters: Vec<Type>, result: Type) -> Self {
        let (contexts, receiver) = (vec![], None);
        let function = FunctionType { is_suspend: false, contexts, receiver, parameters, result };
        Shape::Function(Box::new(function)).into()
    }

    pub fn unit() -> Self {
        Self::class("kotlin/Unit")
    }

    pub fn nothing() -> Self {
        Self::class("kotlin/Nothing")
    }

    pub fn any() -> Self {
        Self::class("kotlin/Any")
    }

    pub fn int() -> Self {
        Self::class("kotlin/Int")
    }

    pub fn boolean() -> Self {
        Self::class("kotlin/Boolean")
    }

    pub fn string() -> Self {
        Self::class("kotlin/String")
    }

    pub fn with_nullability(&self, nullability: Nullability) -> Self {
        Self { shape: self.shape.clone(), nullability }
    }

    /// With a `?`.
    pub fn nullable(&self) -> Self {
        self.with_nullability(Nullability::Nullable)
    }

    /// Without its `?` or `!`. A type parameter may still stand for a nullable type.
    pub fn non_null(&self) -> Self {
        match self.nullability {
            Nullability::DefinitelyNotNull => self.clone(),
            _ => self.with_nullability(Nullability::Plain),
        }
    }

    pub fn class_id(&self) -> Option<&ClassId> {
        match &self.shape {
            Shape::Class { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Argument] {
        match &self.shape {
            Shape::Class { arguments, .. } => arguments,
            _ => &[],
        }
    }

    pub fn as_function(&self) -> Option<&FunctionType> {
        match &self.shape {
            Shape::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn as_parameter(&self) -> Option<&ParameterId> {
        match &self.shape {
            Shape::Parameter(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it is of this class, nullable or not.
    pub fn is_class(&self, id: &str) -> bool {
        self.class_id().is_some_and(|own| *own.0 == *id)
    }

    /// The name of a class of the package `kotlin`, nullable or not: `Int`.
    pub fn builtin_name(&self) -> Option<&str> {
        self.class_id()?.0.strip_prefix("kotlin/").filter(|name| !name.contains('/'))
    }

    /// Whether it is written with a `?`.
    pub fn is_nullable(&self) -> bool {
        self.nullability == Nullability::Nullable
    }

    // The tests from here to `is_primitive` are false for a nullable type.

    fn is_builtin(&self, names: &[&str]) -> bool {
        !self.is_nullable() && self.builtin_name().is_some_and(|name| names.contains(&name))
    }

    pub fn is_unit(&self) -> bool {
        self.is_builtin(&["Unit"])
    }

    pub fn is_nothing(&self) -> bool {
        self.is_builtin(&["Nothing"])
    }

    pub fn is_boolean(&self) -> bool {
        self.is_builtin(&["Boolean"])
    }

    pub fn is_char(&self) -> bool {
        self.is_builtin(&["Char"])
    }

    pub fn is_string(&self) -> bool {
        self.is_builtin(&["String"])
    }

    pub fn is_signed_integer(&self) -> bool {
        self.is_builtin(&SIGNED)
    }

    pub fn is_unsigned(&self) -> bool {
        self.is_builtin(&UNSIGNED)
    }

    pub fn is_floating(&self) -> bool {
        self.is_builtin(&FLOATING)
    }

    /// A signed number, `Char` or `Boolean`.
    pub fn is_primitive(&self) -> bool {
        self.is_signed_integer() || self.is_floating() || self.is_char() || self.is_boolean()
    }

    /// The types that it is directly made of.
    pub fn parts(&self) -> Vec<&Type> {
        match &self.shape {
            Shape::Class { arguments, .. } => arguments.iter().filter_map(Argument::ty).collect(),
            Shape::Function(function) => function.inputs().chain([&function.result]).collect(),
            Shape::Intersection(parts) => parts.iter().collect(),
            Shape::Parameter(_) | Shape::Unknown => vec![],
        }
    }

    /// Whether `test` holds for it or for a type at any depth within it.
    pub fn contains(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.contains(test))
    }

    pub fn mentions_parameters(&self) -> bool {
        self.contains(&|part| part.as_parameter().is_some())
    }

    pub fn mentions(&self, parameter: &ParameterId) -> bool {
        self.contains(&|part| part.as_parameter() == Some(parameter))
    }

    /// Whether it may be the argument of a reified type parameter.
    pub fn is_reifiable(&self, is_reified: &dyn Fn(&ParameterId) -> bool) -> bool {
        match &self.shape {
            Shape::Parameter(id) => {
                self.nullability != Nullability::DefinitelyNotNull && is_reified(id)
            }
            Shape::Class { .. } if self.is_class("kotlin/Array") => {
                self.parts().iter().all(|element| element.is_reifiable(is_reified))
            }
            Shape::Class { .. } => !self.is_class("kotlin/Nothing"),
            Shape::Function(_) => true,
            Shape::Intersection(_) | Shape::Unknown => false,
        }
    }

    /// Whether it is made of at most `limit` types, itself included. It looks at no more than that.
    pub fn is_no_larger_than(&self, limit: usize) -> bool {
        let mut pending = vec![self];
        for _ in 0..limit {
            let Some(ty) = pending.pop() else { break };
            pending.extend(ty.parts());
        }
        pending.is_empty()
    }
}

impl FunctionType {
    /// Contexts, receiver and parameters, as `invoke` takes them.
    pub fn inputs(&self) -> impl Iterator<Item = &Type> {
        self.contexts.iter().chain(&self.receiver).chain(&self.parameters)
    }
}
