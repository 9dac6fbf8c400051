//! The words of a piece of Kotlin. Strings and comments count too, which errs on the safe side.

use crate::syntax::is_name_part;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl Word<'_> {
    /// Whether it follows a receiver and a dot.
    pub fn is_selected(&self) -> bool {
        ends_with_dot(self.before)
    }
}

/// A dot that selects a member, not the end of a range operator.
pub fn ends_with_dot(text: &str) -> bool {
    text.ends_with('.') && !text.ends_with("..")
}

pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = offset + text[offset..].find(is_name_part)?;
        offset = text[start..].find(|c| !is_name_part(c)).map_or(text.len(), |end| start + end);
        Some(Word { text: &text[start..offset], before: &text[..start], after: &text[offset..] })
    })
}

/// The number that ends a name such as `pass_2`.
pub fn fresh_number(name: &str) -> Option<u32> {
    name.rsplit_once('_')?.1.parse().ok()
}

pub fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|found| found.text == word)
}

/// Whether `word` occurs without an `@label` after it.
pub fn has_unlabelled(text: &str, word: &str) -> bool {
    words(text).any(|found| found.text == word && !found.after.starts_with('@'))
}

/// The `L` of each `return@L`, `this@L` and the like.
pub fn labels(text: &str) -> BTreeSet<String> {
    words(text).filter(|word| word.before.ends_with('@')).map(|word| word.text.into()).collect()
}

/// Whether `code` is surely one primary or postfix expression, which needs no parentheses anywhere.
pub fn is_tight(code: &str) -> bool {
    const LOOSE: [&str; 8] = ["if", "when", "try", "object", "fun", "throw", "return", "suspend"];
    if words(code)
        .next()
        .is_some_and(|first| first.before.is_empty() && LOOSE.contains(&first.text))
        || code.starts_with('{')
    {
        return false;
    }
    let mut depth = 0;
    code.char_indices().all(|(index, c)| {
        let is_outside = depth == 0;
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        match c {
            // Brackets in these could upset the count.
            '"' | '\'' | '/' => is_plain_string(code),
            _ if !is_outside => true,
            ' ' => code[index..].starts_with(" {"),
            _ => is_name_part(c) || "([{.#".contains(c),
        }
    }) && !code.contains("..")
        || is_plain_string(code)
}

fn is_plain_string(code: &str) -> bool {
    let content = code.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    content.is_some_and(|content| !content.contains('"'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_postfix_expressions_are_tight() {
        for code in ["a", "f(a + b).c[0]", "run { a ?: b }.c", "\"a + b\"", "1L"] {
            assert!(is_tight(code), "{code}");
        }
        let loose = ["a + b", "a<b", "-1", "1..2", "if(a) b else c", "{ a }", "f(')') + g('(')"];
        for code in loose.into_iter().chain(["\"a\" + \"b\"", "return", "a?.b", "::f"]) {
            assert!(!is_tight(code), "{code}");
        }
    }

    #[test]
    fn labels_are_told_from_plain_jumps() {
        let code = "if (a) break@outer else return@run this";
        assert_eq!(labels(code), ["outer".to_owned(), "run".to_owned()].into());
        assert!(has_unlabelled(code, "this") && !has_unlabelled(code, "break"));
    }
}
