//! Syntax colouring by tokens. It needs no compiler.

use crate::syntax::{Span, Token, TokenKind, lex};

const KEYWORDS: &str = "abstract actual as break by catch class companion const constructor \
    continue crossinline do else enum expect false final finally for fun if import in infix init \
    inline interface internal is lateinit noinline null object open operator override package \
    private protected public reified return sealed super suspend tailrec this throw true try \
    typealias val var vararg when where while";
/// These are common names too, so they are keywords only before `class` or `object`.
const CLASS_MODIFIERS: [&str; 4] = ["annotation", "data", "inner", "value"];

/// A piece of a line, with its CSS class; plain text has the empty class.
pub type Piece<'a> = (&'static str, &'a str);

/// The lines of `text`, each as pieces that add up to it.
pub fn lines(text: &str) -> Vec<Vec<Piece<'_>>> {
    let mut lines = vec![vec![]];
    for (class, piece) in pieces(text.trim_end()) {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                lines.push(vec![]);
            }
            if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                line.push((class, part));
            }
        }
    }
    lines
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let tokens = lex(text, Span::new(0, text.len()));
    let (mut pieces, mut done) = (Vec::new(), 0);
    let mut rest = &tokens[..];
    while let [first, ..] = rest {
        let (class, count) = classify(rest);
        let end = rest[count - 1].end();
        pieces.extend(gap(&text[done..first.start]));
        pieces.push((class, &text[first.start..end]));
        (done, rest) = (end, &rest[count..]);
    }
    pieces.extend(gap(&text[done..]));
    pieces
}

/// Between tokens there are only spaces and comments.
fn gap(text: &str) -> [Piece<'_>; 3] {
    let (before, rest) = text.split_at(text.len() - text.trim_start().len());
    let (comments, after) = rest.split_at(rest.trim_end().len());
    [("", before), ("comment", comments), ("", after)]
}

/// The class of the piece that `tokens` start with, and how many of them it takes.
fn classify(tokens: &[Token]) -> (&'static str, usize) {
    let (first, next) = (tokens[0], tokens.get(1).filter(|next| next.kind == TokenKind::Word));
    let starts_class = next.is_some_and(|next| ["class", "object"].contains(&next.text));
    match first.kind {
        _ if first.opens_string() => {
            let inside = tokens[1..].iter().take_while(|token| token.depth > first.depth);
            ("string", tokens.len().min(inside.count() + 2))
        }
        TokenKind::Literal if first.text.starts_with('\'') => ("string", 1),
        TokenKind::Literal => ("number", 1),
        _ if first.text == "@" && next.is_some_and(|next| next.start == first.end()) => {
            ("annotation", 2)
        }
        _ if starts_class && CLASS_MODIFIERS.contains(&first.text) => ("keyword", 2),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == first.text) => ("keyword", 1),
        _ if first.text.starts_with(char::is_uppercase) => ("type", 1),
        _ => ("", 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> String {
        let mark = |&(class, text): &Piece| match class {
            "" => text.to_owned(),
            _ => format!("[{class} {text}]"),
        };
        let lines: Vec<String> = lines(text).iter().map(|l| l.iter().map(mark).collect()).collect();
        lines.join("\n")
    }

    #[test]
    fn tells_the_kinds_of_token_apart() {
        assert_eq!(
            marked("@A value class V(val value: Int = 1..2) // if"),
            "[annotation @A] [keyword value class] [type V]([keyword val] value: [type Int] = \
             [number 1]..[number 2]) [comment // if]"
        );
    }

    #[test]
    fn keywords_in_strings_and_names_are_not_keywords() {
        assert_eq!(
            marked(r#"`in x` valid "if ${f("//")} \"" '"'"#),
            r#"`in x` valid [string "if ${f("//")} \""] [string '"']"#
        );
    }

    #[test]
    fn a_token_may_span_lines() {
        assert_eq!(marked("/* a\n\nb */ x"), "[comment /* a]\n\n[comment b */] x");
    }

    #[test]
    fn unfinished_tokens_lose_no_text() {
        for text in ["\"open", "/* é", "'", "\"\"\"a\nb", "`"] {
            let pieces = pieces(text).into_iter().map(|(_, piece)| piece);
            assert_eq!(pieces.collect::<String>(), text);
        }
    }
}
