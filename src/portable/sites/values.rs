//! Comparisons, hashes and arithmetic whose value is left open.

use crate::portable::flow::is_unused;
use crate::portable::names;
use crate::portable::site::{Joint, Site, Test};
use crate::portable::source::{Source, can_be_wrapped};
use crate::portable::types::{has_stable_identity, is_general, renders_portably};
use crate::skeleton::{Construct, Place};
use crate::syntax::{Edit, Node};
use crate::types::{ClassKind, Modifier, Type};

/// The sites of those of `holes` whose value is used.
pub fn used_values(source: &Source, holes: impl Iterator<Item = usize>) -> Vec<Site> {
    holes.filter(|&hole| !is_unused(source, hole)).map(|hole| source.value_site(hole)).collect()
}

fn has_null_operand(source: &Source, hole: usize) -> bool {
    source.operand_types(hole).any(|ty| ty.is_class("kotlin/Nothing"))
}

/// The comparisons in which the class of a box decides.
pub fn boxed_comparisons(source: &Source) -> Vec<Site> {
    const OPERATORS: [&str; 8] = ["==", "!=", "<", ">", "<=", ">=", "in", "!in"];
    let comparisons = source.holes_where(|hole| {
        (OPERATORS.contains(&source.operator(hole)) || source.uses(hole, names::COMPARING))
            && source.operand_types(hole).chain([&source.hole(hole).ty]).any(is_general)
            && !has_null_operand(source, hole)
    });
    let mut sites: Vec<Site> = comparisons.map(|hole| source.value_site(hole)).collect();
    for condition in source.nodes(&["WHEN_CONDITION_WITH_EXPRESSION"]) {
        let label = condition.operands().next().and_then(|label| source.hole_of(label));
        if let Some(label) = label.filter(|&it| source.is_simple(it) || source.hole(it).is_constant)
            && subject_of(source, condition).is_some_and(|it| is_general(&source.hole(it).ty))
        {
            let label = source.program.slice(source.hole(label).span);
            sites.extend(when_condition(source, condition, &format!("== ({label})")));
        }
    }
    sites
}

fn subject_of(source: &Source, condition: Node) -> Option<usize> {
    let subject = condition.ancestors().nth(1)?.operands().next()?;
    source.hole_of(if subject.is_declaration() { subject.operands().next_back()? } else { subject })
}

/// The site that applies `test` to the subject of a `when`, as its `condition` does.
pub fn when_condition(source: &Source, condition: Node, test: &str) -> Option<Site> {
    let subject = subject_of(source, condition)?;
    let (span, input, joint) = match source.is_simple(subject) {
        true => {
            let name = source.program.slice(source.hole(subject).span);
            (condition.ancestors().nth(1)?.span(), name, Joint::Before)
        }
        false => (source.hole(subject).span, "it", Joint::After),
    };
    let code = format!("{input} {test}");
    Some(Site::new(span, Test::Evaluate { input: input.into(), code, joint }))
}

pub fn boxed_nan(source: &Source) -> Vec<Site> {
    if source.has_floats() { boxed_comparisons(source) } else { vec![] }
}

/// Every `Float` that is computed, stored or not exactly what its literal says.
pub fn float_arithmetic(source: &Source) -> Vec<Site> {
    let is_inexact = |literal: &str| {
        let digits = literal.trim_end_matches(['f', 'F']).replace('_', "");
        digits.parse::<f64>().map_or(true, |value| f64::from(value as f32) != value)
    };
    let floats = source.holes_where(|index| {
        let hole = source.hole(index);
        hole.ty.builtin_name() == Some("Float")
            && can_be_wrapped(hole)
            && match hole.construct {
                Construct::Literal => is_inexact(source.program.slice(hole.span)),
                Construct::Variable => hole.place != Place::CompoundReceiver,
                Construct::Property | Construct::Operator => true,
                Construct::Call => source.uses_library(index),
                _ => false,
            }
    });
    // An operand that is rounded is a site of its own.
    floats.map(|hole| without_operands(source.value_site(hole))).collect()
}

pub fn without_operands(mut site: Site) -> Site {
    if let Test::Watch { operands, .. } = &mut site.test {
        operands.clear();
    }
    site
}

pub fn identity(source: &Source) -> Vec<Site> {
    let is_open = |hole| !source.operand_types(hole).any(has_stable_identity);
    let comparisons = source.holes_where(|hole| {
        !has_null_operand(source, hole)
            && match source.operator(hole) {
                "===" | "!==" => is_open(hole),
                "==" | "!=" => source.operand_types(hole).any(|ty| ty.as_function().is_some()),
                _ => false,
            }
    });
    let assertions = source.calls(&["assertSame", "assertNotSame"]).filter(|&hole| is_open(hole));
    let assertions = assertions.map(|hole| source.value_site(hole));
    used_values(source, comparisons).into_iter().chain(assertions).collect()
}

/// Every platform computes the hashes of strings and integers alike.
fn has_fixed_hash(ty: &Type) -> bool {
    ty.builtin_name().is_some_and(|name| !["Unit", "Boolean"].contains(&name))
        && ty.arguments().is_empty()
        && renders_portably(ty)
}

pub fn hash_codes(source: &Source) -> Vec<Site> {
    let is_open = |&hole: &usize| !source.operand_types(hole).next().is_some_and(has_fixed_hash);
    let calls: Vec<usize> = source.calls(names::HASH_CODES).filter(is_open).collect();
    let mut sites = used_values(source, calls.iter().copied());
    sites.extend(calls.iter().filter_map(|&call| comparison_with_constant(source, call)));
    sites
}

/// A self-check that spells a hash out can go out of date on every platform at once. Its test takes
/// the two for equal. Nobody can spell out the hash of an object's identity.
fn comparison_with_constant(source: &Source, call: usize) -> Option<Site> {
    let receiver = source.operand_types(call).next()?;
    let has_identity = match source.skeleton.class(receiver.class_id()?) {
        Some(class) => {
            class.kind != ClassKind::Annotation
                && ![Modifier::Data, Modifier::Value].iter().any(|it| class.modifiers.contains(it))
        }
        None => is_general(receiver),
    };
    let comparison = source.hole(call).parent.filter(|_| !has_identity)?;
    let mut operands = source.operands(comparison).into_iter().map(|it| source.hole(it));
    let constant = operands.find(|it| it.is_constant && it.ty.is_signed_integer())?;
    let is_equality = ["==", "!="].contains(&source.operator(comparison))
        || source.uses(comparison, &["assertEquals"]);
    let (span, constant) = (source.hole(call).span, source.program.slice(constant.span));
    let edit = Edit::insert(span.end, format!(".let {{ {constant} }}"));
    is_equality.then(|| Site::new(span, Test::Replace(vec![edit])))
}

/// An operator such as `<` uses only the sign, so only a call by name can show more.
pub fn comparisons_by_name(source: &Source) -> Vec<Site> {
    let calls = source.calls(&[".compareTo", "compareValues", "compareValuesBy", ".compare"]);
    used_values(source, calls.filter(|&hole| source.hole(hole).ty.is_class("kotlin/Int")))
}
