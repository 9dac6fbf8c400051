//! This build side by side with another.

use super::Bench;
use super::run::{Moment, Setting, last, watch};
use anyhow::Result;
use std::path::Path;

/// The most seconds for which the count of mutants stood still, after the first batch.
fn longest_pause(moments: &[Moment]) -> f64 {
    let pauses = moments.chunk_by(|a, b| a.stats.programs == b.stats.programs);
    let pauses = pauses.filter(|pause| pause[0].stats.programs > 0);
    pauses.map(|pause| pause[pause.len() - 1].wall - pause[0].wall).fold(0.0, f64::max)
}

impl Bench {
    pub fn against(&self) -> Result<()> {
        let Some(other) = &self.arguments.other else {
            println!("`against` is left out, since there is no --other");
            return Ok(());
        };
        let run = |name: &str, program: Option<&Path>| {
            let (seeds, length) = (self.unseen_seeds(name)?, self.arguments.seconds);
            let own = self.setting(name, &seeds)?;
            let setting = Setting {
                program: program.unwrap_or(own.program),
                strategy: "preserve",
                jobs: 1,
                seconds: (!self.arguments.unlimited).then_some(length),
                ..own
            };
            watch(&setting, |now| setting.seconds.is_none() && now.wall >= length as f64)
        };
        let (own, other) = std::thread::scope(|scope| {
            let other = scope.spawn(|| run("other", Some(other)));
            (run("own", None), other.join().expect("a campaign does not panic"))
        });
        let (own, other) = (own?, other?);
        for (name, moments) in [("own", &own), ("other", &other)] {
            self.summarise(name, moments)?;
            println!("  the count stood still for at most {:.0} s", longest_pause(moments));
        }
        let (own, other) = (&last(&own)?.stats, &last(&other)?.stats);
        let [valid, steps] = [(own.valid, other.valid), (own.fills, other.fills)]
            .map(|(own, other)| own as f64 / other as f64);
        println!("{valid:.2} times the valid mutants, and {steps:.2} times the steps");
        Ok(())
    }
}
