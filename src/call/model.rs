//! What a program of calls is made from.

use crate::specimen::Nulls;
use crate::types::Type;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The name of the source, which each step of its programs has.
pub const SOURCE: &str = "call";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The type of the value that every call is to give back.
    pub carried: Type,
    pub nulls: Nulls,
    pub calls: Vec<Call>,
    pub layout: Layout,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    #[default]
    OneFile,
    /// `box()` has a module of its own.
    TwoModules,
    /// With `-Xjvm-expose-boxed`.
    ExposedToJava,
}

/// A declaration, and its one use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: usize,
    pub callee: Callee,
    pub home: Home,
    /// The context first, then the receiver. A property's parameter is its setter's.
    pub inputs: Vec<Input>,
    pub view: View,
    pub supertype: Option<Supertype>,
    pub access: Access,
    pub options: BTreeSet<Flag>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Callee {
    #[default]
    Function,
    Property(Storage),
    Constructor(Making),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Storage {
    Computed,
    Field,
    Accessors,
    Lateinit,
    ExplicitField,
    Lazy,
    Delegate,
    OtherProperty,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Making {
    Primary,
    Secondary,
    DataCopy,
    ValueClass,
    Subclass,
    SealedSubclass,
    ObjectExpression,
    EnumEntry,
}

/// Where it is declared. A class in a class is an inner one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Home {
    #[default]
    TopLevel,
    Local,
    Class,
    Object,
    Companion,
    Enum,
    EnumEntry,
    Interface,
    ValueClass,
    InnerClass,
    LocalClass,
    ObjectExpression,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub id: usize,
    /// `None` for the carried type, as the declaration views it.
    pub ty: Option<Type>,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Context,
    Receiver,
    Plain,
    Default { is_omitted: bool },
    Vararg { count: usize, is_spread: bool },
}

/// How a declaration writes the carried type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum View {
    #[default]
    Exact,
    Nullable,
    Top,
    Parameter(Owner, Bound, Mark),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Owner {
    Callee,
    Reified,
    Home,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    Absent,
    NotNull,
    Carried,
    Comparable,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Plain,
    Nullable,
    DefinitelyNotNull,
}

/// An interface that declares the callee.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Supertype {
    /// It has a type parameter where the home has the carried type.
    pub is_generic: bool,
    pub through: Through,
}

/// What the caller takes the receiver for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Through {
    Home,
    Interface,
    Delegation,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Access {
    #[default]
    Direct,
    /// In reverse order.
    Named,
    Safe,
    /// A function value makes the call.
    Value(Maker, Via),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Maker {
    Lambda,
    AnonymousFunction,
    /// With every receiver bound.
    Reference,
    UnboundReference,
}

/// What the function value is put into before it is invoked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Via {
    Variable,
    Function,
    InlineFunction,
    FunInterface,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Flag {
    /// The later calls are made in its body.
    HoldsTheRest,
    Inline,
    Suspend,
    Pauses,
    Tailrec,
    Private,
    Internal,
    /// It reads a local variable of its caller.
    Captures,
    JvmStatic,
    JvmField,
    JvmOverloads,
    IntroducedAt,
    // The rest are about a function value.
    ToSuspend,
    ToUnit,
    ToExtension,
    /// What it is put into has type parameters in place of all the types.
    Erased,
}

impl Home {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::LocalClass | Self::ObjectExpression)
    }

    pub fn has_instance(self) -> bool {
        !matches!(self, Self::TopLevel | Self::Local)
    }
}

impl Role {
    pub fn is_parameter(self) -> bool {
        !matches!(self, Self::Context | Self::Receiver)
    }

    pub fn is_default(self) -> bool {
        matches!(self, Self::Default { .. })
    }

    pub fn is_omitted(self) -> bool {
        self == Self::Default { is_omitted: true }
    }

    pub fn is_vararg(self) -> bool {
        matches!(self, Self::Vararg { .. })
    }
}

impl View {
    pub fn owner(self) -> Option<Owner> {
        if let Self::Parameter(owner, ..) = self { Some(owner) } else { None }
    }
}

impl Call {
    pub fn has(&self, flag: Flag) -> bool {
        self.options.contains(&flag)
    }

    pub fn has_role(&self, test: impl Fn(Role) -> bool) -> bool {
        self.inputs.iter().any(|it| test(it.role))
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        self.inputs.iter().position(|it| it.role == role)
    }

    /// The input that it gives back. If there is none, it gives the sample.
    pub fn returned(&self) -> Option<usize> {
        let is_read = |it: &Input| !self.is_property() || !it.role.is_parameter();
        self.inputs.iter().position(|it| it.ty.is_none() && is_read(it))
    }

    pub fn is_property(&self) -> bool {
        matches!(self.callee, Callee::Property(_))
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.callee, Callee::Constructor(_))
    }

    pub fn is_for_jvm(&self) -> bool {
        [Flag::JvmStatic, Flag::JvmField, Flag::JvmOverloads].iter().any(|&it| self.has(it))
    }

    pub fn maker(&self) -> Option<Maker> {
        if let Access::Value(maker, _) = self.access { Some(maker) } else { None }
    }

    pub fn is_by_reference(&self) -> bool {
        matches!(self.maker(), Some(Maker::Reference | Maker::UnboundReference))
    }
}

impl Model {
    /// The carried type as the caller of `call` sees it.
    pub fn seen(&self, call: &Call) -> Type {
        match call.view {
            View::Nullable | View::Parameter(.., Mark::Nullable) => self.carried.nullable(),
            View::Top => Type::any().nullable(),
            _ => self.carried.clone(),
        }
    }

    pub fn type_of(&self, call: &Call, input: &Input) -> Type {
        input.ty.clone().unwrap_or_else(|| self.seen(call))
    }

    /// The calls whose bodies hold the one at `index`, outermost first.
    pub fn enclosing(&self, index: usize) -> impl DoubleEndedIterator<Item = &Call> + Clone {
        self.calls[..index].iter().filter(|it| it.has(Flag::HoldsTheRest))
    }
}
