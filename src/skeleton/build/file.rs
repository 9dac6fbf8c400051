//! One file's facts, by span.

use crate::skeleton::facts::{ExpressionFact, LambdaFact, Report, Typed, Use, VariableFact};
use crate::syntax::{Node, Span};
use std::collections::{HashMap, HashSet};

pub struct File<'a> {
    pub index: usize,
    pub report: &'a Report,
    pub root: Node<'a>,
    pub expressions: HashMap<Span, &'a ExpressionFact>,
    pub smart_casts: HashMap<Span, usize>,
    pub expectations: HashMap<Span, usize>,
    pub widenings: HashMap<Span, usize>,
    pub conversions: HashSet<Span>,
    /// By span and by whether it is an implicit `it`.
    pub variables: HashMap<(Span, bool), &'a VariableFact>,
    pub lambdas: HashMap<Span, &'a LambdaFact>,
    named: HashMap<(Span, &'a str), &'a Use>,
}

impl<'a> File<'a> {
    pub fn new(index: usize, report: &'a Report, root: Node<'a>) -> Self {
        // Collecting keeps the last of equal keys, and the first fact is the outermost.
        let by_span = |facts: &[Typed]| {
            let written = facts.iter().rev().filter(|fact| !fact.is_implicit_this);
            written.map(|fact| (fact.span, fact.ty)).collect()
        };
        let expressions = |is_desugared| {
            report.expressions.iter().rev().filter(move |fact| fact.is_desugared == is_desugared)
        };
        let named = |found: &'a Use| {
            let name = if found.is_field { "field" } else { found.name.as_deref()? };
            Some(((found.span?, name), found))
        };
        Self {
            index,
            report,
            root,
            expressions: (expressions(true).chain(expressions(false)))
                .map(|fact| (fact.span, fact))
                .collect(),
            smart_casts: by_span(&report.smart_casts),
            expectations: by_span(&report.expectations),
            widenings: by_span(&report.widenings),
            conversions: report.conversions.iter().copied().collect(),
            variables: report
                .variables
                .iter()
                .map(|fact| ((fact.span, fact.is_it), fact))
                .collect(),
            lambdas: report.lambdas.iter().map(|fact| (fact.span, fact)).collect(),
            named: report.uses.iter().rev().filter_map(named).collect(),
        }
    }

    /// What the identifier `name` reads or calls.
    pub fn use_of(&self, name: Node<'a>) -> Option<&'a Use> {
        self.named.get(&(name.span(), name.word())).copied()
    }
}
