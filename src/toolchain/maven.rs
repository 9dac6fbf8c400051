//! Fetching packages through `mvn`, so that a user's mirrors and proxies apply.

use super::cache::{Cache, size_of};
use super::programs;
use super::task::{self, Task};
use crate::config::variable;
use anyhow::{Result, anyhow, ensure};
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const KOTLIN: &str = "org.jetbrains.kotlin";
const REPOSITORY: &str = "maven-repository";
/// How Maven's releases say that a repository has answered, and lacks a file.
const SIGNS_OF_ABSENCE: [&str; 4] =
    ["Could not find artifact", "was not found in", "Failure to find", "status code: 404"];

#[derive(Debug, Clone)]
pub struct Artifact {
    pub group: String,
    pub name: String,
    pub version: String,
    pub extension: String,
    pub classifier: String,
}

impl Artifact {
    pub fn kotlin(name: &str, version: &str, extension: &str) -> Self {
        let [group, name, version, extension] =
            [KOTLIN, name, version, extension].map(String::from);
        Self { group, name, version, extension, classifier: String::new() }
    }

    /// The name that [`fetch`] gives it.
    pub fn file_name(&self) -> String {
        self.with_ending(&self.name)
    }

    /// Where `mvn install`, or Gradle's publishing to the local repository, puts it.
    pub fn installed(&self) -> Option<PathBuf> {
        let name = self.with_ending(&format!("{}-{}", self.name, self.version));
        Some(self.directory_in(&users_repository()?).join(&self.version).join(name))
    }

    fn directory_in(&self, repository: &Path) -> PathBuf {
        repository.join(self.group.replace('.', "/")).join(&self.name)
    }

    fn with_ending(&self, stem: &str) -> String {
        let dash = if self.classifier.is_empty() { "" } else { "-" };
        format!("{stem}{dash}{}.{}", self.classifier, self.extension)
    }
}

/// The repository answered, and does not have the package.
#[derive(Debug, thiserror::Error)]
#[error("Maven's repositories have no {0}")]
pub struct NotPublished(pub String);

pub struct Order<'a> {
    /// What to call it in messages.
    pub title: &'a str,
    pub artifacts: &'a [Artifact],
    pub with_dependencies: bool,
}

/// Puts the ordered files into `directory`, without versions in their names.
pub fn fetch(cache: &Cache, order: &Order, directory: &Path) -> Result<()> {
    let options = ["-Dmdep.stripVersion=true"];
    fetch_dependencies(cache, order.title, &dependencies(order), &options, directory)
}

/// As [`fetch`], for `<dependency>` elements and with further options of the dependency plugin.
pub fn fetch_dependencies(
    cache: &Cache,
    title: &str,
    dependencies: &str,
    options: &[&str],
    directory: &Path,
) -> Result<()> {
    copy_dependencies(cache, title, dependencies, options, directory, |_| Ok(()))?;
    ensure!(size_of(directory) > 0, "Maven delivered no file for {title}");
    Ok(())
}

/// The versions of one of Kotlin's packages that the repositories list.
pub fn versions_of(cache: &Cache, name: &str) -> Result<BTreeSet<String>> {
    // To learn what this version stands for, Maven downloads each repository's list.
    let artifacts = &[Artifact::kotlin(name, "LATEST", "pom")];
    let order = Order { title: "list of Kotlin's releases", artifacts, with_dependencies: false };
    let version = Regex::new("<version>([^<]+)</version>")?;
    let (dependencies, directory) = (dependencies(&order), tempfile::tempdir()?);
    copy_dependencies(cache, order.title, &dependencies, &[], directory.path(), |repository| {
        let mut versions = BTreeSet::new();
        for file in fs::read_dir(artifacts[0].directory_in(repository))? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "xml") {
                let list = fs::read_to_string(path)?;
                versions.extend(version.captures_iter(&list).map(|found| found[1].to_owned()));
            }
        }
        Ok(versions)
    })
}

/// URLs, with commas between them.
pub fn extra_repositories() -> String {
    variable("TCE_REPOSITORIES").unwrap_or_default()
}

fn users_repository() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".m2/repository"))
}

/// `read` sees the local repository before Kotlin's packages leave it again.
fn copy_dependencies<T>(
    cache: &Cache,
    title: &str,
    dependencies: &str,
    options: &[&str],
    directory: &Path,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    let mut command = Command::new(programs::maven()?);
    // A repository of our own keeps 200 MB a release out of the user's, where no cap applies.
    let repository = cache.item(REPOSITORY, |_| Ok(()))?;
    let _alone = cache.exclusive(REPOSITORY)?;
    let downloads = repository.path.join(KOTLIN.replace('.', "/"));
    let pom = directory.join("pom.xml");
    fs::write(&pom, project(dependencies, &extra_repositories()))?;
    let users = users_repository().filter(|path| path.is_dir());
    command
        .current_dir(directory)
        .args(["--batch-mode", "--quiet", "--update-snapshots", "--strict-checksums"])
        .args(["dependency:copy-dependencies", "-Dstyle.color=never", "-DoutputDirectory=."])
        .args(options)
        .arg(format!("-Dmaven.repo.local={}", repository.path.display()))
        // Maven 3.9 reads this one too, and so can work offline from it.
        .args(users.map(|path| format!("-Dmaven.repo.local.tail={}", path.display())));
    let mut task = Task::start(format!("fetching {title}"));
    let finished = task::run(&mut command, || task.show_bytes(size_of(&downloads)));
    let result = finished.and_then(|finished| match finished.succeeded {
        true => read(&repository.path),
        false => Err(explain(title, &finished.output)),
    });
    let _ = fs::remove_dir_all(&downloads);
    fs::remove_file(pom)?;
    result
}

/// The `<dependency>` elements of an order.
pub fn dependencies(order: &Order) -> String {
    let exclusions = match order.with_dependencies {
        true => "",
        false => {
            "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
        }
    };
    let dependency = |Artifact { group, name, version, extension, classifier }: &Artifact| {
        let [group, name, version, extension, classifier] =
            [group, name, version, extension, classifier].map(|text| escaped(text));
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>\
             <type>{extension}</type><classifier>{classifier}</classifier>{exclusions}</dependency>"
        )
    };
    order.artifacts.iter().map(dependency).collect()
}

fn project(dependencies: &str, repositories: &str) -> String {
    let repository = |(index, url): (usize, &str)| {
        format!("<repository><id>tce-{index}</id><url>{}</url></repository>", escaped(url))
    };
    let urls = repositories.split(',').map(str::trim).filter(|url| !url.is_empty());
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>tce</groupId><artifactId>fetch</artifactId>\
         <version>1</version><repositories>{}</repositories><dependencies>{dependencies}</dependencies></project>",
        urls.enumerate().map(repository).collect::<String>()
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn explain(title: &str, output: &str) -> anyhow::Error {
    // From Maven 3.9.8 on, the cause takes several lines.
    let errors = output.lines().filter_map(|line| Some(line.split_once("[ERROR]")?.1.trim()));
    let errors = Vec::from_iter(errors).join(" ");
    let cause = errors.split("-> [Help").next().filter(|cause| !cause.is_empty());
    let cause = cause.unwrap_or(output).trim();
    // A repository that refuses, or that lacks Maven's own plugin, says nothing of the package.
    if cause.contains("dependencies for project tce:fetch")
        && SIGNS_OF_ABSENCE.iter().any(|sign| cause.contains(sign))
        && (cause.contains("status code: 404") || !cause.contains("Could not transfer"))
    {
        return NotPublished(title.to_owned()).into();
    }
    anyhow!(
        "cannot fetch {title}; check the network and the mirror or proxy in Maven's settings.xml, \
         or give --kotlin a directory. Maven said: {cause}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "[ERROR] Failed to execute goal on project fetch: \
                         Could not resolve dependencies for project tce:fetch:jar:1";
    const WANTED: &str = "org.jetbrains.kotlin:kotlin-compiler:jar:2.5.0-dev-4041";

    /// As Maven 3.8 and 3.9.8 print it.
    fn both_layouts(cause: &str) -> [anyhow::Error; 2] {
        let advice = "[ERROR] \n[ERROR] To see the full stack trace of the errors, re-run Maven";
        [
            format!("{START}: {cause} -> [Help 1]\n{advice}"),
            format!(
                "{START}\n[ERROR] dependency: {WANTED} (compile)\n[ERROR] \t{cause}\n[ERROR] -> [Help 1]\n{advice}"
            ),
        ]
        .map(|output| explain("it", &output))
    }

    #[test]
    fn absence_is_recognised_in_both_layouts() {
        for error in both_layouts(&format!("Could not find artifact {WANTED} in central")) {
            assert!(error.is::<NotPublished>(), "{error}");
        }
    }

    #[test]
    fn any_other_failure_keeps_its_cause() {
        for reason in ["status code: 403, reason phrase: Forbidden", "PKIX path building failed"] {
            for error in both_layouts(&format!("Could not transfer artifact {WANTED}: {reason}")) {
                assert!(error.to_string().ends_with(reason), "{error}");
            }
        }
        let no_plugin = "[ERROR] Plugin could not be resolved: Could not find artifact a:b:jar:1";
        assert!(!explain("it", no_plugin).is::<NotPublished>());
        assert!(explain("it", "no JDK\n").to_string().ends_with("Maven said: no JDK"));
    }

    #[test]
    fn values_stay_text_in_the_project() {
        let artifacts = &[Artifact::kotlin("a</artifactId>", "1", "jar")];
        let order = Order { title: "it", artifacts, with_dependencies: false };
        let pom = project(&dependencies(&order), "file:///a?b&c, file:///d");
        assert!(pom.contains("a&lt;/artifactId&gt;") && pom.contains("<url>file:///a?b&amp;c<"));
        assert!(pom.contains("<id>tce-1</id><url>file:///d</url>"), "{pom}");
    }
}
