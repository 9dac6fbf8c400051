//! The other compilers that can be asked without being named on the command line.

use super::cache::Cache;
use super::maven;
use super::version::{Version, age};
use crate::config::Config;
use anyhow::Result;
use std::collections::BTreeSet;

/// Earlier releases have another frontend, which says little about today's bugs.
const OLDEST_WORTH_ASKING: Version = Version(2, 0, 0);

/// Those that `releases` names or, if it names none, the baseline and those in the cache.
pub fn releases_at_hand(config: &Config) -> Vec<String> {
    if !config.releases.is_empty() {
        return config.releases.clone();
    }
    let items = Cache::location().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let cached = items.filter_map(|item| {
        let name = item.file_name().into_string().ok()?;
        let release = name.strip_prefix("native-").or(name.strip_prefix("kotlinc-"))?;
        (Version::parse(release)? >= OLDEST_WORTH_ASKING).then(|| release.to_owned())
    });
    Vec::from_iter(BTreeSet::from_iter(cached.chain(config.baseline.clone())))
}

/// What Maven's repositories list, previews included, from old to new.
pub fn published_releases() -> Result<Vec<String>> {
    let mut releases = Vec::from_iter(maven::versions_of(&Cache::open()?, "kotlin-compiler")?);
    releases.retain(|it| {
        age(it) >= age(&OLDEST_WORTH_ASKING.to_string()) && !it.ends_with("-SNAPSHOT")
    });
    releases.sort_by_key(|release| age(release));
    Ok(releases)
}
