//! The forms' helpers as one library, so that a campaign need not compile them with every mutant.

use super::form::{Helper, Version, expand, placeholders};
use super::format::Forms;
use crate::mutate::preserve::words::words;
use crate::syntax::{Platforms, Program, tokenize};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub const HELPERS_PACKAGE: &str = "tceforms";

struct Member {
    helper: Arc<Helper>,
    /// Matches its code with any numbers, and captures each fresh name in turn.
    pattern: Regex,
    /// What the library calls each name in its code.
    names: BTreeMap<String, String>,
}

/// Each helper comes after those that it needs.
#[derive(Default)]
pub struct HelperLibrary(Vec<Member>);

/// A program that takes its helpers from the library.
pub struct Lean {
    pub program: Program,
    /// Indices into the library.
    helpers: Vec<usize>,
}

impl HelperLibrary {
    /// The helpers of the built-in forms that compile everywhere with default flags.
    pub fn of(forms: &Forms, version: Version) -> Self {
        let plain = forms.all.iter().filter(|form| {
            form.is_built_in
                && form.since <= version
                && form.features.is_empty()
                && form.platforms == Platforms::ALL
        });
        let mut library = Self::default();
        for helper in plain.flat_map(|form| &form.helpers) {
            let member = library.member(helper).filter(|_| library.find(helper).is_none());
            library.0.extend(member);
        }
        library
    }

    fn find(&self, helper: &Helper) -> Option<usize> {
        self.0.iter().position(|it| it.helper.name == helper.name)
    }

    /// `None` if another module could not use it, or one that it needs.
    fn member(&self, helper: &Arc<Helper>) -> Option<Member> {
        let hides = |word: &str| ["private", "internal", "sealed"].contains(&word);
        if helper.code.trim().is_empty() || words(&helper.code).any(|word| hides(word.text)) {
            return None;
        }
        // As in a mutant, the first helper to mention a name owns it.
        let mut names = BTreeMap::new();
        let used = helper.uses.iter().filter(|it| !it.names.is_empty());
        let owners =
            used.map(|it| Some((it, self.find(it)?))).chain([Some((helper, self.0.len()))]);
        for (owner, number) in owners.collect::<Option<Vec<_>>>()? {
            for name in &owner.names {
                names.entry(name.clone()).or_insert_with(|| format!("{name}_h{number}"));
            }
        }
        let marked = expand(&helper.code, |name, _| format!("\0{name}\0"));
        let pieces = marked.split('\0').enumerate().map(|(at, piece)| match at % 2 {
            0 => regex::escape(piece),
            _ => format!("({piece}_[0-9]+)"),
        });
        let pattern = Regex::new(&format!("(?m)^{}", String::from_iter(pieces))).ok()?;
        Some(Member { helper: helper.clone(), pattern, names })
    }

    fn text_of(&self, chosen: impl Iterator<Item = usize> + Clone) -> String {
        let members = chosen.map(|index| &self.0[index]);
        let needed = members.clone().flat_map(|it| it.helper.uses.iter().chain([&it.helper]));
        let imports = BTreeSet::from_iter(needed.flat_map(|it| &it.imports));
        let imports = String::from_iter(imports.iter().map(|line| format!("{line}\n")));
        let code = members.map(|it| expand(&it.helper.code, |name, _| it.names[name].clone()));
        let code = String::from_iter(code);
        format!(
            "// MODULE: {HELPERS_PACKAGE}\n// FILE: {HELPERS_PACKAGE}.kt\npackage {HELPERS_PACKAGE}\n{imports}\n{code}"
        )
    }

    /// The whole library.
    pub fn program(&self) -> Option<Program> {
        Program::parse(self.text_of(0..self.0.len())).ok()
    }

    /// `None` unless the program is one file in the root package that has a helper, word for word.
    pub fn lean(&self, program: &Program) -> Option<Lean> {
        let text = program.text();
        let has_header = tokenize(text).first().is_none_or(|it| it.is("package") || it.is("@"));
        if has_header || !matches!(program.files(), [file] if file.span.len() == text.len()) {
            return None;
        }
        let (mut renamed, mut helpers, mut spans) = (HashMap::new(), Vec::new(), Vec::new());
        for (index, Member { helper, pattern, names }) in self.0.iter().enumerate() {
            // A second copy stays, since the program may tell the two apart.
            let Some(found) = pattern.captures(text) else { continue };
            let written = found.iter().skip(1).flatten().map(|word| word.as_str());
            let pairs = Vec::from_iter(written.zip(placeholders(&helper.code)));
            let is_right = |&(word, name): &(&str, &str)| match renamed.get(word) {
                Some(&new_name) => new_name == &names[name],
                None => !helper.uses.iter().any(|it| it.names.contains(name)),
            };
            if pairs.iter().all(is_right) && pairs.iter().all(|it| renamed_once(&pairs, it)) {
                renamed.extend(pairs.into_iter().map(|(word, name)| (word, &names[name])));
                helpers.push(index);
                spans.push(found.get(0)?.range());
            }
        }
        spans.sort_by_key(|span| span.start);
        let (mut rest, mut copied) = (String::new(), 0);
        for span in spans {
            rest += text.get(copied..span.start)?;
            copied = span.end;
        }
        rest += &text[copied..];
        let (mut lean, mut copied) = (format!("import {HELPERS_PACKAGE}.*\n"), 0);
        for word in words(&rest) {
            if let Some(new_name) = renamed.get(word.text) {
                lean.extend([&word.before[copied..], new_name]);
                copied = word.before.len() + word.text.len();
            }
        }
        let program = Program::parse(lean + &rest[copied..]).ok()?;
        (!helpers.is_empty()).then_some(Lean { program, helpers })
    }

    /// A program of two modules, which needs nothing else.
    pub fn standalone(&self, lean: &Lean) -> String {
        let library = self.text_of(lean.helpers.iter().copied());
        format!(
            "{library}\n// MODULE: main({HELPERS_PACKAGE})\n// FILE: main.kt\n{}",
            lean.program.text()
        )
    }
}

/// Whether every mention of this placeholder has become the same word.
fn renamed_once(pairs: &[(&str, &str)], (word, name): &(&str, &str)) -> bool {
    pairs.iter().all(|(other_word, other_name)| (word == other_word) == (name == other_name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn library() -> HelperLibrary {
        HelperLibrary::of(&Forms::load(&[]).unwrap(), (2, 4))
    }

    /// The first helper that needs no other, with this number in its names.
    fn helper(library: &HelperLibrary, number: u32) -> (String, String) {
        let Member { helper, .. } = library.0.iter().find(|it| it.helper.uses.is_empty()).unwrap();
        let name = placeholders(&helper.code).next().unwrap();
        (format!("{name}_{number}"), expand(&helper.code, |name, _| format!("{name}_{number}")))
    }

    fn lean(library: &HelperLibrary, text: &str) -> Option<Lean> {
        library.lean(&Program::parse(text).unwrap())
    }

    #[test]
    fn a_helper_moves_to_the_library_and_a_second_copy_stays() {
        let library = library();
        let [(first, moving), (second, staying)] = [3, 31].map(|it| helper(&library, it));
        let text = format!("val a = listOf(::{first}, ::{second})\n{moving}{staying}");
        let lean = lean(&library, &text).unwrap();
        let moved = first.replace("_3", "_h0");
        let expected =
            format!("import tceforms.*\nval a = listOf(::{moved}, ::{second})\n{staying}");
        assert_eq!(lean.program.text(), expected);
        let whole = Program::parse(library.standalone(&lean)).unwrap();
        assert!(whole.modules().len() == 2 && whole.text().contains(&moving.replace("_3", "_h0")));
    }

    #[test]
    fn a_changed_helper_stays_and_so_does_one_in_a_package() {
        let library = library();
        let (_, code) = helper(&library, 3);
        assert!(lean(&library, &code).is_some());
        assert!(lean(&library, &code.replacen('(', "( ", 1)).is_none());
        assert!(lean(&library, &format!("package a\n{code}")).is_none());
        assert!(
            lean(&library, &format!("// FILE: a.kt\n{code}// FILE: b.kt\nval b = 1")).is_none()
        );
    }
}
