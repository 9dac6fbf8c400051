//! Handing what the oracle saw to triage.

use super::campaign::Campaign;
use super::measure::Measured;
use super::progress::announce_sighting;
use crate::compiler::{Backend, Session};
use crate::oracle::{Judgement, Plan, Subject, Tracing, judge};
use crate::skeleton::Entry;
use crate::triage::{Sighting, Triage};
use anyhow::Result;

/// Says whether any of them may be a new bug.
pub fn submit_symptoms(
    triage: &Triage,
    session: &mut Session,
    subject: &Subject,
    judgement: &Judgement,
) -> Result<bool> {
    let mut is_news = false;
    for symptom in &judgement.symptoms {
        let sighting = triage.submit(session, subject, symptom)?;
        announce_sighting(&sighting);
        is_news |= matches!(sighting, Sighting::New { .. } | Sighting::Queued);
    }
    Ok(is_news)
}

/// Sends a crash or hang to triage. Says whether it may be a new bug.
pub fn report_broken_compile(
    campaign: &Campaign,
    session: &mut Session,
    measured: &Measured,
    equivalent: Option<&Entry>,
) -> Result<bool> {
    let met = |backend: &&Backend| measured.has_met(backend);
    let backends: Vec<Backend> = campaign.backends.enabled.iter().filter(met).cloned().collect();
    let subject =
        Subject { entry: &measured.entry, known_outcomes: measured.outcomes.clone(), equivalent };
    let plan = Plan { backends: &backends, tracing: Tracing::Off, pristine: false };
    let judgement = judge(session, std::slice::from_ref(&subject), plan)?.remove(0);
    submit_symptoms(&campaign.triage, session, &subject, &judgement)
}
