//! Kotlin's tokens, for code that has no compiler at hand. Any text has some.

use super::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// A number or a character.
    Literal,
    /// The plain part of a string.
    Text,
    Symbol,
    /// A bracket, a quote or `${`. Angle brackets are mere symbols.
    Open,
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// How many brackets, strings and templates are open round it.
    pub depth: usize,
    pub starts_line: bool,
}

impl<'a> Token<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.end())
    }

    /// The identifier or keyword that it is, without backticks.
    pub fn word(self) -> Option<&'a str> {
        (self.kind == TokenKind::Word).then(|| self.text.trim_matches('`'))
    }

    /// Whether it is this keyword or symbol, and not a string's text that looks like it.
    pub fn is(self, text: &str) -> bool {
        self.text == text && self.kind != TokenKind::Text
    }

    pub fn opens_string(self) -> bool {
        self.kind == TokenKind::Open && self.text.ends_with('"')
    }
}

const LONG_SYMBOLS: [&str; 22] = [
    "===", "!==", "..<", "?.", "?:", "::", "->", "..", "!!", "==", "!=", "<=", ">=", "&&", "||",
    "++", "--", "+=", "-=", "*=", "/=", "%=",
];

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
    tokens: Vec<Token<'a>>,
    /// The brackets and quotes that are still open, innermost last.
    open: Vec<&'a str>,
}

/// The tokens of a part of `text`, without comments.
pub fn lex(text: &str, part: Span) -> Vec<Token<'_>> {
    let text = &text[..part.end];
    let mut lexer = Lexer { text, at: part.start, starts_line: true, tokens: vec![], open: vec![] };
    while lexer.at < text.len() {
        match lexer.open.last() {
            Some(quote) if quote.ends_with('"') => lexer.in_string(quote),
            _ => lexer.in_code(),
        }
    }
    lexer.tokens
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let (text, starts_line) = (&self.rest()[..length], std::mem::take(&mut self.starts_line));
        self.tokens.push(Token { kind, text, start: self.at, depth: self.open.len(), starts_line });
        self.at += length;
    }

    fn push_open(&mut self, length: usize) {
        let text = &self.rest()[..length];
        self.push(TokenKind::Open, length);
        self.open.push(text);
    }

    fn push_close(&mut self, opening: char, length: usize) {
        let partner = self.open.pop_if(|open| open.ends_with(opening));
        self.push(if partner.is_some() { TokenKind::Close } else { TokenKind::Symbol }, length);
    }

    fn in_code(&mut self) {
        let rest = self.rest();
        let first = rest.chars().next().unwrap_or(' ');
        let dollars = run_length(rest, |c| c == '$');
        match first {
            _ if first.is_whitespace() => {
                self.starts_line |= first == '\n';
                self.at += first.len_utf8();
            }
            '/' if rest.starts_with("//") => self.at += run_length(rest, |c| c != '\n'),
            '/' if rest.starts_with("/*") => self.at += comment_length(rest),
            _ if rest[dollars..].starts_with("\"\"\"") => self.push_open(dollars + 3),
            _ if rest[dollars..].starts_with('"') => self.push_open(dollars + 1),
            '(' | '[' | '{' => self.push_open(1),
            ')' => self.push_close('(', 1),
            ']' => self.push_close('[', 1),
            '}' => self.push_close('{', 1),
            '?' if rest.starts_with("?::") => self.push(TokenKind::Symbol, 1),
            '\'' => self.push(TokenKind::Literal, quoted_length(rest, '\'')),
            '`' => self.push(TokenKind::Word, quoted_length(rest, '`')),
            '0'..='9' => self.push(TokenKind::Literal, number_length(rest)),
            _ if is_name_part(first) => self.push(TokenKind::Word, run_length(rest, is_name_part)),
            _ => {
                let long = LONG_SYMBOLS.iter().find(|long| rest.starts_with(**long));
                self.push(TokenKind::Symbol, long.map_or(first.len_utf8(), |long| long.len()));
            }
        }
    }

    fn in_string(&mut self, quote: &str) {
        let rest = self.rest();
        let closing = quote.trim_start_matches('$');
        let marker = "$".repeat((quote.len() - closing.len()).max(1));
        let is_raw = closing.len() == 3;
        let mut characters = rest.char_indices();
        while let Some((offset, character)) = characters.next() {
            let here = &rest[offset..];
            let closes = here.starts_with(closing) && !(is_raw && here.starts_with("\"\"\"\""));
            let entry = here.strip_prefix(&marker).filter(|after| {
                after.starts_with(|c: char| c == '{' || c == '_' || c.is_alphabetic())
            });
            if !closes && entry.is_none() {
                if character == '\\' && !is_raw {
                    characters.next();
                }
                continue;
            }
            if offset > 0 {
                self.push(TokenKind::Text, offset);
            }
            match entry {
                None => self.push_close('"', closing.len()),
                Some(after) if after.starts_with('{') => self.push_open(marker.len() + 1),
                Some(after) => {
                    self.push(TokenKind::Symbol, marker.len());
                    self.push(TokenKind::Word, run_length(after, is_name_part));
                }
            }
            return;
        }
        self.push(TokenKind::Text, rest.len());
    }
}

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn comment_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") if depth == 1 => return at + 2,
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// Of the quote alone if it is not closed on its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            '\n' => break,
            '\\' => drop(characters.next()),
            _ if character == quote => return offset + 1,
            _ => {}
        }
    }
    1
}

fn number_length(text: &str) -> usize {
    let mut length = run_length(text, is_name_part);
    loop {
        let (number, rest) = text.split_at(length);
        let is_exponent = number.ends_with(['e', 'E']) && !number.starts_with("0x");
        let after =
            rest.strip_prefix('.').or(rest.strip_prefix(['-', '+']).filter(|_| is_exponent));
        match after.filter(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            Some(after) => length += 1 + run_length(after, is_name_part),
            None => return length,
        }
    }
}
