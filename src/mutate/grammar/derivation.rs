//! One random derivation from a rule. The rules say nothing of odds, names or blanks; this does.

use super::pattern;
use super::rules::{GRAMMAR, Rule};
use crate::mutate::Random;
use rand::Rng;
use rand::seq::IndexedRandom;

/// After so many rules a derivation takes the shortest way out.
const FUEL: std::ops::Range<usize> = 10..160;
const DEEPEST: usize = 40;

/// Few names, so that a use at times meets a declaration.
const NAMES: [&str; 5] = ["a", "b", "c", "f", "g"];
const TYPE_NAMES: [&str; 8] = ["A", "B", "T", "Any", "Int", "Int", "String", "List"];

const USUAL_WEIGHT: u32 = 10;
/// The weight of leaving out something optional, or of ending a repetition.
const BLANK_WEIGHT: u32 = 25;
/// Other weights, for the alternatives that start with one of these rules or tokens.
const WEIGHTS: [(u32, &[&str]); 4] = [
    // The grammar is more lenient here than the compiler's parser.
    (1000, &["."]),
    (
        100,
        &["function_body", "class_body", "statements", "control_structure_body", "=", "when_entry"],
    ),
    (40, &["_primary_expression", "_literal_constant", "simple_identifier", "_type_reference"]),
    (
        1,
        &[
            "annotation",
            "_statement_annotation",
            "type_modifiers",
            "getter",
            "setter",
            "destructuring_declaration",
            "multi_variable_declaration",
            "not_nullable_type",
            "spread_expression",
            "dynamic",
            "where",
            "type_constraints",
            ";",
        ],
    ),
];

/// The rules whose parts have no blanks between them, though they are no tokens.
const UNSPACED: [&str; 7] = [
    "string_literal",
    "_interpolation",
    "character_literal",
    "_uni_character_literal",
    "long_literal",
    "unsigned_literal",
    "_super_at",
];

pub struct Derivation<'a> {
    random: &'a mut Random,
    fuel: usize,
    depth: usize,
}

impl<'a> Derivation<'a> {
    pub fn of(name: &str, random: &'a mut Random) -> String {
        Self { fuel: random.random_range(FUEL), depth: 0, random }.symbol(name, true)
    }

    fn symbol(&mut self, name: &str, is_spaced: bool) -> String {
        if let Some(text) = self.word(name) {
            return text.into();
        }
        let Some(rule) = GRAMMAR.rules.get(name) else { return String::new() };
        // A hidden rule inside a string, such as an expression, has its blanks again.
        let is_spaced = !UNSPACED.contains(&name) && (is_spaced || name == "_expression");
        (self.fuel, self.depth) = (self.fuel.saturating_sub(1), self.depth + 1);
        let text = self.rule(rule, is_spaced);
        self.depth -= 1;
        text
    }

    /// Names, and the scanner's tokens, which have no rules.
    fn word(&mut self, name: &str) -> Option<&'static str> {
        let words: &[&str] = match name {
            "simple_identifier" | "_lexical_identifier" => &NAMES,
            "type_identifier" => &TYPE_NAMES,
            "label" => &["a@", "b@"],
            "_automatic_semicolon" => &["\n"],
            "_string_start" | "_string_end" => &["\""],
            "string_content" => &["OK", " ", "\\n"],
            "_interpolation_expression_start" => &["${"],
            "_interpolation_identifier_start" => &["$"],
            "_primary_constructor_keyword" => &["constructor"],
            _ => &[],
        };
        words.choose(self.random).copied()
    }

    fn rule(&mut self, rule: &Rule, is_spaced: bool) -> String {
        match rule {
            Rule::Blank => String::new(),
            Rule::String { value } => value.clone(),
            Rule::Pattern { value } => pattern::matching(value, self.random),
            Rule::Symbol { name } => self.symbol(name, is_spaced),
            Rule::Alias { value, .. } if value == "type_identifier" => {
                self.symbol(value, is_spaced)
            }
            Rule::Alias { content, .. } | Rule::Prec { content } => self.rule(content, is_spaced),
            Rule::Token { content } => self.rule(content, false),
            Rule::Seq { members } => self.sequence(members.iter(), is_spaced),
            Rule::Choice { members } => {
                let chosen = self.choose(members);
                self.sequence(chosen.into_iter(), is_spaced)
            }
            Rule::Repeat { content } | Rule::Repeat1 { content } => {
                let mut count = usize::from(matches!(rule, Rule::Repeat1 { .. }));
                // A repetition that starts with "." lengthens a name, and must not be favoured.
                let weight = Some(weight(content)).filter(|&weight| weight < 1000).unwrap_or(1);
                let weight = weight.min(2 * BLANK_WEIGHT);
                while !self.must_end() && self.random.random_ratio(weight, weight + BLANK_WEIGHT) {
                    count += 1;
                }
                self.sequence(std::iter::repeat_n(&**content, count), is_spaced)
            }
        }
    }

    fn must_end(&self) -> bool {
        self.fuel == 0 || self.depth > DEEPEST
    }

    fn choose<'r>(&mut self, members: &'r [Rule]) -> Option<&'r Rule> {
        let mut open: Vec<&Rule> = members.iter().collect();
        if self.must_end() {
            let least = members.iter().map(|member| GRAMMAR.height(member)).min();
            open.retain(|member| Some(GRAMMAR.height(member)) == least);
        }
        open.choose_weighted(self.random, |member| weight(member)).ok().copied()
    }

    fn sequence<'r>(&mut self, rules: impl Iterator<Item = &'r Rule>, is_spaced: bool) -> String {
        let mut text = String::new();
        for rule in rules {
            let next = self.rule(rule, is_spaced);
            if is_spaced && needs_blank(&text, &next) {
                text.push(' ');
            }
            text += &next;
        }
        text
    }
}

fn weight(rule: &Rule) -> u32 {
    match rule {
        Rule::Blank => BLANK_WEIGHT,
        Rule::String { value: word } | Rule::Symbol { name: word } => {
            let listed = WEIGHTS.iter().find(|(_, words)| words.contains(&word.as_str()));
            listed.map_or(USUAL_WEIGHT, |&(weight, _)| weight)
        }
        Rule::Seq { members } => members.first().map_or(USUAL_WEIGHT, weight),
        Rule::Alias { content, .. } | Rule::Prec { content } => weight(content),
        _ => USUAL_WEIGHT,
    }
}

fn needs_blank(before: &str, after: &str) -> bool {
    let is_negated_test = before.ends_with('!') && after.starts_with('i');
    !before.is_empty()
        && !after.is_empty()
        && !is_negated_test
        && !before.ends_with(['@', '(', '[', '.', '\n'])
        && !after.starts_with([')', ']', ',', '\n'])
        && after != "?"
}
