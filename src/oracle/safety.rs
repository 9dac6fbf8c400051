//! Which programs may be run.

use crate::skeleton::{Skeleton, outside_world_use};
use crate::syntax::{BACKEND_UNDER_TEST, Program};
use regex::Regex;
use std::sync::LazyLock;

/// Why the program must not be run. Without a skeleton any word that could lead outside counts,
/// so a program that has none can be run before it is typed.
pub fn reason_not_to_run(program: &Program, skeleton: Option<&Skeleton>) -> Option<String> {
    if program.is_marked_compile_only() {
        return Some("it is marked compile-only".into());
    }
    if !program.expectation().returns_ok && knows_its_backend(program) {
        return Some("it does not check itself, and is meant to differ by backend".into());
    }
    let name = match skeleton {
        Some(skeleton) => outside_world_use(program, skeleton),
        None => suspect_word(program.text()),
    };
    name.map(|name| format!("it could reach the outside world through {name}"))
}

/// Whether it asks which backend it is on, so that only its self-check can judge it.
pub fn knows_its_backend(program: &Program) -> bool {
    program.text().contains(BACKEND_UNDER_TEST)
}

fn suspect_word(text: &str) -> Option<String> {
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"(?mx) ^//[\ A-Z_!:,a-z0-9.+-]*$ | \bSystem\.out\.print | \bkotlin\.io\.print
            | \bjava\.(util\.concurrent\.atomic\. | util\.function\. | util\.\* | (util|lang)\.(?<class>[A-Z]))";
        Regex::new(forms).expect("valid pattern")
    });
    static SUSPECT: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"(?x) \b(
            (javax? | jdk | sun | android | platform | kotlinx | org | io | concurrent | wasm | browser | dom)`?\s*\.
          | (external | native | dynamic | asDynamic | js | eval | JsFun | JsModule | System | Runtime | Thread\w*
            | thread | timer | fixedRateTimer | Timer | Process\w* | \w*[cC]lassLoader | forName | exitProcess
            | readLine | readln\w* | createTemp\w+ | Formatter | Scanner | ServiceLoader | ResourceBundle
            | javaClass | SecurityManager | wait)\b )";
        Regex::new(words).expect("valid pattern")
    });
    let rest = HARMLESS.replace_all(text, " $class");
    SUSPECT.find(&rest).map(|found| found.as_str().trim_end_matches(['.', ' ']).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_untyped_program_is_judged_by_its_words() {
        for safe in
            ["java.util.ArrayList<Int>()", "kotlin.io.println(1)", "// a native bug\nval json = 1"]
        {
            assert_eq!(suspect_word(safe), None, "{safe}");
        }
        for suspect in ["java.io.File(a)", "java.lang.Runtime", "import java.util.zip.*", "js(a)"] {
            assert!(suspect_word(suspect).is_some(), "{suspect}");
        }
    }
}
