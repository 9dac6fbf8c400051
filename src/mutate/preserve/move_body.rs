//! Moves the body of a top-level function into another kind of declaration.

use super::builder::Fillings;
use super::forms::form::{Brings, Form, Need, PARAMETERS, Runs};
use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::holes::{Region, those_that_hold};
use super::sites::site::{Code, Site};
use super::sites::survey::Survey;
use super::words::labels;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::types::{Modifier, TypeWriter};
use rand::seq::IndexedRandom;

pub struct MoveBody;

impl Mutator for MoveBody {
    fn name(&self) -> &'static str {
        "move-body"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        let survey = &rewrite.survey;
        let mut functions = survey.functions();
        functions.retain(|function| is_movable(survey, function));
        let function = functions.choose_weighted(random, |function| function.body.len()).ok()?;
        let site = site(survey, function)?;
        let fits = |form: &Form| function.parameters.is_empty() || form.mentions(PARAMETERS);
        let form = *rewrite.choose_nest(&site, 1, fits, random).first()?;

        let parts = || function.parameters.iter();
        let parameters: Vec<_> = parts().map(|part| survey.program.slice(part.span)).collect();
        let arguments: Vec<_> = parts().map(|part| survey.program.slice(part.name)).collect();
        let (parameters, arguments) = (&parameters.join(", "), &arguments.join(", "));
        let fillings = Fillings { ty: &site.ty, parameters, arguments };
        let (before, after) = rewrite.builder.fill(form, site.span.start, fillings);
        rewrite.builder.add(Patch::around(site.span, before, after).step(&form.name, site.place));
        if function.result.is_none() {
            rewrite.builder.add(Patch::insert(site.span.start, format!(": {} ", site.ty)));
        }
        rewrite.regions.push(Region {
            span: site.span,
            is_inline: form.brings.contains(&Brings::Inline),
            may_suspend: form.may_suspend(),
            ..Region::default()
        });
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

fn is_movable(survey: &Survey, function: &Function) -> bool {
    use Modifier::{HasContract, Inline, Suspend, Tailrec};
    let callable = function.callable;
    function.is_top_level()
        && !function.has_any(&[HasContract, Inline, Suspend, Tailrec])
        && !survey.refuses_type_parameters(function.body)
        && callable.receiver.is_none()
        && callable.contexts.is_empty()
        && callable.type_parameters.is_empty()
        && callable.parameters.iter().all(|parameter| !parameter.is_vararg)
        && !labels(survey.program.slice(function.body)).contains(&*callable.name)
}

fn site(survey: &Survey, function: &Function) -> Option<Site> {
    let Function { callable, body, .. } = *function;
    let writer = TypeWriter::new(survey.program, &survey.skeleton.declarations, body.start);
    // An inline function would inline these, whatever the body does with them.
    let takes_lambda = callable.parameters.iter().any(|p| p.ty.as_function().is_some());
    Some(Site {
        span: body,
        place: "body",
        ty: match function.result {
            Some(written) => survey.program.slice(written).into(),
            None => writer.write(&callable.result)?,
        },
        code: Code::Statement,
        offers: [Need::Declarations, Need::Variables].into(),
        reach: Runs::Body,
        refuses: those_that_hold([
            (Brings::This, survey.is_receiver_sensitive(body)),
            (Brings::Inline, function.cannot_be_inlined || takes_lambda),
        ]),
        labels: labels(survey.program.slice(body)),
        has_jump: false,
        needs_parentheses: false,
    })
}
