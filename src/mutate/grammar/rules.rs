//! The grammar's rules, as the build script found them in the grammar's crate.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let json = include_str!(concat!(env!("OUT_DIR"), "/grammar.json"));
    serde_json::from_str::<Grammar>(json).expect("a tree-sitter grammar").with_heights()
});

#[derive(Debug, Deserialize)]
pub struct Grammar {
    pub rules: BTreeMap<String, Rule>,
    #[serde(skip)]
    heights: BTreeMap<String, usize>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Rule {
    Blank,
    String {
        value: String,
    },
    Pattern {
        value: String,
    },
    /// Another rule, or a token of the grammar's hand-written scanner.
    Symbol {
        name: String,
    },
    Seq {
        members: Vec<Rule>,
    },
    Choice {
        members: Vec<Rule>,
    },
    Repeat {
        content: Box<Rule>,
    },
    Repeat1 {
        content: Box<Rule>,
    },
    #[serde(alias = "IMMEDIATE_TOKEN")]
    Token {
        content: Box<Rule>,
    },
    /// `value` is the kind of node that the content becomes.
    Alias {
        content: Box<Rule>,
        value: String,
    },
    /// What only guides the parser.
    #[serde(alias = "PREC_LEFT", alias = "PREC_RIGHT", alias = "PREC_DYNAMIC", alias = "FIELD")]
    Prec {
        content: Box<Rule>,
    },
}

impl Grammar {
    fn with_heights(mut self) -> Self {
        self.heights = self.rules.keys().map(|name| (name.clone(), usize::MAX)).collect();
        loop {
            let lower = self.rules.iter().map(|(name, rule)| (name.clone(), self.height(rule)));
            let lower: BTreeMap<String, usize> = lower.collect();
            if lower == self.heights {
                return self;
            }
            self.heights = lower;
        }
    }

    /// How many rules deep its shallowest derivation is.
    pub fn height(&self, rule: &Rule) -> usize {
        match rule {
            Rule::Blank | Rule::String { .. } | Rule::Pattern { .. } | Rule::Repeat { .. } => 0,
            Rule::Symbol { name } => self.heights.get(name).map_or(0, |h| h.saturating_add(1)),
            Rule::Seq { members } => members.iter().map(|m| self.height(m)).max().unwrap_or(0),
            Rule::Choice { members } => members.iter().map(|m| self.height(m)).min().unwrap_or(0),
            Rule::Repeat1 { content }
            | Rule::Token { content }
            | Rule::Alias { content, .. }
            | Rule::Prec { content } => self.height(content),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_are_those_of_the_parser_and_all_can_end() {
        let language = tree_sitter::Language::from(tree_sitter_kotlin::LANGUAGE);
        let ids =
            (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_named(id));
        let json = include_str!(concat!(env!("OUT_DIR"), "/grammar.json"));
        for kind in ids.filter_map(|id| language.node_kind_for_id(id)) {
            assert!(json.contains(&format!("\"{kind}\"")), "{kind}");
        }
        assert!(GRAMMAR.heights.len() > 150 && GRAMMAR.heights.values().all(|&h| h < 20));
    }
}
