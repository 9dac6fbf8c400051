//! Kotlin's tokens, with their brackets paired. Any text has some.

use super::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number or a character.
    Literal,
    /// The plain part of a string.
    Text,
    Symbol,
    /// A bracket, a quote or `${`, with the index of the token that closes it.
    Open(usize),
    /// With the index of the token that opened it.
    Close(usize),
}

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

const LONG_SYMBOLS: [&str; 21] = [
    "===", "!==", "..<", "?.", "?:", "::", "->", "..", "!!", "==", "!=", "<=", ">=", "&&", "||",
    "++", "--", "+=", "-=", "*=", "/=",
];

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
    tokens: &'a mut Vec<Token>,
    /// The tokens that are still open, innermost last.
    open: Vec<usize>,
}

/// Appends the tokens of one file. A bracket without a partner is a mere symbol.
pub fn lex(text: &str, file: Span, tokens: &mut Vec<Token>) {
    let first = tokens.len();
    let text = &text[..file.end];
    let mut lexer = Lexer { text, at: file.start, starts_line: true, tokens, open: vec![] };
    while lexer.at < text.len() {
        match lexer.open.last().map(|&open| lexer.text_of(open)) {
            Some(quote) if quote.ends_with('"') => lexer.in_string(quote),
            _ => lexer.in_code(),
        }
    }
    pair_angle_brackets(text, tokens, first);
}

impl<'a> Lexer<'a> {
    fn text_of(&self, token: usize) -> &'a str {
        &self.text[self.tokens[token].span.range()]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let span = Span::new(self.at, self.at + length);
        self.tokens.push(Token { kind, span, starts_line: std::mem::take(&mut self.starts_line) });
        self.at = span.end;
    }

    fn push_open(&mut self, length: usize) {
        self.open.push(self.tokens.len());
        self.push(Kind::Symbol, length);
    }

    fn push_close(&mut self, opening: char, length: usize) {
        match self.open.last().copied().filter(|&open| self.text_of(open).ends_with(opening)) {
            Some(open) => {
                self.open.pop();
                self.tokens[open].kind = Kind::Open(self.tokens.len());
                self.push(Kind::Close(open), length);
            }
            None => self.push(Kind::Symbol, length),
        }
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
            '?' if rest.starts_with("?::") => self.push(Kind::Symbol, 1),
            '\'' => self.push(Kind::Literal, quoted_length(rest, '\'')),
            '`' => self.push(Kind::Word, quoted_length(rest, '`')),
            '0'..='9' => self.push(Kind::Literal, number_length(rest)),
            _ if is_name_part(first) => self.push(Kind::Word, run_length(rest, is_name_part)),
            _ => {
                let long = LONG_SYMBOLS.iter().chain(&["%="]).find(|long| rest.starts_with(**long));
                self.push(Kind::Symbol, long.map_or(first.len_utf8(), |long| long.len()));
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
                self.push(Kind::Text, offset);
            }
            match entry {
                None => self.push_close('"', closing.len()),
                Some(after) if after.starts_with('{') => self.push_open(marker.len() + 1),
                Some(after) => {
                    self.push(Kind::Symbol, marker.len());
                    self.push(Kind::Word, run_length(after, is_name_part));
                }
            }
            return;
        }
        self.push(Kind::Text, rest.len());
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

/// A `<` is a bracket if it follows a name closely and only types stand before its `>`.
fn pair_angle_brackets(text: &str, tokens: &mut [Token], first: usize) {
    let mut open: Vec<usize> = Vec::new();
    let mut parentheses = Vec::new();
    for index in first + 1..tokens.len() {
        let (before, token) = (tokens[index - 1], tokens[index]);
        let follows_name = before.kind == Kind::Word
            && (before.span.end == token.span.start
                || ["fun", "val", "var"].contains(&&text[before.span.range()]));
        match (token.kind, &text[token.span.range()]) {
            (Kind::Symbol, "<") if follows_name => open.push(index),
            (Kind::Symbol, ">") if open.last() > parentheses.last() => {
                let start = open.pop().unwrap_or_default();
                tokens[start].kind = Kind::Open(index);
                tokens[index].kind = Kind::Close(start);
            }
            (Kind::Open(_), "(") => parentheses.push(index),
            (Kind::Close(start), ")") => {
                parentheses.pop();
                open.retain(|&angle| angle < start);
            }
            (Kind::Word, _) => {}
            (Kind::Symbol, "," | "." | "?" | "?." | "*" | "->" | ":" | "@" | "&") => {}
            _ => open.clear(),
        }
    }
}
