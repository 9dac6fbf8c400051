//! When two generated programs fail for one cause, whatever their symptoms.

use crate::call;
use crate::hierarchy::{self, Words};
use crate::syntax::Platform;
use crate::triage::store::Record;
use crate::triage::symptom::{Failure, Signature};
use crate::triage::tuning::{SHARE_OF_A_SHAPE, WORDS_THAT_PROVE_A_CAUSE};

/// The words of a shape that say how its bug comes about, and not where it shows.
pub fn mechanism(shape: &Words) -> Words {
    call::mechanism(shape).unwrap_or_else(|| hierarchy::mechanism(shape))
}

/// Its own, and those of the generated calls that have shown it, wherever it was first found.
fn shapes(bug: &Record) -> impl Iterator<Item = &Words> {
    bug.shape().into_iter().chain(bug.causes.iter().filter(|it| it.contains(call::SOURCE)))
}

/// Whether a generated program's bug could also show as `signature`. One wrong conversion gives a
/// wrong result, an exception, a linkage error or a signal, by the value that passes through it.
pub fn is_kindred(bug: &Record, signature: &Signature) -> bool {
    let running_on = |it: &Signature| {
        use Failure::{BadOutput, DifferentException, Unexpected, Validation, WrongResult};
        match &it.failure {
            WrongResult | DifferentException | Unexpected { .. } | BadOutput { .. } => {
                Vec::from_iter(it.backends.clone())
            }
            // The validator of bytecode refuses what the JVM would.
            Validation { class, .. } if class == "AnalyzerException" => {
                vec![Platform::Jvm.name().to_owned()]
            }
            _ => vec![],
        }
    };
    let backends = running_on(signature);
    bug.could_be(signature)
        || shapes(bug).next().is_some()
            && running_on(&bug.signature).iter().any(|it| backends.contains(it))
}

/// Whether both need one mechanism, which is particular enough to have only one bug.
pub fn have_one_cause(bug: &Record, sighting: &Record) -> bool {
    let Some(needed) = sighting.shape().map(mechanism) else { return false };
    is_kindred(bug, &sighting.signature)
        && !bug.signature.failure.identifies_a_bug()
        && needed.len() >= WORDS_THAT_PROVE_A_CAUSE
        && shapes(bug).any(|it| mechanism(it) == needed)
}

/// What it takes where the mechanism says little, and the failures are the same.
pub fn are_shapes_alike(one: &Words, other: &Words) -> bool {
    let shared = one.intersection(other).count() as f64;
    mechanism(one) == mechanism(other)
        && shared >= SHARE_OF_A_SHAPE * one.union(other).count() as f64
}
