//! What the type plugin says of one file. `harness/plugin` writes this schema.

use crate::syntax::{Program, Span};
use crate::types::{Callable, Class, ClassId, Name, ParameterId, Type};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::HashMap;

/// The plugin's report on one Kotlin file, as the harness delivers it.
#[derive(Debug, Clone)]
pub struct FileFacts {
    /// Index into `Program::files`.
    pub file: usize,
    /// The JSON that the plugin wrote. Its offsets are UTF-16 units into the text that was compiled.
    pub json: String,
    /// The text that was compiled is the file's text with these insertions, each a UTF-16 offset
    /// into the file's text and a length, in order. Anything blanked keeps its length.
    pub insertions: Vec<(usize, usize)>,
    /// The package that a batch put the program's own packages under; empty if none.
    pub package_prefix: String,
}

/// A report in the program's own names and offsets. Each `ty` indexes `types`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Report {
    failure: Option<String>,
    syntax: RawSyntax,
    #[serde(skip)]
    pub nodes: Vec<RawNode>,
    types: Vec<Type>,
    pub classes: Vec<Class>,
    pub aliases: Vec<super::Alias>,
    pub callables: Vec<KeyedCallable>,
    pub variables: Vec<VariableFact>,
    pub lambdas: Vec<LambdaFact>,
    /// Outer before inner; several may have one span.
    pub expressions: Vec<ExpressionFact>,
    pub smart_casts: Vec<Typed>,
    pub expectations: Vec<Typed>,
    /// Integer arithmetic on literals that is taken as a `Long`.
    pub widenings: Vec<Typed>,
    /// What is converted to a fun interface or another function type.
    pub conversions: Vec<Span>,
    pub uses: Vec<Use>,
    pub mentions: Vec<Mention>,
    pub receivers: Vec<ReceiverUse>,
    pub reified: Vec<ReifiedUse>,
    pub named_arguments: Vec<NamedArgument>,
}

#[derive(Default, Deserialize)]
struct RawSyntax {
    kinds: Vec<Name>,
    /// Four numbers a node: its kind, start, end and depth.
    nodes: Vec<usize>,
}

pub(super) struct RawNode {
    pub kind: Name,
    pub span: Span,
    pub depth: usize,
}

#[derive(Deserialize)]
pub(super) struct KeyedCallable {
    /// Its path, a space, and what tells it from its overloads.
    pub key: String,
    pub callable: Callable,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct VariableFact {
    pub key: String,
    pub name: Name,
    /// For an implicit `it`, its lambda.
    pub span: Span,
    pub ty: usize,
    pub is_it: bool,
    pub is_var: bool,
    pub is_lateinit: bool,
    pub is_noinline: bool,
    pub is_crossinline: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LambdaFact {
    pub span: Span,
    pub label: Option<Name>,
    pub ty: usize,
    pub result: usize,
    pub receiver: Option<usize>,
    pub is_inlined: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ExpressionFact {
    pub span: Span,
    pub ty: usize,
    pub is_desugared: bool,
    /// It names a package, a class or an object.
    pub is_qualifier: bool,
    /// Its type holds a type argument that is not written.
    pub is_inferred: bool,
    pub is_exhaustive: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    pub span: Span,
    pub ty: usize,
    pub is_implicit_this: bool,
}

/// A use of a callable or a variable.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Use {
    pub whole: Span,
    /// Where its name would be, and that name.
    pub span: Option<Span>,
    pub name: Option<Name>,
    pub key: String,
    pub is_function: bool,
    pub is_field: bool,
    pub is_const: bool,
    /// Its contract says something of its arguments.
    pub implies: bool,
    pub suspends: bool,
}

/// The type or qualifier at `span` has this in it, by name or not.
#[derive(Deserialize)]
pub(super) struct Mention {
    pub span: Span,
    pub of: Classifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Classifier {
    Class(ClassId),
    Parameter(ParameterId),
}

#[derive(Deserialize)]
pub(super) struct ReceiverUse {
    pub span: Span,
    /// The declaration that brings the receiver.
    pub owner: Option<Span>,
}

#[derive(Deserialize)]
pub(super) struct ReifiedUse {
    pub span: Span,
    pub parameter: ParameterId,
}

#[derive(Deserialize)]
pub(super) struct NamedArgument {
    pub span: Span,
    pub callee: String,
    pub index: usize,
}

impl Report {
    pub fn read(program: &Program, facts: &FileFacts) -> Result<Self> {
        let file = program.files().get(facts.file).context("facts of a file that is not there")?;
        let offsets = Offsets::new(program, file.span, &facts.insertions);
        let json = offsets.translate_names(&without_prefix(&facts.json, &facts.package_prefix));
        let mut report: Self = serde_json::from_str(&json)
            .with_context(|| format!("cannot read the type plugin's report on {}", file.name))?;
        if let Some(failure) = &report.failure {
            bail!("the type plugin failed on {}: {failure}", file.name);
        }
        report.read_nodes(&offsets)?;
        let comments = report.nodes.iter().filter(|node| &*node.kind == "COMMENT");
        let trimmer = Trimmer::new(program.text(), comments.map(|node| node.span));
        report.nodes.retain(|node| &*node.kind != "COMMENT");
        for node in report.nodes.iter_mut().skip(1) {
            node.span = trimmer.trim(node.span);
        }
        report.nodes[0].span = file.span;
        report.spans().for_each(|span| *span = trimmer.trim(offsets.span(*span)));
        Ok(report)
    }

    pub fn ty(&self, index: usize) -> Type {
        self.types.get(index).cloned().unwrap_or_else(|| crate::types::Shape::Unknown.into())
    }

    fn read_nodes(&mut self, offsets: &Offsets) -> Result<()> {
        for &[kind, start, end, depth] in self.syntax.nodes.as_chunks().0 {
            let kind = self.syntax.kinds.get(kind).context("a node of no kind")?.clone();
            self.nodes.push(RawNode { kind, span: offsets.span(Span::new(start, end)), depth });
        }
        ensure!(self.nodes.first().is_some_and(|root| &*root.kind != "COMMENT"), "no syntax tree");
        Ok(())
    }

    fn spans(&mut self) -> impl Iterator<Item = &mut Span> {
        let typed = [&mut self.smart_casts, &mut self.expectations, &mut self.widenings];
        (self.classes.iter_mut().flat_map(|class| &mut class.span))
            .chain(self.aliases.iter_mut().map(|alias| &mut alias.span))
            .chain(self.callables.iter_mut().flat_map(|keyed| &mut keyed.callable.span))
            .chain(self.variables.iter_mut().map(|fact| &mut fact.span))
            .chain(self.lambdas.iter_mut().map(|fact| &mut fact.span))
            .chain(self.expressions.iter_mut().map(|fact| &mut fact.span))
            .chain(typed.into_iter().flatten().map(|fact| &mut fact.span))
            .chain(&mut self.conversions)
            .chain(
                self.uses.iter_mut().flat_map(|fact| fact.span.iter_mut().chain([&mut fact.whole])),
            )
            .chain(self.mentions.iter_mut().map(|fact| &mut fact.span))
            .chain(
                self.receivers
                    .iter_mut()
                    .flat_map(|fact| fact.owner.iter_mut().chain([&mut fact.span])),
            )
            .chain(self.reified.iter_mut().map(|fact| &mut fact.span))
            .chain(self.named_arguments.iter_mut().map(|fact| &mut fact.span))
    }
}

/// Every name with a package in it begins with that package.
fn without_prefix(json: &str, prefix: &str) -> String {
    if prefix.is_empty() {
        return json.to_owned();
    }
    json.replace(&format!("\"{}/", prefix.replace('.', "/")), "\"")
        .replace(&format!("\"package\":\"{prefix}."), "\"package\":\"")
        .replace(&format!("\"package\":\"{prefix}\""), "\"package\":\"\"")
}

/// For each UTF-16 offset into the compiled text, the byte offset into the program's.
struct Offsets(Vec<usize>);

impl Offsets {
    fn new(program: &Program, file: Span, insertions: &[(usize, usize)]) -> Self {
        let units = program.slice(file).char_indices().flat_map(|(offset, character)| {
            std::iter::repeat_n(file.start + offset, character.len_utf16())
        });
        let mut insertions = insertions.iter().peekable();
        let mut offsets = Vec::with_capacity(file.len() + 1);
        for (unit, offset) in units.chain([file.end]).enumerate() {
            while let Some((_, length)) = insertions.next_if(|(at, _)| *at <= unit) {
                offsets.extend(std::iter::repeat_n(offset, *length));
            }
            offsets.push(offset);
        }
        Self(offsets)
    }

    fn at(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn span(&self, units: Span) -> Span {
        Span::new(self.at(units.start), self.at(units.end.max(units.start)))
    }

    /// The names of local declarations hold an offset, after a mark.
    fn translate_names(&self, json: &str) -> String {
        let mut parts = json.split("#\\u0001");
        let mut translated = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            let unit = part[..part.len() - rest.len()].parse().unwrap_or(0);
            translated.extend(["#", &self.at(unit).to_string(), rest]);
        }
        translated
    }
}

/// The parser counts the comments round a declaration as part of it, test directives included.
struct Trimmer<'a> {
    text: &'a str,
    comment_ends: HashMap<usize, usize>,
    comment_starts: HashMap<usize, usize>,
}

impl<'a> Trimmer<'a> {
    fn new(text: &'a str, comments: impl Iterator<Item = Span> + Clone) -> Self {
        let comments = comments.filter(|comment| !comment.is_empty());
        Self {
            text,
            comment_ends: comments.clone().map(|comment| (comment.start, comment.end)).collect(),
            comment_starts: comments.map(|comment| (comment.end, comment.start)).collect(),
        }
    }

    fn trim(&self, Span { mut start, mut end }: Span) -> Span {
        let is_space = |offset: usize| self.text.as_bytes()[offset].is_ascii_whitespace();
        while start < end {
            if let Some(&after) = self.comment_ends.get(&start) {
                start = after.min(end);
            } else if let Some(&before) = self.comment_starts.get(&end) {
                end = before.max(start);
            } else if is_space(start) {
                start += 1;
            } else if is_space(end - 1) {
                end -= 1;
            } else {
                break;
            }
        }
        Span::new(self.with_blanked_annotation(start), end)
    }

    /// Off the JVM the compiler never saw a value class's `@JvmInline`.
    fn with_blanked_annotation(&self, start: usize) -> usize {
        let before = self.text[..start].trim_ascii_end();
        let annotated = ["@JvmInline", "@kotlin.jvm.JvmInline"]
            .into_iter()
            .find_map(|annotation| before.strip_suffix(annotation));
        match annotated {
            Some(rest)
                if before.len() < start && !self.comment_starts.contains_key(&before.len()) =>
            {
                rest.len()
            }
            _ => start,
        }
    }
}
