//! The files of libraries from Maven, with their dependencies, for one platform.

use super::files::{AddedFile, Origin, notation};
use super::gradle_module::{GradleModule, Part};
use crate::syntax::{Coordinates, Platform};
use crate::toolchain::Toolchain;
use crate::toolchain::maven::{self, Artifact, NotPublished, Order};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// A library exists, and has nothing for the platform.
#[derive(Debug, thiserror::Error)]
#[error("the library {0} has no artifact for {1}")]
pub struct NoArtifact(pub String, pub Platform);

/// Whether the compiler under test brings its own release of it.
pub fn comes_with_the_compiler(group: &str, name: &str) -> bool {
    let is_replaced =
        ["kotlin-stdlib", "kotlin-test", "kotlin-reflect"].iter().any(|it| name.starts_with(it));
    group == "org.jetbrains.kotlin" && is_replaced && !name.starts_with("kotlin-test-junit")
}

fn artifact(library: &Coordinates, extension: &str) -> Artifact {
    let Coordinates { group, name, version } = library.clone();
    Artifact { group, name, version, extension: extension.into(), classifier: String::new() }
}

impl Toolchain {
    /// Maven knows what a jar depends on. Also says whether that includes `kotlin-reflect`.
    pub(super) fn jars(&self, libraries: &[Coordinates]) -> Result<(Vec<AddedFile>, bool)> {
        let of_jvm = |library: &Coordinates| {
            let Some(module) = self.gradle_module(library)? else {
                return Ok(artifact(library, "jar"));
            };
            match module.part_for(library, Platform::Jvm)? {
                Some(Part::At(other)) => Ok(artifact(&other, "jar")),
                Some(Part::Here { .. }) => Ok(artifact(library, "jar")),
                None => Err(NoArtifact(library.to_string(), Platform::Jvm).into()),
            }
        };
        let artifacts = &libraries.iter().map(of_jvm).collect::<Result<Vec<_>>>()?;
        if artifacts.is_empty() {
            return Ok(Default::default());
        }
        let title = &format!("{} for jvm", names(libraries));
        let directory = self.item_of("jars", artifacts, |directory| {
            let dependencies =
                maven::dependencies(&Order { title, artifacts, with_dependencies: true });
            let options = ["-Dmdep.useRepositoryLayout=true"];
            maven::fetch_dependencies(&self.cache, title, &dependencies, &options, directory)
        })?;
        let files = walkdir::WalkDir::new(&directory).sort_by_file_name().into_iter().flatten();
        let mut jars = Vec::from_iter(files.filter_map(|file| {
            let jar = jar_at(file.path().strip_prefix(&directory).ok()?)?;
            Some((jar, file.into_path()))
        }));
        let needs_reflect = jars.iter().any(|(jar, _)| jar.name == "kotlin-reflect");
        jars.retain(|(jar, _)| !comes_with_the_compiler(&jar.group, &jar.name));
        let file = |(jar, path)| AddedFile { path, origin: Origin::Maven(notation(&jar)) };
        Ok((jars.into_iter().map(file).collect(), needs_reflect))
    }

    /// Only Gradle's metadata knows what a klib depends on. Of two versions the higher wins, as there.
    pub(super) fn klibs(
        &self,
        libraries: &[Coordinates],
        platform: Platform,
    ) -> Result<Vec<AddedFile>> {
        let artifacts = klibs_of(libraries, platform, &|library| self.gradle_module(library))?;
        self.fetch_files(&format!("{} for {platform}", names(libraries)), &artifacts)
    }

    /// `None` for a library that was published without one.
    fn gradle_module(&self, library: &Coordinates) -> Result<Option<GradleModule>> {
        let (title, wanted) = (&format!("library {library}"), [artifact(library, "module")]);
        let directory = self.item_of("module", &wanted, |directory| {
            let fetch = |artifacts: &[Artifact]| {
                maven::fetch(
                    &self.cache,
                    &Order { title, artifacts, with_dependencies: false },
                    directory,
                )
            };
            match fetch(&wanted) {
                Err(error) if error.is::<NotPublished>() => fetch(&[artifact(library, "pom")]),
                fetched => fetched,
            }
        })?;
        let Ok(json) = fs::read(directory.join(wanted[0].file_name())) else { return Ok(None) };
        serde_json::from_slice(&json)
            .with_context(|| format!("cannot read the metadata of {library}"))
    }
}

fn names(libraries: &[Coordinates]) -> String {
    Vec::from_iter(libraries.iter().map(Coordinates::to_string)).join(", ")
}

fn klibs_of(
    libraries: &[Coordinates],
    platform: Platform,
    module_of: &dyn Fn(&Coordinates) -> Result<Option<GradleModule>>,
) -> Result<Vec<Artifact>> {
    let mut chosen: BTreeMap<(String, String), (String, Vec<Artifact>)> = BTreeMap::new();
    let mut open = libraries.to_vec();
    while let Some(library) = open.pop() {
        let key = (library.group.clone(), library.name.clone());
        let is_superseded =
            chosen.get(&key).is_some_and(|it| rank(&it.0) >= rank(&library.version));
        if is_superseded || comes_with_the_compiler(&library.group, &library.name) {
            continue;
        }
        let part = module_of(&library)?.map(|it| it.part_for(&library, platform)).transpose()?;
        let files = match part.flatten().ok_or_else(|| NoArtifact(library.to_string(), platform))? {
            Part::At(other) => {
                open.push(other);
                Vec::new()
            }
            Part::Here { files, dependencies } => {
                open.extend(dependencies);
                files
            }
        };
        open.sort_by_key(|library| rank(&library.version));
        chosen.insert(key, (library.version, files));
    }
    Ok(chosen.into_values().flat_map(|(_, files)| files).collect())
}

/// Orders versions by their numbers, and a release after its previews.
fn rank(version: &str) -> (Vec<u64>, bool, String) {
    let (release, preview) = version.split_once('-').unwrap_or((version, ""));
    let numbers = release.split('.').map(|part| part.parse().unwrap_or_default());
    (numbers.collect(), preview.is_empty(), preview.to_lowercase())
}

/// The jar at this path of a repository.
fn jar_at(path: &Path) -> Option<Artifact> {
    let parts = Vec::from_iter(path.to_str()?.strip_suffix(".jar")?.split('/'));
    let [group @ .., name, version, file] = parts.as_slice() else { return None };
    let classifier = file.strip_prefix(&format!("{name}-{version}"))?.trim_start_matches('-');
    let [name, version, extension, classifier] =
        [name, version, "jar", classifier].map(String::from);
    Some(Artifact { group: group.join("."), name, version, extension, classifier })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// `app` and `base` are multiplatform, and `app` needs `base` 1.10. Only Native has them.
    fn module_of(library: &Coordinates) -> Result<Option<GradleModule>> {
        let Coordinates { name, version, .. } = library;
        let for_target = |target| json!({"org.jetbrains.kotlin.platform.type": "native", "org.jetbrains.kotlin.native.target": target});
        let at = |target: &'static str, module: String| json!({"attributes": for_target(target), "available-at": {"group": "g", "module": module, "version": version}});
        let needs = |group, module, version| json!({"group": group, "module": module, "version": {"requires": version}});
        let file = |end| json!({"url": format!("{name}-{version}{end}.klib")});
        let variants = match name.as_str() {
            "java" => return Ok(None),
            "app" | "base" => {
                vec![at("linux_x64", format!("{name}-x64")), at("ios_arm64", "other".into())]
            }
            "app-x64" => vec![json!({
                "attributes": for_target("linux_x64"),
                "dependencies": [needs("g", "base", "1.10"), needs("org.jetbrains.kotlin", "kotlin-stdlib", "2.0")],
                "files": [file("")],
            })],
            _ => vec![
                json!({"attributes": for_target("linux_x64"), "files": [file(""), file("-c")]}),
            ],
        };
        Ok(serde_json::from_value(json!({"variants": variants}))?)
    }

    fn resolve(libraries: &[(&str, &str)], platform: Platform) -> Result<Vec<String>> {
        let library = |&(name, version): &(&str, &str)| Coordinates {
            group: "g".into(),
            name: name.into(),
            version: version.into(),
        };
        let found = klibs_of(&Vec::from_iter(libraries.iter().map(library)), platform, &module_of)?;
        Ok(found.iter().map(notation).collect())
    }

    #[test]
    fn a_platforms_klibs_come_with_the_highest_version_of_what_they_need() {
        assert_eq!(
            resolve(&[("app", "1"), ("base", "1.9")], Platform::Native).unwrap(),
            ["g:app-x64:1:klib", "g:base-x64:1.10:klib", "g:base-x64:1.10:klib:c"]
        );
    }

    #[test]
    fn a_library_without_the_platform_is_named() {
        for name in ["app", "java"] {
            let error = resolve(&[(name, "1")], Platform::Js).unwrap_err().to_string();
            assert_eq!(error, format!("the library g:{name}:1 has no artifact for js"));
        }
    }
}
