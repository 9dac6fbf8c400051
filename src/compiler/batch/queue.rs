//! Builds, links and runs batches until every program has its outcome.

use super::attribution::{Attribution, Pending};
use super::grouping::{Batch, batches, halves, obstacle};
use super::slow;
use crate::compiler::build::{Compilers, Executable, Options};
use crate::compiler::host::Failure;
use crate::compiler::plan::{Member, Prepared, without_prefixes};
use crate::compiler::run::Runners;
use crate::compiler::{Backend, Compilation, Outcome, Probes, ReflectionFault, Request, Stage};
use crate::syntax::{Platform, Program};
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Compiles wherever anything does.
pub const TRIVIAL_PROGRAM: &str = "fun box() = \"OK\"";

/// The backends that have been seen to reach a stage, so that their set-up is sound.
pub type Proven = BTreeSet<(String, Stage)>;

/// A program between linking and running, for tests and benchmarks that plant faults in it.
#[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "for tests and benchmarks"))]
pub struct CompiledCode<'a> {
    pub backend: &'a Backend,
    pub program: &'a Program,
    /// Its own class files, or its scripts, or its executable.
    pub files: &'a [PathBuf],
}

pub type Tamper = Box<dyn FnMut(CompiledCode) + Send>;

/// One request for one backend.
pub struct BatchQueue<'a> {
    pub compilers: &'a Compilers,
    pub runners: &'a Runners,
    pub proven: &'a mut Proven,
    pub tamper: &'a mut Option<Tamper>,
    pub options: Options<'a>,
}

impl BatchQueue<'_> {
    /// Stops once a program has failed in a wanted way. Those still open then have no outcome.
    pub fn compile_until(
        mut self,
        prepared: &[Prepared],
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        let Options { backend, request, .. } = self.options;
        let begin = |prepared| {
            let obstacle = obstacle(backend.platform, request.stage, prepared);
            let compilation = obstacle.map_or(Compilation::Accepted, Compilation::Unsupported);
            Pending { member: prepared.into(), outcome: compilation.into() }
        };
        let mut all: Vec<Pending> = prepared.iter().map(begin).collect();
        let run_apart = self.tamper.is_some() && backend.platform != Platform::Jvm;
        let mut queue = batches(backend, request, prepared, run_apart);
        queue.reverse();
        while let Some(batch) = queue.pop() {
            let mut again = self.attempt(&batch, &mut all)?;
            // The host can take every program out, each at another check. That must not repeat.
            if batch.len() > 1 && again.iter().any(|next| next.len() == batch.len()) {
                again = halves(&batch);
            }
            queue.extend(again.into_iter().rev().filter(|batch| !batch.is_empty()));
            if all.iter().any(|it| is_wanted(&it.outcome.compilation)) {
                break;
            }
        }
        let (open, all) = (queue.concat(), all.into_iter().enumerate());
        Ok(all.map(|(index, it)| (!open.contains(&index)).then_some(it.outcome)).collect())
    }

    /// Settles what one compile can, and returns the batches that are left of this one.
    fn attempt(&mut self, batch: &[usize], all: &mut [Pending]) -> Result<Vec<Batch>> {
        let (compilers, options) = (self.compilers, self.options);
        let members: Vec<Member> = batch.iter().map(|&index| all[index].member).collect();
        let cpu_before = compilers.workspace.meter.total();
        let ((artifact, executable), effort) = compilers.build_and_link(options, &members)?;
        let share = (compilers.workspace.meter.total() - cpu_before) / batch.len() as u32;
        // Going on past a crash may be what took the host down.
        self.options.may_drop &= !effort.has_lost_a_host;
        for (slot, &index) in batch.iter().enumerate() {
            let Pending { member, outcome } = &mut all[index];
            outcome.cost += share;
            if options.request.types {
                outcome.facts = artifact.facts(slot, member.prepared.program);
            }
        }
        if let ([member], None) = (&members[..], &effort.failure)
            && let Some(slowness) = slow::measure(compilers, options, *member, &effort)?
        {
            all[batch[0]].outcome.compilation = Compilation::TooSlow(slowness);
            return Ok(Vec::new());
        }
        let suspects = slow::suspects(compilers.timeout, options.request, &effort);
        let mut attribution = Attribution::new(batch, &artifact, all);
        let mut again = attribution.set_aside(effort.dropouts, effort.failure.as_ref());
        let Some(failure) = effort.failure else {
            self.proven.insert(self.proof());
            again.extend(attribution.set_apart(&suspects));
            again.extend(self.accept(&mut attribution, executable, effort.coverage)?);
            return Ok(again);
        };
        let hung = effort.busiest.filter(|_| failure == Failure::TimedOut && batch.len() > 1);
        if hung.is_none() && attribution.could_be_the_set_up(&failure) {
            self.prove_set_up()?;
        }
        again.extend(match hung.filter(|&slot| attribution.holds(slot)) {
            Some(slot) => attribution.settle(BTreeMap::from([(slot, Compilation::TimedOut)])),
            None => attribution.blame(failure),
        });
        Ok(again)
    }

    /// Gives the programs that are left their coverage, and runs them if that was asked for.
    fn accept(
        &mut self,
        attribution: &mut Attribution,
        executable: Option<Executable>,
        mut coverage: Vec<Probes>,
    ) -> Result<Vec<Batch>> {
        let Options { backend, request, .. } = self.options;
        let executable = executable.filter(|_| request.stage == Stage::Run);
        for (slot, index) in attribution.remaining() {
            let Pending { member, outcome } = &mut attribution.all[index];
            if let Some(executable) = &executable {
                if let Some(tamper) = self.tamper {
                    let files = match backend.platform {
                        Platform::Jvm => executable.classes(slot).1,
                        _ => executable.outputs.iter().map(PathBuf::from).collect(),
                    };
                    tamper(CompiledCode {
                        backend,
                        program: member.prepared.program,
                        files: &files,
                    });
                }
                let (run, while_loading) = self.runners.run(executable, slot, request)?;
                let is_moved = executable.entries.len() > 1;
                if is_moved && while_loading {
                    return Ok(attribution.blame_loading(slot, run));
                }
                if run.ending.shows_sound_code() {
                    let faults = self.runners.reflect(executable, slot, request)?;
                    let as_if_alone = |it: ReflectionFault| it.map_text(without_prefixes);
                    outcome.reflection =
                        faults.map(|all| all.into_iter().map(as_if_alone).collect());
                }
                outcome.run = Some(if is_moved { run.map_text(without_prefixes) } else { run });
            }
            outcome.coverage = coverage.get_mut(slot).map(std::mem::take);
        }
        Ok(Vec::new())
    }

    fn proof(&self) -> (String, Stage) {
        let Backend { toolchain, platform, flags, .. } = self.options.backend;
        (format!("{} {platform} {flags:?}", toolchain.fingerprint), self.options.request.stage)
    }

    /// An error unless the backend can compile a trivial program.
    fn prove_set_up(&mut self) -> Result<()> {
        if self.proven.contains(&self.proof()) {
            return Ok(());
        }
        if let Some(verdict) = self.try_trivial_program("")? {
            let name = &self.options.backend.name;
            bail!("the backend `{name}` cannot build even a trivial program, which {verdict}");
        }
        self.proven.insert(self.proof());
        Ok(())
    }

    /// How a trivial program with these directives fails, if it does.
    pub fn try_trivial_program(&self, directives: &str) -> Result<Option<Compilation>> {
        let Options { backend, request, .. } = self.options;
        let options = Options::new(backend, Request { types: false, ..request });
        let program = Program::parse(format!("{directives}{TRIVIAL_PROGRAM}"))?;
        let prepared = Prepared::new(&program);
        let ((artifact, _), effort) =
            self.compilers.build_and_link(options, &[(&prepared).into()])?;
        Ok(effort.failure.map(|it| artifact.verdict(it)))
    }
}
