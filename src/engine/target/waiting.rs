//! Findings that a run under ClusterFuzz has not got round to. The platform keeps nothing but the
//! corpus, so each travels to the next run there, as a file with one comment.

use crate::engine::seeds::files_in;
use crate::files::write_atomically;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

const MARK: &[u8] = b"// TCE_WAITING ";

#[derive(Serialize, Deserialize)]
struct Folder {
    /// Below the campaign's directory.
    path: PathBuf,
    files: BTreeMap<PathBuf, String>,
}

pub fn is_waiting(input: &[u8]) -> bool {
    input.starts_with(MARK)
}

/// The record and the programs. Triage writes the rest from those.
fn travels(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "kt" || extension == "json")
}

/// Puts a folder of the campaign in `out` into `corpus`.
pub fn save(out: &Path, directory: &Path, corpus: &Path) -> Result<()> {
    let mut folder = Folder { path: directory.strip_prefix(out)?.into(), files: BTreeMap::new() };
    for file in std::fs::read_dir(directory)? {
        let file = file?;
        if travels(&file.path()) {
            folder.files.insert(file.file_name().into(), std::fs::read_to_string(file.path())?);
        }
    }
    let bytes = [MARK, &serde_json::to_vec(&folder)?, b"\n"].concat();
    write_atomically(&corpus.join(&blake3::hash(&bytes).to_hex()[..40]), bytes)
}

/// Moves the folders that wait in `corpora` into the campaign in `out`, and counts them.
pub fn restore(corpora: &[PathBuf], out: &Path) -> usize {
    let mut count = 0;
    for file in files_in(corpora) {
        let mut start = [0; MARK.len()];
        let read = std::fs::File::open(&file.path).and_then(|mut it| it.read_exact(&mut start));
        if read.is_err() || !is_waiting(&start) {
            continue;
        }
        match unpack(&file.path, out) {
            Ok(()) => {
                count += 1;
                // In a read-only corpus it stays, and is only taken up again.
                let _ = std::fs::remove_file(&file.path);
            }
            Err(error) => eprintln!("tce: skipping {}: {error:#}", file.path.display()),
        }
    }
    count
}

fn unpack(file: &Path, out: &Path) -> Result<()> {
    let Folder { path, files } = serde_json::from_slice(&std::fs::read(file)?[MARK.len()..])
        .context("it is a damaged finding")?;
    let is_inside = |path: &Path| path.components().all(|it| matches!(it, Component::Normal(_)));
    ensure!(
        path.starts_with("findings")
            && is_inside(&path)
            && files.keys().all(|name| is_inside(name) && travels(name)),
        "it names a file that is no finding's"
    );
    let directory = out.join(path);
    if directory.exists() {
        return Ok(());
    }
    files.iter().try_for_each(|(name, text)| write_atomically(&directory.join(name), text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_reaches_the_next_campaign_and_leaves_the_corpus() {
        let root = tempfile::tempdir().unwrap();
        let [first, next, corpus] = ["first", "next", "corpus"].map(|it| root.path().join(it));
        let folder = "findings/.pending/one";
        for (name, text) in [("finding.json", "{}"), ("original.kt", "a\r\n\"é\""), ("a.sh", "")] {
            write_atomically(&first.join(folder).join(name), text).unwrap();
        }
        write_atomically(&corpus.join("entry"), "fun box() = \"a program that stays\"").unwrap();
        save(&first, &first.join(folder), &corpus).unwrap();
        let corpora = [corpus];
        assert_eq!(restore(&corpora, &next), 1);
        let program = std::fs::read_to_string(next.join(folder).join("original.kt")).unwrap();
        assert_eq!(program, "a\r\n\"é\"");
        assert_eq!((files_in(&[next.join(folder)]).len(), files_in(&corpora).len()), (2, 1));
    }

    #[test]
    fn a_damaged_file_or_one_that_leaves_the_campaign_writes_nothing() {
        let root = tempfile::tempdir().unwrap();
        let (out, corpus) = (root.path().join("out"), root.path().join("corpus"));
        for (name, json) in [
            ("cut", r#"{"path": "find"#),
            ("folder", r#"{"path": "findings/../../x", "files": {"a.kt": ""}}"#),
            ("file", r#"{"path": "findings/x", "files": {"../../../a.kt": ""}}"#),
        ] {
            write_atomically(&corpus.join(name), [MARK, json.as_bytes()].concat()).unwrap();
        }
        assert_eq!(restore(&[corpus], &out), 0);
        assert_eq!(files_in(&[root.path().into()]).len(), 3);
    }
}
