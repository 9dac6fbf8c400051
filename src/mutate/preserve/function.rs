//! A program's named functions, with the places of their parts.

use super::sites::survey::Survey;
use super::words::words;
use crate::skeleton::{Hole, Target, Variable};
use crate::syntax::{Language, Span, Token, lex};
use crate::types::{Callable, CallableKind, ClassKind, Modifier, Visibility};

pub struct Function<'a> {
    pub callable: &'a Callable,
    pub span: Span,
    /// The `fun`.
    pub keyword: Span,
    pub name: Span,
    /// `name: Type` of each, without modifiers and default.
    pub parameters: Vec<Parameter>,
    pub result: Option<Span>,
    /// A block, or `=` and an expression.
    pub body: Span,
    /// It has a local function, a local class or `isInitialized`, which an inline function may not.
    pub cannot_be_inlined: bool,
    /// Where the program names it, apart from its declaration.
    pub uses: Vec<Span>,
}

pub struct Parameter {
    pub span: Span,
    pub name: Span,
    pub ty: Span,
}

impl Function<'_> {
    pub fn is_top_level(&self) -> bool {
        self.callable.owner.is_none() && self.callable.visibility != Visibility::Local
    }

    pub fn has_any(&self, modifiers: &[Modifier]) -> bool {
        modifiers.iter().any(|&modifier| self.callable.has(modifier))
    }

    pub fn place(&self) -> &'static str {
        if self.is_top_level() { "function" } else { "member" }
    }
}

impl<'a> Survey<'a> {
    /// The functions with a body, in text order.
    pub fn functions(&self) -> Vec<Function<'a>> {
        let indices = 0..self.skeleton.declarations.callables.len();
        let mut functions = Vec::from_iter(indices.filter_map(|index| self.function(index)));
        functions.sort_by_key(|function| function.span);
        functions
    }

    fn function(&self, index: usize) -> Option<Function<'a>> {
        let callables = &self.skeleton.declarations.callables;
        let callable = &callables[index];
        let span = callable.span.filter(|_| callable.kind == CallableKind::Function)?;
        let tokens = lex(self.program.text(), span);
        let outermost = Vec::from_iter(tokens.iter().copied().filter(|token| token.depth == 0));
        let keyword = outermost.iter().position(|token| token.is("fun"))?;
        let is_name = |at: &[Token]| at[0].is(&callable.name) && at[1].is("(");
        let name = keyword + outermost[keyword..].windows(2).position(is_name)?;
        let [name, open, close, rest @ ..] = &outermost[name..] else { return None };
        let body = rest.iter().position(|token| token.is("=") || token.is("{"))?;
        let result = rest[0].is(":").then(|| Span::new(rest[1].start, rest[body - 1].end()));
        let body = Span::new(rest[body].start, span.end);
        let list = Span::new(open.end(), close.start);
        let variables = self.skeleton.variables.iter().filter(|it| list.contains(it.span));
        let mut parameters = Vec::from_iter(variables.filter_map(|it| parameter(&tokens, it)));
        parameters.sort_by_key(|parameter| parameter.span);
        // Its default values are inlined too.
        let code = Span::new(open.end(), span.end);
        let has_local_class = tokens
            .windows(2)
            .any(|pair| pair[1].start > code.start && pair[1].is("class") && !pair[0].is("::"));
        let has_local_function = callables.iter().any(|local| {
            let is_inside = local.span.is_some_and(|span| code.contains(span));
            is_inside && local.kind == CallableKind::Function && local.owner.is_none()
        });
        let uses = self.references_in(Span::new(0, usize::MAX));
        // A semicolon that the declaration has taken in would end up inside what wraps the body.
        let is_whole = parameters.len() == callable.parameters.len() && !rest.last()?.is(";");
        is_whole.then_some(Function {
            callable,
            span,
            keyword: outermost[keyword].span(),
            name: name.span(),
            parameters,
            result,
            body,
            cannot_be_inlined: has_local_class
                || has_local_function
                || tokens.iter().any(|it| it.is("isInitialized")),
            uses: uses.filter(|r| r.target == Target::Callable(index)).map(|r| r.span).collect(),
        })
    }

    /// The functions whose signature can change: they are called, every use is in sight, and
    /// nothing overrides, overloads or reflects on them.
    pub fn changeable_functions(&self) -> Vec<Function<'a>> {
        use Modifier::{Abstract, Actual, Expect, HasContract, Infix, Open, Operator, Override};
        if self.reflects || self.program.files().iter().any(|f| f.language != Language::Kotlin) {
            return Vec::new();
        }
        let is_changeable = |function: &Function| {
            let name = &*function.callable.name;
            let owner = function.callable.owner.as_ref().and_then(|id| self.classes.class(id));
            let mentions = words(self.program.text()).filter(|word| word.text == name).count();
            let modifiers = Span::new(function.span.start, function.keyword.start);
            !function.uses.is_empty()
                && mentions == function.uses.len() + 1
                && !["box", "main"].contains(&name)
                && !function.has_any(&[Abstract, Actual, Expect, HasContract, Infix])
                && !function.has_any(&[Open, Operator, Override])
                && !self.program.slice(modifiers).contains('@')
                && owner.is_none_or(|class| class.kind != ClassKind::Interface)
        };
        self.functions().into_iter().filter(is_changeable).collect()
    }

    pub fn is_callable_reference(&self, name: Span) -> bool {
        self.around(name).0.ends_with("::")
    }

    /// The whole call of the function named at `name`, with its receiver.
    pub fn call_at(&self, name: Span) -> Option<&'a Hole> {
        let mut holes = self.skeleton.holes_round(name).map(|index| &self.skeleton.holes[index]);
        holes.find(|hole| hole.span != name)
    }
}

/// `tokens` are a function's. `None` for a variable inside a default value.
fn parameter(tokens: &[Token], variable: &Variable) -> Option<Parameter> {
    let own = tokens.iter().filter(|it| it.depth == 1 && variable.span.contains(it.span()));
    let own = Vec::from_iter(own.take_while(|token| !token.is("=")));
    let name = own.windows(3).find(|at| at[0].word() == Some(&variable.name) && at[1].is(":"))?;
    let end = own.last()?.end();
    let (name, ty) = (name[0].span(), Span::new(name[2].start, end));
    Some(Parameter { span: Span::new(name.start, end), name, ty })
}
