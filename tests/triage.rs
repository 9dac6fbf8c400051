//! Reduction, grouping and the store, against the real JVM compiler.

mod common;
#[path = "common/stock.rs"]
mod stock;

use common::{Sandbox, in_repository};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use tce::internals::compiler::{Backends, CompiledCode, Session};
use tce::internals::config::{Config, KnownBug};
use tce::internals::oracle::{Evidence, Subject, Symptom};
use tce::internals::skeleton::{Entry, Step};
use tce::internals::syntax::{Program, Span};
use tce::internals::triage::*;

const NOISE: &str = r#"
interface Shape { fun area(): Int }
class Square(val side: Int) : Shape { override fun area() = side * side }
fun total(shapes: List<Shape>): Int {
    var sum = 0
    for (shape in shapes) sum += shape.area()
    return sum
}
"#;

/// Suppressing an error crashes every release.
const CRASH: &str = r#"
fun scale(value: Int, factor: Int) = value * factor
class Ruler(val unit: Int) {
    @Suppress("NO_VALUE_FOR_PARAMETER")
    fun measure(length: Int): Int {
        val doubled = length + length
        return scale(doubled) + unit
    }
}
fun box(): String = if (total(listOf(Square(2))) + Ruler(1).measure(3) > 0) "OK" else "none"
"#;

/// Miscompiled by [`plant_fault`], with `jvm-class-lambdas` as its witness.
const WRONG: &str = r#"
fun isSound(): Boolean = "sound".last() == 'd'
fun box(): String {
    if (total(listOf(Square(2), Square(3))) != 13) return "wrong area"
    if (!isSound()) return "not so"
    return "OK"
}
"#;

/// Makes `jvm` get one string constant wrong.
fn plant_fault(code: CompiledCode) {
    let files = code.files.iter().flat_map(walkdir::WalkDir::new).flatten();
    for file in files.filter(|file| code.backend.name == "jvm" && file.file_type().is_file()) {
        let mut bytes = std::fs::read(file.path()).unwrap();
        if let Some(at) = bytes.windows(7).position(|constant| constant == b"\0\x05sound") {
            bytes[at + 6] = b't';
            std::fs::write(file.path(), bytes).unwrap();
        }
    }
}

/// Every backend fails this self-check, so there is no witness.
const WRONG_EVERYWHERE: &str = r#"
var ticks = 0
fun tick() { ticks++ }
fun box(): String {
    if (total(listOf(Square(2))) != 4) return "wrong area"
    tick()
    if (ticks != 2) return "wrong count"
    return "OK"
}
"#;

struct Campaign {
    sandbox: Sandbox,
    config: Config,
    backends: Backends,
    session: Session,
}

impl Campaign {
    fn new() -> Self {
        let mut config = Config::default();
        config.set_backends("jvm,jvm-class-lambdas");
        let (backends, mut session) =
            (Backends::resolve(&config).unwrap(), Session::new(&config).unwrap());
        session.tamper_with_code(plant_fault);
        Self { sandbox: Sandbox::new(), config, backends, session }
    }

    fn open(&self) -> Triage {
        Triage::open(&self.sandbox.path("out"), &self.config, &self.backends).unwrap()
    }

    fn symptom(&mut self, entry: &Entry) -> Symptom {
        first_finding(&mut self.session, &self.backends, entry).unwrap().unwrap()
    }

    fn submit(&mut self, triage: &Triage, entry: &Entry, symptom: &Symptom) -> Sighting {
        triage.submit(&mut self.session, &Subject::new(entry), symptom).unwrap()
    }

    fn finish(&mut self, triage: &Triage) -> Vec<News> {
        triage.work(&mut self.session, Instant::now() + Duration::from_secs(3600)).unwrap()
    }

    fn reproduce(&self, finding: &Finding) -> Output {
        let script = finding.directory.join("reproduce.sh");
        stock::with_kotlin_home(&self.backends.enabled[0], &mut Command::new(script))
    }

    fn finding(&self, verdict: &str) -> Finding {
        let mut findings = Store::of(&self.sandbox.path("out")).findings().unwrap();
        findings.retain(|finding| finding.record.verdict == verdict);
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings.remove(0)
    }
}

fn buried(bug: &str) -> Entry {
    Entry::untyped(Program::parse(format!("{NOISE}{bug}")).unwrap())
}

fn wrong_result() -> Symptom {
    Symptom {
        backends: vec!["jvm".into()],
        witnesses: vec!["jvm-class-lambdas".into()],
        traced: false,
        evidence: Evidence::FailedSelfCheck { thrown: None, detail: "\"no\"".into() },
    }
}

fn read(finding: &Finding, name: &str) -> String {
    std::fs::read_to_string(finding.directory.join(name)).unwrap()
}

/// One test, so that one compiler process serves it all.
#[test]
fn a_campaign_ends_with_a_few_small_findings() {
    let mut campaign = Campaign::new();
    a_crash_is_stored_once_and_reduced_by_the_next_campaign(&mut campaign);
    wrong_results_are_reduced_against_a_witness_and_grouped(&mut campaign);
    without_a_witness_the_meaning_is_kept(&mut campaign);
    a_listed_bug_is_not_counted(&mut campaign);
}

fn a_crash_is_stored_once_and_reduced_by_the_next_campaign(campaign: &mut Campaign) {
    let triage = campaign.open();
    let (entry, symptom) = (buried(CRASH), campaign.symptom(&buried(CRASH)));
    assert!(matches!(campaign.submit(&triage, &entry, &symptom), Sighting::New { .. }));
    let renamed = buried(&CRASH.replace("scale", "grow"));
    let its_own = campaign.symptom(&renamed);
    assert_eq!(campaign.submit(&triage, &renamed, &its_own), Sighting::SeenAgain);
    let healthy = buried("fun box() = \"OK\"");
    assert_eq!(campaign.submit(&triage, &healthy, &wrong_result()), Sighting::Unconfirmed);
    assert_eq!((triage.findings(), triage.new_findings()), (1, 1));

    let triage = campaign.open();
    assert!(matches!(campaign.finish(&triage)[..], [News::Reduced { lines: ..=3, .. }]));
    assert_eq!((triage.findings(), triage.new_findings(), triage.has_work()), (1, 0, false));
    let finding = campaign.finding("crash");
    let reduced = read_entry(&finding.smallest_file()).unwrap();
    assert_eq!(signature(&campaign.symptom(&reduced)), signature(&symptom));
    assert!(!reduced.program.text().contains("box") || !reduced.program.is_self_checking());
    assert_eq!((finding.record.hits, finding.example_files().len()), (2, 1));
    assert!(read(&finding, "report.md").starts_with("# JVM: "));
    assert!(read(&finding, "symptom.txt").contains("\tat org.jetbrains.kotlin."));
    assert!(read(&finding, "box.kt").contains("fun box(): String"));
    let stock = campaign.reproduce(&finding);
    let top_frame = finding.record.detail.lines().find(|line| line.starts_with("\tat org."));
    assert!(!stock.status.success(), "{stock:?}");
    assert!(String::from_utf8_lossy(&stock.stderr).contains(top_frame.unwrap()), "{stock:?}");
}

/// [`WRONG`] as if two wrappers had made it, of which only `saved` matters.
fn mutant(value: &str) -> Entry {
    let (harmless, needed) = (format!("run {{ {value} }}"), "if (isSound()) \"OK\" else \"no\"");
    let helper = WRONG.lines().nth(1).unwrap();
    let mut entry = buried(&format!(
        "{helper}\nfun box(): String {{\n    Square({harmless})\n    return {needed}\n}}"
    ));
    let text = entry.program.text();
    let step = |kind: &str, whole: &str, inner: &str| {
        let start = text.find(whole).unwrap();
        let at = start + whole.find(inner).unwrap();
        let (span, inner) =
            (Span::new(start, start + whole.len()), Some(Span::new(at, at + inner.len())));
        Step { mutator: "wrap".into(), kind: kind.into(), span, inner, ..Step::default() }
    };
    entry.lineage.steps = vec![step("run", &harmless, value), step("saved", needed, "\"OK\"")];
    entry
}

fn wrong_results_are_reduced_against_a_witness_and_grouped(campaign: &mut Campaign) {
    let triage = campaign.open();
    let symptom = campaign.symptom(&buried(WRONG));
    assert!(matches!(campaign.submit(&triage, &buried(WRONG), &symptom), Sighting::New { .. }));
    for value in ["5", "6"] {
        assert_eq!(campaign.submit(&triage, &mutant(value), &symptom), Sighting::Queued);
    }
    let triage = campaign.open();
    assert_eq!((triage.findings(), triage.pending()), (2, 2));
    campaign.finish(&triage);
    assert_eq!((triage.findings(), triage.pending()), (2, 0));
    assert_eq!(triage.exhausted(), [["saved".to_owned()].into()]);

    let finding = campaign.finding("miscompilation");
    let reduced = read_entry(&finding.smallest_file()).unwrap();
    assert_eq!(finding.record.signature, "wrong result on jvm [plain code]");
    assert_eq!((finding.record.hits, finding.example_files().len()), (3, 2));
    assert!(reduced.program.text().lines().count() <= 2, "{}", reduced.program.text());
    // The stock compiler lacks the planted fault.
    assert_eq!(String::from_utf8_lossy(&campaign.reproduce(&finding).stdout), "OK\n");

    assert_eq!(campaign.submit(&triage, &mutant("8"), &symptom), Sighting::SeenAgain);
    assert!(!triage.has_work());
    let (bug, Campaign { session, backends, .. }) = (Bug::of_record(&finding.record), campaign);
    session.tamper_with_code(|_| {});
    assert_eq!(bug.look_for(session, backends, &reduced).unwrap(), Presence::Absent);
    session.tamper_with_code(plant_fault);
    assert_eq!(bug.look_for(session, backends, &reduced).unwrap(), Presence::Present);
}

fn without_a_witness_the_meaning_is_kept(campaign: &mut Campaign) {
    let entry = buried(WRONG_EVERYWHERE);
    let symptom = campaign.symptom(&entry);
    let Campaign { session, backends, .. } = campaign;
    let reduced = reduce(session, backends, &entry, &symptom, None, &mut |_| Ok(())).unwrap();
    let expected = "var x = 0\nfun f() { x++ }\nfun box(): String {\n    f()\n    if (x != 2) return \"wrong count\"\n    return \"OK\"\n}\n";
    assert_eq!((reduced.program.text(), reduced.had_no_witness), (expected, true));
}

fn a_listed_bug_is_not_counted(campaign: &mut Campaign) {
    let listed = |verdict: &str| KnownBug {
        signature: Some(campaign.finding(verdict).record.signature),
        pattern: None,
        ticket: verdict.into(),
    };
    campaign.config.known = vec![listed("crash"), listed("miscompilation")];
    let triage = campaign.open();
    let crash = campaign.symptom(&buried(CRASH));
    for (entry, symptom, ticket) in
        [(buried(CRASH), crash, "crash"), (mutant("7"), wrong_result(), "miscompilation")]
    {
        let known = Sighting::Known { ticket: ticket.into() };
        assert_eq!(campaign.submit(&triage, &entry, &symptom), known);
    }
    assert_eq!((campaign.finish(&triage), triage.findings()), (vec![], 0));
}

#[test]
fn the_commands_reduce_a_crash_and_say_which_release_has_it() {
    let sandbox = Sandbox::new();
    let crash = "fun f(x: Int) = 0\n@Suppress(\"NO_VALUE_FOR_PARAMETER\")\nfun g() = f()";
    sandbox.write("Big.kt", format!("{NOISE}{crash}"));
    let reduced =
        sandbox.tce(&["reduce", "--backends", "jvm", "Big.kt", "--out", "Small.kt"]).exits(0);
    assert!(reduced.stdout.starts_with("Small.kt: "), "{}", reduced.stdout);
    assert!(sandbox.read("Small.kt").lines().count() <= 3, "{}", sandbox.read("Small.kt"));

    let bisected = sandbox
        .tce(&["bisect", "--backends", "jvm", "--releases", "./no-build,2.4.20", "Small.kt"])
        .exits(1);
    let lines: Vec<&str> = bisected.stdout.lines().collect();
    assert!(lines[0].starts_with("./no-build  cannot tell: "), "{lines:?}");
    assert_eq!(lines[1], "2.4.20      has the bug");
    assert!(lines[2].starts_with("Not known to be a regression"), "{lines:?}");
}

/// A campaign's directory with the finding that the first format wrote.
fn sandbox_with_stored_finding() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["finding.json", "original.kt", "reduced.kt"] {
        let stored =
            std::fs::read(in_repository("tests/fixtures/findings/format-1").join(name)).unwrap();
        sandbox.write(&format!("tce-out/findings/old/{name}"), stored);
    }
    sandbox
}

#[test]
fn stored_findings_are_listed_whatever_lies_beside_them() {
    let sandbox = sandbox_with_stored_finding();
    sandbox.write("tce-out/findings/damaged/finding.json", "{");
    sandbox.write("tce-out/findings/future/finding.json", r#"{"format": 99, "signature": "s"}"#);
    sandbox.write(
        "tce-out/findings/twin/finding.json",
        sandbox.read("tce-out/findings/old/finding.json"),
    );
    let ran = sandbox.tce(&["findings", "--json"]).exits(0);
    let [listed] = &ran.json_lines()[..] else { panic!("{}", ran.stdout) };
    assert_eq!(listed["file"], "tce-out/findings/old/reduced.kt");
    assert_eq!(
        (&listed["verdict"], &listed["backend"], &listed["hits"]),
        (&"miscompilation".into(), &"jvm".into(), &6.into())
    );
    assert!(ran.stderr.contains("damaged") && ran.stderr.contains("a newer tce"), "{}", ran.stderr);

    sandbox.write("tce.toml", "[[known]]\npattern = 'result on jvm.*elvis'\nticket = 'KT-1'");
    assert!(sandbox.tce(&["findings"]).exits(0).stdout.contains("known as KT-1"));
}

#[test]
fn a_recheck_says_what_is_fixed() {
    let ran = sandbox_with_stored_finding()
        .tce(&["findings", "--recheck", "--json", "--backends", "jvm"])
        .exits(0);
    assert_eq!(ran.json_lines()[0]["recheck"], "absent");
    assert!(ran.stderr.contains("1 of 1 fixed"), "{}", ran.stderr);
}

#[test]
fn bad_input_is_named() {
    let sandbox = sandbox_with_stored_finding();
    assert!(
        sandbox
            .tce(&["findings", "--out", "nowhere"])
            .exits(2)
            .stderr
            .contains("no campaign in nowhere")
    );
    assert!(
        sandbox
            .tce(&["reduce", "No.kt", "--out", "a.kt"])
            .exits(2)
            .stderr
            .contains("cannot read No.kt")
    );
    for (entry, problem) in [("pattern = '('", "bad pattern"), ("", "needs either")] {
        sandbox.write("tce.toml", format!("[[known]]\nticket = 'KT-2'\n{entry}"));
        let stderr = sandbox.tce(&["findings"]).exits(2).stderr;
        assert!(stderr.contains("KT-2") && stderr.contains(problem), "{stderr}");
    }
}
