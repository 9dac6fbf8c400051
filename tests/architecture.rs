//! Holds the code to what the docs say of it. Needs no compiler.

mod common;

use common::in_repository;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::Visit;
use tce::internals::portable::{Fix, RULES, Scope};

/// A path from the crate's root.
type Name = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct File {
    module: Name,
    /// The items that it defines, and its child modules.
    own: BTreeSet<String>,
    /// The paths that it re-exports; a glob ends in `*`.
    exports: Vec<Name>,
    uses: Vec<Name>,
}

fn paths_of(tree: &syn::UseTree, mut prefix: Name) -> Vec<Name> {
    match tree {
        syn::UseTree::Path(path) => {
            prefix.push(path.ident.to_string());
            return paths_of(&path.tree, prefix);
        }
        syn::UseTree::Group(group) => {
            return group.items.iter().flat_map(|it| paths_of(it, prefix.clone())).collect();
        }
        syn::UseTree::Name(syn::UseName { ident })
        | syn::UseTree::Rename(syn::UseRename { ident, .. }) => prefix.push(ident.to_string()),
        syn::UseTree::Glob(_) => prefix.push("*".into()),
    }
    vec![prefix]
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::*;
        match item {
            Use(item) if matches!(item.vis, syn::Visibility::Inherited) => {
                self.uses.extend(paths_of(&item.tree, vec![]));
            }
            Use(item) => self.exports.extend(paths_of(&item.tree, vec![])),
            Mod(module) if module.ident == "tests" => return,
            Mod(syn::ItemMod { ident, .. })
            | Struct(syn::ItemStruct { ident, .. })
            | Enum(syn::ItemEnum { ident, .. })
            | Trait(syn::ItemTrait { ident, .. })
            | Type(syn::ItemType { ident, .. })
            | Const(syn::ItemConst { ident, .. })
            | Static(syn::ItemStatic { ident, .. })
            | Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. }) => {
                self.own.insert(ident.to_string());
            }
            _ => {}
        }
        syn::visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.uses.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Name, File>);

impl Crate {
    fn read() -> Self {
        let root = in_repository("src");
        let paths = walkdir::WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path());
        let files =
            paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| {
                let relative = path.strip_prefix(&root).unwrap().with_extension("");
                let parts = relative.iter().map(|part| part.to_str().unwrap().to_owned());
                let mut file = File {
                    module: parts.filter(|part| part != "mod").collect(),
                    ..File::default()
                };
                file.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
                (file.module.clone(), file)
            });
        // The last two are the binary's.
        let is_module = |name: &Name| {
            !name.contains(&"tests".into())
                && !["lib", "main", "libfuzzer"].contains(&name[0].as_str())
        };
        Self(files.filter(|(name, _)| is_module(name)).collect())
    }

    /// The file that defines what `path` names in `module`, if it is in this crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Name> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let child = [module, std::slice::from_ref(first)].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "super" => self.resolve(&module[..module.len() - 1], rest),
            "self" | "*" => self.resolve(module, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            _ if self.0.get(module)?.own.contains(first) => Some(module.to_vec()),
            _ => {
                let file = &self.0[module];
                let imports = file.exports.iter().chain(&file.uses);
                imports.filter(|import| import[0] != *first).find_map(|import| {
                    let (last, before) = import.split_last()?;
                    let is_local = ["crate", "super", "self"].contains(&import[0].as_str())
                        || file.own.contains(&import[0]);
                    let defines_it =
                        |from: Name| self.0.get(&from).is_some_and(|it| it.own.contains(first));
                    let is_it = is_local
                        && (last == first
                            || last == "*" && self.resolve(module, before).is_some_and(defines_it));
                    is_it.then(|| self.resolve(module, &[before, path].concat()))?
                })
            }
        }
    }

    /// For each file, the others that it uses. A folder's `mod.rs` counts for what it defines.
    fn imports(&self) -> BTreeMap<&Name, BTreeSet<Name>> {
        let used = |file: &File| {
            let others = file.uses.iter().filter_map(|path| self.resolve(&file.module, path));
            let has_code = |name: &Name| {
                let is_child = |item: &String| {
                    self.0.contains_key(&[name.clone(), vec![item.clone()]].concat())
                };
                self.0.get(name).is_some_and(|other| !other.own.iter().all(is_child))
            };
            others.filter(|other| *other != file.module && has_code(other)).collect()
        };
        self.0.iter().map(|(name, file)| (name, used(file))).collect()
    }
}

fn doc(name: &str) -> String {
    std::fs::read_to_string(in_repository("docs").join(name)).unwrap()
}

#[test]
fn a_module_uses_only_those_above_it_in_the_architecture_page() {
    let page = doc("architecture.md");
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| ")?.split(" |").next());
    let order: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |name: &Name| {
        order
            .iter()
            .position(|it| *it == name[0])
            .unwrap_or_else(|| panic!("{} is not listed", name[0]))
    };
    let code = Crate::read();
    let imports = code.imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > imports.len());
    let upward =
        imports.iter().flat_map(|(&file, used)| used.iter().map(move |other| (file, other)));
    let upward = upward.filter(|(file, other)| rank(other) > rank(file));
    let upward = Vec::from_iter(
        upward.map(|(file, other)| format!("{} uses {}", file.join("/"), other.join("/"))),
    );
    assert!(upward.is_empty(), "{}", upward.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let code = Crate::read();
    let imports = code.imports();
    let mut circular = Vec::new();
    for (&file, used) in &imports {
        // Each file that is reached, with the import through which it first was.
        let mut reached: BTreeMap<&Name, &Name> = BTreeMap::new();
        let mut pending = Vec::from_iter(used.iter().map(|other| (other, other)));
        while let Some((next, first)) = pending.pop() {
            if reached.insert(next, first).is_none() {
                pending.extend(imports[next].iter().map(|other| (other, first)));
            }
        }
        circular.extend(
            reached.get(file).map(|first| format!("{} uses {}", file.join("/"), first.join("/"))),
        );
    }
    assert!(circular.is_empty(), "{}", circular.join("\n"));
}

#[test]
fn the_table_of_permitted_differences_is_that_of_the_code() {
    let rows = RULES.iter().map(|rule| {
        let scope = match rule.scope {
            Scope::Platform(platform) => format!("`{platform}`"),
            Scope::AcrossPlatforms => "platforms".into(),
            Scope::Unstable => "any two runs ‡".into(),
            Scope::AnyTwoRuns => "any two runs".into(),
        };
        let end = match rule.fix {
            Fix::None => String::new(),
            Fix::Release(major, minor) => format!(", before Kotlin {major}.{minor}"),
            Fix::Feature(feature) => format!(", without the feature `{feature}`"),
            Fix::RangeChecks => ", without range checks".into(),
        };
        let mark = if rule.is_known_bug { " †" } else { "" };
        format!("| `{}`{mark} | {scope}{end} | {} |\n", rule.name, rule.reason)
    });
    let table =
        format!("| Rule | May differ | Why |\n|---|---|---|\n{}\n", String::from_iter(rows));
    assert!(
        doc("oracles.md").contains(&table),
        "docs/oracles.md should have this table:\n\n{table}"
    );
}
