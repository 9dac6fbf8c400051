//! Each program of a batch gets its own coverage, types and blame.

use super::*;

/// How many probes that only a rich program should hit go to the program after it.
fn leaked_probes(name: &str) -> usize {
    let rich = "enum class E { A, B }\nfun box() = try { when (E.A) { E.A -> \"OK\"; E.B -> \"\" } } finally { }";
    let request = Request { coverage: true, types: true, ..Request::to(Stage::Compile) };
    let outcomes = compile(&backend(name), &[OK, OK, rich, OK, OK], request);
    assert!(outcomes.iter().all(|outcome| outcome.facts.len() == 1), "{name}");
    let [first, second, rich, after] =
        [0, 1, 2, 3].map(|slot| outcomes[slot].coverage.clone().unwrap());
    // Whichever file a phase takes first fills its caches, and so misses the blocks of a hit.
    let own = rich.without(&first).without(&second);
    assert!(own.count() > 10_000, "{name}: {}", own.count());
    own.intersection(&after).count()
}

#[test]
fn each_jvm_program_of_a_batch_has_its_own_coverage_and_types() {
    let leaked = leaked_probes("jvm");
    assert!(leaked < 200, "{leaked}");
}

/// The linker's work for all goes to the file that it has read last, which differs from one
/// compile to the next. A leak between neighbours would be there every time.
#[test]
fn each_native_program_of_a_batch_has_its_own_coverage_and_types() {
    assert!((0..5).any(|_| leaked_probes("native") < 200));
}

const LACKS_AN_ARGUMENT: &str =
    "fun f(a: Int) = a\n@Suppress(\"NO_VALUE_FOR_PARAMETER\")\nfun box() = f()";

/// The host describes the exception in a batch, and the compiler prints it for a program alone.
#[test]
fn a_crash_has_the_same_root_cause_in_a_batch_as_alone() {
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let [alone, in_a_batch] = [&[LACKS_AN_ARGUMENT][..], &[LACKS_AN_ARGUMENT, OK]].map(|texts| {
        let compilation = compile(&backend("jvm"), texts, request).remove(0).compilation;
        let Compilation::Crashed(mut crash) = compilation else { panic!("{compilation:?}") };
        let Thrown { class, message, frames } = crash.causes.pop().unwrap();
        // Only a program that is alone is in the root package.
        (class, message.replace("<root>.", ""), frames[..5].to_vec())
    });
    assert_eq!(alone, in_a_batch);
}

#[test]
fn an_instrumented_batch_goes_on_past_its_failures() {
    let leaves_a_lambda = "@Suppress(\"BREAK_OR_CONTINUE_JUMPS_ACROSS_FUNCTION_BOUNDARY\")\n\
                           fun box() { while (true) { val leave = { break }; leave() } }";
    let request = Request { coverage: true, ..Request::to(Stage::Run) };
    for (name, crash) in [("native", leaves_a_lambda), ("jvm", LACKS_AN_ARGUMENT)] {
        let texts = [crash, OK, "fun box(): String = nothing", crash, "fun box() = \"2\"", crash];
        let outcomes = compile(&backend(name), &texts, request);
        let summaries: Vec<String> = outcomes.iter().map(summary).collect();
        let (crashed, rejected) = ("backend crash", "UNRESOLVED_REFERENCE at Some(20)");
        assert_eq!(summaries, [crashed, "OK", rejected, crashed, "2", crashed], "{name}");
        // Each compile adds to the cost of all that are in it.
        assert!([1, 3, 4, 5].iter().all(|&slot| outcomes[slot].cost == outcomes[0].cost), "{name}");
    }
}

#[test]
fn a_batch_ends_when_common_and_platform_checkers_each_reject_half_of_it() {
    let common = "fun box(): String = nothing";
    let platform = "interface I\nvalue class A(val i: I) : I by pass(i)\nfun pass(i: I) = i";
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    for outcome in compile(&backend("native"), &[common, platform], request) {
        assert!(matches!(outcome.compilation, Compilation::Rejected(_)), "{outcome:?}");
    }
}

#[test]
fn an_ill_formed_wasm_function_is_blamed_by_its_name() {
    // Kotlin 2.4.20 casts the Float as if it were a reference.
    let ill_formed = "inline fun <reified V> pick(v: V, x: Float) = if (x < 0 && x is V) x else v\n\
                      fun number(x: Float): Int = pick<Int>(1, x)\nfun box() = \"${number(1f)}\"";
    let outcomes = compile(&backend("wasm"), &[OK, ill_formed], Request::to(Stage::Run));
    let endings = Vec::from_iter(outcomes.iter().map(|it| &it.run.as_ref().unwrap().ending));
    assert!(matches!(endings[..], [Ending::Returned(_), Ending::Invalid { .. }]), "{endings:?}");
    assert!(outcomes[1].cost < outcomes[0].cost, "it was compiled again: {outcomes:?}");
}

#[test]
fn an_instrumented_batch_goes_on_past_invalid_ir() {
    // The first breaks the shape of the tree, which ends a validation before it sees the second.
    let invalid =
        ["suspend-conversion-in-tailrec-default", "property-in-tailrec-default"].map(|name| {
            std::fs::read_to_string(common::in_repository(&format!(
                "trophies/findings/{name}/reduced.kt"
            )))
            .unwrap()
        });
    let request = Request { coverage: true, ..Request::to(Stage::Run) };
    let outcomes = compile(&backend("jvm"), &[&invalid[0], OK, &invalid[1], OK], request);
    for (slot, complaint) in [(0, "wrong parent"), (2, "Orphaned property")] {
        assert!(format!("{:?}", outcomes[slot]).contains(complaint), "{:?}", outcomes[slot]);
        assert_eq!(summary(&outcomes[slot + 1]), "OK");
        assert!(outcomes[slot + 1].cost < outcomes[slot].cost, "it was compiled again");
    }
}
