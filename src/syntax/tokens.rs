//! Just enough of the lexer's tokens to find names. Unlike the grammar, it takes any text.

use super::Span;
use super::lexer::{Kind, is_name_part, lex};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// A word, with its backticks, a number or one other character. A string is its quotes and templates.
    pub text: &'a str,
    pub start: usize,
    /// How many brackets, strings and templates are open round it.
    pub depth: usize,
}

impl<'a> Token<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// The identifier or keyword that it is, without backticks.
    pub fn word(self) -> Option<&'a str> {
        self.text.starts_with(|c| c == '`' || is_name_part(c)).then(|| self.text.trim_matches('`'))
    }
}

/// The tokens of Kotlin text, without comments, characters and the literal parts of strings.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut lexed = Vec::new();
    lex(text, Span::new(0, text.len()), &mut lexed);
    let (mut tokens, mut depth) = (Vec::new(), 0);
    for token in lexed {
        let (start, whole) = (token.span.start, &text[token.span.range()]);
        let nests = whole != "<" && whole != ">";
        match token.kind {
            Kind::Text => {}
            Kind::Literal if whole.starts_with('\'') => {}
            Kind::Symbol => {
                let characters = whole.match_indices(|character| character != '$');
                tokens.extend(characters.map(|(at, text)| Token {
                    text,
                    start: start + at,
                    depth,
                }));
            }
            kind => {
                depth -= usize::from(nests && matches!(kind, Kind::Close(_)));
                tokens.push(Token { text: whole, start, depth });
                depth += usize::from(nests && matches!(kind, Kind::Open(_)));
            }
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
