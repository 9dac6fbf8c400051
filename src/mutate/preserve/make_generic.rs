//! Gives a function a type parameter in place of one parameter's type, which becomes its bound.

use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::skeleton::{Construct, Hole, Place};
use crate::syntax::Span;
use crate::types::{Modifier, TypeWriter};
use rand::seq::IndexedRandom;

pub struct MakeGeneric;

impl Mutator for MakeGeneric {
    fn name(&self) -> &'static str {
        "make-generic"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        rewrite.allow(self.name())?;
        let survey = &rewrite.survey;
        let functions = survey.changeable_functions();
        let candidates: Vec<_> = (functions.iter())
            .flat_map(|function| (0..function.parameters.len()).map(move |index| (function, index)))
            .filter(|&(function, index)| can_be_generic(survey, function, index))
            .collect();
        let &(function, index) = candidates.choose(random)?;

        let written = function.parameters[index].ty;
        let name = format!("G_{}", rewrite.builder.fresh_number());
        let list = format!(" <{name} : {}>", survey.program.slice(written));
        let list = Patch::insert(function.keyword.end, list);
        rewrite.builder.add(list.step(self.name(), function.place()).entangled());
        rewrite.builder.add(Patch::replace(written, name));
        for &call in &function.uses {
            let writer = TypeWriter::new(survey.program, &survey.skeleton.declarations, call.start);
            let argument = writer.write(&function.callable.parameters[index].ty)?;
            rewrite.builder.add(Patch::around(call, "", format!("<{argument}>")));
        }
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

fn can_be_generic(survey: &Survey, function: &Function, index: usize) -> bool {
    let parameter = &function.callable.parameters[index];
    let ty = parameter.ty.non_null();
    // Elsewhere the new type would spread by inference, or choose another overload.
    let stops_here = |hole: &Hole| {
        let is_compared =
            survey.ancestors(hole).next().is_some_and(|p| p.construct != Construct::Operator);
        match hole.place {
            Place::Operand => !is_compared,
            Place::Receiver | Place::Condition | Place::LoopRange => true,
            Place::TemplateEntry | Place::ShortTemplateEntry => true,
            Place::Result | Place::AssignedValue | Place::Argument => hole.expected.is_some(),
            _ => false,
        }
    };
    let is_use = |hole: &&Hole| {
        function.span.contains(hole.span) && *survey.program.slice(hole.span) == *parameter.name
    };
    let is_call =
        |name: &Span| !survey.is_callable_reference(*name) && !function.span.contains(*name);
    function.callable.type_parameters.is_empty()
        && !function.has_any(&[Modifier::InferredType, Modifier::Inline])
        && !survey.refuses_type_parameters(function.span)
        && !parameter.is_vararg
        && !parameter.has_default
        && !survey.compares_identity
        && !(ty.is_floating()
            || ty.mentions_parameters()
            || ty.builtin_name().is_some_and(|name| name.ends_with("Array")))
        && ty.as_function().is_none()
        && function.uses.iter().all(is_call)
        && survey.skeleton.holes.iter().filter(is_use).all(stops_here)
}
