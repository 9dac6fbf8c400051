//! The way from parents to batches of new mutants.

use crate::engine::coverage::{BatchKey, Key};
use crate::engine::schedule::{batcher::Batcher, role::Role};
use crate::engine::stages::produce::Candidate;
use crate::engine::tuning::{
    MOST_WAITING_MUTANTS, MUTANT_PATIENCE, MUTANTS_AT_ONCE, SMALL_BATCHES, TRIES_FOR_A_BATCH,
};
use crate::mutate::Guidance;
use std::collections::HashSet;
use std::sync::Arc;

pub struct Supply {
    /// Shared with the tasks that are producing, and copied only if it changes meanwhile.
    pub guidance: Arc<Guidance>,
    batcher: Batcher<BatchKey, Candidate>,
    /// The first bytes of the hash of each mutant and input.
    seen: HashSet<[u8; 8]>,
    tries: usize,
    batches: usize,
}

pub enum Next {
    /// For the enabled backend with this index.
    Batch(usize, BatchKey, Vec<Candidate>),
    ProduceMore,
    Nothing,
}

impl Supply {
    pub fn new() -> Self {
        let (guidance, seen) = Default::default();
        Self { guidance, batcher: Batcher::new(MUTANT_PATIENCE), seen, tries: 0, batches: 0 }
    }

    /// A batch for `backend`, or for another if the sources make nothing for that one.
    pub fn next(&mut self, backend: usize, roles: &[Role]) -> Next {
        let is_exhausted =
            self.tries >= TRIES_FOR_A_BATCH || self.batcher.count() >= MOST_WAITING_MUTANTS;
        let mut take = |at: usize, is_urgent| {
            let fits = |_: &_, it: &Candidate| it.routes.contains(&at);
            let (key, batch) = self.batcher.take(
                roles[at].batch_sizes(self.batches < SMALL_BATCHES),
                is_urgent,
                fits,
            )?;
            Some(Next::Batch(at, key, batch))
        };
        let all = || [backend].into_iter().chain(0..roles.len());
        let batch = match is_exhausted {
            true => [false, true].into_iter().find_map(|it| all().find_map(|at| take(at, it))),
            false => take(backend, false),
        };
        if batch.is_none() && !is_exhausted {
            self.tries += MUTANTS_AT_ONCE;
            return Next::ProduceMore;
        }
        self.tries = 0;
        self.batches += 1;
        self.batcher.age();
        batch.unwrap_or(Next::Nothing)
    }

    /// Says whether the program is new, and for some backend. Any other is dropped.
    pub fn add(&mut self, key: BatchKey, candidate: Candidate) -> bool {
        let is_new = !candidate.routes.is_empty() && self.note(&candidate.entry.program.hash());
        if is_new {
            let tried = &mut Arc::make_mut(&mut self.guidance).tried;
            for step in &candidate.entry.lineage.steps {
                *tried.entry((step.kind.clone(), step.place.clone())).or_default() += 1;
            }
            self.batcher.add(key, candidate);
        }
        is_new
    }

    /// Says whether this is the first time.
    pub fn note(&mut self, key: &Key) -> bool {
        self.seen.insert(short(key))
    }

    pub fn has_seen(&self, key: &Key) -> bool {
        self.seen.contains(&short(key))
    }
}

fn short(key: &Key) -> [u8; 8] {
    key.as_bytes().first_chunk().copied().unwrap_or_default()
}
