//! Delta debugging on plain text, for what the syntax tree cannot take apart: comments, code with
//! syntax errors, and other languages.

use crate::syntax::{Span, lex};
use anyhow::Result;

pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Each token with the spaces before it, and each stretch of comments.
pub fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let Ok(code) = str::from_utf8(text) else { return vec![text] };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for token in lex(code, Span::new(0, code.len())) {
        if !code[start..token.start].trim().is_empty() {
            pieces.push(&text[start..token.start]);
            start = token.start;
        }
        pieces.push(&text[start..token.end()]);
        start = token.end();
    }
    pieces.push(&text[start..]);
    pieces
}

/// Offers the text without ever shorter runs of its pieces, and goes on from each that is taken.
pub fn delete_runs(
    mut pieces: Vec<&[u8]>,
    mut offer: impl FnMut(Vec<u8>) -> Result<bool>,
) -> Result<()> {
    let mut length = pieces.len();
    while length > 0 {
        // From the end, since a use comes after its declaration.
        let mut end = pieces.len();
        while end > 0 {
            let start = end.saturating_sub(length);
            let is_taken = offer([&pieces[..start], &pieces[end..]].concat().concat())?;
            if is_taken {
                pieces.drain(start..end);
            }
            // A pair of brackets goes only together, wherever it starts.
            end = if is_taken || length > 2 { start } else { end - 1 };
        }
        length = if length == 3 { 2 } else { length / 2 };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_are_the_whole_text() {
        for text in [&b"/* a */ f(\"${x}\" // b\r\n'"[..], b"\xFF\n\xFE", b""] {
            assert_eq!(lines(text).concat(), text);
            assert_eq!(tokens(text).concat(), text);
        }
    }

    #[test]
    fn only_the_needed_pieces_are_left() {
        let mut best = vec![];
        let offer = |text: Vec<u8>| {
            let count = |byte| text.iter().filter(|&&it| it == byte).count();
            let is_taken = count(b'b') + count(b'e') == 2 && count(b'(') == count(b')');
            if is_taken {
                best = text;
            }
            Ok(is_taken)
        };
        delete_runs(tokens(b"a b() c d e f"), offer).unwrap();
        assert_eq!(best, b" b e");
    }
}
