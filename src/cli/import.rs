//! `tce import`.

use super::Status;
use crate::compiler::typing::{Cause, Skipped, load_typed, read_entry};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::files::{program_files, write_atomically};
use crate::skeleton::Entry;
use crate::syntax::{Platform, Platforms};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

/// In bytes, leaving room for a hash and the extension in a file name of 255.
const MAX_STEM: usize = 200;

/// Turn Kotlin programs into typed corpus entries
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tce import kotlin/compiler/testData/codegen/box --out seeds   the compiler's own tests
  tce import A.kt more/ --out seeds                             files and directories
  tce fuzz --seeds seeds                                        fuzz from what was imported

Exit status: 0 if anything was imported, else 2")]
pub struct Arguments {
    /// Kotlin files, plain or in the compiler's test-data format, or directories of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The directory for the entries, one `.kt` file a seed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { paths, out }: Arguments, config: Config) -> Result<Status> {
    let files = seed_files(&paths, &out)?;
    ensure!(!files.is_empty(), "there is no .kt file or corpus entry under the given paths");
    std::fs::create_dir_all(&out)
        .and_then(|()| tempfile::tempfile_in(&out))
        .with_context(|| format!("cannot write to {}", out.display()))?;
    let backends = Backends::resolve(&config)?;
    let style = ProgressStyle::with_template("importing {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    progress.tick();
    let mut summary = Summary::default();
    load_typed(&mut Session::new(&config)?, &backends, &files, |path, loaded| {
        progress.inc(1);
        match loaded {
            Ok(mut entry) => {
                let name = seed_name(path, &paths);
                entry.lineage.seed.get_or_insert_with(|| name.clone());
                summary.count(&entry);
                write_atomically(&destination(&out, &name, &entry), entry.to_text())
            }
            Err(skipped) => {
                summary.count_skipped(&skipped);
                // Whoever has stopped reading still wants the entries.
                let line = format!("skipped {}: {skipped}", path.display());
                progress.suspend(|| writeln!(std::io::stdout(), "{line}")).ok();
                Ok(())
            }
        }
    })?;
    progress.finish_and_clear();
    summary.print(&out)?;
    ensure!(summary.imported > 0, "nothing could be imported");
    Ok(Status::NothingFound)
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

#[derive(Default)]
struct Summary {
    imported: usize,
    jvm_only: usize,
    compile_only: usize,
    skipped: BTreeMap<Cause, usize>,
}

impl Summary {
    fn count(&mut self, Entry { program, .. }: &Entry) {
        self.imported += 1;
        self.jvm_only += usize::from(program.platforms() == Platforms::only(Platform::Jvm));
        self.compile_only += usize::from(program.is_marked_compile_only());
    }

    fn count_skipped(&mut self, skipped: &Skipped) {
        *self.skipped.entry(skipped.cause.clone()).or_default() += 1;
    }

    fn print(&self, out: &Path) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        let Self { imported, jvm_only, compile_only, skipped } = self;
        let total = imported + skipped.values().sum::<usize>();
        let gap = if skipped.is_empty() { "" } else { "\n" };
        writeln!(
            stdout,
            "{gap}imported {imported} of {total} files into {} \
             ({jvm_only} for the JVM alone, {compile_only} compile-only)",
            out.display()
        )?;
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
