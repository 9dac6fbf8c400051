//! Operators and library functions: how each is written, and what it gives.

use super::iteration::RangeForm;
use super::tuning::{FUEL, LONGEST_STRING};
use super::value::{Exception, Integer, Type, Value};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering::{Equal, Greater, Less};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arithmetic {
    Plus,
    Minus,
    Times,
    Div,
    Rem,
    FloorDiv,
    Mod,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    RotateLeft,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Negate,
    Invert,
    Not,
    /// To the node's type.
    Convert,
    /// Of a value and a range's two ends.
    In {
        form: RangeForm,
        is_negated: bool,
    },
    Template,
    Length,
    Ordinal,
    Wrap,
    Unwrap,
    /// To a nullable type or to `Any?`.
    Widen,
    Is(Type),
    SafeCast,
    Cast,
    /// A generic identity function, which hides its argument from the compiler's evaluator.
    Pass,
}

/// Why an operation gives no value.
pub enum Trouble {
    Throws(Exception),
    /// Platforms may differ, or the model is ill-typed.
    Undefined,
}

impl Arithmetic {
    /// Those that are written between their operands.
    pub fn symbol(self) -> Option<&'static str> {
        Some(match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::Shl => "shl",
            Self::Shr => "shr",
            Self::Ushr => "ushr",
            _ => return None,
        })
    }

    fn write(self, left: &str, right: &str) -> String {
        match self {
            Self::FloorDiv => format!("{left}.floorDiv({right})"),
            Self::Mod => format!("{left}.mod({right})"),
            Self::RotateLeft => format!("{left}.rotateLeft({right})"),
            Self::Min => format!("minOf({left}, {right})"),
            Self::Max => format!("maxOf({left}, {right})"),
            _ => format!("{left} {} {right}", self.symbol().unwrap_or_default()),
        }
    }

    /// `None` for a division by zero, which JavaScript and Wasm treat in their own ways.
    pub fn apply(self, result: &Type, left: &Value, right: &Value) -> Option<Value> {
        match (left, right) {
            (Value::String(text), _) => short(text.clone() + &right.text()?),
            (Value::Boolean(a), Value::Boolean(b)) => Some(Value::Boolean(match self {
                Self::And => a & b,
                Self::Or => a | b,
                _ => a ^ b,
            })),
            (Value::Double(a), Value::Double(b)) => {
                let (a, b) = (f64::from_bits(*a), f64::from_bits(*b));
                Some(Value::double(match self {
                    Self::Plus => a + b,
                    Self::Minus => a - b,
                    Self::Times => a * b,
                    Self::Div => a / b,
                    _ => a % b,
                }))
            }
            _ => self.on_integers(result.integer()?, left.number()?, right.number()?),
        }
    }

    fn on_integers(self, result: Integer, a: i128, b: i128) -> Option<Value> {
        let bits = i128::from(result.bits());
        let (unsigned, shift) = (a.rem_euclid(1 << bits), b.rem_euclid(bits));
        let floored = || {
            let (quotient, remainder) = (a.checked_div(b)?, a % b);
            Some(quotient - i128::from(remainder != 0 && (remainder < 0) != (b < 0)))
        };
        Some(result.wrap(match self {
            Self::Plus => a + b,
            Self::Minus => a - b,
            Self::Times => a.wrapping_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::FloorDiv => floored()?,
            Self::Mod => a - floored()? * b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << shift,
            Self::Shr => a >> shift,
            Self::Ushr => unsigned >> shift,
            Self::RotateLeft => unsigned << shift | unsigned >> (bits - shift),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }))
    }
}

impl Comparison {
    fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }

    fn holds(self, left: &Value, right: &Value) -> bool {
        let numbers = left.number().zip(right.number()).map(|(a, b)| a.cmp(&b));
        let order = numbers.or(left.compare(right));
        match self {
            Self::Less => order == Some(Less),
            Self::AtMost => matches!(order, Some(Less | Equal)),
            Self::Greater => order == Some(Greater),
            Self::AtLeast => matches!(order, Some(Greater | Equal)),
            Self::Equal => left.equals(right),
            Self::Unequal => !left.equals(right),
        }
    }
}

impl Operator {
    /// Whether its text needs no parentheses as an operand.
    pub fn is_tight(&self) -> bool {
        use Operator::*;
        match self {
            Arithmetic(it) => it.symbol().is_none(),
            Compare(_) | Negate | Not | In { .. } | Is(_) | SafeCast | Cast => false,
            Invert | Convert | Template | Length | Ordinal | Wrap | Unwrap | Widen | Pass => true,
        }
    }

    /// `None` if it has the wrong number of operands. `from` is the type of the first.
    pub fn write(&self, from: &Type, result: &Type, operands: &[String]) -> Option<String> {
        Some(match (self, operands) {
            (Self::Arithmetic(it), [left, right]) => it.write(left, right),
            (Self::Compare(it), [left, right]) => format!("{left} {} {right}", it.symbol()),
            (Self::Negate, [it]) => format!("-{it}"),
            (Self::Invert, [it]) => format!("{it}.inv()"),
            (Self::Not, [it]) => format!("!{it}"),
            (Self::Convert, [it]) if from.integer() == Some(Integer::Char) => format!("{it}.code"),
            (Self::Convert, [it]) => format!("{it}.to{result}()"),
            (Self::In { form, is_negated }, [it, from, to]) => {
                format!("{it} {}in {}", if *is_negated { "!" } else { "" }, form.write(from, to))
            }
            (Self::Template, parts) => {
                format!(
                    "\"{}\"",
                    Vec::from_iter(parts.iter().map(|it| format!("${{{it}}}"))).join("-")
                )
            }
            (Self::Length, [it]) => format!("{it}.length"),
            (Self::Ordinal, [it]) => format!("{it}.ordinal"),
            (Self::Wrap, [it]) => format!("{result}({it})"),
            (Self::Unwrap, [it]) => format!("{it}.raw"),
            (Self::Widen | Self::Pass, [it]) => format!("pass<{result}>({it})"),
            (Self::Is(ty), [it]) => format!("{it} is {ty}"),
            (Self::SafeCast, [it]) => format!("{it} as? {}", result.non_null()),
            (Self::Cast, [it]) => format!("{it} as {result}"),
            _ => return None,
        })
    }

    pub fn apply(&self, result: &Type, operands: &[Value]) -> Result<Value, Trouble> {
        match (self, operands) {
            (Self::Cast, [it]) if !it.is(result) => Err(Trouble::Throws(Exception::Library)),
            _ => self.value(result, operands).ok_or(Trouble::Undefined),
        }
    }

    fn value(&self, result: &Type, operands: &[Value]) -> Option<Value> {
        Some(match (self, operands) {
            (Self::Arithmetic(it), [left, right]) => it.apply(result, left, right)?,
            (Self::Compare(it), [left, right]) => Value::Boolean(it.holds(left, right)),
            (Self::Negate, [Value::Double(bits)]) => Value::double(-f64::from_bits(*bits)),
            (Self::Negate, [it]) => result.integer()?.wrap(-it.number()?),
            (Self::Invert, [it]) => result.integer()?.wrap(!it.number()?),
            (Self::Not, [Value::Boolean(it)]) => Value::Boolean(!it),
            (Self::Convert, [it]) => convert(it, result)?,
            (Self::In { form, is_negated }, [it, from, to]) => {
                let (least, most) =
                    if *form == RangeForm::DownTo { (to, from) } else { (from, to) };
                // A progression is searched one element at a time.
                (*form != RangeForm::DownTo || most.number()? - least.number()? < FUEL as i128)
                    .then_some(())?;
                let upper = if form.is_open() { Comparison::Less } else { Comparison::AtMost };
                let is_in = Comparison::AtLeast.holds(it, least) && upper.holds(it, most);
                Value::Boolean(is_in != *is_negated)
            }
            (Self::Template, parts) => {
                short(parts.iter().map(Value::text).collect::<Option<Vec<_>>>()?.join("-"))?
            }
            (Self::Length, [Value::String(text)]) => Value::int(text.chars().count() as i128),
            (Self::Ordinal, [Value::Mode(index)]) => Value::int(*index as i128),
            (Self::Wrap, [it]) => match result {
                Type::Holder(holder) => Value::Holder(*holder, it.clone().into()),
                _ => return None,
            },
            (Self::Unwrap, [Value::Holder(_, raw)]) => (**raw).clone(),
            (Self::Is(ty), [it]) => Value::Boolean(it.is(ty)),
            (Self::SafeCast, [it]) if !it.is(result.non_null()) => Value::Null,
            (Self::Widen | Self::Pass | Self::Cast | Self::SafeCast, [it]) => it.clone(),
            _ => return None,
        })
    }
}

fn convert(value: &Value, result: &Type) -> Option<Value> {
    Some(match (value, result) {
        (Value::Double(bits), Type::Integer(to)) => {
            to.wrap((f64::from_bits(*bits) as i128).clamp(Integer::min(*to), Integer::max(*to)))
        }
        (_, Type::Double) => Value::double(value.number()? as f64),
        _ => result.integer()?.wrap(value.number()?),
    })
}

fn short(text: String) -> Option<Value> {
    (text.len() <= LONGEST_STRING).then_some(Value::String(text))
}
