//! Files that a host writes through memory, so that what it wrote outlives it.

use crate::compiler::Probes;
use anyhow::{Context, Result};
use memmap2::MmapMut;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

const WORD_BYTES: usize = size_of::<usize>();

struct Words(MmapMut);

impl Words {
    #[allow(unsafe_code)]
    fn create(path: &Path, count: usize) -> Result<Self> {
        let map = || {
            // Written out, since a full disk under a sparse mapping is a SIGBUS and not an error.
            std::fs::write(path, vec![0; count * WORD_BYTES])?;
            let file = File::options().read(true).write(true).open(path)?;
            // SAFETY: the file is in our private directory, and any bytes make a word. The host
            // writes to it only while it owes us an answer.
            unsafe { MmapMut::map_mut(&file) }
        };
        Ok(Self(map().with_context(|| format!("cannot map {}", path.display()))?))
    }
}

/// Leaves zeros behind.
fn take_words(bytes: &mut [u8]) -> Vec<usize> {
    let words = bytes.as_chunks().0.iter().copied().map(usize::from_le_bytes).collect();
    bytes.fill(0);
    words
}

/// A bit a probe, for each program of a batch in turn.
pub struct CoverageMap {
    map: Words,
    pub words: usize,
}

impl CoverageMap {
    pub fn create(path: &Path, probes: usize, programs: usize) -> Result<Self> {
        let words = probes.div_ceil(u64::BITS as usize).max(1);
        Ok(Self { map: Words::create(path, programs * words)?, words })
    }

    pub fn take(&mut self, programs: usize) -> Vec<Probes> {
        let slots = self.map.0.chunks_mut(self.words * WORD_BYTES).take(programs);
        slots.map(|slot| take_words(slot).into()).collect()
    }
}

/// The time that the compiler spends in each program's files. `Clock.java` has the layout.
pub struct Clock(Words);

impl Clock {
    const FIRST_SLOT: usize = 2;

    pub fn create(path: &Path, programs: usize) -> Result<Self> {
        Ok(Self(Words::create(path, Self::FIRST_SLOT + programs)?))
    }

    /// Each slot's part of a call that took so long by the clock, from 0 to 1.
    pub fn take_shares(&mut self, whole: Duration) -> Vec<f64> {
        let mut words = take_words(&mut self.0.0);
        let in_use = std::mem::take(&mut words[0]);
        let (whole, counted) = (whole.as_nanos() as usize, words.iter().sum());
        // A call that was cut short has yet to charge the file that it was in.
        if let Some(account) = words.get_mut(in_use) {
            *account += whole.saturating_sub(counted);
        }
        let share = |&nanoseconds: &usize| nanoseconds as f64 / whole.max(counted).max(1) as f64;
        words[Self::FIRST_SLOT..].iter().map(share).collect()
    }
}
