//! Compiling a changed text, and giving the outcome as that of the program.

use super::export::Exports;
use super::modules::Split;
use crate::compiler::build::LIBRARY_FAILED;
use crate::compiler::plan::Prepared;
use crate::compiler::tuning::EXPORT_ROUNDS;
use crate::compiler::{Backend, Compilation, Outcome, Request, Stage};
use crate::config::Treatment;
use crate::syntax::{Program, Tree};
use anyhow::Result;

/// Parses and compiles texts as they are.
pub trait PlainCompiler {
    fn parse(&mut self, program: &Program) -> Result<Option<Tree>>;

    /// Stops once a program has failed in a wanted way. Those still open then have no outcome.
    fn compile_batches(
        &mut self,
        backend: &Backend,
        programs: &[Prepared],
        request: Request,
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>>;
}

/// What the compiler gets in place of a program.
enum Treated {
    Unchanged,
    Exported(Program),
    Split(Split),
}

/// As [`PlainCompiler::compile_batches`], after the backend's treatment.
pub fn compile(
    compiler: &mut impl PlainCompiler,
    backend: &Backend,
    programs: &[&Program],
    request: Request,
    is_wanted: &dyn Fn(&Compilation) -> bool,
) -> Result<Vec<Option<Outcome>>> {
    let check = Request { pristine: request.pristine, ..Request::to(Stage::Check) };
    let treated = treat(compiler, backend, programs, check)?;
    let prepared =
        Vec::from_iter(programs.iter().zip(&treated).map(|(program, treated)| match treated {
            Treated::Unchanged => Prepared::new(program),
            Treated::Exported(exported) => with_exports(program, exported),
            Treated::Split(split) => Prepared::new(&split.program),
        }));
    let request = Request { types: request.types && !backend.rewrites(), ..request };
    let mut outcomes = compiler.compile_batches(backend, &prepared, request, is_wanted)?;

    let (mut rejected, mut originals) = (Vec::new(), Vec::new());
    for ((outcome, treated), &program) in outcomes.iter_mut().zip(&treated).zip(programs) {
        let Some(Outcome { compilation, .. }) = outcome else { continue };
        let Compilation::Rejected(errors) = compilation else { continue };
        let unexplained = match treated {
            _ if errors[0].name == LIBRARY_FAILED => None,
            Treated::Unchanged => continue,
            Treated::Exported(_) => None,
            Treated::Split(split) => split.unexplained(errors),
        };
        let reason = format!("{} cannot take it: {}", backend.name, errors[0].message);
        *compilation = unexplained.map_or(Compilation::Unsupported(reason), Compilation::Rejected);
        rejected.push(compilation);
        originals.push(Prepared::new(program));
    }
    // A program that is invalid as it is written has its own errors.
    let as_written =
        compiler.compile_batches(&backend.untreated(), &originals, check, &|_| false)?;
    for (compilation, own) in rejected.into_iter().zip(as_written.into_iter().flatten()) {
        if matches!(own.compilation, Compilation::Rejected(_)) {
            *compilation = own.compilation;
        }
    }
    Ok(outcomes)
}

pub fn as_compiled(
    compiler: &mut impl PlainCompiler,
    backend: &Backend,
    program: &Program,
) -> Result<Program> {
    Ok(match treat(compiler, backend, &[program], Request::to(Stage::Check))?.pop() {
        Some(Treated::Exported(program) | Treated::Split(Split { program, .. })) => program,
        Some(Treated::Unchanged) | None => program.clone(),
    })
}

/// `check` asks the frontend what may be exported.
fn treat(
    compiler: &mut impl PlainCompiler,
    backend: &Backend,
    programs: &[&Program],
    check: Request,
) -> Result<Vec<Treated>> {
    let mut treated = Vec::from_iter(programs.iter().map(|_| Treated::Unchanged));
    let mut open = Vec::new();
    for (index, program) in programs.iter().enumerate().filter(|_| backend.rewrites()) {
        let Some(tree) = compiler.parse(program)?.filter(|tree| !tree.has_errors()) else {
            continue;
        };
        match backend.treatment {
            Treatment::Export => open.push((index, Exports::all(tree))),
            _ => treated[index] = Split::of(&tree).map_or(Treated::Unchanged, Treated::Split),
        }
    }
    for _ in 0..EXPORT_ROUNDS {
        let tried = Vec::from_iter(
            open.drain(..).filter_map(|(index, it)| Some((index, it.program()?, it))),
        );
        let prepared = Vec::from_iter(
            tried.iter().map(|(index, text, _)| with_exports(programs[*index], text)),
        );
        let outcomes = compiler.compile_batches(backend, &prepared, check, &|_| false)?;
        for ((index, text, mut exports), outcome) in tried.into_iter().zip(outcomes) {
            if let Some(Compilation::Rejected(errors)) = outcome.map(|it| it.compilation) {
                exports.withdraw(&errors);
                open.push((index, exports));
            } else {
                treated[index] = Treated::Exported(text);
            }
        }
    }
    Ok(treated)
}

/// Exports stay inside their package on JS, so these do not keep a program from sharing a compile.
fn with_exports<'a>(program: &Program, exported: &'a Program) -> Prepared<'a> {
    let mut prepared = Prepared::new(exported);
    prepared.can_move = Prepared::new(program).can_move;
    prepared
}
