//! Gradle's module metadata, which says what a multiplatform library has for each platform.

use crate::syntax::{Coordinates, Platform};
use crate::toolchain::maven::Artifact;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct GradleModule {
    #[serde(default)]
    variants: Vec<Variant>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Variant {
    #[serde(default)]
    attributes: Attributes,
    available_at: Option<Redirect>,
    #[serde(default)]
    dependencies: Vec<Dependency>,
    #[serde(default)]
    files: Vec<File>,
}

#[derive(Default, Deserialize)]
struct Attributes(BTreeMap<String, serde_json::Value>);

#[derive(Deserialize)]
struct Redirect {
    group: String,
    module: String,
    version: String,
}

#[derive(Deserialize)]
struct Dependency {
    group: String,
    module: String,
    #[serde(default)]
    version: Attributes,
    #[serde(default)]
    attributes: Attributes,
}

#[derive(Deserialize)]
struct File {
    url: String,
}

/// What a module has for one platform.
pub enum Part {
    /// Another module has it.
    At(Coordinates),
    Here {
        files: Vec<Artifact>,
        dependencies: Vec<Coordinates>,
    },
}

impl Attributes {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }
}

impl Variant {
    fn is_for(&self, platform: Platform) -> bool {
        let kotlin = |name: &str| self.attributes.get(&format!("org.jetbrains.kotlin.{name}"));
        let is_library =
            self.attributes.get("org.gradle.category").is_none_or(|it| it == "library")
                && self.attributes.get("org.gradle.usage") != Some("kotlin-metadata");
        is_library
            && match (platform, kotlin("platform.type")) {
                (Platform::Jvm, None | Some("jvm")) => true,
                (Platform::Js, Some("js")) => kotlin("js.compiler") != Some("legacy"),
                (Platform::Wasm, Some("wasm")) => kotlin("wasm.target") != Some("wasi"),
                (Platform::Native, Some("native")) => kotlin("native.target") == Some("linux_x64"),
                _ => false,
            }
    }
}

impl GradleModule {
    /// `own` are this module's coordinates.
    pub fn part_for(&self, own: &Coordinates, platform: Platform) -> Result<Option<Part>> {
        let is_for_running = |it: &&Variant| {
            it.attributes.get("org.gradle.usage").is_some_and(|it| it.ends_with("runtime"))
        };
        let variants = self.variants.iter().filter(|variant| variant.is_for(platform));
        let Some(variant) = variants.max_by_key(is_for_running) else { return Ok(None) };
        if let Some(Redirect { group, module, version }) = &variant.available_at {
            let [group, name, version] = [group, module, version].map(String::clone);
            return Ok(Some(Part::At(Coordinates { group, name, version })));
        }
        let file = |File { url }: &File| {
            let rest = url.strip_prefix(&format!("{}-{}", own.name, own.version));
            let (classifier, extension) = rest
                .and_then(|rest| rest.rsplit_once('.'))
                .with_context(|| format!("{own} keeps {url} outside Maven's layout"))?;
            let Coordinates { group, name, version } = own.clone();
            let classifier = classifier.trim_start_matches('-').into();
            Ok(Artifact { group, name, version, extension: extension.into(), classifier })
        };
        // A dependency without a version has it from a bill of materials, which holds no code.
        let dependency = |it: &Dependency| {
            let version =
                ["strictly", "requires", "prefers"].iter().find_map(|key| it.version.get(key))?;
            let is_code = it.attributes.get("org.gradle.category").is_none_or(|it| it == "library");
            let (group, name) = (it.group.clone(), it.module.clone());
            is_code.then(|| Coordinates { group, name, version: version.into() })
        };
        Ok(Some(Part::Here {
            files: variant.files.iter().map(file).collect::<Result<_>>()?,
            dependencies: variant.dependencies.iter().filter_map(dependency).collect(),
        }))
    }
}
