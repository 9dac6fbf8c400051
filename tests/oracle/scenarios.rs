//! The programs of the oracle's tests, judged in one session.

use crate::common::in_repository;
use crate::crossing;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use tce::internals::compiler::{Backend, Backends, Session};
use tce::internals::config::{Config, DEFAULT_KOTLIN};
use tce::internals::oracle::{Judgement, Plan, Subject, Tracing, judge, trace};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::{Platform, Program};

/// JS takes a value class round a null for a null, once it has passed through a type parameter.
const JS_BUG: &str = "@JvmInline value class Slot<T>(val item: T)\nfun <T> relay(value: T) = value\n\
    fun isFilled() = relay(Slot<Int?>(null)).takeIf { true } != null\n";
const JS_FAILS: &str = "fun box() = if (isFilled()) \"OK\" else \"empty\"\n";
/// `miscompile_left` makes `isLeft` false on the backend `jvm`.
const SIDE: &str = "fun side() = \"left\"\nfun isLeft() = side()[1] == 'e'\n";
const UNCHECKED: &str = "// TCE_NOT_SELF_CHECKING\n";

/// The fixtures that show only on other backends than today's defaults.
const SHOWN_ELSEWHERE: [&str; 3] = ["jvm-reflection", "unit-text", "early-read.enum"];

static JUDGED: LazyLock<BTreeMap<String, Judgement>> = LazyLock::new(|| {
    let session = Session::new(&Config { run_timeout: 2, ..Config::default() }).unwrap();
    let mut bench = Bench { session, waiting: vec![], judged: BTreeMap::new() };
    on_every_platform(&mut bench);
    on_js(&mut bench);
    on_an_old_release(&mut bench);
    on_a_miscompiling_jvm(&mut bench);
    bench.judged
});

#[track_caller]
pub fn judged(name: &str) -> &'static Judgement {
    JUDGED.get(name).unwrap_or_else(|| panic!("there is no scenario {name}"))
}

/// The scenarios whose names begin so, without that beginning. There is at least one.
pub fn judged_all(prefix: &str) -> impl Iterator<Item = (&'static str, &'static Judgement)> {
    let all = JUDGED.iter().filter_map(move |(name, it)| Some((name.strip_prefix(prefix)?, it)));
    assert!(all.clone().next().is_some());
    all
}

struct Bench {
    session: Session,
    /// Each with its name and its parent.
    waiting: Vec<(String, Entry, Option<Entry>)>,
    judged: BTreeMap<String, Judgement>,
}

impl Bench {
    fn add(&mut self, name: impl Into<String>, text: impl Into<String>) {
        self.waiting.push((name.into(), entry(text), None));
    }

    fn add_mutant(&mut self, name: &str, text: impl Into<String>, parent: impl Into<String>) {
        self.waiting.push((name.into(), entry(text), Some(entry(parent))));
    }

    fn add_permitted(&mut self, name: &str) {
        self.add(format!("permitted/{name}"), fixture(&format!("permitted/{name}.kt")));
    }

    fn judge(&mut self, backends: &[Backend], tracing: Tracing) {
        let waiting = std::mem::take(&mut self.waiting);
        let subjects = waiting.iter().map(|(_, entry, parent)| Subject {
            equivalent: parent.as_ref(),
            ..Subject::new(entry)
        });
        let plan = Plan { backends, tracing, pristine: false };
        let judgements = judge(&mut self.session, &Vec::from_iter(subjects), plan).unwrap();
        self.judged.extend(waiting.into_iter().map(|(name, ..)| name).zip(judgements));
    }
}

fn backends(kotlin: &str, names: &str) -> Vec<Backend> {
    let mut config = Config { kotlin: kotlin.into(), ..Config::default() };
    config.set_backends(names);
    let backends = Backends::resolve(&config).unwrap();
    assert!(backends.enabled.iter().all(|it| it.cannot_run.is_none()), "{:?}", backends.notices);
    backends.enabled
}

fn entry(text: impl Into<String>) -> Entry {
    Entry::untyped(Program::parse(text).unwrap())
}

fn fixture(path: &str) -> String {
    std::fs::read_to_string(in_repository("tests/fixtures").join(path)).unwrap()
}

fn on_every_platform(bench: &mut Bench) {
    for file in in_repository("tests/fixtures/permitted").read_dir().unwrap() {
        let name = file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        if !SHOWN_ELSEWHERE.contains(&name.as_str()) {
            bench.add_permitted(&name);
        }
    }
    // As a subject of its own, a traced program has its trace compared as output.
    let tree = bench.session.parse(&[&entry(fixture("traced.kt")).program]).unwrap().remove(0);
    bench.add("tracer", trace(&tree.unwrap()).unwrap().program.text());
    let traps = "// IGNORE_BACKEND: JS_IR, NATIVE\nfun at(n: Int) = IntArray(2)[n]\nfun per(n: ULong) = 6uL % n\n";
    bench.add("trap beside a division", format!("{traps}fun box() {{ per(2uL); println(at(2)) }}"));
    bench.add("trap beside an index", format!("{traps}fun box() {{ at(1); println(per(0uL)) }}"));
    bench.add("modern test", fixture("permitted/older-than-wasm.kt").replace("JS,", "JS_IR,"));
    let wrong_cast =
        std::fs::read_to_string(in_repository("trophies/findings/cast-in-fold-loop/reduced.kt"));
    for (placement, text) in crossing::constructs()["boxed-nan"].crossed_with(&wrong_cast.unwrap())
    {
        bench.add(format!("crossed/boxed-nan {placement} on Native"), text);
    }
    let mut all = backends(DEFAULT_KOTLIN, "native,jvm,js,wasm");
    // As in a user's variant. With the checks an index cannot trap.
    all[3].flags.push("-Xwasm-enable-array-range-checks=false".into());
    bench.judge(&all, Tracing::Off);
}

fn on_js(bench: &mut Bench) {
    for (rule, construct) in crossing::constructs() {
        for (placement, text) in construct.crossed_with(&format!("{JS_BUG}{JS_FAILS}")) {
            if entry(&text).program.platforms().contains(Platform::Js) {
                bench.add(format!("crossed/{rule} {placement}"), text);
            }
        }
    }
    let words = "// runCatching, StackOverflowError, IndexOutOfBoundsException, hashCode\n";
    bench.add("words", format!("{words}{JS_BUG}{JS_FAILS}"));
    let float_text = fixture("permitted/float-text.kt");
    bench.add_mutant("passing parent", &float_text, "fun box() = \"OK\"");
    bench.add("portable", format!("// TCE_PORTABLE\n{float_text}"));
    bench.judge(&backends(DEFAULT_KOTLIN, "jvm,js"), Tracing::Off);

    let whole = "val text = \"${\"ab\".length.toDouble()}\"";
    bench.add("traced/permitted", format!("fun box() {{\n{whole}\n}}"));
    bench.add("traced/bug", format!("{JS_BUG}fun box() {{\n{whole}\nval filled = isFilled()\n}}"));
    bench.judge(&backends(DEFAULT_KOTLIN, "jvm,js"), Tracing::On);

    bench.add("alone/bug", format!("{JS_BUG}fun box() = runCatching {{ arrayOf(\"no\", \"OK\")[if (isFilled()) 1 else 0] }}.getOrThrow()"));
    bench.add("alone/permitted", fixture("permitted/js-bounds.kt"));
    bench.judge(&backends(DEFAULT_KOTLIN, "js"), Tracing::Off);
}

fn on_an_old_release(bench: &mut Bench) {
    let old = backends("1.4.10", "jvm,jvm-ir,js");
    bench.add_permitted("unit-text");
    bench.add_permitted("early-read.enum");
    bench.judge(&old, Tracing::Off);
    let values = "enum class E { A }\nfun take(value: Any?) {}\nfun box(): String {\n\
                  val letter = 'c'\nval half = 0.5\n\
                  for (it in listOf(null, \"a b\", letter, E.A, true, 1L, 2, half, Error())) take(it)\n\
                  return \"OK\"\n}";
    bench.add("old tracer", values);
    bench.judge(&old, Tracing::On);
}

/// Turns the string constant `left` into `lift` in the classes of the backend `jvm`.
fn miscompile_left(session: &mut Session) {
    session.tamper_with_code(|code| {
        for file in code.files.iter().filter(|_| code.backend.name == "jvm") {
            let mut bytes = std::fs::read(file).unwrap();
            if let Some(at) = bytes.windows(7).position(|window| window == b"\x01\0\x04left") {
                bytes[at + 4] = b'i';
                std::fs::write(file, bytes).unwrap();
            }
        }
    });
}

fn on_a_miscompiling_jvm(bench: &mut Bench) {
    let jvms = backends(DEFAULT_KOTLIN, "jvm,jvm-no-opt,jvm-class-lambdas");
    miscompile_left(&mut bench.session);
    let unseen = "fun side() = \"left\"\nfun box() {\n    val word = side()\n}";
    bench.add("unseen, untraced", unseen);
    bench.add_permitted("jvm-reflection");
    bench.add(
        "idle hash/dead",
        format!("{SIDE}fun unused() = Any().hashCode()\nfun box() {{ println(isLeft()) }}"),
    );
    bench.add(
        "idle hash/dropped",
        format!("{SIDE}fun box() {{ Any().hashCode(); println(isLeft()) }}"),
    );
    bench.add(
        "idle hash/printed",
        format!("{SIDE}fun box() {{ println(Any().hashCode()); println(isLeft()) }}"),
    );
    bench.add(
        "idle hash/after",
        format!("{SIDE}fun box() {{ println(isLeft() || Any().hashCode() == 0) }}"),
    );
    bench.add(
        "crossed/assert",
        format!("{SIDE}fun box() {{ assert(side() != \"\"); println(isLeft()) }}"),
    );
    bench.add(
        "crossed/jvm-reflection",
        format!("{SIDE}fun box() {{ println({{ 1 }}.javaClass.isSynthetic); println(isLeft()) }}"),
    );
    bench.add("overflow", format!("{SIDE}fun box() {{ if (!isLeft()) box() }}"));
    bench.add("overflow everywhere", "fun box(): String = box() + \"\"");
    let depth = "fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1\n";
    bench
        .add("deep", format!("{depth}fun box() = if (depth(700_000) > 0) \"OK\" else \"shallow\""));
    let one = format!("{UNCHECKED}fun box() = \"one\"");
    bench.add_mutant("parent/same", format!("{UNCHECKED}fun box() = run {{ \"one\" }}"), &one);
    bench.add_mutant("parent/other", format!("{UNCHECKED}fun box() = run {{ \"two\" }}"), &one);
    bench.add_mutant("parent/failing", "fun box() = run { \"one\" }", "fun box() = \"one\"");
    let random = "println(kotlin.random.Random.nextLong())";
    bench.add_mutant(
        "parent/random",
        format!("fun box() {{ run {{ {random} }} }}"),
        format!("fun box() {{ {random} }}"),
    );
    bench.judge(&jvms, Tracing::Off);

    bench.add("unseen", unseen);
    bench.add("printed", format!("{SIDE}fun box() {{ println(isLeft()) }}"));
    bench.add("failed", format!("{SIDE}fun box() = if (isLeft()) \"OK\" else \"no\""));
    bench.add("hang", format!("{SIDE}fun box() {{ while (!isLeft()) {{ }} }}"));
    bench.add(
        "endless",
        format!(
            "{UNCHECKED}fun box() {{ while (true) try {{ box() }} catch (e: Throwable) {{ }} }}"
        ),
    );
    bench.judge(&jvms, Tracing::Both);
}
