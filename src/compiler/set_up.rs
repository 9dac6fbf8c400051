//! Whether a backend can give a program what its directives ask for.

use super::backend::Backend;
use super::outcome::Compilation;
use crate::syntax::{Configuration, Platform, Program, tokenize};
use crate::toolchain::java_version;

impl Backend {
    /// Whether the program is for this backend, and its libraries are too.
    pub fn can_take(&self, program: &Program) -> bool {
        program.platforms().contains(self.platform) && obstacle(self, program).is_none()
    }
}

/// Why the backend must be left out for this program.
pub fn obstacle(backend: &Backend, program: &Program) -> Option<String> {
    let (flags, toolchain) = (program.flags(), &backend.toolchain);
    if configuration(backend, program).is_some_and(|it| program.excludes(it)) {
        return Some("its directives exclude this configuration".into());
    }
    let has_main = || tokenize(program.text()).iter().any(|it| it.depth == 0 && it.is("main"));
    if backend.always_runs_main() && has_main() {
        return Some(format!("Wasm of Kotlin {} would run its `main` twice", toolchain.build));
    }
    let is_too_new = |&wanted: &u32| java_version().is_ok_and(|own| own < wanted);
    if let Some(jdk) =
        program.jdk().filter(|it| backend.platform == Platform::Jvm && is_too_new(it))
    {
        return Some(format!("it needs JDK {jdk}"));
    }
    // A flag of one platform is simply not passed to the others.
    let is_known = |flag: &str| {
        flag.starts_with("-XX")
            || Platform::ALL.iter().any(|&it| backend.capabilities.has(it, flag))
    };
    if let Some(flag) = flags.free.iter().find(|flag| !is_known(&flag[0])) {
        return Some(format!("Kotlin {} has no flag `{}`", toolchain.build, flag[0]));
    }
    let builders = [backend].into_iter().chain(backend.library_backend.as_deref());
    let resolved = builders.map(|it| it.toolchain.additions(backend.platform, &flags.additions));
    resolved.filter_map(Result::err).map(|unavailable| unavailable.reason).next()
}

fn configuration(backend: &Backend, program: &Program) -> Option<Configuration> {
    let mut flags = backend.flags.iter().chain(program.flags().free.iter().flatten());
    match backend.platform {
        Platform::Native => flags.any(|flag| flag == "-opt").then_some(Configuration::Optimised),
        Platform::Js => match flags.any(|it| it.ends_with("es2015") || it == "-Xes-classes") {
            true => Some(Configuration::Es2015),
            false => Some(Configuration::Es5),
        },
        Platform::Jvm | Platform::Wasm => None,
    }
}

/// The directives that ask for the program's libraries, plugins and free flags.
pub fn directives(program: &Program) -> String {
    program.flags().set_up().iter().map(|directive| format!("// {directive}\n")).collect()
}

/// Whether it could be the fault of those, as a klib from a later release is.
pub fn could_be_at_fault(compilation: &Compilation) -> bool {
    match compilation {
        Compilation::Rejected(errors) => errors.iter().any(|error| error.offset.is_none()),
        Compilation::Crashed(_) => true,
        _ => false,
    }
}
