//! The numbers that shape mutants. Changing one changes what a random seed gives.

use std::ops::{Range, RangeInclusive};

/// No source grows a smaller program past this many bytes: compile time grows with size, and bugs
/// do not.
pub const MAX_MUTANT_BYTES: usize = 12_000;
/// Real code is often larger, and may grow to the next doubling of that limit, up to this one.
pub const MAX_LARGE_MUTANT_BYTES: usize = 8 * MAX_MUTANT_BYTES;

/// How large a mutant of a program of this size may be. Its own mutants have the same limit.
pub fn size_limit(parent_bytes: usize) -> usize {
    let times = parent_bytes.div_ceil(MAX_MUTANT_BYTES).next_power_of_two();
    (times * MAX_MUTANT_BYTES).min(MAX_LARGE_MUTANT_BYTES).max(parent_bytes)
}

// Fills

/// Holes filled in the first round, so that with the later rounds a mutant has about eight fills.
pub const FIRST_ROUND: RangeInclusive<usize> = 4..=6;
/// How many holes a round may try for each that it is to fill, since some types have no values at hand.
pub const TRIES_PER_FILL: usize = 4;
/// How often a fill is a new statement, which can call what no hole's type asks for.
pub const STATEMENT_PERCENT: u32 = 22;
/// A longer fill is hard to read and no likelier to find a bug.
pub const MAX_FILL_BYTES: usize = 320;

// Forms

/// Holes that `wrap` wraps, and how many forms go round one how often: most bugs need two to meet.
pub const WRAPPED_HOLES: RangeInclusive<usize> = 3..=8;
pub const DEPTHS: [(usize, u32); 3] = [(1, 9), (2, 8), (3, 3)];
/// How many holes are looked at for each one that is wanted, since many cannot be wrapped.
pub const CANDIDATES_PER_HOLE: usize = 5;
/// Room for imports, directives and the numbers in fresh names.
pub const SPARE_BYTES: usize = 900;
/// With most forms off for a mutant, the rest meet each other, and themselves, far more often.
pub const SHARE_OF_FORMS_ON: Range<f64> = 0.1..0.6;
/// The share of mutants that may use experimental features, which keeps them out of most batches.
pub const EXPERIMENTAL_SHARE: f64 = 0.15;
/// The share that may give up platforms for the sake of a form.
pub const NARROWING_SHARE: f64 = 0.08;
/// The share that pay no heed to exhausted combinations, since those may hold a second bug.
pub const RETRY_SHARE: f64 = 0.05;
/// How much likelier a form is in the few mutants that are allowed it.
pub const RARE_FORM_BOOST: f64 = 6.0;
/// Constants changed in one mutant, which leaves room for wrappers.
pub const MAX_CONSTANTS: usize = 5;
/// Forms put a graft into inline lambdas, default arguments and coroutines, which few holes are in.
pub const FORMS_ROUND_A_GRAFT: RangeInclusive<usize> = 1..=3;
pub const HOLES_BESIDE_A_GRAFT: RangeInclusive<usize> = 0..=2;
/// In bytes. If no backend gets a graft right, little of the guest can be reduced away.
pub const LARGEST_GUEST: usize = 2_000;
/// Each leaves text that reduction cannot simply undo, so there are few, with many forms round each.
pub const HOLES_WITH_OTHER_TYPES: RangeInclusive<usize> = 2..=3;
pub const FORMS_ROUND_ANOTHER_TYPE: RangeInclusive<usize> = 2..=4;
/// Types round the innermost.
pub const DEPTH_OF_OTHER_TYPES: RangeInclusive<usize> = 0..=2;

// What a hole's chance of being wrapped is multiplied by

/// Jumps and the receivers of references and compound assignments, where evaluation order is delicate.
pub const JUMP_OR_RECEIVER_BOOST: f64 = 2.5;
/// Code that lowerings move or copy: spreads, default values, supertype arguments and inline bodies.
pub const MOVED_CODE_BOOST: f64 = 2.0;
/// Code that this mutation has already changed, so that the two changes meet.
pub const CHANGED_REGION_BOOST: f64 = 4.0;
/// Code that a closure must capture something for.
pub const CAPTURE_BOOST: f64 = 1.5;
/// A literal has no effects to misplace, and unreached code can show only crashes.
pub const LITERAL_WEIGHT: f64 = 0.4;
pub const UNREACHED_WEIGHT: f64 = 0.2;

// The paper's other strategies, where each further change is likely to break the program

pub const MOST_SWAPS: usize = 3;
pub const MOST_FURTHER_TWEAKS: usize = 3;
pub const MOST_DECLARATIONS: usize = 3;
/// Not every tweak finds something to do in a program.
pub const TWEAK_TRIES: usize = 5;
/// How often `spe` heeds the variables' types.
pub const TYPED_PERCENT: u32 = 75;
/// How often it draws every hole anew. Otherwise it draws a few, which more often compiles.
pub const WHOLE_PERCENT: u32 = 30;
pub const FEW_HOLES: usize = 3;
/// A draw may give the program's own filling again.
pub const FILLING_TRIES: usize = 8;

// Hierarchies, routines and calls

/// How often a model with the shape of a stored bug is still tried, since that is only a guess.
pub const KNOWN_SHAPE_PERCENT: u32 = 8;
/// A draw takes far less time than a compile, even when most shapes are known.
pub const DRAWS_OF_A_MODEL: usize = 30;
