//! A model's Kotlin.

use super::helpers::with_helpers;
use super::iteration::array_of;
use super::model::*;
use super::operator::Operator;
use super::value::{Exception, Type, Value, quoted};
use crate::specimen::braced_within;
use crate::syntax::{MUST_COMPILE, PORTABLE};
use std::collections::HashMap;

/// A longer block has a line for each statement.
const LONGEST_ONE_LINER: usize = 60;

/// `None` if a node lacks a child.
pub fn program(root: &Node, log: &str) -> Option<String> {
    let nodes = root.all().into_iter().map(|node| (node.id, node)).collect();
    let mut writer = Writer { nodes, names: HashMap::new(), functions: String::new() };
    let mut lines = writer.statements(root, false)?;
    if root.all().iter().any(|it| it.kind == Kind::Defer) {
        lines.push("while (deferred.isNotEmpty()) deferred.removeAt(0)()".into());
    }
    lines.push(
        match root
            .all()
            .iter()
            .any(|it| matches!(it.kind, Kind::Note | Kind::Lambda(Caller::Guarded)))
        {
            true => format!("return if (log == {}) \"OK\" else \"logged $log\"", quoted(log)),
            false => "return \"OK\"".into(),
        },
    );
    let code = format!("{}fun box(): String {}\n", writer.functions, braced(&lines));
    Some(format!("// {PORTABLE}\n// {MUST_COMPILE}\n{}", with_helpers(&code)))
}

fn braced(lines: &[String]) -> String {
    braced_within(LONGEST_ONE_LINER, lines).trim_start().into()
}

struct Writer<'a> {
    nodes: HashMap<Id, &'a Node>,
    /// Numbers in the order of their first use, so that models which differ in ids read the same.
    names: HashMap<Id, usize>,
    /// Those of the top level.
    functions: String,
}

impl Writer<'_> {
    fn name(&mut self, prefix: char, id: Id) -> String {
        let next = self.names.len() + 1;
        format!("{prefix}{}", self.names.entry(id).or_insert(next))
    }

    fn variable(&mut self, id: Id) -> String {
        let name = self.name('v', id);
        match self.nodes.get(&id).map(|it| &it.kind) {
            Some(Kind::Declare(Storage::Property)) => name + ".item",
            Some(Kind::Declare(Storage::Element)) => name + "[0]",
            _ => name,
        }
    }

    fn label(&mut self, node: &Node) -> String {
        if node.is_labelled() { self.name('l', node.id) + "@" } else { String::new() }
    }

    fn statements(&mut self, block: &Node, returns: bool) -> Option<Vec<String>> {
        let all =
            if block.kind == Kind::Block { &block.children } else { std::slice::from_ref(block) };
        let mut lines: Vec<_> = all.iter().map(|it| self.code(it)).collect::<Option<_>>()?;
        if returns && block.ty != Type::Unit {
            lines.last_mut()?.insert_str(0, "return ");
        }
        lines.retain(|line| !line.is_empty());
        Some(lines)
    }

    fn body(&mut self, block: &Node) -> Option<String> {
        Some(braced(&self.statements(block, false)?))
    }

    fn branch(&mut self, block: &Node) -> Option<String> {
        let only = if let (Kind::Block, [only]) = (&block.kind, &block.children[..]) {
            only
        } else {
            block
        };
        let is_simple = !matches!(only.kind, Kind::Block | Kind::If | Kind::IfIs(..));
        match is_simple && (only.is_jump() || only.ty != Type::Unit) {
            true => self.code(only),
            false => self.body(block),
        }
    }

    /// Code that has exactly its node's type without an expected one, and binds tightly.
    fn operand(&mut self, node: &Node) -> Option<String> {
        let code = self.code(node)?;
        Some(match &node.kind {
            Kind::Read(_) | Kind::Note | Kind::Later | Kind::Lambda(_) | Kind::Call { .. } => code,
            Kind::Apply(Operator::Pass | Operator::Unwrap) => code,
            Kind::Apply(Operator::SafeCast) => format!("({code})"),
            _ if node.ty.is_wide() => format!("pass<{}>({code})", node.ty),
            Kind::Literal(_) => code,
            Kind::Apply(operator) if operator.is_tight() => code,
            _ => format!("({code})"),
        })
    }

    fn operands(&mut self, nodes: &[Node]) -> Option<Vec<String>> {
        nodes.iter().map(|it| self.operand(it)).collect()
    }

    /// Code for a place that expects its node's type.
    fn code(&mut self, node: &Node) -> Option<String> {
        Some(match (&node.kind, &node.children[..]) {
            (Kind::Literal(value), []) => value.literal(),
            (Kind::Read(id), []) => self.variable(*id),
            (Kind::Declare(storage), [first]) => self.declaration(node.id, *storage, first)?,
            (Kind::Assign(id, operator), [new]) => {
                let symbol = operator.map_or(Some(""), |it| it.symbol())?;
                format!("{} {symbol}= {}", self.variable(*id), self.code(new)?)
            }
            (&Kind::Increment { variable, is_prefix, is_down }, []) => {
                let (name, symbol) = (self.variable(variable), if is_down { "--" } else { "++" });
                if is_prefix { format!("{symbol}{name}") } else { name + symbol }
            }
            // Beside a branch of type `Long`, a literal would become one too.
            (Kind::Apply(Operator::Widen), [it @ Node { ty: Type::Integer(_), .. }])
                if node.ty == Type::Any =>
            {
                format!("pass<{}>({})", it.ty, self.code(it)?)
            }
            (Kind::Apply(Operator::Widen), [it]) => self.operand(it)?,
            (Kind::Apply(operator), all @ [first, ..]) => {
                operator.write(&first.ty, &node.ty, &self.operands(all)?)?
            }
            (Kind::Note, [it]) => self.generic_call("note", it)?,
            (Kind::Later, [it]) => self.generic_call("later", it)?,
            (Kind::And, [a, b]) => format!("{} && {}", self.operand(a)?, self.operand(b)?),
            (Kind::Or, [a, b]) => format!("{} || {}", self.operand(a)?, self.operand(b)?),
            (Kind::Elvis, [a, b]) => {
                let left = self.operand(a)?;
                format!("{left} ?: {}", if b.is_jump() { self.code(b)? } else { self.operand(b)? })
            }
            (Kind::If, [condition, branches @ ..]) => {
                self.code(condition).and_then(|it| self.choice(it, branches))?
            }
            (Kind::IfIs(id, ty), branches) => {
                let name = self.variable(*id);
                self.choice(format!("{name} is {ty}"), branches)?
            }
            (Kind::When, [subject, arms @ .., otherwise]) => {
                self.when(node, subject, arms, otherwise)?
            }
            (Kind::Try, [body, clauses @ ..]) => {
                let body = self.body(body)?;
                let clauses: Vec<_> =
                    clauses.iter().map(|it| self.code(it)).collect::<Option<_>>()?;
                format!("try {body} {}", clauses.join(" "))
            }
            (Kind::Catch(Exception::Library), [it]) => {
                format!("catch (e: Exception) {}", self.body(it)?)
            }
            (Kind::Catch(class), [it]) => format!("catch (e: {class:?}) {}", self.body(it)?),
            (Kind::Finally, [it]) => format!("finally {}", self.body(it)?),
            (Kind::For { iteration, index }, [operands @ .., body]) => {
                let (label, mut names) = (self.label(node), self.name('v', node.id));
                if iteration.has_index() {
                    names = format!("({}, {names})", self.name('v', *index));
                }
                let elements = iteration.write(&self.operands(operands)?)?;
                format!("{label}for ({names} in {elements}) {}", self.body(body)?)
            }
            (Kind::While { is_do }, [condition, body]) => {
                let (label, condition, body) =
                    (self.label(node), self.code(condition)?, self.body(body)?);
                match is_do {
                    true => format!("{label}do {body} while ({condition})"),
                    false => format!("{label}while ({condition}) {body}"),
                }
            }
            (Kind::Lambda(caller), [body]) => {
                format!("{}<{}> {}{}", caller.name(), node.ty, self.label(node), self.body(body)?)
            }
            (Kind::Defer, [body]) => format!("deferred.add {}", self.body(body)?),
            (Kind::Function(signature), [body]) => self.function(node.id, signature, body)?,
            (&Kind::Call { function, is_backwards }, all) => {
                self.call(function, is_backwards, all)?
            }
            (Kind::Break(id), []) => format!("break@{}", self.name('l', *id)),
            (Kind::Continue(id), []) => format!("continue@{}", self.name('l', *id)),
            (Kind::Return(id), result) => {
                let keyword = match self.nodes.get(id)?.kind {
                    Kind::Function(_) => "return".into(),
                    _ => format!("return@{}", self.name('l', *id)),
                };
                match result {
                    [it] => format!("{keyword} {}", self.code(it)?),
                    _ => keyword,
                }
            }
            (Kind::Throw(class), []) => format!("throw {class:?}()"),
            _ => return None,
        })
    }

    fn call(&mut self, function: Id, is_backwards: bool, arguments: &[Node]) -> Option<String> {
        let Kind::Function(signature) = &self.nodes.get(&function).copied()?.kind else {
            return None;
        };
        let mut written = Vec::new();
        for (argument, (parameter, _)) in arguments.iter().zip(signature.parameters.iter().rev()) {
            let name =
                if is_backwards { self.name('v', *parameter) + " = " } else { String::new() };
            written.push(name + &self.code(argument)?);
        }
        Some(format!("{}({})", self.name('f', function), written.join(", ")))
    }

    fn generic_call(&mut self, name: &str, argument: &Node) -> Option<String> {
        let ty = if argument.ty.is_wide() { format!("<{}>", argument.ty) } else { String::new() };
        Some(format!("{name}{ty}({})", self.code(argument)?))
    }

    fn declaration(&mut self, id: Id, storage: Storage, first: &Node) -> Option<String> {
        let (name, ty, first) = (self.name('v', id), &first.ty, self.code(first)?);
        Some(match storage {
            Storage::Val => format!("val {name}: {ty} = {first}"),
            Storage::Var => format!("var {name}: {ty} = {first}"),
            Storage::Property => format!("val {name} = Cell<{ty}>({first})"),
            Storage::Element => format!("val {name} = {}", array_of(ty, &first)),
            Storage::Delegated => format!("var {name} by Keeper<{ty}>({first})"),
        })
    }

    fn choice(&mut self, condition: String, branches: &[Node]) -> Option<String> {
        Some(match branches {
            [only] => format!("if ({condition}) {}", self.branch(only)?),
            // A `return` could take the `else` for that of an `if` in its value.
            [one, other] if !one.completes() => {
                format!("if ({condition}) {} else {}", self.body(one)?, self.branch(other)?)
            }
            [one, other] => {
                format!("if ({condition}) {} else {}", self.branch(one)?, self.branch(other)?)
            }
            _ => return None,
        })
    }

    fn when(
        &mut self,
        node: &Node,
        subject: &Node,
        arms: &[Node],
        otherwise: &Node,
    ) -> Option<String> {
        let mut head = self.operand(subject)?;
        if node.all().iter().any(|it| it.target() == Some(node.id)) {
            head = format!("val {}: {} = {head}", self.name('v', node.id), subject.ty);
        }
        let mut lines = Vec::new();
        for arm in arms {
            let mut test = match &arm.kind {
                Kind::Arm(Test::OneOf(all)) => {
                    Vec::from_iter(all.iter().map(Value::literal)).join(", ")
                }
                Kind::Arm(Test::Between(a, b)) => format!("in {}..{}", a.literal(), b.literal()),
                Kind::Arm(Test::Is(_, ty)) => format!("is {ty}"),
                _ => return None,
            };
            if let Some(guard) = arm.children.get(1) {
                test += &format!(" if {}", self.operand(guard)?);
            }
            // Without braces, the `in` or `is` of the next arm could go on with this one's value.
            lines.push(format!("{test} -> {}", self.body(arm.children.first()?)?));
        }
        lines.push(format!("else -> {}", self.branch(otherwise)?));
        Some(format!("when ({head}) {}", braced(&lines)))
    }

    /// Empty for one that goes to the top level.
    fn function(&mut self, id: Id, signature: &Signature, body: &Node) -> Option<String> {
        let Signature { home, is_suspend, parameters, result } = signature;
        let name = self.name('f', id);
        let parameters = parameters.iter().map(|(id, ty)| format!("{}: {ty}", self.name('v', *id)));
        let parameters = Vec::from_iter(parameters).join(", ");
        let text = format!(
            "{}{}fun {name}({parameters}){} {}",
            if *is_suspend { "suspend " } else { "" },
            if *home == Home::Inline { "@Suppress(\"NOTHING_TO_INLINE\") inline " } else { "" },
            if *result == Type::Unit { String::new() } else { format!(": {result}") },
            braced(&self.statements(body, true)?)
        );
        if *home == Home::Local {
            return Some(text);
        }
        self.functions += &(text + "\n");
        Some(String::new())
    }
}
