//! Makes functions inline.

use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::holes::Region;
use super::sites::survey::Survey;
use super::words::has_word;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::skeleton::{ScopeKind, Target};
use crate::syntax::Span;
use crate::types::{Modifier, Visibility};
use rand::seq::SliceRandom;

const MAX_FUNCTIONS: usize = 3;

pub struct MakeInline;

impl Mutator for MakeInline {
    fn name(&self) -> &'static str {
        "make-inline"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        rewrite.allow(self.name())?;
        let mut functions = rewrite.survey.changeable_functions();
        functions.retain(|function| can_be_inline(&rewrite.survey, function));
        functions.shuffle(random);
        let mut chosen: Vec<&Function> = Vec::new();
        for function in &functions {
            // Calls only go to functions chosen earlier, so they cannot form a cycle.
            let is_called =
                chosen.iter().any(|c| function.uses.iter().any(|u| c.span.contains(*u)));
            if !is_called && chosen.len() < MAX_FUNCTIONS {
                chosen.push(function);
            }
        }
        chosen.first()?;
        for function in chosen {
            make_inline(&mut rewrite, function, self.name());
        }
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

fn can_be_inline(survey: &Survey, function: &Function) -> bool {
    let declarations = &survey.skeleton.declarations;
    let callee = |target: &Target| match target {
        Target::Callable(index) => declarations.callables.get(*index),
        _ => None,
    };
    let is_hidden = |target: &Target| {
        let visibility = match target {
            Target::Class(index) => declarations.classes.get(*index).map(|class| class.visibility),
            _ => callee(target).map(|callable| callable.visibility),
        };
        visibility.is_some_and(|found| !matches!(found, Visibility::Public | Visibility::Local))
    };
    let is_private = function.callable.visibility == Visibility::Private;
    let is_in_inline_function = |name: &Span| {
        let call = survey.call_at(*name);
        call.is_some_and(|call| survey.is_in_inline_function(call, &[]))
    };
    function.callable.visibility != Visibility::Local
        && function.callable.owner.as_ref().is_none_or(|class| !class.is_local())
        && !function.has_any(&[Modifier::Inline, Modifier::Tailrec])
        && !function.cannot_be_inlined
        // The callers of an inline function see only the supertype of an anonymous object.
        && !function.callable.result.contains(&|it| it.class_id().is_some_and(|id| id.is_local()))
        && !has_word(survey.program.slice(function.span), "super")
        && !function.uses.iter().any(|u| function.span.contains(*u) || is_in_inline_function(u))
        && (is_private || !survey.references_in(function.span).any(|r| is_hidden(&r.target)))
}

fn make_inline(rewrite: &mut Rewrite, function: &Function, kind: &str) {
    let modifier = Patch::insert(function.keyword.start, "inline ");
    rewrite.builder.add(modifier.step(kind, function.place()));
    for (written, parameter) in function.parameters.iter().zip(&function.callable.parameters) {
        if parameter.ty.as_function().is_none() || parameter.is_vararg {
            continue;
        }
        let survey = &rewrite.survey;
        let uses = survey.references_in(function.span).map(|reference| reference.span);
        let uses: Vec<_> = uses.filter(|u| *survey.program.slice(*u) == *parameter.name).collect();
        let is_direct_call = |name: &Span| {
            let is_boundary =
                |kind: &ScopeKind| !matches!(kind, ScopeKind::Block | ScopeKind::Loop { .. });
            let call = survey.call_at(*name).filter(|_| survey.around(*name).1.starts_with('('));
            let scope = call.and_then(|call| survey.scopes(call).find(|s| is_boundary(&s.kind)));
            scope.is_some_and(|scope| scope.span.contains(function.body))
        };
        let is_plain = parameter.ty.as_function().is_some_and(|ty| !ty.is_suspend)
            && !parameter.ty.is_nullable()
            && !parameter.has_default;
        // `crossinline` keeps the callers' lambdas free of jumps and suspend calls, as they were.
        let modifier = if is_plain && uses.iter().all(is_direct_call) {
            rewrite.inlined_uses.extend(uses);
            "crossinline "
        } else {
            "noinline "
        };
        rewrite.builder.add(Patch::insert(written.span.start, modifier).step(kind, "parameter"));
    }
    rewrite.regions.push(Region { span: function.span, is_inline: true, ..Region::default() });
}
