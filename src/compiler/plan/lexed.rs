//! What one file's tokens say of its package, its `box` and the names that move with it.

use crate::mutate::HELPERS_PACKAGE;
use crate::syntax::{Token, dotted_name, tokenize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The first words of packages that are not a program's own.
const LIBRARY_ROOTS: [&str; 12] = [
    HELPERS_PACKAGE,
    "kotlin",
    "kotlinx",
    "java",
    "javax",
    "jdk",
    "sun",
    "com",
    "org",
    "platform",
    "helpers",
    "cnames",
];

/// Where `box` is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EntryPoint {
    pub package: Vec<String>,
    /// Only reflection can call a private one.
    pub is_private: bool,
}

/// Offsets are into one file's text.
#[derive(Clone, Default)]
pub struct Edits {
    /// Where a file without a package header can take one.
    pub header: Option<usize>,
    /// Where names start that the prefix goes before.
    pub names: Vec<usize>,
    pub jvm_only: Vec<Range<usize>>,
}

pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The index of the first token after the file's annotations.
    header: usize,
    pub package: Vec<&'a str>,
}

/// The program's own packages, with the words at the top level of each.
pub type Packages<'a> = BTreeMap<&'a [&'a str], BTreeSet<&'a str>>;

impl<'a> Lexed<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut file = Self { tokens: tokenize(text), header: 0, package: Vec::new() };
        while file.is_at(file.header, &["@", "file", ":"]) {
            file.header += 3;
            file.header += (2 * file.name_at(file.header).len()).saturating_sub(1);
            if file.is_at(file.header, &["("]) || file.is_at(file.header, &["["]) {
                let inside = file.tokens[file.header + 1..].iter().take_while(|t| t.depth > 0);
                file.header += inside.count() + 2;
            }
        }
        if file.is_at(file.header, &["package"]) {
            file.package = file.name_at(file.header + 1);
        }
        file
    }

    fn is_at(&self, index: usize, texts: &[&str]) -> bool {
        let tokens = self.tokens.get(index..index + texts.len());
        tokens.is_some_and(|tokens| tokens.iter().map(|token| &token.text).eq(texts))
    }

    fn name_at(&self, index: usize) -> Vec<&'a str> {
        dotted_name(self.tokens.get(index..).unwrap_or_default())
    }

    /// Whether an imported name follows this token. Java may have `static` between.
    fn starts_import(&self, index: usize) -> bool {
        let is_static = |at: usize| self.is_at(at, &["import", "static"]);
        self.is_at(index, &["import"]) && !is_static(index) || index > 0 && is_static(index - 1)
    }

    pub fn has_sequence(&self, texts: &[&str]) -> bool {
        (0..self.tokens.len()).any(|index| self.is_at(index, texts))
    }

    pub fn entry_point(&self) -> Option<EntryPoint> {
        let index = (0..self.tokens.len())
            .find(|&at| self.tokens[at].depth == 0 && self.is_at(at, &["fun", "box", "(", ")"]))?;
        Some(EntryPoint {
            package: self.package.iter().map(|&word| word.into()).collect(),
            is_private: index > 0 && self.is_at(index - 1, &["private"]),
        })
    }

    /// The first tokens of names in code that start with one of the program's packages.
    pub fn qualified_uses(&self, packages: &Packages) -> Vec<Token<'a>> {
        let is_use = |&index: &usize| {
            let continues_a_name = match self.tokens[index - 1].text {
                "." => index < 2 || !self.is_at(index - 2, &["."]),
                ":" => index >= 2 && self.is_at(index - 2, &[":"]),
                before => before == "package" || self.starts_import(index - 1),
            };
            let name = if continues_a_name { Vec::new() } else { self.name_at(index) };
            (1..name.len()).any(|length| {
                packages.get(&name[..length]).is_some_and(|words| words.contains(name[length]))
            })
        };
        (1..self.tokens.len()).filter(is_use).map(|index| self.tokens[index]).collect()
    }

    /// The names of the classes that it declares at its top level.
    pub fn classes(&self) -> impl Iterator<Item = &'a str> {
        let is_class = |it: &&[Token]| {
            it[0].depth == 0 && ["class", "object", "interface", "enum"].contains(&it[0].text)
        };
        self.tokens.windows(2).filter(is_class).filter_map(|pair| pair[1].word())
    }

    /// A library's packages can have any name, so a program that has one gives `root_classes`: those
    /// in its own root package.
    pub fn edits(&self, packages: &Packages, root_classes: Option<&BTreeSet<&str>>) -> Edits {
        let mut edits = Edits::default();
        if self.package.is_empty() {
            let after_annotations = self.tokens.last().map(|last| last.end());
            edits.header = self.tokens.get(self.header).map(|t| t.start).or(after_annotations);
        } else {
            edits.names.push(self.tokens[self.header + 1].start);
        }
        edits.names.extend(self.qualified_uses(packages).iter().map(|token| token.start));
        for (index, token) in self.tokens.iter().enumerate() {
            let is_import = token.depth == 0 && self.starts_import(index);
            let name =
                if is_import || token.text == "@" { self.name_at(index + 1) } else { continue };
            if name == ["JvmInline"] || name == ["kotlin", "jvm", "JvmInline"] {
                edits.jvm_only.push(token.start..self.tokens[index + 2 * name.len() - 1].end());
            } else if is_import {
                let is_of_root = name.first().is_some_and(|first| match root_classes {
                    Some(classes) => classes.contains(first) || !self.is_at(index + 2, &["."]),
                    None => !LIBRARY_ROOTS.contains(first),
                });
                if is_of_root || packages.keys().any(|it| !it.is_empty() && name.starts_with(it)) {
                    edits.names.push(self.tokens[index + 1].start);
                }
            }
        }
        edits.names.sort_unstable();
        edits
    }
}
