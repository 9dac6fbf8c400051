//! Decides where trace points go.

use super::locals::{self, Local};
use crate::syntax::{Edit, Node, Program, Span};

/// The most values that one trace point prints.
const MAX_VALUES: usize = 6;
/// Code below this depth of the syntax tree is left as it is, which bounds the recursion.
const MAX_DEPTH: usize = 150;
/// The library calls these as often as it likes, so they burn fuel and print nothing.
const CALLED_AT_WILL: [&str; 6] =
    ["equals", "hashCode", "toString", "compareTo", "compare", "context"];

/// A statement that was added.
#[derive(Debug, Clone)]
pub struct TracePoint {
    /// Where its block or statement starts in the untraced program.
    pub offset: usize,
    pub line: usize,
    /// The block that it begins; `None` after a declaration or an assignment.
    pub block: Option<Span>,
    /// The variables whose values it prints.
    pub names: Vec<String>,
}

pub struct Rewriter<'a> {
    program: &'a Program,
    tracer: &'a str,
    points: &'a mut Vec<TracePoint>,
    edits: Vec<Edit>,
    /// Innermost last.
    locals: Vec<Local<'a>>,
    is_silent: bool,
    depth: usize,
}

impl<'a> Rewriter<'a> {
    pub fn new(program: &'a Program, tracer: &'a str, points: &'a mut Vec<TracePoint>) -> Self {
        Self { program, tracer, points, edits: vec![], locals: vec![], is_silent: false, depth: 0 }
    }

    /// The insertions for one file, those at one offset in order.
    pub fn rewrite(mut self, file: Node<'a>) -> Vec<Edit> {
        self.visit(file);
        self.edits
    }

    fn visit(&mut self, node: Node<'a>) {
        if node.is_error() || self.depth > MAX_DEPTH || is_contract(node) {
            return;
        }
        self.depth += 1;
        match node.kind() {
            "ANNOTATION_ENTRY" | "MODIFIER_LIST" => {}
            // A member may hide a local, and its class may not be allowed to capture one.
            "CLASS" | "OBJECT_DECLARATION" => {
                let outer = std::mem::take(&mut self.locals);
                self.visit_parts(node);
                self.locals = outer;
            }
            "FUN" | "PROPERTY_ACCESSOR" => {
                let name = node.name().or_else(|| node.token("get").and(node.parent()?.name()));
                let was_silent = self.is_silent;
                self.is_silent |= name.is_some_and(|name| CALLED_AT_WILL.contains(&name));
                self.visit_parts(node);
                self.is_silent = was_silent;
            }
            _ => self.visit_parts(node),
        }
        self.depth -= 1;
    }

    fn visit_parts(&mut self, node: Node<'a>) {
        let outer = self.locals.len();
        let bound = locals::bound_by(node);
        // In a header, such as a default value, they may have no value yet.
        self.locals.extend(bound.iter().map(|&local| Local { is_readable: false, ..local }));
        let body = match node.kind() {
            "FUN" | "PROPERTY_ACCESSOR" | "WHEN_ENTRY" => node.operands().next_back(),
            _ => None,
        };
        for part in node.children() {
            let is_body = Some(part) == body || part.kind() == "BLOCK";
            let holds_body = matches!(part.kind(), "THEN" | "ELSE" | "BODY");
            if is_body || holds_body || part.kind() == "WHEN_ENTRY" {
                self.locals.truncate(outer);
                self.locals.extend(&bound);
            }
            match part.operands().next().filter(|_| holds_body) {
                Some(code) => self.body(part, code, bound.len()),
                None if is_body => self.body(node, part, bound.len()),
                None if holds_body && node.kind() == "WHILE" => self.empty_body(node),
                None => self.visit(part),
            }
        }
        self.locals.truncate(outer);
    }

    /// The body of a function, a branch or a loop, whose `fresh` innermost locals are its own.
    fn body(&mut self, holder: Node<'a>, code: Node<'a>, fresh: usize) {
        if code.kind() == "BLOCK" {
            return self.block(
                if holder.kind() == "FUNCTION_LITERAL" { holder } else { code },
                code,
                fresh,
            );
        }
        let is_branch = !matches!(holder.kind(), "FUN" | "PROPERTY_ACCESSOR");
        let is_else_if = holder.kind() == "ELSE" && code.kind() == "IF";
        let is_unfit = is_else_if || code.is_declaration() || code.text().starts_with('{');
        if is_branch && is_unfit || code.descendants().any(Node::is_error) {
            return self.visit(code);
        }
        let equals = holder.token("=").filter(|_| !is_branch);
        let span = Span::new(equals.unwrap_or(code.span()).start, code.span().end);
        let call = self.entry_point(span, code, fresh);
        let (open, close) = if is_branch { ("{ ", " }") } else { ("when { else -> { ", " } }") };
        // At the start of a statement an anonymous function would be taken for a declaration.
        let starts_with_function =
            code.descendants().any(|it| it.kind() == "FUN" && it.span().start == code.span().start);
        let (left, right) = if starts_with_function { ("(", ")") } else { ("", "") };
        let (open, close) = (format!("{open}{call}; {left}"), format!("{right}{close}"));
        self.insert(code.span().start, open);
        self.statement(code);
        self.insert(code.code_span().end, close);
    }

    /// `while (a);`
    fn empty_body(&mut self, node: Node<'a>) {
        let end = node.span().end;
        let call = self.entry_call(Span::at(end), vec![]);
        self.insert(end, format!("{{ {call} }}"));
    }

    /// Puts a trace point first in the braces of `holder`, but after lambda parameters and a contract.
    fn block(&mut self, holder: Node<'a>, block: Node<'a>, fresh: usize) {
        let Some(opening) = holder.token("->").or_else(|| holder.token("{")) else { return };
        // What a `try` leaves to its `catch` and `finally` is worth seeing before it starts.
        let code = block.parent().filter(|parent| parent.kind() == "TRY").unwrap_or(holder);
        let call = self.entry_point(holder.span(), code, fresh);
        match block.children().next().filter(|&first| is_contract(first)) {
            Some(contract) => self.insert(contract.span().end, format!("; {call}; ")),
            None => self.insert(opening.end, format!("{call}; ")),
        }
        let outer = self.locals.len();
        block.children().for_each(|statement| self.statement(statement));
        self.locals.truncate(outer);
    }

    /// Follows a declaration or an assignment, neither of which has a value, with a trace point.
    fn statement(&mut self, statement: Node<'a>) {
        self.visit(statement);
        let declared = locals::declared_by(statement);
        self.locals.extend(&declared);
        let mut names: Vec<&str> = declared.iter().map(|local| local.name).collect();
        if let Some(assignment) = Some(unannotated(statement)).filter(|it| it.is_assignment()) {
            names.extend(assignment.children().next().map(|target| unannotated(target).text()));
        }
        names.retain(|name| self.can_read(name));
        let has_room =
            || !statement.must_end_line() && !statement.descendants().any(Node::is_error);
        if !names.is_empty() && !self.is_silent && has_room() {
            let call = self.call("note", statement.span().start, None, names);
            let end = if precedes_lambda(statement) { ";" } else { "" };
            self.insert(statement.code_span().end, format!("; {call}{end}"));
        }
    }

    /// Prints the block's own variables, and those from outside that its code uses anyway.
    fn entry_point(&mut self, block: Span, code: Node<'a>, fresh: usize) -> String {
        let own = self.locals[self.locals.len() - fresh..].iter().map(|local| local.name);
        let used = code
            .descendants()
            .filter(|it| it.kind() == "REFERENCE_EXPRESSION" && !it.is_selector());
        let mut names = Vec::new();
        for name in own.chain(used.map(Node::text)) {
            if names.len() < MAX_VALUES && !names.contains(&name) && self.can_read(name) {
                names.push(name);
            }
        }
        self.entry_call(block, names)
    }

    fn entry_call(&mut self, block: Span, names: Vec<&str>) -> String {
        match self.is_silent {
            true => format!("{}.burn()", self.tracer),
            false => self.call("enter", block.start, Some(block), names),
        }
    }

    fn call(&mut self, method: &str, at: usize, block: Option<Span>, names: Vec<&str>) -> String {
        let tracer = self.tracer;
        let values: Vec<String> = names.iter().map(|name| format!("{tracer}.of({name})")).collect();
        let values = if values.is_empty() { "\"\"".into() } else { values.join(" + ") };
        let names = names.into_iter().map(String::from).collect();
        self.points.push(TracePoint { offset: at, line: self.program.line_of(at), block, names });
        format!("{tracer}.{method}({}, {values})", self.points.len() - 1)
    }

    fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.edits.push(Edit::insert(offset, text));
    }

    fn can_read(&self, name: &str) -> bool {
        self.locals.iter().rfind(|local| local.name == name).is_some_and(|local| local.is_readable)
    }
}

fn is_contract(node: Node) -> bool {
    let call = match node.kind() {
        "DOT_QUALIFIED_EXPRESSION" if node.text().starts_with("kotlin.contracts.") => {
            node.children().next_back()
        }
        _ => Some(node),
    };
    let callee =
        call.filter(|call| call.kind() == "CALL_EXPRESSION").and_then(|it| it.children().next());
    callee.is_some_and(|callee| callee.text() == "contract") && !node.is_selector()
}

/// Whether the next statement starts with a lambda, which a call before it would take as an argument.
fn precedes_lambda(statement: Node) -> bool {
    let siblings = statement.parent().into_iter().flat_map(Node::children);
    let next = siblings.skip_while(|&sibling| sibling != statement).nth(1);
    let mut first = std::iter::successors(next, |outer| outer.operands().next());
    first.any(|inner| inner.kind() == "LAMBDA_EXPRESSION")
}

fn unannotated(node: Node) -> Node {
    node.operands().next().filter(|_| node.kind() == "ANNOTATED_EXPRESSION").unwrap_or(node)
}
