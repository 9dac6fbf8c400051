//! A slice as a program: its files, its modules and the directives that it needs.

use super::build_files::Build;
use super::slice::Part;
use crate::syntax::{Program, SyntaxError, is_name_part};
use std::collections::BTreeSet;

/// The annotations with these names, or in these packages, exist on some platforms only in a common module.
const OPTIONAL: [&str; 4] = ["kotlin.jvm", "kotlin.js", "kotlin.native", "kotlin.Throws"];
const OF_THE_JVM: [&str; 3] = ["java", "javax", "org.junit"];
/// On JS and Wasm such a test returns before it has run, so that it would always pass.
const ASYNCHRONOUS: [&str; 2] = ["kotlinx.coroutines.test", "kotlin.js.Promise"];

/// The program's files are `parts`, in order.
pub fn program_of(parts: &[Part], build: &Build) -> Result<Program, SyntaxError> {
    let is_multiplatform =
        parts.iter().any(|part| part.is_common && (part.has_expect || uses(part, &OPTIONAL)));
    let mut text = String::new();
    for directive in directives(parts, build, is_multiplatform) {
        text += &format!("// {directive}\n");
    }
    let (common, platform) = parts.split_at(parts.partition_point(|part| part.is_common));
    let mut names = BTreeSet::new();
    // The last module is no common one, so a platform's files that need one stand before it.
    let modules = match platform.iter().any(|part| uses(part, &OPTIONAL)) {
        true => vec![
            ("common", common),
            ("platform()()(common)", platform),
            ("main()()(platform)", &[]),
        ],
        false => vec![("common", common), ("main()()(common)", platform)],
    };
    for (module, parts) in modules {
        if is_multiplatform {
            text += &format!("// MODULE: {module}\n");
        }
        for part in parts {
            text += &format!("// FILE: {}\n{}", file_name(part, &mut names), part.text);
        }
    }
    Program::parse(text)
}

fn uses(part: &Part, packages: &[&str]) -> bool {
    let is_in = |name: &str, package: &str| {
        name.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    part.foreign_names.iter().any(|name| packages.iter().any(|package| is_in(name, package)))
}

fn directives(parts: &[Part], build: &Build, is_multiplatform: bool) -> BTreeSet<String> {
    let any_uses = |packages: &[&str]| parts.iter().any(|part| uses(part, packages));
    let features = build.features.iter().map(String::as_str);
    let features = features.chain(is_multiplatform.then_some("MultiPlatformProjects"));
    let mut lines = BTreeSet::from_iter(features.map(|it| format!("LANGUAGE: +{it}")));
    let names = parts.iter().flat_map(|part| &part.foreign_names);
    let libraries = BTreeSet::from_iter(
        names.filter(|it| !it.starts_with("kotlin.")).filter_map(|it| build.library_of(it)),
    );
    lines.extend(libraries.iter().map(|it| format!("TCE_LIBRARY: {it}")));
    let is_at_hand = |marker: &&String| {
        marker.starts_with("kotlin.")
            || build.library_of(marker).is_some_and(|it| libraries.contains(it))
    };
    lines.extend(build.opt_ins.iter().filter(is_at_hand).map(|it| format!("OPT_IN: {it}")));
    let serializes = |part: &Part| {
        ["kotlinx.serialization", "kotlinx.serialization.Serializable"]
            .iter()
            .any(|name| part.foreign_names.contains(*name))
    };
    let further = [
        (parts.iter().any(serializes), "TCE_PLUGIN: serialization"),
        (any_uses(&["kotlin.reflect.full", "kotlin.reflect.jvm"]), "WITH_REFLECT"),
        (any_uses(&OF_THE_JVM), "TARGET_BACKEND: JVM"),
        (any_uses(&ASYNCHRONOUS), "DONT_TARGET_EXACT_BACKEND: JS, WASM"),
    ];
    lines.extend(further.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    lines
}

/// Two Kotlin files of one name would give one class on the JVM, while a Java file must keep its.
fn file_name(part: &Part, taken: &mut BTreeSet<String>) -> String {
    let (stem, extension) = part.name.rsplit_once('.').unwrap_or((&part.name, "kt"));
    let stem = stem.replace(|c| !is_name_part(c), "_");
    let numbered = (2..).map(|number| match extension {
        "java" => format!("{number}/{stem}.java"),
        _ => format!("{stem}{number}.kt"),
    });
    let mut names = [format!("{stem}.{extension}")].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
