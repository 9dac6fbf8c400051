//! Puts the construct of a permitted difference beside a bug, or round it.

use std::collections::BTreeMap;

#[derive(serde::Deserialize)]
pub struct Construct {
    #[serde(default)]
    declarations: String,
    beside: String,
    round: String,
}

/// By the name of the rule.
pub fn constructs() -> BTreeMap<String, Construct> {
    toml::from_str(include_str!("../../tests/fixtures/constructs.toml")).expect("valid constructs")
}

impl Construct {
    /// Two programs that call the `box` of `bug`, each with the name of its placement.
    pub fn crossed_with(&self, bug: &str) -> [(&'static str, String); 2] {
        // Output that cannot be loaded is a bug without being called.
        let call = if bug.contains("fun box()") { "buggy()" } else { "\"OK\"" };
        let bug = bug.replace("fun box()", "fun buggy()");
        let bodies = [
            ("beside", format!("{}\nreturn BUG", self.beside)),
            ("round", format!("return {}", self.round)),
        ];
        bodies.map(|(placement, body)| {
            let added = format!("fun box(): String {{\n{body}\n}}\n{}\n", self.declarations);
            (placement, format!("{bug}\n{}", added.replace("BUG", call)))
        })
    }
}
