//! Has the kernel keep a process from changing files outside one directory, and off the network.
//!
//! Landlock and seccomp restrict a thread and all that it starts, for good. So confined processes
//! are started from a thread that is made for the purpose.

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

/// The `libc` crate does not name these yet.
const SYS_SETXATTRAT: i64 = 463;
const SYS_REMOVEXATTRAT: i64 = 466;

/// A socket can be made, but reaches nothing. `io_uring` would go round this filter.
const NETWORK_CALLS: &[i64] = &[
    libc::SYS_connect,
    libc::SYS_bind,
    libc::SYS_listen,
    libc::SYS_sendto,
    libc::SYS_sendmsg,
    libc::SYS_sendmmsg,
    libc::SYS_io_uring_setup,
];

/// Changes to a file that Landlock does not see, or that its first versions do not.
const METADATA_CALLS: &[i64] = &[
    libc::SYS_truncate,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchmodat2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
];

/// Older forms of the same calls.
#[cfg(target_arch = "x86_64")]
const LEGACY_CALLS: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_CALLS: &[i64] = &[];

/// Why this kernel cannot confine a process; `None` if it can.
pub fn why_unavailable() -> Option<&'static str> {
    static REASON: LazyLock<Option<String>> =
        LazyLock::new(|| on_new_thread(|| restrict(&[])).err().map(|error| error.to_string()));
    REASON.as_deref()
}

/// Does `work` on a thread that can write only below `directory`, as can the processes it starts.
/// A process that asked to die with its parent dies when `work` ends. Where the kernel
/// [cannot confine](why_unavailable), nothing is restricted.
pub fn confined<T: Send>(directory: &Path, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if why_unavailable().is_some() {
        return work();
    }
    on_new_thread(|| restrict(&[directory]).and_then(|()| work()))
}

fn on_new_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn restrict(writable: &[&Path]) -> Result<()> {
    restrict_writes(writable).context("the kernel offers no Landlock")?;
    restrict_calls().context("the kernel offers no seccomp filters")
}

fn restrict_writes(writable: &[&Path]) -> Result<()> {
    let writes = AccessFs::from_write(ABI::V5);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(writes)?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules(writable, writes))?
        .add_rules(path_beneath_rules(["/dev/null"], writes))?
        .restrict_self()?;
    Ok(())
}

fn restrict_calls() -> Result<()> {
    let argument = |index, test, value: i32| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value as u64)
    };
    // A process in a session of its own would outlive its runner.
    let always = [NETWORK_CALLS, METADATA_CALLS, LEGACY_CALLS, &[libc::SYS_setsid]].concat();
    let mut rules: BTreeMap<_, _> = always.into_iter().map(|call| (call, Vec::new())).collect();
    // Sockets of other families can send without an address.
    let families = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6];
    let is_other = families.into_iter().map(|family| argument(0, SeccompCmpOp::Ne, family));
    rules.insert(libc::SYS_socket, vec![SeccompRule::new(is_other.collect::<Result<_, _>>()?)?]);
    // Before Linux 6.2, Landlock lets a file be emptied as it is opened for reading.
    let mode = SeccompCmpOp::MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);
    let empties = argument(2, mode, libc::O_RDONLY | libc::O_TRUNC)?;
    rules.insert(libc::SYS_openat, vec![SeccompRule::new(vec![empties])?]);

    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let processor = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::ErrorKind::PermissionDenied;
    use std::net::{TcpListener, TcpStream, UdpSocket};
    use std::os::unix::net::{UnixListener, UnixStream};
    use std::process::Command;

    #[test]
    fn a_child_writes_in_its_directory_and_changes_nothing_outside() {
        let [inside, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let kept = outside.path().join("kept");
        std::fs::write(&kept, "text").unwrap();
        let succeeds = |script: &str| {
            let mut shell = Command::new("sh");
            shell.args(["-c", script]).current_dir(&inside).env("OUT", outside.path());
            confined(inside.path(), || Ok(shell.output()?)).unwrap().status.success()
        };
        assert!(succeeds("mkdir a && cat $OUT/kept > a/b && mv a/b c && rm c 2> /dev/null"));
        for change in ["echo >", "echo >>", "rm", "chmod 0", "touch", "truncate -s 0"] {
            assert!(!succeeds(&format!("{change} $OUT/kept")), "{change}");
        }
        for script in ["echo > $OUT/new", "mv $OUT/kept .", "ln -s $OUT/kept link; echo > link"] {
            assert!(!succeeds(script), "{script}");
        }
        assert_eq!(std::fs::read_to_string(&kept).unwrap(), "text");
        std::fs::write(kept, "the caller is not confined").unwrap();
    }

    #[test]
    fn no_kind_of_socket_reaches_a_listener() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("socket");
        let _local = UnixListener::bind(&path).unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let errors = confined(directory.path(), || {
            Ok([
                TcpStream::connect(tcp.local_addr()?).err(),
                udp.send_to(b"a", udp.local_addr()?).err(),
                UnixStream::connect(&path).err(),
                TcpListener::bind("127.0.0.1:0").err(),
            ])
        });
        assert_eq!(errors.unwrap().map(|error| Some(error?.kind())), [Some(PermissionDenied); 4]);
    }
}
