//! Constants: small ones, so that comparisons go both ways, and those at the edges of types.

use super::sampler::Sampler;
use crate::routine::model::{Kind, Node};
use crate::routine::tuning::BOUNDARY_SHARE;
use crate::routine::value::{Integer, MODES, Type, Value};
use rand::Rng;

const DOUBLES: [f64; 10] = [0.0, -0.0, 1.0, -1.5, 0.5, 3.0, 4.3e9, -1e19, f64::NAN, f64::INFINITY];
/// The last two have one hash code.
const STRINGS: [&str; 5] = ["", "a", "bc", "Aa", "BB"];

impl Sampler<'_> {
    pub fn literal(&mut self, ty: &Type) -> Node {
        let value = self.constant(ty);
        self.node(Kind::Literal(value), ty, vec![])
    }

    pub fn constant(&mut self, ty: &Type) -> Value {
        match ty {
            Type::Unit => Value::Unit,
            Type::Integer(integer) => self.number(*integer),
            Type::Double => Value::double(self.pick(&DOUBLES).unwrap_or_default()),
            Type::Boolean => Value::Boolean(self.percent(50)),
            Type::String => Value::String(self.pick(&STRINGS).unwrap_or_default().into()),
            Type::Mode => Value::Mode(self.random.random_range(0..MODES.len())),
            Type::Holder(holder) => Value::Holder(*holder, self.constant(&holder.content()).into()),
            Type::Nullable(_) | Type::Any if self.percent(30) => Value::Null,
            Type::Nullable(inner) => self.constant(inner),
            Type::Any => {
                self.pick_type(Type::fits_in_any).map_or(Value::Null, |it| self.constant(&it))
            }
        }
    }

    pub fn number(&mut self, integer: Integer) -> Value {
        if !self.random.random_bool(BOUNDARY_SHARE) {
            let base = if integer == Integer::Char { 'a' as i128 } else { 0 };
            return integer
                .wrap(base + self.random.random_range(-i128::from(integer.is_signed())..5));
        }
        let other = self.pick(&Integer::NUMBERS).filter(|_| self.percent(50)).unwrap_or(integer);
        let edge = if self.percent(50) { other.min() } else { other.max() };
        integer.wrap(edge + self.pick(&[0, 0, 0, 1, -1, -2]).unwrap_or_default())
    }
}
