//! Running a model, to learn what its program must log.

use super::model::*;
use super::operator::{Arithmetic, Operator, Trouble};
use super::tuning::FUEL;
use super::value::{Exception, Type, Value};
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

#[derive(Debug, Clone, Default)]
pub struct Run {
    pub log: String,
    /// The first value of each node that gave one.
    pub values: HashMap<Id, Value>,
}

/// `None` if it throws, runs out of fuel, or does something in which platforms may differ.
pub fn run(root: &Node) -> Option<Run> {
    let mut machine = Machine { fuel: FUEL, ..Machine::default() };
    machine.value(root).ok()?;
    while let Some((body, variables)) = machine.deferred.pop_front() {
        machine.variables = variables;
        machine.value(body).ok()?;
    }
    Some(machine.run)
}

enum Exit {
    Break(Id),
    Continue(Id),
    Return(Id, Value),
    Throw(Exception),
    Undefined,
}

type Outcome<T = Value> = Result<T, Exit>;
/// Each run of a declaration makes a new cell, which closures share.
type Variables = HashMap<Id, Rc<RefCell<Value>>>;

#[derive(Default)]
struct Machine<'a> {
    run: Run,
    fuel: usize,
    /// Nothing recurses, so one table serves all calls.
    variables: Variables,
    functions: HashMap<Id, &'a Node>,
    deferred: VecDeque<(&'a Node, Variables)>,
}

fn defined<T>(value: Option<T>) -> Outcome<T> {
    value.ok_or(Exit::Undefined)
}

impl<'a> Machine<'a> {
    fn value(&mut self, node: &'a Node) -> Outcome {
        self.fuel = defined(self.fuel.checked_sub(1))?;
        let value = self.step(node)?;
        let value = if node.ty == Type::Unit { Value::Unit } else { value };
        self.run.values.entry(node.id).or_insert_with(|| value.clone());
        Ok(value)
    }

    fn step(&mut self, node: &'a Node) -> Outcome {
        match (&node.kind, &node.children[..]) {
            (Kind::Literal(value), []) => Ok(value.clone()),
            (Kind::Read(id), []) => self.read(*id),
            (Kind::Declare(_), [first]) => self.value(first).map(|it| self.bind(node.id, it)),
            (Kind::Assign(id, operator), [new]) => self.assign(*id, *operator, new),
            (&Kind::Increment { variable, is_prefix, is_down }, []) => {
                let old = self.read(variable)?;
                let operator = if is_down { Arithmetic::Minus } else { Arithmetic::Plus };
                let new = self.update(variable, operator, &old, &Value::int(1))?;
                Ok(if is_prefix { new } else { old })
            }
            (Kind::Apply(operator), operands) => self.apply(operator, &node.ty, operands),
            (Kind::Note, [it]) => self.value(it).and_then(|it| self.note(it)),
            (Kind::Later | Kind::Catch(_) | Kind::Finally, [it]) => self.value(it),
            (Kind::And, [a, b]) => Ok(Value::Boolean(self.holds(a)? && self.holds(b)?)),
            (Kind::Or, [a, b]) => Ok(Value::Boolean(self.holds(a)? || self.holds(b)?)),
            (Kind::Elvis, [a, b]) => match self.value(a)? {
                Value::Null => self.value(b),
                value => Ok(value),
            },
            (Kind::Block, all) => Ok(self.values(all)?.pop().unwrap_or(Value::Unit)),
            (Kind::If, [condition, branches @ ..]) => {
                self.holds(condition).and_then(|holds| self.branch(holds, branches))
            }
            (Kind::IfIs(id, ty), branches) => self.branch(self.read(*id)?.is(ty), branches),
            (Kind::When, [subject, arms @ .., otherwise]) => {
                let subject = self.value(subject)?;
                self.bind(node.id, subject.clone());
                let chosen = self.choose_arm(&subject, arms)?;
                self.value(chosen.unwrap_or(otherwise))
            }
            (Kind::Try, [body, clauses @ ..]) => self.attempt(body, clauses),
            (Kind::For { iteration, index }, [operands @ .., body]) => {
                let elements = defined(iteration.elements(self.values(operands)?))?;
                for (at, element) in elements.into_iter().enumerate() {
                    self.bind(node.id, element);
                    self.bind(*index, Value::int(at as i128));
                    if !self.goes_on(node.id, body)? {
                        break;
                    }
                }
                Ok(Value::Unit)
            }
            (&Kind::While { mut is_do }, [condition, body]) => {
                while (std::mem::take(&mut is_do) || self.holds(condition)?)
                    && self.goes_on(node.id, body)?
                {}
                Ok(Value::Unit)
            }
            (Kind::Lambda(caller), [body]) => self.lambda(*caller, node.id, body),
            (Kind::Defer, [body]) => {
                self.deferred.push_back((body, self.variables.clone()));
                Ok(Value::Unit)
            }
            (Kind::Function(_), [_]) => {
                self.functions.insert(node.id, node);
                Ok(Value::Unit)
            }
            (&Kind::Call { function, is_backwards }, arguments) => {
                let mut arguments = self.values(arguments)?;
                if is_backwards {
                    arguments.reverse();
                }
                self.call(function, arguments)
            }
            (Kind::Break(id), []) => Err(Exit::Break(*id)),
            (Kind::Continue(id), []) => Err(Exit::Continue(*id)),
            (Kind::Return(id), result) => {
                Err(Exit::Return(*id, self.values(result)?.pop().unwrap_or(Value::Unit)))
            }
            (Kind::Throw(exception), []) => Err(Exit::Throw(*exception)),
            _ => Err(Exit::Undefined),
        }
    }

    fn values(&mut self, nodes: &'a [Node]) -> Outcome<Vec<Value>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn apply(&mut self, operator: &Operator, result: &Type, operands: &'a [Node]) -> Outcome {
        // `a in b` is `b.contains(a)`, so the range comes first.
        let (late, early) = operands
            .split_at(usize::from(matches!(operator, Operator::In { .. })).min(operands.len()));
        let (early, late) = (self.values(early)?, self.values(late)?);
        operator.apply(result, &[late, early].concat()).map_err(|trouble| match trouble {
            Trouble::Throws(exception) => Exit::Throw(exception),
            Trouble::Undefined => Exit::Undefined,
        })
    }

    fn holds(&mut self, condition: &'a Node) -> Outcome<bool> {
        Ok(self.value(condition)? == Value::Boolean(true))
    }

    fn note(&mut self, value: Value) -> Outcome {
        self.run.log += &(defined(value.text())? + " ");
        Ok(value)
    }

    fn bind(&mut self, id: Id, value: Value) -> Value {
        self.variables.insert(id, RefCell::new(value).into());
        Value::Unit
    }

    fn read(&self, id: Id) -> Outcome {
        Ok(defined(self.variables.get(&id))?.borrow().clone())
    }

    fn write(&self, id: Id, value: Value) -> Outcome {
        defined(self.variables.get(&id))?.replace(value.clone());
        Ok(value)
    }

    fn update(&self, id: Id, operator: Arithmetic, old: &Value, operand: &Value) -> Outcome {
        self.write(id, defined(operator.apply(&defined(old.own_type())?, old, operand))?)
    }

    fn assign(&mut self, id: Id, operator: Option<Arithmetic>, new: &'a Node) -> Outcome {
        let (old, new) = (self.read(id)?, self.value(new)?);
        match operator {
            Some(operator) => self.update(id, operator, &old, &new),
            None => self.write(id, new),
        }
    }

    fn branch(&mut self, holds: bool, branches: &'a [Node]) -> Outcome {
        branches.get(usize::from(!holds)).map_or(Ok(Value::Unit), |it| self.value(it))
    }

    fn choose_arm(&mut self, subject: &Value, arms: &'a [Node]) -> Outcome<Option<&'a Node>> {
        for arm in arms {
            let is_met = match &arm.kind {
                Kind::Arm(Test::OneOf(values)) => values.iter().any(|it| it.equals(subject)),
                Kind::Arm(Test::Between(least, most)) => {
                    let is_ordered = |a: &Value, b| a.compare(b).is_some_and(|it| it.is_le());
                    is_ordered(least, subject) && is_ordered(subject, most)
                }
                Kind::Arm(Test::Is(_, ty)) => subject.is(ty),
                _ => return Err(Exit::Undefined),
            };
            if is_met && arm.children.get(1).map_or(Ok(true), |guard| self.holds(guard))? {
                return Ok(arm.children.first());
            }
        }
        Ok(None)
    }

    fn attempt(&mut self, body: &'a Node, clauses: &'a [Node]) -> Outcome {
        let mut outcome = self.value(body);
        if let Err(Exit::Throw(thrown)) = outcome {
            let catches = |it: &&Node| matches!(it.kind, Kind::Catch(own) if own.catches(thrown));
            outcome = clauses.iter().find(catches).map_or(outcome, |it| self.value(it));
        }
        match clauses.iter().find(|it| it.kind == Kind::Finally) {
            Some(last) if !matches!(outcome, Err(Exit::Undefined)) => self.value(last).and(outcome),
            _ => outcome,
        }
    }

    /// Runs a loop's body, and says whether the loop goes on.
    fn goes_on(&mut self, id: Id, body: &'a Node) -> Outcome<bool> {
        match self.value(body) {
            Err(Exit::Break(target)) if target == id => Ok(false),
            Err(Exit::Continue(target)) if target == id => Ok(true),
            other => other.map(|_| true),
        }
    }

    fn result_of(&mut self, id: Id, body: &'a Node) -> Outcome {
        match self.value(body) {
            Err(Exit::Return(target, value)) if target == id => Ok(value),
            other => other,
        }
    }

    fn lambda(&mut self, caller: Caller, id: Id, body: &'a Node) -> Outcome {
        match (caller, self.result_of(id, body)) {
            (Caller::Guarded, outcome) => self.note(Value::int(0)).and(outcome),
            (Caller::Twice, Ok(_)) => self.result_of(id, body),
            (Caller::Retried, Err(Exit::Throw(it))) if Exception::Stop.catches(it) => {
                self.result_of(id, body)
            }
            (_, outcome) => outcome,
        }
    }

    fn call(&mut self, id: Id, arguments: Vec<Value>) -> Outcome {
        let function = *defined(self.functions.get(&id))?;
        let Kind::Function(signature) = &function.kind else { return Err(Exit::Undefined) };
        for ((parameter, _), argument) in signature.parameters.iter().zip(arguments) {
            self.bind(*parameter, argument);
        }
        self.result_of(id, defined(function.children.first())?)
    }
}
