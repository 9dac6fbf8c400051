//! The limits and thresholds of compiling and running. Times are CPU time unless they say otherwise.

use std::time::Duration;

/// How often, by the clock, a child is measured and an interrupt is looked for.
pub const POLL: Duration = Duration::from_millis(50);
/// A child that sleeps or deadlocks uses no CPU: it is given up after this many times its limit.
pub const PATIENCE: u32 = 20;
/// A JVM starts in about a second, so this only catches one that is stuck.
pub const START_LIMIT: Duration = Duration::from_secs(60);

/// The most programs in one compile with coverage, each of which takes a map of all probes.
pub const MAX_BATCH: usize = 96;
/// No map bounds these, and a link for JS or Wasm costs seconds however small the batch is.
pub const MAX_BATCH_WITHOUT_COVERAGE: usize = 250;
/// Keeps a batch of large programs within the time and memory of one compile.
pub const MAX_BATCH_BYTES: usize = 400_000;
/// A batch that runs out of time is only split, so it gets this part of `compile_timeout`.
pub const BATCH_PART_OF_TIMEOUT: u32 = 3;
/// What each program adds to that: several times the cost of an ordinary one.
pub const BATCH_TIME_PER_PROGRAM: Duration = Duration::from_secs(1);
/// A compile shows one exception. From so many on, the rest is halved to make each try cheaper,
pub const MANY_CRASHES: usize = 3;
/// provided that they are also this part of the programs.
pub const CRASHING_PART: usize = 8;

/// What loading and warming a compiler may add to its first compile.
pub const COLD_START: Duration = Duration::from_secs(40);
/// LLVM and the compiler's caches of closed libraries grow outside the heap.
pub const RECYCLE_HOST_AT_BYTES: u64 = 2 << 30;
/// Three times the heap: no compile that will end needs more.
pub const KILL_HOST_AT_BYTES: u64 = 6 << 30;

/// A compile that takes less than this part of `compile_timeout` is never too slow.
pub const NOTICEABLE_PART_OF_TIMEOUT: u32 = 12;
/// Far above what the mix of constructs in ordinary programs explains.
pub const SLOWDOWN: u32 = 20;
/// A compiler that is warm for one program may be cold for ordinary code: its first compile of
/// that takes about three times as long as its fifth.
pub const ORDINARY_COMPILES: usize = 5;

/// Enough for the longest trace.
pub const OUTPUT_BYTES: u64 = 1 << 20;
/// A runner's resident memory: four times the heap of a JVM or Node.
pub const RUN_MEMORY_BYTES: u64 = 2 << 30;
/// Class loaders and JavaScript contexts are collected late.
pub const RECYCLE_RUNNER_AT_BYTES: u64 = 300 << 20;
/// What a JVM or Node may take to load a program, besides `run_timeout`.
pub const LOADING: Duration = Duration::from_secs(1);
/// Loading both of kotlin-reflect's implementations takes seconds, and walking a program far less.
pub const REFLECTION_LIMIT: Duration = Duration::from_secs(30);
/// Linux's usual default, set so that the user's `ulimit` changes no verdict.
pub const NATIVE_STACK_BYTES: u64 = 8 << 20;
/// More than the platforms' frames differ by, so that recursion which still overflows is endless.
pub const LARGE_STACK_FACTOR: u64 = 10;
/// What filling and unwinding a large stack may take, besides `run_timeout`.
pub const UNWINDING: Duration = Duration::from_secs(20);

/// Each compile shows the declarations that one of the frontend's phases refuses to export.
pub const EXPORT_ROUNDS: usize = 4;

/// So many files are typed at once: more than a batch, and few enough to hold in memory.
pub const TYPING_CHUNK_FILES: usize = 384;
/// A chunk of large files ends here.
pub const TYPING_CHUNK_BYTES: usize = 2 << 20;
