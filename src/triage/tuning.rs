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
/// The similarity that joins two programs if the same steps cause both failures.
pub const SIMILARITY_WITH_ONE_CAUSE: f64 = 0.3;
/// The same if a checker has one complaint of both. Programs that share only `inline` stay below it.
pub const SIMILARITY_WITH_ONE_COMPLAINT: f64 = 0.45;
/// The same if only one has a model, whose shape therefore cannot be compared.
pub const SIMILARITY_TO_A_MODEL: f64 = 0.8;
/// The same for an entry of a catalogue that names no essence. A wrong name hides a new bug.
pub const SIMILARITY_TO_A_TROPHY: f64 = 0.75;
/// Of the features of two shapes, the share that they must have in common.
pub const SHARE_OF_A_SHAPE: f64 = 0.6;
/// A mechanism of fewer words is shared by bugs that have nothing else in common.
pub const WORDS_THAT_PROVE_A_CAUSE: usize = 2;
/// Enough of the message of a verifier or a linker to tell its checks apart.
pub const WORDS_OF_A_REFUSAL: usize = 4;
/// A single frame is where an assertion stands, and several faults can trip that.
pub const FRAMES_THAT_PROVE_A_BUG: usize = 2;
/// Nearly any mutant has one given construct, so a guess from constructs takes this many.
pub const CONSTRUCTS_FOR_A_GUESS: usize = 2;
/// A program this short has few constructs that its bug does not need.
pub const LINES_TO_NAME_EARLY: usize = 12;
/// Many hierarchy bugs share a symptom, so one in this many guesses about them is checked.
pub const GUESSES_A_CHECK_OF_MODELS: u64 = 4;
/// Guesses are trusted while this many have proved right for each that proved wrong.
pub const RIGHT_FOR_EACH_WRONG: u64 = 4;

/// What known bugs may take of one worker's time, and what asking other releases may.
pub const KNOWN_SHARE: f64 = 0.06;
pub const RELEASES_SHARE: f64 = 0.06;
/// Seconds that each of those has from the start, so that a short campaign gets to them too.
pub const STARTING_ALLOWANCE: f64 = 20.0;
/// Starting another release costs as much as asking it about this many findings.
pub const FINDINGS_FOR_A_RELEASE: usize = 16;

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

/// A large model has hundreds, and the first few that work take most of the others away.
pub const SIMPLIFICATIONS_AT_ONCE: usize = 40;

/// Each round mends one place, and a reduced program has few.
pub const NATURAL_ROUNDS: usize = 3;
