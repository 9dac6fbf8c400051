//! The language constructs in a program, and grouping reduced programs by them.

use super::outline::{BlockKind, Declaration, Kind, Outline};
use crate::syntax::{Language, Program};
use std::collections::BTreeSet;

/// The most telling first. Signatures hold these names, so they must not change.
const TELLING: &[&str] = &[
    "context parameter",
    "value class",
    "local delegated property",
    "bound reference",
    "spread",
    "tailrec",
    "fun interface",
    "suspend",
    "class delegation",
    "delegated property",
    "inner class",
    "local class",
    "callable reference",
    "unsigned",
    "reified",
    "crossinline",
    "noinline",
    "default lambda",
    "default argument",
    "vararg",
    "inline function",
    "object expression",
    "local function",
    "anonymous function",
    "do-while",
    "finally",
    "try",
    "break or continue",
    "safe call",
    "elvis",
    "destructuring",
    "lateinit",
    "const",
    "enum",
    "sealed",
    "data class",
    "annotation class",
    "secondary constructor",
    "init block",
    "companion",
    "object",
    "accessor",
    "operator",
    "type alias",
    "range",
    "for",
    "while",
    "when",
    "type test",
    "cast",
    "Nothing",
    "floating point",
    "array",
    "Java",
    "modules",
];

/// Constructs that most programs have, and that a reduction leaves or drops by chance.
const EVERYDAY: &[&str] = &[
    "string template",
    "compound assignment",
    "increment",
    "indexing",
    "named argument",
    "inheritance",
    "extension",
    "generics",
    "lambda",
    "nullable type",
];

/// Two reduced programs of one kind are taken for one bug from this similarity on.
pub const SAME_BUG: f64 = 0.6;
const EVERYDAY_WEIGHT: f64 = 0.3;

/// The telling constructs of a program, or with none, its everyday ones.
pub fn constructs(program: &Program) -> Vec<&'static str> {
    let present = all_constructs(&Outline::new(program));
    let among = |names: &[&'static str]| {
        Vec::from_iter(names.iter().copied().filter(|n| present.contains(n)))
    };
    Some(among(TELLING)).filter(|telling| !telling.is_empty()).unwrap_or_else(|| among(EVERYDAY))
}

/// What a reduced program is made of: its constructs and the library names that it uses.
#[derive(Debug, Clone, Default)]
pub struct Makeup(BTreeSet<String>);

impl Makeup {
    pub fn of(program: &Program) -> Self {
        let outline = Outline::new(program);
        let declared: BTreeSet<&str> =
            outline.binders().into_iter().map(|name| outline.text(name)).collect();
        let is_library_call = |&token: &usize| {
            let is_used = [".", "?.", "::"].contains(&outline.before(token))
                || outline.text(token + 1) == "(";
            let keywords =
                ["if", "while", "for", "when", "catch", "return", "get", "set", "fun", "context"];
            let name = outline.text(token);
            outline.is_word(token)
                && is_used
                && !declared.contains(name)
                && !keywords.contains(&name)
        };
        let calls =
            outline.all().filter(is_library_call).map(|token| format!("{}()", outline.text(token)));
        Self(all_constructs(&outline).into_iter().map(String::from).chain(calls).collect())
    }

    /// From 0 to 1: halfway between the share of both programs and the share of the smaller one that
    /// they have in common. A reduction that got stuck early still holds all that a better one does.
    pub fn similarity(&self, other: &Self) -> f64 {
        let weight =
            |name: &String| if TELLING.contains(&name.as_str()) { 1.0 } else { EVERYDAY_WEIGHT };
        let total = |makeup: &Self| makeup.0.iter().map(weight).sum::<f64>();
        let shared: f64 = self.0.intersection(&other.0).map(weight).sum();
        let (own, others) = (total(self), total(other));
        if shared == 0.0 {
            return f64::from(u8::from(own + others == 0.0));
        }
        (shared / (own + others - shared) + shared / own.min(others)) / 2.0
    }

    pub fn is_same_bug(&self, other: &Self) -> bool {
        self.similarity(other) >= SAME_BUG
    }
}

fn all_constructs(outline: &Outline) -> BTreeSet<&'static str> {
    let mut found: BTreeSet<&str> =
        outline.all().filter_map(|token| at_token(outline, token)).collect();
    for declaration in &outline.declarations {
        found.extend(of_declaration(outline, declaration));
    }
    for block in &outline.blocks {
        found.extend(match block.kind {
            BlockKind::Lambda => Some("lambda"),
            BlockKind::File(Language::Java) => Some("Java"),
            _ => None,
        });
        let has_accessor =
            !block.is_code() && block.statements.iter().any(|s| outline.is_accessor(s.clone()));
        found.extend(has_accessor.then_some("accessor"));
    }
    found.extend((outline.program.modules().len() > 1).then_some("modules"));
    found
}

fn at_token(outline: &Outline, token: usize) -> Option<&'static str> {
    let (before, text, next) =
        (outline.before(token), outline.text(token), outline.text(token + 1));
    let follows_operand =
        outline.is_word(token.wrapping_sub(1)) || [")", "]", "\"", "}"].contains(&before);
    Some(match (outline.kind(token), text) {
        (Kind::Text, _) => return None,
        (Kind::Literal, _) if text.starts_with('\'') => return None,
        (Kind::Literal, _) if text.ends_with(['u', 'U']) || text.to_lowercase().ends_with("ul") => {
            "unsigned"
        }
        (Kind::Literal, _)
            if text.contains('.') || (text.ends_with('f') && !text.starts_with("0x")) =>
        {
            "floating point"
        }
        (_, "::") if next == "class" => return None,
        (_, "::") => {
            let is_type = before.starts_with(char::is_uppercase) || before == ">" || before == "?";
            let has_receiver = outline.span(token.saturating_sub(1)..token).end
                == outline.span(token..token).start;
            let is_value = follows_operand || outline.kind(token.wrapping_sub(1)) == Kind::Literal;
            if has_receiver && is_value && !is_type {
                "bound reference"
            } else {
                "callable reference"
            }
        }
        (_, "*") if ["(", ",", "="].contains(&before) && ![">", ","].contains(&next) => "spread",
        (_, "context") if next == "(" => "context parameter",
        (_, "value" | "inline") if next == "class" => "value class",
        (_, "data") if next == "class" => "data class",
        (_, "annotation") if next == "class" => "annotation class",
        (_, "inner") if next == "class" => "inner class",
        (_, "fun") if next == "interface" => "fun interface",
        (_, "fun") if next == "(" => "anonymous function",
        (_, "object") if before == "companion" => "companion",
        (_, "object") if next == ":" || next == "{" => "object expression",
        (_, "val" | "var" | "for")
            if next == "(" && (text != "for" || outline.is(token + 2, "(")) =>
        {
            "destructuring"
        }
        (_, "constructor") if outline.starts_line(token) || before == "{" => {
            "secondary constructor"
        }
        (_, "init") if next == "{" => "init block",
        (_, "get") if next == "(" && outline.text(token + 3) == "=" && before != "fun" => {
            "accessor"
        }
        (_, "inline") => "inline function",
        (_, "do") => "do-while",
        (_, "break" | "continue") => "break or continue",
        (_, "?.") => "safe call",
        (_, "?:") => "elvis",
        (_, "?") if before != "as" => "nullable type",
        (_, "typealias") => "type alias",
        (_, ".." | "..<" | "until" | "downTo") => "range",
        (_, "is") => "type test",
        (_, "as") => "cast",
        (_, "$" | "${") => "string template",
        (_, "+=" | "-=" | "*=" | "/=" | "%=") => "compound assignment",
        (_, "++" | "--") => "increment",
        (_, "[") => "indexing",
        (_, "=")
            if outline.is_word(token.wrapping_sub(1))
                && ["(", ","].contains(&outline.text(token.wrapping_sub(2))) =>
        {
            "named argument"
        }
        (_, "Double" | "Float") => "floating point",
        (Kind::Word, _)
            if ["UInt", "ULong", "UShort", "UByte"]
                .iter()
                .any(|u| text.to_lowercase().contains(&u.to_lowercase())) =>
        {
            "unsigned"
        }
        (Kind::Word, _) if text.ends_with("Array") || text.ends_with("rrayOf") => "array",
        (_, "array" | "range" | "cast" | "spread" | "unsigned" | "accessor" | "elvis") => {
            return None;
        }
        _ => return TELLING.iter().copied().find(|&keyword| keyword == text),
    })
}

fn of_declaration(outline: &Outline, declaration: &Declaration) -> Vec<&'static str> {
    let keyword = outline.text(declaration.keyword);
    let is_local = outline.blocks[declaration.block].is_code();
    let is_property = keyword == "val" || keyword == "var";
    let delegates = outline.find(declaration.tokens.clone(), "by").is_some();
    let parameters = outline.parameters(declaration).into_iter();
    let defaults: Vec<usize> =
        parameters.filter_map(|parameter| outline.find(parameter, "=")).collect();
    let has = [
        (is_local && keyword == "fun" && declaration.name.is_some(), "local function"),
        (is_local && keyword == "class", "local class"),
        (delegates && is_property && is_local, "local delegated property"),
        (delegates && is_property && !is_local, "delegated property"),
        (delegates && !is_property, "class delegation"),
        (!defaults.is_empty(), "default argument"),
        (defaults.iter().any(|&equals| outline.is(equals + 1, "{")), "default lambda"),
        (!is_property && keyword != "fun" && !declaration.types.is_empty(), "inheritance"),
        (!declaration.receiver.is_empty(), "extension"),
        (declaration.type_parameters.is_some(), "generics"),
    ];
    has.into_iter().filter_map(|(is_present, name)| is_present.then_some(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(text: &str) -> Program {
        Program::parse(text).unwrap()
    }

    #[test]
    fn constructs_are_named_most_telling_first() {
        let text =
            "inline fun f(g: () -> Int = { val x by lazy { 1u }; 2 }) = h(*a, \"try\"::length)";
        assert_eq!(
            constructs(&program(text)),
            [
                "local delegated property",
                "bound reference",
                "spread",
                "unsigned",
                "default lambda",
                "default argument",
                "inline function"
            ]
        );
        assert_eq!(constructs(&program("fun <T> T.f() = 1")), ["extension", "generics"]);
    }

    #[test]
    fn leftovers_do_not_part_a_group_and_other_constructs_do() {
        let makeup = |text| Makeup::of(&program(text));
        let small = makeup("fun f(vararg x: UInt) = f(*g())");
        assert!(
            small.is_same_bug(&makeup("fun <T> T.k(vararg y: ULong) = try { k(*m()) } finally {}"))
        );
        assert!(!small.is_same_bug(&makeup("fun f(x: UInt) { for (i in x..x) continue }")));
        assert!(!makeup("fun f() = 5.rem(2)").is_same_bug(&makeup("fun f() = 5.shl(2)")));
    }
}
