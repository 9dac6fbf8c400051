//! Kotlin/Native on this machine's clang and C library, where it would download its own.

use super::Backend;
use crate::toolchain::{Toolchain, llvm};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How a program exits that the guard saw overflow its stack.
pub const STACK_OVERFLOW_STATUS: i32 = 113;
/// How a program exits whose last failed call the kernel had refused.
pub const REFUSED_STATUS: i32 = 114;
pub const LARGE_STACK_FACTOR: u32 = 10;
const STACK_BYTES: u64 = 8 << 20;
/// For releases that do not name the LLVM they use: the first to read opaque pointers by default.
const OLDEST_LLVM: u32 = 15;

const RELEASE_CACHE: &str = "-Xbinary=enableReleaseBinaryCache";

/// Stops the compiler before it needs clang.
pub const STOP_AT_BITCODE: &str = "-Xdisable-phases=CStubs,ObjectFiles,Linker";

/// The compiler's name for this machine.
const HOST: &str = "linux_x64";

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
    if let Some(Linker { gcc_libraries, c_libraries, .. }) = llvm {
        properties.extend([
            ("libGcc", gcc_libraries.clone()),
            ("crtFilesLocation", c_libraries.clone()),
            ("abiSpecificLibraries", c_libraries.clone()),
        ]);
    }
    let overrides: String =
        properties.iter().map(|(name, value)| format!(";{name}.{HOST}={value}")).collect();
    format!("-Xoverride-konan-properties=airplaneMode=true{overrides}")
}

pub fn is_optimised(backend: &Backend) -> bool {
    backend.flags.iter().any(|flag| flag == "-opt")
}

/// Whether the standard library is compiled with each program, as for a release, so that
/// devirtualisation and escape analysis see the whole.
pub fn optimises_the_whole(backend: &Backend) -> bool {
    is_optimised(backend) && backend.flags.contains(&format!("{RELEASE_CACHE}=false"))
}

/// Links against the distribution's compiled standard library, if it has one for this mode.
pub fn cache_flags(backend: &Backend, home: &str) -> Vec<String> {
    if optimises_the_whole(backend) {
        return Vec::new();
    }
    let is_optimised = is_optimised(backend);
    let mode = if is_optimised { "opt" } else { "g" };
    let is_there = |cache: &String| {
        // The compiler makes empty directories for the modes that it has no cache of.
        let entries =
            backend.toolchain.native_home.iter().flat_map(|home| home.join(cache).read_dir());
        entries.flatten().next().is_some()
    };
    let caches = ["-system", ""].map(|end| format!("klib/cache/{HOST}-{mode}STATIC{end}"));
    let Some(cache) = caches.into_iter().find(is_there) else { return Vec::new() };
    let switch = is_optimised.then(|| format!("{RELEASE_CACHE}=true"));
    switch.into_iter().chain([format!("-Xcache-directory={home}/{cache}")]).collect()
}

#[cfg(feature = "internals")]
impl Backend {
    /// What makes the stock `kotlinc-native` do the work of `Stage::Compile`, for a benchmark.
    pub fn offline_bitcode_flags(&self, any_directory: &str) -> Vec<String> {
        let home = self.toolchain.native_home.clone().unwrap_or_default();
        let mut flags = cache_flags(self, &home.to_string_lossy());
        flags.extend([offline_flag(None, any_directory), STOP_AT_BITCODE.into()]);
        flags
    }
}

/// An LLVM, and the system's libraries relative to `/`.
pub struct Linker {
    root: PathBuf,
    gcc_libraries: String,
    c_libraries: String,
}

impl Linker {
    pub fn locate(root: &Path) -> Result<Self> {
        let directory_of = |file: &str| -> Result<String> {
            let output = Command::new("cc").arg(format!("-print-file-name={file}")).output();
            let printed = String::from_utf8(output.context("cannot start cc")?.stdout)?;
            let path = Path::new(printed.trim()).canonicalize().with_context(|| {
                format!("cc has no {file}; install the C and C++ development files")
            })?;
            Ok(path.parent().unwrap_or(&path).strip_prefix("/")?.display().to_string())
        };
        Ok(Self {
            root: root.into(),
            gcc_libraries: directory_of("crtbegin.o")?,
            c_libraries: directory_of("crt1.o")?,
        })
    }
}

/// Builds `native_guard.c`, the library that holds a program to these limits, in `directory`.
pub fn build_guard(
    toolchain: &Toolchain,
    directory: &Path,
    output_bytes: u64,
    memory_bytes: u64,
) -> Result<PathBuf> {
    let guard = directory.join("guard.so");
    let built = Command::new("cc")
        .args(["-shared", "-fPIC", "-o"])
        .args([&guard, &toolchain.harness.join("runner/native_guard.c")])
        .arg(format!("-DSTACK_OVERFLOW_STATUS={STACK_OVERFLOW_STATUS}"))
        .arg(format!("-DREFUSED_STATUS={REFUSED_STATUS}"))
        .arg(format!("-DLARGE_STACK_FACTOR={LARGE_STACK_FACTOR}"))
        .arg(format!("-DSTACK_BYTES={STACK_BYTES}"))
        .arg(format!("-DOUTPUT_BYTES={output_bytes}"))
        .arg(format!("-DMEMORY_BYTES={memory_bytes}"))
        .stdin(Stdio::null())
        .output()
        .context("cannot start cc")?;
    ensure!(built.status.success(), "cc failed: {}", String::from_utf8_lossy(&built.stderr));
    Ok(guard)
}
