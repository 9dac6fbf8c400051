//! What reflection gets wrong about a program's classes.

use super::report::Report;
use crate::oracle::case::Variant;
use crate::oracle::verdict::{Evidence, Symptom};

/// Each fault is a symptom, so that a common bug hides no other.
pub fn find_reflection_faults(report: &mut Report) {
    let case = report.case;
    for backend in case.targets().filter(|&backend| case.backends[backend].reflects) {
        let was_due =
            case.run(Variant::Plain, backend).is_some_and(|it| it.ending.shows_sound_code());
        if was_due && case.reflection(backend).is_none() {
            let name = &case.backends[backend].name;
            report
                .obstacle
                .get_or_insert(format!("On {name}, the walk of its classes did not end"));
        }
        report.symptoms.extend(case.reflection(backend).into_iter().flatten().map(|fault| {
            Symptom {
                backends: case.names(&[backend]),
                witnesses: vec![],
                traced: false,
                evidence: Evidence::Reflection(fault.clone()),
            }
        }));
    }
}
