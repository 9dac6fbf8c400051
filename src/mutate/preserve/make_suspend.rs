//! Makes a function suspend, and has each caller drive it to its end.

use super::builder::Fillings;
use super::forms::form::{Form, Need};
use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::holes::Region;
use super::sites::site::Site;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::types::Modifier;
use rand::seq::IndexedRandom;

/// The form that goes round each call.
const DRIVER: &str = "suspend-before";

pub struct MakeSuspend;

impl Mutator for MakeSuspend {
    fn name(&self) -> &'static str {
        "make-suspend"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        rewrite.allow(self.name())?;
        let driver = rewrite.palette.named(DRIVER)?;
        let functions = rewrite.survey.changeable_functions();
        let with_calls = |function| Some((function, calls(&rewrite, function, driver)?));
        let candidates: Vec<_> = functions.iter().filter_map(with_calls).collect();
        let (function, calls) = candidates.choose(random)?;

        let modifier = Patch::insert(function.keyword.start, "suspend ");
        rewrite.builder.add(modifier.step(self.name(), function.place()));
        for call in calls {
            let fillings = Fillings { ty: &call.ty, ..Fillings::default() };
            let (before, after) = rewrite.builder.fill(driver, call.span.start, fillings);
            let driven = Patch::around(call.span, format!("({before}"), format!("{after})"));
            rewrite.builder.add(driven.step(DRIVER, call.place));
        }
        rewrite.regions.push(Region {
            span: function.body,
            may_suspend: Some(true),
            ..Region::default()
        });
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

/// The calls of `function`, if it can be suspend and each of them can be driven.
fn calls(rewrite: &Rewrite, function: &Function, driver: &Form) -> Option<Vec<Site>> {
    let call = |name: &crate::syntax::Span| {
        let survey = &rewrite.survey;
        let is_plain = !survey.is_callable_reference(*name) && !function.span.contains(*name);
        let hole = survey.call_at(*name).filter(|_| is_plain)?;
        rewrite
            .site(hole)
            .filter(|site| site.admits(driver) && site.offers.contains(&Need::OwnType))
    };
    let is_fixed = function.has_any(&[Modifier::Suspend, Modifier::Inline]);
    function.uses.iter().map(call).collect::<Option<_>>().filter(|_| !is_fixed)
}
