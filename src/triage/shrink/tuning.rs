//! The numbers that steer reduction. They decide how fast it goes and how far, never what is right.

use super::change::Pass;

// What a batch holds.

/// As many as one compile with coverage takes.
pub const LARGEST_BATCH: usize = 48;
/// What a program adds to a compile beyond its text, in bytes.
pub const PROGRAM_COST: usize = 150;
/// From this fixed cost on, in bytes, a batch ends in a link, and it pays to try everything at once.
pub const LARGE_FIXED_COST: usize = 20_000;
/// Candidates may cost this many times what the batch costs anyway: later ones would be better
/// chosen after the answers to the first.
pub const BATCH_COST_RATIO: usize = 2;
/// Unless the search is thorough, a try must be expected to remove a token for so many bytes compiled.
pub const BYTES_A_TOKEN: f64 = 5000.0;
/// The share of its fixed cost that a whole batch must repay, since a success opens further changes.
pub const LEAST_REPAID_SHARE: f64 = 0.25;
/// A change is always worth adding while its better rivals all fail with this chance.
pub const NEEDED_FOR_SURE: f64 = 0.4;

// Changes tried together.

/// Changes with this chance are also tried together.
pub const LIKELY: f64 = 0.45;
/// The least chance of a combination, and the most combinations in a batch, where batches are cheap.
pub const FEW_COMBINATIONS: (f64, usize) = (0.25, 2);
/// The same where they are expensive, so that a long shot costs little.
pub const MANY_COMBINATIONS: (f64, usize) = (0.01, 10);

// The chance of a change.

/// Of a change that has worked, once others have been made.
pub const PROVEN: f64 = 0.95;
/// That a change which has given a valid program does so again.
pub const STILL_VALID: f64 = 0.9;
/// What is left of the chance of a change that has failed, once others have been made.
pub const STALE: f64 = 0.3;
/// What is left of it without its clean-up, if it was invalid with: the clean-up is seldom at fault.
pub const INVALID_WITH_CLEAN_UP: f64 = 0.1;
/// How many tries a pass's prior is worth.
pub const PRIOR_TRIES: f64 = 6.0;

/// How often a pass gives a valid program or, if it removes no code, keeps the bug, until the
/// reduction at hand says otherwise.
pub fn prior(pass: Pass) -> f64 {
    match pass {
        Pass::Unreachable | Pass::Slice | Pass::RenameAll | Pass::Rename => 0.8,
        Pass::Brackets | Pass::Leftover => 0.75,
        Pass::Simplest | Pass::Hoist | Pass::Directive | Pass::Statement => 0.7,
        Pass::Statements | Pass::KeepStatement | Pass::Body | Pass::Reroot | Pass::Extract => 0.6,
        Pass::Detail | Pass::Parameter | Pass::Supertype | Pass::Inline => 0.45,
        Pass::TypeParameter => 0.35,
        Pass::Lift | Pass::Argument | Pass::BlindHoist => 0.15,
        Pass::Guess | Pass::MentionedDeclaration => 0.08,
    }
}

// The risk that the bug needs a token.

/// Of a whole program, and again of each place under suspicion: most bugs need one or two places.
pub const RISK: f64 = 1.5;
/// The smaller a program, the more of it is needed: one of so many tokens has twice the risk.
pub const SMALL_PROGRAM: f64 = 50.0;
/// However often it was spared, a token keeps this share of an even risk.
pub const LEAST_RISK_SHARE: f64 = 0.5;
/// What is left of each risk after a round: a much changed program may need other tokens.
pub const RISK_AFTER_ROUND: f64 = 0.5;
/// No change is taken to remove more of the risk than this, so that each has some chance.
pub const MOST_RISK_REMOVED: f64 = 0.98;

// The size of text that has no tokens yet, or none at all.

pub const NEW_BYTES_A_TOKEN: f64 = 3.0;
pub const DIRECTIVE_BYTES_A_TOKEN: f64 = 4.0;

// How many changes a pass proposes.

/// How many levels a part may rise when nothing says that it fits.
pub const BLIND_LEVELS: usize = 2;
/// The same when its type fits, which makes success likely at any distance.
pub const FITTING_LEVELS: usize = 8;
/// Each slice walks the whole program.
pub const MOST_SLICES: usize = 400;
/// A function with more calls grows the program when it is inlined.
pub const MOST_INLINED_CALLS: usize = 3;
/// An expression with fewer tokens is too plain to hold a bug by itself.
pub const FEWEST_EXTRACTED_TOKENS: usize = 4;
/// Rewrites against warnings that are tried in one batch.
pub const MOST_NATURAL_FORMS: usize = 12;
