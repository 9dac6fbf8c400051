//! A program's named functions, with the places of their parts.

use super::survey::Survey;
use super::words::words;
use crate::skeleton::{Hole, Target};
use crate::syntax::{Language, Span, SyntaxTree, descendants};
use crate::types::{Callable, CallableKind, ClassKind, Modifier, Visibility};
use tree_sitter::Node;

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
    /// It has a local function or a local class, which an inline function may not.
    pub has_local_declarations: bool,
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
    /// The functions with a body that the grammar reads as the compiler does.
    pub fn functions(&self) -> Vec<Function<'a>> {
        let trees = SyntaxTree::parse_all(self.program);
        let nodes = trees.iter().flat_map(|tree| descendants(tree.root()));
        let declarations = nodes.filter(|node| node.kind() == "function_declaration");
        declarations
            .filter(|node| !node.has_error())
            .filter_map(|node| self.function(node))
            .collect()
    }

    fn function(&self, node: Node) -> Option<Function<'a>> {
        let parts = children(node);
        let position = |kind| parts.iter().position(|part| part.kind() == kind);
        let list = position("function_value_parameters")?;
        let name = Span::from(*parts.get(list.checked_sub(1)?)?);
        let body = parts[position("function_body")?];
        let mut callables = self.skeleton.declarations.callables.iter().enumerate();
        let (index, callable) = callables.find(|(_, callable)| {
            callable.kind == CallableKind::Function
                && *callable.name == *self.program.slice(name)
                && callable.span.is_some_and(|s| s.contains(name) && s.end == body.end_byte())
        })?;
        let parameter = |node: Node| {
            let parts = children(node);
            let ty = Span::new(parts.get(2)?.start_byte(), node.end_byte());
            Some(Parameter { span: node.into(), name: parts[0].into(), ty })
        };
        let parameters =
            children(parts[list]).into_iter().filter(|part| part.kind() == "parameter");
        let parameters: Vec<_> = parameters.map(parameter).collect::<Option<_>>()?;
        let result = match &parts[list + 1..] {
            [colon, ty @ .., _] if colon.kind() == ":" => {
                Some(Span::new(ty.first()?.start_byte(), ty.last()?.end_byte()))
            }
            _ => None,
        };
        let is_local_declaration = |inner: Node| {
            inner.kind() == "class_declaration"
                || inner.kind() == "function_declaration"
                    && inner.parent().is_some_and(|parent| parent.kind() != "class_body")
        };
        let uses = self.references_in(Span::new(0, usize::MAX));
        (parameters.len() == callable.parameters.len()).then_some(Function {
            callable,
            span: node.into(),
            keyword: parts[position("fun")?].into(),
            name,
            parameters,
            result,
            body: body.into(),
            has_local_declarations: descendants(body).any(is_local_declaration),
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

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}
