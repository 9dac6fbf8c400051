//! The skeleton itself.

use crate::syntax::Span;
use crate::types::{ClassId, Declarations, Name, ParameterId, Type, TypeParameter};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    pub declarations: Declarations,
    pub aliases: Vec<Alias>,
    pub variables: Vec<Variable>,
    /// Outer before inner.
    pub scopes: Vec<Scope>,
    /// Every expression and statement, nested ones too, in text order and outer before inner.
    pub holes: Vec<Hole>,
    /// Every declaring or using occurrence of a name, in text order.
    pub references: Vec<Reference>,
}

/// A `typealias`. Types never mention one: they hold its expansion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Alias {
    pub id: ClassId,
    pub span: Span,
}

/// A local variable or a parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub kind: VariableKind,
    /// The whole declaration; empty for an implicit `it`.
    pub span: Span,
    /// Where the name is in scope, shadowing aside.
    pub visible: Span,
    /// The scope that declares it.
    pub scope: usize,
    /// Whether it has a value wherever it is in scope.
    pub is_initialised: bool,
    /// Whether some use of it relies on a smart cast.
    pub is_smart_cast: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    Val,
    Var,
    /// Reading it runs the delegate's code.
    Delegated,
    Parameter,
    /// A lambda parameter of an inline function: it may only be called or passed on.
    InlineParameter {
        is_crossinline: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub parent: Option<usize>,
    pub span: Span,
    pub kind: ScopeKind,
    /// The implicit receiver that it brings.
    pub receiver: Option<Receiver>,
    pub type_parameters: Vec<TypeParameter>,
    pub bare_return: BareReturn,
}

/// What a scope does to a `return` without a label.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BareReturn {
    /// A block, a loop or an inlined lambda.
    Passes,
    /// A function with a block body.
    Lands,
    Forbidden,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receiver {
    /// The `L` of `this@L`.
    pub label: Option<Name>,
    pub ty: Type,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ScopeKind {
    File,
    /// The whole declaration. A class that is neither inner nor local hides the receivers of outer classes.
    Class(ClassId),
    /// A named function, an accessor or a secondary constructor, with its parameter list.
    /// `callable` indexes `Declarations::callables`.
    Function {
        callable: usize,
        result: Type,
        is_inline: bool,
        is_suspend: bool,
    },
    /// A lambda or an anonymous function. A `return` or a suspend call may leave an inlined one.
    Lambda {
        label: Option<Name>,
        result: Type,
        is_inlined: bool,
        is_suspend: bool,
    },
    /// A property's initialiser or delegate, an `init` block, an enum entry.
    Initialiser {
        callable: Option<usize>,
    },
    /// Runs before its class's `this` exists: supertype and delegation arguments, constructor defaults.
    ClassHeader,
    DefaultValue,
    /// The body.
    Loop {
        label: Option<Name>,
    },
    Block,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hole {
    /// Without enclosing parentheses.
    pub span: Span,
    /// The type that it has, after smart casts; `Unit` for a statement.
    pub ty: Type,
    /// The type that its place asks for, with type arguments substituted; `None` where it is inferred.
    /// A hole of type `Nothing` always expects `Nothing`, since the code after it may rely on that.
    pub expected: Option<Type>,
    pub construct: Construct,
    pub place: Place,
    /// The innermost scope.
    pub scope: usize,
    /// The innermost hole round this one.
    pub parent: Option<usize>,
    pub crossings: Crossings,
    /// It must stay a compile-time constant: in a `const val` or an annotation.
    pub must_be_constant: bool,
    /// It is a compile-time constant.
    pub is_constant: bool,
    /// Its type came from its place: a literal taken as `Long`, a lambda, `emptyList()`, a SAM,
    /// suspend or Unit conversion, an overloaded reference.
    pub needs_expected_type: bool,
    /// Other text here would break the program whatever its type: a contract, an inlined lambda
    /// parameter, `super`, a label that an exhaustive `when` needs, a tail call.
    pub is_pinned: bool,
}

/// What the hole holds now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Construct {
    Literal,
    Template,
    Variable,
    Property,
    This,
    Call,
    Operator,
    Cast,
    TypeTest,
    Lambda,
    CallableReference,
    Object,
    If,
    When,
    Try,
    /// `return`, `break`, `continue`, `throw`.
    Jump,
    Assignment,
    Loop,
    /// A local declaration.
    Declaration,
    Other,
}

/// What the hole is to its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Place {
    /// Its value is unused.
    Statement,
    Initialiser,
    AssignedValue,
    /// The left side of an assignment or increment: it must stay assignable.
    AssignmentTarget,
    Argument,
    /// A lambda after the parentheses.
    TrailingLambda,
    SpreadArgument,
    Receiver,
    ReferenceReceiver,
    /// The `a` of `a.b += 1` or `a[i]++`.
    CompoundReceiver,
    Operand,
    Condition,
    WhenSubject,
    WhenCondition,
    LoopRange,
    /// Of `return`, an expression body, or a lambda's last expression.
    Result,
    /// The value of a branch of `if`, `when` or `try`.
    Branch,
    DefaultValue,
    SupertypeArgument,
    Delegate,
    /// Inside `${...}`.
    TemplateEntry,
    /// The `x` of `$x`: other text needs braces.
    ShortTemplateEntry,
    Other,
}

/// What ties the code inside a hole to the code round it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crossings {
    /// A `return` whose target is outside.
    pub returns: bool,
    /// A `break` or `continue` whose loop is outside.
    pub breaks: bool,
    /// A suspend call that relies on the function round it.
    pub suspends: bool,
    /// An explicit or implicit `this` or context value from outside.
    pub uses_this: bool,
    pub uses_super: bool,
    /// The implicit `it` of a lambda outside.
    pub uses_it: bool,
    /// An accessor's `field`.
    pub uses_field: bool,
    /// An inline function's lambda parameter.
    pub uses_inline_parameter: bool,
    /// A reified type parameter from outside.
    pub uses_reified: bool,
    /// It reads a value that was smart cast outside.
    pub smart_cast_in: bool,
    /// Code outside relies on a smart cast that it causes, or on its never completing although
    /// its type is not `Nothing`.
    pub smart_cast_out: bool,
    /// It gives a `val`, or a `var` with no initialiser, declared outside its first value.
    pub initialises: bool,
    /// It assigns to a local `var` declared outside.
    pub writes_local: bool,
    /// It uses a local variable or parameter declared outside.
    pub captures: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// The identifier, which an import may have renamed; for an operator or another implicit call, the whole expression.
    pub span: Span,
    pub target: Target,
    pub is_declaration: bool,
    /// The name is not written: an operator, `invoke`, `iterator`, a delegate's `getValue`, a
    /// constructor (the name in `A()` refers to the class).
    pub is_implicit: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// Index into `Skeleton::variables`.
    Variable(usize),
    /// Index into `Declarations::callables`.
    Callable(usize),
    /// Index into `Declarations::classes`.
    Class(usize),
    /// Index into `Skeleton::aliases`.
    Alias(usize),
    TypeParameter(ParameterId),
    /// Anything that the program's Kotlin files do not declare, by dotted name: `kotlin.Any.hashCode`.
    Library(Name),
}
