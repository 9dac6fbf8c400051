//! Drawing a routine at random.

mod constants;
mod control;
mod expressions;
mod sampler;
mod statements;

use super::entry::Routine;
use super::tuning::{LEAST_REACHED_SHARE, LOG_BYTES, OLDEST_LANGUAGE};
use rand::Rng;
use sampler::Sampler;

/// `None` if the draw does not end, throws, skips most of its code, or logs too little or too much.
pub fn sample(language: (u32, u32), random: &mut impl Rng) -> Option<Routine> {
    let root = (language >= OLDEST_LANGUAGE).then(|| Sampler::new(language, random).root())?;
    let least_reached = (root.all().len() as f64 * LEAST_REACHED_SHARE) as usize;
    Routine::new(root)
        .filter(|it| LOG_BYTES.contains(&it.run.log.len()) && it.run.values.len() >= least_reached)
}
