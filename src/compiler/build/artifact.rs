//! What building and linking leave on disk. The files last as long as these values.

use crate::compiler::host::{Failure, Message};
use crate::compiler::plan::driver::Package;
use crate::compiler::plan::{BuildPlan, without_prefixes};
use crate::compiler::{Backend, Compilation, Crash, Diagnostic};
use crate::skeleton::FileFacts;
use crate::syntax::Program;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// The class files or klibs of a program, or of a batch of them.
pub struct Artifact {
    pub(in crate::compiler) plan: BuildPlan,
    /// Why it must not be run here, if so.
    pub(in crate::compiler) ban: Option<String>,
    pub(super) directory: Arc<TempDir>,
}

/// Artifacts that are ready to run.
pub struct Executable {
    pub(in crate::compiler) backend: Backend,
    pub(in crate::compiler) outputs: Vec<String>,
    pub(in crate::compiler) libraries: Vec<String>,
    pub(in crate::compiler) entries: Vec<Option<Package>>,
    pub(in crate::compiler) prefixes: Vec<String>,
    pub(in crate::compiler) ban: Option<String>,
    pub(super) _directories: Vec<Arc<TempDir>>,
}

impl Artifact {
    /// A class directory or a klib for each module, each after those it uses.
    pub fn outputs(&self) -> &[String] {
        &self.plan.outputs
    }

    /// What the plugin wrote on the files of the program in `slot`.
    pub(in crate::compiler) fn facts(&self, slot: usize, program: &Program) -> Vec<FileFacts> {
        let layout = &self.plan.layout;
        let of_files = layout.files.iter().filter_map(|file| {
            let index = file.origin.filter(|origin| origin.slot == slot)?.index;
            let json = std::fs::read_to_string(format!("{}.facts.json", file.path)).ok()?;
            let text = program.slice(program.files()[index].span);
            let in_utf16 = |&(at, length): &(usize, _)| (text[..at].encode_utf16().count(), length);
            let insertions = file.placed.insertions.iter().map(in_utf16).collect();
            let package_prefix = layout.prefixes[slot].clone();
            Some(FileFacts { file: index, json, insertions, package_prefix })
        });
        of_files.collect()
    }

    /// What a failure says of the one program that it is about, as if that had been alone.
    pub(in crate::compiler) fn verdict(&self, failure: Failure) -> Compilation {
        match failure {
            Failure::Errors(errors) => {
                Compilation::Rejected(errors.into_iter().map(|it| self.diagnostic(it)).collect())
            }
            Failure::Crashes { mut crashes, .. } => self.crashed(crashes.remove(0).crash),
            Failure::TimedOut => Compilation::TimedOut,
            Failure::Exhausted(reason) | Failure::Killed(reason) => Compilation::Exhausted(reason),
        }
    }

    pub(in crate::compiler) fn crashed(&self, mut crash: Crash) -> Compilation {
        for cause in &mut crash.causes {
            cause.message = self.as_if_alone(&cause.message);
        }
        Compilation::Crashed(crash)
    }

    pub(in crate::compiler) fn diagnostic(
        &self,
        Message { name, text, path, line, column, .. }: Message,
    ) -> Diagnostic {
        let file = self.plan.layout.file_at(&path).filter(|_| line > 0);
        let offset =
            file.and_then(|it| Some(it.origin?.start + it.placed.original_offset(line, column)));
        Diagnostic { name, message: self.as_if_alone(&text), offset }
    }

    fn as_if_alone(&self, text: &str) -> String {
        without_prefixes(&text.replace(&format!("{}/", self.plan.layout.root), ""))
    }
}

impl Executable {
    /// The names and files of the JVM classes of the program in `slot`.
    pub(in crate::compiler) fn classes(&self, slot: usize) -> (Vec<String>, Vec<PathBuf>) {
        let of_directory = |directory: &String| {
            let package = Path::new(directory).join(&self.prefixes[slot]);
            let files = walkdir::WalkDir::new(package).sort_by_file_name().into_iter().flatten();
            let named = |file: PathBuf| {
                let name = file.strip_prefix(directory).ok()?.to_str()?.strip_suffix(".class")?;
                (name != "module-info").then(|| (name.replace('/', "."), file.clone()))
            };
            files.map(walkdir::DirEntry::into_path).filter_map(named).collect::<Vec<_>>()
        };
        self.outputs.iter().flat_map(of_directory).unzip()
    }
}
