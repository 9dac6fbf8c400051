//! The libraries that come with a release: from its directory, or else through Maven.

use super::maven::{self, Artifact, NotPublished, Order};
use super::{Toolchain, harness, launchers, programs};
use crate::interrupt;
use crate::syntax::Platform;
use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

/// How long to believe that a library is not published, rather than ask Maven at every start.
const ABSENCE_MEMORY: Duration = Duration::from_secs(24 * 3600);

impl Toolchain {
    /// The standard library, then `kotlin.test`, then on the JVM `kotlin-reflect`; fetched on first
    /// use. Empty for Native, and without `kotlin.test` for a JS or Wasm build that has none. An
    /// error says why this compiler cannot target the platform.
    pub fn libraries(&self, platform: Platform) -> Result<Vec<PathBuf>> {
        ensure!(
            self.knows_jdk || platform != Platform::Jvm,
            "Kotlin {} is too old for JDK {}; set JAVA_HOME to a JDK 17 or 21",
            self.release(),
            programs::java_version()?
        );
        let artifacts = self.library_artifacts(platform);
        let own = Vec::from_iter(artifacts.iter().map(|it| self.distribution.own_library(it)));
        if own.iter().all(Option::is_some) {
            return Ok(own.into_iter().flatten().collect());
        }
        match (self.fetch_libraries(platform, &artifacts), &own[..]) {
            (Ok(fetched), _) => {
                launchers::add_libraries(&self.distribution, &fetched);
                // The build's own standard library may be newer than the published one.
                Ok(own.into_iter().zip(fetched).map(|(own, it)| own.unwrap_or(it)).collect())
            }
            (Err(_), [Some(standard), None]) => {
                interrupt::check()?;
                Ok(vec![standard.clone()])
            }
            (Err(error), _) => Err(error),
        }
    }

    /// The harness's walker, built against this release's kotlin-reflect.
    pub fn reflection_jar(&self) -> Result<PathBuf> {
        let libraries = self.libraries(Platform::Jvm)?;
        let item = harness::jar(&self.cache, "reflection", &libraries, &self.compiler_hash)?;
        Ok(self.hold(item).join("reflection.jar"))
    }

    fn fetch_libraries(&self, platform: Platform, artifacts: &[Artifact]) -> Result<Vec<PathBuf>> {
        let release = self.release();
        let title = &format!("{platform} libraries for Kotlin {release}");
        // A copy of a snapshot would outlive the build that it belongs to.
        if release.ends_with("-SNAPSHOT") {
            bail!("there are no {title}; run `./gradlew dist` in the checkout");
        }
        let absence = self.derived.join(format!("no-{platform}-libraries"));
        let directory = self.item(&format!("libraries-{platform}-{release}"), |directory| {
            let noted = absence.metadata().and_then(|mark| mark.modified()).ok();
            let age = noted.and_then(|time| time.elapsed().ok());
            let is_remembered = age.is_some_and(|age| age <= ABSENCE_MEMORY)
                && fs::read_to_string(&absence).ok() == Some(maven::extra_repositories());
            ensure!(!is_remembered, NotPublished(title.clone()));
            let order = Order { title, artifacts, with_dependencies: false };
            maven::fetch(&self.cache, &order, directory).inspect_err(|error| {
                if error.is::<NotPublished>() {
                    let _ = fs::write(&absence, maven::extra_repositories());
                }
            })
        })?;
        Ok(artifacts.iter().map(|artifact| directory.join(artifact.file_name())).collect())
    }

    /// The version under which it is published.
    fn release(&self) -> &str {
        self.build.split("-release").next().unwrap_or_default()
    }

    pub(super) fn library_artifacts(&self, platform: Platform) -> Vec<Artifact> {
        let (names, extension): (&[&str], _) = match platform {
            Platform::Native => (&[], ""),
            Platform::Jvm => (&["kotlin-stdlib", "kotlin-test", "kotlin-reflect"], "jar"),
            Platform::Js if self.version.0 < 2 => (&["kotlin-stdlib-js", "kotlin-test-js"], "jar"),
            Platform::Js => (&["kotlin-stdlib-js", "kotlin-test-js"], "klib"),
            Platform::Wasm => (&["kotlin-stdlib-wasm-js", "kotlin-test-wasm-js"], "klib"),
        };
        names.iter().map(|name| Artifact::kotlin(name, self.release(), extension)).collect()
    }
}
