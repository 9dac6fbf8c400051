//! Fetching JetBrains' packages through `mvn`, so that a user's mirrors and proxies apply.

use super::cache::{Cache, size_of};
use super::programs;
use super::task::{self, Task};
use anyhow::{Result, anyhow, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

const GROUP: &str = "org.jetbrains.kotlin";
const REPOSITORY: &str = "maven-repository";

#[derive(Debug, Clone, Copy)]
pub struct Artifact {
    pub name: &'static str,
    pub extension: &'static str,
    pub classifier: &'static str,
}

/// The repository answered, and does not have the package.
#[derive(Debug, thiserror::Error)]
#[error("Maven's repositories have no {0}")]
pub struct NotPublished(pub String);

pub struct Order<'a> {
    /// What to call it in messages.
    pub title: &'a str,
    pub artifacts: &'a [Artifact],
    pub version: &'a str,
    pub with_dependencies: bool,
}

/// Puts the ordered files into `directory`, without versions in their names.
pub fn fetch(cache: &Cache, order: &Order, directory: &Path) -> Result<()> {
    let mut command = Command::new(programs::maven()?);
    // A repository of our own keeps 200 MB a release out of the user's, where no cap applies.
    let repository = cache.item(REPOSITORY, |_| Ok(()))?;
    let _alone = cache.exclusive(REPOSITORY)?;
    let downloads = repository.path.join(GROUP.replace('.', "/"));
    let pom = directory.join("pom.xml");
    fs::write(&pom, project(order))?;
    command
        .current_dir(directory)
        .args([
            "--batch-mode",
            "--quiet",
            "--update-snapshots",
            "--strict-checksums",
            "dependency:copy-dependencies",
        ])
        .args(["-Dstyle.color=never", "-Dmdep.stripVersion=true", "-DoutputDirectory=."])
        .arg(format!("-Dmaven.repo.local={}", repository.path.display()));
    let mut task = Task::start(format!("fetching {}", order.title));
    let finished = task::run(&mut command, || task.show_bytes(size_of(&downloads)));
    let _ = fs::remove_dir_all(&downloads);
    fs::remove_file(pom)?;
    match finished? {
        finished if finished.succeeded => {
            ensure!(size_of(directory) > 0, "Maven delivered no file for {}", order.title);
            Ok(())
        }
        finished => Err(explain(order.title, &finished.output)),
    }
}

fn project(order: &Order) -> String {
    let exclusions = match order.with_dependencies {
        true => "",
        false => {
            "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
        }
    };
    let dependency = |Artifact { name, extension, classifier }: &Artifact| {
        format!(
            "<dependency><groupId>{GROUP}</groupId><artifactId>{name}</artifactId><version>{}</version>\
             <type>{extension}</type><classifier>{classifier}</classifier>{exclusions}</dependency>",
            order.version
        )
    };
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>tce</groupId><artifactId>fetch</artifactId>\
         <version>1</version><dependencies>{}</dependencies></project>",
        order.artifacts.iter().map(dependency).collect::<String>()
    )
}

fn explain(title: &str, output: &str) -> anyhow::Error {
    let mut errors = output.lines().filter_map(|line| Some(line.split_once("[ERROR]")?.1.trim()));
    let cause = errors.next().unwrap_or(output.trim()).trim_end_matches(" -> [Help 1]");
    let is_absent =
        ["Could not find artifact", "was not found in", "Failure to find", "403", "404"]
            .iter()
            .any(|sign| cause.contains(sign));
    if is_absent && cause.contains(GROUP) {
        return NotPublished(title.to_owned()).into();
    }
    anyhow!(
        "cannot fetch {title}; check the network and the mirror or proxy in Maven's settings.xml, \
         or give --kotlin a directory. Maven said: {cause}"
    )
}
