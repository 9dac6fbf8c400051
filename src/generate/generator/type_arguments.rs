//! Choosing types: arguments that respect their bounds, and that values can be made of.

use super::Generator;
use crate::types::{Argument, Class, ClassKind, Modifier, Side, Substitution, Type, TypeParameter};
use rand::Rng;
use rand::seq::IndexedRandom;

/// They print and compare alike on every platform, boxed or not.
const PORTABLE: [&str; 8] = ["Int", "Int", "Int", "String", "String", "Long", "Char", "Boolean"];
const RARER: [&str; 6] = ["Byte", "Short", "UInt", "ULong", "UByte", "IntArray"];
const CONTAINERS: [&str; 4] =
    ["kotlin/collections/List", "kotlin/Array", "kotlin/collections/Set", "kotlin/Pair"];
const TRIES: usize = 6;

impl Generator<'_> {
    pub(super) fn portable_type(&mut self) -> Type {
        Type::class(&format!("kotlin/{}", PORTABLE[self.random.random_range(0..PORTABLE.len())]))
    }

    /// Binds those of `parameters` that are still free. `None` unless all are then within their
    /// bounds and can be written here.
    pub(super) fn complete(
        &mut self,
        parameters: &[&TypeParameter],
        bindings: &mut Substitution,
        level: u32,
    ) -> Option<()> {
        let table = &self.world.table;
        // `C : MutableCollection<in T>` says something of `T` once `C` is known.
        for parameter in parameters {
            if let Some(ty) = bindings.get(&parameter.id).and_then(Argument::ty).cloned() {
                for bound in &parameter.bounds {
                    table.unify(bound, Side::Supertype, &ty, parameters, bindings);
                }
            }
        }
        let depends_on_others = |parameter: &TypeParameter| {
            let mut others = parameters.iter().filter(|other| other.id != parameter.id);
            others.any(|other| parameter.bounds.iter().any(|bound| bound.mentions(&other.id)))
        };
        let mut ordered = parameters.to_vec();
        ordered.sort_by_key(|parameter| depends_on_others(parameter));
        for parameter in ordered {
            if bindings.get(&parameter.id).is_none() {
                (0..TRIES).find_map(|_| {
                    let candidate = self.candidate_for(parameter, bindings, level)?;
                    bindings.bind(&parameter.id, candidate);
                    self.is_allowed(parameter, bindings).then_some(())
                })?;
            }
        }
        parameters.iter().all(|parameter| self.is_allowed(parameter, bindings)).then_some(())
    }

    fn is_allowed(&self, parameter: &TypeParameter, bindings: &Substitution) -> bool {
        let Some(ty) = bindings.get(&parameter.id).and_then(Argument::ty) else { return false };
        super::is_workable(ty)
            && (!parameter.is_reified || self.site.writer.is_reifiable(ty))
            && !ty.is_class("kotlin/Nothing")
            && self.world.table.respects_bounds(&[parameter], bindings)
    }

    /// A type that is likely to be within the bounds.
    fn candidate_for(
        &mut self,
        parameter: &TypeParameter,
        bindings: &Substitution,
        level: u32,
    ) -> Option<Type> {
        let bound = parameter.bounds.choose(self.random).map(|bound| bindings.capture(bound));
        let Some(bound) = bound.filter(|bound| !bound.is_class("kotlin/Any")) else {
            return self.some_type(level);
        };
        let below: Vec<&Class> = (self.site.classes.iter().copied())
            .filter(|class| {
                let above = bound.class_id();
                above.is_some_and(|above| self.world.table.inherits(&class.own_type(), above))
            })
            .collect();
        match below.choose(self.random) {
            Some(class) if self.chance(70) => self.applied_at_random(class, level + 1),
            // A recursive bound is never its own argument.
            _ if bound.mentions(&parameter.id) || self.chance(30) => Some(self.portable_type()),
            _ => Some(without_projections(&bound)),
        }
    }

    /// Each level of nesting makes another less likely.
    fn some_type(&mut self, level: u32) -> Option<Type> {
        let ty = match self.random.random_range(0..100 + 60 * level) {
            0..8 => {
                let class =
                    self.world.table.class_of(&Type::class(CONTAINERS.choose(self.random)?))?;
                self.applied_at_random(class, level + 1)?
            }
            8..11 => Type::function(vec![self.portable_type()], self.portable_type()),
            11..33 if !self.site.classes.is_empty() => {
                let class = *self.site.classes.choose(self.random)?;
                self.applied_at_random(class, level + 1)?
            }
            33..48 if !self.site.values.is_empty() => {
                self.site.values.choose(self.random)?.ty.clone()
            }
            48..54 => Type::class(&format!("kotlin/{}", RARER.choose(self.random)?)),
            _ => self.portable_type(),
        };
        let ty = if self.chance(12) { ty.nullable() } else { ty };
        self.site.writer.write(&ty).map(|_| ty)
    }

    pub(super) fn applied_at_random(&mut self, class: &Class, level: u32) -> Option<Type> {
        let is_odd =
            class.kind == ClassKind::Annotation || class.modifiers.contains(&Modifier::Companion);
        if is_odd || level > 2 && !class.type_parameters.is_empty() {
            return None;
        }
        let mut bindings = self.captured_by(class);
        self.complete(&class.type_parameters.iter().collect::<Vec<_>>(), &mut bindings, level)?;
        Some(bindings.apply(&class.own_type()))
    }

    /// The type parameters that a local class takes from round it can only stand for themselves.
    pub(super) fn captured_by(&self, class: &Class) -> Substitution {
        let mut bindings = Substitution::default();
        if class.id.is_local() {
            let own = self.world.table.program.own_type_parameters(class).len();
            for captured in &class.type_parameters[own..] {
                bindings.bind(&captured.id, Type::parameter(&captured.id));
            }
        }
        bindings
    }
}

/// A type below `ty` that can be constructed or inherited from: `MutableList<Int>` for
/// `MutableList<in Int>`.
pub fn without_projections(ty: &Type) -> Type {
    let Some(class) = ty.class_id() else { return ty.clone() };
    let arguments =
        ty.arguments().iter().map(|argument| argument.ty().cloned().unwrap_or_else(Type::int));
    Type::applied(class.clone(), arguments).with_nullability(ty.nullability)
}
