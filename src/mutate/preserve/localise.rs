//! Which top-level declarations can become local ones and mean what they did.

use super::sites::survey::Survey;
use super::words::{has_word, words};
use crate::mutate::anonymize::library_names;
use crate::skeleton::{Construct, Target};
use crate::syntax::Span;
use crate::types::{Callable, CallableKind, Class, ClassKind, Modifier, Visibility};

pub struct Declaration<'a> {
    name: &'a str,
    pub span: Span,
    /// Without its visibility.
    pub code: &'a str,
}

/// Those in `within` that nothing else uses, each after those that it needs.
pub fn local_declarations<'a>(survey: &Survey<'a>, within: Span) -> Vec<Declaration<'a>> {
    let mut left = Vec::from_iter(candidates(survey, within).into_iter().map(|it| {
        let uses = uses(survey, &it, within);
        (it, uses)
    }));
    loop {
        let spans = Vec::from_iter(left.iter().map(|(it, _)| it.span));
        let count = left.len();
        left.retain(|(_, uses)| uses.iter().all(|&at| spans.iter().any(|span| span.contains(at))));
        let mut ordered = Vec::new();
        // The one that none of the others uses goes last. What remains is in a cycle, or below one.
        while let Some(at) = left.iter().position(|(own, uses)| {
            !left.iter().any(|(other, _)| {
                other.span != own.span && uses.iter().any(|&at| other.span.contains(at))
            })
        }) {
            ordered.insert(0, left.remove(at));
        }
        if ordered.len() == count {
            return ordered.into_iter().map(|(it, _)| it).collect();
        }
        left = ordered;
    }
}

/// Where its name stands, and where it is used without its name.
fn uses(survey: &Survey, declaration: &Declaration, within: Span) -> Vec<Span> {
    let all = &survey.skeleton.declarations;
    let references = survey.references_in(within).filter(|found| {
        let declared = match found.target {
            Target::Callable(index) => all.callables.get(index).and_then(|it| it.span),
            Target::Class(index) => all.classes.get(index).and_then(|it| it.span),
            _ => None,
        };
        declared.is_some_and(|it| declaration.span.contains(it))
    });
    let named = words(survey.program.slice(within)).filter(|word| word.text == declaration.name);
    let named = named.map(|word| {
        let start = within.start + word.before.len();
        Span::new(start, start + word.text.len())
    });
    references.map(|it| it.span).chain(named).collect()
}

fn candidates<'a>(survey: &Survey<'a>, within: Span) -> Vec<Declaration<'a>> {
    let Survey { program, skeleton, .. } = *survey;
    let all = &skeleton.declarations;
    let classes = all
        .classes
        .iter()
        .filter(|it| it.outer.is_none() && !it.id.is_local() && class_can_be_local(survey, it));
    let callables = all.callables.iter().filter(|it| {
        it.owner.is_none()
            && it.visibility != Visibility::Local
            && callable_can_be_local(survey, it)
    });
    let named = (classes.map(|it| (it.id.simple_name(), it.span)))
        .chain(callables.map(|it| (&*it.name, it.span)));
    // A local name wins over members and overloads that the top-level one lost to.
    let borrowed = library_names(skeleton);
    let has_namesake = |name: &str| {
        let names = (all.callables.iter().map(|it| &*it.name))
            .chain(all.classes.iter().map(|it| it.id.simple_name()))
            .chain(skeleton.variables.iter().map(|it| &*it.name));
        borrowed.contains(name) || names.filter(|&it| it == name).count() > 1
    };
    let declaration = |(name, span): (&'a str, Option<Span>)| {
        let span = span.filter(|&it| within.contains(it) && !has_namesake(name))?;
        let code = program.slice(span);
        let code = ["private ", "internal ", "public "]
            .iter()
            .find_map(|it| code.strip_prefix(it))
            .unwrap_or(code);
        (!code.starts_with('@')).then_some(Declaration { name, span, code })
    };
    named.filter_map(declaration).collect()
}

fn class_can_be_local(survey: &Survey, class: &Class) -> bool {
    let Some(span) = class.span else { return false };
    let (own, classes) = (class.own_type(), &survey.skeleton.declarations.classes);
    let mut inside = classes.iter().filter(|it| it.span.is_some_and(|it| span.contains(it)));
    let is_nested = |it: &Class| {
        it.id != class.id && !it.id.is_local() && !it.modifiers.contains(&Modifier::Inner)
    };
    let is_sealed = |it: &Class| it.modifiers.contains(&Modifier::Sealed);
    let code = survey.program.slice(span);
    // In generic code a local class has type parameters, which no test can check.
    let is_tested = survey.skeleton.holes.iter().any(|hole| {
        let code = || survey.program.slice(hole.span);
        matches!(hole.construct, Construct::TypeTest | Construct::When)
            && has_word(code(), "is")
            && has_word(code(), class.id.simple_name())
    });
    class.kind == ClassKind::Class
        && !class.modifiers.contains(&Modifier::Value)
        && !is_tested
        && !has_word(code, "companion")
        && !has_word(code, "typealias")
        && !inside.any(is_nested)
        && !survey.refuses_type_parameters(span)
        && !survey
            .classes
            .ancestors(&own)
            .iter()
            .filter_map(|it| survey.classes.class_of(it))
            .any(is_sealed)
}

fn callable_can_be_local(survey: &Survey, callable: &Callable) -> bool {
    use Modifier::{Computed, Const, External, HasContract, Inline, Lateinit, Static};
    let Some(span) = callable.span else { return false };
    let code = survey.program.slice(span);
    // Its first value is then made later, so that must not depend on the program's state.
    let is_plain_variable = || {
        callable.receiver.is_none()
            && callable.contexts.is_empty()
            && !["get", "set", "field", "by"].iter().any(|it| has_word(code, it))
            && !survey.program.text().contains(&format!("::{}", callable.name))
            && survey.references_in(span).all(|it| matches!(it.target, Target::Library(_)))
    };
    ![Computed, Const, External, HasContract, Inline, Lateinit, Static]
        .iter()
        .any(|&it| callable.has(it))
        && (callable.kind == CallableKind::Function || is_plain_variable())
}
