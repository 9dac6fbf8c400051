//! A form: a Kotlin template that gives the value and effects of the code put into it.

use crate::mutate::preserve::words::{is_tight, words};
use crate::syntax::is_name_part;
use crate::syntax::{Platforms, WRONG_BRANCH};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A language version, as (major, minor).
pub type Version = (u32, u32);

/// The placeholders that are not fresh names.
pub const CODE: &str = "E";
pub const TYPE: &str = "T";
pub const PARAMETERS: &str = "PARAMETERS";
pub const ARGUMENTS: &str = "ARGUMENTS";

/// How far a form takes the code from where it was, nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Runs {
    /// In place, and the whole is a compile-time constant if the code is.
    Constant,
    InPlace,
    /// In a lambda that is inlined, so that jumps and suspend calls may leave it.
    Inlined,
    /// In another function.
    Closure,
    /// The code is a function's whole body.
    Body,
}

/// What a form puts round the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Brings {
    /// An implicit receiver or a context parameter.
    This,
    It,
    Loop,
    /// A critical section, in which nothing may suspend.
    Lock,
    Suspend,
    /// The body of an inline function.
    Inline,
    /// A class or an object, whose members may have the type of the code.
    #[value(skip)]
    Members,
}

/// What a form asks of a hole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Need {
    Reifiable,
    NonNull,
    Nullable,
    /// The type can follow `is`: none of its arguments is erased.
    Testable,
    /// The type is `Nothing`.
    Nothing,
    /// The type is neither `Nothing` nor `Nothing?`.
    Completes,
    /// The code has its type without an expected type.
    OwnType,
    /// Local functions and classes may be declared here.
    Declarations,
    /// A `var` or a delegated property may be declared here. The frontend rejects those anywhere
    /// in the subject of a `when`.
    #[value(skip)]
    Variables,
    /// Any suspend function may be called here.
    Suspend,
}

/// What the grammar allows where a template has `#E`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Statement,
    Expression,
    /// Only a postfix expression.
    Operand,
}

/// Top-level declarations that a form uses. A file gets them once.
#[derive(Debug, Default)]
pub struct Helper {
    /// Unique among helpers, and to the form for a form's own.
    pub name: String,
    pub imports: Vec<String>,
    pub code: String,
    /// The fresh names in `code`.
    pub names: BTreeSet<String>,
    /// The helpers that it needs, theirs first.
    pub uses: Vec<Arc<Helper>>,
}

/// The names that a program must leave to the standard library for a form to mean what it says.
#[derive(Debug, Default)]
pub struct Vocabulary {
    /// In the template, which sees local names and members too.
    pub at_hole: BTreeSet<String>,
    pub at_top_level: BTreeSet<String>,
    /// After a dot, where only an extension can take them over.
    pub selected: BTreeSet<String>,
}

#[derive(Debug)]
pub struct Form {
    pub name: String,
    /// `file:line`.
    pub origin: String,
    pub is_built_in: bool,
    pub runs: Runs,
    pub brings: BTreeSet<Brings>,
    pub needs: BTreeSet<Need>,
    /// The types that it takes, as written; empty for all.
    pub types: Vec<String>,
    pub since: Version,
    /// Language features that are off by default.
    pub features: Vec<String>,
    pub platforms: Platforms,
    pub weight: u32,
    /// The template, either side of `#E`.
    pub before: String,
    pub after: String,
    /// Each after those that it needs.
    pub helpers: Vec<Arc<Helper>>,
    pub vocabulary: Vocabulary,
}

impl Form {
    /// One that a mutator writes for a single use. It needs nothing and has no helpers.
    pub fn made_up(name: &str, before: String, after: String) -> Self {
        Self {
            name: name.into(),
            origin: String::new(),
            is_built_in: true,
            runs: Runs::InPlace,
            brings: Default::default(),
            needs: Default::default(),
            types: vec![],
            since: Default::default(),
            features: vec![],
            platforms: Platforms::ALL,
            weight: 1,
            before,
            after,
            helpers: vec![],
            vocabulary: Default::default(),
        }
    }

    pub fn slot(&self) -> Slot {
        let before = self.before.trim_end_matches(' ');
        let after = self.after.trim_start_matches(' ');
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let opens = before.ends_with(['(', '[', ',', ')', '{', ';', '\n'])
            || ["=", "->", "else", "return"].contains(&last_word)
            || last_word.starts_with("return@");
        let closes = after.is_empty()
            || after.starts_with([')', ']', ',', '}', ';', '\n'])
            || after.starts_with("else ");
        if before.ends_with(['{', ';']) && after.starts_with(['}', ';']) {
            Slot::Statement
        } else if opens && closes {
            Slot::Expression
        } else {
            Slot::Operand
        }
    }

    /// Whether the filled template needs no parentheses anywhere.
    pub fn is_tight(&self) -> bool {
        let mut code = without_signal(&format!("{}E{}", self.before, self.after));
        // A `<` straight after a name opens type arguments: forms put spaces round comparisons.
        while let Some(open) = code.match_indices('<').map(|(index, _)| index).next_back() {
            match code[open..].find('>').filter(|_| code[..open].ends_with(is_name_part)) {
                Some(length) => code.replace_range(open..=open + length, ""),
                None => code.replace_range(open..=open, "?"),
            }
        }
        is_tight(&code)
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        placeholders(&self.before).chain(placeholders(&self.after)).any(|name| name == placeholder)
    }
}

/// `code` without the message of its wrong branches, which holds neither names nor brackets.
fn without_signal(code: &str) -> String {
    code.replace(&format!("\"{WRONG_BRANCH}\""), "").replace(WRONG_BRANCH, "")
}

/// The `name` of each `#name`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    words(template).filter(|word| word.before.ends_with('#')).map(|word| word.text)
}

/// `template` with each `#name` replaced by what `fill` makes of the name and the text after it.
pub fn expand(template: &str, mut fill: impl FnMut(&str, &str) -> String) -> String {
    let (mut expanded, mut copied) = (String::new(), 0);
    for word in words(template).filter(|word| word.before.ends_with('#')) {
        expanded += &word.before[copied..word.before.len() - 1];
        expanded += &fill(word.text, word.after);
        copied = word.before.len() + word.text.len();
    }
    expanded + &template[copied..]
}

impl Vocabulary {
    pub fn of(template: &str, helpers: &[Arc<Helper>]) -> Self {
        const SOFT_KEYWORDS: [&str; 9] =
            ["it", "value", "get", "set", "field", "data", "inner", "init", "out"];
        let mut vocabulary = Self::default();
        let helpers = helpers.iter().map(|helper| (helper.code.as_str(), false));
        for (code, is_at_hole) in helpers.chain([(template, true)]) {
            for word in words(&without_signal(code)).filter(|word| !word.before.ends_with('#')) {
                if word.text == "by" {
                    let operators = ["getValue", "setValue", "provideDelegate"];
                    vocabulary.selected.extend(operators.map(String::from));
                } else if word.is_selected() {
                    vocabulary.selected.insert(word.text.into());
                } else if !SOFT_KEYWORDS.contains(&word.text) {
                    let Self { at_hole, at_top_level, .. } = &mut vocabulary;
                    if is_at_hole { at_hole } else { at_top_level }.insert(word.text.into());
                }
            }
        }
        vocabulary
    }
}
