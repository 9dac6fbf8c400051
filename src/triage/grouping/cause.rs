//! When two hierarchies fail for one cause, whatever their symptoms.

use crate::hierarchy::{Words, mechanism};
use crate::triage::store::Record;
use crate::triage::symptom::{Failure, Signature};
use crate::triage::tuning::{SHARE_OF_A_SHAPE, WORDS_THAT_PROVE_A_CAUSE};

/// Whether a hierarchy's bug could also show as `signature`. One wrong bridge gives a wrong result,
/// an exception, a linkage error or a signal, by the value that happens to pass through it.
pub fn is_kindred(bug: &Record, signature: &Signature) -> bool {
    let is_in_running = |it: &Signature| {
        use Failure::{BadOutput, DifferentException, Unexpected, WrongResult};
        matches!(
            it.failure,
            WrongResult | DifferentException | Unexpected { .. } | BadOutput { .. }
        )
    };
    bug.could_be(signature)
        || bug.shape().is_some()
            && is_in_running(&bug.signature)
            && is_in_running(signature)
            && bug.signature.backends.iter().any(|it| signature.backends.contains(it))
}

/// Whether both need one mechanism, which is particular enough to have only one bug.
pub fn have_one_cause(bug: &Record, sighting: &Record) -> bool {
    let Some((own, other)) = bug.shape().zip(sighting.shape()) else { return false };
    let needed = mechanism(own);
    is_kindred(bug, &sighting.signature)
        && !bug.signature.failure.identifies_a_bug()
        && needed.len() >= WORDS_THAT_PROVE_A_CAUSE
        && needed == mechanism(other)
}

/// What it takes where the mechanism says little, and the failures are the same.
pub fn are_shapes_alike(one: &Words, other: &Words) -> bool {
    let shared = one.intersection(other).count() as f64;
    mechanism(one) == mechanism(other)
        && shared >= SHARE_OF_A_SHAPE * one.union(other).count() as f64
}
