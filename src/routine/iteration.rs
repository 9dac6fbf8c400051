//! What a `for` loop can go over: how each is written, and which elements it has.

use super::tuning::FUEL;
use super::value::{Integer, Type, Value};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RangeForm {
    RangeTo,
    RangeUntil,
    Until,
    DownTo,
}

impl RangeForm {
    pub const ALL: [Self; 4] = [Self::RangeTo, Self::RangeUntil, Self::Until, Self::DownTo];

    pub fn is_open(self) -> bool {
        matches!(self, Self::RangeUntil | Self::Until)
    }

    pub fn write(self, from: &str, to: &str) -> String {
        let between = match self {
            Self::RangeTo => "..",
            Self::RangeUntil => "..<",
            Self::Until => " until ",
            Self::DownTo => " downTo ",
        };
        format!("{from}{between}{to}")
    }
}

/// What the loop's operands are made into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Range(RangeForm),
    List,
    Array,
    /// Of the list of the operands.
    Indices,
    /// Of the one operand.
    Characters,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Adapter {
    /// Only of a progression.
    Step(Value),
    Reversed,
    /// Passes it through a generic function, so that the loop sees only its type.
    Hidden,
    /// It comes last.
    WithIndex,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Iteration {
    pub source: Source,
    pub adapters: Vec<Adapter>,
    pub operands: usize,
    pub element: Type,
}

impl Iteration {
    pub fn has_index(&self) -> bool {
        self.adapters.contains(&Adapter::WithIndex)
    }

    pub fn write(&self, operands: &[String]) -> Option<String> {
        let (list, element) = (operands.join(", "), &self.element);
        let (mut text, mut is_tight) = match (self.source, operands) {
            (Source::Range(form), [from, to]) => (form.write(from, to), false),
            (Source::List, _) => (format!("listOf<{element}>({list})"), true),
            (Source::Array, _) => (array_of(element, &list), true),
            (Source::Indices, _) => (format!("{}.indices", array_of(element, &list)), true),
            (Source::Characters, [text]) => (text.clone(), true),
            _ => return None,
        };
        for adapter in &self.adapters {
            let receiver = if is_tight { text.clone() } else { format!("({text})") };
            text = match adapter {
                Adapter::Step(step) => format!("{text} step {}", step.literal()),
                Adapter::Reversed => format!("{receiver}.reversed()"),
                Adapter::Hidden => format!("pass({text})"),
                Adapter::WithIndex => format!("{receiver}.withIndex()"),
            };
            is_tight = !matches!(adapter, Adapter::Step(_));
        }
        Some(text)
    }

    /// `None` if there are too many to run.
    pub fn elements(&self, operands: Vec<Value>) -> Option<Vec<Value>> {
        let mut all = match (self.source, &operands[..]) {
            (Source::Range(form), [from, to]) => {
                let (from, to) = (from.number()?, to.number()?);
                let step = if form == RangeForm::DownTo { -1 } else { 1 };
                return self.progression(from, to - i128::from(form.is_open()), step);
            }
            (Source::Indices, _) => return self.progression(0, operands.len() as i128 - 1, 1),
            (Source::Characters, [Value::String(text)]) => {
                text.chars().map(|it| Integer::Char.wrap(it as i128)).collect()
            }
            _ => operands,
        };
        self.adapters.iter().filter(|it| **it == Adapter::Reversed).for_each(|_| all.reverse());
        Some(all)
    }

    fn progression(&self, mut first: i128, mut last: i128, mut step: i128) -> Option<Vec<Value>> {
        if (last - first) * step < 0 {
            return Some(vec![]);
        }
        for adapter in &self.adapters {
            match adapter {
                Adapter::Step(size) => {
                    step = step.signum() * size.number().filter(|&it| it > 0)?;
                    last -= (last - first) % step;
                }
                Adapter::Reversed => (first, last, step) = (last, first, -step),
                Adapter::Hidden | Adapter::WithIndex => {}
            }
        }
        let (count, element) = ((last - first) / step + 1, self.element.integer()?);
        (count < FUEL as i128)
            .then(|| (0..count).map(|at| element.wrap(first + at * step)).collect())
    }
}

/// An array of primitives where there is one without an opt-in.
pub fn array_of(element: &Type, elements: &str) -> String {
    let is_primitive = matches!(element, Type::Double | Type::Boolean)
        || element.integer().is_some_and(|it| it.is_signed() || it == Integer::Char);
    match is_primitive {
        true => format!("{}ArrayOf({elements})", element.to_string().to_lowercase()),
        false => format!("arrayOf<{element}>({elements})"),
    }
}
