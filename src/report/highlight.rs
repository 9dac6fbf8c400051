//! Syntax colouring by tokens. It needs no parse, since findings use syntax that no grammar knows yet.

use regex::Regex;
use std::sync::LazyLock;

/// Each token's CSS class and pattern; where two match, the earlier wins.
const TOKENS: [(&str, &str); 7] = [
    ("comment", r"//[^\n]*|/\*(?s:.*?)\*/"),
    (
        "string",
        r#""""(?s:.*?)"{3,}|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.[0-9a-fA-F]*|[^'\\\n])'"#,
    ),
    ("annotation", r"@\w+"),
    ("number", r"\b[0-9]\w*(?:\.[0-9]\w*)?"),
    (
        "keyword",
        r"\b(?:abstract|actual|as|break|by|catch|class|companion|const|constructor|continue|crossinline|do|else|enum|expect|false|final|finally|for|fun|if|import|in|infix|init|inline|interface|internal|is|lateinit|noinline|null|object|open|operator|override|package|private|protected|public|reified|return|sealed|super|suspend|tailrec|this|throw|true|try|typealias|val|var|vararg|when|where|while|(?:annotation|data|inner|value) +(?:class|object))\b",
    ),
    ("type", r"\b[A-Z]\w*"),
    ("", r"`[^`\n]+`|\w+"),
];

/// A piece of a line, with its CSS class; plain text has the empty class.
pub type Token<'a> = (&'static str, &'a str);

/// The lines of `text`, each as tokens that add up to it.
pub fn lines(text: &str) -> Vec<Vec<Token<'_>>> {
    let mut lines = vec![vec![]];
    for (class, piece) in tokens(text.trim_end()) {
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

fn tokens(text: &str) -> Vec<Token<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let groups = TOKENS.map(|(_, pattern)| format!("({pattern})"));
        Regex::new(&groups.join("|")).expect("valid pattern")
    });
    let mut tokens = Vec::new();
    let mut done = 0;
    for groups in PATTERN.captures_iter(text) {
        let mut kinds = TOKENS.iter().zip(groups.iter().skip(1));
        let token = kinds.find_map(|((class, _), found)| Some((*class, found?)));
        if let Some((class, found)) = token.filter(|(class, _)| !class.is_empty()) {
            tokens.extend([("", &text[done..found.start()]), (class, found.as_str())]);
            done = found.end();
        }
    }
    tokens.push(("", &text[done..]));
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> String {
        let mark = |&(class, text): &Token| match class {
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
            let pieces = tokens(text).into_iter().map(|(_, piece)| piece);
            assert_eq!(pieces.collect::<String>(), text);
        }
    }
}
