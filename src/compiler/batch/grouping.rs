//! Which programs a backend can take, and which of them can share a compile.

use crate::compiler::plan::{Prepared, program_flags};
use crate::compiler::tuning::{MAX_BATCH, MAX_BATCH_BYTES, MAX_BATCH_WITHOUT_COVERAGE};
use crate::compiler::{Backend, Request, Stage};
use crate::syntax::{Language, Platform};

const FOREIGN_CODE: [&str; 10] =
    [".kts", ".js", ".mjs", ".ts", ".def", ".c", ".cpp", ".h", ".m", ".swift"];

/// Indices of programs, a slot each.
pub type Batch = Vec<usize>;

pub fn halves(batch: &[usize]) -> Vec<Batch> {
    batch.chunks(batch.len().div_ceil(2).max(1)).map(Vec::from).collect()
}

/// Why the backend cannot take the program as far as `stage`.
pub fn obstacle(platform: Platform, stage: Stage, prepared: &Prepared) -> Option<String> {
    let foreign = prepared.program.files().iter().find(|file| match file.language {
        Language::Kotlin => false,
        Language::Java => platform != Platform::Jvm,
        // Any other file is an expected output of the compiler's own test runner.
        Language::Other => FOREIGN_CODE.iter().any(|end| file.name.ends_with(end)),
    });
    if let Some(file) = foreign {
        return Some(format!("{platform} cannot take {}", file.name));
    }
    let links_klibs = platform != Platform::Jvm && stage > Stage::Check;
    let has_inner_friends = prepared.modules.iter().rev().skip(1).any(|it| !it.friends.is_empty());
    (links_klibs && has_inner_friends && prepared.program.text().contains("internal"))
        .then(|| format!("the {platform} linker can be told only of the last module's friends"))
}

/// Divides the programs that the backend can take. With `run_apart`, no two that run share code.
pub fn batches(
    backend: &Backend,
    request: Request,
    all: &[Prepared],
    run_apart: bool,
) -> Vec<Batch> {
    let mut open: Batch = (0..all.len()).collect();
    open.retain(|&index| obstacle(backend.platform, request.stage, &all[index]).is_none());
    // The first of a group gives it its modules.
    open.sort_by_key(|&index| all[index].modules.len() == 1);
    let mut groups: Vec<(Option<_>, Batch)> = Vec::new();
    for index in open {
        let prepared = &all[index];
        // Old JS initialises every file of a module as it loads it.
        let runs_alone = request.stage == Stage::Run
            && (run_apart
                || prepared.reads_own_names
                || backend.is_old_js() && prepared.has_start_up_code());
        let reflects = prepared.program.flags().reflect && backend.platform == Platform::Jvm;
        let key = (prepared.can_move && !request.pristine && !runs_alone)
            .then(|| (program_flags(backend, prepared), reflects));
        let joined = groups.iter_mut().find(|(other, group)| {
            key.is_some() && *other == key && prepared.fits_in(&all[group[0]].modules)
        });
        match joined {
            Some((_, group)) => group.push(index),
            None => groups.push((key, vec![index])),
        }
    }
    let most = if request.coverage { MAX_BATCH } else { MAX_BATCH_WITHOUT_COVERAGE };
    let evenly = |(_, group): &(_, Batch)| {
        let bytes: usize = group.iter().map(|&index| all[index].program.text().len()).sum();
        let count = group.len().div_ceil(most).max(bytes.div_ceil(MAX_BATCH_BYTES));
        group.chunks(group.len().div_ceil(count)).map(Vec::from).collect::<Vec<_>>()
    };
    groups.iter().flat_map(evenly).collect()
}
