//! The numbers that divide a campaign's time and memory. `docs/campaigns.md` shows their effect.

use std::ops::RangeInclusive;
use std::time::Duration;

// Jobs

/// A job's compilers and runners together.
pub const BYTES_PER_JOB: u64 = 4 << 30;
/// The longest brief campaign. In its first minutes the optimising compiler takes two fifths of a
/// JVM's CPU time, and the code that waits for it runs slowly.
pub const BRIEF: Duration = Duration::from_secs(40 * 60);

// Batches

/// Past this, a batch's fixed cost is small beside its programs'.
pub const BATCH: usize = 40;
/// A JS or Wasm link costs seconds however small it is.
pub const LINKED_BATCH: usize = 120;
/// How many batches a lone mutant waits for others with its flags. No mutant is in a hurry.
pub const MUTANT_PATIENCE: usize = 120;
/// The same for a mutant with new coverage, which is lost if the campaign ends while it waits.
pub const PROVISIONAL_PATIENCE: usize = 16;
/// Mutants made in one task: few, so that they steer the next ones and just fill a batch.
pub const MUTANTS_AT_ONCE: usize = 4;
/// After so many tries without a full batch, the parents have little more to give.
pub const TRIES_FOR_A_BATCH: usize = 10 * BATCH;
/// Judged mutants for each job that may wait for libFuzzer. More would come from stale offers.
pub const READY_PER_JOB: usize = 2 * BATCH;
/// Inputs for each job that wait to be loaded: enough to form batches, without the whole corpus.
pub const UNLOADED_PER_JOB: usize = 500;

// Shares of the time after loading

/// The most that triage may take while a likely new bug waits, and while only routine work does.
pub const URGENT_TRIAGE_SHARE: f64 = 0.5;
pub const ROUTINE_TRIAGE_SHARE: f64 = 0.25;
/// In this last part of a timed campaign triage comes first, so that it ends with reduced findings.
pub const CLOSING_SHARE: f64 = 0.12;
/// How long triage works before the scheduler is asked again.
pub const TRIAGE_SLICE: Duration = Duration::from_secs(10);
/// The secondary backends' share of what triage leaves.
pub const SECONDARY_SHARE: f64 = 0.25;
/// A primary backend's share for running loaded inputs, whose mutants it runs anyway.
pub const PRIMARY_SHARE: f64 = 0.01;
/// Seconds that a check is charged in advance, so that the workers do not all start one at once.
pub const CHECK_ESTIMATE: f64 = 15.0;
/// A platform's default against a variant: a whole code generator has more to show than a flag.
pub const DEFAULT_BACKEND_WEIGHT: f64 = 3.0;
/// So many likely new bugs double a backend's weight, and no number multiplies it by more.
pub const FINDS_THAT_DOUBLE: f64 = 4.0;
pub const MOST_BACKEND_BOOST: f64 = 3.0;
/// The seconds that an oracle such as `jvm-reflect` gets to meet the seeds, and for each likely new
/// bug. Oracles find most of theirs in the first few hundred programs.
pub const ORACLE_GRANT: f64 = 60.0;
pub const ORACLE_SECONDS_A_FIND: f64 = 20.0;
/// An oracle's share beside that, however little it finds, and the most that all of them get.
pub const ORACLE_SHARE: f64 = 0.02;
pub const MOST_ORACLE_SHARE: f64 = 0.4;
/// So many of an oracle's sightings with one signature go to triage. After that, one for each doubling.
pub const ORACLE_SIGHTINGS: usize = 6;

// Sources

/// Findings that are assumed beside the real ones, so that the first few move no weight far.
pub const PRIOR_FINDINGS: f64 = 3.0;
/// What findings can multiply a source's weight by. None is starved, since luck plays a part.
pub const SOURCE_BOOST: RangeInclusive<f64> = 0.25..=2.0;

// Parents

/// Offers that are remembered: several batches' worth, so that a batch has many parents.
pub const OFFERS: usize = 256;
/// Places beside those that any input may take: libFuzzer favours its newest entries, and would in
/// time forget the seeds.
pub const STAND_INS: usize = OFFERS;
/// How many parents are weighed against each other for one mutant, so that a poor one is passed over.
pub const RIVALS: usize = 24;
/// The size at which a parent's weight falls to a quarter: compile time grows with size, and bugs do not.
pub const QUARTERING_BYTES: f64 = 2500.0;
/// The generation at which it falls to a half: wrappers pile up and hide the seed's own code.
pub const HALVING_GENERATION: f64 = 3.0;
/// The weight of a parent that does not check itself, whose mutants must be traced.
pub const TRACED_WEIGHT: f64 = 0.3;
/// A probe is rare until this many programs have hit it.
pub const COMMON_HITS: usize = 6;
/// What rare blocks of the backend can multiply a weight by, and how many of them give half of that.
pub const RARITY_BOOST: f64 = 6.0;
pub const HALF_BOOST_PROBES: f64 = 5.0;
/// The weight of the parent that reaches least of the focus, against the one that reaches most.
pub const OUT_OF_FOCUS: f64 = 0.01;
/// Useful mutants that are assumed beside the real ones, so that one wasted mutant ruins no parent.
pub const PRIOR_USEFUL_MUTANTS: u32 = 2;
/// The power to which shares of the focus and of useful mutants are raised, to part close rivals.
pub const STEEPNESS: i32 = 3;
