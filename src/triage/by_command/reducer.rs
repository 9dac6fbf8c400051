//! The passes over the syntax tree and over plain text, in turn until none gains anything.

use super::pieces;
use super::test_command::TestCommand;
use crate::syntax::{Parse, Program, decode};
use crate::triage::shrink::{Answer, Costs, Goal, NOT_SELF_CHECKING, Search};
use anyhow::Result;
use std::collections::HashSet;

/// Each candidate costs a run of its own, so a batch is only a few guesses in order.
const COSTS: Costs = Costs { fixed: 1000, is_success_costly: true, is_thorough: true };

/// The smallest text found that passes `test`, as `input` does. `on_progress` sees each new best one.
pub fn reduce_by_command(
    input: Vec<u8>,
    test: &mut TestCommand,
    parse: &mut Parse,
    on_progress: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut reduction = Reduction { best: input, test, on_progress };
    if reduction.offer(vec![])? {
        return Ok(reduction.best);
    }
    // Formatting may put back a line that the text passes take out.
    let mut seen = HashSet::new();
    while seen.insert(blake3::hash(&reduction.best)) {
        let is_well_formed = reduction.shrink_tree(parse)?;
        let text = reduction.best.clone();
        pieces::delete_runs(pieces::lines(&text), |it| reduction.offer(it))?;
        if !is_well_formed {
            let text = reduction.best.clone();
            pieces::delete_runs(pieces::tokens(&text), |it| reduction.offer(it))?;
        }
    }
    Ok(reduction.best)
}

struct Reduction<'a> {
    best: Vec<u8>,
    test: &'a mut TestCommand,
    on_progress: &'a mut dyn FnMut(&[u8]) -> Result<()>,
}

impl Reduction<'_> {
    /// Makes the candidate the best if it is interesting.
    fn offer(&mut self, candidate: Vec<u8>) -> Result<bool> {
        let is_interesting = self.test.is_interesting(&candidate)?;
        if is_interesting && candidate != self.best {
            (self.on_progress)(&candidate)?;
            self.best = candidate;
        }
        Ok(is_interesting)
    }

    /// Says whether the result is Kotlin without a syntax error, which the search has taken apart.
    fn shrink_tree(&mut self, parse: &mut Parse) -> Result<bool> {
        let Ok(mut program) = decode(&self.best).and_then(Program::parse) else { return Ok(false) };
        // The bug may need the file's encoding or line ends.
        if !self.offer(program.text().into())? {
            return Ok(false);
        }
        // The search adds this line for our own oracles.
        let line = format!("{NOT_SELF_CHECKING}\n");
        let added = if program.text().contains(&line) { "" } else { &line };
        let mut search = Search::new(program.clone(), &[], Goal::Compile, COSTS);
        loop {
            let batch = search.next_candidates(parse)?;
            if batch.is_empty() {
                return Ok(parse(&program)?.is_some_and(|tree| !tree.has_errors()));
            }
            let mut answers = Vec::new();
            for candidate in &batch {
                if self.offer(candidate.tracked.program.text().replace(added, "").into())? {
                    program = candidate.tracked.program.clone();
                    answers.push(Answer::Kept);
                    break;
                }
                answers.push(Answer::Lost);
            }
            search.answer(&batch[..answers.len()], &answers);
        }
    }
}
