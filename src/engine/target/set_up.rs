//! The target as `scripts/fuzz` and `.clusterfuzzlite/build.sh` call it, before any fuzzing.

use crate::bundle::Bundle;
use crate::compiler::{Backends, Session};
use crate::config::{Config, DEFAULT_KOTLIN};
use crate::engine::{resources::load_resources, seeds};
use crate::toolchain::Version;
use anyhow::{Result, ensure};
use std::path::Path;

/// Puts beside a target in `directory` all that it needs to fuzz with `config`.
pub fn make_bundle(config: &Config, directory: &Path) -> Result<()> {
    for (name, backend) in &config.backend {
        ensure!(
            backend.kotlin.as_deref().is_none_or(|kotlin| Version::parse(kotlin).is_some()),
            "the backend `{name}` cannot be bundled, since its compiler is a directory; name a version"
        );
    }
    let bundle = Bundle::within(directory);
    let backends = prepare(config)?;
    backends.notices.iter().for_each(|notice| eprintln!("tce: {notice}"));
    backends.toolchain.instrumented()?;
    seeds::directories(config, &backends.toolchain)?;
    backends.toolchain.export_as_compiler_under_test(&bundle)?;
    let mut needed = backends.enabled;
    if needed.iter().any(|backend| backend.toolchain.plugin_jar.is_none()) {
        // The default compiler types the programs of one that cannot.
        needed.extend(
            prepare(&Config { kotlin: DEFAULT_KOTLIN.into(), ..Config::default() })?.enabled,
        );
    }
    needed.iter().try_for_each(|backend| backend.toolchain.export(&bundle))
}

fn prepare(config: &Config) -> Result<Backends> {
    let backends = Backends::resolve(config)?;
    load_resources(&mut Session::new(config)?, &backends, config)?;
    Ok(backends)
}
