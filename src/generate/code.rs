//! Generated code, and what is asked of it.

use crate::types::Type;

/// Substitution can double a type at every step, so larger ones than this are left alone.
const MAX_TYPE_SIZE: usize = 16;

/// Whether values of this type can be asked for and used.
pub fn is_workable(ty: &Type) -> bool {
    ty.is_no_larger_than(MAX_TYPE_SIZE) && ty.is_known()
}

/// The type that an expression must have.
#[derive(Debug, Clone, Copy)]
pub struct Goal<'t> {
    pub ty: &'t Type,
    pub fit: Fit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// Just this type, since others are inferred from it.
    Exact,
    /// Any subtype, which the expression must have without help from its place.
    Subtype,
    /// Any subtype, and the compiler expects the type here: `null` and any lambda will do.
    Expected,
}

impl<'t> Goal<'t> {
    pub fn exact(ty: &'t Type) -> Self {
        Self { ty, fit: Fit::Exact }
    }

    pub fn subtype(ty: &'t Type) -> Self {
        Self { ty, fit: Fit::Subtype }
    }

    pub fn expected(ty: &'t Type) -> Self {
        Self { ty, fit: Fit::Expected }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Code {
    /// Lines after the first are indented as if the first were not.
    pub text: String,
    pub ty: Type,
    pub kind: Kind,
    pub binding: Binding,
}

/// Where code needs parentheses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Tight,
    /// As an operand or a receiver.
    Loose,
    /// There too, and wherever a brace would open a block.
    Lambda,
}

/// The outermost construct of a fill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Of one of the program's functions.
    Call,
    LibraryCall,
    Constructor,
    /// A call or a property whose receiver is a call or a constructor.
    Chain,
    /// A property, an object or an enum entry.
    Property,
    Operator,
    Variable,
    Literal,
    Lambda,
    Reference,
    /// An anonymous object or a SAM lambda.
    Object,
    /// `if`, `when`, `try` or a loop.
    Control,
    Assignment,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::LibraryCall => "library-call",
            Self::Constructor => "constructor",
            Self::Chain => "chain",
            Self::Property => "property",
            Self::Operator => "operator",
            Self::Variable => "variable",
            Self::Literal => "literal",
            Self::Lambda => "lambda",
            Self::Reference => "reference",
            Self::Object => "object",
            Self::Control => "control",
            Self::Assignment => "assignment",
        }
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::LibraryCall | Self::Constructor | Self::Chain)
    }
}

impl Code {
    pub fn new(text: impl Into<String>, ty: &Type, kind: Kind) -> Self {
        Self { text: text.into(), ty: ty.clone(), kind, binding: Binding::Tight }
    }

    pub fn loose(text: impl Into<String>, ty: &Type, kind: Kind) -> Self {
        Self { binding: Binding::Loose, ..Self::new(text, ty, kind) }
    }

    /// The text as an operand or a receiver.
    pub fn tight(&self) -> String {
        if self.binding == Binding::Tight { self.text.clone() } else { format!("({})", self.text) }
    }

    /// The text as a branch or as the last expression of a block.
    pub fn branch(&self) -> String {
        if self.binding == Binding::Lambda { self.tight() } else { self.text.clone() }
    }
}

/// `lines` between braces, one level deeper.
pub(super) fn block(lines: &[String]) -> String {
    let indented = lines.iter().map(|line| format!("\n    {}", line.replace('\n', "\n    ")));
    if lines.is_empty() { "{}".into() } else { format!("{{{}\n}}", indented.collect::<String>()) }
}
