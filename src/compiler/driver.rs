//! The Kotlin file that calls the programs of a batch on Native, JS and Wasm. It is in a package
//! of its own, so no name that a program declares can reach it.

use super::ending::{ENDING_FOLLOWS, STANDARD_EXCEPTIONS};
use crate::syntax::Platform;
use regex::Regex;
use std::sync::LazyLock;

pub const NATIVE_ENTRY: &str = "tcedriver.main";

/// `tceRun(slot)` calls the `box` in that slot's package, and returns how it ended.
pub fn source(platform: Platform, packages: &[(usize, Vec<String>)]) -> String {
    let mut imports = String::new();
    let mut calls = String::new();
    for (slot, package) in packages {
        let path: String = package.iter().map(|word| format!("`{word}`.")).collect();
        imports += &format!("import {path}box as box{slot}\n");
        calls += &format!("        {slot} -> return box{slot}()\n");
    }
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
    format!(
        r#"package tcedriver

{imports}
private fun call(slot: Int): Any? {{
    when (slot) {{
{calls}    }}
    return null
}}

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
    )
}

/// The slot whose `box` a line of the driver names, counting lines from 1.
pub fn slot_on_line(source: &str, line: usize) -> Option<usize> {
    static ALIAS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" box(\d+)(\(\))?$").expect("valid pattern"));
    ALIAS.captures(source.lines().nth(line.checked_sub(1)?)?)?[1].parse().ok()
}
