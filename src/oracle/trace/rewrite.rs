//! Decides where probes go.

use super::Probe;
use super::locals::{self, Local};
use crate::portable::{child, children};
use crate::syntax::{Edit, Program, Span, descendants, is_misread};
use tree_sitter::Node;

/// The most values that one probe prints.
const MAX_VALUES: usize = 6;
/// Code below this depth of the syntax tree is left as it is, which bounds the recursion.
const MAX_DEPTH: usize = 150;
/// The library calls these as often as it likes, so they burn fuel and print nothing.
const CALLED_AT_WILL: [&str; 6] =
    ["equals", "hashCode", "toString", "compareTo", "compare", "context"];

pub struct Rewriter<'a> {
    program: &'a Program,
    tracer: &'a str,
    probes: &'a mut Vec<Probe>,
    edits: Vec<Edit>,
    /// Innermost last.
    locals: Vec<Local<'a>>,
    is_silent: bool,
    depth: usize,
}

/// Of a function, or of a getter's property. The grammar may put a getter after its property.
fn name_of(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() != "getter" {
        return child(node, "simple_identifier");
    }
    let mut neighbours = [node.parent(), node.prev_named_sibling()].into_iter().flatten();
    let property = neighbours.find(|it| it.kind() == "property_declaration")?;
    child(child(property, "variable_declaration")?, "simple_identifier")
}

impl<'a> Rewriter<'a> {
    pub fn new(program: &'a Program, tracer: &'a str, probes: &'a mut Vec<Probe>) -> Self {
        Self { program, tracer, probes, edits: vec![], locals: vec![], is_silent: false, depth: 0 }
    }

    /// The insertions for one file, those at one offset in order.
    pub fn rewrite(mut self, root: Node) -> Vec<Edit> {
        self.visit(root);
        self.edits
    }

    fn text(&self, node: Node) -> &'a str {
        self.program.slice(node.into())
    }

    fn visit(&mut self, node: Node) {
        if self.is_no_code(node) || self.depth > MAX_DEPTH || self.is_contract(node) {
            return;
        }
        self.depth += 1;
        match node.kind() {
            "annotation" | "file_annotation" | "modifiers" => {}
            // A member may hide a local, and its class may not be allowed to capture one.
            "class_declaration" | "object_declaration" | "object_literal" => {
                let outer = std::mem::take(&mut self.locals);
                self.visit_parts(node);
                self.locals = outer;
            }
            "function_declaration" | "getter" => {
                let name = name_of(node).map_or("", |name| self.text(name));
                let was_silent = self.is_silent;
                self.is_silent |= CALLED_AT_WILL.contains(&name);
                self.visit_parts(node);
                self.is_silent = was_silent;
            }
            "statements" => self.statements(node),
            _ => self.visit_parts(node),
        }
        self.depth -= 1;
    }

    fn visit_parts(&mut self, node: Node) {
        let outer = self.locals.len();
        let bound = locals::bound_by(self.program, node);
        // In a header, such as a default value, they may have no value yet.
        self.locals.extend(bound.iter().map(|&local| Local { is_readable: false, ..local }));
        for part in children(node) {
            let is_body =
                ["function_body", "control_structure_body", "when_entry"].contains(&part.kind());
            let opens_block = part.kind() == "{" && has_own_block(node);
            if is_body || opens_block {
                self.locals.truncate(outer);
                self.locals.extend(&bound);
            }
            match part.kind() {
                "function_body" | "control_structure_body" => self.body(part, bound.len()),
                "{" if opens_block => self.open_block(node, bound.len()),
                ";" if node.kind() == "while_statement" => {
                    let probe = self.entry_probe(part, 0);
                    self.insert(part.start_byte(), format!("{{ {probe} }}"));
                }
                _ => self.visit(part),
            }
        }
        self.locals.truncate(outer);
    }

    /// The body of a function, a branch or a loop, whose `fresh` innermost locals are its own.
    fn body(&mut self, body: Node, fresh: usize) {
        if child(body, "{").is_some() {
            self.open_block(body, fresh);
            return children(body).for_each(|part| self.visit(part));
        }
        let Some(code) = children(body).filter(|part| !part.is_extra()).last() else { return };
        let is_branch = body.kind() == "control_structure_body";
        let is_else_if = code.kind() == "if_expression"
            && body.prev_sibling().is_some_and(|word| word.kind() == "else");
        let is_declaration = code.kind().ends_with("_declaration");
        if is_branch && (is_else_if || is_declaration || self.text(body).starts_with('{'))
            || self.may_be_misread(body)
        {
            return self.visit(code);
        }
        let probe = self.entry_probe(body, fresh);
        let (start, open, close) = match code.kind() {
            _ if is_branch => (body.start_byte(), "{ ", " }"),
            // As a statement it would be taken for a declaration.
            "anonymous_function" => return self.visit_with_entry(code, &probe),
            _ => (code.start_byte(), "when { else -> { ", " } }"),
        };
        self.insert(start, format!("{open}{probe}; "));
        self.statement(code);
        self.insert(end_of_code(code), close);
    }

    fn visit_with_entry(&mut self, function: Node, probe: &str) {
        self.insert(function.start_byte(), format!("when {{ else -> {{ {probe}; ("));
        self.visit(function);
        self.insert(end_of_code(function), ") } }");
    }

    /// Puts a probe first in the braces of `holder`, but after lambda parameters and a contract.
    fn open_block(&mut self, holder: Node, fresh: usize) {
        let Some(opening) = child(holder, "->").or_else(|| child(holder, "{")) else { return };
        let probe = self.entry_probe(holder, fresh);
        let first =
            child(holder, "statements").and_then(|all| children(all).find(|s| !s.is_extra()));
        match first.filter(|&first| self.is_contract(first)) {
            Some(contract) => self.insert(end_of_code(contract), format!("; {probe}; ")),
            None => self.insert(opening.end_byte(), format!("{probe}; ")),
        }
    }

    fn statements(&mut self, list: Node) {
        let outer = self.locals.len();
        children(list).for_each(|statement| self.statement(statement));
        self.locals.truncate(outer);
    }

    /// Follows a declaration or an assignment, neither of which has a value, with a probe.
    fn statement(&mut self, statement: Node) {
        self.visit(statement);
        let declared = locals::declared_by(self.program, statement);
        self.locals.extend(&declared);
        let mut names: Vec<&str> = declared.iter().map(|local| local.name).collect();
        if statement.kind() == "assignment" {
            names.extend(statement.child(0).map(|target| self.text(target)));
        }
        names.retain(|name| self.can_read(name));
        if !names.is_empty() && !self.is_silent && !self.may_be_misread(statement) {
            let call = self.probe("note", statement.start_byte(), None, names);
            self.insert(end_of_code(statement), format!("; {call}"));
        }
    }

    /// Prints the block's own variables, and those from outside that it uses anyway.
    fn entry_probe(&mut self, block: Node, fresh: usize) -> String {
        if self.is_silent {
            return format!("{}.burn()", self.tracer);
        }
        let own = self.locals[self.locals.len() - fresh..].iter().map(|local| local.name);
        let identifiers = descendants(block).filter(|&node| may_name_variable(node));
        let mut names = Vec::new();
        for name in own.chain(identifiers.map(|node| self.text(node))) {
            if names.len() < MAX_VALUES && !names.contains(&name) && self.can_read(name) {
                names.push(name);
            }
        }
        let start = child(block, "{").unwrap_or(block).start_byte();
        let end = child(block, "}").unwrap_or(block).end_byte();
        self.probe("enter", start, Some(Span::new(start, end)), names)
    }

    fn probe(&mut self, method: &str, at: usize, block: Option<Span>, names: Vec<&str>) -> String {
        let tracer = self.tracer;
        let values: Vec<String> = names.iter().map(|name| format!("{tracer}.of({name})")).collect();
        let values = if values.is_empty() { "\"\"".into() } else { values.join(" + ") };
        let names = names.into_iter().map(String::from).collect();
        self.probes.push(Probe { offset: at, line: self.program.line_of(at), block, names });
        format!("{tracer}.{method}({}, {values})", self.probes.len() - 1)
    }

    fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.edits.push(Edit::insert(offset, text));
    }

    fn can_read(&self, name: &str) -> bool {
        self.locals.iter().rfind(|local| local.name == name).is_some_and(|local| local.is_readable)
    }

    /// An error, or a class that was taken for a call, so that its body looks like a lambda.
    fn is_no_code(&self, node: Node) -> bool {
        let is_call = |node: &Node| ["infix_expression", "call_expression"].contains(&node.kind());
        let calls = std::iter::successors(Some(node), |outer| outer.child(0)).take_while(is_call);
        let mut parts = calls.take(MAX_DEPTH).flat_map(children);
        node.is_error() || parts.any(|part| is_misread(self.program, part))
    }

    fn is_contract(&self, node: Node) -> bool {
        node.kind() == "call_expression"
            && node.child(0).is_some_and(|callee| {
                ["contract", "kotlin.contracts.contract"].contains(&self.text(callee))
            })
    }

    /// Whether the grammar may be wrong about where `node` ends: it has an error inside, or has
    /// joined a line that starts with a bracket or a sign to the one before.
    fn may_be_misread(&self, node: Node) -> bool {
        let last_parts = std::iter::successors(Some(node), |outer| children(*outer).last());
        let is_joined = |outer: Node| {
            descendants(outer).any(|part| {
                ["call_suffix", "indexing_suffix", "+", "-", "++", "--", "::"]
                    .contains(&part.kind())
                    && part
                        .prev_sibling()
                        .is_some_and(|before| before.end_position().row < part.start_position().row)
            })
        };
        let has_error = descendants(node).any(|part| part.is_error());
        let ends_in_bracket = last_parts.last().is_some_and(|last| last.kind() == "}");
        has_error || !ends_in_bracket && is_joined(node)
    }
}

fn has_own_block(node: Node) -> bool {
    let kinds = [
        "lambda_literal",
        "try_expression",
        "catch_block",
        "finally_block",
        "anonymous_initializer",
        "secondary_constructor",
    ];
    kinds.contains(&node.kind())
}

fn may_name_variable(node: Node) -> bool {
    let declares =
        ["navigation_suffix", "variable_declaration", "parameter", "function_declaration"];
    ["simple_identifier", "interpolated_identifier"].contains(&node.kind())
        && node.parent().is_some_and(|parent| !declares.contains(&parent.kind()))
}

/// Where the last token of `node` ends. A node can take in the comments and line ends after it.
pub fn end_of_code(mut node: Node) -> usize {
    let is_code =
        |part: &Node| !part.kind().ends_with("_comment") && part.start_byte() < part.end_byte();
    // A string's quotes and a number's suffix are not nodes.
    while !["string_literal", "unsigned_literal", "long_literal"].contains(&node.kind())
        && let Some(last) = children(node).filter(is_code).last()
    {
        node = last;
    }
    node.end_byte()
}
