//! Building the library's index from what each platform declares.

use super::library::{Classifier, Library, Overloads};
use super::{Callable, Class, ClassId, ClassTable, DEFAULT_IMPORTS, Declarations};
use super::{Modifier, Shape, Type, Visibility};
use std::collections::{BTreeMap, HashMap, HashSet};

impl Library {
    /// What the given platforms' libraries share, less what a generated program must not call.
    pub fn shared_by(platforms: Vec<Declarations>) -> Self {
        let offers: Vec<Offer> = platforms.iter().map(Offer::of).collect();
        let mut library = Self::default();
        let mut seen = HashSet::new();
        for platform in platforms {
            for class in platform.classes {
                library.classes.entry(class.id.clone()).or_insert(class);
            }
            // Overloads by a bound or a lambda's result can look alike within one platform.
            let mut added = vec![];
            for callable in platform.callables {
                let key = signature(&callable);
                if !seen.contains(&key) {
                    library.is_usable.push(offers.iter().all(|offer| offer.has(&callable, &key)));
                    library.callables.push(callable);
                    added.push(key);
                }
            }
            seen.extend(added);
        }
        for (index, callable) in library.callables.iter().enumerate() {
            library.is_usable[index] &= is_ordinary(callable, &library.classes);
            library.by_name.entry(callable.name.clone()).or_default().push(index);
            if let Some(owner) = &callable.owner {
                library.by_owner.entry(owner.clone()).or_default().push(index);
            }
        }
        library.with_result_indices()
    }

    fn with_result_indices(self) -> Self {
        type Groups<'a, Key> = BTreeMap<Key, BTreeMap<&'a str, Overloads>>;
        fn flatten<Key: std::hash::Hash + Eq>(groups: Groups<Key>) -> HashMap<Key, Vec<Overloads>> {
            groups.into_iter().map(|(key, named)| (key, named.into_values().collect())).collect()
        }
        let no_program = Declarations::default();
        let table = ClassTable::new(&self, &no_program);
        let (mut by_result, mut by_both) = (Groups::new(), Groups::new());
        for (index, callable) in self.callables.iter().enumerate() {
            let results: Vec<Classifier> = match &callable.result.shape {
                _ if !self.is_usable[index] => continue,
                Shape::Parameter(_) => vec![None],
                _ => (table.ancestors(&callable.result).iter())
                    .filter_map(|ancestor| ancestor.class_id().cloned().map(Some))
                    .collect(),
            };
            for result in results {
                let name = &*callable.name;
                if let Some(operand) = callable.first_operand() {
                    let named = by_both.entry((operand, result.clone())).or_default();
                    named.entry(name).or_default().push(index);
                }
                by_result.entry(result).or_default().entry(name).or_default().push(index);
            }
        }
        let (by_result, by_operand_and_result) = (flatten(by_result), flatten(by_both));
        Self { by_result, by_operand_and_result, ..self }
    }
}

/// What one platform has.
struct Offer {
    signatures: HashSet<String>,
    /// The JVM's `ArrayList` and `StringBuilder` are Java's classes, and come without members.
    aliases: HashSet<ClassId>,
}

impl Offer {
    fn of(platform: &Declarations) -> Self {
        let current = platform.callables.iter().filter(|callable| is_current(&callable.modifiers));
        let mut aliases: HashSet<ClassId> = platform
            .classes
            .iter()
            .filter(|class| class.modifiers.contains(&Modifier::Actual))
            .map(|class| class.id.clone())
            .collect();
        for owner in platform.callables.iter().filter_map(|callable| callable.owner.as_ref()) {
            aliases.remove(owner);
        }
        Self { signatures: current.map(signature).collect(), aliases }
    }

    fn has(&self, callable: &Callable, signature: &str) -> bool {
        self.signatures.contains(signature)
            || callable.owner.as_ref().is_some_and(|owner| self.aliases.contains(owner))
    }
}

fn signature(callable: &Callable) -> String {
    let types: Vec<String> = callable.signature_types().map(Type::to_string).collect();
    format!("{} {}", callable.dotted_name(), types.join(";"))
}

fn is_current(modifiers: &std::collections::BTreeSet<Modifier>) -> bool {
    !modifiers.contains(&Modifier::Deprecated) && !modifiers.contains(&Modifier::NeedsOptIn)
}

/// Whether it is public, current and from a package of plain computation, and its types likewise.
fn is_ordinary(callable: &Callable, classes: &HashMap<ClassId, Class>) -> bool {
    let is_plain_package = |package: &str| {
        (DEFAULT_IMPORTS.contains(&package) || package == "kotlin.math")
            && !matches!(package, "kotlin.io" | "kotlin.annotation")
    };
    let is_odd_class = |id: &ClassId| {
        !is_plain_package(&id.package())
            || classes.get(id).is_none_or(|class| {
                class.visibility != Visibility::Public || !is_current(&class.modifiers)
            })
    };
    let is_odd = |ty: &Type| ty.shape == Shape::Unknown || ty.class_id().is_some_and(is_odd_class);
    let bounds = callable.type_parameters.iter().flat_map(|parameter| &parameter.bounds);
    callable.visibility == Visibility::Public
        && is_current(&callable.modifiers)
        && callable
            .owner
            .as_ref()
            .map_or_else(|| is_plain_package(&callable.package), |owner| !is_odd_class(owner))
        && callable.contexts.is_empty()
        && !callable.has(Modifier::Suspend)
        && !callable.result.is_nothing()
        && !callable.signature_types().chain(bounds).any(|ty| ty.contains(&is_odd))
}
