//! Runs that differ from another backend's, or from those of an equivalent program.

use super::report::Report;
use crate::oracle::behaviour::Behaviour;
use crate::oracle::case::{Against, Case, Question, Variant};
use crate::oracle::verdict::{Difference, Evidence};
use crate::syntax::{Platform, Platforms};
use std::cmp::Reverse;

/// The witness from which `odd` has the least right to differ: one of its own platform, or else the JVM.
pub fn closest_witness(case: &Case, odd: usize, witnesses: &[usize]) -> Option<usize> {
    let distance = |it: &usize| {
        (case.platform(*it) != case.platform(odd), case.platform(*it) != Platform::Jvm)
    };
    witnesses.iter().copied().min_by_key(distance)
}

pub fn traced_difference(case: &Case, odd: usize, witness: usize) -> Option<Difference> {
    let odd = case.behaviour(Variant::Traced, odd)?;
    let witness = case.behaviour(Variant::Traced, witness)?;
    Some(odd.difference_from(&witness, odd.divergence(&witness)?))
}

/// The runs that agree, best attested first. Between two platforms the JVM is believed, as the
/// oldest and most used.
fn groups<'a>(case: &Case, runs: &'a [(usize, Behaviour)]) -> Vec<(&'a Behaviour<'a>, Vec<usize>)> {
    let mut groups: Vec<(&Behaviour, Vec<usize>)> = Vec::new();
    let (ended, cut_short): (Vec<_>, Vec<_>) = runs.iter().partition(|(_, run)| run.has_ended());
    for (backend, behaviour) in ended.into_iter().chain(cut_short) {
        match groups.iter_mut().find(|(shared, _)| shared.divergence(behaviour).is_none()) {
            Some((_, members)) => members.push(*backend),
            None => groups.push((behaviour, vec![*backend])),
        }
    }
    groups.sort_by_key(|(behaviour, members)| {
        let platforms: Platforms = members.iter().map(|&it| case.platform(it)).collect();
        let is_jvm = platforms.contains(Platform::Jvm);
        Reverse((platforms.iter().count(), behaviour.has_ended(), is_jvm, members.len()))
    });
    groups
}

/// Holds each group of runs against the better attested ones.
pub fn find_differences(report: &mut Report, variant: Variant, runs: &[(usize, Behaviour)]) {
    let case = report.case;
    let groups = groups(case, runs);
    for (index, (actual, members)) in groups.iter().enumerate() {
        for (expected, witnesses) in &groups[..index] {
            let Some(divergence) = actual.divergence(expected) else { continue };
            let seen = actual.difference_from(expected, divergence);
            // The kind is that of the untraced runs, so that a signature needs no trace.
            let placed = traced_difference(case, members[0], witnesses[0]);
            let evidence = Evidence::Difference(
                placed.map_or(seen.clone(), |it| Difference { kind: seen.kind, ..it }),
            );
            let mut standing = members.clone();
            standing.retain(|&odd| {
                // If the parent does not differ there, `compare_with_equivalent` overturns an excuse.
                report.needs.runs.insert((Variant::Equivalent, odd));
                closest_witness(case, odd, witnesses).is_some_and(|witness| {
                    let question = Question { variant, odd, against: Against::Witness(witness) };
                    report.stands(question, witnesses, &evidence)
                })
            });
            if let Some(&first) = standing.first() {
                report.want_placed(first, witnesses);
                report.add(variant, &standing, witnesses, evidence);
            }
        }
    }
}

pub fn compare_with_equivalent(report: &mut Report) {
    let case = report.case;
    for odd in case.targets().filter(|_| !case.checks_itself()) {
        let [Some(actual), Some(expected)] =
            [Variant::Plain, Variant::Equivalent].map(|variant| case.behaviour(variant, odd))
        else {
            continue;
        };
        let Some(divergence) = actual.divergence(&expected) else { continue };
        let evidence = Evidence::Difference(actual.difference_from(&expected, divergence));
        let question = Question { variant: Variant::Plain, odd, against: Against::Equivalent };
        if report.stands(question, &[], &evidence) {
            report.add(Variant::Plain, &[odd], &[], evidence);
        }
    }
}
