//! What runs show, as far as the rules ask.

use crate::syntax::Span;
use std::collections::BTreeSet;

/// The class under which a log shows the end of the stack or the heap.
pub const EXHAUSTED: &str = "Exhausted";

/// What the plain runs showed. It spares a rule's test where the rule cannot apply.
#[derive(Debug, Clone, Default)]
pub struct Signs {
    /// The standard exception classes that ended a run.
    pub exceptions: BTreeSet<String>,
    /// A run ended in a signal, a trap, ill-formed code or a stack overflow.
    pub has_died: bool,
    /// The program can catch an exception, so that no ending shows it.
    pub may_catch: bool,
    /// What is to be excused is a failed self-check.
    pub fails_self_check: bool,
}

impl Signs {
    pub(super) fn may_have_thrown(&self, classes: &[&str]) -> bool {
        self.may_catch || classes.iter().any(|class| self.exceptions.contains(*class))
    }

    pub(super) fn may_have_failed(&self) -> bool {
        self.may_catch || self.has_died || !self.exceptions.is_empty()
    }
}

/// A logged value. A list, a set or a map is logged as its elements between two `Other`s.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Boolean(bool),
    /// JS cannot tell a `Byte`, a `Short`, an `Int`, a `Float` and a `Double` apart.
    Number(f64),
    Long(i64),
    Text(String),
    /// With its standard class.
    Exception(String),
    Other,
}

/// What became of one evaluation of a site on one backend.
#[derive(Debug, Clone, PartialEq)]
pub enum Observed {
    /// With its value, if that is logged.
    Finished(Option<Value>),
    /// With the standard class.
    Threw(String),
    /// A signal, a trap or ill-formed code.
    Died,
    /// It went on with something else, such as a call back into the program.
    Running,
}

/// One evaluation of a site, with the same operands on two backends.
#[derive(Debug, Clone)]
pub struct Observation {
    pub span: Span,
    pub inputs: Vec<Value>,
    pub sides: [Observed; 2],
}

impl Observation {
    /// Both values, if both backends gave one.
    pub(super) fn values(&self) -> Option<[&Value; 2]> {
        match &self.sides {
            [Observed::Finished(Some(a)), Observed::Finished(Some(b))] => Some([a, b]),
            _ => None,
        }
    }

    pub(super) fn texts(&self) -> Option<[&str; 2]> {
        match self.values()? {
            [Value::Text(a), Value::Text(b)] => Some([a, b]),
            _ => None,
        }
    }

    pub(super) fn numbers(&self) -> Option<[f64; 2]> {
        match self.values()? {
            [Value::Number(a), Value::Number(b)] => Some([*a, *b]),
            _ => None,
        }
    }

    /// Whether both backends returned or threw.
    pub(super) fn has_ended(&self) -> bool {
        self.sides.iter().all(|side| matches!(side, Observed::Finished(_) | Observed::Threw(_)))
    }

    pub(super) fn has_died(&self) -> bool {
        self.sides.contains(&Observed::Died)
    }

    pub(super) fn exceptions(&self) -> impl Iterator<Item = &str> {
        self.sides.iter().filter_map(|side| match side {
            Observed::Threw(class) => Some(class.as_str()),
            _ => None,
        })
    }

    pub(super) fn threw(&self, class: &str) -> bool {
        self.exceptions().any(|thrown| thrown == class)
    }

    pub(super) fn has_input(&self, test: impl Fn(f64) -> bool) -> bool {
        self.inputs.iter().any(|input| matches!(input, Value::Number(number) if test(*number)))
    }
}
