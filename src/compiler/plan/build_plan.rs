//! The compiler calls that make class files or klibs from the sources of a batch.

use super::flags;
use super::layout::{Layout, Member};
use super::prepared::Prepared;
use super::units::{Unit, units};
use crate::compiler::Backend;
use crate::syntax::{Module, Platform};
use crate::toolchain::{AddedFile, Resolved};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Where the compiler's own files are, in the words of whoever follows the plan.
pub struct Places {
    pub libraries: Vec<String>,
    pub native_home: String,
    /// Where a library or a plugin is.
    pub added: fn(&AddedFile) -> String,
}

impl Places {
    pub fn of(backend: &Backend) -> Self {
        let text = |path: &PathBuf| path.display().to_string();
        let native_home = backend.toolchain.native_home.as_ref().map(text).unwrap_or_default();
        let added = |file: &AddedFile| file.path.display().to_string();
        Self { libraries: backend.libraries.iter().map(text).collect(), native_home, added }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Kotlinc,
    Javac,
    /// The Kotlin compiler from klibs to code, where any error is its own.
    Linker,
}

pub struct Call {
    pub tool: Tool,
    pub arguments: Vec<String>,
}

impl Call {
    pub(super) fn new(tool: Tool, arguments: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { tool, arguments: arguments.into_iter().map(Into::into).collect() }
    }

    pub(super) fn add(&mut self, arguments: impl IntoIterator<Item: Into<String>>) {
        self.arguments.extend(arguments.into_iter().map(Into::into));
    }
}

pub struct BuildPlan {
    pub layout: Layout,
    pub calls: Vec<Call>,
    /// How many of the calls come before those of the last unit.
    pub library_calls: usize,
    /// A class directory, a klib or a script for each unit.
    pub outputs: Vec<String>,
    /// The parts of the standard library that it needs, then the backend's and the program's own.
    pub libraries: Vec<String>,
    /// Those of `outputs` whose internals the last may use.
    pub(super) friends: Vec<String>,
    /// What the program asks of the last unit's call, and so of the link.
    pub(super) program_flags: Vec<String>,
    plugin_flags: Vec<String>,
}

impl BuildPlan {
    /// `dependencies` are the outputs of other builds, which every module may use.
    pub fn new(
        backend: &Backend,
        members: &[Member],
        mut layout: Layout,
        dependencies: &[String],
        places: &Places,
    ) -> Self {
        let programs = || members.iter().map(|member| member.prepared.program);
        let first = members[0].prepared;
        let added = first.additions(backend);
        let own = backend.own_libraries().into_iter().map(|path| path.display().to_string());
        let own = Vec::from_iter(own.chain(added.libraries.iter().map(places.added)));
        // Loading a klib costs every compile, and a jar next to nothing.
        let has_tests = backend.platform == Platform::Jvm
            || !own.is_empty()
            || programs().any(|program| program.text().contains("kotlin.test"));
        let reflects = added.needs_reflect || programs().any(|program| program.flags().reflect);
        let libraries = places.libraries.iter().zip([true, has_tests, reflects]);
        let libraries = libraries.filter(|(_, is_needed)| *is_needed).map(|(it, _)| it.clone());
        let modules = &first.modules;
        let units = units(modules, &layout);
        units.iter().for_each(|unit| layout.close_module(unit.module));
        let mut plan = Self {
            layout,
            calls: Vec::new(),
            library_calls: 0,
            outputs: Vec::new(),
            libraries: libraries.chain(own).collect(),
            friends: Vec::new(),
            program_flags: Vec::new(),
            plugin_flags: plugin_flags(&added, places),
        };
        units.iter().for_each(|unit| plan.add_unit(backend, first, unit, dependencies));
        plan
    }

    fn sources(&self, modules: &BTreeSet<usize>, extension: &str) -> Vec<String> {
        let files = self.layout.files.iter().filter(|file| modules.contains(&file.module));
        files.map(|file| file.path.clone()).filter(|path| path.ends_with(extension)).collect()
    }

    fn add_unit(&mut self, backend: &Backend, first: &Prepared, unit: &Unit, others: &[String]) {
        let modules = &first.modules;
        self.program_flags = flags::for_module(backend, first, unit.module);
        if backend.platform == Platform::Native {
            let libraries = self.libraries.iter().flat_map(|it| ["-library".into(), it.clone()]);
            self.program_flags.extend(libraries);
        }
        self.library_calls = self.calls.len();
        let name = modules[unit.module].name.as_str();
        let stem = format!("{}/modules/{name}", self.layout.root);
        let as_library = |output: &String| match backend.is_old_js() {
            true => format!("{}.meta.js", output.trim_end_matches(".js")),
            false => output.clone(),
        };
        // Later modules come first, since a test may replace a class of an earlier one.
        let outputs_of = |list: &BTreeSet<usize>| -> Vec<String> {
            list.iter().rev().map(|&index| as_library(&self.outputs[index])).collect()
        };
        let (mut dependencies, friends) =
            (outputs_of(&unit.dependencies), outputs_of(&unit.friends));
        dependencies.extend(others.iter().rev().map(as_library));
        let path = [self.libraries.as_slice(), &dependencies].concat().join(":");

        let [kotlin, java] = [".kt", ".java"].map(|end| self.sources(&unit.fragments, end));
        let mut call = Call::new(Tool::Kotlinc, kotlin.iter().chain(&java));
        let output = match backend.platform {
            Platform::Jvm => {
                call.add(["-no-stdlib", "-no-reflect", "-classpath", &path]);
                call.add(["-module-name", name, "-d", &stem]);
                stem.clone()
            }
            Platform::Native => {
                call.add(["-produce", "library", "-no-default-libs"]);
                call.add(["-module-name", name, "-o", &stem]);
                call.add(dependencies.iter().flat_map(|library| ["-library", library]));
                format!("{stem}.klib")
            }
            Platform::Js if backend.is_old_js() => {
                call.add(["-no-stdlib", "-libraries", &path, "-meta-info", "-main", "noCall"]);
                call.add(["-module-kind", "commonjs", "-output", &format!("{stem}.js")]);
                format!("{stem}.js")
            }
            Platform::Js | Platform::Wasm => {
                call.add(["-libraries", &path, "-ir-output-dir", &stem, "-ir-output-name", name]);
                // The releases that can be told not to pack a klib pack it by default.
                call.add((!backend.has_flag("-nopack")).then_some("-Xir-produce-klib-file"));
                format!("{stem}/{name}.klib")
            }
        };
        call.add(flags::for_friends(backend, &friends));
        if unit.fragments.len() > 1 {
            self.add_multiplatform_flags(&mut call, backend, modules, unit);
        }
        call.add(flags::for_every_call(backend).iter().chain(&self.program_flags));
        call.add(&self.plugin_flags);
        self.calls.extend((!kotlin.is_empty()).then_some(call));
        if !java.is_empty() {
            let options = ["-proc:none", "-classpath", &format!("{path}:{stem}"), "-d", &stem];
            self.calls
                .push(Call::new(Tool::Javac, options.map(String::from).into_iter().chain(java)));
        }
        self.friends = unit.friends.iter().map(|&index| self.outputs[index].clone()).collect();
        self.outputs.push(output);
    }

    fn add_multiplatform_flags(
        &self,
        call: &mut Call,
        backend: &Backend,
        modules: &[Module],
        unit: &Unit,
    ) {
        call.add(["-Xmulti-platform"]);
        for &module in &unit.fragments {
            let sources = self.sources(&BTreeSet::from([module]), ".kt").into_iter();
            if backend.has_flag("-Xfragments") {
                call.add([format!("-Xfragments=m{module}")]);
                let refined = modules[module].depends_on.iter();
                call.add(refined.map(|common| format!("-Xfragment-refines=m{module}:m{common}")));
                call.add(sources.map(|path| format!("-Xfragment-sources=m{module}:{path}")));
            } else if module != unit.module {
                call.add(sources.map(|path| format!("-Xcommon-sources={path}")));
            }
        }
    }
}

fn plugin_flags(added: &Resolved, places: &Places) -> Vec<String> {
    let jars = added.plugins.iter().map(|jar| format!("-Xplugin={}", (places.added)(jar)));
    jars.chain(added.plugin_options.iter().flat_map(|it| ["-P".into(), it.clone()])).collect()
}
