//! A routine as a tree. Statements are nodes of the type `Unit`.

use super::iteration::Iteration;
use super::operator::{Arithmetic, Operator};
use super::value::{Exception, Type, Value};
use serde::{Deserialize, Serialize};

/// A variable, a function or a label has the id of the node that declares it.
pub type Id = u32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: Id,
    pub kind: Kind,
    /// A jump has the type that its place asks for.
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Node>,
}

/// Each comment lists the children.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Literal(Value),
    Read(Id),
    /// The first value.
    Declare(Storage),
    /// The new value, or the right operand.
    Assign(Id, Option<Arithmetic>),
    Increment {
        variable: Id,
        is_prefix: bool,
        is_down: bool,
    },
    /// The operands.
    Apply(Operator),
    /// The value that it logs and gives.
    Note,
    /// The value that it gives after a suspension.
    Later,
    And,
    Or,
    Elvis,
    /// Statements and, unless it is of the type `Unit`, its value.
    Block,
    /// The condition, and one or two branches.
    If,
    /// One or two branches. In the first, the variable is smart cast to the type.
    IfIs(Id, Type),
    /// The subject, the arms and the `else` branch.
    When,
    /// The branch, and perhaps a guard.
    Arm(Test),
    /// The body, then `Catch` and `Finally` nodes.
    Try,
    Catch(Exception),
    Finally,
    /// The iteration's operands, and the body. `index` names the second variable, if it has one.
    For {
        iteration: Iteration,
        index: Id,
    },
    /// The condition and the body.
    While {
        is_do: bool,
    },
    /// The body of a lambda that is passed to a helper.
    Lambda(Caller),
    /// The body of a lambda that is stored, and called when all else has ended.
    Defer,
    /// The body.
    Function(Signature),
    /// The arguments as they are written: with `is_backwards`, by name and the last first.
    Call {
        function: Id,
        is_backwards: bool,
    },
    Break(Id),
    Continue(Id),
    /// The value, unless it is `Unit`.
    Return(Id),
    Throw(Exception),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    Val,
    Var,
    /// The property of a generic class.
    Property,
    /// The element of an array.
    Element,
    Delegated,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Test {
    OneOf(Vec<Value>),
    Between(Value, Value),
    /// It smart casts the subject of this `when`.
    Is(Id, Type),
}

/// The helper that calls a lambda.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caller {
    Run,
    /// Inline; it notes 0 in a `finally`.
    Guarded,
    /// Inline; it calls the lambda again after a `Stop`.
    Retried,
    /// Inline; it calls the lambda in a loop, and then for its value.
    Twice,
    /// Inline; it casts the result to a reified type.
    Checked,
    Call,
    /// Inline, with the lambda in a closure.
    Nested,
    /// It takes a `fun interface`.
    Supply,
    /// It runs a suspend lambda as a coroutine of its own.
    Drive,
    /// It calls a suspend lambda from a suspend function.
    Relay,
}

impl Caller {
    pub const INLINE: [Self; 5] =
        [Self::Run, Self::Guarded, Self::Retried, Self::Twice, Self::Checked];

    /// Whether jumps and suspensions may leave the lambda.
    pub fn is_inline(self) -> bool {
        Self::INLINE.contains(&self)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    Local,
    TopLevel,
    /// At the top level too.
    Inline,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub home: Home,
    pub is_suspend: bool,
    pub parameters: Vec<(Id, Type)>,
    pub result: Type,
}

impl Node {
    /// Itself and all below it, outer before inner.
    pub fn all(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.children.iter().flat_map(Self::all));
        all
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.kind, Kind::Break(_) | Kind::Continue(_) | Kind::Return(_) | Kind::Throw(_))
    }

    /// Whether a jump inside it leads to it.
    pub fn is_labelled(&self) -> bool {
        self.all().iter().any(|it| it.is_jump() && it.target() == Some(self.id))
    }

    /// Whether it can only stand as a child of its own parent.
    pub fn is_clause(&self) -> bool {
        matches!(self.kind, Kind::Arm(_) | Kind::Catch(_) | Kind::Finally)
    }

    /// The variable, function or label that it names.
    pub fn target(&self) -> Option<Id> {
        match self.kind {
            Kind::Read(id) | Kind::Assign(id, _) | Kind::Increment { variable: id, .. } => Some(id),
            Kind::IfIs(id, _) | Kind::Call { function: id, .. } => Some(id),
            Kind::Break(id) | Kind::Continue(id) | Kind::Return(id) => Some(id),
            _ => None,
        }
    }

    /// Whether the compiler sees a way for the code after it to be reached.
    pub fn completes(&self) -> bool {
        let any = |from: usize| self.children.iter().skip(from).any(Self::completes);
        match self.kind {
            _ if self.is_jump() => false,
            Kind::Block => self.children.last().is_none_or(Self::completes),
            Kind::Arm(_) | Kind::Catch(_) => self.children.first().is_none_or(Self::completes),
            Kind::If => self.children.len() < 3 || any(1),
            Kind::IfIs(..) => self.children.len() < 2 || any(0),
            Kind::When => any(1),
            Kind::Try => self.children.iter().any(|it| it.kind != Kind::Finally && it.completes()),
            _ => true,
        }
    }
}
