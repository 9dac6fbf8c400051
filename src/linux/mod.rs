//! What only Linux has. `build.rs` refuses other systems; a port starts here.

pub mod confinement;
pub mod cpu;
mod proc;

pub use proc::{memory_bytes, usage};

use anyhow::{Result, ensure};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};

/// This program, even if its file has been replaced since it started.
pub const THIS_EXECUTABLE: &str = "/proc/self/exe";

/// The Kotlin/Native that we fetch, and the way we link its programs, are for one processor.
pub fn require_supported_processor() -> Result<()> {
    let processor = std::env::consts::ARCH;
    ensure!(processor == "x86_64", "tce runs compilers on x86-64 only, and this is {processor}");
    Ok(())
}

/// The address of a socket that has no file, so that a kill leaves nothing behind.
pub fn fileless_socket(name: &str) -> std::io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(name)
}

/// Any user can connect to a socket without a file.
pub fn is_from_this_user(stream: &UnixStream) -> bool {
    rustix::net::sockopt::socket_peercred(stream)
        .is_ok_and(|peer| peer.uid == rustix::process::geteuid())
}
