//! Whether the stream of judged mutants has stalled.

use crate::engine::tuning::LONGEST_PAUSE;
use std::time::Instant;

#[derive(Debug, Default)]
pub struct Stream {
    /// `None` before the first batch.
    last_batch: Option<Instant>,
    /// The batches under way on the quickest backend.
    quick_batches: usize,
}

impl Stream {
    pub fn is_stalled(&self) -> bool {
        self.quick_batches == 0 && self.last_batch.is_none_or(|it| it.elapsed() > LONGEST_PAUSE)
    }

    pub fn begin(&mut self, is_quick: bool) {
        self.quick_batches += usize::from(is_quick);
    }

    pub fn end(&mut self, was_quick: bool) {
        self.quick_batches -= usize::from(was_quick);
        self.last_batch = Some(Instant::now());
    }
}
