//! Which measure of likeness better tells reduced copies of one bug from those of two.

use super::Sample;
use anyhow::Result;
use tce::internals::compiler::{Backends, Probes, Request, Session, Stage};
use tce::internals::syntax::{Platform, Program};
use tce::internals::triage::Features;

/// A block is rare if none of the `ordinary` programs reaches it.
pub fn compare(
    session: &mut Session,
    backends: &Backends,
    samples: &[Sample],
    ordinary: &[Program],
) -> Result<()> {
    let samples: Vec<&Sample> =
        samples.iter().filter(|sample| !sample.signature.failure.is_crash()).collect();
    let jvm = backends.enabled.iter().find(|backend| backend.platform == Platform::Jvm);
    let backend = jvm.unwrap_or(&backends.enabled[0]);
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let mut common = Probes::default();
    for outcome in session.compile(backend, &Vec::from_iter(ordinary), request)? {
        common.add_all(&outcome.coverage.unwrap_or_default());
    }
    let programs = Vec::from_iter(samples.iter().map(|sample| &sample.program));
    let outcomes = session.compile(backend, &programs, request)?.into_iter();
    let rare = Vec::from_iter(outcomes.map(|it| it.coverage.unwrap_or_default().without(&common)));
    let features = programs.iter().map(|program| Features::of(session, program));
    let features = features.collect::<Result<Vec<_>>>()?;
    report("constructs", &samples, |a, b| features[a].similarity(&features[b]));
    report("rare blocks", &samples, |a, b| {
        let shared = rare[a].intersection(&rare[b]).count();
        shared as f64 / (rare[a].count() + rare[b].count() - shared).max(1) as f64
    });
    Ok(())
}

/// Signatures are left out of it, which in a campaign keep most pairs apart.
fn report(measure: &str, samples: &[&Sample], similarity: impl Fn(usize, usize) -> f64) {
    let (mut same, mut different) = (Vec::new(), Vec::new());
    for (a, first) in samples.iter().enumerate() {
        for (b, second) in samples.iter().enumerate().skip(a + 1) {
            if first.bug == second.bug { &mut same } else { &mut different }.push(similarity(a, b));
        }
    }
    let closest = different.iter().copied().fold(0.0, f64::max);
    let furthest = same.iter().copied().fold(1.0, f64::min);
    let told = same.iter().filter(|&&similarity| similarity > closest).count();
    println!(
        "by {measure}: two bugs are at most {closest:.2} alike ({} pairs), copies at least {furthest:.2}; \
         {told} of {} pairs of copies are closer than any two bugs",
        different.len(),
        same.len()
    );
    for threshold in [0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9] {
        let joined = |pairs: &[f64]| pairs.iter().filter(|&&it| it >= threshold).count();
        println!(
            "  from {threshold}: joins {} of copies, {} of two bugs",
            joined(&same),
            joined(&different)
        );
    }
}
