//! The compiler call that makes code to run from the klibs of a build.

use super::build_plan::{BuildPlan, Call, Places, Tool};
use super::{driver, flags};
use crate::compiler::backend::{Backend, NATIVE_TARGET, RELEASE_CACHE};
use crate::syntax::Platform;

pub struct LinkPlan {
    /// `None` on the JVM and the old JS backend, whose code is linked as it loads.
    pub call: Option<Call>,
    /// What to run: class directories or scripts, each after those it uses, or an executable.
    pub outputs: Vec<String>,
}

impl LinkPlan {
    /// Links what `main` has built, with the outputs of other builds, into `directory`.
    pub fn new(
        backend: &Backend,
        main: &BuildPlan,
        dependencies: &[String],
        places: &Places,
        directory: &str,
    ) -> Self {
        let modules = [dependencies, &main.outputs].concat();
        let has_klibs = backend.platform != Platform::Jvm && !backend.is_old_js();
        let Some((last, klibs)) = modules.split_last().filter(|_| has_klibs) else {
            return Self { call: None, outputs: modules };
        };
        let mut call = Call::new(Tool::Linker, [format!("-Xinclude={last}")]);
        if backend.platform == Platform::Native {
            call.add(["-no-default-libs", "-enable-assertions", "-entry", driver::NATIVE_ENTRY]);
            call.add(["-o", &format!("{directory}/program")]);
            call.add(klibs.iter().flat_map(|library| ["-library", library]));
        } else {
            call.add(["-Xir-produce-js", "-main", "noCall"]);
            call.add(["-libraries", &[&main.libraries, klibs].concat().join(":")]);
            call.add(["-ir-output-dir", directory, "-ir-output-name", "program"]);
        }
        let extension = match backend.platform {
            Platform::Native => {
                call.add(cache_flags(backend, &places.native_home));
                "kexe"
            }
            Platform::Wasm => {
                let checks = ["-Xwasm-enable-array-range-checks", "-Xwasm-enable-asserts"];
                call.add(flags::known(backend, &checks));
                // Wasm ignores `noCall`, and would run a program's `main` as the batch loads.
                call.add(
                    (!backend.always_runs_main())
                        .then_some("-Xdisable-phases=GenerateMainFunctionWrappers"),
                );
                "mjs"
            }
            Platform::Js | Platform::Jvm => {
                call.add(["-module-kind", "commonjs"]);
                "js"
            }
        };
        // The linker works out again what overrides what, so it too must know the friends.
        call.add(flags::for_friends(backend, &main.friends));
        call.add(flags::for_every_call(backend));
        call.add(main.program_flags.iter().filter(|flag| !flag.starts_with("-opt-in")));
        Self { call: Some(call), outputs: vec![format!("{directory}/program.{extension}")] }
    }
}

/// Links against the distribution's compiled standard library, if it has one for this mode.
fn cache_flags(backend: &Backend, home: &str) -> Vec<String> {
    if backend.optimises_the_whole() {
        return Vec::new();
    }
    let is_optimised = backend.is_optimised();
    let mode = if is_optimised { "opt" } else { "g" };
    let is_there = |cache: &String| {
        // The compiler makes empty directories for the modes that it has no cache of.
        let entries =
            backend.toolchain.native_home.iter().flat_map(|home| home.join(cache).read_dir());
        entries.flatten().next().is_some()
    };
    let caches = ["-system", ""].map(|end| format!("klib/cache/{NATIVE_TARGET}-{mode}STATIC{end}"));
    let Some(cache) = caches.into_iter().find(is_there) else { return Vec::new() };
    let switch = is_optimised.then(|| format!("{RELEASE_CACHE}=true"));
    switch.into_iter().chain([format!("-Xcache-directory={home}/{cache}")]).collect()
}

#[cfg(feature = "internals")]
impl Backend {
    /// What makes the stock `kotlinc-native` do the work of `Stage::Compile`, for a benchmark.
    pub fn offline_bitcode_flags(&self, any_directory: &str) -> Vec<String> {
        use crate::compiler::backend::{STOP_AT_BITCODE, offline_flag};
        let home = self.toolchain.native_home.clone().unwrap_or_default();
        let mut flags = cache_flags(self, &home.to_string_lossy());
        flags.extend([offline_flag(None, any_directory), STOP_AT_BITCODE.into()]);
        flags
    }
}
