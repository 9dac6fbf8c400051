//! Random and boundary values.

use super::{Code, Fit, Generator, Goal, Kind, dictionary};
use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;
use std::ops::RangeInclusive;

const WORDS: [&str; 10] = ["a", "b", "ab", "abc", "O", "K", "OK", "key", "x y", "42"];
const BOUNDARY_PERCENT: u32 = 25;

fn literal(text: String, ty: &Type) -> Code {
    match text.starts_with('-') {
        true => Code::loose(text, ty, Kind::Literal),
        false => Code::new(text, ty, Kind::Literal),
    }
}

impl Generator<'_> {
    /// A literal of a primitive type or `String`, which a `const val` or an annotation can take.
    pub fn constant(&mut self, ty: &Type) -> Option<Code> {
        let boundaries = dictionary::literals(ty.builtin_name()?);
        if !boundaries.is_empty() && self.chance(BOUNDARY_PERCENT) {
            return Some(literal(boundaries.choose(self.random)?.clone(), ty));
        }
        match ty.builtin_name()? {
            "Boolean" => Some(literal(self.chance(50).to_string(), ty)),
            "String" => self.word(),
            _ => {
                let most = if self.chance(75) { 9 } else { 99 };
                self.small_number(ty, 0..=most)
            }
        }
    }

    /// A number, or the letter at that place in the alphabet.
    pub fn small_number(&mut self, ty: &Type, range: RangeInclusive<u8>) -> Option<Code> {
        let number = self.random.random_range(range);
        let half = if self.chance(50) { 5 } else { 0 };
        let text = match ty.builtin_name()? {
            "Int" => number.to_string(),
            "Long" => format!("{number}L"),
            "UInt" => format!("{number}u"),
            "ULong" => format!("{number}uL"),
            name @ ("Byte" | "Short") => format!("{number}.to{name}()"),
            name @ ("UByte" | "UShort") => format!("{number}u.to{name}()"),
            "Double" => format!("{number}.{half}"),
            "Float" => format!("{number}.{half}f"),
            "Char" => format!("'{}'", char::from(b'a' + number % 26)),
            _ => return None,
        };
        Some(literal(text, &ty.non_null()))
    }

    /// A string that is not empty.
    pub(super) fn word(&mut self) -> Option<Code> {
        Some(literal(format!("\"{}\"", WORDS.choose(self.random)?), &Type::string()))
    }

    pub(super) fn literal(&mut self, goal: Goal, _depth: i32) -> Option<Code> {
        let plain = goal.ty.non_null();
        if goal.ty.is_nullable() && goal.fit == Fit::Expected && self.chance(15) {
            self.null(goal)
        } else if plain.is_unit() {
            Some(literal(self.site.writer.write(&plain)?, &plain))
        } else if plain.is_primitive() || plain.is_unsigned() || plain.is_string() {
            self.constant(&plain)
        } else {
            // For `Number`, `CharSequence` and `Comparable`.
            plain.builtin_name()?;
            let types = ["Int", "Long", "String", "Char"].map(|name| format!("kotlin/{name}"));
            let types = types.iter().map(|name| Type::class(name));
            let fitting: Vec<Type> = types.filter(|ty| self.fits(ty, goal)).collect();
            let ty = fitting.choose(self.random)?;
            self.constant(ty)
        }
    }

    pub(super) fn null(&mut self, goal: Goal) -> Option<Code> {
        let is_allowed = goal.ty.is_nullable() && goal.fit == Fit::Expected;
        is_allowed.then(|| literal("null".into(), &Type::nothing().nullable()))
    }
}
