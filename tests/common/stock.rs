//! Runs the scripts that need only the stock compiler.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};
use tce::internals::compiler::Backend;
use tce::internals::syntax::Platform;

/// Runs `command` with a `KOTLIN_HOME` laid out like a `kotlinc` directory round the backend's jar.
pub fn with_kotlin_home(backend: &Backend, command: &mut Command) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().join("kotlin home");
    for directory in ["bin", "lib"] {
        std::fs::create_dir_all(home.join(directory)).unwrap();
    }
    for library in backend.toolchain.libraries(Platform::Jvm).unwrap() {
        symlink(&library, home.join("lib").join(library.file_name().unwrap())).unwrap();
    }
    let script = format!(
        "#!/bin/sh\nexec java $JAVA_OPTS -XX:TieredStopAtLevel=1 -cp '{}' org.jetbrains.kotlin.cli.jvm.K2JVMCompiler \"$@\"",
        backend.toolchain.class_path[0].display()
    );
    let launcher = home.join("bin/kotlinc-jvm");
    std::fs::write(&launcher, script).unwrap();
    std::fs::set_permissions(launcher, PermissionsExt::from_mode(0o755)).unwrap();
    command.envs([("KOTLIN_HOME", home.as_path()), ("TMPDIR", scratch.path())]).output().unwrap()
}
