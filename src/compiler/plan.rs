//! The files and compiler calls that build a batch. The harness and the stock script both follow it.

use super::source::{Placed, Source, prefix};
use super::{Backend, Stage, driver, flags, native};
use crate::syntax::{Language, Module, Platform};
use crate::toolchain::Version;
use std::collections::BTreeSet;

const HELPERS: &str = include_str!("../../harness/kotlin/helpers.kt");
/// What traced programs call.
pub const TRACER: &str = include_str!("tracer.kt");
pub const TRACER_PACKAGE: &str = "tcetracer";
/// The host credits no program with what the compiler does for the files in here. Its name sorts
/// after the programs' directories.
const SUPPORT: &str = "tcesupport";
const FIRST_WITH_KLIB_FILES_BY_DEFAULT: Version = Version(2, 4, 0);

/// Where things are, in the words of whoever follows the plan.
pub struct Places {
    pub root: String,
    pub libraries: Vec<String>,
    pub native_home: String,
}

/// A program's place in a batch.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub source: &'a Source<'a>,
    /// False once the driver has turned out unable to call its `box`.
    pub is_callable: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Kotlin,
    Java,
    /// From klibs to code, where any error is the compiler's.
    Link,
}

pub struct Step {
    pub kind: StepKind,
    pub arguments: Vec<String>,
}

pub struct File {
    pub path: String,
    pub placed: Placed,
    /// The slot of its program and its index there; `None` for a file of ours.
    pub origin: Option<(usize, usize)>,
    module: usize,
}

pub struct Plan<'a> {
    backend: &'a Backend,
    places: &'a Places,
    /// All have the flags of the first and fit in its modules. One alone keeps its own packages.
    members: &'a [Member<'a>],
    pub files: Vec<File>,
    pub steps: Vec<Step>,
    /// What to run: class directories, scripts with the driver's last, or an executable.
    pub outputs: Vec<String>,
    pub libraries: Vec<String>,
}

/// One compiler call: a module with the multiplatform modules that it completes.
struct Unit {
    module: usize,
    fragments: BTreeSet<usize>,
    /// Indices of earlier units, indirect ones included.
    dependencies: BTreeSet<usize>,
    friends: BTreeSet<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(
        backend: &'a Backend,
        members: &'a [Member<'a>],
        stage: Stage,
        places: &'a Places,
    ) -> Self {
        let programs = || members.iter().map(|member| member.source.program);
        let needed = [
            true,
            // Loading a klib costs every compile, and a jar next to nothing.
            backend.platform == Platform::Jvm
                || programs().any(|p| p.text().contains("kotlin.test")),
            programs().any(|program| program.flags().reflect),
        ];
        let libraries = places.libraries.iter().zip(needed).filter(|(_, is_needed)| *is_needed);
        let libraries = libraries.map(|(library, _)| library.clone()).collect();
        let mut plan = Self {
            backend,
            places,
            members,
            files: vec![],
            steps: vec![],
            outputs: vec![],
            libraries,
        };
        plan.add_files(stage);
        let units = plan.units();
        plan.add_last_files(&units);
        for unit in &units {
            plan.add_compile(unit);
        }
        if stage > Stage::Check && backend.platform != Platform::Jvm && !backend.is_old_js() {
            plan.add_link(units.last().map(|unit| &unit.friends));
        }
        plan
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// Whether the rest of the batch can be built without one of its programs. The driver for JS
    /// and Wasm names them all.
    pub fn can_lose_programs(&self) -> bool {
        let has_loose_driver = matches!(self.backend.platform, Platform::Jvm | Platform::Native);
        let is_kotlin = self.files.iter().all(|file| !file.path.ends_with(".java"));
        self.size() > 1 && self.modules().len() == 1 && has_loose_driver && is_kotlin
    }

    /// The package that the program in `slot` is moved under; empty if it stays.
    pub fn prefix(&self, slot: usize) -> String {
        if self.members.len() > 1 { prefix(slot) } else { String::new() }
    }

    /// The package of the `box` that a run calls in `slot`.
    pub fn entry_package(&self, slot: usize) -> Option<Vec<String>> {
        let Member { source, is_callable } = self.members[slot];
        let entry = source.entry_point.as_ref()?;
        let prefix = Some(self.prefix(slot)).filter(|prefix| !prefix.is_empty());
        (is_callable && (self.backend.platform == Platform::Jvm || !entry.is_private))
            .then(|| prefix.into_iter().chain(entry.package.clone()).collect())
    }

    /// The class path of the compiled program, later modules first.
    pub fn class_directories(&self) -> String {
        self.outputs.iter().rev().map(String::as_str).collect::<Vec<_>>().join(":")
    }

    fn modules(&self) -> &'a [Module] {
        &self.members[0].source.modules
    }

    fn add_files(&mut self, stage: Stage) {
        let is_for_jvm = self.backend.platform == Platform::Jvm;
        for (slot, Member { source, .. }) in self.members.iter().enumerate() {
            for (index, file) in source.program.files().iter().enumerate() {
                let module = file.module + self.modules().len() - source.modules.len();
                let directory = format!("{}/{}", prefix(slot), self.modules()[module].name);
                self.files.push(File {
                    path: format!("{}/{directory}/{}", self.places.root, file.name),
                    placed: source.place(index, &self.prefix(slot), is_for_jvm),
                    origin: Some((slot, index)),
                    module,
                });
            }
        }
        if self.members.iter().any(|member| member.source.needs_helpers) {
            self.add_support("helpers.kt", 0, HELPERS.into());
        }
        if self.members.iter().any(|member| member.source.needs_tracer) {
            self.add_support("tcetracer.kt", 0, TRACER.into());
        }
        if is_for_jvm && self.members[0].source.program.text().contains("org.jetbrains.annotations")
        {
            for name in ["NotNull", "Nullable"] {
                self.add_support(&format!("{name}.java"), 0, nullability_annotation(name));
            }
        }
        if stage > Stage::Check && !is_for_jvm {
            let slots = 0..self.members.len();
            let packages: Vec<_> =
                slots.filter_map(|slot| Some((slot, self.entry_package(slot)?))).collect();
            // Only an optimised build leaves out what nothing calls.
            let is_called = stage == Stage::Run || native::is_optimised(self.backend);
            let files = match self.can_lose_programs() {
                true if !is_called => driver::loose_sources(&[]),
                true => driver::loose_sources(&packages),
                false => vec![driver::source(self.backend.platform, &packages)],
            };
            for (name, text) in files {
                self.add_support(&name, self.modules().len() - 1, text);
            }
        }
    }

    /// Work on a whole module follows its last file, which therefore must not be a program's.
    fn add_last_files(&mut self, units: &[Unit]) {
        for &Unit { module, .. } in units {
            if self.members.len() > 1
                && !self.files.iter().any(|file| file.origin.is_none() && file.module == module)
            {
                self.add_support(
                    &format!("last{module}.kt"),
                    module,
                    format!("package {SUPPORT}\n"),
                );
            }
        }
    }

    fn add_support(&mut self, name: &str, module: usize, text: String) {
        let path = format!("{}/{SUPPORT}/{name}", self.places.root);
        let placed = Placed { text, insertions: Vec::new() };
        self.files.push(File { path, placed, origin: None, module });
    }

    fn units(&self) -> Vec<Unit> {
        let modules = self.modules();
        let shares_support =
            self.files.iter().any(|file| file.origin.is_none() && file.module == 0);
        let mut units: Vec<Unit> = Vec::new();
        for module in 0..modules.len() {
            if modules.iter().any(|other| other.depends_on.contains(&module)) {
                continue;
            }
            let mut fragments = BTreeSet::from([module]);
            for earlier in (0..=module).rev() {
                if fragments.contains(&earlier) {
                    fragments.extend(&modules[earlier].depends_on);
                }
            }
            if !self.files.iter().any(|file| fragments.contains(&file.module)) {
                continue;
            }
            let units_of = |list: fn(&Module) -> &Vec<usize>| -> BTreeSet<usize> {
                let named = fragments.iter().flat_map(|&fragment| list(&modules[fragment]));
                named.filter_map(|m| units.iter().position(|u| u.fragments.contains(m))).collect()
            };
            let friends = units_of(|module| &module.friends);
            let mut dependencies = &units_of(|module| &module.dependencies) | &friends;
            if shares_support && !units.is_empty() && !fragments.contains(&0) {
                dependencies.insert(0);
            }
            for direct in dependencies.clone() {
                dependencies.extend(&units[direct].dependencies);
            }
            units.push(Unit { module, fragments, dependencies, friends });
        }
        units
    }

    fn sources(&self, modules: &BTreeSet<usize>, language: Language) -> Vec<String> {
        let extension = if language == Language::Java { ".java" } else { ".kt" };
        let files = self.files.iter().filter(|file| modules.contains(&file.module));
        files.map(|file| file.path.clone()).filter(|path| path.ends_with(extension)).collect()
    }

    fn add_compile(&mut self, unit: &Unit) {
        let name = &self.modules()[unit.module].name;
        let directory = format!("{}/modules", self.places.root);
        let stem = format!("{directory}/{name}");
        // Later modules come first, since a test may replace a class of an earlier one.
        let outputs_of = |list: &BTreeSet<usize>| -> Vec<String> {
            list.iter().rev().map(|&index| self.outputs[index].clone()).collect()
        };
        let (dependencies, friends) = (outputs_of(&unit.dependencies), outputs_of(&unit.friends));
        let as_library = |output: &String| match self.backend.is_old_js() {
            true => format!("{}.meta.js", output.trim_end_matches(".js")),
            false => output.clone(),
        };
        let libraries = self.libraries.iter().cloned().chain(dependencies.iter().map(as_library));
        let path = libraries.collect::<Vec<_>>().join(":");
        let friends: Vec<String> = friends.iter().map(as_library).collect();

        let kotlin = self.sources(&unit.fragments, Language::Kotlin);
        let java = self.sources(&unit.fragments, Language::Java);
        let mut arguments = [kotlin.as_slice(), &java].concat();
        let mut add = |more: &[&str]| arguments.extend(more.iter().map(|&word| word.to_owned()));
        let output = match self.backend.platform {
            Platform::Jvm => {
                add(&["-no-stdlib", "-no-reflect", "-classpath", &path]);
                add(&["-module-name", name, "-d", &stem]);
                stem.clone()
            }
            Platform::Native => {
                add(&[
                    "-produce",
                    "library",
                    "-no-default-libs",
                    "-module-name",
                    name,
                    "-o",
                    &stem,
                ]);
                dependencies.iter().for_each(|library| add(&["-library", library]));
                format!("{stem}.klib")
            }
            Platform::Js if self.backend.is_old_js() => {
                add(&["-no-stdlib", "-libraries", &path, "-meta-info", "-main", "noCall"]);
                add(&["-module-kind", "commonjs", "-output", &format!("{stem}.js")]);
                format!("{stem}.js")
            }
            Platform::Js | Platform::Wasm => {
                add(&["-libraries", &path, "-ir-output-dir", &stem, "-ir-output-name", name]);
                if self.backend.toolchain.version < FIRST_WITH_KLIB_FILES_BY_DEFAULT {
                    add(&["-Xir-produce-klib-file"]);
                }
                format!("{stem}/{name}.klib")
            }
        };
        arguments.extend(self.friend_flag(&friends));
        arguments.extend(self.multiplatform_flags(unit));
        if !kotlin.is_empty() {
            self.add_step(StepKind::Kotlin, arguments);
        }
        if !java.is_empty() {
            let options = ["-proc:none", "-classpath", &format!("{path}:{stem}"), "-d", &stem];
            let arguments = options.into_iter().map(String::from).chain(java).collect();
            self.steps.push(Step { kind: StepKind::Java, arguments });
        }
        self.outputs.push(output);
    }

    fn friend_flag(&self, friends: &[String]) -> Option<String> {
        let (flag, separator) = match self.backend.platform {
            Platform::Jvm => ("-Xfriend-paths", ","),
            Platform::Native => ("-friend-modules", ":"),
            Platform::Js | Platform::Wasm => ("-Xfriend-modules", ":"),
        };
        (!friends.is_empty()).then(|| format!("{flag}={}", friends.join(separator)))
    }

    fn multiplatform_flags(&self, unit: &Unit) -> Vec<String> {
        if unit.fragments.len() == 1 {
            return Vec::new();
        }
        let sources = |module| self.sources(&BTreeSet::from([module]), Language::Kotlin);
        let mut flags = vec!["-Xmulti-platform".to_owned()];
        for &module in &unit.fragments {
            if self.backend.has_flag("-Xfragments") {
                flags.push(format!("-Xfragments=m{module}"));
                let refined = self.modules()[module].depends_on.iter();
                flags.extend(
                    refined.map(|common| format!("-Xfragment-refines=m{module}:m{common}")),
                );
                flags.extend(
                    sources(module).iter().map(|p| format!("-Xfragment-sources=m{module}:{p}")),
                );
            } else if module != unit.module {
                flags.extend(sources(module).iter().map(|path| format!("-Xcommon-sources={path}")));
            }
        }
        flags
    }

    /// The linker works out again what overrides what, so it too must know the main module's friends.
    fn add_link(&mut self, friends: Option<&BTreeSet<usize>>) {
        let friends: Vec<String> =
            friends.into_iter().flatten().map(|&unit| self.outputs[unit].clone()).collect();
        let mut klibs = std::mem::take(&mut self.outputs);
        let Some(main) = klibs.pop() else { return };
        let directory = format!("{}/linked", self.places.root);
        let mut arguments = vec![format!("-Xinclude={main}")];
        let mut add = |more: &[&str]| arguments.extend(more.iter().map(|&word| word.to_owned()));
        let extension = if self.backend.platform == Platform::Native {
            add(&["-no-default-libs", "-enable-assertions", "-entry", driver::NATIVE_ENTRY]);
            add(&["-o", &format!("{directory}/program")]);
            klibs.iter().for_each(|library| add(&["-library", library]));
            arguments.extend(native::cache_flags(self.backend, &self.places.native_home));
            "kexe"
        } else {
            add(&["-Xir-produce-js", "-main", "noCall"]);
            add(&["-libraries", &[self.libraries.as_slice(), &klibs].concat().join(":")]);
            add(&["-ir-output-dir", &directory, "-ir-output-name", "program"]);
            if self.backend.platform == Platform::Js {
                add(&["-module-kind", "commonjs"]);
                "js"
            } else {
                let checks = ["-Xwasm-enable-array-range-checks", "-Xwasm-enable-asserts"];
                arguments.extend(flags::known(self.backend, &checks));
                // Wasm ignores `noCall`, and would run a program's `main` as the batch loads.
                arguments.push("-Xdisable-phases=GenerateMainFunctionWrappers".into());
                "mjs"
            }
        };
        arguments.extend(self.friend_flag(&friends));
        self.add_step(StepKind::Link, arguments);
        self.outputs.push(format!("{directory}/program.{extension}"));
    }

    /// Of two settings of a flag the later wins, so a mode that the program needs beats a variant's.
    fn add_step(&mut self, kind: StepKind, mut arguments: Vec<String>) {
        arguments.extend(flags::for_every_step(self.backend));
        arguments.extend(self.backend.flags.iter().cloned());
        let of_program = flags::for_program(self.backend, self.members[0].source);
        let is_needed = |flag: &String| kind == StepKind::Kotlin || !flag.starts_with("-opt-in");
        arguments.extend(of_program.into_iter().filter(is_needed));
        self.steps.push(Step { kind, arguments });
    }
}

fn nullability_annotation(name: &str) -> String {
    format!(
        "package org.jetbrains.annotations;\n\nimport static java.lang.annotation.ElementType.*;\n\n\
         @java.lang.annotation.Target({{METHOD, FIELD, PARAMETER, LOCAL_VARIABLE, TYPE_USE}})\n\
         public @interface {name} {{}}\n"
    )
}
