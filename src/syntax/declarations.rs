//! The functions and classes of a file as its tokens show them, for code with no compiler at hand.

use super::{Edit, Language, Program, Span, Token, TokenKind, dotted_name, lex};

const MODIFIERS: [&str; 25] = [
    "public",
    "private",
    "protected",
    "internal",
    "abstract",
    "open",
    "final",
    "sealed",
    "enum",
    "annotation",
    "data",
    "value",
    "inner",
    "companion",
    "override",
    "suspend",
    "inline",
    "expect",
    "actual",
    "external",
    "operator",
    "infix",
    "tailrec",
    "const",
    "lateinit",
];
const KEYWORDS: [&str; 8] =
    ["fun", "class", "object", "interface", "val", "var", "typealias", "init"];

pub struct File<'a> {
    /// Into [`Program::files`].
    pub index: usize,
    pub tokens: Vec<Token<'a>>,
    /// As it is written.
    pub package: String,
    pub imports: Vec<Import<'a>>,
    pub declarations: Vec<Declaration<'a>>,
}

pub struct Import<'a> {
    pub path: Vec<&'a str>,
    /// The name that it brings in; `None` for a star.
    pub name: Option<&'a str>,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    Class,
    Object,
    Interface,
}

pub struct Declaration<'a> {
    pub kind: Kind,
    /// With its backticks.
    pub name: &'a str,
    pub span: Span,
    /// The words of their names.
    pub annotations: Vec<Vec<&'a str>>,
    modifiers: Vec<&'a str>,
    /// What stands between `fun` and the name: type parameters and a receiver, without spaces.
    pub receiver: String,
    /// The tokens of each parameter of a function or a primary constructor.
    pub parameters: Vec<Vec<Token<'a>>>,
    /// Their simple names.
    pub supertypes: Vec<&'a str>,
    pub members: Vec<Declaration<'a>>,
}

impl Declaration<'_> {
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn needs_arguments(&self) -> bool {
        let is_optional =
            |tokens: &Vec<Token>| tokens.iter().any(|it| it.is("=") || it.is("vararg"));
        !self.receiver.is_empty() || !self.parameters.iter().all(is_optional)
    }
}

pub fn files_of(program: &Program) -> Vec<File<'_>> {
    let kotlin = program.files().iter().enumerate().filter(|it| it.1.language == Language::Kotlin);
    kotlin.map(|(index, file)| File::new(index, lex(program.text(), file.span))).collect()
}

impl<'a> File<'a> {
    fn new(index: usize, tokens: Vec<Token<'a>>) -> Self {
        let mut file =
            Self { index, tokens, package: String::new(), imports: vec![], declarations: vec![] };
        for (at, token) in file.tokens.iter().enumerate().filter(|it| it.1.depth == 0) {
            if !token.is("package") && !token.is("import") {
                continue;
            }
            let path = dotted_name(&file.tokens[at + 1..]);
            let last = at + (2 * path.len()).saturating_sub(1);
            if token.is("package") {
                let parts = file.tokens.iter().take(last + 1).skip(at + 1);
                file.package = parts.map(|it| it.text).collect();
                continue;
            }
            let (name, last) = match file.tokens.get(last + 1..last + 3) {
                Some([dot, _]) if dot.is(".") => (None, last + 2),
                Some([keyword, alias]) if keyword.is("as") => (alias.word(), last + 2),
                _ => (path.last().copied(), last),
            };
            let last = last + usize::from(file.is(last + 1, ";"));
            let end = file.tokens.get(last).unwrap_or(token).span();
            file.imports.push(Import { path, name, span: token.span().to(end) });
        }
        file.declarations = file.read(0, file.tokens.len());
        file
    }

    /// Its classes, objects and interfaces, nested ones included.
    pub fn classes(&self) -> Vec<&Declaration<'a>> {
        let (mut found, mut open) = (Vec::new(), Vec::from_iter(&self.declarations));
        while let Some(declaration) = open.pop() {
            found.extend((declaration.kind != Kind::Function).then_some(declaration));
            open.extend(&declaration.members);
        }
        found
    }

    /// Adds a function at its end. Before another file that takes one line, so that none moves.
    pub fn with_function(&self, program: &Program, head: &str, lines: &[String]) -> Edit {
        let end = program.files()[self.index].span.end;
        if end == program.text().len() {
            let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
            return Edit::insert(end, format!("\n{head} {{\n{body}}}\n"));
        }
        let separated = |line: &String| match line.ends_with('{') {
            true => format!("{} ", line.trim()),
            false => format!("{}; ", line.trim()),
        };
        let body: String = lines.iter().map(separated).collect();
        let end = self.tokens.last().map_or(end, |last| last.end());
        Edit::insert(end, format!("; {head} {{ {body}}}"))
    }

    fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    /// The index after the token at `at`, or after all that it opens.
    fn after(&self, at: usize) -> usize {
        let open = self.tokens[at];
        let inside = self.tokens[at + 1..].iter().take_while(|it| it.depth > open.depth).count();
        let length = if open.kind == TokenKind::Open { inside + 2 } else { 1 };
        (at + length).min(self.tokens.len())
    }

    /// The index after the annotation whose `@` is at `at`.
    pub fn after_annotation(&self, at: usize) -> usize {
        let words = dotted_name(&self.tokens[at + 1..]).len();
        let end = at + (2 * words).max(1);
        if self.is(end, "(") && !self.tokens[end].starts_line { self.after(end) } else { end }
    }

    /// The declarations among the tokens `start..end`, which are all at one depth or deeper.
    fn read(&self, start: usize, end: usize) -> Vec<Declaration<'a>> {
        // Where each starts, and where its keyword is.
        let mut heads = Vec::new();
        let (mut at, mut first) = (start, start);
        while at < end {
            let token = self.tokens[at];
            let is_operand = at > start && ["::", "=", "."].iter().any(|it| self.is(at - 1, it));
            let is_modifier = MODIFIERS.iter().any(|it| token.is(it))
                || token.is("fun") && self.is(at + 1, "interface");
            let next = if token.is("@") { self.after_annotation(at) } else { self.after(at) };
            if !token.is("@") && !is_modifier {
                if KEYWORDS.iter().any(|it| token.is(it)) && !is_operand {
                    heads.push((first, at));
                }
                first = next;
            }
            at = next;
        }
        let ends = heads.iter().skip(1).map(|head| head.0).chain([end]);
        heads
            .iter()
            .zip(ends)
            .filter_map(|(&(first, at), end)| self.declaration(first, at, end))
            .collect()
    }

    fn declaration(&self, first: usize, keyword: usize, end: usize) -> Option<Declaration<'a>> {
        let kind = match self.tokens[keyword].text {
            "fun" => Kind::Function,
            "class" => Kind::Class,
            "object" => Kind::Object,
            "interface" => Kind::Interface,
            _ => return None,
        };
        let level = |from: usize, to: usize| {
            (from..to).filter(move |&at| self.tokens[at].depth == self.tokens[keyword].depth)
        };
        let find = |texts: &[&str]| {
            self.outside_angles(level(keyword + 1, end))
                .find(|&at| texts.iter().any(|it| self.is(at, it)))
        };
        let modifiers = Vec::from_iter(level(first, keyword).map(|at| self.tokens[at].text));
        let open = find(&["(", ":", "{"]).filter(|&at| self.is(at, "("));
        let name_at = if kind == Kind::Function { open? - 1 } else { keyword + 1 };
        let is_named = keyword < name_at && name_at < end && self.tokens[name_at].word().is_some();
        let name = match is_named {
            true => self.tokens[name_at].text,
            false => modifiers.contains(&"companion").then_some("Companion")?,
        };
        let body = find(&["{"]).filter(|_| kind != Kind::Function);
        let colon = find(&[":"]).filter(|_| kind != Kind::Function);
        let header = colon.map(|at| self.outside_angles(level(at, body.unwrap_or(end))));
        let supertypes =
            header.into_iter().flatten().filter(|&at| self.is(at, ":") || self.is(at, ","));
        let annotations = level(first, keyword).filter(|&at| self.is(at, "@"));
        Some(Declaration {
            kind,
            name,
            span: self.tokens[first].span().to(self.tokens[end - 1].span()),
            annotations: annotations.map(|at| dotted_name(&self.tokens[at + 1..])).collect(),
            modifiers,
            receiver: (keyword + 1..name_at).map(|at| self.tokens[at].text).collect(),
            parameters: open.map(|at| self.parameters(at)).unwrap_or_default(),
            supertypes: supertypes
                .filter_map(|at| dotted_name(&self.tokens[at + 1..]).pop())
                .collect(),
            members: body.map(|at| self.read(at + 1, self.after(at) - 1)).unwrap_or_default(),
        })
    }

    /// Those of `indices` that are not inside type arguments.
    fn outside_angles(&self, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let mut angles = 0usize;
        indices.filter(move |&at| {
            angles += usize::from(self.is(at, "<"));
            let is_outside = angles == 0;
            angles = angles.saturating_sub(usize::from(self.is(at, ">")));
            is_outside
        })
    }

    fn parameters(&self, open: usize) -> Vec<Vec<Token<'a>>> {
        let (depth, close) = (self.tokens[open].depth + 1, self.after(open) - 1);
        let level = (open + 1..close).filter(|&at| self.tokens[at].depth == depth);
        let commas = self.outside_angles(level).filter(|&at| self.is(at, ","));
        let bounds = Vec::from_iter([open].into_iter().chain(commas).chain([close]));
        let each = bounds.windows(2).filter_map(|pair| self.tokens.get(pair[0] + 1..pair[1]));
        each.filter(|tokens| !tokens.is_empty()).map(Vec::from).collect()
    }
}
