//! `finding.json`, which every later version of the tool must read. The model derives no stored
//! form of its own, so a change to it does not compile until it has been decided on here.

use super::assessment::{Assessment, Need, Release};
use super::notation::{parse_signature, parse_trigger, renewed_signature};
use super::record::{
    Basis, Divergence, Explanation, Guesses, MutationStep, Placement, Record, Trigger,
};
use crate::oracle::Verdict;
use crate::triage::symptom::{Failure, Signature};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, from_value, json};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: u64 = 2;

pub fn write(record: &Record) -> Result<String> {
    let mut json = serde_json::to_value(record)?;
    json["format"] = FORMAT.into();
    // These are for people and scripts, and are never read.
    json["signature"] = record.signature.to_string().into();
    json["aliases"] = record.aliases.iter().map(Signature::to_string).collect();
    json["verdict"] = record.verdict().to_string().into();
    Ok(format!("{json:#}\n"))
}

pub fn read(bytes: &[u8]) -> Result<Record> {
    let mut json: Value = serde_json::from_slice(bytes)?;
    let format = json["format"].as_u64().filter(|&it| it > 0).context("it names no format")?;
    ensure!(format <= FORMAT, "a newer tce wrote it (format {format})");
    if format == 1 {
        migrate_from_1(&mut json)?;
    }
    ensure!(json["symptom"].is_object(), "it describes no finding");
    Ok(from_value(json)?)
}

/// Format 1 had signatures and triggers only as text.
fn migrate_from_1(json: &mut Value) -> Result<()> {
    let list = |name| {
        anyhow::Ok(from_value::<Option<Vec<String>>>(json[name].clone())?.unwrap_or_default())
    };
    let (aliases, triggers) = (list("aliases")?, list("triggers")?);
    let [signature, detail, summary] = ["signature", "detail", "summary"]
        .map(|name| json[name].as_str().unwrap_or_default().to_owned());
    ensure!(!signature.is_empty(), "it describes no finding");
    let messages = format!("{detail}\n{summary}");
    let typed = |text: &String| renewed_signature(parse_signature(text), &messages);
    let mut signature = typed(&signature);
    match &mut signature.failure {
        Failure::Crash { phase, .. } if phase == "frontend" => json["in_frontend"] = true.into(),
        Failure::Other { verdict, .. } => {
            *verdict = from_value(json["verdict"].take()).unwrap_or(*verdict)
        }
        _ => {}
    }
    json["symptom"] = json!(signature);
    json["other_symptoms"] = json!(Vec::from_iter(aliases.iter().map(typed)));
    json["triggers"] = json!(Vec::from_iter(triggers.iter().map(|text| parse_trigger(text))));
    Ok(())
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Record", default = "Record::default")]
struct StoredRecord {
    #[serde(rename = "symptom")]
    signature: Signature,
    #[serde(rename = "other_symptoms")]
    aliases: BTreeSet<Signature>,
    title: String,
    backends: Vec<String>,
    witnesses: Vec<String>,
    traced: bool,
    in_frontend: bool,
    on_invalid_code: bool,
    summary: String,
    detail: String,
    difference: Option<Divergence>,
    build: String,
    seed: Option<String>,
    generation: u32,
    steps: Vec<MutationStep>,
    explanation: Explanation,
    causes: BTreeSet<BTreeSet<String>>,
    triggers: BTreeSet<Trigger>,
    hits: u64,
    hits_by_mutator: BTreeMap<String, u64>,
    reduced: bool,
    awaits_survey: bool,
    dormant: bool,
    seen_at: u64,
    seconds: f64,
    trophy: Option<String>,
    ticket: Option<String>,
    essence: BTreeSet<String>,
    assessment: Assessment,
    apart_from: BTreeSet<String>,
    guesses: Guesses,
    placement: Option<Placement>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Explanation", default = "Explanation::default")]
struct StoredExplanation {
    cause: Option<BTreeSet<String>>,
    trigger: Option<Trigger>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Assessment", default = "Assessment::default")]
struct StoredAssessment {
    needs: Vec<Need>,
    is_tried_plain: bool,
    by_default: Option<String>,
    warnings: Vec<String>,
    releases: Vec<Release>,
    runtimes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Need", rename_all = "snake_case")]
enum StoredNeed {
    Verification(String),
    Assertions,
    Variant(String),
    Feature(String),
    Setting(String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Release")]
struct StoredRelease {
    name: String,
    build: String,
    result: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Guesses", default = "Guesses::default")]
struct StoredGuesses {
    made: u64,
    right: u64,
    wrong: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Placement")]
struct StoredPlacement {
    to: String,
    basis: Basis,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Basis", rename_all = "snake_case")]
enum StoredBasis {
    Stack,
    Program,
    Trigger,
    Likeness,
    Trophy,
    Guess,
    Listed,
    Unconfirmed,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Signature")]
struct StoredSignature {
    #[serde(flatten)]
    failure: Failure,
    backends: Vec<String>,
    constructs: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Failure", tag = "kind", rename_all = "snake_case")]
enum StoredFailure {
    Crash { phase: String, class: String, frames: Vec<String> },
    Validation { class: String, complaint: String, frames: Vec<String> },
    CompilerHang,
    Rejected { diagnostic: String },
    FalseError { diagnostic: String },
    ProgramHang,
    BadOutput { class: String },
    Unexpected { class: String },
    Reflection { what: String, place: String },
    DifferentException,
    WrongResult,
    Other { words: String, verdict: Verdict },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Divergence", default = "Divergence::default")]
struct StoredDivergence {
    line: Option<usize>,
    expected: Vec<String>,
    actual: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MutationStep", default = "MutationStep::default")]
struct StoredStep {
    mutator: String,
    kind: String,
    place: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Trigger", rename_all = "snake_case")]
enum StoredTrigger {
    Steps(BTreeSet<(String, String)>),
    Program(String),
    Shape(BTreeSet<String>),
}

macro_rules! stored_as {
    ($($model:ty: $stored:ty),*) => {$(
        impl Serialize for $model {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$stored>::serialize(self, serializer)
            }
        }
        impl<'de> Deserialize<'de> for $model {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$stored>::deserialize(deserializer)
            }
        }
    )*};
}
stored_as!(Record: StoredRecord, Signature: StoredSignature, Failure: StoredFailure);
stored_as!(Divergence: StoredDivergence, MutationStep: StoredStep, Trigger: StoredTrigger);
stored_as!(Explanation: StoredExplanation, Assessment: StoredAssessment, Need: StoredNeed);
stored_as!(Release: StoredRelease, Guesses: StoredGuesses);
stored_as!(Placement: StoredPlacement, Basis: StoredBasis);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_hold_the_same_record() {
        let old = include_str!("../../../tests/fixtures/findings/format-1/finding.json");
        let new = include_str!("../../../tests/fixtures/findings/format-2/finding.json");
        let record = read(old.as_bytes()).unwrap();
        assert!(record.has_trigger(record.triggers.first().unwrap()));
        assert_eq!(write(&record).unwrap(), new);
        assert_eq!(read(new.as_bytes()).unwrap(), record);
    }

    #[test]
    fn what_is_no_finding_is_refused() {
        for json in ["[]", "{}", r#"{"format": 1}"#, r#"{"format": 2, "signature": "s"}"#] {
            assert!(read(json.as_bytes()).is_err(), "{json}");
        }
    }
}
