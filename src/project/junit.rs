//! JUnit's annotations, as those of `kotlin.test` that mean the same.

use regex::{Captures, Regex};
use std::sync::LazyLock;

/// A package, its annotation, and that of `kotlin.test`.
const EQUIVALENTS: [(&str, &str, &str); 8] = [
    ("org.junit", "Test", "Test"),
    ("org.junit", "Before", "BeforeTest"),
    ("org.junit", "After", "AfterTest"),
    ("org.junit", "Ignore", "Ignore"),
    ("org.junit.jupiter.api", "Test", "Test"),
    ("org.junit.jupiter.api", "BeforeEach", "BeforeTest"),
    ("org.junit.jupiter.api", "AfterEach", "AfterTest"),
    ("org.junit.jupiter.api", "Disabled", "Ignore"),
];

/// Whether a test runner calls the functions that have an annotation of this name.
pub fn is_for_runner(annotation: &str) -> bool {
    EQUIVALENTS.iter().any(|&(_, junit, kotlin)| annotation == junit || annotation == kotlin)
}

/// Only imports change.
pub fn as_kotlin_test(text: &str) -> String {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^import (org\.junit[\w.]*)\.(\w+|\*)(?: as (\w+))?;?$")
            .expect("valid pattern")
    });
    let translate = |found: &Captures| {
        let (package, name, alias) = (&found[1], &found[2], found.get(3).map(|it| it.as_str()));
        let known =
            EQUIVALENTS.iter().filter(|it| it.0 == package && (it.1 == name || name == "*"));
        let mut lines = Vec::from_iter(known.map(|(_, junit, kotlin)| {
            format!("import kotlin.test.{kotlin} as {}", alias.unwrap_or(junit))
        }));
        if lines.is_empty() || name == "*" {
            lines.push(found[0].into());
        }
        lines.join("\n")
    };
    IMPORT.replace_all(text, translate).into()
}
