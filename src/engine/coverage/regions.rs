//! The parts of the compiler whose probes make a parent worth more.

use crate::compiler::Probes;
use crate::syntax::{Platform, Platforms};
use anyhow::{Result, ensure};
use std::ops::Range;

const KOTLIN: &str = "org.jetbrains.kotlin.";
const BACKEND: [&str; 6] = ["backend", "codegen", "fir.backend", "ir", "js", "wasm"];
/// The packages that only some platforms run. Wasm is built on the lowerings of JS.
const PLATFORM_PACKAGES: [(&[&str], &[Platform]); 4] = [
    (&["backend.jvm", "codegen", "fir.backend.jvm", "fir.java"], &[Platform::Jvm]),
    (&["backend.konan"], &[Platform::Native]),
    (&["ir.backend.js", "js"], &[Platform::Js, Platform::Wasm]),
    (&["backend.wasm", "wasm"], &[Platform::Wasm]),
];

#[derive(Debug, Default)]
pub struct Regions {
    /// All that follows the frontend.
    pub backend: Probes,
    /// What the setting `focus` names; empty without it.
    pub focus: Probes,
    /// Those that can reach the focus, if all of it is in packages that only some do.
    pub platforms: Option<Platforms>,
}

impl Regions {
    /// `classes` has each class's full name with its probes.
    pub fn new(classes: &[(String, Range<usize>)], focus: &[String]) -> Result<Self> {
        let probes_of = |is_wanted: &dyn Fn(&str) -> bool| -> Probes {
            let wanted = classes.iter().filter(|(class, _)| is_wanted(class));
            wanted.flat_map(|(_, probes)| probes.clone()).collect()
        };
        let backend = probes_of(&|class| BACKEND.iter().any(|package| is_within(class, package)));
        let mut regions = Self { backend, ..Self::default() };
        for name in focus {
            let named = probes_of(&|class| is_named(class, name));
            ensure!(
                !named.is_empty(),
                "cannot focus on `{name}`: this compiler has no such package or class"
            );
            regions.focus.add_all(&named);
        }
        let (mut platforms, mut shared) = (Platforms::NONE, regions.focus.clone());
        for (packages, own) in PLATFORM_PACKAGES {
            let probes = probes_of(&|class| packages.iter().any(|it| is_within(class, it)));
            if !probes.intersection(&shared).is_empty() {
                platforms = own.iter().fold(platforms, |all, &it| all.union(Platforms::only(it)));
                shared = shared.without(&probes);
            }
        }
        regions.platforms = (shared.is_empty() && !platforms.is_empty()).then_some(platforms);
        Ok(regions)
    }
}

fn is_within(class: &str, name: &str) -> bool {
    starts_with_name(class.trim_start_matches(KOTLIN), name.trim_start_matches(KOTLIN))
}

/// A class may also be given by its simple name. The name of a file stands for its `Kt` class too.
fn is_named(class: &str, name: &str) -> bool {
    let simple = class.rsplit('.').next().unwrap_or(class);
    is_within(class, name) || starts_with_name(simple, name)
}

fn starts_with_name(class: &str, name: &str) -> bool {
    let rest = class.strip_prefix(name).map(|rest| rest.strip_prefix("Kt").unwrap_or(rest));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn focus(name: &str) -> Result<Vec<usize>> {
        let names =
            ["ir.inline.Inliner", "ir.inline.Inliner$1", "ir.inline.InlinerKt", "irx.Other"];
        let classes: Vec<_> =
            (0..).zip(names).map(|(at, name)| (format!("{KOTLIN}{name}"), at..at + 1)).collect();
        Ok(Regions::new(&classes, &[name.into()])?.focus.iter().collect())
    }

    #[test]
    fn a_focus_on_one_platforms_code_names_that_platform() {
        let names = ["backend.konan.Boxing", "backend.common.Tailrec"];
        let classes = Vec::from_iter((0..).zip(names).map(|(at, it)| (it.into(), at..at + 1)));
        let platforms = |name: &str| Regions::new(&classes, &[name.into()]).unwrap().platforms;
        let native = Some(Platforms::only(Platform::Native));
        assert_eq!(["Boxing", "Tailrec", "backend"].map(platforms), [native, None, None]);
    }

    #[test]
    fn a_focus_is_a_package_or_a_class_by_any_of_its_names() {
        for name in ["ir", "org.jetbrains.kotlin.ir.inline", "ir.inline.Inliner", "Inliner"] {
            assert_eq!(focus(name).unwrap(), [0, 1, 2], "{name}");
        }
        assert!(focus("Inline").unwrap_err().to_string().contains("`Inline`"));
    }
}
