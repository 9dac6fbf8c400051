//! The text that every writer of Kotlin needs: bodies, and the helpers that code calls.

use std::collections::HashSet;

/// A declaration, after the word by which code needs it.
pub type Helper = (&'static str, &'static str);

/// A delegate that holds its value.
pub const KEEPER: Helper = (
    "Keeper",
    "class Keeper<T>(private var item: T) {
    operator fun getValue(owner: Any?, property: Any?): T = item
    operator fun setValue(owner: Any?, property: Any?, new: T) { item = new }
}",
);

/// Where a suspended coroutine waits for its driver.
pub const PAUSED: Helper = ("paused", "var paused: Continuation<Unit>? = null");

/// The declarations of those `helpers` that `code` needs. One may need those after it.
pub fn needed_helpers(helpers: &[Helper], code: &str) -> String {
    let mut mentioned: HashSet<&str> = words(code).collect();
    let mut text = String::new();
    for (word, helper) in helpers {
        if mentioned.contains(word) {
            mentioned.extend(words(helper));
            text = format!("{helper}\n{text}");
        }
    }
    text
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric())
}

/// A body, with the space before it. A lone line stays on the line.
pub fn braced(lines: &[String]) -> String {
    braced_within(usize::MAX, lines)
}

/// The same, but a lone line of more than `width` bytes gets a line of its own.
pub fn braced_within(width: usize, lines: &[String]) -> String {
    match lines {
        [] => " {}".into(),
        [only] if only.len() <= width && !only.contains('\n') => format!(" {{ {only} }}"),
        _ => format!(" {{\n    {}\n}}", lines.join("\n").replace('\n', "\n    ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_brings_the_later_ones_that_it_needs_and_no_other() {
        let helpers = [("f", "fun f() = g()"), ("fg", "fun fg() = 0"), ("g", "fun g() = 1")];
        assert_eq!(needed_helpers(&helpers, "f()"), "fun g() = 1\nfun f() = g()\n");
        assert_eq!(needed_helpers(&helpers, "ff()"), "");
    }

    #[test]
    fn only_a_lone_line_that_fits_stays_on_the_line() {
        let lone = ["f()".to_owned()];
        assert_eq!((braced(&[]), braced(&lone)), (" {}".into(), " { f() }".into()));
        assert_eq!(braced_within(2, &lone), " {\n    f()\n}");
        assert_eq!(braced(&["if (a)\n    f()".into()]), " {\n    if (a)\n        f()\n}");
    }
}
