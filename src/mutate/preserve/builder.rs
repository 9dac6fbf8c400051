//! A mutant in the making: nested patches to the parent's text, and the helpers that they use.

use super::forms::form::{ARGUMENTS, Form, Helper, PARAMETERS, Slot, TYPE, expand};
use super::sites::site::{Code, Site};
use super::words::{fresh_number, words};
use crate::mutate::Mutant;
use crate::mutate::revision::{Patch, apply_patches};
use crate::syntax::{Platform, Platforms, Program, Span, Token, TokenKind, lex};
use std::collections::{BTreeMap, BTreeSet};

const FILE_DIRECTIVE: &str = "// FILE: ";

/// What the placeholders of a template stand for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fillings<'a> {
    pub ty: &'a str,
    pub parameters: &'a str,
    pub arguments: &'a str,
}

#[derive(Debug)]
pub struct MutantBuilder<'a> {
    program: &'a Program,
    head: &'static str,
    /// Of two with one span the later lies outside, and of two insertions it comes first.
    patches: Vec<Patch>,
    /// The numbers that end a name, such as the 2 of `pass_2`.
    taken: BTreeSet<u32>,
    /// The number in the names of each helper that a file has got.
    helpers: BTreeMap<(usize, String), u32>,
    imports: BTreeSet<(usize, String)>,
    declarations: BTreeMap<usize, String>,
    /// Where new declarations go, if not at the end of their file.
    declare_at: Option<usize>,
    platforms: Platforms,
    needs_features: bool,
}

impl<'a> MutantBuilder<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            head: "",
            patches: Vec::new(),
            taken: words(program.text()).filter_map(|word| fresh_number(word.text)).collect(),
            helpers: BTreeMap::new(),
            imports: BTreeSet::new(),
            declarations: BTreeMap::new(),
            declare_at: None,
            platforms: program.targeted_platforms(),
            needs_features: false,
        }
    }

    pub fn add(&mut self, patch: Patch) {
        let index = if patch.edit.span.is_empty() { 0 } else { self.patches.len() };
        self.patches.insert(index, patch);
    }

    /// Puts `head` before everything else.
    pub fn start_with(&mut self, head: &'static str) {
        self.head = head;
    }

    pub fn kinds(&self) -> BTreeSet<String> {
        self.patches.iter().filter_map(|patch| Some(patch.step.as_ref()?.0.clone())).collect()
    }

    /// Says that the steps of this kind cannot be undone alone.
    pub fn entangle(&mut self, kind: &str) {
        let is_one = |it: &&mut Patch| it.step.as_ref().is_some_and(|(own, _)| own == kind);
        self.patches.iter_mut().filter(is_one).for_each(|it| *it = it.clone().entangled());
    }

    /// Whether `span` lies in text that is gone.
    pub fn has_replaced(&self, span: Span) -> bool {
        self.patches
            .iter()
            .any(|Patch { edit, .. }| edit.kept.is_none() && edit.span.contains(span))
    }

    pub fn is_untouched(&self, span: Span) -> bool {
        !self.patches.iter().any(|patch| patch.edit.span.overlaps(span))
    }

    /// About the size that the mutant has so far.
    pub fn size(&self) -> usize {
        let changed = self.patches.iter().map(|patch| patch.edit.added());
        let declared = self.declarations.values().map(String::len);
        self.program.text().len() + changed.chain(declared).sum::<usize>()
    }

    /// A number that makes any name fresh when it follows an underscore.
    pub fn fresh_number(&mut self) -> u32 {
        let number = (1..u32::MAX).find(|number| !self.taken.contains(number)).unwrap_or_default();
        self.taken.insert(number);
        number
    }

    /// Adds top-level `code` to the file that holds `offset`.
    pub fn declare(&mut self, offset: usize, code: &str) {
        self.declarations.entry(self.file_at(offset)).or_default().push_str(code);
    }

    /// In a program of one file, puts new declarations at `offset`, before any text inserted there.
    pub fn declare_at(&mut self, offset: usize) {
        self.declare_at = Some(offset);
    }

    /// Puts `forms` round `site`, the first outermost.
    pub fn wrap(&mut self, site: &Site, forms: &[&Form]) {
        let Some(innermost) = forms.last() else { return };
        let mut code = site.code;
        let is_statement = matches!(code, Code::Assignment | Code::Statement);
        if is_statement && forms.iter().any(|form| form.slot() != Slot::Statement) {
            let as_expression = Patch::around(site.span, "when { else -> { ", "; Unit } }");
            self.add(as_expression.step(&site.kind(innermost), &innermost.name));
            code = Code::Loose;
        }
        for (depth, form) in forms.iter().enumerate().rev() {
            let fillings = Fillings { ty: &site.ty, ..Fillings::default() };
            let (before, after) = self.fill(form, site.span.start, fillings);
            // Each layer suits the bare code and the bare site, so that any of them can be undone.
            let (open, close) = match (code, form.slot()) {
                (Code::Fragile, _) | (Code::Loose, Slot::Operand) => ("(", ")"),
                (Code::Statement, _) => ("", "; Unit"),
                _ => ("", ""),
            };
            let (mut before, mut after) = (before + open, format!("{close}{after}"));
            if site.needs_parentheses || !form.is_tight() {
                (before, after) = (format!("({before}"), format!("{after})"));
            }
            let place = depth.checked_sub(1).map_or(site.place, |outer| &forms[outer].name);
            self.add(Patch::around(site.span, before, after).step(&site.kind(form), place));
        }
    }

    /// The text either side of `#E` for a use of `form` at `offset`, whose file gets its helpers.
    pub fn fill(&mut self, form: &Form, offset: usize, fillings: Fillings) -> (String, String) {
        self.platforms = self.platforms.intersection(form.platforms);
        self.needs_features |= !form.features.is_empty();
        let mut numbers: BTreeMap<&str, u32> = BTreeMap::new();
        for helper in &form.helpers {
            self.provide(helper, offset);
            numbers.extend(self.numbers(helper, offset));
        }
        let own = self.fresh_number();
        let fill = |name: &str, after: &str| match name {
            TYPE => type_before(fillings.ty, after),
            PARAMETERS => fillings.parameters.into(),
            ARGUMENTS => fillings.arguments.into(),
            _ => format!("{name}_{}", numbers.get(name).unwrap_or(&own)),
        };
        (expand(&form.before, fill), expand(&form.after, fill))
    }

    fn provide(&mut self, helper: &Helper, offset: usize) {
        let file = self.file_at(offset);
        self.imports.extend(helper.imports.iter().map(|import| (file, import.clone())));
        let key = (file, helper.name.clone());
        if !helper.code.is_empty() && !self.helpers.contains_key(&key) {
            let number = self.fresh_number();
            self.helpers.insert(key, number);
            let numbers = self.numbers(helper, offset);
            let code = expand(&helper.code, |name, _| format!("{name}_{}", numbers[name]));
            self.declare(offset, &code);
        }
    }

    /// The number of each name that `helper` sees. The first helper to mention a name owns it.
    fn numbers<'h>(&self, helper: &'h Helper, offset: usize) -> BTreeMap<&'h str, u32> {
        let mut numbers = BTreeMap::new();
        for owner in helper.uses.iter().map(|used| &**used).chain([helper]) {
            let number = self.helpers.get(&(self.file_at(offset), owner.name.clone()));
            for name in &owner.names {
                numbers.entry(name.as_str()).or_insert(number.copied().unwrap_or_default());
            }
        }
        numbers
    }

    fn file_at(&self, offset: usize) -> usize {
        self.program.file_at(offset).unwrap_or_default()
    }

    /// The mutant; it has all of `features` if a form needs any. `None` if patches clash.
    pub fn finish(mut self, mutator: &str, features: &BTreeSet<&str>) -> Option<Mutant> {
        for (file, import) in std::mem::take(&mut self.imports) {
            let present = self.program.slice(self.program.files()[file].span);
            if !present.lines().any(|line| line.trim() == import) {
                let import = import + "\n";
                // Each file that is cut off may hold a form that needs it.
                let cuts =
                    self.patches.iter_mut().filter(|it| it.edit.text.contains(FILE_DIRECTIVE));
                cuts.filter(|it| it.step.is_some()).for_each(|cut| cut.edit.text += &import);
                self.add(Patch::insert(start_of_imports(self.program, file)?, import));
            }
        }
        for (file, code) in std::mem::take(&mut self.declarations) {
            let offset = self.declare_at.unwrap_or(self.program.files()[file].span.end);
            self.add(Patch::insert(offset, format!("\n{code}")));
        }
        self.add(Patch::insert(0, self.head));
        let (edited, steps) = apply_patches(self.program.text(), &self.patches, mutator)?;
        (edited.placements.len() == self.patches.len()).then_some(())?;
        let mut text = edited.text;
        let flags = self.program.flags();
        let missing = features.iter().filter(|name| !flags.features.contains_key(**name));
        let missing: String = missing.map(|name| format!(" +{name}")).collect();
        if self.needs_features && !missing.is_empty() {
            text += &format!("// LANGUAGE:{missing}\n");
        }
        for lost in self.program.targeted_platforms().without(self.platforms).iter() {
            let backend = match lost {
                Platform::Native => "NATIVE",
                Platform::Jvm => "JVM_IR",
                Platform::Js => "JS_IR",
                Platform::Wasm => "WASM",
            };
            text += &format!("// DONT_TARGET_EXACT_BACKEND: {backend}\n");
        }
        Some(Mutant { program: Program::parse(text).ok()?, steps, model: None })
    }
}

/// `ty` as it must be written before `after`.
fn type_before(ty: &str, after: &str) -> String {
    let is_compound = ty.contains("->") || ty.contains('&');
    match after.chars().next() {
        Some('?' | '.') if is_compound => format!("({ty})"),
        Some('?') => ty.trim_end_matches('?').into(),
        _ => ty.into(),
    }
}

/// The first offset of a file after its annotations and its package.
fn start_of_imports(program: &Program, file: usize) -> Option<usize> {
    let tokens = lex(program.text(), program.files()[file].span);
    let mut lines =
        tokens.iter().filter(|it| it.starts_line && it.depth == 0 && it.kind != TokenKind::Close);
    let is_header =
        |line: &Token| line.is("package") || program.text()[line.start..].starts_with("@file:");
    lines.find(|line| !is_header(line)).map(|line| line.start)
}
