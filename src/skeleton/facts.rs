//! What the type plugin says of one file. `harness/plugin` writes this schema.

use crate::syntax::{Program, RawNode, RawTree, SourceMap, Span};
use crate::types::{Callable, Class, ClassId, Name, ParameterId, Type};
use anyhow::{Context, Result, bail};
use serde::Deserialize;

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

/// What must be read first, since the offsets in the rest are translated by it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    failure: Option<String>,
    syntax: RawTree,
}

/// A report in the program's own names and offsets. Each `ty` indexes `types`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Report {
    #[serde(skip)]
    pub nodes: Vec<RawNode>,
    types: Vec<Type>,
    pub classes: Vec<Class>,
    pub java: Vec<JavaClass>,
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

/// A class from a Java file of the same module.
#[derive(Deserialize)]
pub(super) struct JavaClass {
    pub file: String,
    pub class: Class,
    pub callables: Vec<Callable>,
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
        let unreadable = || format!("cannot read the type plugin's report on {}", file.name);
        let head: Head = serde_json::from_str(&facts.json).with_context(unreadable)?;
        if let Some(failure) = &head.failure {
            bail!("the type plugin failed on {}: {failure}", file.name);
        }
        let (nodes, map) = head.syntax.read(program, file.span, &facts.insertions)?;
        let json = translate_names(&without_prefix(&facts.json, &facts.package_prefix), &map);
        let mut report = Self { nodes, ..serde_json::from_str(&json).with_context(unreadable)? };
        report.spans().for_each(|span| *span = map.span(*span));
        Ok(report)
    }

    pub fn ty(&self, index: usize) -> Type {
        self.types.get(index).cloned().unwrap_or_else(|| crate::types::Shape::Unknown.into())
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

/// The names of local declarations hold an offset, after a mark.
fn translate_names(json: &str, map: &SourceMap) -> String {
    let mut parts = json.split("#\\u0001");
    let mut translated = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let unit = part[..part.len() - rest.len()].parse().unwrap_or(0);
        translated.extend(["#", &map.offset(unit).to_string(), rest]);
    }
    translated
}
