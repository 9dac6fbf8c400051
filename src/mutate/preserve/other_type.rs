//! Puts forms round a value of an unusual type, which travels beside a hole's own. Holes are mostly
//! of a few plain types, so this is how the forms' generic code meets all the others.

use super::forms::form::{Form, Need, Vocabulary};
use super::rewrite::Rewrite;
use super::sites::site::{Code, Site};
use crate::mutate::tuning::{
    DEPTH_OF_OTHER_TYPES, FORMS_ROUND_ANOTHER_TYPE, HOLES_WITH_OTHER_TYPES,
};
use crate::mutate::{Input, Mutant, Mutator, Random};
use crate::skeleton::Hole;
use crate::specimen::{ARRAY, Nulls, Samples, unusual};
use crate::syntax::WRONG_BRANCH;
use crate::types::Type;
use rand::Rng;
use rand::seq::IndexedRandom;

/// Generic value classes came with this version.
const SINCE: (u32, u32) = (1, 8);

pub struct OtherType;

impl Mutator for OtherType {
    fn name(&self) -> &'static str {
        "other-type"
    }

    fn keeps_meaning(&self) -> bool {
        true
    }

    fn mutate(&self, input: &Input, random: &mut Random) -> Option<Mutant> {
        let mut rewrite = Rewrite::begin(input, random).filter(|it| it.survey.version >= SINCE)?;
        let mut holes = Vec::from_iter(
            rewrite.survey.skeleton.holes.iter().filter(|it| rewrite.site(it).is_some()),
        );
        for _ in 0..random.random_range(HOLES_WITH_OTHER_TYPES) {
            let Some(&hole) = holes.choose(random) else { break };
            holes.retain(|it| !it.span.overlaps(hole.span));
            accompany(&mut rewrite, hole, self.name(), random);
        }
        rewrite.finish(self.name())
    }
}

fn accompany(rewrite: &mut Rewrite, hole: &Hole, kind: &str, random: &mut Random) -> Option<()> {
    let site = rewrite.site(hole)?;
    let number = rewrite.builder.fresh_number();
    let mut samples = Samples::with_suffix(format!("_{number}"));
    let ty = unusual(random.random_range(DEPTH_OF_OTHER_TYPES), random);
    let sample = samples
        .sample(&ty, Nulls { outermost: random.random_ratio(1, 3), nested: random.random() });
    let written = samples.named(&ty).to_string();
    let shared = String::from_iter(samples.values().map(|it| it + "; "));
    let [kept, sent, back] = ["kept", "sent", "back"].map(|it| format!("{it}_{number}"));
    let outer = in_place(
        kind,
        format!(
            "when {{ else -> {{ {shared}val {sent}: {written} = {sample}; val {kept} = ArrayList<#T>(); val {back}: {written} = "
        ),
        format!(
            "; if (!arrayOf<Any?>({sent}).contains({back})) throw AssertionError(\"{WRONG_BRANCH}\"); {kept}[0] }} }}"
        ),
    );
    let inner =
        in_place(kind, format!("when {{ else -> {{ {kept}.add("), format!("); {sent} }} }}"));
    let classes = samples.classes().join("\n") + "\n";
    let vocabulary = Vocabulary::of(&format!("{}{}{classes}.add", outer.before, outer.after), &[]);
    let outer = Form { vocabulary: without_own_words(vocabulary), ..outer };
    (site.admits(&outer) && !rewrite.survey.shadows(&outer)).then_some(())?;

    let other = at_type(&site, &ty, written);
    let forms = rewrite.choose_nest(
        &other,
        random.random_range(FORMS_ROUND_ANOTHER_TYPE),
        |_| true,
        random,
    );
    forms.first()?;
    rewrite.builder.wrap(&site, &[&inner]);
    rewrite.builder.wrap(&other, &forms);
    rewrite.wrap(hole, &Site { code: Code::Loose, ..site.clone() }, &[&outer]);
    rewrite.builder.entangle(&site.kind(&outer));
    rewrite.builder.declare(hole.span.start, &classes);
    Some(())
}

fn in_place(name: &str, before: String, after: String) -> Form {
    Form { needs: [Need::Completes].into(), ..Form::made_up(name, before, after) }
}

/// The classes' own property and type parameter are no names of the library.
fn without_own_words(mut vocabulary: Vocabulary) -> Vocabulary {
    vocabulary.at_hole.retain(|it| it.len() > 1);
    vocabulary
}

/// The site once its code has become an expression of another type.
fn at_type(site: &Site, ty: &Type, written: String) -> Site {
    // Type tests of function objects and of arrays differ between platforms.
    let is_reifiable =
        !ty.non_null().is_nothing() && ty.as_function().is_none() && !ty.is_class(ARRAY);
    let of_type = [
        (Need::Reifiable, is_reifiable),
        (Need::Testable, ty.parts().is_empty()),
        (Need::NonNull, !ty.is_nullable()),
        (Need::Nullable, ty.is_nullable()),
        (Need::Completes, !ty.non_null().is_nothing()),
        (Need::OwnType, true),
    ];
    let mut offers = site.offers.clone();
    for (need, holds) in of_type {
        if holds {
            offers.insert(need)
        } else {
            offers.remove(&need)
        };
    }
    Site { ty: written, code: Code::Loose, offers, ..site.clone() }
}
