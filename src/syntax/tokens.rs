//! Just enough lexing to find names. Unlike the grammar, it takes any text.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// A word, with its backticks, or one other character. A string is its quotes and templates.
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
        self.text.starts_with(|c| c == '`' || is_word_part(c)).then(|| self.text.trim_matches('`'))
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

const RAW_QUOTE: &str = "\"\"\"";

/// The tokens of Kotlin text, without comments and the literal parts of strings.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut open: Vec<&str> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let quote = open.last().copied().filter(|opener| opener.starts_with('"'));
        let (length, is_token) = match quote {
            Some(_) if is_named_entry(&text[..start], first) => in_code(rest, first),
            Some(quote) => in_string(rest, first, quote),
            None => in_code(rest, first),
        };
        let token = &rest[..length];
        if is_token {
            let closes = matches!(token, ")" | "]" | "}") || quote == Some(token);
            if closes {
                open.pop();
            }
            tokens.push(Token { text: token, start, depth: open.len() });
            if !closes && matches!(token, "(" | "[" | "{" | "${" | "\"" | RAW_QUOTE) {
                open.push(token);
            }
        }
        start += length;
    }
    tokens
}

/// Whether a string goes on with the name of a `$name` entry.
fn is_named_entry(before: &str, first: char) -> bool {
    let escapes =
        before.strip_suffix('$').map(|text| text.bytes().rev().take_while(|&b| b == b'\\'));
    escapes.is_some_and(|escapes| escapes.count() % 2 == 0)
        && is_word_part(first)
        && !first.is_numeric()
}

/// The length of what starts `rest`, and whether that is a token.
fn in_string(rest: &str, first: char, quote: &str) -> (usize, bool) {
    match first {
        '$' if rest.starts_with("${") => (2, true),
        // Of more than three quotes, the last three end a raw string.
        '"' if quote == RAW_QUOTE && rest.starts_with("\"\"\"\"") => (1, false),
        '"' if rest.starts_with(quote) => (quote.len(), true),
        '\\' if quote != RAW_QUOTE => (rest.chars().take(2).map(char::len_utf8).sum(), false),
        _ => (first.len_utf8(), false),
    }
}

fn in_code(rest: &str, first: char) -> (usize, bool) {
    let through = |skip: usize, end: char| {
        let after = rest.get(skip..).and_then(|after| after.lines().next()?.find(end));
        after.map_or(1, |offset| skip + offset + 1)
    };
    match first {
        '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
        '/' if rest.starts_with("/*") => (comment_length(rest.as_bytes()), false),
        '"' if rest.starts_with(RAW_QUOTE) => (RAW_QUOTE.len(), true),
        '\'' => (through(if rest.starts_with("'\\") { 3 } else { 1 }, '\''), false),
        '`' => (through(1, '`'), true),
        _ if is_word_part(first) => (rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()), true),
        _ => (first.len_utf8(), !first.is_whitespace()),
    }
}

/// Block comments nest.
fn comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = text.get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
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
