//! `tce generate` and its strategies, against the real compiler.

#[path = "generate/calls.rs"]
mod calls;
mod common;
#[path = "generate/hierarchies.rs"]
mod hierarchies;
#[path = "generate/routines.rs"]
mod routines;

use common::{Sandbox, in_repository};
use rand::SeedableRng;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};
use tce::internals::compiler::{
    Backends, Compilation, Ending, Outcome, Request, Session, Stage, typing,
};
use tce::internals::config::Config;
use tce::internals::mutate::{
    Guidance, Input, MAX_MUTANT_BYTES, Mutant, Random, Resources, Strategy, Typed, mutate,
};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::{Edit, Program};
use tce::internals::{engine, files};

/// The least percentage of mutants of the project's own seeds that must compile.
const VALIDITY_FLOOR: usize = 88;

const SHAPES: &str = r#"
interface Shape { fun area(): Int }
fun interface Scale { fun apply(n: Int): Int }
sealed class Tree
object Leaf : Tree()
data class Node(val left: Tree, val weight: Int = 1) : Tree()
enum class Unit2D { MM, INCH }
class Best<T : Comparable<T>>(val item: T) {
    inner class Rank(val place: Int)
    fun beats(other: T) = item > other
}
fun sum(vararg parts: Int, start: Int = 0) = start + parts.size
fun measure(shape: Shape, scale: Scale, unit: Unit2D) = scale.apply(shape.area()) + unit.ordinal
fun twice(n: Int, step: (Int) -> Int) = step(step(n))
fun next(n: Int): Int {
    val larger = n + 1
    return maxOf(n, larger)
}

fun box(): String {
    val first = 1
    val second = first + 2
    val label = "n"
    if (second != 3) return "fail $label"
    return "OK"
}
"#;

const COUNTDOWN: &str = r#"
fun next(n: Int): Int = if (n == 0) 0 else next(n - 1) + 1

fun box(): String {
    val cells = IntArray(3)
    var at = 0
    while (at != 3) {
        cells[at] = 12 / (at + 1)
        at++
    }
    val total = cells[2] + next(2)
    if (total != 6) return "fail"
    return "OK"
}
"#;

/// `a` and `b` differ only in name, and `late` is out of scope where they are used.
const TWINS: &str = "\
fun box(): String {
    val a = 1
    val b = 1
    val c = 2
    if (a - b != 0) return \"fail\"
    val late = 3
    return \"OK\"
}
";

/// One compiler for all the tests that run in this process.
struct Bench {
    session: Session,
    backends: Backends,
    resources: Resources,
}

static BENCH: LazyLock<Mutex<Bench>> = LazyLock::new(|| {
    let mut config = Config::default();
    config.set_backends("jvm");
    let (mut session, backends) =
        (Session::new(&config).unwrap(), Backends::resolve(&config).unwrap());
    let resources = engine::load_resources(&mut session, &backends, &config).unwrap();
    Mutex::new(Bench { session, backends, resources })
});

fn bench() -> std::sync::MutexGuard<'static, Bench> {
    BENCH.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Bench {
    fn typed<S: AsRef<str>>(&mut self, texts: &[S]) -> Vec<Entry> {
        let entries = texts.iter().map(|text| Entry::from_bytes(text.as_ref().as_bytes()).unwrap());
        let typed = typing::type_entries(&mut self.session, &self.backends, entries.collect());
        typed.unwrap().into_iter().filter_map(Result::ok).collect()
    }

    fn mutants(&self, parent: &Entry, partner: Option<&Entry>, count: u64) -> Vec<Mutant> {
        let input = Input {
            parent: Typed::of(parent).unwrap(),
            partner: partner.and_then(Typed::of),
            resources: &self.resources,
            guidance: &Guidance::default(),
        };
        (0..count)
            .filter_map(|seed| mutate(Strategy::Tce, &input, &mut Random::seed_from_u64(seed)))
            .collect()
    }

    fn compile(&mut self, programs: &[&Program], stage: Stage) -> Vec<Outcome> {
        self.session.compile(&self.backends.enabled[0], programs, Request::to(stage)).unwrap()
    }
}

/// The programs that `tce generate OPTIONS` writes before it ends with `status`.
fn generated(seeds: &[Entry], options: &str, status: i32) -> Vec<String> {
    let sandbox = Sandbox::new();
    let mut line = format!("generate --backends jvm --out out {options}");
    for (number, seed) in seeds.iter().enumerate() {
        sandbox.write(&format!("{number}.kt"), seed.to_text());
        line += &format!(" --seeds {number}.kt");
    }
    sandbox.tce(&Vec::from_iter(line.split(' '))).exits(status);
    let files = sandbox.list("out").into_iter().filter(|file| file.extension().unwrap() == "kt");
    let read = |file| Entry::from_bytes(&std::fs::read(file).unwrap()).unwrap();
    files.map(|file| read(file).program.text().to_owned()).collect()
}

/// A change that is meant to alter mutants, such as a new form, records new hashes here.
#[test]
fn a_random_seed_gives_the_recorded_mutants() {
    const RECORDED: [(&str, &str); 8] = [
        ("m", "55784d0b9dc78292"),
        ("g", "a5b879e342052c76"),
        ("em", "4498856c81ced4a4"),
        ("spe", "dffb16342e1414eb"),
        ("tce", "4e9fa21f332cb390"),
        ("tce+em", "4edb8c36421a5331"),
        ("preserve", "b9f1c7a813749e36"),
        ("all", "2d36ee52418bf337"),
    ];
    let seeds = bench().typed(&[SHAPES, COUNTDOWN]);
    let hashes = RECORDED.map(|(strategy, _)| {
        let mutants = generated(&seeds, &format!("--strategy {strategy} --seed 7 --count 20"), 0);
        (strategy, blake3::hash(mutants.concat().as_bytes()).to_hex()[..16].to_owned())
    });
    assert_eq!(hashes, RECORDED.map(|(strategy, hash)| (strategy, hash.to_owned())));
}

#[test]
fn enumeration_gives_each_filling_once_renaming_aside() {
    let mutants = generated(&bench().typed(&[TWINS]), "--strategy spe --count 10", 2);
    let filled = |new| TWINS.replace("a - b", new) + "// TCE_NOT_SELF_CHECKING\n";
    let fillings = ["a - a", "a - c", "c - a", "c - c"].map(filled);
    assert_eq!(BTreeSet::from_iter(mutants), BTreeSet::from(fillings));
}

#[test]
fn only_a_strategy_with_a_generator_can_do_without_seeds() {
    assert_eq!(generated(&[], "--strategy g --count 5", 0).len(), 5);
    let refused = Sandbox::new().tce(&["generate", "--strategy", "tce", "--out", "out"]).exits(2);
    assert!(refused.stderr.contains("`tce` needs --seeds"), "{}", refused.stderr);
}

fn is_merged(mutant: &Mutant) -> bool {
    mutant.steps.iter().any(|step| step.kind == "merge")
}

#[test]
fn generated_mutants_repeat_and_are_valid() {
    let (mut bench, sandbox) = (bench(), Sandbox::new());
    let all = files::program_files(&[in_repository("corpus")]).unwrap();
    let sample = all.iter().step_by(all.len().div_ceil(60));
    let texts: Vec<String> = sample.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    for (number, entry) in bench.typed(&texts).iter().enumerate() {
        sandbox.write(&format!("seeds/{number}.kt"), entry.to_text());
    }
    let generate = |seed: &str, out: &str| {
        let fixed = "generate --backends jvm --strategy tce --seeds seeds --count 120".split(' ');
        sandbox.tce(&fixed.chain(["--seed", seed, "--out", out]).collect::<Vec<_>>()).exits(0);
        let manifest = sandbox.read(&format!("{out}/manifest.jsonl"));
        let lines =
            manifest.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let read = |line: serde_json::Value| {
            assert!(sandbox.path("seeds").join(line["parent"].as_str().unwrap()).is_file());
            (
                sandbox.read(&format!("{out}/{}", line["file"].as_str().unwrap())),
                line["fills"].as_u64().unwrap(),
            )
        };
        lines.map(read).collect::<Vec<_>>()
    };
    let mutants = generate("1", "a");
    assert_eq!(mutants.len(), 120);
    assert!(mutants == generate("1", "b"));
    assert!(mutants != generate("2", "c"));
    assert!(mutants.iter().all(|(_, fills)| *fills > 0));
    assert!(mutants.iter().map(|(_, fills)| fills).sum::<u64>() >= 5 * 120);

    let entries: Vec<Entry> =
        mutants.iter().map(|(text, _)| Entry::from_bytes(text.as_bytes()).unwrap()).collect();
    assert!(entries.iter().all(|entry| !entry.program.expectation().returns_ok));
    let outcomes = bench
        .compile(&entries.iter().map(|entry| &entry.program).collect::<Vec<_>>(), Stage::Check);
    let is_rejected = |outcome: &&Outcome| matches!(outcome.compilation, Compilation::Rejected(_));
    let rejected: Vec<_> =
        outcomes.iter().filter(is_rejected).map(|outcome| &outcome.compilation).collect();
    assert!(100 * (120 - rejected.len()) >= VALIDITY_FLOOR * 120, "{rejected:?}");
}

#[test]
fn fills_use_every_kind_of_declaration_and_call() {
    let mut bench = bench();
    let seed = bench.typed(&[SHAPES]).remove(0);
    let mutants = bench.mutants(&seed, None, 300);
    let fills = mutants
        .iter()
        .flat_map(|mutant| mutant.steps.iter().map(|step| mutant.program.slice(step.span)));
    let written = fills.collect::<Vec<_>>().join("\n");
    let features = [
        ("an anonymous object", r"object : Shape"),
        ("a SAM lambda", r"Scale \{"),
        ("a subclass for a sealed class", r"Node\(Leaf"),
        ("an enum entry", r"Unit2D\.INCH"),
        ("an argument within a recursive bound", r"Best<(Int|String)>\("),
        ("an inner class", r"\)\.Rank\("),
        ("a named argument", r"start = "),
        ("a spread", r"\*intArrayOf\("),
        ("a reference", r"::next"),
        ("a lambda", r"twice\(.*\) \{ \w+: Int ->"),
        ("a return from an expression", r"else return "),
        ("a library call", r"listOf<"),
        ("a literal from the dictionary", r"Int\.M(AX|IN)_VALUE|46341"),
    ];
    let is_missing =
        |(_, pattern): &&(&str, &str)| !Regex::new(pattern).unwrap().is_match(&written);
    let missing: Vec<_> = features.iter().filter(is_missing).collect();
    assert!(missing.is_empty(), "no fill has {missing:?}");
}

#[test]
fn merged_programs_run_to_their_end() {
    let mut bench = bench();
    let seeds = bench.typed(&[COUNTDOWN, SHAPES]);
    let mutants: Vec<Mutant> =
        bench.mutants(&seeds[0], Some(&seeds[1]), 40).into_iter().filter(is_merged).collect();
    assert!(mutants.len() >= 10);
    for text in mutants.iter().map(|mutant| mutant.program.text()) {
        assert!(
            text.contains("fun next(")
                && text.contains("fun next2(")
                && text.contains("println(box2())")
        );
    }
    let outcomes = bench
        .compile(&mutants.iter().map(|mutant| &mutant.program).collect::<Vec<_>>(), Stage::Run);
    let runs = outcomes.iter().filter_map(|outcome| outcome.run.as_ref());
    let finished = runs.filter(|run| matches!(run.ending, Ending::Returned(_)));
    assert!(10 * finished.count() >= 8 * mutants.len(), "{outcomes:?}");
}

#[test]
fn undoing_the_steps_gives_the_parent() {
    let mut bench = bench();
    let seed = bench.typed(&[SHAPES]).remove(0);
    for Mutant { program, steps, .. } in bench.mutants(&seed, None, 30) {
        let mut edits: Vec<Edit> = vec![];
        for step in steps {
            if edits.last().is_none_or(|outer| !outer.span.contains(step.span)) {
                edits.push(Edit::replace(step.span, step.undo.unwrap()));
            }
        }
        assert_eq!(program.edited(&edits).unwrap(), seed.program.without_self_check().unwrap());
    }
}

#[test]
fn a_merge_keeps_marks_flags_and_platforms_sound() {
    let mut bench = bench();
    let with = |directive: &str| format!("// {directive}\n{SHAPES}");
    let texts = [
        COUNTDOWN.into(),
        with("TARGET_BACKEND: JVM"),
        with("TCE_COMPILE_ONLY"),
        with("OPT_IN: kotlin.ExperimentalStdlibApi"),
    ];
    let [plain, jvm_only, compile_only, opted_in] = &bench.typed(&texts)[..] else {
        panic!("a seed was skipped")
    };
    assert!(!bench.mutants(plain, Some(jvm_only), 10).iter().any(is_merged));
    assert!(!bench.mutants(plain, Some(compile_only), 10).iter().any(is_merged));
    let merged = |host, guest| {
        bench.mutants(host, Some(guest), 10).into_iter().find(is_merged).unwrap().program
    };
    assert_eq!(merged(jvm_only, plain).platforms(), jvm_only.program.platforms());
    assert!(merged(compile_only, plain).is_marked_compile_only());
    assert_eq!(merged(plain, opted_in).flags(), opted_in.program.flags());
}

#[test]
fn a_function_with_a_contract_keeps_its_code() {
    let promises = [
        "fun isText(it: Any?): Boolean { contract { returns(true) implies (it is String) }; return it is String }",
        "fun insist(it: Boolean) { contract { returns() implies it }; if (!it) throw AssertionError(\"no\") }",
        "val Any?.isWord: Boolean get() { contract { returns(true) implies (this@isWord is String) }; return this is String }",
    ];
    let free = "fun isLong(it: String): Boolean { return it.length > 1 }";
    let checks = "insist(isText(\"a\") && \"b\".isWord && isLong(\"cd\"))";
    let text = format!(
        "import kotlin.contracts.*\n{}\n{free}\nfun box(): String {{ {checks}; return \"OK\" }}\n",
        promises.join("\n")
    );
    let mut bench = bench();
    let seed = bench.typed(&[text]).remove(0);
    let input = Input {
        parent: Typed::of(&seed).unwrap(),
        partner: None,
        resources: &bench.resources,
        guidance: &Guidance::default(),
    };
    for (strategy, least) in [(Strategy::Tce, 55), (Strategy::Em, 10)] {
        let mutant = |seed| mutate(strategy, &input, &mut Random::seed_from_u64(seed));
        let texts =
            Vec::from_iter((0..60).filter_map(mutant).map(|it| it.program.text().to_owned()));
        assert!(texts.len() >= least, "{strategy}: {}", texts.len());
        assert!(texts.iter().any(|text| !text.contains(free)));
        assert_eq!(texts.iter().find(|text| !promises.iter().all(|it| text.contains(it))), None);
    }
}

#[test]
fn a_program_stops_growing_at_the_limit() {
    let mut bench = bench();
    let padding = "-".repeat(MAX_MUTANT_BYTES - SHAPES.len() - 300);
    let seeds = bench.typed(&[format!("/* {padding} */{SHAPES}"), COUNTDOWN.into()]);
    let mutants = bench.mutants(&seeds[0], Some(&seeds[1]), 10);
    assert!(!mutants.is_empty());
    assert!(mutants.iter().all(|mutant| mutant.program.text().len() <= MAX_MUTANT_BYTES));
}

#[test]
fn missing_seeds_are_named() {
    let sandbox = Sandbox::new();
    let generate =
        |seeds| sandbox.tce(&["generate", "--seeds", seeds, "--out", "out"]).exits(2).stderr;
    assert!(generate("nowhere").contains("cannot read nowhere"));
    sandbox.write("empty/notes.txt", "");
    assert!(generate("empty").contains("no Kotlin files in empty"));
}
