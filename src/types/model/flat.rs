//! In binary formats a type is a flat list, so that hostile bytes cannot make decoding recurse.

use super::{Argument, ClassId, FunctionType, Nullability, ParameterId, Shape, Type, Variance};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MAX_DEPTH: usize = 64;

/// A type without its parts, which follow it.
#[derive(Serialize, Deserialize)]
enum Head {
    /// `None` for a star.
    Class(ClassId, Vec<Option<Variance>>),
    Parameter(ParameterId),
    Function {
        is_suspend: bool,
        contexts: usize,
        has_receiver: bool,
        parameters: usize,
    },
    Intersection(usize),
    Unknown,
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Type::serialize(self, serializer);
        }
        let mut heads = Vec::new();
        flatten(self, &mut heads);
        heads.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Type::deserialize(deserializer);
        }
        let heads = Vec::<(Head, Nullability)>::deserialize(deserializer)?;
        assemble(&mut heads.into_iter(), 0).ok_or_else(|| D::Error::custom("a malformed type"))
    }
}

fn flatten(ty: &Type, heads: &mut Vec<(Head, Nullability)>) {
    let variance = |argument: &Argument| match argument {
        Argument::Star => None,
        Argument::Type(variance, _) => Some(*variance),
    };
    let (head, parts): (_, Vec<&Type>) = match &ty.shape {
        Shape::Class { id, arguments } => (
            Head::Class(id.clone(), arguments.iter().map(variance).collect()),
            arguments.iter().filter_map(Argument::ty).collect(),
        ),
        Shape::Parameter(id) => (Head::Parameter(id.clone()), vec![]),
        Shape::Function(function) => {
            let FunctionType { is_suspend, contexts, receiver, parameters, result } = &**function;
            let head = Head::Function {
                is_suspend: *is_suspend,
                contexts: contexts.len(),
                has_receiver: receiver.is_some(),
                parameters: parameters.len(),
            };
            (head, contexts.iter().chain(receiver).chain(parameters).chain([result]).collect())
        }
        Shape::Intersection(parts) => (Head::Intersection(parts.len()), parts.iter().collect()),
        Shape::Unknown => (Head::Unknown, vec![]),
    };
    heads.push((head, ty.nullability));
    parts.into_iter().for_each(|part| flatten(part, heads));
}

fn assemble(heads: &mut std::vec::IntoIter<(Head, Nullability)>, depth: usize) -> Option<Type> {
    let (head, nullability) = heads.next().filter(|_| depth < MAX_DEPTH)?;
    let mut take =
        |count: usize| (0..count).map(|_| assemble(heads, depth + 1)).collect::<Option<Vec<_>>>();
    let shape = match head {
        Head::Class(id, variances) => {
            let arguments = variances.into_iter().map(|variance| match variance {
                None => Some(Argument::Star),
                Some(variance) => Some(Argument::Type(variance, take(1)?.pop()?)),
            });
            Shape::Class { id, arguments: arguments.collect::<Option<_>>()? }
        }
        Head::Parameter(id) => Shape::Parameter(id),
        Head::Function { is_suspend, contexts, has_receiver, parameters } => {
            Shape::Function(Box::new(FunctionType {
                is_suspend,
                contexts: take(contexts)?,
                receiver: take(has_receiver.into())?.pop(),
                parameters: take(parameters)?,
                result: take(1)?.pop()?,
            }))
        }
        Head::Intersection(count) => Shape::Intersection(take(count)?),
        Head::Unknown => Shape::Unknown,
    };
    Some(Type { shape, nullability })
}
