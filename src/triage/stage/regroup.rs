//! Deriving the findings anew from the log, with today's rules and catalogues.

use super::triage::Triage;
use crate::compiler::Session;
use crate::triage::assess;
use crate::triage::grouping::{Features, Index};
use crate::triage::store::{Basis, Finding, Placement};
use anyhow::Result;

impl Triage {
    /// Places every sighting again on the evidence that is stored with it, and says how many moved.
    /// One that no finding takes waits for reduction. Open the directory anew afterwards.
    pub fn regroup(self, session: &mut Session) -> Result<usize> {
        let mut founders = Vec::from_iter(self.state().index.findings.values().cloned());
        founders.retain(|finding| !finding.record.dormant);
        let mut placed = self.store.placed().folders()?;
        placed.retain(|sighting| self.state().home_of(sighting).is_some());
        founders.sort_by_key(|it| (!it.record.reduced, it.record.seen_at));
        placed.sort_by_key(|it| it.record.seen_at);
        let (mut derived, mut moved) = (Index::default(), 0);
        for mut sighting in founders.into_iter().chain(placed) {
            let record = &mut sighting.record;
            let is_ours = record.build == self.backends.toolchain.build;
            let (is_founder, signature) = (record.placement.is_none(), record.signature.clone());
            let features = Features::of_finding(session, &sighting)?;
            if is_ours {
                self.try_catalogue(session, &signature)?;
                let catalogue = &self.state().catalogue;
                catalogue.name(&mut sighting.record, &features);
                assess::inherit(catalogue, &mut sighting.record);
            }
            // What a finding has learnt from its sightings must not vouch for those.
            let mut own = sighting.clone();
            if own.record.seen_at > 0 {
                (own.record.causes, own.record.triggers) = Default::default();
                own.record.explain(&sighting.record.explanation);
            }
            let guess = derived
                .guess(&own.record, &features)
                .filter(|_| !is_founder && !own.record.reduced);
            let placement = (derived.place(&own.record, &features))
                .or(guess.map(|id| Placement::new(id, Basis::Guess)));
            match placement.as_ref().and_then(|it| derived.findings.get_mut(&it.to)) {
                Some(finding) => finding.record.absorb(&own.record),
                None if is_founder => derived.put(own, features),
                None => {}
            }
            moved += usize::from(self.rehome(sighting, placement)?);
        }
        Ok(moved)
    }

    /// Says whether the sighting had been elsewhere.
    fn rehome(&self, mut sighting: Finding, placement: Option<Placement>) -> Result<bool> {
        let mut state = self.state();
        let (home, old) = (state.home_of(&sighting), sighting.record.placement.clone());
        let to = placement.as_ref().map(|it| it.to.clone());
        // Only a compile could tell that one program crashes two backends in different places.
        let is_settled = to.is_none() && old.as_ref().is_some_and(|it| it.basis == Basis::Program);
        if to == home || is_settled {
            let stored = state.index.findings.get_mut(&sighting.id).filter(|_| old.is_none());
            let stored = stored.map(|stored| stored.record = sighting.record.clone());
            return stored.map_or(Ok(()), |()| sighting.write(&[])).map(|()| false);
        }
        state.withdraw(&mut sighting, to.as_deref())?;
        match placement {
            Some(placement) => state.enter(sighting, placement, None)?,
            None => drop(self.store.pending().take_over(sighting, &vec![])?),
        }
        Ok(true)
    }
}
