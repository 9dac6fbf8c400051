//! Forms and the mutators of the strategy `preserve`, against the real compiler.

#[path = "forms/grafts.rs"]
mod grafts;
#[path = "forms/other_types.rs"]
mod other_types;

use rand::{Rng, SeedableRng};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex, MutexGuard};
use tce::internals::compiler::{Backend, Backends, Compilation, Ending, Outcome};
use tce::internals::compiler::{Request, Session, Stage, typing};
use tce::internals::config::Config;
use tce::internals::mutate::{Forms, Guidance, Input, MAX_MUTANT_BYTES, Mutant, Random};
use tce::internals::mutate::{HelperLibrary, Resources, Strategy, Typed};
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::{Edit, Platform, Program, Span};

const VERSION: (u32, u32) = (2, 4);
const FORMS_IN_A_PROGRAM: usize = 60;

/// Forms whose first probe meets a bug of Kotlin 2.4.20, and where.
const COMPILER_BUGS: &[(&str, Platform)] = &[
    // BootstrapMethodError for a lambda whose parameter's type is bounded by Int.
    ("primitive-bound", Platform::Jvm),
    // ClassCastException for a generic value class as an inline function's default value.
    ("value-class-default-argument", Platform::Jvm),
    // "is not a function" for an object that implements a suspend function type.
    ("suspend-function-supertype", Platform::Js),
    // Ill-formed modules: a Float cast to a reified type, a value class's `this` in a delegate,
    // and a suspend call that returns Nothing in a `try`.
    ("reified-dead-check", Platform::Wasm),
    ("value-class-inner-lambda", Platform::Wasm),
    ("suspend-catches-own-failure", Platform::Wasm),
];

/// The only ways in which a mutant may fail: trophies that forms meet in certain places, each with
/// a step that it needs and the words of its failure.
const BUGS_IN_PLACES: &[(&str, &str)] = &[
    // continue-as-bound-receiver
    ("bound-adapted", "Method expects a return value"),
    // delegate-in-indexed-compound-assignment
    ("lazy", "delegate must be wrapped"),
];

/// Every part is there to be spoilt by a careless change.
const DELICATE: &str = r#"
const val BASE = 40
var log = ""
class Pair(val code: Int)
fun listOf(a: Int, b: Int) = arrayListOf(a, b)
class Counter(var count: Int) {
    fun bump(by: Int = 1): Int { count += by; return this.count }
    override fun toString() = "C$count"
}
fun note(mark: String): Int { log += mark; return log.length }
fun describe(counter: Counter, prefix: String): String = "$prefix${counter.count}"
fun twice(action: (Int) -> Int): Int = action(1) + action(2)
fun pick(n: Int) = "int"
fun pick(n: Long) = "long"
tailrec fun deep(n: Int): Int = if (n == 0) 0 else deep(n - 1)
fun isZero(a: Any, b: Any): Boolean = a is Double && b is Double && a == b
fun String.shout(): String = toString() + length
fun search(limit: Int): Int {
    var sum = 0
    for (i in 0..limit) { if (i == 1) continue; if (i == 4) break; sum += i }
    run { listOf(1, 2).forEach { if (it == 2) return@run; sum += it } }
    return sum
}
fun box(): String {
    val wide: Long = 1 + 2
    val counter = Counter(BASE + 2 * 3)
    var text: String? = null
    text = "ab"
    counter.count += note("a") - note("b")
    val all = "${text.length} $wide ${pick(1)} ${pick(wide)} ${counter.bump()} ${describe(counter, "n")}" +
        " ${twice { it * note("c") }} ${deep(200000)} ${isZero(0.0, -0.0)} ${"x".shout()} ${search(9)}" +
        " ${Pair(7).code} $log"
    return if (all == "2 3 int long 46 n46 11 0 true x1 6 7 abcc") "OK" else all
}
"#;

struct Compilers {
    session: Session,
    backends: Backends,
}

/// The tests share one warm compiler.
fn compilers() -> MutexGuard<'static, Compilers> {
    static COMPILERS: LazyLock<Mutex<Compilers>> = LazyLock::new(|| {
        let mut config = Config::default();
        config.set_backends("native,jvm,js,wasm");
        let backends = Backends::resolve(&config).unwrap();
        Mutex::new(Compilers { session: Session::new(&config).unwrap(), backends })
    });
    COMPILERS.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Compilers {
    fn backend(&self, platform: Platform) -> Backend {
        self.backends.enabled.iter().find(|backend| backend.platform == platform).unwrap().clone()
    }

    fn run(&mut self, platform: Platform, programs: &[Program]) -> Vec<Outcome> {
        let programs: Vec<_> = programs.iter().collect();
        self.session.compile(&self.backend(platform), &programs, Request::to(Stage::Run)).unwrap()
    }

    fn typed(&mut self, program: Program) -> Option<Entry> {
        let jvm = Backends { enabled: vec![self.backend(Platform::Jvm)], ..self.backends.clone() };
        let entries = typing::type_entries(&mut self.session, &jvm, vec![Entry::untyped(program)]);
        entries.unwrap().remove(0).ok()
    }
}

fn returned(outcome: &Outcome) -> Option<&str> {
    match &outcome.run.as_ref()?.ending {
        Ending::Returned(text) => text.as_deref(),
        _ => None,
    }
}

fn delicate() -> &'static Entry {
    static ENTRY: LazyLock<Entry> =
        LazyLock::new(|| compilers().typed(Program::parse(DELICATE).unwrap()).unwrap());
    &ENTRY
}

fn resources(language_version: (u32, u32)) -> Resources {
    Resources { forms: Forms::load(&[]).unwrap(), language_version, ..Resources::default() }
}

/// Up to `count` mutants from each mutator.
fn mutants(parent: &Entry, resources: &Resources, guidance: &Guidance, count: u64) -> Vec<Mutant> {
    let input = Input { parent: Typed::of(parent).unwrap(), partner: None, resources, guidance };
    let mut mutants = Vec::new();
    for (index, (mutator, _)) in (0..).zip(Strategy::Preserve.sources()) {
        let mutate = |seed| {
            mutator.produce(&input.material(), &mut Random::seed_from_u64(1000 * index + seed))
        };
        mutants.extend((0..count).filter_map(mutate));
    }
    mutants
}

/// The mutants of a program's text, which take the `favoured` forms wherever those fit.
fn mutants_of(text: impl Into<String>, favoured: &[&str], count: u64) -> Vec<Mutant> {
    let parent = compilers().typed(Program::parse(text.into()).unwrap()).unwrap();
    let boosts = favoured.iter().map(|&form| (form.into(), 1e12)).collect();
    mutants(&parent, &resources(VERSION), &Guidance { boosts, ..Guidance::default() }, count)
}

fn kinds(mutant: &Mutant) -> impl Iterator<Item = &str> {
    mutant.steps.iter().map(|step| step.kind.as_str())
}

#[test]
fn every_form_keeps_the_meaning_on_every_backend() {
    let forms = Forms::load(&[]).unwrap();
    let probes = forms.probes(VERSION);
    assert!(probes.len() >= 120);
    let mut surprises = Vec::new();
    for platform in Platform::ALL {
        let mut by_flags: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for probe in probes.iter().filter(|probe| probe.program.platforms().contains(platform)) {
            if !COMPILER_BUGS.contains(&(&probe.form, platform)) {
                by_flags.entry(probe.program.flags()).or_default().push(&probe.form);
            }
        }
        let sound = by_flags.values().flat_map(|names| names.chunks(FORMS_IN_A_PROGRAM));
        let failing = COMPILER_BUGS.iter().filter(|(_, on)| *on == platform);
        let groups: Vec<(&[&str], bool)> = (sound.map(|names| (names, true)))
            .chain(failing.map(|(name, _)| (std::slice::from_ref(name), false)))
            .collect();
        let programs: Vec<_> =
            groups.iter().map(|(names, _)| forms.joint_probe(names, VERSION).unwrap()).collect();
        let outcomes = compilers().run(platform, &programs);
        for ((names, is_sound), outcome) in groups.into_iter().zip(outcomes) {
            let Outcome { compilation, run, .. } = &outcome;
            let is_rejected = matches!(compilation, Compilation::Rejected(_));
            if is_rejected || (returned(&outcome) == Some("OK")) != is_sound {
                surprises.push(format!("{platform}: {compilation:?} {run:?} for {names:?}"));
            }
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn a_form_neither_takes_an_implicit_receiver_nor_infers_unit() {
    let probes = Forms::load(&[]).unwrap().probes(VERSION);
    let names = ["own-list", "own-iterator", "own-map-entry", "eager-lambda-analysis"];
    let probes = probes.into_iter().filter(|it| names.contains(&it.form.as_str()));
    let programs = Vec::from_iter(probes.map(|it| it.program));
    assert_eq!(programs.len(), names.len());
    for outcome in compilers().run(Platform::Jvm, &programs) {
        assert_eq!(returned(&outcome), Some("OK"), "{outcome:?}");
    }
}

#[test]
fn a_probe_names_what_is_wrong_with_a_form() {
    let own = "// FORM: twice\n// RUNS: closure\n(fun(): #T = #E).let { #f -> #f(); #f() }\n\
               // FORM: boasts\n// RUNS: inlined\n// NEEDS: nothing\nlazy<#T> { #E }.value\n";
    let forms = Forms::load(&[("own.kt".into(), own.into())]);
    let mut probes = forms.unwrap().probes(VERSION);
    probes.retain(|probe| !probe.is_built_in);
    let programs: Vec<_> = probes.iter().map(|probe| probe.program.clone()).collect();
    let outcomes = compilers().run(Platform::Jvm, &programs);

    let complaint = returned(&outcomes[0]).unwrap();
    assert!(
        complaint.starts_with("twice: it changes the value or effects of a value"),
        "{complaint}"
    );
    let Compilation::Rejected(errors) = &outcomes[1].compilation else { panic!("{outcomes:?}") };
    assert_eq!(probes[1].case_at(errors[0].offset.unwrap()), Some("a `return`, which RUNS allows"));
}

#[test]
fn mutants_keep_the_meaning_also_when_mutated_again_or_partly_undone() {
    let resources = resources(VERSION);
    let mut all = mutants(delicate(), &resources, &Guidance::default(), 3);
    all.extend(grafts::grafts(DELICATE, grafts::GUEST, 3));
    let mutators: BTreeSet<_> = all.iter().map(|mutant| mutant.steps[0].mutator.as_str()).collect();
    assert_eq!(mutators.len(), Strategy::Preserve.sources().len(), "{mutators:?}");
    let child = all.iter().find_map(|mutant| compilers().typed(mutant.program.clone())).unwrap();
    all.extend(mutants(&child, &resources, &Guidance::default(), 1));
    let meets_bug = |kind: &str| COMPILER_BUGS.iter().any(|(name, _)| kind.starts_with(name));
    all.retain(|mutant| !kinds(mutant).any(meets_bug));

    let mut random = Random::seed_from_u64(1);
    let partly_undone = all.iter().take(3).map(|mutant| {
        let wrappers = mutant.steps.iter().filter_map(|step| Some((step.span, step.inner?)));
        let edits = wrappers.filter(|_| random.random_bool(0.5)).flat_map(|(span, inner)| {
            [Span::new(span.start, inner.start), Span::new(inner.end, span.end)].map(Edit::delete)
        });
        mutant.program.edited(&edits.collect::<Vec<_>>()).unwrap()
    });
    let programs: Vec<_> = all.iter().map(|m| m.program.clone()).chain(partly_undone).collect();
    let outcomes = compilers().run(Platform::Jvm, &programs);
    let (mut rejected, mut failures) = (0, Vec::new());
    for ((program, outcome), mutant) in programs.iter().zip(&outcomes).zip(all.iter().cycle()) {
        let is_met = |(step, words): &(&str, &str)| {
            kinds(mutant).any(|kind| kind.contains(step)) && format!("{outcome:?}").contains(words)
        };
        match outcome.compilation {
            // Mutants are made without a compiler, so a few are invalid.
            Compilation::Rejected(_) => rejected += 1,
            _ if returned(outcome) == Some("OK") || BUGS_IN_PLACES.iter().any(is_met) => {}
            _ => failures.push(format!("{}{outcome:?}", program.text())),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(rejected * 10 <= programs.len(), "{rejected} of {} are rejected", programs.len());
}

#[test]
fn mutants_are_repeatable_bounded_and_in_two_sets_of_flags() {
    let (resources, guidance) = (resources(VERSION), Guidance::default());
    let [first, second] = [(); 2].map(|()| mutants(delicate(), &resources, &guidance, 12));
    assert!(first.iter().map(|m| &m.program).eq(second.iter().map(|m| &m.program)));
    assert!(first.iter().all(|mutant| mutant.program.text().len() <= MAX_MUTANT_BYTES));
    assert_eq!(first.iter().map(|m| m.program.flags()).collect::<BTreeSet<_>>().len(), 2);
    for mutant in &first {
        let undone = mutant.steps.iter().filter(|step| step.inner.is_some());
        assert!(undone.flat_map(|step| &step.undo).all(|text| DELICATE.contains(text)));
    }
}

#[test]
fn a_program_with_an_eager_initialiser_is_left_alone() {
    let mutants_with = |annotation: &str| {
        let text =
            format!("annotation class {annotation}\n@{annotation} val x = 1\nfun box() = x + 1");
        let parent = compilers().typed(Program::parse(text).unwrap()).unwrap();
        mutants(&parent, &resources(VERSION), &Guidance::default(), 3).len()
    };
    assert!(mutants_with("Plain") > 0);
    assert_eq!(mutants_with("EagerInitialization"), 0);
}

#[test]
fn no_parenthesis_comes_after_a_local_class_without_a_body() {
    let text = "interface I\nfun box(): String {\n    class Bare : I\n    return \"OK\"\n}\n";
    let mutants = mutants_of(text, &[], 200);
    assert!(mutants.len() > 100);
    for mutant in &mutants {
        let (_, rest) = mutant.program.text().split_once("class Bare : I").unwrap();
        assert!(!rest.trim_start().starts_with('('), "{}", mutant.program.text());
    }
}

#[test]
fn a_function_that_returns_an_anonymous_type_is_not_made_inline() {
    let text = "private fun held() = object { val n = 1 }\nprivate fun plain() = 2\nfun box() = held().n + plain()";
    let mutants = mutants_of(text, &[], 10);
    let is_inlined =
        |name| mutants.iter().any(|it| it.program.text().contains(&format!("inline fun {name}(")));
    assert_eq!(["held", "plain"].map(is_inlined), [false, true]);
}

#[test]
fn a_lateinit_check_stays_out_of_inline_code_and_an_adapted_reference_stays_bare() {
    let text = "lateinit var late: String\nfun isSet() = ::late.isInitialized\n\
        fun framed(left: Int, right: Int = 1) = left\nval adapted: (Int) -> Int = ::framed\n\
        fun box() = if (isSet()) \"set\" else \"OK\"\n";
    let mutants = mutants_of(text, &[], 60);
    assert!(mutants.len() > 200);
    for Mutant { program, steps, .. } in &mutants {
        let inlines_it = |step: &Step| {
            step.kind.contains("body-inline") && program.slice(step.span).contains("isInitialized")
        };
        let text = program.text();
        assert!(!steps.iter().any(inlines_it) && !text.contains("inline fun isSet"), "{text}");
        assert!(
            steps.iter().all(|it| it.inner.is_none_or(|it| program.slice(it) != "::framed")),
            "{text}"
        );
    }
}

#[test]
fn a_type_with_a_recursive_bound_is_not_reified() {
    let is_reified = |bound: &str| {
        let text = format!("class Held<T>\nfun <T : {bound}> pass(held: Held<T>): Held<T> = held");
        let all = mutants_of(text, &["reified-type-of"], 5);
        // The forms of `other-type` are given a type of its own.
        let mut own = all.iter().filter(|it| it.steps[0].mutator != "other-type");
        own.any(|mutant| kinds(mutant).any(|kind| kind == "reified-type-of"))
    };
    assert_eq!(["Comparable<T>", "Any"].map(is_reified), [false, true]);
}

#[test]
fn a_jvm_name_stays_a_literal_where_the_language_demands_that() {
    let text = "@JvmName(\"other\") fun f() = 1\nfun box() = \"OK\"\n";
    let parent = compilers().typed(Program::parse(text).unwrap()).unwrap();
    let is_kept = |version| {
        let all = mutants(&parent, &resources(version), &Guidance::default(), 10);
        all.iter().all(|it| it.program.text().contains("@JvmName(\"other\")"))
    };
    assert_eq!([(2, 4), (2, 5)].map(is_kept), [false, true]);
}

#[test]
fn a_local_exception_class_stays_out_of_generic_code() {
    let moves = |supertype: &str| {
        let text = format!(
            "fun f(n: Int): Int {{ class A : {supertype}(); return n + 1 }}\nfun box() = f(0)\n"
        );
        let all = mutants_of(text, &[], 10);
        let is_plain = |it: &Mutant| it.program.text().contains("fun f(n: Int): Int { class A");
        all.iter().filter(|it| it.steps[0].mutator == "move-body").any(|it| !is_plain(it))
    };
    assert_eq!(["Any", "Throwable"].map(moves), [true, false]);
}

#[test]
fn an_alias_of_a_local_class_stays_out_of_generic_code() {
    let moves = |alias: &str| {
        let head = "fun f(n: Int): Int { class A {}";
        let text = format!(
            "// LANGUAGE: +LocalTypeAliases\n{head}\n{alias}\nreturn n + 1 }}\nfun box() = f(0)\n"
        );
        let all = mutants_of(text, &[], 10);
        all.iter().any(|it| it.steps[0].mutator == "move-body" && !it.program.text().contains(head))
    };
    assert_eq!(["", "typealias B = List<A>"].map(moves), [true, false]);
}

#[test]
fn a_function_with_a_local_class_in_a_default_value_is_not_made_inline() {
    let is_made_inline = |first: &str| {
        let text =
            format!("fun f(n: Int = run {{ {first}; 1 }}): Int = n\nfun box() = \"${{f()}}\"\n");
        let all = mutants_of(text, &[], 5);
        all.iter().any(|it| it.program.text().contains("inline fun f("))
    };
    assert_eq!(["val a = 0", "class A {}"].map(is_made_inline), [true, false]);
}

#[test]
fn a_primitive_whose_class_is_asked_for_stays_bare() {
    let stays_bare = |value: &str| {
        let asked = format!("fun box(): String = {value}::class.toString()");
        let all = mutants_of(asked, &[], 10);
        assert!(!all.is_empty());
        all.iter().all(|it| it.program.text().contains(&format!("{value}::class")))
    };
    assert_eq!(["true", "\"s\""].map(stays_bare), [true, false]);
}

#[test]
fn no_wrapper_in_the_delegate_of_a_supertype_is_read_as_the_body() {
    let text = "interface I\nclass A(val i: I)\nclass B(a: A) : I by a.i\n";
    let all = mutants_of(text, &[], 30);
    let delegates = all.iter().filter_map(|it| it.program.text().split_once("A) : I by "));
    let wrapped = Vec::from_iter(delegates.map(|it| it.1).filter(|it| !it.starts_with("a.i")));
    assert!(wrapped.len() > 10 && wrapped.iter().all(|it| it.starts_with('(')), "{wrapped:?}");
}

#[test]
fn a_variable_named_field_goes_into_no_getter() {
    let is_in_getter = |name: &str| {
        let text =
            format!("fun f({name}: Int): String {{ return \"${name}\" }}\nfun box() = f(0)\n");
        let all = mutants_of(text, &["object-getter"], 20);
        all.iter().any(|Mutant { program, steps, .. }| {
            let mut getters = steps.iter().filter(|it| it.kind.starts_with("object-getter"));
            getters.any(|it| program.slice(it.span).contains(name))
        })
    };
    assert_eq!(["meadow", "field"].map(is_in_getter), [true, false]);
}

#[test]
fn a_name_that_its_expected_type_resolves_keeps_that_type() {
    let is_a_receiver = |entry: &str| {
        let text = format!(
            "// LANGUAGE: +ContextSensitiveResolutionUsingExpectedType\n\
             enum class A {{ LARGE }}\nfun f(a: A, b: A) = a == {entry}\n"
        );
        let all = mutants_of(text, &["bound-directly"], 20);
        all.iter().any(|Mutant { program, steps, .. }| {
            let mut bound = steps.iter().filter(|it| it.kind == "bound-directly");
            bound.any(|it| it.inner.is_some_and(|it| program.slice(it) == entry))
        })
    };
    assert_eq!(["b", "LARGE"].map(is_a_receiver), [true, false]);
}

#[test]
fn an_old_compiler_gets_only_forms_that_it_knows() {
    let old = resources((1, 4));
    let known: BTreeSet<_> = old.forms.probes((1, 4)).into_iter().map(|probe| probe.form).collect();
    assert!(known.contains("tailrec") && !known.contains("when-guard"));
    for mutant in mutants(delicate(), &old, &Guidance::default(), 12) {
        assert!(mutant.program.flags().features.is_empty());
        assert!(!mutant.program.text().contains("value class"), "{}", mutant.program.text());
    }
}

#[test]
fn the_papers_release_accepts_most_mutants() {
    let mut config = Config { kotlin: "1.4.10".into(), ..Config::default() };
    config.set_backends("jvm");
    let jvm = Backends::resolve(&config).unwrap().enabled.remove(0);
    let mutants = mutants(delicate(), &resources((1, 4)), &Guidance::default(), 3);
    let programs: Vec<_> = mutants.iter().map(|mutant| &mutant.program).collect();
    let outcomes = compilers().session.compile(&jvm, &programs, Request::to(Stage::Check)).unwrap();
    let rejections: Vec<_> = (outcomes.iter().map(|outcome| &outcome.compilation))
        .filter(|compilation| matches!(compilation, Compilation::Rejected(_)))
        .collect();
    assert!(rejections.len() * 4 <= programs.len(), "{rejections:?}");
}

#[test]
fn guidance_turns_away_from_what_is_tried_or_exhausted() {
    let resources = resources(VERSION);
    let is_bound = |kind: &&str| kind.starts_with("bound-");
    let uses = |guidance: &Guidance| {
        let mutants = mutants(delicate(), &resources, guidance, 12);
        mutants.iter().flat_map(kinds).filter(is_bound).count()
    };
    let names: Vec<_> = resources.forms.probes(VERSION).into_iter().map(|p| p.form).collect();
    let bound = || names.iter().filter(|name| is_bound(&name.as_str()));
    let bound = || bound().flat_map(|name| [name.clone(), format!("{name}+jump")]);
    let places =
        ["jump", "statement", "argument", "operand", "receiver", "result", "template-entry"];
    let places = || names.iter().cloned().chain(places.map(String::from));
    let tried = bound().flat_map(|name| places().map(move |place| ((name.clone(), place), 10_000)));
    let tried = Guidance { tried: tried.collect(), ..Guidance::default() };
    let exhausted = bound().map(|name| BTreeSet::from([name])).collect();
    let exhausted = Guidance { exhausted, ..Guidance::default() };

    let unguided = uses(&Guidance::default());
    assert!(uses(&tried) * 2 < unguided && uses(&exhausted) * 4 < unguided, "{unguided}");
}

#[test]
fn mutants_pass_with_their_helpers_in_a_library_on_every_platform() {
    let resources = resources(VERSION);
    let library = HelperLibrary::of(&resources.forms, VERSION);
    let text = "fun box(): String { var n = 1; n += 2; return if (n == 3) \"OK\" else \"fail\" }";
    let parent = compilers().typed(Program::parse(text).unwrap()).unwrap();
    let mut all = mutants(&parent, &resources, &Guidance::default(), 8);
    all.retain(|it| it.steps[0].mutator == "wrap" && it.program.flags() == parent.program.flags());
    let size = |program: &Program| program.text().len();
    let leans = Vec::from_iter(all.iter().map(|it| library.lean(&it.program).unwrap()));
    let (whole, lean): (usize, usize) = (
        all.iter().map(|it| size(&it.program)).sum(),
        leans.iter().map(|it| size(&it.program)).sum(),
    );
    assert!(leans.len() >= 4 && lean * 3 < whole * 2, "{lean} of {whole} bytes");

    let compilers = &mut *compilers();
    let standalone = Program::parse(library.standalone(&leans[0])).unwrap();
    assert_eq!(returned(&compilers.run(Platform::Jvm, &[standalone])[0]), Some("OK"));
    for platform in Platform::ALL {
        let backend = compilers.backend(platform);
        let built = compilers.session.build(&backend, &library.program().unwrap(), &[]).unwrap();
        let built = built.unwrap_or_else(|failure| panic!("{platform}: {failure:?}"));
        let linked = backend.with_libraries(built.outputs()).unwrap();
        let programs = Vec::from_iter(leans.iter().map(|it| &it.program));
        let outcomes = compilers.session.compile(&linked, &programs, Request::to(Stage::Run));
        let outcomes = outcomes.unwrap();
        // A mutant may meet a bug of the compiler, but none may miss the library.
        let passed = outcomes.iter().filter(|it| returned(it) == Some("OK")).count();
        let is_rejected = |it: &Outcome| matches!(it.compilation, Compilation::Rejected(_));
        assert!(!outcomes.iter().any(is_rejected) && passed * 2 > leans.len(), "{outcomes:?}");
        let costs = BTreeSet::from_iter(outcomes.iter().map(|it| it.cost));
        assert!(costs.len() * 2 <= leans.len(), "they did not share a compile: {costs:?}");
    }
}

#[test]
fn no_form_declares_a_member_against_the_variance_of_a_class() {
    let text =
        "class Source<out V>(val v: V) { fun get(): V = v; fun all(): List<V> = listOf(v, get()) }";
    let parent = compilers().typed(Program::parse(text).unwrap()).unwrap();
    let mut all = mutants(&parent, &resources(VERSION), &Guidance::default(), 12);
    all.retain(|it| it.steps[0].mutator == "wrap");
    let compilers = &mut *compilers();
    let (jvm, programs) =
        (compilers.backend(Platform::Jvm), Vec::from_iter(all.iter().map(|it| &it.program)));
    let outcomes = compilers.session.compile(&jvm, &programs, Request::to(Stage::Check)).unwrap();
    assert!(all.len() >= 10 && !format!("{outcomes:?}").contains("VARIANCE"), "{outcomes:?}");
}
