//! The facts of holes, from the real compiler. A case marks its holes with « and ».

use std::sync::LazyLock;
use tce::internals::compiler::typing::type_entries;
use tce::internals::compiler::{Backends, Session};
use tce::internals::config::Config;
use tce::internals::skeleton::{Entry, Hole, Skeleton, Target};
use tce::internals::syntax::{Program, Span};
use tce::internals::types::{Declarations, Modifier};

/// Cases divided by `=== name` lines. After a case's `---` line, one line describes each mark.
const CASES: &str = include_str!("fixtures/entries/holes.txt");

struct Case {
    name: &'static str,
    marks: Vec<Span>,
    expected: Vec<&'static str>,
    program: Program,
}

fn cases() -> Vec<Case> {
    let parse = |case: &'static str| {
        let (name, rest) = case.split_once('\n').unwrap();
        let (marked, expected) = rest.split_once("---\n").unwrap();
        let (mut text, mut marks, mut open) = (String::new(), Vec::new(), Vec::new());
        for character in marked.chars() {
            match character {
                '«' => {
                    open.push(marks.len());
                    marks.push(Span::at(text.len()));
                }
                '»' => marks[open.pop().unwrap()].end = text.len(),
                _ => text.push(character),
            }
        }
        let expected = expected.trim_end().lines().collect();
        Case { name, marks, expected, program: Program::parse(text).unwrap() }
    };
    let long_chain = Program::parse(format!("fun f(n: Int) = n{}", " + n".repeat(500))).unwrap();
    let deepest = Case { name: "deepest", marks: vec![], expected: vec![], program: long_chain };
    CASES.split("=== ").skip(1).map(parse).chain([deepest]).collect()
}

fn skeletons(kotlin: Option<&str>, backend: &str, cases: &[Case]) -> Vec<Skeleton> {
    let mut config = Config::default();
    config.kotlin = kotlin.map_or(config.kotlin, Into::into);
    config.set_backends(backend);
    let backends = Backends::resolve(&config).unwrap();
    let entries = cases.iter().map(|case| Entry::untyped(case.program.clone())).collect();
    let mut session = Session::new(&config).unwrap();
    let typed = type_entries(&mut session, &backends, entries).unwrap();
    check_library(&session.library(&backends.enabled[0]).unwrap());
    let skeleton = |(entry, case): (Result<Entry, _>, &Case)| {
        entry.unwrap_or_else(|why| panic!("{}: {why}", case.name)).skeleton.unwrap()
    };
    typed.into_iter().zip(cases).map(skeleton).collect()
}

/// Done wherever a compiler is warm already.
fn check_library(library: &Declarations) {
    let named = |name: &'static str| {
        library.callables.iter().filter(move |callable| callable.dotted_name() == name)
    };
    for name in ["kotlin.Int.plus", "kotlin.Int.Companion.MAX_VALUE", "kotlin.collections.map"] {
        assert!(named(name).any(|callable| !callable.has(Modifier::Deprecated)), "{name}");
    }
    assert!(
        named("kotlin.let").any(|it| it.has(Modifier::Inline) && it.has(Modifier::HasContract))
    );
    assert!(named("kotlin.text.sumBy").any(|it| it.has(Modifier::Deprecated)));
    assert!(named("kotlin.ubyteArrayOf").any(|it| it.has(Modifier::NeedsOptIn)));
    assert!(library.classes.iter().any(|class| class.id.dotted() == "kotlin.Exception"));
}

static ON_NATIVE: LazyLock<Vec<Skeleton>> = LazyLock::new(|| skeletons(None, "native", &cases()));

fn flags(hole: &Hole) -> Vec<String> {
    let crossings = serde_json::to_value(hole.crossings).unwrap();
    let own = [
        ("must_be_constant", hole.must_be_constant),
        ("constant", hole.is_constant),
        ("needs_expected", hole.needs_expected_type),
        ("pinned", hole.is_pinned),
    ];
    (crossings.as_object().unwrap().iter().map(|(name, is_set)| (name.as_str(), *is_set == true)))
        .chain(own)
        .filter(|(_, is_set)| *is_set)
        .map(|(name, _)| name.to_owned())
        .collect()
}

fn facts(hole: &Hole) -> String {
    let expected = hole.expected.as_ref().map(|ty| format!(" as {ty}")).unwrap_or_default();
    let flags = flags(hole).join(" ");
    format!("{:?} at {:?}: {}{expected}; {flags}", hole.construct, hole.place, hole.ty)
}

fn surroundings(skeleton: &Skeleton, hole: usize) -> String {
    let mut words = Vec::new();
    words.extend(
        skeleton
            .readable_variables(hole)
            .iter()
            .map(|&it| format!("{}:{}", skeleton.variables[it].name, skeleton.variables[it].ty)),
    );
    words.extend(skeleton.receivers(hole).iter().map(|this| format!("this:{}", this.ty)));
    let type_parameters = skeleton.enclosing_scopes(hole).flat_map(|it| &it.type_parameters);
    words.extend(type_parameters.map(|it| format!("<{}>", it.id.name)));
    words.extend(skeleton.return_type(hole).map(|ty| format!("return:{ty}")));
    words.extend(skeleton.may_suspend(hole).then(|| "suspend".into()));
    words.extend(skeleton.is_in_public_inline_function(hole).then(|| "public-inline".into()));
    format!("sees {}", words.join(" "))
}

fn meaning(case: &Case, skeleton: &Skeleton, span: Span) -> String {
    let declarations = &skeleton.declarations;
    let line = |span: Option<Span>| span.map_or(0, |span| case.program.line_of(span.start));
    let mut targets: Vec<String> = (skeleton.references.iter())
        .filter(|reference| reference.span == span)
        .map(|reference| match &reference.target {
            Target::Variable(it) => {
                format!("variable@{}", line(Some(skeleton.variables[*it].span)))
            }
            Target::Callable(it) => {
                let callable = &declarations.callables[*it];
                format!("{}@{}", callable.name, line(callable.span))
            }
            Target::Class(it) => format!("class {}", declarations.classes[*it].id.dotted()),
            Target::Alias(it) => format!("alias {}", skeleton.aliases[*it].id.dotted()),
            Target::TypeParameter(id) => format!("<{}>", id.name),
            Target::Library(name) => name.to_string(),
        })
        .collect();
    targets.sort();
    format!("means {}", targets.join(" "))
}

/// The first word of each expected line chooses what is said of its mark.
fn check(cases: &[Case], skeletons: &[Skeleton]) {
    let mut mismatches = Vec::new();
    for (case, skeleton) in cases.iter().zip(skeletons) {
        assert_eq!(case.marks.len(), case.expected.len(), "{}", case.name);
        for (&span, expected) in case.marks.iter().zip(&case.expected) {
            let found = match skeleton.holes.iter().position(|hole| hole.span == span) {
                _ if expected.starts_with("means") => meaning(case, skeleton, span),
                Some(hole) if expected.starts_with("sees") => surroundings(skeleton, hole),
                Some(hole) => facts(&skeleton.holes[hole]),
                None => "no hole".into(),
            };
            if found.trim_end() != *expected {
                let code = case.program.slice(span);
                mismatches.push(format!(
                    "{}: `{code}`\n  expected {expected}\n  found    {found}",
                    case.name
                ));
            }
        }
    }
    assert!(mismatches.is_empty(), "\n{}", mismatches.join("\n"));
}

#[test]
fn holes_have_their_facts() {
    check(&cases(), &ON_NATIVE);
}

#[test]
fn the_oldest_compiler_gives_the_same_facts() {
    let mut cases = cases();
    cases.retain(|case| !case.program.text().contains("// LANGUAGE"));
    check(&cases, &skeletons(Some("2.0.0"), "jvm", &cases));
}

#[test]
fn a_skeleton_depends_on_neither_the_batch_nor_the_backend() {
    let mut reversed = cases();
    reversed.reverse();
    let on_jvm = skeletons(None, "jvm", &reversed);
    for ((case, jvm), native) in reversed.iter().zip(on_jvm).zip(ON_NATIVE.iter().rev()) {
        assert_eq!(jvm.declarations, native.declarations, "{}", case.name);
        assert_eq!(
            (&jvm.scopes, &jvm.variables),
            (&native.scopes, &native.variables),
            "{}",
            case.name
        );
        assert_eq!(jvm.holes, native.holes, "{}", case.name);
    }
}
