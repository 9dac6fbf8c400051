//! What the compiler's test runner rewrites before it compiles a test.

use regex::Regex;
use std::sync::LazyLock;

/// `<!NAME, OTHER{tag}("argument")!>` and the closing `<!>`.
static DIAGNOSTIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<![A-Z](?:"(?:[^"\\\n]|\\.)*"|[^!"\n])*!>|<!>"#).expect("valid pattern")
});

/// Stands for the name of the backend, as a string. The helpers declare it for each platform.
pub const BACKEND_UNDER_TEST: &str = "helpers.BACKEND_UNDER_TEST";
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(helpers\.)?BACKEND_UNDER_TEST\b").expect("valid pattern"));

/// Strips diagnostic markup and spells out the placeholders. The compiler layer blanks
/// `@JvmInline` on the platforms that lack it.
pub fn expand(text: &str) -> String {
    let text = PLACEHOLDER.replace_all(text, BACKEND_UNDER_TEST);
    DIAGNOSTIC.replace_all(&text, "").replace("OPTIONAL_JVM_INLINE_ANNOTATION", "@JvmInline")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_code_stays() {
        let marked = r#"val x = <!A_B{JVM}, C("!>; \"")!>f()<!> + if (a <!b) 1 else 2"#;
        assert_eq!(expand(marked), "val x = f() + if (a <!b) 1 else 2");
    }
}
