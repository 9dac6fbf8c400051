//! The way from parents to batches of new mutants.

use crate::engine::coverage::{BatchKey, Key};
use crate::engine::schedule::batcher::Batcher;
use crate::engine::stages::produce::Candidate;
use crate::engine::tuning::{MUTANT_PATIENCE, MUTANTS_AT_ONCE, TRIES_FOR_A_BATCH};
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
}

pub enum Next {
    Batch(BatchKey, Vec<Candidate>),
    ProduceMore,
    Nothing,
}

impl Supply {
    pub fn new() -> Self {
        let (guidance, seen) = Default::default();
        Self { guidance, batcher: Batcher::new(MUTANT_PATIENCE), seen, tries: 0 }
    }

    pub fn next(&mut self) -> Next {
        let is_exhausted = self.tries >= TRIES_FOR_A_BATCH;
        let batch = self.batcher.take(is_exhausted);
        if batch.is_none() && !is_exhausted {
            self.tries += MUTANTS_AT_ONCE;
            return Next::ProduceMore;
        }
        self.tries = 0;
        self.batcher.age();
        batch.map_or(Next::Nothing, |(key, batch)| Next::Batch(key, batch))
    }

    /// Says whether the program is new. Any other is dropped.
    pub fn add(&mut self, key: BatchKey, candidate: Candidate) -> bool {
        let is_new = self.note(&candidate.entry.program.hash());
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
