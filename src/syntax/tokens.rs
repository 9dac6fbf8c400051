//! Reading names from tokens.

use super::Span;
use super::lexer::{Token, TokenKind, lex};

/// The tokens of the code in `text`: no characters, no literal parts of strings, and each symbol
/// one character long, so that a dot is a dot also in `?.`.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for token in lex(text, Span::new(0, text.len())) {
        match token.kind {
            TokenKind::Text => {}
            TokenKind::Literal if token.text.starts_with('\'') => {}
            TokenKind::Symbol => {
                let characters = token.text.match_indices(|character| character != '$');
                tokens.extend(characters.map(|(at, text)| Token {
                    text,
                    start: token.start + at,
                    ..token
                }));
            }
            _ => tokens.push(token),
        }
    }
    tokens
}

/// The words of the dotted name that `tokens` start with.
pub fn dotted_name<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut words = Vec::new();
    for pair in tokens.chunks(2) {
        let Some(word) = pair[0].word() else { break };
        words.push(word);
        if pair.get(1).is_none_or(|dot| dot.text != ".") {
            break;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let shown =
            tokenize(text).into_iter().map(|token| format!("{}{}", token.text, token.depth));
        shown.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_literals_hide_their_text() {
        assert_eq!(shown("a /* /* { */ b */ '{' '\\'' // c\n`d {`"), "a0 `d {`0");
        assert_eq!(shown(r#""a\"${ b("}") }" c"#), r#""0 ${1 b2 (2 "3 "3 )2 }1 "0 c0"#);
        assert_eq!(shown(r#""$a.b \$c $1""#), r#""0 a1 "0"#);
        assert_eq!(shown(r#""""\"""" a"#), r#""""0 """0 a0"#);
    }

    #[test]
    fn unfinished_text_is_taken() {
        for text in ["'", "'\\", "'\\é", "`", "\"\\", "/*é", "}})", "\"${"] {
            assert!(tokenize(text).iter().all(|token| token.end() <= text.len()), "{text}");
        }
    }
}
