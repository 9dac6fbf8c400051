//! The types and values of routines: those that behave alike on every platform.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Integer {
    Byte,
    Short,
    Int,
    Long,
    UByte,
    UShort,
    UInt,
    ULong,
    Char,
}

impl Integer {
    pub const NUMBERS: [Self; 8] = {
        use Integer::*;
        [Byte, Short, Int, Long, UByte, UShort, UInt, ULong]
    };

    pub fn bits(self) -> u32 {
        match self {
            Self::Byte | Self::UByte => 8,
            Self::Short | Self::UShort | Self::Char => 16,
            Self::Int | Self::UInt => 32,
            Self::Long | Self::ULong => 64,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Int | Self::Long)
    }

    pub fn min(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits()) - 1
    }

    /// The value of this type with the low bits of `number`.
    pub fn wrap(self, number: i128) -> Value {
        let wrapped = number.wrapping_sub(self.min()).rem_euclid(1 << self.bits()) + self.min();
        Value::Integer(self, wrapped)
    }

    /// The type of its sums and of its ranges' elements.
    pub fn promoted(self) -> Self {
        match self {
            Self::Byte | Self::Short => Self::Int,
            Self::UByte | Self::UShort => Self::UInt,
            other => other,
        }
    }
}

/// A class of the program's own, with one property `raw`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holder {
    Id,
    Tag,
    Slot,
    /// A data class. The others are value classes.
    Item,
}

impl Holder {
    pub fn content(self) -> Type {
        match self {
            Self::Id | Self::Item => Type::INT,
            Self::Tag => Type::String,
            Self::Slot => Type::Any,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Unit,
    Integer(Integer),
    Double,
    Boolean,
    String,
    /// The program's enum.
    Mode,
    Holder(Holder),
    Nullable(Box<Type>),
    /// `Any?`.
    Any,
}

impl Type {
    pub const INT: Self = Self::Integer(Integer::Int);

    pub fn nullable(&self) -> Self {
        if self.is_wide() { self.clone() } else { Self::Nullable(self.clone().into()) }
    }

    /// Whether a smart cast can narrow it.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Nullable(_) | Self::Any)
    }

    pub fn non_null(&self) -> &Self {
        if let Self::Nullable(inner) = self { inner } else { self }
    }

    pub fn integer(&self) -> Option<Integer> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }

    /// JavaScript prints a `Double` in its own way.
    pub fn is_printable(&self) -> bool {
        !matches!(self.non_null(), Self::Unit | Self::Double)
    }

    /// JavaScript cannot tell its other numbers from an `Int` once they are boxed.
    pub fn fits_in_any(&self) -> bool {
        self.is_printable()
            && !self.is_wide()
            && !matches!(self.integer(), Some(Integer::Byte | Integer::Short))
    }

    pub fn plainest_value(&self) -> Value {
        match self {
            Self::Unit => Value::Unit,
            Self::Integer(Integer::Char) => Integer::Char.wrap('a' as i128),
            Self::Integer(integer) => integer.wrap(1),
            Self::Double => Value::double(1.0),
            Self::Boolean => Value::Boolean(true),
            Self::String => Value::String("a".into()),
            Self::Mode => Value::Mode(0),
            Self::Holder(holder) => {
                Value::Holder(*holder, holder.content().plainest_value().into())
            }
            Self::Nullable(_) | Self::Any => Value::Null,
        }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer:?}"),
            Self::Holder(holder) => write!(f, "{holder:?}"),
            Self::Nullable(inner) => write!(f, "{inner}?"),
            Self::Any => write!(f, "Any?"),
            other => write!(f, "{other:?}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exception {
    Stop,
    /// A subclass of `Stop`.
    Halt,
    /// Thrown, that of a failed cast, whose class differs between platforms. Caught, any exception.
    Library,
}

impl Exception {
    pub fn catches(self, thrown: Self) -> bool {
        self == thrown || self == Self::Library || (self, thrown) == (Self::Stop, Self::Halt)
    }
}

pub const MODES: [&str; 3] = ["LOW", "MID", "HIGH"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Unit,
    Null,
    Integer(Integer, i128),
    /// Its bits, since JSON has no NaN.
    Double(u64),
    Boolean(bool),
    String(String),
    Mode(usize),
    Holder(Holder, Box<Value>),
}

impl Value {
    pub fn int(number: i128) -> Self {
        Integer::Int.wrap(number)
    }

    pub fn double(number: f64) -> Self {
        Self::Double(number.to_bits())
    }

    pub fn number(&self) -> Option<i128> {
        if let Self::Integer(_, number) = self { Some(*number) } else { None }
    }

    /// `None` for `null`.
    pub fn own_type(&self) -> Option<Type> {
        Some(match self {
            Self::Null => return None,
            Self::Unit => Type::Unit,
            Self::Integer(integer, _) => Type::Integer(*integer),
            Self::Double(_) => Type::Double,
            Self::Boolean(_) => Type::Boolean,
            Self::String(_) => Type::String,
            Self::Mode(_) => Type::Mode,
            Self::Holder(holder, _) => Type::Holder(*holder),
        })
    }

    pub fn is(&self, ty: &Type) -> bool {
        self.own_type().as_ref() == Some(ty)
    }

    /// Kotlin's `==`.
    pub fn equals(&self, other: &Self) -> bool {
        self == other && !matches!(self, Self::Double(_))
            || self.compare(other).is_some_and(|it| it.is_eq())
    }

    /// `None` for NaN, and for values of different types or of types without an order.
    pub fn compare(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (self, other) {
            (Self::Integer(one, a), Self::Integer(another, b)) if one == another => Some(a.cmp(b)),
            (Self::Double(a), Self::Double(b)) => {
                f64::from_bits(*a).partial_cmp(&f64::from_bits(*b))
            }
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Mode(a), Self::Mode(b)) => Some(a.cmp(b)),
            _ => None,
        }
    }

    /// Its `toString()`; `None` for half of a surrogate pair, and for what is not printable.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Unit | Self::Double(_) => return None,
            Self::Null => "null".into(),
            Self::Integer(Integer::Char, code) => char::from_u32(*code as u32)?.into(),
            Self::Integer(_, number) => number.to_string(),
            Self::Boolean(it) => it.to_string(),
            Self::String(it) => it.clone(),
            Self::Mode(index) => (*MODES.get(*index)?).into(),
            Self::Holder(holder, raw) => format!("{holder:?}(raw={})", raw.text()?),
        })
    }

    /// Kotlin for it, which can stand as an operand or a receiver.
    pub fn literal(&self) -> String {
        match self {
            Self::Unit => "Unit".into(),
            Self::Integer(integer, number) => integer_literal(*integer, *number),
            Self::Double(bits) => match f64::from_bits(*bits) {
                it if it.is_nan() => "Double.NaN".into(),
                f64::INFINITY => "Double.POSITIVE_INFINITY".into(),
                f64::NEG_INFINITY => "Double.NEGATIVE_INFINITY".into(),
                it if it.is_sign_negative() => format!("({it:?})"),
                it => format!("{it:?}"),
            },
            Self::String(text) => quoted(text),
            Self::Mode(_) => format!("Mode.{}", self.text().unwrap_or_default()),
            Self::Holder(holder, raw) => format!("{holder:?}({})", raw.literal()),
            Self::Null | Self::Boolean(_) => self.text().unwrap_or_default(),
        }
    }
}

fn integer_literal(integer: Integer, number: i128) -> String {
    let digits = |suffix: &str| match number {
        ..0 => format!("({number}{suffix})"),
        _ => format!("{number}{suffix}"),
    };
    match integer {
        _ if number == integer.max() => format!("{integer:?}.MAX_VALUE"),
        _ if number == integer.min() && integer.is_signed() => format!("{integer:?}.MIN_VALUE"),
        Integer::Char => format!("'{}'", escaped(number as u32)),
        Integer::Int => digits(""),
        Integer::Long => digits("L"),
        Integer::UInt => digits("u"),
        Integer::ULong => digits("uL"),
        narrow => format!("{}.to{narrow:?}()", digits("")),
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", String::from_iter(text.chars().map(|it| escaped(it.into()))))
}

fn escaped(code: u32) -> String {
    match char::from_u32(code) {
        Some(it @ ' '..='~') if !"\\'\"$".contains(it) => it.into(),
        _ => format!("\\u{code:04x}"),
    }
}
