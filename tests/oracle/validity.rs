//! False errors, with a bug of Kotlin 2.4.20: no `var` may stand anywhere inside the subject of a `when`.

use crate::lab::{backends, entry, judge_all, session};
use tce::internals::oracle::Verdict;
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::Span;
use tce::internals::triage::{reduce, signature};

const WRAPPER: [&str; 2] = ["when (val held = run { var last = ", "; last }) { else -> held }"];

fn program(expression: &str) -> String {
    format!(
        "class Unused\nfun box(): String {{\n    val letters = listOf(\"O\", \"K\")\n    \
         val joined = letters.joinToString(\"\")\n    return {expression}\n}}\n"
    )
}

fn rejected() -> String {
    program(&WRAPPER.join("joined"))
}

fn valid(text: &str) -> String {
    format!("{text}\n// TCE_MUST_COMPILE\n")
}

fn reduced(entry: &Entry) -> String {
    let jvm = backends("jvm");
    let [judged] = judge_all(&jvm, [&valid(entry.program.text())]);
    let result =
        reduce(&mut session(), &jvm, entry, &judged.symptoms[0], None, &mut |_| Ok(())).unwrap();
    let [again] = judge_all(&jvm, [result.program.text()]);
    assert_eq!(again.verdict, Verdict::FalseError, "{}", result.program.text());
    result.program.text().into()
}

#[test]
fn only_the_frontends_rejection_of_valid_code_is_a_false_error() {
    let judged = judge_all(
        &backends("jvm"),
        [
            &valid(&rejected()),
            &rejected(),
            &valid(&program("joined")),
            &valid(&program("js(\"'OK'\")")),
            &valid("class A { val size = 1; fun getSize() = 2 }"),
        ],
    );
    use Verdict::{FalseError, Ok, Rejected};
    assert_eq!(
        judged.each_ref().map(|it| it.verdict),
        [FalseError, Rejected, Ok, Rejected, Rejected]
    );
    assert_eq!(
        signature(&judged[0].symptoms[0]).to_string(),
        "false error ILLEGAL_DECLARATION_IN_WHEN_SUBJECT"
    );
}

#[test]
fn without_a_witness_reduction_only_drops_what_nothing_names() {
    let text = reduced(&entry(&valid(&rejected())));
    assert!(text.contains("joinToString") && !text.contains("class"), "{text}");
}

#[test]
fn a_mutant_without_its_wrappers_is_a_witness() {
    let mut mutant = entry(&rejected());
    let start = rejected().find(WRAPPER[0]).unwrap();
    let inner = Span::new(start + WRAPPER[0].len(), start + WRAPPER[0].len() + "joined".len());
    let span = Span::new(start, inner.end + WRAPPER[1].len());
    mutant.lineage.steps.push(Step { span, inner: Some(inner), ..Step::default() });
    let text = reduced(&mutant);
    assert!(!text.contains("joinToString") && text.contains("when (val"), "{text}");
}
