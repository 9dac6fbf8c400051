//! Dividing tokens into blocks and statements.

use super::{Kind, Outline, Tokens};
use crate::syntax::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    File(Language),
    Class,
    Enum,
    When,
    /// The body of a function or a control structure.
    Body,
    Lambda,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: BlockKind,
    /// Without the braces.
    pub inside: Tokens,
    /// A lambda's parameters with their arrow.
    pub header: Tokens,
    /// Declarations, accessors and the branches of a `when` are statements too.
    pub statements: Vec<Tokens>,
}

impl Block {
    pub fn brace(&self) -> Option<usize> {
        (!matches!(self.kind, BlockKind::File(_))).then(|| self.inside.start - 1)
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, BlockKind::Body | BlockKind::Lambda)
    }

    /// From the first statement to the last.
    pub fn content(&self) -> Tokens {
        self.header.end..self.inside.end
    }
}

pub fn of_file(outline: &Outline, tokens: Tokens, language: Language) -> Vec<Block> {
    let mut blocks = vec![block(outline, BlockKind::File(language), tokens.clone())];
    for open in tokens.filter(|&token| outline.opens(token, "{")) {
        blocks.push(block(outline, kind_of(outline, open), outline.inside(open)));
    }
    blocks
}

fn block(outline: &Outline, kind: BlockKind, inside: Tokens) -> Block {
    let arrow =
        if kind == BlockKind::Lambda { lambda_arrow(outline, inside.clone()) } else { None };
    let header = inside.start..arrow.map_or(inside.start, |arrow| arrow + 1);
    let mut statements = Vec::new();
    let mut start = header.end;
    for token in outline.outermost(header.end..inside.end) {
        let is_semicolon = outline.is(token, ";");
        if is_semicolon || (outline.starts_line(token) && is_complete(outline, start..token)) {
            statements.extend((start < token).then_some(start..token));
            start = token + usize::from(is_semicolon);
        }
    }
    statements.extend((start < inside.end).then_some(start..inside.end));
    Block { kind, inside, header, statements }
}

/// The token before this one, or the start of the group that ends there.
fn previous(outline: &Outline, token: usize) -> Option<usize> {
    let before = token.checked_sub(1)?;
    Some(if let Kind::Close(open) = outline.kind(before) { open } else { before })
}

/// Reads backwards from the brace to the keyword that it belongs to.
fn kind_of(outline: &Outline, open: usize) -> BlockKind {
    let nearest = previous(outline, open).unwrap_or(open);
    let has_head = outline.opens(nearest, "(");
    match if has_head { outline.before(nearest) } else { outline.text(nearest) } {
        "when" => return BlockKind::When,
        "if" | "for" | "while" | "catch" if has_head => return BlockKind::Body,
        "else" | "do" | "try" | "finally" | "init" if !has_head => return BlockKind::Body,
        "->" if !has_head => return BlockKind::Body,
        _ => {}
    }
    let mut token = open;
    while let Some(before) = previous(outline, token) {
        let is_enclosing = outline.skip(before) > open;
        if is_enclosing || (outline.starts_line(token) && is_complete(outline, before..token)) {
            break;
        }
        token = before;
        match outline.text(token) {
            "class" if outline.before(token) == "enum" => return BlockKind::Enum,
            "class" if outline.before(token) != "::" => return BlockKind::Class,
            "interface" | "object" => return BlockKind::Class,
            "constructor" if outline.starts_line(token) => return BlockKind::Body,
            "fun" => return BlockKind::Body,
            "=" | "{" | ";" => break,
            _ => {}
        }
    }
    BlockKind::Lambda
}

fn lambda_arrow(outline: &Outline, inside: Tokens) -> Option<usize> {
    let mut is_in_type = false;
    for token in outline.outermost(inside) {
        match outline.text(token) {
            "->" if !(is_in_type && outline.before(token) == ")") => return Some(token),
            ":" => is_in_type = true,
            "," => is_in_type = false,
            "val" | "var" | "fun" | "class" | "object" | "as" | "is" => return None,
            "->" | "(" | "<" | "?" | "." => {}
            _ if outline.is_word(token) => {}
            _ => return None,
        }
    }
    None
}

/// Whether a line break after `tokens` ends a statement.
fn is_complete(outline: &Outline, tokens: Tokens) -> bool {
    let (Some(last), next) = (previous(outline, tokens.end), tokens.end) else { return false };
    if tokens.is_empty() {
        return false;
    }
    let first = outline.text(tokens.start);
    if first == "import" || first == "package" || outline.text(tokens.start + 1) == "file" {
        return first != "@" || outline.before(next) != ":";
    }
    let is_do_loop = outline.find(tokens.clone(), "do").is_some();
    let continues_after = match (outline.kind(last), outline.text(last)) {
        (Kind::Symbol, "*") => !matches!(outline.before(last), "." | "<"),
        (Kind::Symbol, symbol) => !matches!(symbol, "++" | "--" | "!!" | "?" | "]" | ")" | "}"),
        (Kind::Open(_), "(") => match outline.before(last) {
            "if" | "for" => true,
            "while" => !is_do_loop,
            _ => false,
        },
        // These can also name a variable.
        (_, "by" | "to") => {
            last > tokens.start
                && (outline.kind(last - 1) != Kind::Symbol || outline.is(last - 1, "!!"))
                && !["return", "by", "else", "in"].contains(&outline.before(last))
        }
        (_, word) => ["else", "do", "in", "is", "as", "try", "throw"].contains(&word),
    };
    let continues_before = match outline.text(next) {
        "." | "?." | "?:" | "&&" | "||" | ":" | "=" | "{" | "," | "->" => true,
        "as" | "by" | "where" | "catch" | "finally" => true,
        "else" => !matches!(outline.text(next + 1), "->"),
        "while" => is_do_loop && outline.find(tokens.clone(), "while").is_none(),
        _ => false,
    };
    !continues_after && !continues_before && !is_only_modifiers(outline, tokens)
}

/// A lone word such as `value` or `data` is more often a variable than a modifier.
fn is_only_modifiers(outline: &Outline, tokens: Tokens) -> bool {
    tokens.len() > 1 && super::declaration::after_modifiers(outline, tokens.clone()) >= tokens.end
}
