//! Writing parts of a file without its comments, which cost size and may look like directives.

use crate::syntax::{Span, lex};

/// The tokens that are wanted, on their lines and with their indentation.
pub fn code_of(text: &str, is_wanted: impl Fn(usize) -> bool) -> String {
    let (mut code, mut end) = (String::new(), 0);
    let tokens = lex(text, Span::new(0, text.len()));
    for token in tokens.into_iter().filter(|token| is_wanted(token.start)) {
        match text[end..token.start].rsplit_once('\n') {
            _ if code.is_empty() => {}
            Some((_, line)) => code.extend(["\n", &line[..line.len() - line.trim_start().len()]]),
            None if end < token.start => code.push(' '),
            None => {}
        }
        code.push_str(token.text);
        end = token.end();
    }
    code + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_strings_stay() {
        let text = "/** a */\n\nfun f() = // FILE: b\n  /* c */ \"\"\"x\n\n // ${1 /* d */}\"\"\"";
        assert_eq!(code_of(text, |_| true), "fun f() =\n  \"\"\"x\n\n // ${1 }\"\"\"\n");
    }
}
