//! Classes and callables, of a program or of the standard library alike.

use super::{ClassId, Name, ParameterId, Type, Variance};
use crate::syntax::Span;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declarations {
    /// Nested, local and anonymous ones too.
    pub classes: Vec<Class>,
    /// Members, constructors and local functions too; not local variables.
    pub callables: Vec<Callable>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TypeParameter {
    pub id: ParameterId,
    pub variance: Variance,
    pub is_reified: bool,
    /// Empty for `Any?`.
    pub bounds: Vec<Type>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    Public,
    Internal,
    Protected,
    Private,
    Local,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Modifier {
    Abstract,
    Open,
    Sealed,
    Override,
    Data,
    Value,
    Inner,
    Companion,
    FunInterface,
    Inline,
    Suspend,
    Operator,
    Infix,
    Tailrec,
    Const,
    Lateinit,
    Delegated,
    Static,
    Expect,
    Actual,
    External,
    Deprecated,
    NeedsOptIn,
    /// It has a contract, so calls of it can cause smart casts.
    HasContract,
    /// The result type is inferred from the body, so a call from there would be recursive.
    InferredType,
    /// A property with a getter of its own.
    Computed,
    /// Made by the compiler: `copy`, `componentN`, `values`.
    Synthetic,
    /// In a function with a receiver of this class, only that receiver's suspend functions may be called.
    RestrictsSuspension,
    /// Declared in one of the program's Java files.
    Java,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    Class,
    Interface,
    Object,
    Anonymous,
    Enum,
    Annotation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub id: ClassId,
    pub kind: ClassKind,
    pub visibility: Visibility,
    pub modifiers: BTreeSet<Modifier>,
    /// Its own, then those it captures from outer classes and functions.
    pub type_parameters: Vec<TypeParameter>,
    pub supertypes: Vec<Type>,
    pub outer: Option<ClassId>,
    /// Where a program declares it.
    pub span: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallableKind {
    Function,
    Constructor {
        is_primary: bool,
    },
    Val,
    /// With a setter as visible as the property.
    Var,
    EnumEntry,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inlining {
    Default,
    Noinline,
    Crossinline,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    /// For a vararg, the type of one element.
    pub ty: Type,
    pub has_default: bool,
    pub is_vararg: bool,
    pub inlining: Inlining,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Callable {
    /// Dotted; empty for the root package.
    pub package: Name,
    /// The class that it is a member, constructor or entry of.
    pub owner: Option<ClassId>,
    /// `<init>` for a constructor.
    pub name: Name,
    pub kind: CallableKind,
    pub visibility: Visibility,
    pub modifiers: BTreeSet<Modifier>,
    /// Its own. A constructor has none: it uses its class's.
    pub type_parameters: Vec<TypeParameter>,
    pub contexts: Vec<Type>,
    /// The extension receiver.
    pub receiver: Option<Type>,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// Where a program declares it; `None` if it is synthetic.
    pub span: Option<Span>,
}
