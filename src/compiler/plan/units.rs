//! Which modules are compiled together, and against which others.

use super::layout::Layout;
use crate::syntax::Module;
use std::collections::BTreeSet;

/// One compiler call: a module with the multiplatform modules that it completes.
pub struct Unit {
    pub module: usize,
    pub fragments: BTreeSet<usize>,
    /// Indices of earlier units, indirect ones included.
    pub dependencies: BTreeSet<usize>,
    pub friends: BTreeSet<usize>,
}

/// The units that have files, each after those it uses.
pub fn units(modules: &[Module], layout: &Layout) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::new();
    for module in 0..modules.len() {
        if modules.iter().any(|other| other.depends_on.contains(&module)) {
            continue;
        }
        let mut fragments = BTreeSet::from([module]);
        for earlier in (0..=module).rev() {
            if fragments.contains(&earlier) {
                fragments.extend(&modules[earlier].depends_on);
            }
        }
        if !layout.files.iter().any(|file| fragments.contains(&file.module)) {
            continue;
        }
        let units_of = |list: fn(&Module) -> &Vec<usize>| -> BTreeSet<usize> {
            let named = fragments.iter().flat_map(|&fragment| list(&modules[fragment]));
            named.filter_map(|m| units.iter().position(|u| u.fragments.contains(m))).collect()
        };
        let friends = units_of(|module| &module.friends);
        let mut dependencies = &units_of(|module| &module.dependencies) | &friends;
        if layout.has_support_in(0) && !units.is_empty() && !fragments.contains(&0) {
            dependencies.insert(0);
        }
        for direct in dependencies.clone() {
            dependencies.extend(&units[direct].dependencies);
        }
        units.push(Unit { module, fragments, dependencies, friends });
    }
    units
}
