//! Kotlin/Native on this machine's clang and C library, where it would download its own.

use crate::toolchain::{Toolchain, llvm};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// For releases that do not name the LLVM they use: the first to read opaque pointers by default.
const OLDEST_LLVM: u32 = 15;

/// Stops the compiler before it needs clang.
pub const STOP_AT_BITCODE: &str = "-Xdisable-phases=CStubs,ObjectFiles,Linker";

/// The compiler's name for this machine.
pub const NATIVE_TARGET: &str = "linux_x64";

/// An LLVM that can finish and link this compiler's bitcode.
pub fn find_llvm(toolchain: &Toolchain) -> Result<PathBuf> {
    let home = toolchain.native_home.as_deref().context("there is no Kotlin/Native")?;
    let properties = std::fs::read_to_string(home.join("konan/konan.properties"))?;
    let version = properties.lines().find_map(|line| {
        let value = line.strip_prefix("llvmVersion.linux_x64")?.trim_start_matches([' ', '=']);
        value.split('.').next()?.trim().parse().ok()
    });
    llvm(version.unwrap_or(0).max(OLDEST_LLVM))
}

/// Keeps the compiler off the network. Without `llvm` it can go as far as bitcode.
pub fn offline_flag(llvm: Option<&Linker>, any_directory: &str) -> String {
    let root = llvm.map_or(any_directory.into(), |llvm| llvm.root.display().to_string());
    let mut properties = vec![
        ("dependencies", String::new()),
        ("libffiDir", any_directory.into()),
        ("linker", format!("{root}/bin/ld.lld")),
        ("llvmHome", root),
        ("gccToolchain", "/usr".into()),
        ("targetToolchain", "/usr".into()),
        ("targetSysRoot", "/".into()),
    ];
    if let Some(Linker { libraries: [gcc_libraries, c_libraries], .. }) = llvm {
        properties.extend([
            ("libGcc", gcc_libraries.clone()),
            ("crtFilesLocation", c_libraries.clone()),
            ("abiSpecificLibraries", c_libraries.clone()),
        ]);
    }
    let overrides: String =
        properties.iter().map(|(name, value)| format!(";{name}.{NATIVE_TARGET}={value}")).collect();
    format!("-Xoverride-konan-properties=airplaneMode=true{overrides}")
}

/// An LLVM, and the system's libraries relative to `/`.
pub struct Linker {
    root: PathBuf,
    /// GCC's, then the C library's.
    libraries: &'static [String; 2],
}

impl Linker {
    /// What a machine must have to link as this one does.
    pub fn directories(&self) -> [String; 3] {
        let [gcc, c] = self.libraries;
        [self.root.display().to_string(), format!("/{gcc}"), format!("/{c}")]
    }

    pub fn locate(root: &Path) -> Result<Self> {
        static LIBRARIES: OnceLock<[String; 2]> = OnceLock::new();
        let directory_of = |file: &str| -> Result<String> {
            let output = Command::new("cc").arg(format!("-print-file-name={file}")).output();
            let printed = String::from_utf8(output.context("cannot start cc")?.stdout)?;
            let path = Path::new(printed.trim()).canonicalize().with_context(|| {
                format!("cc has no {file}; install the C and C++ development files")
            })?;
            Ok(path.parent().unwrap_or(&path).strip_prefix("/")?.display().to_string())
        };
        let libraries = match LIBRARIES.get() {
            Some(known) => known.clone(),
            None => [directory_of("crtbegin.o")?, directory_of("crt1.o")?],
        };
        Ok(Self { root: root.into(), libraries: LIBRARIES.get_or_init(|| libraries) })
    }
}
