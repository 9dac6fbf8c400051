//! The parts of a declaration.

use super::{BlockKind, Outline, Tokens};
use std::collections::BTreeSet;

/// Every `usize` but `block` is a token.
#[derive(Debug, Clone)]
pub struct Declaration {
    /// From its first annotation to the end of its last accessor.
    pub tokens: Tokens,
    /// Index into [`Outline::blocks`].
    pub block: usize,
    /// `fun`, `val`, `var`, `class`, `interface`, `object`, `typealias` or `import`.
    pub keyword: usize,
    pub name: Option<usize>,
    pub type_parameters: Option<usize>,
    /// An extension's receiver type with its dot.
    pub receiver: Tokens,
    pub parameters: Option<usize>,
    /// The result type or the supertypes, without the colon.
    pub types: Tokens,
    /// What follows `=`.
    pub value: Option<Tokens>,
    pub body: Option<usize>,
}

pub fn is_modifier(word: &str) -> bool {
    const MODIFIERS: &str = "abstract actual annotation companion const crossinline data enum expect \
        external final infix inline inner internal lateinit noinline open operator override private \
        protected public reified sealed static suspend tailrec value vararg";
    MODIFIERS.split(' ').any(|modifier| modifier == word)
}

/// The first token that is no modifier, annotation or list of context parameters.
pub(super) fn after_modifiers(outline: &Outline, tokens: Tokens) -> usize {
    let mut token = tokens.start;
    while token < tokens.end {
        token = match (outline.text(token), outline.text(token + 1)) {
            ("@", _) => outline.after_annotation(token),
            ("context", "(") if outline.skip(token + 1) == tokens.end => {
                if !outline.is_word(tokens.end) {
                    break;
                }
                tokens.end
            }
            ("context", "(") => outline.skip(token + 1),
            ("fun", "interface") => token + 1,
            (word, _) if is_modifier(word) => token + 1,
            _ => break,
        };
    }
    token
}

pub(super) fn all(outline: &Outline) -> Vec<Declaration> {
    let mut declarations: Vec<Declaration> = Vec::new();
    for (index, block) in outline.blocks.iter().enumerate() {
        let first_here = declarations.len();
        for statement in &block.statements {
            match declarations[first_here..].last_mut() {
                Some(property) if !block.is_code() && outline.is_accessor(statement.clone()) => {
                    property.tokens.end = statement.end;
                }
                _ => declarations.extend(parse(outline, statement.clone(), index)),
            }
        }
    }
    declarations.sort_by_key(|declaration| declaration.tokens.start);
    declarations
}

fn parse(outline: &Outline, tokens: Tokens, block: usize) -> Option<Declaration> {
    let keyword = after_modifiers(outline, tokens.clone());
    let word = outline.text(keyword);
    let is_classifier = ["class", "interface", "object", "typealias"].contains(&word);
    let is_literal =
        word == "object" && !outline.is_word(keyword + 1) && outline.before(keyword) != "companion";
    let is_declaration = is_classifier || ["fun", "val", "var", "import"].contains(&word);
    if keyword >= tokens.end || is_literal || !is_declaration {
        return None;
    }
    let rest = keyword + 1..tokens.end;
    let first_of = |from: usize, stops: &[&str]| {
        let mut tokens = outline.outermost(from..tokens.end);
        tokens.find(|&token| stops.contains(&outline.text(token))).unwrap_or(rest.end)
    };
    let head_end = first_of(rest.start, &[":", "=", "{", "by", "where", "get"]);
    let is_list = |token: usize| {
        outline.opens(token, "(") && ![".", "?.", "?"].contains(&outline.text(outline.skip(token)))
    };
    let head_end =
        if word == "fun" { first_of(rest.start, &[":", "=", "{", "where"]) } else { head_end };
    let parameters = outline.outermost(rest.start..head_end).find(|&token| is_list(token));
    let name = if is_classifier { rest.start } else { parameters.unwrap_or(head_end) - 1 };
    let name = Some(name).filter(|&name| rest.contains(&name) && outline.is_word(name));
    let angle = if is_classifier { keyword + 2 } else { keyword + 1 };
    let type_parameters = outline.opens(angle, "<").then_some(angle);
    let receiver_start = type_parameters.map_or(rest.start, |angle| outline.skip(angle));
    let has_receiver = !is_classifier && word != "import";
    let types_end = first_of(head_end, &["=", "{", "where", "get"]);
    let types_end =
        if is_classifier { types_end } else { types_end.min(first_of(head_end, &["by"])) };
    let after_where =
        first_of(types_end.min(first_of(head_end, &["by"])), &["=", "{", "by", "get"]);
    let last = outline.outermost(rest.clone()).last().filter(|&last| outline.opens(last, "{"));
    let value = outline.is(after_where, "=").then_some(after_where + 1..tokens.end);
    Some(Declaration {
        block,
        keyword,
        name,
        type_parameters,
        receiver: receiver_start..name.filter(|_| has_receiver).unwrap_or(0).max(receiver_start),
        parameters: parameters.filter(|_| word == "fun" || word == "class"),
        types: if outline.is(head_end, ":") { head_end + 1..types_end } else { head_end..head_end },
        body: last.filter(|_| value.is_none() && (is_classifier || word == "fun")),
        value: value.filter(|value| !value.is_empty()),
        tokens,
    })
}

impl<'a> Outline<'a> {
    /// The token after the annotation that starts with the `@` at `at`.
    pub fn after_annotation(&self, at: usize) -> usize {
        let mut token = self.skip(at + 1);
        let touches = |token: usize| self.span(token..token).start == self.span(at..token).end;
        while [".", ":"].contains(&self.text(token)) && touches(token) {
            token = self.skip(token + 1);
        }
        if self.opens(token, "(") && touches(token) { self.skip(token) } else { token }
    }

    pub fn is_accessor(&self, statement: Tokens) -> bool {
        ["get", "set", "field"].contains(&self.text(after_modifiers(self, statement)))
    }

    pub fn parameters(&self, declaration: &Declaration) -> Vec<Tokens> {
        declaration.parameters.map(|open| self.items(self.inside(open))).unwrap_or_default()
    }

    /// The name of a parameter or a type parameter.
    pub fn parameter_name(&self, parameter: Tokens) -> usize {
        self.find(parameter.clone(), ":").unwrap_or(parameter.end).saturating_sub(1)
    }

    /// The tokens that bring in a name: of declarations, parameters, loop variables and enum entries.
    pub fn binders(&self) -> BTreeSet<usize> {
        let own = self.declarations.iter().filter(|own| !self.is(own.keyword, "import"));
        let mut binders: BTreeSet<usize> = own.clone().filter_map(|own| own.name).collect();
        let mut lists: Vec<Tokens> =
            own.filter_map(|own| own.type_parameters).map(|open| self.inside(open)).collect();
        for block in &self.blocks {
            lists.push(block.header.start..block.header.end.saturating_sub(1));
            if let (BlockKind::Enum, Some(entries)) = (block.kind, block.statements.first())
                && after_modifiers(self, entries.clone()) == entries.start
            {
                binders.extend(self.items(entries.clone()).iter().map(|entry| entry.start));
            }
        }
        for open in self.all().filter(|&token| self.opens(token, "(")) {
            let inside = self.inside(open);
            match self.before(open) {
                "for" => lists.push(inside.start..self.find(inside, "in").unwrap_or(open)),
                "val" | "var" => lists.push(inside),
                "when" if self.is(open + 1, "val") => drop(binders.insert(open + 2)),
                _ => lists.extend(self.items(inside).into_iter().filter(|item| {
                    self.find(item.clone(), ":").is_some_and(|colon| self.is_word(colon - 1))
                })),
            }
        }
        let items = lists.into_iter().flat_map(|list| self.items(list));
        binders.extend(items.map(|item| self.parameter_name(item)));
        let keywords = ["object", "fun", "val", "var", "init", "_"];
        binders.retain(|&token| self.is_word(token) && !keywords.contains(&self.text(token)));
        binders
    }
}
