//! The numbers that steer triage.

use std::time::Duration;

/// More frames split one bug by its callers, and fewer join bugs that share a helper.
pub const SIGNATURE_FRAMES: usize = 3;
/// Enough of a validator's message to tell its checks apart.
pub const COMPLAINT_WORDS: usize = 10;

/// Enough programs to see that a finding has taken in another bug.
pub const EXAMPLES: usize = 4;
/// Enough to see whether a rule excuses what it should, and few enough to read.
pub const SAMPLES_OF_A_KIND: usize = 8;

/// Steps that have led to one bug in so many kinds of place are taken to lead to it anywhere.
pub const PLACES_THAT_PROVE_A_CAUSE: usize = 2;
/// The similarity that joins two programs if they also share a cause or a checker's complaint.
pub const SIMILARITY_OF_RELATED: f64 = 0.3;
/// From this many hits on, the steps that cause a bug are not worth trying.
pub const HITS_THAT_EXHAUST: u64 = 3;
/// A JS or Wasm link costs as much as a reduction on the JVM, so this many findings share one.
pub const FINDINGS_IN_A_SURVEY: usize = 8;

/// The compilers' CPU time after which a campaign's reduction makes do with what it has.
pub const REDUCTION_BUDGET: Duration = Duration::from_secs(45);
/// The same where each batch takes a JS or Wasm link, and so few batches would fit.
pub const REDUCTION_BUDGET_WITH_SLOW_LINKS: Duration = Duration::from_secs(120);

/// What a compile costs however little it is given, in the bytes of source that would cost as much.
/// The reducer sizes its batches by these.
pub const FIXED_COST_ON_JVM: usize = 3_000;
pub const FIXED_COST_OF_KLIB: usize = 4_000;
pub const FIXED_COST_OF_LINK: usize = 8_000;
pub const FIXED_COST_OF_SLOW_LINK: usize = 30_000;

/// Each round mends one place, and a reduced program has few.
pub const NATURAL_ROUNDS: usize = 3;
