//! Whether permitted differences hide real bugs: every miscompilation among the trophies is crossed
//! with every rule's construct, beside it and round it.
//!
//!     cargo bench --all-features --bench excuses [-- TROPHY...]

mod crossing;

use anyhow::{Context, Result};
use std::path::Path;
use tce::internals::compiler::{Backends, Session};
use tce::internals::config::Config;
use tce::internals::oracle::{Plan, Subject, Tracing, Verdict, judge};
use tce::internals::skeleton::Entry;
use tce::internals::syntax::Program;

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let trophies = Path::new(env!("CARGO_MANIFEST_DIR")).join("trophies/findings");
    let mut folders: Vec<_> = trophies.read_dir()?.flatten().map(|it| it.path()).collect();
    folders.sort();
    let mut config = Config::load()?;
    let mut session = Session::new(&config)?;
    let (mut kept, mut total) = (0, 0);
    for folder in folders {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let record: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.join("finding.json"))?)?;
        if record["verdict"] != "miscompilation"
            || !chosen.is_empty() && !chosen.contains(&name.to_string())
        {
            continue;
        }
        let failing = record["backends"][0].as_str().context("a trophy names no backend")?;
        // JS has the most rules, so it is the witness that could excuse the most.
        config.set_backends(&format!("jvm,{}", if failing == "jvm" { "js" } else { failing }));
        let backends = Backends::resolve(&config)?.enabled;
        let platform =
            backends.iter().find(|it| it.name == failing).context("no such backend")?.platform;

        let bug = std::fs::read_to_string(folder.join("reduced.kt"))?;
        let mut crossings = Vec::new();
        for (rule, construct) in crossing::constructs() {
            for (placement, text) in construct.crossed_with(&bug) {
                crossings
                    .push((format!("{rule} {placement}"), Entry::untyped(Program::parse(text)?)));
            }
        }
        // Some constructs exist on some platforms only.
        crossings.retain(|(_, entry)| entry.program.platforms().contains(platform));
        let subjects: Vec<Subject> =
            crossings.iter().map(|(_, entry)| Subject::new(entry)).collect();
        let plan = Plan { backends: &backends, tracing: Tracing::Off, pristine: false };
        let before = kept;
        for ((label, _), judgement) in crossings.iter().zip(judge(&mut session, &subjects, plan)?) {
            let mut symptoms =
                judgement.symptoms.iter().filter(|it| it.verdict() == Verdict::Miscompilation);
            if symptoms.any(|it| it.backends.iter().any(|backend| backend == failing)) {
                kept += 1;
            } else {
                println!(
                    "lost {name}, {label}: {} {}",
                    judgement.verdict,
                    judgement.reason.unwrap_or_default()
                );
            }
        }
        total += crossings.len();
        println!("{name}: {} of {}", kept - before, crossings.len());
    }
    println!(
        "still findings: {kept} of {total} ({:.1}%)",
        100.0 * kept as f64 / total.max(1) as f64
    );
    Ok(())
}
