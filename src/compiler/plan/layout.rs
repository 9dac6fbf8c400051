//! The source files of a batch: the programs' own, and those that the harness adds.

use super::driver::{self, Package};
use super::prepared::{Placed, Prepared, prefix};
use crate::compiler::{Backend, Stage};
use crate::syntax::Platform;
use crate::toolchain::AddedFile;

const HELPERS: &str = include_str!("../../../harness/kotlin/helpers.kt");
/// What traced programs call.
pub const TRACER: &str = include_str!("../tracer.kt");
/// The host credits no program with what the compiler does for the files in here. Its name sorts
/// after the programs' directories.
const SUPPORT: &str = "tcesupport";

/// A program's place in a batch. All members have the flags of the first and fit in its modules.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub prepared: &'a Prepared<'a>,
    /// False once the driver has turned out unable to call its `box`.
    pub is_callable: bool,
}

impl<'a> From<&'a Prepared<'a>> for Member<'a> {
    fn from(prepared: &'a Prepared<'a>) -> Self {
        Self { prepared, is_callable: true }
    }
}

pub struct File {
    pub path: String,
    pub placed: Placed,
    /// `None` for a file of the harness.
    pub origin: Option<Origin>,
    pub module: usize,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub slot: usize,
    /// Its index among the program's files, and its offset in the program's text.
    pub index: usize,
    pub start: usize,
}

pub struct Layout {
    pub root: String,
    pub files: Vec<File>,
    /// For each slot, the package that its program is moved under. One alone stays, and has "".
    pub prefixes: Vec<String>,
    /// For each slot, the package of the `box` that a run calls.
    pub entries: Vec<Option<Package>>,
    /// Whether the rest can be built without one of the programs.
    pub can_lose_programs: bool,
}

impl Layout {
    pub fn new(backend: &Backend, members: &[Member], stage: Stage, root: &str) -> Self {
        let (platform, modules) = (backend.platform, &members[0].prepared.modules);
        let (is_for_jvm, is_batch) = (platform == Platform::Jvm, members.len() > 1);
        let (mut files, mut prefixes, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, &Member { prepared, is_callable }) in members.iter().enumerate() {
            let moved_to = is_batch.then(|| prefix(slot));
            let entry = prepared.entry_point.as_ref();
            let entry = entry.filter(|entry| is_callable && (is_for_jvm || !entry.is_private));
            entries.push(entry.map(|it| moved_to.iter().chain(&it.package).cloned().collect()));
            prefixes.push(moved_to.unwrap_or_default());
            for (index, file) in prepared.program.files().iter().enumerate() {
                let module = file.module + modules.len() - prepared.modules.len();
                files.push(File {
                    path: format!("{root}/{}/{}/{}", prefix(slot), modules[module].name, file.name),
                    placed: prepared.place(index, &prefixes[slot], is_for_jvm),
                    origin: Some(Origin { slot, index, start: file.span.start }),
                    module,
                });
            }
        }
        let mut layout =
            Self { root: root.into(), files, prefixes, entries, can_lose_programs: false };
        layout.add_libraries(backend, members);
        // The driver for JS and Wasm names every program.
        layout.can_lose_programs =
            is_batch && modules.len() == 1 && matches!(platform, Platform::Jvm | Platform::Native);
        if stage > Stage::Check && !is_for_jvm {
            // Only an optimised build leaves out what nothing calls.
            let is_called = stage == Stage::Run || backend.is_optimised();
            let files = match layout.can_lose_programs {
                true => driver::loose_sources(if is_called { &layout.entries } else { &[] }),
                false => vec![driver::source(platform, &layout.entries)],
            };
            for (name, text) in files {
                layout.add_support(&name, modules.len() - 1, text);
            }
        }
        layout
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The file that the compiler means. Some releases give paths relative to their directory.
    pub fn file_at(&self, path: &str) -> Option<&File> {
        let path = path.trim_start_matches("../");
        self.files.iter().find(|file| !path.is_empty() && file.path.ends_with(path))
    }

    pub(super) fn has_support_in(&self, module: usize) -> bool {
        self.files.iter().any(|file| file.origin.is_none() && file.module == module)
    }

    /// Work on a whole module follows its last file, which therefore must not be a program's.
    pub(super) fn close_module(&mut self, module: usize) {
        if self.size() > 1 && !self.has_support_in(module) {
            self.add_support(&format!("last{module}.kt"), module, format!("package {SUPPORT}\n"));
        }
    }

    fn add_libraries(&mut self, backend: &Backend, members: &[Member]) {
        let is_for_jvm = backend.platform == Platform::Jvm;
        if members.iter().any(|member| member.prepared.needs_helpers) {
            self.add_support("helpers.kt", 0, helpers(backend, members[0].prepared));
        }
        if members.iter().any(|member| member.prepared.needs_tracer) {
            self.add_support("tcetracer.kt", 0, TRACER.into());
        }
        if is_for_jvm && members[0].prepared.program.text().contains("org.jetbrains.annotations") {
            for name in ["NotNull", "Nullable"] {
                self.add_support(&format!("{name}.java"), 0, nullability_annotation(name));
            }
        }
    }

    fn add_support(&mut self, name: &str, module: usize, text: String) {
        let path = format!("{}/{SUPPORT}/{name}", self.root);
        let placed = Placed { text, insertions: Vec::new() };
        self.files.push(File { path, placed, origin: None, module });
    }
}

/// The helpers, with those that depend on the platform.
fn helpers(backend: &Backend, prepared: &Prepared) -> String {
    let is_coroutines = |file: &AddedFile| {
        file.path
            .file_name()
            .is_some_and(|it| it.to_string_lossy().starts_with("kotlinx-coroutines-core"))
    };
    let (name, can_block) = match backend.platform {
        Platform::Native => ("NATIVE", true),
        Platform::Jvm => ("JVM_IR", true),
        Platform::Js => ("JS_IR", false),
        Platform::Wasm => ("WASM", false),
    };
    let run = match can_block && prepared.additions(backend).libraries.iter().any(is_coroutines) {
        true => "kotlinx.coroutines.runBlocking { block() }",
        false => "runAtOnce(block)",
    };
    format!(
        "{HELPERS}\nconst val BACKEND_UNDER_TEST = \"{name}\"\n\n\
         fun runSuspending(block: suspend () -> Unit): Unit = {run}\n"
    )
}

fn nullability_annotation(name: &str) -> String {
    format!(
        "package org.jetbrains.annotations;\n\nimport static java.lang.annotation.ElementType.*;\n\n\
         @java.lang.annotation.Target({{METHOD, FIELD, PARAMETER, LOCAL_VARIABLE, TYPE_USE}})\n\
         public @interface {name} {{}}\n"
    )
}
