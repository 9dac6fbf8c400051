//! The target under `tmin`.

use super::arguments::Arguments;
use super::artifact;
use super::reproduce::Reproduce;
use super::role::{Role, fail};
use crate::bundle::Bundle;
use crate::compiler::{Backends, Probes, Session};
use crate::config::Config;
use crate::oracle::Symptom;
use crate::skeleton::Entry;
use crate::triage::libfuzzer_failure;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

/// ClusterFuzzLite loses the finding and the corpus if `tmin` takes over 240 seconds. Those must
/// also hold two reproductions, and the batch that is being compiled when this time is up.
const TIME_IN_A_BUNDLE: Duration = Duration::from_secs(60);

/// One step of `tmin`. Each step is a new process with a cold compiler, so the first does the whole
/// reduction, and offers libFuzzer only its result: no other bug can take over.
pub struct Minimize {
    smaller: String,
    symptom: Symptom,
}

impl Minimize {
    pub fn prepare(config: Config, arguments: &Arguments) -> Result<Self> {
        let is_bundled = Bundle::own().is_some();
        let limits =
            arguments.time_limit().into_iter().chain(is_bundled.then_some(TIME_IN_A_BUNDLE));
        let deadline = limits.min().map(|time| Instant::now() + time);
        let path = arguments.inputs().pop().context("tmin needs a file")?;
        let bytes =
            std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let entry = Entry::from_bytes(&bytes)
            .with_context(|| format!("{} is not a program", path.display()))?;
        let backends = Backends::resolve(&config)?;
        // It is a campaign's artifact, or the result of the step before.
        if is_bundled && !artifact::named_in(&entry.program, &backends).is_empty() {
            eprintln!("tce: this program is reduced already");
            std::process::exit(0);
        }
        let reproduce = Reproduce::new(config.clone(), backends.clone())?;
        let mut session = Session::new(&config)?;
        let entry = session.equip(entry)?;
        let symptom = reproduce
            .symptom(&mut session, &entry, Some(&path))?
            .context("the input shows no bug")?;
        let reduced = crate::triage::reduce(
            &mut session,
            &backends,
            &entry,
            &symptom,
            deadline,
            &mut |_| Ok(()),
        )?;
        drop(session);
        let smaller = match is_bundled {
            true => artifact::of_symptom(&reduced.program, &symptom, &backends)?,
            false => reduced.program,
        };
        if smaller.text().len() >= bytes.len() {
            eprintln!("tce: no smaller program shows this bug");
            std::process::exit(0);
        }
        Ok(Self { smaller: smaller.text().to_owned(), symptom })
    }
}

impl Role for Minimize {
    fn execute(&mut self, input: &[u8]) -> Result<Option<Probes>> {
        if input == self.smaller.as_bytes() {
            fail(&libfuzzer_failure(&self.symptom))
        } else {
            Ok(None)
        }
    }

    fn mutate(
        &mut self,
        _parent: &[u8],
        _partner: Option<&[u8]>,
        _seed: u32,
    ) -> Result<Option<String>> {
        Ok(Some(self.smaller.clone()))
    }
}
