//! Types.

mod flat;

use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type Name = Arc<str>;

/// A class as the compiler names it: `kotlin/collections/Map.Entry`. A local class has the package
/// `<local>` and a `#` with its declaration's offset after its name, to tell namesakes apart.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub Name);

/// A type parameter. `owner` is unique to the class or callable that declares it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ParameterId {
    pub owner: Name,
    pub name: Name,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Variance {
    #[default]
    Invariant,
    In,
    Out,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Nullability {
    /// Written without `?`. A type parameter may still stand for a nullable type.
    #[default]
    Plain,
    Nullable,
    /// `T & Any`.
    DefinitelyNotNull,
    /// `String!`, from Java.
    Platform,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Type {
    pub shape: Shape,
    pub nullability: Nullability,
}

/// Type aliases are expanded.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Shape {
    /// An inner class lists its own arguments first, then those of its outer classes.
    Class {
        id: ClassId,
        arguments: Vec<Argument>,
    },
    Parameter(ParameterId),
    Function(Box<FunctionType>),
    Intersection(Vec<Type>),
    /// An error type, a captured type or `dynamic`: nothing is known to fit it.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Argument {
    Star,
    Type(Variance, Type),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FunctionType {
    pub is_suspend: bool,
    pub contexts: Vec<Type>,
    pub receiver: Option<Type>,
    pub parameters: Vec<Type>,
    pub result: Type,
}
