use super::{Needs, conclude};
use crate::compiler::{Compilation, Diagnostic, Ending, Outcome, Run};
use crate::oracle::case::{Against, Answer, BackendInfo, Case, Question, Variant};
use crate::oracle::subject::{Subject, Tracing};
use crate::oracle::verdict::{Evidence, Judgement, Verdict};
use crate::portable::{RULES, Rule};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Program, WRONG_BRANCH};
use crate::toolchain::Version;
use Variant::{Equivalent, LargeStack, Plain};

const JVM: usize = 0;
const JS: usize = 1;
const NATIVE: usize = 2;
const UNCHECKED: &str = "// TCE_NOT_SELF_CHECKING";

fn backends() -> [BackendInfo; 3] {
    [Platform::Jvm, Platform::Js, Platform::Native].map(|platform| BackendInfo {
        name: platform.name().into(),
        platform,
        is_variant: false,
        reflects: false,
        version: Version(2, 4, 20),
        cannot_run: None,
        has_additions: false,
    })
}

fn outcome(compilation: Compilation, run: Option<Run>) -> Outcome {
    Outcome { run, ..compilation.into() }
}

/// Judges the given runs of a program with these directives. Every question gets `answer`.
fn judge(
    directives: &str,
    runs: &[(Variant, usize, Ending)],
    answer: Answer,
) -> (Judgement, Needs) {
    let backends = backends();
    let entry = Entry::untyped(Program::parse(format!("{directives}\nfun box() = f()")).unwrap());
    let subject = Subject::new(&entry);
    let mut case = Case::new(&subject, &backends, Tracing::Off);
    for (variant, backend, ending) in runs {
        let run = Some(Run { ending: ending.clone(), output: String::new() });
        case.record(*variant, *backend, outcome(Compilation::Accepted, run));
    }
    let needs = conclude(&case).1;
    case.answers.extend(needs.answers.iter().map(|&question| (question, answer.clone())));
    (conclude(&case).0, needs)
}

fn returns(text: &str) -> Ending {
    Ending::Returned(Some(text.into()))
}

fn rule(name: &str) -> &'static Rule {
    RULES.iter().find(|rule| rule.name == name).unwrap()
}

fn excused() -> Answer {
    Answer::Excused(rule("float-text"), "proven".into())
}

fn js_fails() -> Vec<(Variant, usize, Ending)> {
    vec![(Plain, JVM, returns("OK")), (Plain, JS, returns("no"))]
}

#[test]
fn runs_that_pass_are_ok_and_need_nothing() {
    let (judged, needs) =
        judge("", &[(Plain, JVM, returns("OK")), (Plain, JS, returns("OK"))], excused());
    assert_eq!((judged.verdict, judged.reason, needs), (Verdict::Ok, None, Needs::default()));
}

#[test]
fn a_failure_that_no_rule_caused_is_a_finding() {
    let (judged, _) = judge("", &js_fails(), Answer::Stands);
    assert_eq!(judged.symptoms[0].to_string(), "On js, box() returns \"no\". Not so on jvm.");
}

#[test]
fn an_excused_failure_is_kept_with_its_symptom() {
    let (judged, _) = judge("", &js_fails(), excused());
    assert_eq!((judged.verdict, judged.excused), (Verdict::Inconclusive, vec!["float-text"]));
    assert_eq!(judged.excuses[0].symptom.backends, ["js"]);
}

#[test]
fn ok_says_that_a_backend_differed() {
    let (judged, _) =
        judge("", &[js_fails(), vec![(Plain, NATIVE, returns("OK"))]].concat(), excused());
    assert_eq!(judged.verdict, Verdict::Ok);
    assert!(judged.reason.as_ref().unwrap().starts_with("On js, box() returns"), "{judged:?}");
}

#[test]
fn what_could_not_be_tested_is_never_ok() {
    let runs = [js_fails(), vec![(Plain, NATIVE, returns("OK"))]].concat();
    let (judged, _) = judge("", &runs, Answer::Untested(None, "no types"));
    assert_eq!((judged.verdict, judged.excused), (Verdict::Inconclusive, vec!["untested"]));
}

#[test]
fn a_known_bug_is_known() {
    let (judged, _) = judge("", &js_fails(), Answer::Excused(rule("js-division"), String::new()));
    assert_eq!(judged.verdict, Verdict::Known);
}

#[test]
fn the_question_on_a_self_check_is_the_same_whichever_backends_run() {
    let question = Question { variant: Plain, odd: JS, against: Against::Reference };
    for runs in [&js_fails()[1..], &js_fails()] {
        assert_eq!(Vec::from_iter(judge("", runs, Answer::Stands).1.answers), [question]);
    }
}

#[test]
fn a_portable_program_gets_no_excuse() {
    assert_eq!(judge("// TCE_PORTABLE", &js_fails(), excused()).0.verdict, Verdict::Miscompilation);
}

#[test]
fn a_wrong_branch_gets_no_excuse() {
    let thrown = Ending::Threw { class: "AssertionError".into(), detail: WRONG_BRANCH.into() };
    let runs = [(Plain, JVM, returns("OK")), (Plain, JS, thrown)];
    assert_eq!(judge("", &runs, excused()).0.verdict, Verdict::Miscompilation);
}

#[test]
fn a_failure_that_the_parent_has_too_is_not_the_mutants() {
    let runs = [js_fails(), vec![(Equivalent, JS, returns("no"))]].concat();
    assert_eq!(judge("", &runs, Answer::Stands).0.verdict, Verdict::Inconclusive);
}

#[test]
fn the_backend_with_fewer_platforms_on_its_side_is_the_odd_one() {
    let runs =
        [(Plain, JVM, returns("a")), (Plain, JS, returns("b")), (Plain, NATIVE, returns("b"))];
    assert_eq!(judge(UNCHECKED, &runs, Answer::Stands).0.symptoms[0].backends, ["jvm"]);
}

#[test]
fn an_overflow_is_first_tried_with_a_large_stack() {
    let runs = [(Plain, JVM, Ending::StackOverflow), (Plain, JS, returns("OK"))];
    assert!(judge("", &runs, Answer::Stands).1.runs.contains(&(LargeStack, JVM)));
}

#[test]
fn an_overflow_is_a_finding_if_another_backend_finishes() {
    let overflow = |variant| (variant, JVM, Ending::StackOverflow);
    let runs = [overflow(Plain), overflow(LargeStack), (Plain, JS, returns("a"))];
    let (judged, _) = judge(UNCHECKED, &runs, Answer::Stands);
    assert!(
        matches!(&judged.symptoms[0].evidence, Evidence::BadOutput { class, .. } if class == "StackOverflowError")
    );
}

#[test]
fn deep_recursion_that_ends_is_no_finding() {
    let runs = [
        (Plain, JVM, Ending::StackOverflow),
        (LargeStack, JVM, returns("OK")),
        (Plain, JS, returns("OK")),
    ];
    let (judged, _) = judge("", &runs, Answer::Stands);
    assert_eq!((judged.verdict, judged.excused), (Verdict::Ok, vec!["exhaustion"]));
}

#[test]
fn endless_recursion_without_a_self_check_is_inconclusive() {
    let runs = [JVM, JS].map(|backend| (Plain, backend, Ending::StackOverflow));
    let (judged, _) = judge(UNCHECKED, &runs, Answer::Stands);
    assert!(judged.verdict == Verdict::Inconclusive && judged.overflowed, "{judged:?}");
}

#[test]
fn a_refused_access_is_no_finding() {
    let runs =
        [(Plain, JVM, Ending::Refused("it wrote outside".into())), (Plain, JS, returns("OK"))];
    let (judged, _) = judge("", &runs, Answer::Stands);
    assert_eq!(
        (judged.verdict, judged.reason.unwrap()),
        (Verdict::Inconclusive, "On jvm, it wrote outside".into())
    );
}

#[test]
fn a_program_that_cannot_be_loaded_names_the_cause() {
    let (judged, _) =
        judge("", &[(Plain, JVM, Ending::Unloadable("it needs JDK 21".into()))], Answer::Stands);
    assert_eq!(judged.reason.unwrap(), "it compiles but was not run: it needs JDK 21");
}

#[test]
fn a_killed_compiler_leaves_the_judgement_incomplete() {
    let backends = backends();
    let entry = Entry::untyped(Program::parse("fun box() = 1").unwrap());
    let known_outcomes =
        vec![("js".into(), outcome(Compilation::Exhausted("it was killed".into()), None))];
    let subject = Subject { known_outcomes, ..Subject::new(&entry) };
    let (judged, _) = conclude(&Case::new(&subject, &backends, Tracing::Off));
    assert!(judged.is_incomplete && judged.verdict == Verdict::Inconclusive, "{judged:?}");
    assert!(!judge("", &js_fails(), Answer::Stands).0.is_incomplete);
}

/// The verdict on a program that these backends reject with `error`, and those accept.
fn verdict_on_error(
    directives: &str,
    error: &str,
    rejecting: &[usize],
    accepting: &[usize],
) -> Verdict {
    let backends = backends();
    let entry = Entry::untyped(Program::parse(format!("{directives}\nfun box() = f()")).unwrap());
    let subject = Subject::new(&entry);
    let mut case = Case::new(&subject, &backends, Tracing::Off);
    let error = Diagnostic { name: error.into(), message: String::new(), offset: None };
    for &backend in rejecting {
        case.record(Plain, backend, outcome(Compilation::Rejected(vec![error.clone()]), None));
    }
    accepting.iter().for_each(|&it| case.record(Plain, it, outcome(Compilation::Accepted, None)));
    conclude(&case).0.verdict
}

const VALID: &str = "// TCE_MUST_COMPILE";

#[test]
fn only_the_rejection_of_a_valid_program_is_a_false_error() {
    assert_eq!(verdict_on_error(VALID, "UNSAFE_CALL", &[JVM, JS], &[]), Verdict::FalseError);
    assert_eq!(verdict_on_error("", "UNSAFE_CALL", &[JVM, JS], &[]), Verdict::Rejected);
}

#[test]
fn an_error_of_the_set_up_or_of_one_platform_is_no_false_error() {
    for error in
        ["UNSUPPORTED_FEATURE", "CONFLICTING_JVM_DECLARATIONS", "UNRESOLVED_IMPORT", "JAVAC", ""]
    {
        assert_eq!(verdict_on_error(VALID, error, &[JVM], &[]), Verdict::Rejected, "{error}");
    }
    assert!(!verdict_on_error(VALID, "NONE_APPLICABLE", &[JS], &[JVM]).is_finding());
    assert!(!verdict_on_error(VALID, "NONE_APPLICABLE", &[JS], &[]).is_finding());
}

#[test]
fn a_portable_program_must_compile_on_every_platform() {
    let portable = format!("{VALID}\n// TCE_PORTABLE");
    assert_eq!(verdict_on_error(&portable, "NONE_APPLICABLE", &[JS], &[JVM]), Verdict::FalseError);
    let clash = |directives| verdict_on_error(directives, "ACCIDENTAL_OVERRIDE", &[JVM], &[]);
    assert_eq!([&portable, VALID].map(clash), [Verdict::FalseError, Verdict::Rejected]);
}
