//! `tce import`.

use super::Status;
use crate::compiler::typing::{load_typed, read_entry};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::files::{program_files, write_atomically};
use crate::mutate::MAX_LARGE_MUTANT_BYTES;
use crate::oracle::reason_not_to_run;
use crate::project::{Imported, Project};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Platforms};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use regex::Regex;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

/// In bytes, leaving room for a hash and the extension in a file name of 255.
const MAX_STEM: usize = 200;
/// For the tests of a project that may show a bug as they are. It is hidden, so they are no seeds.
const FAILING: &str = ".failing";

/// Turn Kotlin programs into typed corpus entries
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce import kotlin/compiler/testData/codegen/box --out seeds   the compiler's own tests
  tce import A.kt more/ --out seeds                             files and directories
  tce import --project my-library --out seeds                   a seed for each test of a project
  tce fuzz --seeds seeds                                        fuzz from what was imported

Exit status: 0 if anything was imported, else 2")]
pub struct Arguments {
    /// Kotlin files, plain or in the compiler's test-data format, or directories of them
    #[arg(required_unless_present = "project", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A Gradle or Maven project. Each test becomes a seed, with the code that it reaches
    #[arg(long, value_name = "DIR", conflicts_with = "paths")]
    project: Option<PathBuf>,
    /// Take only the project's tests whose name, such as `ParserTest.readsNumbers`, has a match
    #[arg(long, value_name = "REGEX", requires = "project", conflicts_with = "paths")]
    tests: Option<Regex>,
    /// The directory for the entries, one `.kt` file a seed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { paths, project, tests, out }: Arguments, config: Config) -> Result<Status> {
    let summary = match project {
        Some(root) => import_project(&root, tests.as_ref(), &out, &config)?,
        None => import_files(&paths, &out, &config)?,
    };
    summary.print(&out)?;
    ensure!(summary.imported > 0, "nothing could be imported");
    Ok(Status::NothingFound)
}

fn import_files(paths: &[PathBuf], out: &Path, config: &Config) -> Result<Summary> {
    let files = seed_files(paths, out)?;
    ensure!(!files.is_empty(), "there is no .kt file or corpus entry under the given paths");
    ensure_writable(out)?;
    let backends = Backends::resolve(config)?;
    let progress = progress_bar(files.len())?;
    let mut summary = Summary::new("files", &backends);
    load_typed(&mut Session::new(config)?, &backends, &files, |path, loaded| {
        progress.inc(1);
        match loaded {
            Ok(mut entry) => {
                let name = seed_name(path, paths);
                entry.lineage.seed.get_or_insert_with(|| name.clone());
                summary.count(std::slice::from_ref(&entry));
                write_atomically(&destination(out, &name, &entry), entry.to_text())
            }
            Err(skipped) => {
                summary.count_skipped(skipped.cause.to_string());
                say(&progress, format!("skipped {}: {skipped}", path.display()));
                Ok(())
            }
        }
    })?;
    progress.finish_and_clear();
    Ok(summary)
}

fn import_project(
    root: &Path,
    filter: Option<&Regex>,
    out: &Path,
    config: &Config,
) -> Result<Summary> {
    let mut session = Session::new(config)?;
    let project = Project::read(root, &mut session)?;
    ensure_writable(out)?;
    let backends = Backends::resolve(config)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    let progress = progress_bar(project.test_files())?;
    for (path, error) in &project.unreadable {
        say(&progress, format!("left out {}: {error:#}", path.display()));
    }
    let mut summary = Summary::new("tests", &backends);
    project.import(&mut session, &backends, filter, |tests, files| {
        progress.inc(files as u64);
        for Imported { file, name, seeds, gaps, suspects } in tests {
            // With the class's path, and without what a shell would need quotes for.
            let file_name = name.replace(|c: char| !c.is_alphanumeric() && c != '.', "_") + ".kt";
            let test = format!("{name} in {}", file.display());
            for (program, failure) in suspects {
                let path =
                    destination(&out.join(FAILING), &file_name, &Entry::untyped(program.clone()));
                write_atomically(&path, program.text())?;
                say(&progress, format!("see {} for {test}: {failure}", path.display()));
            }
            match seeds {
                Ok(seeds) => {
                    summary.count(&seeds);
                    for (platform, failure) in gaps {
                        say(&progress, format!("not for {}: {test}: {failure}", platform.name()));
                    }
                    for mut entry in seeds {
                        entry.lineage.seed = Some(format!("{}#{name}", file.display()));
                        write_atomically(&destination(out, &file_name, &entry), entry.to_text())?;
                    }
                }
                Err(failure) => {
                    say(&progress, format!("skipped {test}: {failure}"));
                    summary.count_skipped(failure.cause);
                }
            }
        }
        Ok(())
    })?;
    progress.finish_and_clear();
    ensure!(
        summary.total() > 0,
        "{} has no {}@Test function of kotlin.test or JUnit for the enabled backends",
        root.display(),
        if filter.is_some() { "matching " } else { "" }
    );
    Ok(summary)
}

fn ensure_writable(out: &Path) -> Result<()> {
    let made = std::fs::create_dir_all(out).and_then(|()| tempfile::tempfile_in(out));
    made.map(drop).with_context(|| format!("cannot write to {}", out.display()))
}

fn progress_bar(length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("importing {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(length as u64).with_style(style);
    progress.tick();
    Ok(progress)
}

/// Whoever has stopped reading still wants the entries.
fn say(progress: &ProgressBar, line: String) {
    progress.suspend(|| writeln!(std::io::stdout(), "{line}")).ok();
}

/// Leaves out the entries of an earlier import that lie among the seeds.
fn seed_files(paths: &[PathBuf], out: &Path) -> Result<Vec<PathBuf>> {
    let mut files = program_files(paths)?;
    if let Ok(out) = out.canonicalize() {
        let is_in_out = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&out));
        if !paths.iter().any(|path| is_in_out(path)) {
            files.retain(|file| !is_in_out(file));
        }
    }
    Ok(files)
}

/// The file's path below the directory that was given.
fn seed_name(file: &Path, given: &[PathBuf]) -> String {
    let below = given.iter().filter_map(|root| file.strip_prefix(root).ok());
    let relative = below.map(Path::as_os_str).find(|path| !path.is_empty());
    relative.or(file.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

/// Only an entry of the same program is ever overwritten.
fn destination(out: &Path, seed_name: &str, entry: &Entry) -> PathBuf {
    let flat = Path::new(seed_name).with_extension("").to_string_lossy().replace('/', "-");
    let cut = (flat.len().saturating_sub(MAX_STEM)..).find(|&at| flat.is_char_boundary(at));
    let stem = flat[cut.unwrap_or_default()..].trim_start_matches(['.', '-']);
    let plain = out.join(format!("{stem}.kt"));
    let is_same = |there: Entry| there.lineage.seed.is_some() && there.program == entry.program;
    if !stem.is_empty() && (!plain.exists() || read_entry(&plain).is_ok_and(is_same)) {
        return plain;
    }
    out.join(format!("{stem}_{}.kt", &entry.program.hash().to_hex()[..12]))
}

/// It counts files or tests. A test may have several seeds, and counts as the first of them.
#[derive(Default)]
struct Summary {
    what: &'static str,
    enabled: Platforms,
    imported: usize,
    jvm_only: usize,
    compile_only: usize,
    runs: usize,
    runs_everywhere: usize,
    too_large: usize,
    skipped: BTreeMap<String, usize>,
}

impl Summary {
    fn new(what: &'static str, backends: &Backends) -> Self {
        let running = backends.enabled.iter().filter(|backend| backend.cannot_run.is_none());
        Self { what, enabled: running.map(|backend| backend.platform).collect(), ..Self::default() }
    }

    fn count(&mut self, seeds: &[Entry]) {
        let Some(Entry { program, skeleton, .. }) = seeds.first() else { return };
        let platforms = program.platforms().intersection(self.enabled);
        let runs = skeleton.as_ref().is_some_and(|it| it.entry_point().is_some())
            && reason_not_to_run(program, skeleton.as_ref()).is_none()
            && !platforms.is_empty();
        self.imported += 1;
        let is_for_jvm = |it: &Entry| it.program.platforms() == Platforms::only(Platform::Jvm);
        self.jvm_only += usize::from(seeds.iter().all(is_for_jvm));
        self.compile_only += usize::from(program.is_marked_compile_only());
        self.runs += usize::from(runs);
        self.runs_everywhere += usize::from(runs && platforms == self.enabled);
        self.too_large += usize::from(program.text().len() >= MAX_LARGE_MUTANT_BYTES);
    }

    fn count_skipped(&mut self, cause: String) {
        *self.skipped.entry(cause).or_default() += 1;
    }

    fn total(&self) -> usize {
        self.imported + self.skipped.values().sum::<usize>()
    }

    fn print(&self, out: &Path) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        let Self { what, imported, jvm_only, compile_only, runs, skipped, .. } = self;
        let gap = if skipped.is_empty() { "" } else { "\n" };
        writeln!(
            stdout,
            "{gap}imported {imported} of {} {what} into {} \
             ({jvm_only} for the JVM alone, {compile_only} compile-only)",
            self.total(),
            out.display()
        )?;
        write!(stdout, "{runs} will run")?;
        let platforms = Vec::from_iter(self.enabled.iter().map(Platform::name));
        if platforms.len() > 1 && *runs > 0 {
            write!(
                stdout,
                ", {} of them on all of {}",
                self.runs_everywhere,
                platforms.join(", ")
            )?;
        }
        match imported - runs {
            0 => writeln!(stdout)?,
            rest => writeln!(stdout, "; {rest} will only be compiled")?,
        }
        if self.too_large > 0 {
            let limit = MAX_LARGE_MUTANT_BYTES;
            writeln!(stdout, "{} too large to mutate, at over {limit} bytes", self.too_large)?;
        }
        let mut rows: Vec<_> = skipped.iter().collect();
        rows.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        if !rows.is_empty() {
            writeln!(stdout, "\nskipped  why")?;
        }
        for (cause, count) in rows {
            writeln!(stdout, "{count:>7}  {cause}")?;
        }
        Ok(())
    }
}
