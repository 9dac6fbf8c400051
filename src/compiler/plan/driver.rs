//! The Kotlin file that calls the programs of a batch on Native, JS and Wasm. It is in a package
//! of its own, so no name that a program declares can reach it.

use crate::syntax::Platform;
use regex::Regex;
use serde::Deserialize;
use std::sync::LazyLock;

pub const NATIVE_ENTRY: &str = "tcedriver.main";
/// Ends a Native program's own output.
pub const ENDING_FOLLOWS: &str = "\n[the program has ended]\n";

/// The exception classes that common code can test for, subclasses first.
pub const STANDARD_EXCEPTIONS: [&str; 15] = [
    "NumberFormatException",
    "IllegalArgumentException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "ConcurrentModificationException",
    "UnsupportedOperationException",
    "NullPointerException",
    "ClassCastException",
    "NoSuchElementException",
    "ArithmeticException",
    "RuntimeException",
    "Exception",
    "AssertionError",
    "NotImplementedError",
    "Error",
];

/// The words of a package's name.
pub type Package = Vec<String>;

/// An exception that left `box()`.
#[derive(Debug, Deserialize)]
pub struct Caught {
    /// The nearest of [`STANDARD_EXCEPTIONS`], or `Throwable`.
    pub standard_class: String,
    pub class: String,
    pub message: String,
}

/// Reads what `tceRun` returns, since only a string gets out of every platform: `S` and the string
/// that `box()` returned, `V` for another value, or `T` and the three lines of a [`Caught`].
pub fn read(returned: &str) -> Result<Option<String>, Caught> {
    let Some(thrown) = returned.strip_prefix('T') else {
        return Ok(returned.strip_prefix('S').map(String::from));
    };
    let mut lines = thrown.splitn(3, '\n');
    let [standard_class, class, message] =
        [(); 3].map(|()| lines.next().unwrap_or_default().into());
    Err(Caught { standard_class, class, message })
}

/// A file's name and text.
type File = (String, String);

/// `tceRun(slot)` calls the `box` in that slot's package, and returns how it ended.
pub fn source(platform: Platform, entries: &[Option<Package>]) -> File {
    let imports: String = callable(entries).map(import).collect();
    let calls: String = callable(entries)
        .map(|(slot, _)| format!("        {slot} -> return box{slot}()\n"))
        .collect();
    let call = format!(
        "{imports}\nprivate fun call(slot: Int): Any? {{\n    when (slot) {{\n{calls}    }}\n    return null\n}}"
    );
    with_call(platform, &call)
}

/// As [`source`] for Native, with a file a program that signs it in, so that the host can take
/// a program out together with all that names it.
pub fn loose_sources(entries: &[Option<Package>]) -> Vec<File> {
    let entry = |package @ (slot, _): (usize, &Package)| {
        let text = format!(
            "package tcedriver\n\n{}\n@Suppress(\"DEPRECATION\", \"DEPRECATION_ERROR\")\n\
             @kotlin.native.EagerInitialization\n\
             private val entry = entries.put({slot}) {{\n    box{slot}()\n}}\n",
            import(package)
        );
        (format!("entry{slot}.kt"), text)
    };
    let call = "internal val entries = HashMap<Int, () -> Any?>()\n\n\
                private fun call(slot: Int): Any? = entries[slot]?.invoke()";
    callable(entries).map(entry).chain([with_call(Platform::Native, call)]).collect()
}

fn callable(entries: &[Option<Package>]) -> impl Iterator<Item = (usize, &Package)> {
    entries.iter().enumerate().filter_map(|(slot, entry)| Some((slot, entry.as_ref()?)))
}

fn import((slot, package): (usize, &Package)) -> String {
    let path: String = package.iter().map(|word| format!("`{word}`.")).collect();
    format!("import {path}box as box{slot}\n")
}

fn with_call(platform: Platform, call: &str) -> File {
    let classes: String = (STANDARD_EXCEPTIONS.iter())
        .map(|class| format!("    is {class} -> \"{class}\"\n"))
        .collect();
    let (annotations, main) = match platform {
        Platform::Native => {
            let marker = ENDING_FOLLOWS.escape_default();
            (
                "",
                format!(
                    "\nfun main(slot: Array<String>) = print(\"{marker}\" + tceRun(slot[0].toInt()))\n"
                ),
            )
        }
        Platform::Js => ("@JsExport @JsName(\"tceRun\")\n", String::new()),
        Platform::Wasm | Platform::Jvm => ("@JsExport\n", String::new()),
    };
    let text = format!(
        r#"package tcedriver

{call}

private fun standardClass(thrown: Throwable) = when (thrown) {{
{classes}    else -> "Throwable"
}}

{annotations}fun tceRun(slot: Int): String = try {{
    val result = call(slot)
    if (result is String) "S" + result else "V"
}} catch (thrown: Throwable) {{
    val message = try {{ thrown.message }} catch (_ignored: Throwable) {{ null }}
    "T" + standardClass(thrown) + "\n" + thrown::class.simpleName + "\n" + message
}}
{main}"#
    );
    ("tcedriver.kt".into(), text)
}

/// The slot whose `box` a line of the driver names, counting lines from 1.
pub fn slot_on_line(source: &str, line: usize) -> Option<usize> {
    static ALIAS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" box(\d+)(\(\))?$").expect("valid pattern"));
    ALIAS.captures(source.lines().nth(line.checked_sub(1)?)?)?[1].parse().ok()
}
