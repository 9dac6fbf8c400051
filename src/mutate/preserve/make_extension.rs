//! Makes a top-level function an extension, and gives each use of it a receiver.

use super::forms::form::Version;
use super::function::Function;
use super::rewrite::Rewrite;
use super::sites::survey::Survey;
use crate::mutate::revision::Patch;
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::syntax::Span;
use rand::seq::IndexedRandom;

/// A receiver's type is new, so that it has no members to take over the names in the body. In
/// these texts `#` is its name.
struct Receiver {
    since: Version,
    declaration: &'static str,
    ty: &'static str,
    value: &'static str,
}

const RECEIVERS: [Receiver; 5] = [
    Receiver { since: (1, 0), declaration: "object #", ty: "#", value: "#" },
    Receiver { since: (1, 0), declaration: "interface #", ty: "#?", value: "(null as #?)" },
    Receiver { since: (1, 0), declaration: "class #<V>", ty: "#<*>", value: "#<Long>()" },
    Receiver {
        since: (1, 5),
        declaration: "@JvmInline value class #(val of#: Long)",
        ty: "#",
        value: "#(1L)",
    },
    Receiver {
        since: (1, 5),
        declaration: "@JvmInline value class #(val of#: String?)",
        ty: "#?",
        value: "#(null)",
    },
];

pub struct MakeExtension;

impl Mutator for MakeExtension {
    fn name(&self) -> &'static str {
        "make-extension"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random)?;
        rewrite.allow(self.name())?;
        let survey = &rewrite.survey;
        let mut functions = survey.changeable_functions();
        functions.retain(|function| can_be_extension(survey, function));
        let function = functions.choose(random)?;
        let receivers: Vec<_> = RECEIVERS.iter().filter(|r| r.since <= survey.version).collect();
        let receiver = receivers.choose(random)?;

        let name = format!("Receiver_{}", rewrite.builder.fresh_number());
        let [declaration, ty, value] = [receiver.declaration, receiver.ty, receiver.value]
            .map(|text| text.replace('#', &name));
        rewrite.builder.declare(function.span.start, &(declaration + "\n"));
        let head = Patch::insert(function.name.start, ty + ".");
        rewrite.builder.add(head.step(self.name(), function.place()).entangled());
        for &name in &function.uses {
            rewrite.builder.add(if survey.is_callable_reference(name) {
                Patch::around(Span::new(name.start - 2, name.end), &value, "")
            } else {
                Patch::around(name, format!("{value}."), "")
            });
        }
        rewrite.wrap_holes(2..=6, random);
        rewrite.finish(self.name())
    }
}

fn can_be_extension(survey: &Survey, function: &Function) -> bool {
    let file = survey.program.file_at(function.span.start);
    // Two references with receivers of their own need not be equal.
    let references = function.uses.iter().filter(|name| survey.is_callable_reference(**name));
    function.is_top_level()
        && function.callable.receiver.is_none()
        && references.count() <= 1
        && !survey.is_receiver_sensitive(Span::new(function.name.end, function.span.end))
        && function.uses.iter().all(|name| {
            survey.program.file_at(name.start) == file && !survey.around(*name).0.ends_with('.')
        })
}
