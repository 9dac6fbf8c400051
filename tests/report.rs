//! `tce report`, as headless Chromium shows it.

mod common;

use common::Sandbox;
use serde_json::json;
use std::process::Command;

const MARKUP: &str = "</pre></title><script>document.title='ran'</script><img src=x>";
/// How a browser writes [`MARKUP`] back out when it has taken it for text.
const MARKUP_AS_TEXT: &str =
    "&lt;/pre&gt;&lt;/title&gt;&lt;script&gt;document.title='ran'&lt;/script&gt;&lt;img src=x&gt;";

/// A night's campaign with a miscompilation and a crash.
fn campaign() -> Sandbox {
    let sandbox = Sandbox::new();
    let stats = json!({
        "seconds": 28_860, "programs": 204_000, "valid": 190_740, "compared": 153_000,
        "coverage": 141_250, "seed_coverage": 128_000, "kotlin": "2.4.20", "backends": ["native", "jvm"],
        "packages": { "fir": { "hit": 45_000, "probes": 90_000 }, "backend.konan": { "hit": 9_100, "probes": 26_000 } },
        "mutators": {
            "tce": { "programs": 4_000, "valid": 3_650, "kept": 120, "hits": 9, "findings": 2 },
            "unused": {},
        },
        "focus": { "hit": 311, "probes": 1_402 },
        "by_backend": { "jvm": { "programs": 150_000, "cpu_seconds": 18_000.0, "new_probes": 7_100, "new_findings": 2 } },
        "sources": { "wrap": { "programs": 4_000, "cpu_seconds": 1_000.0, "new_probes": 310 } },
        "excused": { "float-text": 12 }, "unconfirmed": 7,
    });
    sandbox.write("tce-out/stats.json", stats.to_string());
    let history =
        [(0, 128_000, 0), (3_600, 136_000, 1), (14_400, 140_000, 1), (28_860, 141_250, 2)].map(
            |(seconds, coverage, findings)| {
                json!({ "seconds": seconds, "coverage": coverage, "findings": findings })
                    .to_string()
            },
        );
    sandbox.write("tce-out/history.jsonl", history.join("\n"));

    let crash = json!({
        "format": 1, "verdict": "crash", "title": "JVM: NullPointerException in a loop", "hits": 1_200,
        "signature": "crash Loops.build",
        "backends": ["jvm"], "summary": "NullPointerException", "detail": "NullPointerException\n\tat Loops.build",
    });
    sandbox.write("tce-out/findings/a/finding.json", crash.to_string());
    sandbox.write(
        "tce-out/findings/a/original.kt",
        "fun <P : IntRange> f(p: P) {\n    for (i in p) {}\n}\n",
    );
    let miscompilation = json!({
        "format": 1, "verdict": "miscompilation", "title": "Native: wrong value of a shift", "hits": 3,
        "signature": "value on native",
        "backends": ["native"], "witnesses": ["jvm"], "reduced": true, "summary": "the value differs at line 3",
        "difference": { "line": 3, "expected": ["a = 33", "b = 2", "returns"], "actual": ["a = 33", "b = 0"] },
    });
    sandbox.write("tce-out/findings/b/finding.json", miscompilation.to_string());
    sandbox.write("tce-out/findings/b/original.kt", "fun unreduced() {}\n");
    let reduced =
        "fun box(): String {\n    val a = 33\n    val b = 1 shl a\n    return \"$b\"\n}\n";
    sandbox.write("tce-out/findings/b/reduced.kt", reduced);
    sandbox.write("tce-out/findings/b/examples/1.kt", "fun another() = 1 shl 33\n");
    sandbox
}

/// Writes the report, and gives the document that Chromium makes of it.
fn in_browser(sandbox: &Sandbox) -> String {
    assert_eq!(sandbox.tce(&["report"]).exits(0).stdout, "tce-out/report.html\n");
    open(sandbox)
}

fn open(sandbox: &Sandbox) -> String {
    let run = |name: &str| {
        let mut browser = Command::new(name);
        browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
        browser.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        // Chromium does not start as root with its sandbox on.
        browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        browser.arg("--dump-dom").arg(sandbox.path("tce-out/report.html")).output().ok()
    };
    let output = ["chromium", "google-chrome", "chromium-browser"].into_iter().find_map(run);
    let output = output.expect("this test needs chromium on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_in_order(page: &str, parts: &[&str]) {
    let mut rest = page;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in:\n{rest}")).1;
    }
}

#[test]
fn shows_findings_coverage_and_mutators() {
    let page = in_browser(&campaign());
    assert_in_order(
        &page,
        &[
            "2 findings in Kotlin 2.4.20",
            "8 h 1 min",
            "204,000",
            "93.5%",
            "13,250 new",
            "311",
            "of 1,402 probes in focus",
        ],
    );
    assert_in_order(
        &page,
        &[
            r#"<article id="finding-b">"#,
            r#"<span class="line marked">    <span class="keyword">val</span> b = <span class="number">1</span> shl a"#,
            "Expected: jvm",
            "Actual: native",
            "<tr><td>a = 33</td><td>a = 33</td></tr>",
            r#"<tr class="differs"><td>b = 2</td><td>b = 0</td></tr>"#,
            "<td>returns</td><td><i>no further event</i></td>",
            "another()",
            r#"href="./findings/b/reduced.kt""#,
            r#"<article id="finding-a">"#,
            "Reduction has not finished",
            "at Loops.build",
        ],
    );
    assert!(!page.contains("unreduced"));
    assert_in_order(
        &page,
        &["Cost and yield", "5 h 0 min", ">120<", "7,100", "wrap", ">250<", "310"],
    );
    assert_in_order(
        &page,
        &["from 128,000 to 141,250 probes", "8 h", "<polyline", "<circle", "<circle"],
    );
    assert_in_order(&page, &["<td>fir</td>", "50.0%", "<td>backend.konan</td>", "35.0%"]);
    assert_in_order(
        &page,
        &["<td>tce</td>", "4,000", "91.2%", "3.0%", "<td>unused</td>", "float-text"],
    );
    for outside in ["<link", "src=", "url(", "@import", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn the_list_honours_marks_and_known_bugs_and_is_sorted_and_filtered() {
    let sandbox = campaign();
    for (id, signature) in [("c", "program hang on js"), ("d", "compiler hang on js")] {
        let record = json!({ "format": 1, "signature": signature, "hits": 20 });
        sandbox.write(&format!("tce-out/findings/{id}/finding.json"), record.to_string());
    }
    sandbox.write("tce.toml", "[[known]]\npattern = 'compiler hang'\nticket = 'KT-2'");
    sandbox.tce(&["mark", "c", "filed", "KT-1"]).exits(0);
    sandbox.tce(&["report"]).exits(0);
    // This script acts as a user would, and notes the rows and cards that can be seen after each act.
    let user = r##"
        const seen = (what, id) => [...document.querySelectorAll(what)].filter(it => it.offsetParent).map(id).join("");
        const note = () => document.title += ` ${seen("#list tbody tr", it => it.dataset.id)}/${seen("article", it => it.id.slice(-1))}`;
        const set = (name, value) => Object.assign(form.elements[name], { value }).dispatchEvent(new Event("input"));
        const click = () => headings.at(-1).querySelector("button").click();
        for (const act of [() => {}, click, click, () => set("status", "settled"), () => set("text", "KT-2"),
            () => set("text", ""), () => set("status", ""), () => set("kind", "crash")]) { act(); note(); }
        </script>"##;
    let page = sandbox.read("tce-out/report.html").replace("</script>", user);
    sandbox.write("tce-out/report.html", page);
    let page = open(&sandbox);
    let title = page.split(['<', '>']).find(|part| part.starts_with("tce: ")).unwrap();
    assert_eq!(title, "tce: 2 findings ba/ba ba/ba ab/ab cd/cd d/d cd/cd acdb/acdb a/a");
}

#[test]
fn programs_and_messages_stay_text() {
    let sandbox = Sandbox::new();
    let stats = json!({ "kotlin": MARKUP, "backends": [MARKUP], "mutators": { MARKUP: {} } });
    sandbox.write("tce-out/stats.json", stats.to_string());
    let record = json!({
        "format": 1,
        "verdict": "\" onclick=\"x", "title": MARKUP, "summary": MARKUP, "signature": MARKUP,
        "difference": { "expected": [MARKUP], "actual": ["{{ 6 * 7 }}"] },
    });
    sandbox.write("tce-out/findings/a/finding.json", record.to_string());
    sandbox.write("tce-out/findings/a/original.kt", format!("val s = \"{MARKUP}\"\n"));

    let page = in_browser(&sandbox);
    assert_eq!(page.matches(MARKUP_AS_TEXT).count(), 9, "{page}");
    assert_in_order(&page, &["<title>tce: 1 finding</title>", "{{ 6 * 7 }}"]);
    assert_eq!(page.matches("<script").count(), 1);
    for markup in ["<script>", "<img", "onclick=\"x\">"] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
fn what_was_dismissed_is_counted_and_linked() {
    let sandbox = campaign();
    let sample = json!({ "kind": "float-text", "reason": "\"<digits>" });
    sandbox.write("tce-out/dismissed/float-text/a.json", sample.to_string());
    sandbox.tce(&["report"]).exits(0);
    assert_in_order(
        &sandbox.read("tce-out/report.html"),
        &[
            "<td>float-text</td>",
            ">12<",
            "a.kt",
            "&quot;&lt;digits&gt;",
            "<td>unconfirmed</td>",
            ">7<",
        ],
    );
}

#[test]
fn an_empty_directory_gives_a_page_that_says_so() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("night")).unwrap();
    sandbox.tce(&["report", "--out", "night"]).exits(0);
    assert_in_order(&sandbox.read("night/report.html"), &["No campaign", "Nothing has been found"]);
}

#[test]
fn damaged_files_cost_only_their_own_part() {
    let sandbox = campaign();
    sandbox.write("tce-out/stats.json", "{\"seconds\": 1");
    sandbox.write("tce-out/findings/c/finding.json", "");
    std::fs::remove_file(sandbox.path("tce-out/findings/a/original.kt")).unwrap();

    let ran = sandbox.tce(&["report"]).exits(0);
    assert_in_order(&ran.stderr, &["stats.json", "findings/c"]);
    assert_in_order(
        &sandbox.read("tce-out/report.html"),
        &[
            "2 findings",
            "stats.json",
            "finding.json",
            "b = 0",
            "cannot read",
            "at Loops.build",
            "<polyline",
        ],
    );
}

#[test]
fn a_missing_directory_is_named_and_not_made() {
    let sandbox = Sandbox::new();
    let ran = sandbox.tce(&["report", "--out", "nihgt"]).exits(2);
    assert!(ran.stderr.contains("nihgt"), "{}", ran.stderr);
    assert!(!sandbox.path("nihgt").exists());
}
