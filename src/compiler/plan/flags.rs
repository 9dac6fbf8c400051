//! From a program's directives to the flags of one release. What a release lacks is left out.

use super::prepared::Prepared;
use crate::compiler::backend::{Backend, FIRST_K2, VERIFICATION};
use crate::syntax::{Flags, Platform};

/// The compiler's tests use these without asking.
const ASSUMED_OPT_INS: [&str; 6] = [
    "kotlin.ExperimentalStdlibApi",
    "kotlin.ExperimentalUnsignedTypes",
    "kotlin.ExperimentalMultiplatform",
    "kotlin.contracts.ExperimentalContracts",
    "kotlin.experimental.ExperimentalTypeInference",
    "kotlin.time.ExperimentalTime",
];

/// Those of `flags` that the backend's compiler has.
pub fn known(backend: &Backend, flags: &[&str]) -> Vec<String> {
    flags.iter().filter(|flag| backend.has_flag(flag)).map(|&flag| flag.into()).collect()
}

/// Flags that turn bad IR and bad bytecode into crashes, and the backend's own. Of two settings the
/// later wins, so those of the program go after these.
pub fn for_every_call(backend: &Backend) -> Vec<String> {
    let mut flags = known(
        backend,
        &[
            "-nowarn",
            "-Xrender-internal-diagnostic-names",
            "-Xdisable-default-scripting-plugin",
            "-Xskip-prerelease-check",
        ],
    );
    flags.extend(known(backend, &VERIFICATION));
    flags.retain(|flag| !backend.omits(flag));
    if backend.platform == Platform::Wasm && !backend.capabilities.has_wasm_compiler() {
        flags.push("-Xwasm".into());
    }
    [flags, backend.flags_besides_libraries()].concat()
}

pub fn for_friends(backend: &Backend, friends: &[String]) -> Option<String> {
    let (flag, separator) = match backend.platform {
        Platform::Jvm => ("-Xfriend-paths", ","),
        Platform::Native => ("-friend-modules", ":"),
        Platform::Js | Platform::Wasm => ("-Xfriend-modules", ":"),
    };
    (!friends.is_empty()).then(|| format!("{flag}={}", friends.join(separator)))
}

/// All that the program asks for. Programs can share a compile if this is equal.
pub fn for_program(backend: &Backend, prepared: &Prepared) -> Vec<String> {
    let wanted = prepared.program.flags();
    let modules = 0..wanted.by_module.len().max(1);
    let flags = modules.flat_map(|module| for_module(backend, prepared, module));
    flags.chain(wanted.additions.directives()).collect()
}

/// What one module asks for, besides libraries and plugins.
pub fn for_module(backend: &Backend, prepared: &Prepared, module: usize) -> Vec<String> {
    let wanted = prepared.program.flags().of_module(module);
    let mut flags = language(backend, wanted);
    let of_platform = match backend.platform {
        Platform::Native => Some("kotlin.experimental.ExperimentalNativeApi"),
        Platform::Js | Platform::Wasm => Some("kotlin.js.ExperimentalJsExport"),
        Platform::Jvm => None,
    };
    let assumed: Vec<&str> = ASSUMED_OPT_INS.into_iter().chain(of_platform).collect();
    let further = wanted.opt_ins.iter().map(String::as_str).filter(|name| !assumed.contains(name));
    let opt_in = if backend.has_flag("-opt-in") { "-opt-in" } else { "-Xopt-in" };
    flags.extend(assumed.iter().copied().chain(further).map(|name| format!("{opt_in}={name}")));
    if prepared.declares_kotlin_package {
        flags.extend(known(backend, &["-Xallow-kotlin-package"]));
    }
    if backend.platform == Platform::Jvm {
        flags.extend(wanted.modes.iter().flat_map(|(mode, value)| jvm_mode(backend, mode, value)));
    }
    // Native's target is a machine, and JS's an edition of the language.
    let applies = |flag: &str| match flag.starts_with("-target") {
        true => backend.platform == Platform::Js,
        false => flag.starts_with("-XX") || backend.has_flag(flag),
    };
    flags.extend(wanted.free.iter().filter(|flag| applies(&flag[0])).flatten().cloned());
    flags
}

fn language(backend: &Backend, wanted: &Flags) -> Vec<String> {
    let capabilities = &backend.capabilities;
    // A version before 2.0 would select the old frontend, which the type plugin cannot see.
    let is_usable = |version: &&String| {
        capabilities.language_versions.contains(*version)
            && (backend.toolchain.version < FIRST_K2 || !version.starts_with("1."))
    };
    let language = wanted.language_version.as_ref().filter(is_usable);
    let api = wanted.api_version.as_ref().filter(is_usable);
    let mut flags = Vec::new();
    for (flag, version) in [("-language-version", language), ("-api-version", api)] {
        flags.extend(version.into_iter().flat_map(|version| [flag.into(), version.clone()]));
    }
    for (feature, &is_on) in &wanted.features {
        let default = capabilities.features.get(feature);
        if default.is_some_and(|&default| default != is_on || language.is_some()) {
            flags.push(format!("-XXLanguage:{}{feature}", if is_on { '+' } else { '-' }));
        }
    }
    flags
}

fn jvm_mode(backend: &Backend, mode: &str, value: &str) -> Vec<String> {
    let value = value.to_lowercase().replace('_', "-");
    let flag = match (mode, value.as_str()) {
        ("JVM_TARGET", "1.6") => return Vec::new(),
        ("JVM_TARGET", _) => return vec!["-jvm-target".into(), value],
        ("LAMBDAS", _) => format!("-Xlambdas={value}"),
        ("SAM_CONVERSIONS", _) => format!("-Xsam-conversions={value}"),
        ("STRING_CONCAT", _) => format!("-Xstring-concat={value}"),
        ("ASSERTIONS_MODE", _) => format!("-Xassertions={value}"),
        ("WHEN_EXPRESSIONS", _) => format!("-Xwhen-expressions={value}"),
        ("JVM_DEFAULT_MODE", _) => jvm_default(&value, backend.has_flag("-jvm-default")),
        ("DISABLE_PARAM_ASSERTIONS", _) => "-Xno-param-assertions".into(),
        ("DISABLE_CALL_ASSERTIONS", _) => "-Xno-call-assertions".into(),
        ("NO_UNIFIED_NULL_CHECKS", _) => "-Xno-unified-null-checks".into(),
        ("PARAMETERS_METADATA", _) => "-java-parameters".into(),
        ("EMIT_JVM_TYPE_ANNOTATIONS", _) => "-Xemit-jvm-type-annotations".into(),
        ("INHERIT_MULTIFILE_PARTS", _) => "-Xmultifile-parts-inherit".into(),
        ("SANITIZE_PARENTHESES", _) => "-Xsanitize-parentheses".into(),
        _ => return Vec::new(),
    };
    known(backend, &[&flag])
}

/// Tests name the modes of both the stable flag and the deprecated one.
fn jvm_default(mode: &str, has_stable_flag: bool) -> String {
    let (stable, deprecated) = match mode {
        "no-compatibility" | "all" => ("no-compatibility", "all"),
        "enable" | "compatibility" | "all-compatibility" => ("enable", "all-compatibility"),
        other => (other, other),
    };
    match has_stable_flag {
        true => format!("-jvm-default={stable}"),
        false => format!("-Xjvm-default={deprecated}"),
    }
}
