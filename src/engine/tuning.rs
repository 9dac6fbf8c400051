//! The numbers that divide a campaign's time and memory. `docs/campaigns.md` shows their effect.

use std::ops::RangeInclusive;
use std::time::Duration;

// Jobs

/// A job's compilers and runners together.
pub const BYTES_PER_JOB: u64 = 3 << 30;
/// How long a campaign runs its compilers without the optimising JIT compiler, and how much time
/// must be left for that to be turned on. It takes minutes of each JVM's time before it pays.
pub const QUICK_JIT_TIME: Duration = Duration::from_secs(20 * 60);

// Batches

/// Past this, a batch's fixed cost is small beside its programs'.
pub const BATCH: usize = 40;
/// What fails in a batch takes several small compiles, which a larger batch of mutants shares.
pub const LARGE_BATCH: usize = 80;
/// So many batches of mutants are small, so that a campaign soon has verdicts and new parents.
pub const SMALL_BATCHES: usize = 8;
/// A JS or Wasm link costs seconds however small it is.
pub const LINKED_BATCH: usize = 120;
/// An export is compiled several times before its link, and must not hold a lone job up for a minute.
pub const LINKED_ORACLE_BATCH: usize = 50;
/// How many batches a lone mutant waits for others with its flags. No mutant is in a hurry.
pub const MUTANT_PATIENCE: usize = 200;
/// The same for a mutant with new coverage, which is lost if the campaign ends while it waits.
pub const PROVISIONAL_PATIENCE: usize = 40;
/// One mutant in so many keeps its helpers, since some bugs need them in the same module.
pub const WHOLE_MUTANTS: usize = 5;
/// Mutants made in one task: few, so that they steer the next ones and just fill a batch.
pub const MUTANTS_AT_ONCE: usize = 4;
/// After so many tries without a full batch, the parents have little more to give.
pub const TRIES_FOR_A_BATCH: usize = 6 * LARGE_BATCH;
/// With so many mutants waiting for other backends, no more are made for the one whose turn it is.
pub const MOST_WAITING_MUTANTS: usize = 15 * BATCH;
/// Judged mutants for each job that may wait for libFuzzer. More would come from stale offers.
pub const READY_PER_JOB: usize = 2 * LINKED_BATCH;
/// Inputs that are measured together outside a campaign: several batches of each common set of flags.
pub const INPUTS_AT_ONCE: usize = 400;
/// Inputs for each job that wait to be loaded: enough to form batches, without the whole corpus.
pub const UNLOADED_PER_JOB: usize = 500;

// Shares of the time after loading

/// The most that triage may take while a likely new bug waits, and while only routine work does.
pub const URGENT_TRIAGE_SHARE: f64 = 0.35;
pub const ROUTINE_TRIAGE_SHARE: f64 = 0.15;
/// In this last part of a timed campaign triage comes first, so that it ends with reduced findings.
pub const CLOSING_SHARE: f64 = 0.08;
pub const LONGEST_CLOSING: Duration = Duration::from_secs(15 * 60);
/// How long triage works before the scheduler is asked again.
pub const TRIAGE_SLICE: Duration = Duration::from_secs(10);
/// After so long without a judged batch, the next free worker judges a quick one.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(20);

// Backends

/// The shares of what triage leaves, before anything is found. A verdict on the JVM costs a third
/// of one on Native, and a whole code generator has more to show than a flag.
pub const JVM_WEIGHT: f64 = 14.0;
pub const NATIVE_WEIGHT: f64 = 6.0;
pub const LINKED_WEIGHT: f64 = 2.0;
pub const ORACLE_WEIGHT: f64 = 2.0;
pub const VARIANT_WEIGHT: f64 = 0.5;
/// The seconds that a batch is expected to take.
pub const BATCH_ESTIMATE: f64 = 10.0;
/// How many turns a backend can save up while it has no work.
pub const MOST_SAVED_BATCHES: f64 = 2.0;
/// The part of a backend's time for running corpus entries. A primary one has compiled them already.
pub const PRIMARY_CHECK_SHARE: f64 = 0.05;
pub const SECONDARY_CHECK_SHARE: f64 = 0.5;
/// So many of an oracle's sightings with one signature go to triage. After that, one for each doubling.
pub const ORACLE_SIGHTINGS: usize = 6;

// Yields of sources and backends

/// The seconds of its own after which a success counts half.
pub const HALF_LIFE: f64 = 600.0;
/// About as many as a campaign's first hour adds for each new bug.
pub const PROBES_WORTH_A_BUG: f64 = 400.0;
/// Findings that are assumed beside the real ones, so that the first few move no weight far.
pub const PRIOR_FINDINGS: f64 = 3.0;
/// What a yield can multiply a weight by. Nothing is starved, since luck plays a part.
pub const BOOST: RangeInclusive<f64> = 0.25..=4.0;

// Credit for steps

/// A kind of step is judged by about so many of its latest mutants,
pub const STEP_MEMORY: f64 = 200.0;
/// and so many ordinary ones are assumed beside them.
pub const PRIOR_TRIES: f64 = 20.0;
/// Each step is one of about nine in its mutant, so a difference in the rates understates its own.
pub const STEP_STEEPNESS: i32 = 2;
pub const STEP_BOOST: RangeInclusive<f64> = 0.3..=4.0;

// Keeping mutants

/// The new probes that a small mutant needs. Warm repeats of a compile differ by a probe or two.
pub const LEAST_NEW_PROBES: f64 = 3.0;
/// A mutant needs as many again for so many bytes, since its own mutants will cost more,
pub const BYTES_THAT_RAISE_THE_BAR: f64 = 3000.0;
/// and for so many runs that kept mutants are still owed, so that no backlog builds up.
pub const RUNS_THAT_RAISE_THE_BAR: f64 = 40.0;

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
/// The parents that reach most of the focus, and how many of them are among the rivals for each mutant.
pub const NEAREST_TO_FOCUS: usize = 32;
pub const FOCUSED_RIVALS: usize = 8;
/// What is left of the weight of a backend that cannot reach the focus.
pub const BACKEND_OUT_OF_FOCUS: f64 = 0.02;
/// Useful mutants that are assumed beside the real ones, so that one wasted mutant ruins no parent.
pub const PRIOR_USEFUL_MUTANTS: u32 = 2;
/// The power to which shares of the focus and of useful mutants are raised, to part close rivals.
pub const STEEPNESS: i32 = 3;
