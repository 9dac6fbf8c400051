//! Running mutants against their helpers as a library, which is built once for each backend.

use super::assess::Assessor;
use super::tested::Tested;
use super::tools::Tools;
use crate::compiler::{Backend, Compilation, Request};
use crate::engine::coverage::{self, passes};
use crate::engine::tuning::WHOLE_MUTANTS;
use crate::mutate::{Lean, Mutant};
use crate::oracle::{Subject, Tracing};
use anyhow::Result;

/// Gives each mutant its outcome on the backend. Only a pass is taken from a compile against the
/// library: any other mutant is compiled again as it is, so that its finding stands alone.
pub fn run(
    batch: &mut [Tested],
    backend: &Backend,
    request: Request,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<()> {
    let library = &tools.helpers.library;
    let lean = |(position, it): (usize, &Tested)| {
        (position % WHOLE_MUTANTS != 0).then(|| library.lean(&it.compiled.entry.program))?
    };
    let leans = Vec::from_iter(batch.iter().enumerate().map(lean));
    let linked = match leans.iter().any(Option::is_some) {
        true => tools.helpers.linked_with(backend, assessor.session)?,
        false => None,
    };
    let Some(linked) = linked else {
        let all = batch.iter_mut().map(|it| &mut it.compiled).collect();
        return coverage::compile(assessor.session, backend, all, request);
    };
    let programs = batch.iter().zip(&leans).map(|(it, lean)| match lean {
        Some(lean) => &lean.program,
        None => &it.compiled.entry.program,
    });
    let outcomes = assessor.session.compile(&linked, &Vec::from_iter(programs), request)?;
    let mut failed: Vec<(&mut Tested, Option<Lean>)> = Vec::new();
    for ((tested, lean), outcome) in batch.iter_mut().zip(leans).zip(outcomes) {
        if lean.is_none() || passes(&outcome) {
            tested.compiled.add(backend, outcome);
        } else {
            // Some code is rightly refused across modules, such as a smart cast of a property.
            let is_rejected = matches!(outcome.compilation, Compilation::Rejected(_));
            failed.push((tested, lean.filter(|_| !is_rejected)));
        }
    }
    let again = failed.iter_mut().map(|(it, _)| &mut it.compiled).collect();
    coverage::compile(assessor.session, backend, again, request)?;

    // What fails only against the library is a bug at the boundary of two modules.
    let split = failed.iter().filter(|(it, _)| it.compiled.passes()).filter_map(|(it, lean)| {
        let mutant = Mutant::generated(it.origin.source, library.standalone(lean.as_ref()?))?;
        Some(mutant.into_entry(&it.compiled.entry.lineage))
    });
    let split = Vec::from_iter(split);
    let asked = tools.primary_and(backend);
    assessor.assess(&Vec::from_iter(split.iter().map(Subject::new)), &asked, Tracing::Off)?;
    Ok(())
}
